"""The agent, the limits and the spending of a journal of calls, which is a run's or the workstation's."""

from dataclasses import dataclass, field

from flyorch.journal.budget import Budget, Limit, Measure, Prices, Spending
from flyorch.journal.records import Answered, BackendInfo, Resumption


@dataclass(slots=True, kw_only=True)
class Account:
    backend: BackendInfo
    budget: Budget = field(default_factory=Budget)
    prices: Prices | None = None
    settings: list[str] = field(default_factory=list)
    """These files hold each version of the settings, which can change at a resume, like all the above."""
    spent: Spending = field(default_factory=Spending)

    def resume(self, record: Resumption) -> None:
        self.settings += [record.settings] if record.settings else []
        self.backend = record.backend or self.backend
        self.prices = record.prices if record.prices or "prices" in record.changed else self.prices
        self.budget.set_default_cap(record.default_cap)
        self.budget.replace(record.limits)

    def assume_usage(self, record: Answered) -> None:
        """Have the caps count a call whose usage is unknown as if it had been the largest."""
        was_refused = record.outcome == "failed" and not record.steps
        if not (record.usage.bounds("tokens") or was_refused):
            self.spent.cut_short.append(record.usage)

    def renewed(self, default_cap: Limit) -> Limit:
        """Keep a default cap where it was, or else set it that far above what has been spent."""
        measure = default_cap.measure
        amount = self.budget.default_amounts.get(measure, default_cap.amount + self.spent.used(measure))
        return default_cap.model_copy(update={"amount": amount})

    def limits_of_next_call(self) -> dict[Measure, float]:
        own: tuple[Measure, ...] = ("steps", "output_bytes")
        shared: tuple[Measure, ...] = ("tokens", "cost")
        limits = {measure: self.budget.amount("turn", measure) for measure in own}
        return limits | {measure: self.budget.left("run", measure, self.spent) for measure in shared}
