"""Ways to pick the next instruction."""
