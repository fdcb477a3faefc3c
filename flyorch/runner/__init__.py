"""The budgeted loop from observation to commit."""
