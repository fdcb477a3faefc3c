"""From the tables of a connectome to a compiled brain."""
