"""Attempts and turns, the waits between them, and why each ends.

Each step asks the journal what is next, so resuming is running.
"""

import time
from datetime import UTC, datetime, timedelta

from flyneural import BrainError
from flyorch.agents.causes import CURES, reset_time
from flyorch.errors import FlyorchError
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.endings import ASKED, NEEDS_DECISION, STUCK, UNKNOWN_USAGE, local_time
from flyorch.journal.records import Answered, AttemptEnded, AttemptEnding, AttemptStarted, Waiting
from flyorch.journal.review import needs_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import SUCCEEDED, Attempt, RunState
from flyorch.runner.answers import read_details
from flyorch.runner.events import Countdown
from flyorch.runner.open_run import OpenRun
from flyorch.runner.policy import Policy, Work
from flyorch.runner.recovery import clear_attempt, leave_patches
from flyorch.runner.stops import Interrupted, Stop
from flyorch.runner.turn import Turns

# Each try costs a call, so the waits grow quickly.
BACKOFF_SECONDS = (15, 60, 240, 960, 3600)
POLL_SECONDS = 0.1


def play_run(run: OpenRun, most_attempts: int | None = None) -> Stop:
    ended = 0
    try:
        while True:
            _play_attempt(run, run.journal.state.open_attempt or _start_attempt(run, ended == most_attempts))
            ended += 1
    except Stop as stop:
        return stop
    except (FlyorchError, BrainError) as error:
        if run.journal.state.open_call or isinstance(error, DamagedJournal):
            raise
        if run.interruption.is_set():  # the signal that stops us may have ended a helper too
            return Interrupted()
        return Stop("paused", "infrastructure_failure", str(error))


def _start_attempt(run: OpenRun, asked_to_pause: bool) -> Attempt:
    state = run.journal.state
    attempt, limit = state.next_attempt, state.budget.reached("run", state.spent)
    if state.had_nothing_to_do:
        raise Stop("completed", "already_passing")
    if run.interruption.is_set() and not state.succeeded:
        raise Interrupted
    is_last = limit or attempt is None or asked_to_pause
    if _only_repeats_a_success(state, attempt):
        raise Stop("completed", SUCCEEDED)
    if state.unreported_failure and is_last and not state.succeeded_for_good:
        raise _pause_for(
            run.journal, state.unreported_failure
        )  # no call follows, but the user must hear of it
    if limit and (attempt or state.attempts[-1].status == "budget_exhausted"):
        raise Stop("budget_exhausted", limit.measure)
    if attempt is None:
        is_stuck = state.attempts[-1].status == "stuck" and not state.succeeded
        raise Stop("completed", STUCK if is_stuck else "all_attempts_ended")
    if asked_to_pause:
        raise Stop("paused", ASKED)
    _check_may_go_on(run)
    run.append(AttemptStarted(attempt=attempt.name))
    return attempt


def _only_repeats_a_success(state: RunState, attempt: Attempt | None) -> bool:
    """Whether the attempt's selector has had its turn, in work that has a patch which needs no review."""
    is_repeat = (
        attempt is not None and attempt.plan not in state.started.plan[: len(state.started.conditions)]
    )
    return is_repeat and state.is_work and state.succeeded and not needs_review(state)


def _play_attempt(run: OpenRun, attempt: Attempt) -> None:
    policy = Work() if run.journal.state.is_work else Policy()
    turns = Turns(run, attempt, policy)
    state = run.journal.state
    if attempt.open_turn:  # left by a crash or an interruption
        turns.play()
    while True:
        if claimed := attempt.open_claim:
            if run.ruling is None:
                raise Stop("paused", NEEDS_DECISION)
            turns.rule(claimed, run.ruling)
            run.ruling = None
        if state.is_work and not (attempt.solved or state.unreported_failure or _is_spent(state, attempt)):
            run.heed_user()  # as a note may help an agent that is stuck
            if run.later_models and policy.wants_next_model(run.journal, attempt):
                run.move_to_next_model()
        if ending := _ending(run, attempt, policy):
            break
        _check_may_go_on(run)
        turns.play()
    leave_patches(run.journal, attempt, attempt.last_passing if ending == "success" else None)
    run.append(AttemptEnded(attempt=attempt.name, status=ending))
    clear_attempt(run.journal, attempt, None if state.next_attempt else run.scratch)


def _is_spent(state: RunState, attempt: Attempt) -> bool:
    return state.calls_left(attempt) <= 0 or state.budget.reached("run", state.spent) is not None


def _ending(run: OpenRun, attempt: Attempt, policy: Policy) -> AttemptEnding | None:
    is_spent = _is_spent(run.journal.state, attempt)
    if attempt.solved:
        return "success" if is_spent or not attempt.wants else None
    given_up = policy.gives_up(run.journal, attempt)
    ending = "budget_exhausted" if is_spent and given_up in (None, "stuck") else given_up
    return "success" if ending and attempt.last_passing else ending


def _check_may_go_on(run: OpenRun) -> None:
    state = run.journal.state
    if failure := state.unreported_failure:
        has_answered = any(answer.outcome == "completed" for answer in state.answers)
        left = run.settings.wait_seconds - sum(wait.seconds for wait in state.waits)
        patience = left if will_pass(failure, has_answered) else 0
        run.append(wait_after(run.journal, failure, _failures_in_a_row(state), patience))
    run.heed_user()
    if state.wait and run.settings.wait_seconds:  # with --max-wait 0, the user has cut the wait short
        _sleep_until(run, state.wait.until)
    if state.usage_in_doubt:
        raise Stop("paused", UNKNOWN_USAGE)


def _pause_for(run: RunReader, failure: Answered, cure: str = "") -> Stop:
    cause, message = failure.cause or "", read_details(run.store, failure).message
    said = f"The call failed ({cause.replace('_', ' ')}), and the next would too: {message}"
    return Stop("paused", cause, f"{said}\n{cure or CURES[cause]}")


def wait_after(run: RunReader, failure: Answered, in_a_row: int, left: float) -> Waiting:
    """Return the wait for a failure that will pass in the seconds that are `left`, or else pause."""
    state, now = run.state, datetime.now(UTC)
    if left <= 0 or state.usage_in_doubt:
        raise _pause_for(run, failure)
    details = read_details(run.store, failure)
    seconds = min(left, BACKOFF_SECONDS[min(in_a_row, len(BACKOFF_SECONDS)) - 1])
    if reset := details.reset or reset_time(details.message, datetime.fromisoformat(failure.time)):
        named = max(0, (reset - now).total_seconds())
        if named > left:
            raise _pause_for(run, failure, f"The limit resets at {local_time(reset)}.")
        # A provider that keeps naming a time that is too early gets the backoff as well.
        seconds = named if in_a_row <= 2 else max(named, seconds)
    return Waiting(
        cause=failure.cause or "", seconds=round(seconds, 3), until=now + timedelta(seconds=seconds)
    )


def will_pass(failure: Answered, has_answered: bool) -> bool:
    """A server that has never answered is more likely mistyped than down."""
    return failure.cause == "rate_limit" or (failure.cause == "unreachable" and has_answered)


def _failures_in_a_row(state: RunState) -> int:
    outcomes = [answer.outcome for answer in reversed(state.answers)]
    return next((count for count, outcome in enumerate(outcomes) if outcome != "failed"), len(outcomes))


def _sleep_until(run: OpenRun, until: datetime) -> None:
    """Go by the wall clock, which also runs while the machine sleeps."""
    shown = None
    while (left := (until - datetime.now(UTC)).total_seconds()) > 0:
        run.heed_user()
        if round(left) != shown:
            shown = round(left)
            run.tell(Countdown(shown))
        time.sleep(min(left, POLL_SECONDS))
