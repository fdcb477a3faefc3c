"""The workstation's caps, which hold for all the calls ever made from a workspace."""

from flyorch.agents.backend import Backend
from flyorch.agents.caps import default_cap, require_prices
from flyorch.agents.registry import backend_kind, check_backend
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Budget, Limit
from flyorch.runner.settings import Terms
from flyorch.server.desk_journal import DeskJournal, DeskOpened

DEFAULT_MAX_CALLS = 20


def opening_record(journal: DeskJournal, terms: Terms, backend: Backend) -> DeskOpened:
    """Take the caps from the flags, or else from the last start, or else by default."""
    kind, last, info = backend_kind(terms.backend), journal.opened, check_backend(backend, terms.prices)
    max_calls, prices = terms.max_calls, terms.prices
    max_tokens, max_cost = terms.max_tokens, terms.max_cost
    if last and max_calls is None:
        max_calls = last.max_calls
    if last and terms.leaves_cap_to_default:
        max_tokens, max_cost = last.max_tokens, last.max_cost
    if (
        last
        and last.prices
        and not prices
        and (last.backend.name, last.backend.model) == (info.name, info.model)
    ):
        prices, info = last.prices, info.model_copy(update={"price_source": last.backend.price_source})

    cap, destination = None, backend.destination()
    if max_tokens is None and max_cost is None:
        if cap := default_cap(kind, backend, prices):
            # It lies that far above what was spent before there was one, and a restart never renews it.
            amount = journal.default_caps.get(cap.measure, cap.amount + journal.spent.used(cap.measure))
            cap = cap.model_copy(update={"amount": amount})
    elif (max_tokens or max_cost != "none") and destination and not destination.reports_usage:
        raise FlyorchError(
            "The agent's usage cannot be known, so a cap on tokens or cost cannot hold. "
            "Give `--max-cost none`, and bound it with --max-calls."
        )
    elif max_cost not in (None, "none"):
        require_prices(kind, backend, prices)
    return DeskOpened(
        backend=info,
        max_calls=DEFAULT_MAX_CALLS if max_calls is None else max_calls,
        max_tokens=max_tokens,
        max_cost=max_cost,
        default_cap=cap,
        prices=prices,
        sandbox=terms.sandbox is not False,
    )


def budget_of(opened: DeskOpened) -> Budget:
    amounts = {"calls": opened.max_calls, "tokens": opened.max_tokens, "cost": opened.max_cost}
    budget = Budget(
        Limit(scope="run", measure=measure, amount=amount)
        for measure, amount in amounts.items()
        if isinstance(amount, int | float)
    )
    budget.set_default_cap(opened.default_cap)
    return budget


def describe_reached(limit: Limit) -> str:
    spent = "Every send is spent" if limit.measure == "calls" else f"The cap of {limit} is reached"
    return f"{spent}. Start flyorch serve with a higher --max-{limit.measure}."
