"""The error that a user is meant to read."""


class BrainError(Exception):
    """Says the cause and the cure in a line or two, and is printed without a traceback."""


class Cancelled(Exception):
    """A window was stopped, as asked, at a bin boundary. The bins before it have taken effect."""
