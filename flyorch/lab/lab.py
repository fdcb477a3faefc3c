"""An open lab: its brain, its journal, and the parts whose state the journal folds to."""

import re
import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, reduce
from inspect import isclass
from operator import or_
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, ClassVar, Literal, Protocol

from pydantic import Field, TypeAdapter

import flyneural
from flyorch.errors import FlyorchError, NewerFormat
from flyorch.journal.chain import Frozen, LogFormat, Record
from flyorch.journal.durable import make_folder, write_durably
from flyorch.journal.log import LogWriter
from flyorch.lab.results import refusal
from flyorch.lab.views import Activity, Actor, JsonObject, LabBrain, LabView, View, Work

LAB_FORMAT = 2
JOURNAL = "lab.jsonl"
FILES = "files"  # what the page may fetch
FILE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
ACTIVITY_SHOWN = 200


class StoredOperation(Frozen):
    id: str
    input_sha256: str
    revision: int
    """This is the revision that the operation made."""
    result: JsonObject


class LabRecord(Record):
    """`Call.commit` fills in these fields."""

    actor: Actor = "person"
    action: str = ""
    summary: str = ""
    """This line is in the lab's own words, never anyone's text. If empty, the activity omits the record."""
    operation: StoredOperation | None = None


class LabOpened(LabRecord):
    type: Literal["lab_opened"] = "lab_opened"
    lab_format: int = LAB_FORMAT
    id: str
    brain: LabBrain


class AgentLooked(LabRecord):
    type: Literal["agent_looked"] = "agent_looked"
    through: int
    """This is the last record that the agent has been told of."""


class Part(ABC):
    """This is one workflow. Its state is the fold of its own records, and nothing else changes it."""

    name: ClassVar[str]
    revision_name: ClassVar[str]
    """Results call the revision by this name, and input puts `expected_` in front of it."""
    records: ClassVar[Sequence[type[LabRecord]]]

    def __init__(self, lab: "Lab") -> None:
        self.lab = lab
        self.revision = 0
        """This is how many of its records there are."""

    @abstractmethod
    def fold(self, record: Any) -> None: ...

    @abstractmethod
    def view(self) -> View: ...

    def admit(self, actor: Actor, given: Any) -> None:  # noqa: B027
        """See every change before its tool does, and may refuse it with a `ToolError`."""


class Worker(Protocol):
    """This is the call that is doing long work."""

    operation: tuple[str, str] | None

    @property
    def stop(self) -> threading.Event: ...


def records_in(module: ModuleType) -> list[type[LabRecord]]:
    """Return the module's records, without their bases, which name no `type`."""
    kinds = (kind for kind in vars(module).values() if isclass(kind) and issubclass(kind, LabRecord))
    return [kind for kind in kinds if not kind.model_fields["type"].is_required()]


class Lab:
    def __init__(self, folder: Path, brain: "flyneural.Brain", parts: Iterable[type[Part]]) -> None:
        self.folder, self.brain = folder, brain
        self.id = ""
        self.parts = {kind.name: kind(self) for kind in parts}
        self.activity: list[Activity] = []
        self.agent_looked = 0
        self.operations: dict[str, StoredOperation] = {}
        self.lock = threading.Condition(threading.RLock())
        self.work: Work | None = None
        self.worker: Worker | None = None
        self._owners = {record: part for part in self.parts.values() for record in part.records}
        kinds = reduce(or_, self._owners, LabOpened | AgentLooked)
        any_record: Any = Annotated[kinds, Field(discriminator="type")]
        if not (folder / JOURNAL).exists() and (folder / FILES).exists():
            raise FlyorchError(f"{folder} has files but no {JOURNAL}. Restore it, or give a new --lab-dir.")
        make_folder(folder)
        self._log: LogWriter[LabRecord] = LogWriter(
            folder / JOURNAL, LogFormat(TypeAdapter(any_record)), self._fold
        )
        try:
            if not self.id:
                self.append(LabOpened(id=f"lab-{secrets.token_hex(4)}", brain=LabBrain.of(brain.info)))
        except BaseException:
            self._log.close()
            raise

    @cached_property
    def simulation(self) -> "flyneural.Simulation":
        """Return the simulation that is shared by whoever is `working`, who must reset it first."""
        return flyneural.Simulation(self.brain)

    @property
    def records(self) -> int:
        return self._log.count

    def append(self, record: LabRecord) -> None:
        with self.lock:
            self._log.append(record)

    def _fold(self, record: LabRecord) -> None:
        if isinstance(record, LabOpened):
            if record.lab_format > LAB_FORMAT:
                raise NewerFormat(self.folder / JOURNAL, record.lab_format, LAB_FORMAT)
            if record.brain.sha256 != self.brain.info.sha256:
                raise FlyorchError(
                    f"The lab in {self.folder} belongs to another brain ({record.brain.label}, of "
                    f"{record.brain.neurons:,} neurons). Give that brain's --data-dir, or a new --lab-dir."
                )
            self.id = record.id
        elif isinstance(record, AgentLooked):
            self.agent_looked = record.through
        else:
            part = self._owners[type(record)]
            part.revision += 1
            part.fold(record)
            if record.operation:
                self.operations[record.operation.id] = record.operation
            if record.summary:
                self.activity.append(Activity.of(record, index=record.seq, part=part.name))

    def require_idle(self) -> None:
        if work := self.work:
            message = f"The {work.actor}'s {work.tool} is under way ({work.done} of {work.total})."
            raise refusal("busy", message, "Call again when it has ended.")

    @contextmanager
    def unlocked_for(self, call: Worker, work: Work) -> Iterator[None]:
        self.require_idle()
        self.worker, self.work = call, work
        self.lock.release()
        try:
            yield
        finally:
            self.lock.acquire()
            self.worker = self.work = None
            self.lock.notify_all()

    def save_file(self, name: str, content: bytes) -> Path:
        """Save a file that the page can fetch from /api/lab/files/NAME."""
        if not FILE_NAME.fullmatch(name):
            raise ValueError(name)
        path = self.folder.absolute() / FILES / name
        write_durably(path, content, "lab")
        return path

    def view(self) -> LabView:
        return LabView(
            id=self.id,
            brain=LabBrain.of(self.brain.info),
            folder=str(self.folder.absolute()),
            activity=self.activity[-ACTIVITY_SHOWN:],
        )

    def close(self) -> None:
        """Long work is cancelled first, so that it keeps what it has."""
        with self.lock:
            if self.worker:
                self.worker.stop.set()
            self.lock.wait_for(lambda: self.worker is None)
            self._log.close()
