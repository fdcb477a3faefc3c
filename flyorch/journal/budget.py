"""Limits, which all have one shape, and the spending that they are held against."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from flyorch.journal.chain import Frozen

Scope = Literal["turn", "attempt", "condition", "run"]
Measure = Literal["calls", "tokens", "cost", "seconds", "steps", "output_bytes"]
CAPS: tuple[tuple[Scope, Measure], ...] = (("run", "tokens"), ("run", "cost"))
"""The limits that a run may lack, and be given later."""
COST_DIGITS = 9  # so that sums of prices compare with a cap as they do on paper


class Limit(Frozen):
    scope: Scope
    measure: Measure
    amount: float = Field(ge=0, allow_inf_nan=False)

    def __str__(self) -> str:
        span = {"turn": "a turn", "attempt": "an attempt", "condition": "a condition", "run": "in all"}
        return f"{describe_amount(self.measure, self.amount)} {span[self.scope]}"


class Usage(Frozen):
    """What a send reported. The three token counts do not overlap, and output includes reasoning."""

    input: int = 0
    cached: int = 0
    output: int = 0
    cost: float | None = None
    """In US dollars, or None where no price is known."""
    complete: bool = False
    """False where more may have been spent than was reported."""
    cache_write: int = 0
    """The part of `input` that was written to the provider's cache."""
    reasoning: int = 0
    """The part of `output` that was reasoning."""
    requests: int | None = None
    """Those that went through the meter. None where the figures are the agent's own."""
    unreported: int = 0
    """Those of the requests whose usage the server did not give, or not all of it."""

    @property
    def tokens(self) -> int:
        return self.input + self.cached + self.output


def added(first: Usage, second: Usage) -> Usage:
    costs = [usage.cost for usage in (first, second) if usage.cost is not None]
    counts = ("input", "cached", "output", "cache_write", "reasoning", "unreported")
    return Usage(
        **{name: getattr(first, name) + getattr(second, name) for name in counts},
        cost=round(sum(costs), COST_DIGITS) if costs else None,
        requests=None if second.requests is None else (first.requests or 0) + second.requests,
    )


class Prices(Frozen):
    """US dollars for a million tokens."""

    input: float
    cached: float
    output: float

    def cost_of(self, usage: Usage) -> float:
        millionths = usage.input * self.input + usage.cached * self.cached + usage.output * self.output
        return round(millionths / 1e6, COST_DIGITS)


@dataclass(slots=True)
class Spending:
    """`tokens` and `cost` are lower bounds while any send's share of them is unknown."""

    calls: int = 0
    tokens: int = 0
    cost: float = 0.0
    sends_of_unknown_tokens: int = 0
    sends_of_unknown_cost: int = 0
    most_tokens: int = 0
    most_cost: float = 0.0
    """Of any one call."""
    cut_short: list[Usage] = field(default_factory=list)
    """What was reported by the calls that a cap counts as if each had been the largest."""

    def used(self, measure: Measure) -> float:
        """What a limit is held against."""
        if measure == "tokens":
            return self.tokens + sum(self.most_tokens - usage.tokens for usage in self.cut_short)
        if measure == "cost":
            assumed = sum(self.most_cost - (usage.cost or 0) for usage in self.cut_short)
            return round(self.cost + assumed, COST_DIGITS)
        return self.calls if measure == "calls" else 0

    def reserve(self) -> None:
        self.calls += 1
        self.sends_of_unknown_tokens += 1
        self.sends_of_unknown_cost += 1

    def settle(self, usage: Usage) -> None:
        self.tokens += usage.tokens
        self.most_tokens = max(self.most_tokens, usage.tokens)
        if usage.cost:
            self.most_cost = max(self.most_cost, usage.cost)
            self.cost = round(self.cost + usage.cost, COST_DIGITS)
        if usage.complete:
            self.sends_of_unknown_tokens -= 1
            self.sends_of_unknown_cost -= usage.cost is not None


class Budget:
    """The limits in force: those that a run began with, plus what has been granted since."""

    def __init__(self, limits: Iterable[Limit]) -> None:
        self.amounts: dict[tuple[Scope, Measure], float] = {}
        self.grant(limits)

    def grant(self, limits: Iterable[Limit]) -> None:
        for limit in limits:
            key = (limit.scope, limit.measure)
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

    def blind_sends(self, spent: Spending) -> int:
        """How many sends leave it unknown whether a token or cost cap still holds."""
        if ("run", "cost") in self.amounts:
            return spent.sends_of_unknown_cost
        return spent.sends_of_unknown_tokens if ("run", "tokens") in self.amounts else 0

    @property
    def limits(self) -> list[Limit]:
        return [Limit(scope=s, measure=m, amount=amount) for (s, m), amount in self.amounts.items()]


def describe_amount(measure: Measure, amount: float) -> str:
    if measure == "cost":
        return f"${amount:,.2f}" if amount == round(amount, 2) else f"${amount:,.6f}".rstrip("0")
    if measure == "output_bytes":
        return f"{amount / 1e6:g} MB of output"
    return f"{amount:,.12g} {measure.removesuffix('s') if amount == 1 else measure}"
