"""A small deterministic program-repair agent for Python. It is not a language model."""
