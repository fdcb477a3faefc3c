"""A simulated fruit-fly nervous system picks the instructions for a coding agent."""
