"""A group is a set of sibling runs that draw on one durable budget, such as a study or an exam."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.budget import Spending
from flyorch.journal.endings import UNKNOWN_USAGE, failure_of
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState
from flyorch.process.turns import holding
from flyorch.runner.answers import read_details
from flyorch.runner.extend import extend
from flyorch.runner.ledger import Ledger
from flyorch.runner.open_run import Series
from flyorch.runner.recovery import reconcile
from flyorch.runner.run import Run
from flyorch.runner.stops import Interruption

MOST_FAILURES = 3
ACCEPT = "To go on, add --accept-unknown-usage: such an attempt is then charged its whole share."


@dataclass
class Group:
    ledger: Ledger
    interruption: Interruption = field(default_factory=Interruption)
    accepts_unknown_usage: bool = False
    failures: int = 0
    """A failed call has ended this many runs in a row. An outage would otherwise use up the whole budget."""

    @contextmanager
    def lane(self, name: str) -> Iterator["Lane"]:
        """A second copy of a lane waits here for the first, and then finds its runs ended."""
        with holding(self.ledger.folder / f"{name}.lock", self.interruption.is_due):
            yield Lane(self, name)


@dataclass
class Lane:
    """A lane's runs follow one another, in the same order each time that the group is started."""

    group: Group
    name: str
    spendings: list[Spending] = field(default_factory=list)

    def finish(self, place: Path, series: Series, **flags: Any) -> RunReader:
        """Bring the next run to its end, from wherever an earlier try left it. `flags` are those of `Run`."""
        group, run = self.group, RunReader(place).catch_up()
        is_in_ledger = len(self.spendings) < group.ledger.read(self.name).runs
        if is_in_ledger and not run.exists:
            raise FlyorchError(
                f"The run in {place} is gone, and would be paid for again. "
                "Restore it from a backup, or start again in a new folder."
            )
        was_over = run.exists and (run.state.ended or was_granted_more(run.state))
        try:
            if not was_over:
                self._play(run, replace(series, interruption=group.interruption), flags)
        finally:
            if run.catch_up().exists and not (was_over and is_in_ledger):
                group.ledger.settle(self.name, [*self.spendings, run.state.spent])
        self.spendings.append(run.state.spent)
        # A run only pauses before its own next call, so a blind last one would slip past the group's cap.
        if not group.accepts_unknown_usage and run.state.usage_in_doubt and _completed_blind(run.state):
            raise _unknown_usage(place)
        if not was_over:
            self._count_failure(run)
        return run

    def _play(self, run: RunReader, series: Series, flags: dict[str, Any]) -> None:
        group, place = self.group, run.directory.path
        group.interruption.check()
        if not run.exists:  # one that exists keeps the caps that it began with
            share = group.ledger.reserve(self.name, self.spendings)
            flags |= {f"max_{measure}": amount for measure, amount in share}
        elif run.state.open_call:
            reconcile(place)  # its sender is dead, and the call stays spent
        launch = Run(**flags, run_dir=place, repeats=1, _series=series)
        while (result := launch.execute()).reason == UNKNOWN_USAGE:
            if not group.accepts_unknown_usage:
                raise _unknown_usage(place)
            extend(place, [], accept_unknown_usage=True)
        if result.status == "interrupted":
            raise Stopped
        if not run.catch_up().state.ended:
            is_blind = run.state.usage_in_doubt
            go_on = f"Its usage is unknown. {ACCEPT}" if is_blind else "Then run the same command."
            raise FlyorchError(f"The run in {place} paused. {failure_of(run)} {go_on}")

    def _count_failure(self, run: RunReader) -> None:
        group, answered = self.group, run.state.attempts[0].last_answer
        group.failures = group.failures + 1 if answered and answered.outcome == "failed" else 0
        if answered and group.failures >= MOST_FAILURES:
            raise FlyorchError(
                f"{MOST_FAILURES} calls in a row failed, the last in {run.directory.path}: "
                f"{read_details(run.store, answered).message}\nCure that, then run the same command to go on."
            )


def was_granted_more(state: RunState) -> bool:
    """A run that someone has extended is theirs, as the group has no budget for it."""
    return state.budget.limits != state.started.limits or len(state.attempts) > 1


def _completed_blind(state: RunState) -> bool:
    """A call that was cut short is always partly unknown, which says nothing about the next one."""
    needs_cost = ("run", "cost") in state.budget.amounts
    usages = (answer.usage for answer in state.answers if answer.outcome == "completed")
    return any(not usage.complete or (needs_cost and usage.cost is None) for usage in usages)


def _unknown_usage(place: Path) -> FlyorchError:
    return FlyorchError(f"The usage of a call in {place} is unknown, so the cap cannot be checked. {ACCEPT}")
