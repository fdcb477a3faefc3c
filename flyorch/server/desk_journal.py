"""The journal of the prompts that a person has sent from the workstation."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, TypeAdapter

from flyorch.journal.budget import Limit, Measure, Prices, Spending, Usage
from flyorch.journal.chain import ImpossibleRecord, Record
from flyorch.journal.durable import make_folder
from flyorch.journal.log import LogWriter
from flyorch.journal.records import BackendInfo, SendOutcome
from flyorch.journal.store import FileName, Store

JOURNAL = "sends.jsonl"

SendId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9-]{8,64}$")]


class DeskOpened(Record):
    type: Literal["desk_opened"] = "desk_opened"
    backend: BackendInfo
    max_calls: int
    max_tokens: int | None = None
    max_cost: float | Literal["none"] | None = None
    default_cap: Limit | None = None
    prices: Prices | None = None
    sandbox: bool = False


class SendReserved(Record):
    type: Literal["send_reserved"] = "send_reserved"
    id: SendId
    prompt: FileName


class SendEnded(Record):
    type: Literal["send_ended"] = "send_ended"
    id: SendId
    outcome: SendOutcome
    cause: str | None
    usage: Usage = Field(default_factory=Usage)
    message: FileName | None = None
    transcript: FileName | None = None
    output: FileName | None = None
    changes: FileName | None = None


class SendUndone(Record):
    type: Literal["send_undone"] = "send_undone"
    id: SendId
    spared: int
    """This many paths were left as they were, because they had changed since."""


DeskRecord = DeskOpened | SendReserved | SendEnded | SendUndone
DESK_RECORDS: TypeAdapter[DeskRecord] = TypeAdapter(Annotated[DeskRecord, Field(discriminator="type")])
SERVER_STOPPED = "server_stopped"


@dataclass
class Sent:
    reserved: SendReserved
    ended: SendEnded | None = None
    is_undone: bool = False


class DeskJournal:
    """Holds the folder's lock, and what its records add up to."""

    def __init__(self, folder: Path) -> None:
        make_folder(folder, mode=0o700)
        self.folder = folder
        self.store = Store(folder)
        self.sends: dict[str, Sent] = {}
        self.opened: DeskOpened | None = None
        self.default_caps: dict[Measure, float] = {}
        self.spent = Spending()
        self.marker, self.output = folder / "process.json", folder / "output"
        self._log = LogWriter(folder / JOURNAL, DESK_RECORDS, self._fold)

    @property
    def last(self) -> Sent | None:
        return next(reversed(self.sends.values()), None)

    @property
    def undoable(self) -> Sent | None:
        """Return the latest call whose changes have not been undone."""
        standing = (sent for sent in reversed(self.sends.values()) if not sent.is_undone)
        return next((sent for sent in standing if sent.ended and sent.ended.changes), None)

    def append(self, record: DeskRecord) -> None:
        self._log.append(record)

    def close(self) -> None:
        self._log.close()

    def _fold(self, record: DeskRecord) -> None:
        if isinstance(record, DeskOpened):
            self.opened = record
            if cap := record.default_cap:
                self.default_caps[cap.measure] = cap.amount
        elif isinstance(record, SendReserved) and record.id not in self.sends:
            self.sends[record.id] = Sent(record)
            self.spent.reserve()
        elif isinstance(record, SendEnded) and record.id in self.sends:
            self.sends[record.id].ended = record
            self.spent.settle(record.usage)
            if not (record.usage.bounds("tokens") or record.cause == "not_started"):
                self.spent.cut_short.append(record.usage)
        elif isinstance(record, SendUndone) and record.id in self.sends:
            self.sends[record.id].is_undone = True
        else:
            raise ImpossibleRecord("the send is out of order")
