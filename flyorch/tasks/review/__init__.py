"""Reasons to read a patch before trusting its score. They only point, as code can hide its purpose."""
