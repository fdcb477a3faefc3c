"""The error that a user is meant to read."""

import warnings
from numbers import Integral


class BrainError(Exception):
    """This gives the cause and the cure in a line or two, and is printed without a traceback."""


class BrainWarning(UserWarning):
    """A brain was prepared, but may not be what its user expects."""


def warn(message: str) -> None:
    warnings.warn(message, BrainWarning, stacklevel=2)


def check_range(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise BrainError(f"`{name}` is a whole number from {low:,} to {high:,}, not {value!r}.")
