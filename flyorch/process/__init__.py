"""Runs a command so that none of its descendants outlives it."""

BUILT_IN_VARIABLE = "FLYORCH_BUILT_IN_TASK"
"""This tells an agent that its workspace is one module of pure functions, whose tests compare values."""
