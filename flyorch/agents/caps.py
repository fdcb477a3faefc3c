"""The cap on a paid agent that the user has given none, and what is said of caps before the first call."""

from collections.abc import Sequence

from flyorch.agents.backend import Backend, BackendKind
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Limit, Prices
from flyorch.text import one_line

NO_CAP = "none"
DEFAULT_COST = Limit(scope="run", measure="cost", amount=10)
DEFAULT_TOKENS = Limit(scope="run", measure="tokens", amount=10_000_000)


def default_cap(kind: BackendKind, backend: Backend, prices: Prices | None) -> Limit | None:
    """Return the default cap, or None for an agent that is free or whose usage cannot be known."""
    destination = backend.destination()
    if not kind.paid or (destination and not destination.reports_usage):
        return None
    return DEFAULT_COST if kind.reports_cost == "always" or _has_prices(backend, prices) else DEFAULT_TOKENS


def require_prices(
    kind: BackendKind,
    backend: Backend,
    prices: Prices | None,
    cure: str = "Give --price-input and --price-output",
) -> None:
    """Refuse a cost cap that could not be held. The meter must know a price before a request goes."""
    destination = backend.destination()
    is_reported = kind.reports_cost != "never" and not (destination and destination.server)
    if not (is_reported or _has_prices(backend, prices)):
        model = one_line((destination and destination.model) or "this agent")
        raise FlyorchError(
            f"--max-cost needs prices, and none are known for {model}. {cure}, "
            "in dollars for a million tokens, or cap tokens instead with --max-tokens."
        )


def describe_caps(caps: Sequence[Limit], is_default: bool, backend: Backend) -> str:
    if caps:
        lifting = ", by default. --max-cost sets another, and `--max-cost none` lifts it"
        return f"The cap is {' and '.join(map(str, caps))}{lifting if is_default else ''}."
    destination = backend.destination()
    is_unknown = destination and not destination.reports_usage
    reason = "The agent's usage cannot be known" if is_unknown else "There is no cap on tokens or cost"
    return f"{reason}, so only calls and time bound what it spends."


def _has_prices(backend: Backend, prices: Prices | None) -> bool:
    return bool(prices or ((destination := backend.destination()) and destination.pricing().prices))
