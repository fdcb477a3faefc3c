"""The selectors that look at a picture of the task's state, and that picture."""
