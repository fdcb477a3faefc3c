"""Attempts and turns, and why each ends. Each step asks the journal what is next, so resuming is running."""

from flyneural import BrainError
from flyorch.errors import FlyorchError
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.endings import ASKED, STUCK, UNKNOWN_USAGE
from flyorch.journal.records import AttemptEnded, AttemptEnding, AttemptStarted
from flyorch.journal.state import Attempt
from flyorch.runner.open_run import OpenRun
from flyorch.runner.policy import Policy, Work
from flyorch.runner.recovery import clear_attempt, leave_patches
from flyorch.runner.stops import Interrupted, Stop
from flyorch.runner.turn import Turns
from flyorch.runner.waits import pause_for, wait_out_failure


def play_run(run: OpenRun, most_attempts: int | None = None) -> Stop:
    ended = 0
    try:
        while True:
            attempt = run.journal.state.open_attempt or _start_attempt(run, ended == most_attempts)
            _play_attempt(run, attempt)
            ended += 1
    except Stop as stop:
        return stop
    except (FlyorchError, BrainError) as error:
        if run.journal.state.open_call or isinstance(error, DamagedJournal):
            raise
        # The signal that stops us may have ended a helper too.
        return (
            Interrupted()
            if run.interruption.is_set()
            else Stop("paused", "infrastructure_failure", str(error))
        )


def _start_attempt(run: OpenRun, asked_to_pause: bool) -> Attempt:
    state = run.journal.state
    attempt, limit = state.next_attempt, state.budget.reached("run", state.spent)
    if state.had_nothing_to_do:
        raise Stop("completed", "already_passing")
    run.interruption.check()
    is_last = limit or attempt is None or asked_to_pause
    if state.unreported_failure and is_last and not state.succeeded_for_good:
        raise pause_for(run, state.unreported_failure)  # no call follows, but the user must hear of it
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


def _play_attempt(run: OpenRun, attempt: Attempt) -> None:
    policy = Work() if run.journal.state.is_work else Policy()
    turns = Turns(run, attempt, policy)
    if attempt.open_turn:  # left by a crash or an interruption
        turns.play()
    while (ending := _ending(run, attempt, policy)) is None:
        _check_may_go_on(run)
        turns.play()
    leave_patches(run.journal, attempt)
    run.append(AttemptEnded(attempt=attempt.name, status=ending))
    clear_attempt(run.journal, attempt)


def _ending(run: OpenRun, attempt: Attempt, policy: Policy) -> AttemptEnding | None:
    state = run.journal.state
    if attempt.solved:
        return "success"
    is_spent = state.calls_left(attempt) <= 0 or state.budget.reached("run", state.spent)
    given_up = policy.gives_up(run.journal.store, attempt)
    return "budget_exhausted" if is_spent and given_up in (None, "stuck") else given_up


def _check_may_go_on(run: OpenRun) -> None:
    run.interruption.check()
    wait_out_failure(run)
    if run.journal.state.usage_in_doubt:
        raise Stop("paused", UNKNOWN_USAGE)
