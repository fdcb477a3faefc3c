"""Divides one budget among the items, so that none can starve the rest and the sum holds."""

import math
from typing import NamedTuple

from flyorch.journal.budget import COST_DIGITS, Limit, Measure, Spending
from flyorch.queues.journal import Item, QueueState, total

MEASURES: tuple[Measure, ...] = ("calls", "tokens", "cost")
# An equal part of a small budget would let every item begin, and none finish.
MOST_PARTS = 10
FEWEST_CALLS = 2


class Share(NamedTuple):
    limits: list[Limit]
    """These are the limits of the item's run, with what it has spent already."""
    calls_wanted: int


def spent_by_run(item: Item, name: str) -> Spending:
    return total([mark.spent] if (mark := item.runs.get(name)) else [])


def free(state: QueueState, measure: Measure) -> float:
    """Return what is neither spent nor held for an item that is at work."""
    held = sum(
        max(0, limit.amount - spent_by_run(item, item.begun.run).used(measure))
        for item in state.having("working")
        if item.begun
        for limit in item.begun.limits
        if limit.measure == measure
    )
    return round(state.budget.left("run", measure, state.spent) - held, COST_DIGITS)


def share_of(state: QueueState, item: Item, usual_calls: int, jobs: int, is_exact: bool) -> Share | None:
    """Return None if the item has to wait for budget. With `is_exact`, it gets at most the usual calls."""
    waiting = sum(one.status != "working" for one in state.due)
    is_alone, parts = not state.having("working"), dict[Measure, float]()
    for measure in (one for one in MEASURES if ("run", one) in state.budget.amounts):
        left, least = free(state, measure), state.budget.amount("run", measure) / max(MOST_PARTS, jobs)
        if measure == "calls":
            least = FEWEST_CALLS if state.opened.kind == "queue" else 1
        if left <= 0 or (left < least and not is_alone):
            return None
        part = min(left, max(least, left / waiting))
        parts[measure] = part if measure == "cost" else max(1, math.floor(part))
    wanted = item.calls_wanted or (usual_calls if is_exact else max(usual_calls, int(parts.get("calls", 0))))
    parts["calls"] = min(wanted, parts.get("calls", wanted))
    spent = spent_by_run(item, item.next_run)
    amounts = {measure: round(spent.used(measure) + part, COST_DIGITS) for measure, part in parts.items()}
    return Share([Limit(scope="run", measure=one, amount=amount) for one, amount in amounts.items()], wanted)
