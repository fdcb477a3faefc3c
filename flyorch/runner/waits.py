"""What follows a failure that the next call would meet too: a wait, if it will pass by itself, or a pause."""

import time
from datetime import UTC, datetime, timedelta

from flyorch.agents.causes import CURES, reset_time
from flyorch.journal.endings import local_time
from flyorch.journal.records import Answered, Waiting
from flyorch.journal.state import RunState
from flyorch.runner.answers import read_details
from flyorch.runner.events import Countdown
from flyorch.runner.open_run import OpenRun
from flyorch.runner.stops import Stop

# Each try costs a call, so the waits grow quickly.
BACKOFF_SECONDS = (15, 60, 240, 960, 3600)
POLL_SECONDS = 0.1


def wait_out_failure(run: OpenRun) -> None:
    state = run.journal.state
    if failure := state.unreported_failure:
        run.append(_wait_after(run, failure))
    if state.wait and run.settings.wait_seconds:  # with --max-wait 0, the user has cut the wait short
        _sleep_until(run, state.wait.until)


def pause_for(run: OpenRun, failure: Answered, cure: str = "") -> Stop:
    cause, message = failure.cause or "", read_details(run.journal.store, failure).message
    said = f"The call failed ({cause.replace('_', ' ')}), and the next would too: {message}"
    return Stop("paused", cause, f"{said}\n{cure or CURES[cause]}")


def _wait_after(run: OpenRun, failure: Answered) -> Waiting:
    state, now = run.journal.state, datetime.now(UTC)
    left = run.settings.wait_seconds - sum(wait.seconds for wait in state.waits)
    if left <= 0 or state.usage_in_doubt or not _will_pass(state, failure):
        raise pause_for(run, failure)
    details = read_details(run.journal.store, failure)
    in_a_row = _failures_in_a_row(state)
    seconds = min(left, BACKOFF_SECONDS[min(in_a_row, len(BACKOFF_SECONDS)) - 1])
    if reset := details.reset or reset_time(details.message, datetime.fromisoformat(failure.time)):
        named = max(0, (reset - now).total_seconds())
        if named > left:
            cure = f"The limit resets at {local_time(reset)}."
            raise pause_for(run, failure, cure)
        # A provider that keeps naming a time that is too early gets the backoff as well.
        seconds = named if in_a_row <= 2 else max(named, seconds)
    return Waiting(
        cause=failure.cause or "", seconds=round(seconds, 3), until=now + timedelta(seconds=seconds)
    )


def _will_pass(state: RunState, failure: Answered) -> bool:
    """A server that has never answered is more likely mistyped than down."""
    has_answered = any(answer.outcome == "completed" for answer in state.answers)
    return failure.cause == "rate_limit" or (failure.cause == "unreachable" and has_answered)


def _failures_in_a_row(state: RunState) -> int:
    outcomes = [answer.outcome for answer in reversed(state.answers)]
    return next((count for count, outcome in enumerate(outcomes) if outcome != "failed"), len(outcomes))


def _sleep_until(run: OpenRun, until: datetime) -> None:
    """Go by the wall clock, which also runs while the machine sleeps."""
    shown = None
    while (left := (until - datetime.now(UTC)).total_seconds()) > 0:
        run.interruption.check()
        if round(left) != shown:
            shown = round(left)
            run.tell(Countdown(shown))
        time.sleep(min(left, POLL_SECONDS))
