"""The one fold from records to run state. It refuses a record that a run could not have written."""

from flyorch.journal import records
from flyorch.journal.budget import CAPS, Budget, Spending
from flyorch.journal.chain import ImpossibleRecord, require
from flyorch.journal.state import Attempt, RunState, Turn

NEWS = frozenset(("model", "base_url", "agent_command", "goal", "instructions"))
"""With another of these, an agent that was stuck may bring something new."""


def fold(state: RunState | None, record: records.RunRecord) -> RunState:
    """Change `state` in place, or raise and leave it as it was."""
    if state is None:
        return _first_state(record)
    if isinstance(record, records.TurnRecord):
        attempt = _open_attempt(state, record.attempt)
        if record.type == "observed":
            require(not attempt.open_turn and record.turn == len(attempt.turns) + 1, "the turn is not next")
            attempt.turns.append(Turn(record, attempt.score, attempt.files))
        elif (turn := attempt.open_turn) and turn.number == record.turn:
            _fold_into_turn(state, attempt, turn, record)
        else:
            raise ImpossibleRecord(f"turn {record.turn} is not open")
    else:
        _fold_into_run(state, record)
    return state


def _first_state(record: records.RunRecord) -> RunState:
    if record.type != "run_started":
        raise ImpossibleRecord("the journal does not begin with run_started")
    budget = Budget(record.limits)
    budget.set_default_cap(record.default_cap)
    require(("attempt", "calls") in budget.amounts, "attempts have no call limit")
    calls = int(budget.amount("attempt", "calls"))
    attempts = [Attempt(plan, calls, record.baseline, record.policy == "work") for plan in record.plan]
    state = RunState(
        record, record.baseline, attempts, backend=record.backend, budget=budget, prices=record.prices
    )
    state.settings = [record.settings]
    state.spent_by_condition = {plan.condition: Spending() for plan in record.plan}
    return state


def _fold_into_turn(state: RunState, attempt: Attempt, turn: Turn, record: records.RunRecord) -> None:
    spendings = attempt.spent, state.spent_by_condition[attempt.plan.condition], state.spent
    match record.type:
        case "decided":
            require(turn.decided is None, "the turn is already decided")
            turn.decided = record
        case "reserved":
            require(turn.decided and not turn.reserved, "the turn has no unsent decision")
            require(record.call == state.spent.calls + 1, "the call is not next")
            require(state.may_call(attempt), "the budget does not allow this call")
            turn.reserved, turn.model, state.wait = record, state.model, None
            for spending in spendings:
                spending.reserve()
        case "answered" if record.cause == records.FREE:
            is_due = state.is_work and turn.has_nothing_to_write and not (turn.reserved or turn.answered)
            require(is_due, "the turn is not one for the runner to answer")
            turn.answered, turn.scorable = record, True
        case "answered" | "reconciled":
            require(turn.in_flight, "no call is open")
            blind_before = state.budget.blind_calls(state.spent)
            for spending in spendings:
                spending.settle(record.usage)
            if record.type == "answered":
                _answer(state, attempt, record, blind_before)
            else:
                turn.reconciled, attempt.status = record, "abandoned"
                _pause(state, record)
        case "evaluated":
            require(turn.answered and not turn.evaluated, "the turn has no unscored answer")
            turn.evaluated = record
            attempt.stand_at(turn)
        case "fed_back":
            require(turn.evaluated and not turn.fed_back, "the turn has no score to feed back")
            turn.fed_back, turn.outcome = record, state.standing_of(attempt)
        case "committed":
            require(turn.fed_back, "the turn has had no feedback")
            turn.committed, state.confirmed[attempt.plan.condition] = record, record.checkpoint
            was_cut_short = turn.answered and turn.answered.outcome != "completed"
            if state.is_work and was_cut_short and not attempt.solved:
                attempt.go_back_to_best()


def _fold_into_run(state: RunState, record: records.RunRecord) -> None:
    match record.type:
        case "run_started":
            raise ImpossibleRecord("the run has already started")
        case "attempt_started":
            attempt = state.next_attempt
            if attempt is None or attempt.name != record.attempt or state.open_attempt:
                raise ImpossibleRecord(f"attempt {record.attempt!r} is not next")
            attempt.status = "running"
            state.begun += 1
        case "attempt_ended":
            attempt = _open_attempt(state, record.attempt)
            require(attempt.open_turn is None, "a turn is still open")
            if record.status == "success" and attempt.last_passing:
                attempt.stand_at(attempt.last_passing)
            require(attempt.solved == (record.status == "success"), "the status does not fit the score")
            attempt.status = record.status
            if state.is_work and not attempt.solved:
                attempt.go_back_to_best()
        case "waiting":
            require(state.unreported_failure and not state.open_call, "there is nothing to wait for")
            state.unreported_failure, state.wait = None, record
            state.waits.append(record)
        case "run_stopped":
            is_open = record.status == "recovery_error"
            require(is_open == bool(state.open_call), "the status hides an open call")
            state.stopped = record
            if record.status != "interrupted":
                state.unreported_failure, state.waits = None, []
        case "rescored":
            require(len(record.standing) == len(state.unended), "the scores do not fit the open attempts")
            state.baseline = record.baseline
            for attempt, score in zip(state.unended, record.standing, strict=True):
                attempt.baseline = attempt.baseline if attempt.origin else record.baseline
                attempt.score = score
        case "run_resumed":
            _resume(state, record)
        case "model_changed":
            _change_model(state, record)
        case "told":
            state.notes[record.id], state.news_since = record, record.seq
        case "extended":
            _extend(state, record)
        case "ruled":
            _rule(state, record)
        case "applied":
            state.last_applied = record


def _open_attempt(state: RunState, name: str) -> Attempt:
    attempt = state.open_attempt
    if attempt is None or attempt.name != name:
        raise ImpossibleRecord(f"attempt {name!r} is not running")
    return attempt


def _answer(state: RunState, attempt: Attempt, record: records.Answered, blind_before: int) -> None:
    turn = attempt.turns[-1]
    turn.answered = attempt.files = record
    if record.cause in records.LASTING_FAILURES:
        state.unreported_failure = record
    if not state.is_work:
        has_edits = record.outcome == "stopped" and bool(record.changes)
        turn.scorable = not record.violations and (record.outcome == "completed" or has_edits)
        return
    turn.scorable = record.outcome == "completed" or turn.has_edited
    if not turn.scorable:
        attempt.go_back_to_best()
    has_gap = record.usage.unreported and record.usage.tokens  # as one dropped stream leaves
    if (record.outcome != "completed" or has_gap) and record.cause not in ("tokens", "cost"):
        # Work goes on after a call that was cut short, so the caps count an estimate and do not pause it.
        state.accepted_blind_calls += 0 < blind_before == state.budget.blind_calls(state.spent)
        state.assume_usage(record)


def _rule(state: RunState, record: records.Ruled) -> None:
    attempt = state.open_attempt
    if attempt is None or (turn := attempt.open_claim) is None or turn.evaluated is None:
        raise ImpossibleRecord("there is no claim to rule on")
    turn.ruled = record
    if record.judgement:
        turn.evaluated = turn.evaluated.model_copy(update=dict(record.judgement))
        attempt.stand_at(turn)


def _resume(state: RunState, record: records.RunResumed) -> None:
    require(not state.open_call, "a call is still open")
    state.stopped, state.changed = None, list(dict.fromkeys([*state.changed, *record.changed]))
    state.backend_since = record.seq if record.backend else state.backend_since
    state.news_since = state.news_since if NEWS.isdisjoint(record.changed) else record.seq
    state.models_left_behind = 0 if "model" in record.changed else state.models_left_behind
    own_caps = sum(state.budget.has_own_cap(measure) for _, measure in CAPS)
    state.resume(record)
    if sum(state.budget.has_own_cap(measure) for _, measure in CAPS) > own_caps:
        state.accepted_blind_calls = state.budget.blind_calls(state.spent)


def _change_model(state: RunState, record: records.ModelChanged) -> None:
    if (attempt := state.open_attempt) is None or attempt.open_turn:
        raise ImpossibleRecord("a model takes over only between two turns")
    state.backend, state.prices = record.backend, record.prices
    state.backend_since = state.news_since = record.seq
    state.models_left_behind += 1
    attempt.go_back_to_best()


def _extend(state: RunState, record: records.Extended) -> None:
    require(not state.open_call, "a call is still open")
    require(
        all((grant.scope, grant.measure) in (*state.budget.amounts, *CAPS) for grant in record.grants),
        "a grant adds to no limit",
    )
    if record.continuation:
        state.attempts.insert(state.begun, _continued(state, record.continuation))
    state.budget.grant(grant for grant in record.grants if grant.scope != "attempt")
    if record.limits:
        state.budget.amounts = {
            key: amount for key, amount in state.budget.amounts.items() if key not in CAPS
        }
        state.budget.replace(record.limits)
    state.attempts[-1].calls_allowed += sum(int(g.amount) for g in record.grants if g.scope == "attempt")
    state.accepted_blind_calls = state.budget.blind_calls(state.spent)
    _pause(state, record)


def _continued(state: RunState, continuation: records.Continuation) -> Attempt:
    plan = continuation.plan
    require(plan.condition in state.spent_by_condition, "the selector is not one of the run's")
    require(all(attempt.name != plan.name for attempt in state.attempts), "the attempt's name is taken")
    if continuation.from_attempt is None:
        return Attempt(plan, continuation.calls, state.baseline, state.is_work)
    for attempt in state.attempts:
        for turn in attempt.turns if attempt.name == continuation.from_attempt else ():
            if turn.number == continuation.from_turn and turn.evaluated:
                return Attempt(plan, continuation.calls, turn.evaluated.score, state.is_work, origin=turn)
    raise ImpossibleRecord("the turn to go on from has no score")


def _pause(state: RunState, record: records.Reconciled | records.Extended) -> None:
    state.stopped = records.RunStopped(
        seq=record.seq, time=record.time, status="paused", reason=record.type, message=None
    )
