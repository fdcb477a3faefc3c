"""Coding tasks: their workspaces, and their scoring from outside."""
