"""Runs a command so that none of its descendants outlives it."""

BUILT_IN_VARIABLE = "FLYORCH_BUILT_IN_TASK"
"""Tells an agent that its workspace is one module of pure functions, with tests that only compare values."""
