"""Stimulating cells for many trials, and screening which of them matter."""
