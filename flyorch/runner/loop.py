"""The run, from the top down. Each step asks the journal what is next, so resuming is just running."""

import time

from flyneural import BrainError
from flyorch.errors import FlyorchError
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.records import (
    LASTING_FAILURES,
    AttemptEnded,
    AttemptEnding,
    AttemptStarted,
    Evaluated,
    Score,
)
from flyorch.journal.state import Attempt, RunState, Turn
from flyorch.journal.store import Store
from flyorch.runner import stops
from flyorch.runner.context import Context
from flyorch.runner.details import read_changes, read_details
from flyorch.runner.leftovers import clear_attempt, leave_patch
from flyorch.runner.sending import Sending
from flyorch.runner.thinking import Thinking
from flyorch.tasks.results import Results


def play_run(context: Context, most_attempts: int | None = None) -> stops.Stop:
    ended = 0
    try:
        while True:
            attempt = context.run.state.open_attempt or _start_attempt(context, ended == most_attempts)
            _play_attempt(context, attempt)
            ended += 1
    except stops.Stop as stop:
        return stop
    except (FlyorchError, BrainError) as error:
        if context.run.state.open_send or isinstance(error, DamagedJournal):
            raise
        return stops.InfrastructureFailure(error)


def _start_attempt(context: Context, asked_to_pause: bool) -> Attempt:
    state = context.run.state
    attempt, limit = state.next_attempt, state.budget.reached("run", state.spent)
    if state.started.baseline.passed == state.started.baseline.total:
        raise stops.AlreadyPassing
    context.interruption.check()
    _pause_after_lasting_failure(context)
    if limit and (attempt or state.attempts[-1].status == "budget_exhausted"):
        raise stops.OutOfBudget(limit)
    if attempt is None:
        raise stops.Completed
    if asked_to_pause:
        raise stops.PausedAsAsked
    _check_may_go_on(context)
    context.append(AttemptStarted(attempt=attempt.name))
    return attempt


def _play_attempt(context: Context, attempt: Attempt) -> None:
    thinking, sending = Thinking(context, attempt), Sending(context, attempt)
    while attempt.open_turn or not (ending := _ending(context.run.state, attempt)):
        if not attempt.open_turn:
            _check_may_go_on(context)
        _play_turn(context, attempt.open_turn or thinking.observe(), thinking, sending)
    leave_patch(context.run, attempt)
    context.append(AttemptEnded(attempt=attempt.name, status=ending))
    clear_attempt(context.run, attempt)


def _play_turn(context: Context, turn: Turn, thinking: Thinking, sending: Sending) -> None:
    decided = thinking.decide(turn)
    if not turn.answered:
        sending.send(decided)
    if turn.scorable:
        evaluated = turn.evaluated or _evaluate(context, turn)
        thinking.feed_back(turn, evaluated.score)
        thinking.commit(turn)


def _evaluate(context: Context, turn: Turn) -> Evaluated:
    store = context.run.store
    baseline = store.read_model(context.run.state.started.baseline.results, Results)
    changes = read_changes(store, turn.answered)
    started = time.perf_counter()
    results = context.task.score(changes, baseline)
    seconds = round(time.perf_counter() - started, 4)
    score = put_score(store, results)
    return context.append(
        Evaluated(attempt=turn.observed.attempt, turn=turn.number, score=score, seconds=seconds)
    )


def put_score(store: Store, results: Results) -> Score:
    return Score(passed=results.passed, total=results.total, results=store.put_model("results", results))


def _ending(state: RunState, attempt: Attempt) -> AttemptEnding | None:
    if attempt.solved:
        return "success"
    if answered := attempt.turns[-1].answered if attempt.turns else None:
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


def _check_may_go_on(context: Context) -> None:
    context.interruption.check()
    _pause_after_lasting_failure(context)
    if context.run.state.usage_in_doubt:
        raise stops.UnknownUsage


def _pause_after_lasting_failure(context: Context) -> None:
    if (failure := context.run.state.unreported_failure) and failure.cause:
        message = read_details(context.run.store, failure).message
        raise stops.LastingFailure(failure.cause, message, context.run.state.usage_in_doubt)
