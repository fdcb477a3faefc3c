"""The circuit workflow: from a question to approved, simulated and saved evidence."""
