"""Limits, which all have one shape, and the spending that they are held against."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from flyorch.journal.chain import Frozen

Scope = Literal["turn", "attempt", "condition", "run"]
Measure = Literal["calls", "tokens", "cost", "seconds", "steps", "output_bytes"]
CAPS: tuple[tuple[Scope, Measure], ...] = (("run", "tokens"), ("run", "cost"))
"""A run may lack these limits, and be given them later."""
COST_DIGITS = 9  # so that sums of prices compare with a cap as they do on paper


class Limit(Frozen):
    scope: Scope
    measure: Measure
    amount: float = Field(ge=0, allow_inf_nan=False)

    def __str__(self) -> str:
        span = {"turn": "a turn", "attempt": "an attempt", "condition": "a selector", "run": "in all"}
        return f"{describe_amount(self.measure, self.amount)} {span[self.scope]}"


class Usage(Frozen):
    """This is what a call reported. The three token counts do not overlap, and output includes reasoning."""

    input: int = 0
    cached: int = 0
    output: int = 0
    cost: float | None = None
    """The cost is in US dollars, and is None where no price is known."""
    complete: bool = False
    """Whether the figures are all that was spent."""
    cache_write: int = 0
    """This part of `input` was written to the provider's cache."""
    reasoning: int = 0
    """This part of `output` was reasoning."""
    requests: int | None = None
    """This many requests went through the meter. The count is None where the figures are the agent's own."""
    unreported: int = 0
    """This counts the requests whose usage the server did not give, or gave only in part."""
    estimated_tokens: int | None = None
    estimated_cost: float | None = None
    """The meter had reserved this for those requests, beyond what they reported. The caps count it."""

    @property
    def tokens(self) -> int:
        return self.input + self.cached + self.output

    def bounds(self, measure: Measure) -> bool:
        """Whether a cap on tokens or on cost can be held against this usage."""
        if measure == "cost":
            return (self.cost if self.complete else self.estimated_cost) is not None
        return self.complete or self.estimated_tokens is not None

    def estimated_at(self, tokens: int, cost: float | None) -> "Usage":
        """Return these figures as unfinished, with estimates that bring them up to the given totals."""
        more_cost = None if cost is None else round(max(0, cost - (self.cost or 0)), COST_DIGITS)
        estimates = {"estimated_tokens": max(0, tokens - self.tokens), "estimated_cost": more_cost}
        return self.model_copy(update={"complete": False, **estimates})


def added(first: Usage, second: Usage) -> Usage:
    def known_sum(name: str) -> Any:
        amounts = [amount for usage in (first, second) if (amount := getattr(usage, name)) is not None]
        return round(sum(amounts), COST_DIGITS) if amounts else None

    counts = ("input", "cached", "output", "cache_write", "reasoning", "unreported")
    return Usage(
        **{name: getattr(first, name) + getattr(second, name) for name in counts},
        **{name: known_sum(name) for name in ("cost", "estimated_tokens", "estimated_cost")},
        requests=None if second.requests is None else (first.requests or 0) + second.requests,
    )


class Prices(Frozen):
    """Prices are in US dollars for a million tokens."""

    input: float
    cached: float
    output: float

    def cost_of(self, usage: Usage) -> float:
        millionths = usage.input * self.input + usage.cached * self.cached + usage.output * self.output
        return round(millionths / 1e6, COST_DIGITS)


@dataclass(slots=True)
class Spending:
    """`tokens` and `cost` are lower bounds while any call's share of them is unknown."""

    calls: int = 0
    tokens: int = 0
    cost: float = 0.0
    calls_of_unknown_tokens: int = 0
    calls_of_unknown_cost: int = 0
    calls_with_bound_on_tokens: int = 0
    calls_with_bound_on_cost: int = 0
    estimated_tokens: int = 0
    estimated_cost: float = 0.0
    most_tokens: int = 0
    most_cost: float = 0.0
    """No one call has used more than these."""
    cut_short: list[Usage] = field(default_factory=list)
    """Unmetered calls that were cut short reported these. A cap counts each like the largest call."""

    def used(self, measure: Measure) -> float:
        """Return the amount that a limit is held against."""
        if measure == "tokens":
            assumed_tokens = sum(self.most_tokens - usage.tokens for usage in self.cut_short)
            return self.tokens + self.estimated_tokens + assumed_tokens
        if measure == "cost":
            assumed = sum(self.most_cost - (usage.cost or 0) for usage in self.cut_short)
            return round(self.cost + self.estimated_cost + assumed, COST_DIGITS)
        return self.calls if measure == "calls" else 0

    def reserve(self) -> None:
        self.calls += 1
        self.calls_of_unknown_tokens += 1
        self.calls_of_unknown_cost += 1

    def settle(self, usage: Usage) -> None:
        self.tokens += usage.tokens
        self.estimated_tokens += usage.estimated_tokens or 0
        self.estimated_cost += usage.estimated_cost or 0
        self.calls_with_bound_on_tokens += usage.bounds("tokens")
        self.calls_with_bound_on_cost += usage.bounds("cost")
        self.most_tokens = max(self.most_tokens, usage.tokens)
        if usage.cost:
            self.most_cost = max(self.most_cost, usage.cost)
            self.cost = round(self.cost + usage.cost, COST_DIGITS)
        if usage.complete:
            self.calls_of_unknown_tokens -= 1
            self.calls_of_unknown_cost -= usage.cost is not None


class Budget:
    """The limits in force are those that a run began with, plus what has been granted since."""

    def __init__(self, limits: Iterable[Limit] = ()) -> None:
        self.amounts: dict[tuple[Scope, Measure], float] = {}
        self.default_measure: Measure | None = None
        """This is capped by default, if the user has capped neither tokens nor cost."""
        self.default_amounts: dict[Measure, float] = {}
        """A default cap that is lifted and comes back stands where it stood."""
        self.grant(limits)

    def set_default_cap(self, cap: Limit | None) -> None:
        """Put this in the place of the default cap that was in force."""
        if self.default_measure:
            self.amounts.pop(("run", self.default_measure), None)
        self.default_measure = cap.measure if cap else None
        self.grant([cap] if cap else [])

    def has_own_cap(self, measure: Measure) -> bool:
        return ("run", measure) in self.amounts and measure != self.default_measure

    def grant(self, limits: Iterable[Limit]) -> None:
        """Add to the limits. The default cap is moved instead, as the user never asked for its amount."""
        for limit in limits:
            key = (limit.scope, limit.measure)
            if key == ("run", self.default_measure):
                self.amounts[key] = self.default_amounts[limit.measure] = limit.amount
            else:
                self.amounts[key] = round(self.amounts.get(key, 0) + limit.amount, COST_DIGITS)

    def replace(self, limits: Iterable[Limit]) -> None:
        self.amounts |= {(limit.scope, limit.measure): limit.amount for limit in limits}

    def amount(self, scope: Scope, measure: Measure) -> float:
        return self.amounts.get((scope, measure), float("inf"))

    def left(self, scope: Scope, measure: Measure, spent: Spending) -> float:
        return round(self.amount(scope, measure) - spent.used(measure), COST_DIGITS)

    def reached(self, scope: Scope, spent: Spending) -> Limit | None:
        for (limited, measure), amount in self.amounts.items():
            if limited == scope and spent.used(measure) >= amount:
                return Limit(scope=scope, measure=measure, amount=amount)
        return None

    def blind_calls(self, spent: Spending) -> int:
        """Count the calls that leave it unknown whether the user's own cap on tokens or cost still holds."""
        if self.has_own_cap("cost"):
            return spent.calls - spent.calls_with_bound_on_cost
        return spent.calls - spent.calls_with_bound_on_tokens if self.has_own_cap("tokens") else 0

    @property
    def caps(self) -> list[Limit]:
        return [limit for limit in self.limits if (limit.scope, limit.measure) in CAPS]

    @property
    def limits(self) -> list[Limit]:
        return [Limit(scope=s, measure=m, amount=amount) for (s, m), amount in self.amounts.items()]


def describe_amount(measure: Measure, amount: float) -> str:
    if measure == "cost":
        return f"${amount:,.2f}" if amount == round(amount, 2) else f"${amount:,.6f}".rstrip("0")
    if measure == "output_bytes":
        return f"{amount / 1e6:g} MB of output"
    return f"{amount:,.12g} {measure.removesuffix('s') if amount == 1 else measure}"
