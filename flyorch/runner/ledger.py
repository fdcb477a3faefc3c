"""The one budget of a group of runs, kept on disk, so that it holds across workers and crashes."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from flyorch.errors import FlyorchError
from flyorch.journal.budget import COST_DIGITS, Budget, Limit, Measure, Spending, describe_amount
from flyorch.journal.chain import Frozen
from flyorch.journal.durable import write_durably
from flyorch.journal.store import DamagedFile


class BudgetShare(Frozen):
    """Each run gets this part of the budget. What it leaves goes to no other."""

    calls: int
    tokens: int | None
    cost: float | None

    def __str__(self) -> str:
        amounts: dict[Measure, float | None] = {"calls": self.calls, "tokens": self.tokens, "cost": self.cost}
        return " and ".join(describe_amount(measure, amount) for measure, amount in amounts.items() if amount)


class Entry(Frozen):
    runs: int = 0
    """This many of the lane's runs exist. One that has gone since must not be paid for again."""
    calls: int = 0
    tokens: float = 0
    cost: float = 0


class Ledger:
    """A ledger has one entry for each lane, which is a series of runs that follow one another."""

    def __init__(self, folder: Path, share: BudgetShare, limits: Sequence[Limit] = ()) -> None:
        self.folder, self.share, self._caps = folder, share, Budget(limits).caps

    def read(self, lane: str) -> Entry:
        path = self.folder / f"{lane}.json"
        try:
            return Entry.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return Entry()
        except ValidationError:
            raise DamagedFile(path, "cannot be read") from None

    def entries(self) -> dict[str, Entry]:
        return {path.stem: self.read(path.stem) for path in self.folder.glob("*.json")}

    def settle(self, lane: str, spendings: Sequence[Spending]) -> None:
        self._write(lane, self._charged(spendings))

    def reserve(self, lane: str, spendings: Sequence[Spending]) -> BudgetShare:
        """Return the next run's share, cut to what is left where earlier runs overshot theirs."""
        if not self._caps:
            return self.share
        so_far, allowed = self._charged(spendings), dict[str, float]()
        with FileLock(self.folder / "lock"):
            entries = (self.entries() | {lane: so_far}).values()
            for cap in self._caps:
                spent = round(sum(getattr(entry, cap.measure) for entry in entries), COST_DIGITS)
                if (left := round(cap.amount - spent, COST_DIGITS)) <= 0:
                    raise FlyorchError(
                        f"The runs have used {describe_amount(cap.measure, spent)}, and the limit is {cap}: "
                        f"some overshot their share of {self.share}. "
                        f"Start again with a larger --max-{cap.measure}."
                    )
                allowed[cap.measure] = min(left, getattr(self.share, cap.measure))
            held = {measure: getattr(so_far, measure) + amount for measure, amount in allowed.items()}
            self._write(lane, so_far.model_copy(update=held))  # so that other workers count it
        return BudgetShare.model_validate(self.share.model_dump() | allowed)

    def _charged(self, spendings: Sequence[Spending]) -> Entry:
        """A run whose usage is partly unknown is charged at least its whole share."""
        tokens, cost = self.share.tokens or 0, self.share.cost or 0
        return Entry(
            runs=len(spendings),
            calls=sum(one.calls for one in spendings),
            tokens=sum(
                max(one.used("tokens"), tokens * bool(one.calls_of_unknown_tokens)) for one in spendings
            ),
            cost=sum(max(one.used("cost"), cost * bool(one.calls_of_unknown_cost)) for one in spendings),
        )

    def _write(self, lane: str, entry: Entry) -> None:
        write_durably(self.folder / f"{lane}.json", entry.model_dump_json().encode(), "ledger")
