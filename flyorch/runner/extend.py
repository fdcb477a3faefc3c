"""Grants a stopped run more budget, on purpose and on the record."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.account import Account
from flyorch.journal.budget import CAPS, Budget, Limit, Scope, Spending
from flyorch.journal.chain import Frozen
from flyorch.journal.records import FIRST_SEED, AttemptPlan, Continuation, Extended
from flyorch.journal.run import RunWriter
from flyorch.journal.state import RunState
from flyorch.runner.settings import LIMIT_FLAGS, Amount, Count, Settings, stored_settings
from flyorch.runner.stops import OpenCall

UNKNOWN_USAGE_CURE = (
    "The usage of a call is unknown, so more may have been spent than has been counted. "
    "Add --accept-unknown-usage to go on all the same."
)


class Grants(Frozen):
    """These are the flags of `flyorch extend`."""

    calls: Count | None
    tokens: Count | None
    cost: Amount | None
    seconds: Amount | None
    steps: Count | None
    output_mb: Amount | None

    def limits(self) -> list[Limit]:
        return [flag.limit(more) for flag in LIMIT_FLAGS.values() if (more := getattr(self, flag.grant))]


def extend(path: Path, grants: Sequence[Limit], accept_unknown_usage: bool = False) -> Extended:
    """An unsolved run that is between attempts gets one more, which starts from its best patch."""
    with RunWriter.existing(path) as run:
        state = run.state
        if state.open_call:
            raise OpenCall
        grants = [above_spending(state, stored_settings(run), grant) for grant in grants]
        _require_useful(state, grants, accept_unknown_usage)
        calls = int(sum(grant.amount for grant in grants if grant.measure == "calls"))
        continuation = _continuation(state, calls) if _needs_continuation(state, grants) else None
        if continuation:
            # Attempts that are still to come keep their own share of the selector's calls.
            grants = [*grants, Limit(scope="condition", measure="calls", amount=continuation.calls)]
        elif calls and _last_attempt_takes_calls(state):
            scopes: tuple[Scope, ...] = ("condition", "attempt")
            grants = [*grants, *(Limit(scope=scope, measure="calls", amount=calls) for scope in scopes)]
        elif not grants and not state.usage_in_doubt:
            raise FlyorchError("The run can go on as it is. To grant more, give --calls, --tokens or --cost.")
        return run.append(Extended(grants=list(grants), continuation=continuation))


def go_on(run: RunWriter, limits: Sequence[Limit] = ()) -> Extended:
    """Let unsolved work go on from its best patch, with what it has left, or under these limits."""
    state, budget = run.state, deepcopy(run.state.budget)
    budget.replace(limits)
    calls, attempt = int(budget.left("run", "calls", state.spent)), state.open_attempt or state.next_attempt
    lacking = max(0, calls - attempt.calls_allowed + attempt.spent.calls) if attempt else 0
    grants = [Limit(scope="condition", measure="calls", amount=calls)]
    grants += [Limit(scope="attempt", measure="calls", amount=lacking)] if lacking else []
    continuation = None if attempt or state.succeeded else _continuation(state, calls)
    return run.append(Extended(grants=grants, continuation=continuation, limits=list(limits)))


def above_spending(account: Account, settings: Settings, grant: Limit) -> Limit:
    """Work without such a cap of the user's gets one, that far above what it has spent."""
    budget = account.budget
    if (grant.scope, grant.measure) not in CAPS or budget.has_own_cap(grant.measure):
        return grant
    if grant.measure == "cost" and budget.default_measure != "cost":
        settings.require_prices()
    return grant.model_copy(update={"amount": grant.amount + account.spent.used(grant.measure)})


def _require_useful(state: RunState, grants: Sequence[Limit], accept_unknown_usage: bool) -> None:
    if state.had_nothing_to_do:
        raise FlyorchError("This run's tests passed from the start, so there is nothing to go on with.")
    if state.succeeded_for_good:
        raise FlyorchError(
            "This run has succeeded and has no attempt left. `flyorch apply` applies its patch."
        )
    budget = deepcopy(state.budget)
    budget.grant(grants)
    require_room(budget, state.spent)
    if state.usage_in_doubt and not accept_unknown_usage and not state.was_cut_by_cap:
        raise FlyorchError(UNKNOWN_USAGE_CURE)


def require_room(budget: Budget, spent: Spending) -> None:
    if limit := budget.reached("run", spent):
        raise FlyorchError(
            f"The run would still be at its limit of {limit}. Grant more with --{limit.measure}."
        )


def _needs_continuation(state: RunState, grants: Sequence[Limit]) -> bool:
    if state.open_attempt or state.succeeded or not state.begun:
        return False
    return state.next_attempt is None or (state.ended and bool(grants))


def _last_attempt_takes_calls(state: RunState) -> bool:
    """Calls that no later attempt could use go to the one that is open, or that an earlier grant added."""
    last = state.attempts[-1]
    return last.status == "running" or (last is state.next_attempt and last.plan not in state.started.plan)


def _continuation(state: RunState, calls: int) -> Continuation:
    best = state.best_turn
    name = best.observed.attempt if best else None
    plan = next((one for one in state.attempts if one.name == name), state.attempts[state.begun - 1]).plan
    number = sum(one.plan.condition == plan.condition for one in state.attempts) + 1
    left = int(state.budget.left("run", "calls", state.spent))
    return Continuation(
        plan=AttemptPlan(
            name=f"{plan.condition}-{number}", condition=plan.condition, seed=FIRST_SEED + number - 1
        ),
        calls=calls or (left if state.is_work else min(int(state.budget.amount("attempt", "calls")), left)),
        from_attempt=name,
        from_turn=best.number if best else None,
    )
