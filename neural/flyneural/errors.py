"""The error that a user is meant to read, and the checks of numbers that raise it."""

import warnings
from numbers import Integral, Real
from typing import Any, NamedTuple


class BrainError(Exception):
    """This gives the cause and the cure in a line or two, and is printed without a traceback."""


class BrainWarning(UserWarning):
    """A brain was prepared, but may not be what its user expects."""


def warn(message: str) -> None:
    warnings.warn(message, BrainWarning, stacklevel=2)


class Limits(NamedTuple):
    """These are the values that a number may take. A `step` of 0 allows any between the two ends."""

    low: float
    high: float
    step: float = 0
    unit: str = ""

    def checked(self, name: str, value: Any) -> float:
        is_number = isinstance(value, Real) and (self.step == 1 or not isinstance(value, bool))
        fits = is_number and self.low <= value <= self.high
        if not fits or (self.step and round(float(value) / self.step, 6) % 1):
            span = f"{self.low:g} to {self.high:,g} {self.unit}".strip()
            steps = f" in steps of {self.step:g}" * bool(self.step)
            raise BrainError(f"`{name}` is a number from {span}{steps}, not {repr(value)[:40]}.")
        return round(float(value)) if self.step == 1 else float(value) + 0.0  # never -0


def check_range(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise BrainError(f"`{name}` is a whole number from {low:,} to {high:,}, not {value!r}.")
