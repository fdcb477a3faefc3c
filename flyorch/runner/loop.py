"""Attempts and turns, and why each ends. Each step asks the journal what is next, so resuming is running."""

from flyneural import BrainError
from flyorch.errors import FlyorchError
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.records import (
    LASTING_FAILURES,
    AttemptEnded,
    AttemptEnding,
    AttemptStarted,
)
from flyorch.journal.state import Attempt, RunState
from flyorch.runner import stops
from flyorch.runner.answers import read_details
from flyorch.runner.open_run import OpenRun
from flyorch.runner.recovery import clear_attempt, leave_patch
from flyorch.runner.turn import Turns


def play_run(run: OpenRun, most_attempts: int | None = None) -> stops.Stop:
    ended = 0
    try:
        while True:
            attempt = run.journal.state.open_attempt or _start_attempt(run, ended == most_attempts)
            _play_attempt(run, attempt)
            ended += 1
    except stops.Stop as stop:
        return stop
    except (FlyorchError, BrainError) as error:
        if run.journal.state.open_send or isinstance(error, DamagedJournal):
            raise
        return stops.InfrastructureFailure(error)


def _start_attempt(run: OpenRun, asked_to_pause: bool) -> Attempt:
    state = run.journal.state
    attempt, limit = state.next_attempt, state.budget.reached("run", state.spent)
    if state.started.baseline.passed == state.started.baseline.total:
        raise stops.AlreadyPassing
    run.interruption.check()
    _pause_after_lasting_failure(run)
    if limit and (attempt or state.attempts[-1].status == "budget_exhausted"):
        raise stops.OutOfBudget(limit)
    if attempt is None:
        raise stops.Completed
    if asked_to_pause:
        raise stops.PausedAsAsked
    _check_may_go_on(run)
    run.append(AttemptStarted(attempt=attempt.name))
    return attempt


def _play_attempt(run: OpenRun, attempt: Attempt) -> None:
    turns = Turns(run, attempt)
    if attempt.open_turn:  # left by a crash or an interruption
        turns.play()
    while (ending := _ending(run.journal.state, attempt)) is None:
        _check_may_go_on(run)
        turns.play()
    leave_patch(run.journal, attempt)
    run.append(AttemptEnded(attempt=attempt.name, status=ending))
    clear_attempt(run.journal, attempt)


def _ending(state: RunState, attempt: Attempt) -> AttemptEnding | None:
    if attempt.solved:
        return "success"
    answered = attempt.turns[-1].answered if attempt.turns else None
    if answered:
        if answered.violations:
            return "disqualified"
        if answered.outcome == "interrupted":
            return "abandoned"
        if answered.cause in ("tokens", "cost"):
            return "budget_exhausted"
        # After a lasting failure the run pauses, and the attempt goes on once the cause is cured.
        if answered.outcome != "completed" and answered.cause not in LASTING_FAILURES:
            return "failed"
    if state.calls_left(attempt) <= 0 or state.budget.reached("run", state.spent):
        return "budget_exhausted"
    return None


def _check_may_go_on(run: OpenRun) -> None:
    run.interruption.check()
    _pause_after_lasting_failure(run)
    if run.journal.state.usage_in_doubt:
        raise stops.UnknownUsage


def _pause_after_lasting_failure(run: OpenRun) -> None:
    state = run.journal.state
    if (failure := state.unreported_failure) and failure.cause:
        message = read_details(run.journal.store, failure).message
        raise stops.LastingFailure(failure.cause, message, state.usage_in_doubt)
