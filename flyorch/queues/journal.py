"""The journal of a queue or a race, which is also its ledger. As in a run's, every field can be published."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, TypeAdapter

from flyorch.errors import FlyorchError
from flyorch.journal.account import Account
from flyorch.journal.budget import CAPS, COST_DIGITS, Limit, Spending
from flyorch.journal.chain import Frozen, ImpossibleRecord, LogFormat, Record, require
from flyorch.journal.directory import QUEUE_JOURNAL, Directory
from flyorch.journal.log import LogReader, LogWriter, has_writer
from flyorch.journal.records import Answered, BrainInfo, Extended, Name, Resumption, RunStopped, Waiting
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunStatus
from flyorch.journal.store import FileName

Kind = Literal["queue", "race"]
Outcome = Literal[
    "landed",
    "won",
    "needs_review",
    "needs_decision",
    "failed",
    "blocked",
    "paused",
    "out_of_budget",
    "sent_back",
    "stopped",
    "pending",
]
ItemStatus = Literal[Outcome, "working", "refused", "dropped"]
DUE: tuple[ItemStatus, ...] = ("working", "sent_back", "pending", "out_of_budget")
"""These items have work ahead of them, and get it in this order."""
MODELS = frozenset(("model", "then_model"))
"""With another of these, the items that have failed get another go."""
ASKING = ("needs_review", "needs_decision")


class Entry(Frozen):
    """This is an item as the plan has it."""

    key: str
    """This stands for the item's first line and its place among the headings, so the rest may change."""
    title: str
    goal: str
    context: str
    is_open: bool


class Plan(Frozen):
    entries: list[Entry]
    """An item's number is its place here, from 1."""


class Setup(Frozen):
    jobs: int
    plan: Path | None = None
    branch: str = ""
    base: str = ""
    """The user had this commit checked out when the queue began."""


class Details(Frozen):
    reason: str = ""
    patch: str | None = None
    """This is the path of its best patch, from the queue's folder."""
    excused: list[str] = Field(default_factory=list)


class Bill(Frozen):
    """These are the figures of a `Spending` that can be added up."""

    calls: int
    tokens: int
    cost: float
    calls_of_unknown_tokens: int
    calls_of_unknown_cost: int
    estimated_tokens: int
    estimated_cost: float

    @classmethod
    def of(cls, spent: Spending) -> Self:
        estimates = {
            "estimated_tokens": int(spent.used("tokens") - spent.tokens),
            "estimated_cost": round(spent.used("cost") - spent.cost, COST_DIGITS),
        }
        return cls.model_validate({name: getattr(spent, name) for name in cls.model_fields} | estimates)

    def add_to(self, spent: Spending, times: int = 1) -> None:
        for name, amount in self.__dict__.items():
            setattr(spent, name, round(getattr(spent, name) + times * amount, COST_DIGITS))


def total(bills: Iterable[Bill]) -> Spending:
    spent = Spending()
    for bill in bills:
        bill.add_to(spent)
    return spent


class Opened(Resumption, Record):
    type: Literal["opened"] = "opened"
    kind: Kind
    brain: BrainInfo | None
    setup: FileName
    memory: FileName | None


class Planned(Record):
    type: Literal["planned"] = "planned"
    plan: FileName
    open: list[int]
    reworded: list[int]


class Begun(Record):
    """The item's run may spend up to these limits. No other item gets its calls until it is settled."""

    type: Literal["begun"] = "begun"
    item: int
    run: Name
    limits: list[Limit]
    calls_wanted: int


class RunMark(Frozen):
    """This says where a run's journal stood, and what it had spent."""

    name: Name
    records: int
    journal_sha256: str
    spent: Bill
    models: dict[str, Bill]

    @classmethod
    def of(cls, run: RunReader) -> Self:
        return cls(
            name=run.directory.path.name,
            records=run.chain.count,
            journal_sha256=run.chain.head,
            spent=Bill.of(run.state.spent),
            models={model: Bill.of(spent) for model, spent in run.state.spent_by_model.items()},
        )


class Settled(Record):
    type: Literal["settled"] = "settled"
    item: int
    outcome: Outcome
    run: RunMark | None
    details: FileName
    commit: str | None = None
    calls_wanted: int = 0
    """The item has not had this many of its calls, or the provider refused them."""
    usage_in_doubt: bool = False


class Steered(Record):
    """This is the user's note or answer for one item, or their note for all."""

    type: Literal["steered"] = "steered"
    id: Name
    item: int | None
    note: FileName | None
    accepted: bool | None


QueueRecord = Opened | Planned | Begun | Settled | Steered | Extended | Waiting | RunStopped
QUEUE_LOG: LogFormat[QueueRecord] = LogFormat(
    TypeAdapter(Annotated[QueueRecord, Field(discriminator="type")])
)


@dataclass(slots=True)
class Item:
    number: int
    status: ItemStatus = "pending"
    runs: dict[str, RunMark | None] = field(default_factory=dict)
    needs_new_run: bool = True
    calls_wanted: int = 0
    begun: Begun | None = None
    settled: Settled | None = None
    ruling: bool | None = None
    """The user has accepted or refused the agent's claim since the item was last settled."""
    is_approved: bool = False
    """Whether the user has accepted the patch of its run, so that it has only to land."""

    def start_over(self, status: ItemStatus) -> None:
        self.status, self.needs_new_run, self.calls_wanted = status, True, 0
        self.ruling, self.is_approved = None, False

    def spent_by(self, run: str) -> Spending:
        """Return what a run had spent when it was last settled."""
        return total([mark.spent] if (mark := self.runs.get(run)) else [])

    @property
    def commit(self) -> str | None:
        return self.settled.commit if self.settled else None

    @property
    def calls_held(self) -> float:
        limits = self.begun.limits if self.begun else []
        return sum(
            one.amount - self.spent_by(self.next_run).calls for one in limits if one.measure == "calls"
        )

    @property
    def next_run(self) -> str:
        if self.begun and not self.needs_new_run:
            return self.begun.run
        return f"{self.number}.{len(self.runs) + 1}" if self.runs else str(self.number)


@dataclass(slots=True)
class QueueState(Account):
    opened: Opened
    began: str
    plan: str | None = None
    items: dict[int, Item] = field(default_factory=dict)
    order: list[int] = field(default_factory=list)
    """These are the open items, as the plan lists them."""
    steered: dict[str, Steered] = field(default_factory=dict)
    waits: list[Waiting] = field(default_factory=list)
    usage_in_doubt: bool = False
    stopped: RunStopped | None = None

    def having(self, *statuses: str) -> list[Item]:
        return [item for item in self.items.values() if item.status in statuses]

    @property
    def due(self) -> list[Item]:
        due = (self.items[number] for number in self.order if self.items[number].status in DUE)
        return sorted(due, key=lambda item: (not item.is_approved, DUE.index(item.status)))


def _fold(state: QueueState | None, record: QueueRecord) -> QueueState:
    if state is None:
        if record.type != "opened" or record.backend is None:
            raise ImpossibleRecord("the journal does not begin with its agent")
        state = QueueState(record, record.time, backend=record.backend)
    match record.type:
        case "opened":
            for scope, measure in CAPS:
                if f"max_{measure}" in record.changed:
                    state.budget.amounts.pop((scope, measure), None)
            state.resume(record)
            state.opened, state.stopped = record, None
            for item in state.having("paused", *([] if MODELS.isdisjoint(record.changed) else ["failed"])):
                item.status = "pending"
        case "planned":
            _plan(state, record)
        case "begun":
            item = _item(state, record.item)
            require(item.status in DUE[1:] and record.run == item.next_run, "the item is not due")
            item.status, item.begun, item.needs_new_run = "working", record, False
            item.runs.setdefault(record.run, None)
        case "settled":
            _settle(state, _item(state, record.item), record)
        case "steered":
            state.steered[record.id] = record
            if record.item is not None:
                _steer(_item(state, record.item), record)
        case "extended":
            _extend(state, record)
        case "waiting":
            state.waits.append(record)
        case "run_stopped":
            state.stopped = record
            state.waits = state.waits if record.status == "interrupted" else state.waits[-1:]
    return state


def _item(state: QueueState, number: int) -> Item:
    require(number in state.items, f"there is no item {number}")
    return state.items[number]


def _plan(state: QueueState, record: Planned) -> None:
    state.plan, state.order, still_open = record.plan, record.open, set(record.open)
    state.items |= {number: Item(number) for number in record.open if number not in state.items}
    for item in (item for item in state.items.values() if item.status not in ("landed", "working")):
        if item.number not in still_open:
            item.status = "dropped"
        elif item.number in record.reworded:
            item.start_over("pending")
        elif item.status == "dropped":
            item.status = "pending"


def _settle(state: QueueState, item: Item, record: Settled) -> None:
    require(not item.status == record.outcome == "landed", "the item has landed already")
    if mark := record.run:
        require(mark.name in item.runs, "the run is not the item's")
        if earlier := item.runs[mark.name]:
            earlier.spent.add_to(state.spent, -1)
        mark.spent.add_to(state.spent)
        item.runs[mark.name] = mark
    item.status, item.settled, item.calls_wanted = record.outcome, record, record.calls_wanted
    item.ruling, item.is_approved = None, item.is_approved and record.outcome in ("pending", "paused")
    if record.outcome == "sent_back":
        item.start_over(record.outcome)
    has_own_cap = any(state.budget.has_own_cap(measure) for _, measure in CAPS)
    state.usage_in_doubt |= record.usage_in_doubt and has_own_cap


def _steer(item: Item, record: Steered) -> None:
    """A note gives an item that had failed another go, and so does a patch that is refused with one."""
    if record.accepted is None:
        item.status = "pending" if item.status in ("failed", "blocked", "refused") else item.status
    elif item.status == "needs_review" and not record.accepted:
        item.start_over("pending" if record.note else "refused")
    elif item.status == "needs_review":
        item.status, item.is_approved = "pending", True
    elif item.status == "needs_decision":
        item.status, item.ruling = "pending", record.accepted


def _extend(state: QueueState, record: Extended) -> None:
    """With no limit on the calls in all, a grant of calls goes to each item that has failed."""
    calls = int(sum(grant.amount for grant in record.grants if grant.measure == "calls"))
    is_shared = ("run", "calls") in state.budget.amounts
    state.budget.grant(grant for grant in record.grants if is_shared or grant.measure != "calls")
    for item in state.having("failed") if calls else ():
        item.status, item.calls_wanted = "pending", calls
    state.usage_in_doubt = False
    state.stopped = RunStopped(status="paused", reason=record.type, message=None)


class Verdict(NamedTuple):
    outcome: Outcome
    reason: str = ""
    commit: str | None = None
    failure: Answered | None = None
    """Every other item would meet this failure too."""


class NoQueue(FlyorchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"There is no queue in {path}. Check --run-dir, or start one with `flyorch queue PLAN`."
        )


class QueueReader:
    def __init__(self, path: Path) -> None:
        self.directory = Directory(path, "run", QUEUE_JOURNAL)
        self.path, self.store = path, self.directory.store
        self.chain = LogReader(self.directory.journal, QUEUE_LOG, self._take)
        self._state: QueueState | None = None

    @property
    def exists(self) -> bool:
        return self._state is not None

    @property
    def state(self) -> QueueState:
        if self._state is None:
            raise NoQueue(self.path)
        return self._state

    def catch_up(self) -> Self:
        self.chain.catch_up()
        return self

    def status(self) -> RunStatus:
        is_live = has_writer(self.directory.journal)
        stopped = self.catch_up().state.stopped
        return stopped.status if stopped else "running" if is_live else "interrupted"

    @cached_property
    def entries(self) -> list[Entry]:
        return self.store.read_model(self.state.plan, Plan).entries if self.state.plan else []

    @property
    def setup(self) -> Setup:
        return self.store.read_model(self.state.opened.setup, Setup)

    def entry(self, item: Item) -> Entry:
        return self.entries[item.number - 1]

    def details(self, item: Item) -> Details:
        return self.store.read_model(item.settled.details, Details) if item.settled else Details()

    def run(self, name: str) -> RunReader:
        return RunReader(self.path / name).catch_up()

    def run_of(self, item: Item) -> RunReader | None:
        """Return the item's last run, if it has begun."""
        return run if item.begun and (run := self.run(item.begun.run)).exists else None

    def marks_of(self, item: Item) -> list[RunMark]:
        """Return what each of the item's runs has spent. Only one that is at work has to be read for that."""
        run = self.run_of(item) if item.status == "working" else None
        marks = item.runs | ({run.directory.path.name: RunMark.of(run)} if run else {})
        return list(filter(None, marks.values()))

    def _take(self, record: QueueRecord) -> None:
        self._state = _fold(self._state, record)
        if record.type == "planned":
            self.__dict__.pop("entries", None)


class QueueWriter(QueueReader):
    chain: LogWriter[QueueRecord]

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.chain = LogWriter(self.directory.journal, QUEUE_LOG, self._take, self._forget)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.chain.close()

    def _forget(self) -> None:
        self._state = None
