"""Brings one unit's run to its end, from wherever an earlier try left it."""

from pathlib import Path

from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.endings import UNKNOWN_USAGE, failure_of
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState
from flyorch.runner.answers import read_details
from flyorch.runner.extend import extend
from flyorch.runner.recovery import reconcile
from flyorch.runner.run import Run
from flyorch.studies.records import was_granted_more

MOST_FAILURES = 3
ACCEPT = "To go on, add --accept-unknown-usage: such an attempt is then charged its whole share."


def is_over(run: RunReader) -> bool:
    """A run that someone has extended is theirs, as the study has no budget for it."""
    return run.exists and (run.state.ended or was_granted_more(run.state))


def finish(run: RunReader, launch: Run, accepts_unknown_usage: bool) -> None:
    """The caller holds the lane's lock. `run` is caught up afterwards, however this ends."""
    path = run.directory.path
    try:
        if run.exists and run.state.open_send:
            reconcile(path)  # its sender is dead, and the call stays spent
        result = launch.execute()
        while accepts_unknown_usage and result.reason == UNKNOWN_USAGE:
            extend(path, [], accept_unknown_usage=True)
            result = launch.execute()
    finally:
        run.catch_up()
    if run.state.ended:
        return
    if result.status == "interrupted":
        raise Stopped
    if result.reason == UNKNOWN_USAGE:
        raise _unknown_usage(path)
    go_on = f"Its usage is unknown. {ACCEPT}" if run.state.usage_in_doubt else "Then run the same command."
    raise FlyorchError(f"The run in {path} paused. {failure_of(run)} {go_on}")


def require_known_usage(run: RunReader) -> None:
    """A run only pauses before its own next call, so a blind last send would slip past a study's cap."""
    if run.state.usage_in_doubt and _completed_blind(run.state):
        raise _unknown_usage(run.directory.path)


def _completed_blind(state: RunState) -> bool:
    """A send that was cut short is always partly unknown, which says nothing about the next one."""
    needs_cost = ("run", "cost") in state.budget.amounts
    answers = (turn.answered for turn in state.attempts[0].turns if turn.answered)
    usages = (answer.usage for answer in answers if answer.outcome == "completed")
    return any(not usage.complete or (needs_cost and usage.cost is None) for usage in usages)


def _unknown_usage(path: Path) -> FlyorchError:
    return FlyorchError(f"The usage of a send in {path} is unknown, so the cap cannot be checked. {ACCEPT}")


class Failures:
    """Attempts that a failed send ended, in a row. An outage would otherwise use up the whole plan."""

    def __init__(self) -> None:
        self._count = 0

    def note(self, run: RunReader) -> None:
        answered = run.state.attempts[0].last_answer
        self._count = self._count + 1 if answered and answered.outcome == "failed" else 0
        if answered and self._count >= MOST_FAILURES:
            raise FlyorchError(
                f"{MOST_FAILURES} sends in a row failed, the last in {run.directory.path}: "
                f"{read_details(run.store, answered).message}\nCure that, then run the same command to go on."
            )
