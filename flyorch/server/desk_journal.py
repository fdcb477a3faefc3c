"""The journal of the prompts that a person has sent from the workstation."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints, TypeAdapter

from flyorch.agents.meter.tally import FILE_NAME, reading_left_in
from flyorch.agents.send import end_leftover_agent
from flyorch.journal.budget import Usage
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


DeskRecord = DeskOpened | SendReserved | SendEnded
DESK_RECORDS: TypeAdapter[DeskRecord] = TypeAdapter(Annotated[DeskRecord, Field(discriminator="type")])
SERVER_STOPPED = "server_stopped"


@dataclass
class Sent:
    reserved: SendReserved
    ended: SendEnded | None = None


class DeskJournal:
    """Holds the folder's lock. Opening closes a send that a crash left open: it stays spent."""

    def __init__(self, folder: Path) -> None:
        make_folder(folder, mode=0o700)
        self.folder = folder
        self.store = Store(folder)
        self.sends: dict[str, Sent] = {}
        self.max_calls: int | None = None
        self.marker, self.output = folder / "process.json", folder / "output"
        self._log = LogWriter(folder / JOURNAL, DESK_RECORDS, self._fold)
        try:
            self._close_open_send()
        except BaseException:
            self.close()
            raise

    @property
    def last(self) -> Sent | None:
        return next(reversed(self.sends.values()), None)

    def append(self, record: DeskRecord) -> None:
        self._log.append(record)

    def close(self) -> None:
        self._log.close()

    def _close_open_send(self) -> None:
        if self.last and not self.last.ended:
            end_leftover_agent(self.marker)
            usage = reading_left_in(self.output / FILE_NAME).usage
            usage = usage if usage.requests else Usage()
            self.append(
                SendEnded(id=self.last.reserved.id, outcome="interrupted", cause=SERVER_STOPPED, usage=usage)
            )
            shutil.rmtree(self.output, ignore_errors=True)

    def _fold(self, record: DeskRecord) -> None:
        if isinstance(record, DeskOpened):
            self.max_calls = record.max_calls
        elif isinstance(record, SendReserved) and record.id not in self.sends:
            self.sends[record.id] = Sent(record)
        elif isinstance(record, SendEnded) and record.id in self.sends:
            self.sends[record.id].ended = record
        else:
            raise ImpossibleRecord("the send is out of order")
