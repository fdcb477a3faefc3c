"""What each lane has begun and spent so far, which other lanes must know before the study's journal does."""

from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from flyorch.errors import FlyorchError
from flyorch.journal.budget import COST_DIGITS, Budget, Spending, describe_amount
from flyorch.journal.chain import Frozen
from flyorch.journal.durable import write_durably
from flyorch.journal.store import DamagedFile
from flyorch.studies.plan import BudgetShare, Plan


class Entry(Frozen):
    runs: int = 0
    """How many of the lane's runs exist. One that has gone since must not be paid for again."""
    calls: int = 0
    tokens: float = 0
    cost: float = 0


def charged(spendings: Iterable[Spending], plan: Plan) -> Entry:
    """An attempt whose usage is partly unknown is charged at least its whole share."""
    runs = calls = 0
    tokens = cost = 0.0
    for spent in spendings:
        runs, calls = runs + 1, calls + spent.calls
        tokens += max(spent.used("tokens"), (plan.share.tokens or 0) if spent.sends_of_unknown_tokens else 0)
        cost += max(spent.used("cost"), (plan.share.cost or 0) if spent.sends_of_unknown_cost else 0)
    return Entry(runs=runs, calls=calls, tokens=tokens, cost=cost)


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, lane: str) -> Entry:
        path = self._folder / f"{lane}.json"
        try:
            return Entry.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return Entry()
        except ValidationError:
            raise DamagedFile(path, "cannot be read") from None

    def write(self, lane: str, entry: Entry) -> None:
        write_durably(self._folder / f"{lane}.json", entry.model_dump_json().encode(), "ledger")

    def entries(self) -> list[Entry]:
        return [self.read(path.stem) for path in self._folder.glob("*.json")]

    def reserve(self, lane: str, so_far: Entry, plan: Plan) -> BudgetShare:
        """Return the next attempt's share, cut to what is left where earlier attempts overshot theirs."""
        caps = Budget(plan.limits).caps
        if not caps:
            return plan.share
        allowed: dict[str, float] = {}
        with FileLock(self._folder / "lock"):
            entries = [
                so_far,
                *(self.read(path.stem) for path in self._folder.glob("*.json") if path.stem != lane),
            ]
            for cap in caps:
                spent = round(sum(getattr(entry, cap.measure) for entry in entries), COST_DIGITS)
                left = round(cap.amount - spent, COST_DIGITS)
                if left <= 0:
                    raise FlyorchError(
                        f"The study has used {describe_amount(cap.measure, spent)}, and its limit is {cap}: "
                        f"attempts overshot their share of {plan.share}. "
                        f"Start a new study with a larger --max-{cap.measure}."
                    )
                allowed[cap.measure] = min(left, getattr(plan.share, cap.measure))
            held = {measure: getattr(so_far, measure) + amount for measure, amount in allowed.items()}
            self.write(lane, so_far.model_copy(update=held))  # so that other workers count it
        return BudgetShare.model_validate(plan.share.model_dump() | allowed)
