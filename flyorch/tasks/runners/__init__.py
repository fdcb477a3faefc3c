"""A file for each test runner: how to spot it, call it and read it."""
