"""The run journal: its records, its chain, the files beside it and the fold that reads it."""
