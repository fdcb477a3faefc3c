"""The test runners, by language: how to spot each, call it and read its results."""
