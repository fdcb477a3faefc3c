"""Finds secrets and local paths, and keeps them out of what is stored or shown."""
