"""Caps on cost and tokens that several calls draw on at once, each from a thread of its own."""

from collections.abc import Mapping
from threading import RLock

from flyorch.journal.budget import COST_DIGITS, Measure, Usage


def _amount(usage: Usage, measure: Measure, counts_estimates: bool) -> float:
    if measure == "tokens":
        return usage.tokens + (usage.estimated_tokens or 0) * counts_estimates
    return (usage.cost or 0) + (usage.estimated_cost or 0) * counts_estimates


class Purse:
    def __init__(self, left: Mapping[Measure, float] | None = None) -> None:
        self._left, self.lock = dict(left or {}), RLock()
        self.measures = list(self._left)
        self._calls: dict[object, tuple[Usage, bool]] = {}

    def note(self, call: object, usage: Usage, may_fall: bool = False) -> None:
        """Count a call's usage so far. With `may_fall`, its estimates may yet be settled for less."""
        with self.lock:
            self._calls[call] = usage, may_fall

    def close(self, call: object, charged: Mapping[Measure, float]) -> None:
        with self.lock:
            self._calls.pop(call, None)
            self._left = {measure: left - charged[measure] for measure, left in self._left.items()}

    def left(self, measure: Measure, at_worst: bool = False) -> float:
        with self.lock:
            held = (
                _amount(usage, measure, at_worst or not may_fall) for usage, may_fall in self._calls.values()
            )
            return round(self._left[measure] - sum(held), COST_DIGITS)

    def emptied(self, at_worst: bool = False) -> Measure | None:
        return next((measure for measure in self.measures if self.left(measure, at_worst) <= 0), None)
