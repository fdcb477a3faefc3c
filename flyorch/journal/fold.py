"""The one fold from records to run state. It refuses a record that a run could not have written."""

from collections.abc import Callable
from typing import Any

from flyorch.journal import records
from flyorch.journal.budget import Budget, Spending, Usage
from flyorch.journal.chain import ImpossibleRecord
from flyorch.journal.state import Attempt, RunState, Turn


def fold(state: RunState | None, record: records.RunRecord) -> RunState:
    """Changes `state` in place, or raises and leaves it as it was."""
    if state is not None:
        _STEPS[type(record)](state, record)
        return state
    if not isinstance(record, records.RunStarted):
        raise ImpossibleRecord("the journal does not begin with run_started")
    budget = Budget(record.limits)
    _require(("attempt", "calls") in budget.amounts, "attempts have no call limit")
    calls = int(budget.amount("attempt", "calls"))
    attempts = [Attempt(plan, calls, record.baseline) for plan in record.plan]
    return RunState(
        record, budget, attempts, spent_by_condition={p.condition: Spending() for p in record.plan}
    )


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ImpossibleRecord(problem)


def _attempt(state: RunState, name: str) -> Attempt:
    attempt = state.open_attempt
    if attempt is None or attempt.plan.name != name:
        raise ImpossibleRecord(f"attempt {name!r} is not running")
    return attempt


def _turn(state: RunState, record: records.TurnRecord) -> Turn:
    turns = _attempt(state, record.attempt).turns
    if not turns or record.turn != len(turns) or turns[-1].closed:
        raise ImpossibleRecord(f"turn {record.turn} is not open")
    return turns[-1]


def _accounts(state: RunState, attempt: Attempt) -> tuple[Spending, ...]:
    return attempt.spent, state.spent_by_condition[attempt.plan.condition], state.spent


def _settle(state: RunState, record: records.TurnRecord, usage: Usage) -> Turn:
    turn = _turn(state, record)
    _require(turn.in_flight, "no send is open")
    for account in _accounts(state, _attempt(state, record.attempt)):
        account.settle(usage)
    return turn


def _started_again(state: RunState, record: records.RunStarted) -> None:
    raise ImpossibleRecord("the run has already started")


def _attempt_started(state: RunState, record: records.AttemptStarted) -> None:
    attempt = state.next_attempt
    if attempt is None or attempt.name != record.attempt or state.open_attempt:
        raise ImpossibleRecord(f"attempt {record.attempt!r} is not next")
    attempt.status = "running"
    state.begun += 1


def _observed(state: RunState, record: records.Observed) -> None:
    attempt = _attempt(state, record.attempt)
    _require(attempt.open_turn is None and record.turn == len(attempt.turns) + 1, "the turn is not next")
    attempt.turns.append(Turn(record))


def _decided(state: RunState, record: records.Decided) -> None:
    turn = _turn(state, record)
    _require(turn.decided is None, "the turn is already decided")
    turn.decided = record


def _reserved(state: RunState, record: records.Reserved) -> None:
    attempt, turn = _attempt(state, record.attempt), _turn(state, record)
    _require(turn.decided and not turn.reserved, "the turn has no unsent decision")
    _require(record.call == state.spent.calls + 1, "the call is not next")
    _require(state.may_send(attempt), "the budget does not allow this call")
    turn.reserved = record
    for account in _accounts(state, attempt):
        account.reserve()


def _answered(state: RunState, record: records.Answered) -> None:
    _settle(state, record, record.usage).answered = record
    if record.cause in records.LASTING_FAILURES:
        state.unreported_failure = record


def _evaluated(state: RunState, record: records.Evaluated) -> None:
    turn = _turn(state, record)
    _require(turn.answered and not turn.evaluated, "the turn has no unscored answer")
    turn.evaluated = record


def _fed_back(state: RunState, record: records.FedBack) -> None:
    turn = _turn(state, record)
    _require(turn.evaluated and not turn.fed_back, "the turn has no score to feed back")
    turn.fed_back = record


def _committed(state: RunState, record: records.Committed) -> None:
    turn = _turn(state, record)
    _require(turn.fed_back, "the turn has had no feedback")
    turn.committed = record
    state.confirmed[_attempt(state, record.attempt).plan.condition] = record.checkpoint


def _attempt_ended(state: RunState, record: records.AttemptEnded) -> None:
    attempt = _attempt(state, record.attempt)
    _require(attempt.open_turn is None, "a turn is still open")
    _require(attempt.solved == (record.status == "success"), "the status does not follow from the score")
    attempt.status = record.status


def _run_stopped(state: RunState, record: records.RunStopped) -> None:
    _require((record.status == "recovery_error") == bool(state.open_send), "the status hides an open send")
    state.stopped = record
    if record.status != "interrupted":
        state.unreported_failure = None


def _run_resumed(state: RunState, record: records.RunResumed) -> None:
    _require(not state.open_send, "a send is still open")
    state.stopped, state.test_seconds = None, record.test_seconds


def _reconciled(state: RunState, record: records.Reconciled) -> None:
    _settle(state, record, record.usage).reconciled = record
    _attempt(state, record.attempt).status = "abandoned"
    _pause(state, record)


def _extended(state: RunState, record: records.Extended) -> None:
    _require(not state.open_send, "a send is still open")
    _require(
        all((grant.scope, grant.measure) in state.budget.amounts for grant in record.grants),
        "a grant adds to no limit",
    )
    if record.continuation:
        state.attempts.insert(state.begun, _continued(state, record.continuation))
    state.budget.grant(grant for grant in record.grants if grant.scope != "attempt")
    state.attempts[-1].calls_allowed += sum(int(g.amount) for g in record.grants if g.scope == "attempt")
    state.accepted_blind_sends = state.budget.blind_sends(state.spent)
    _pause(state, record)


def _continued(state: RunState, continuation: records.Continuation) -> Attempt:
    plan = continuation.plan
    _require(plan.condition in state.spent_by_condition, "the condition is not one of the run's")
    _require(all(attempt.name != plan.name for attempt in state.attempts), "the attempt's name is taken")
    if continuation.from_attempt is None:
        return Attempt(plan, continuation.calls, state.started.baseline)
    for attempt in state.attempts:
        for turn in attempt.turns if attempt.name == continuation.from_attempt else ():
            if turn.number == continuation.from_turn and turn.evaluated:
                return Attempt(plan, continuation.calls, turn.evaluated.score, origin=turn)
    raise ImpossibleRecord("the turn to go on from has no score")


def _pause(state: RunState, record: records.Reconciled | records.Extended) -> None:
    state.stopped = records.RunStopped(
        seq=record.seq, time=record.time, status="paused", reason=record.type, message=None
    )


_STEPS: dict[type, Callable[[RunState, Any], None]] = {
    records.RunStarted: _started_again,
    records.AttemptStarted: _attempt_started,
    records.Observed: _observed,
    records.Decided: _decided,
    records.Reserved: _reserved,
    records.Answered: _answered,
    records.Evaluated: _evaluated,
    records.FedBack: _fed_back,
    records.Committed: _committed,
    records.AttemptEnded: _attempt_ended,
    records.RunStopped: _run_stopped,
    records.RunResumed: _run_resumed,
    records.Reconciled: _reconciled,
    records.Extended: _extended,
    records.Repaired: lambda state, record: None,
}
