"""Controlled comparisons of selectors, over many runs."""
