"""An open lab: its brain, its journal, and the parts whose state the journal folds to."""

import secrets
import threading
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from inspect import isclass
from operator import or_
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, cast

from pydantic import Field, TypeAdapter

from flyneural import Brain
from flyorch.errors import FlyorchError
from flyorch.journal.chain import Frozen, LogFormat, Record
from flyorch.journal.durable import make_folder, write_durably
from flyorch.journal.log import LogWriter
from flyorch.lab.results import refusal
from flyorch.lab.views import Activity, Actor, JsonObject, LabBrain, LabView, View, Work

JOURNAL_FORMAT = 2
JOURNAL = "lab.jsonl"
FILES = "files"  # what the page may fetch
ACTIVITY_SHOWN = 200
Upgrade = Callable[[JsonObject], JsonObject]


class StoredOperation(Frozen):
    id: str
    input_sha256: str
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
    id: str
    brain: LabBrain


class AgentLooked(LabRecord):
    type: Literal["agent_looked"] = "agent_looked"
    through: int
    """This is the last record that the agent has been told of."""


class Part(ABC):
    """This is one half of the lab. Its state is the fold of its own records, and nothing else changes it."""

    name: ClassVar[str]
    records: ClassVar[Sequence[type[LabRecord]]]

    def __init__(self, lab: "Lab") -> None:
        self.lab = lab
        self.changed_at = 0
        """This is the lab's revision after this part's latest record."""

    @abstractmethod
    def fold(self, record: Any) -> None: ...

    @abstractmethod
    def view(self) -> View: ...

    def admit(self, actor: Actor, given: Any) -> None:  # noqa: B027
        """See every change before its tool does, and may refuse it with a `ToolError`."""

    def witness(self, done: Activity) -> None:  # noqa: B027
        """See everything that is done in the lab, in any part."""


AnyPart = TypeVar("AnyPart", bound=Part)


def records_in(module: ModuleType) -> list[type[LabRecord]]:
    """Return the module's records, without their bases, which name no `type`."""
    kinds = (kind for kind in vars(module).values() if isclass(kind) and issubclass(kind, LabRecord))
    return [kind for kind in kinds if not kind.model_fields["type"].is_required()]


def slug(text: str) -> str:
    """Return the text's words for a file's name, in whatever script they are written."""
    letters = unicodedata.normalize("NFC", text.lower())
    words = "".join(one if unicodedata.category(one)[0] in "LMN" else " " for one in letters).split()
    return "-".join(words)[:40].rstrip("-")


class Lab:
    def __init__(self, folder: Path, brain: Brain, parts: Iterable[type[Part]], upgrade: Upgrade) -> None:
        self.folder, self.brain = folder, brain
        self.id = ""
        self.revision = 0
        """This is the number of the latest record that changed anything."""
        self.parts = {kind.name: kind(self) for kind in parts}
        self.activity: list[Activity] = []
        self.agent_looked = 0
        self.operations: dict[str, tuple[int, StoredOperation]] = {}
        """Each operation comes with the revision that it made."""
        self.lock = threading.Condition(threading.RLock())
        self.work: Work | None = None
        self.worker: Any = None
        """This is the call that is doing that work."""
        self._owners = {record: part for part in self.parts.values() for record in part.records}
        kinds = reduce(or_, self._owners, LabOpened | AgentLooked)
        any_record: Any = Annotated[kinds, Field(discriminator="type")]
        if not (folder / JOURNAL).exists() and (folder / FILES).exists():
            raise FlyorchError(f"{folder} has files but no {JOURNAL}. Restore it, or give a new --lab-dir.")
        make_folder(folder)
        form = LogFormat(TypeAdapter(any_record), JOURNAL_FORMAT, upgrade)
        self._log: LogWriter[LabRecord] = LogWriter(folder / JOURNAL, form, self._fold)
        try:
            if not self.id:
                self.append(LabOpened(id=f"lab-{secrets.token_hex(4)}", brain=LabBrain.of(brain.info)))
        except BaseException:
            self._log.close()
            raise

    def part(self, kind: type[AnyPart]) -> AnyPart:
        return cast(AnyPart, self.parts[kind.name])

    def append(self, record: LabRecord) -> None:
        with self.lock:
            self._log.append(record)

    def _fold(self, record: LabRecord) -> None:
        if isinstance(record, LabOpened):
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
            self.revision = part.changed_at = record.seq
            part.fold(record)
            if record.operation:
                self.operations[record.operation.id] = record.seq, record.operation
            if record.summary:
                self.activity.append(Activity.of(record, index=record.seq, part=part.name))
                for one in self.parts.values():
                    one.witness(self.activity[-1])

    def require_idle(self) -> None:
        if work := self.work:
            message = f"The {work.actor}'s {work.tool} is under way ({work.done} of {work.total})."
            raise refusal("busy", message, "Call again when it has ended.")

    def save_file(self, name: str, content: bytes) -> Path:
        """Save a file that the page can fetch from /api/lab/files/NAME."""
        path = self.folder.absolute() / FILES / name
        write_durably(path, content, "lab")
        return path

    def view(self) -> LabView:
        brain, folder = LabBrain.of(self.brain.info), str(self.folder.absolute())
        return LabView(id=self.id, brain=brain, folder=folder, activity=self.activity[-ACTIVITY_SHOWN:])

    def close(self) -> None:
        """Long work is cancelled first, so that it keeps what it has."""
        with self.lock:
            if self.worker:
                self.worker.stop.set()
            self.lock.wait_for(lambda: self.worker is None)
            self._log.close()
