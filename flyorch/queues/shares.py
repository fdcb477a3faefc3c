"""Divides one budget among the items, so that none can starve the rest and the sum holds.

Calls are set aside for an item as it begins. Money is not, as nobody knows what a call will cost, and one
that is cut short was paid for in vain. So all calls draw on one purse, and an item gives way between two.
"""

from collections.abc import Callable

from flyorch.agents.purse import Purse
from flyorch.instructions import Instruction
from flyorch.journal.budget import COST_DIGITS, Limit, Spending
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState
from flyorch.queues.journal import Begun, Item, QueueReader, total
from flyorch.runner.settings import Settings

FEWEST_CALLS = 2
"""With fewer, a small budget would let every item of a queue begin, and none finish."""
LARGEST_PART = 0.5


class Shares:
    def __init__(self, queue: QueueReader, settings: Settings) -> None:
        self._state, self._settings = queue.state, settings
        spent = total(mark.spent for item in queue.state.items.values() for mark in queue.marks_of(item))
        self.purse = Purse(
            {cap.measure: cap.amount - spent.used(cap.measure) for cap in queue.state.budget.caps}
        )

    def for_item(self, item: Item) -> Begun | None:
        """Return None if the item has to wait for budget."""
        state, name = self._state, item.next_run
        part = self._part_of_calls()
        if part == 0 or self.purse.emptied():
            return None
        usual = self._settings.model_copy(update={"max_calls": None}).attempt_calls
        wanted = item.calls_wanted or (usual if self._settings.calls_per_attempt else max(usual, part or 0))
        spent = item.spent_by(name)
        limits = [Limit(scope="run", measure="calls", amount=spent.calls + min(wanted, part or wanted))]
        for cap in state.budget.caps:
            left = self.purse.left(cap.measure)
            most = min(left, max(left / len(state.due), cap.amount * LARGEST_PART))
            amount = spent.used(cap.measure) + (most if cap.measure == "cost" else max(1, int(most)))
            limits.append(cap.model_copy(update={"amount": round(amount, COST_DIGITS)}))
        return Begun(item=item.number, run=name, limits=limits, calls_wanted=wanted)

    def _part_of_calls(self) -> int | None:
        """Return None if there is no limit on the calls in all."""
        state, working = self._state, self._state.having("working")
        if ("run", "calls") not in state.budget.amounts:
            return None
        held = sum(item.calls_held for item in working)
        left = int(state.budget.left("run", "calls", state.spent) - held)
        least = FEWEST_CALLS if state.opened.kind == "queue" else 1
        if left <= 0 or (left < least and working):
            return 0
        return min(left, max(least, left // (len(state.due) - len(working))))

    def permission(self, run: RunReader) -> Callable[[RunState], bool]:
        """Let a run make calls until it has had a Fix, and has used an equal part of what is left now."""
        since, spent = run.chain.count, run.state.spent if run.exists else Spending()
        parts = {
            one: spent.used(one) + self.purse.left(one) / len(self._state.due) for one in self.purse.measures
        }

        def may_call(state: RunState) -> bool:
            turns = (
                turn for attempt in state.attempts for turn in attempt.turns if turn.job is Instruction.FIX
            )
            has_fixed = any(turn.answered and turn.answered.seq >= since for turn in turns)
            has_had_part = any(state.spent.used(measure) >= part for measure, part in parts.items())
            return not (self.purse.emptied() or (has_fixed and has_had_part))

        return may_call
