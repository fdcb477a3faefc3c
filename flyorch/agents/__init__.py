"""Coding agents, each driven as a subprocess."""
