"""Queues and races, which are groups of runs that work at once under one budget."""
