"""The error that a user is meant to read."""

from numbers import Integral


class BrainError(Exception):
    """Says the cause and the cure in a line or two, and is printed without a traceback."""


class Cancelled(Exception):
    """Work was stopped, as asked. A window stops at a bin boundary, and the bins before have taken effect."""


def check_range(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise BrainError(f"`{name}` is a whole number from {low:,} to {high:,}, not {value!r}.")
