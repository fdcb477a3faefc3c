"""This folder goes on the PYTHONPATH of the project's tests, so it holds the harness alone."""
