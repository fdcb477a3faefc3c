"""A tool, and one call of it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar, get_type_hints

from flyorch.lab.inputs import Input, input_schema
from flyorch.lab.lab import Lab, LabRecord, Part, StoredOperation
from flyorch.lab.views import Actor, JsonObject, Work

AnyPart = TypeVar("AnyPart", bound=Part)


@dataclass(frozen=True)
class Tool(Generic[AnyPart]):
    name: str
    title: str
    description: str
    input: type[Input]
    run: Callable[["Call[AnyPart]", Any], JsonObject]
    read_only: bool = False
    untrusted: bool = False
    """Whether the result can hold what somebody wrote."""
    consequential: bool = False
    during_work: bool = False
    """Whether the tool may make its change while long work is under way."""
    person_only: bool = False
    """Whether it is an action of the page, which is never listed and which an agent cannot call."""
    unavailable: Callable[[AnyPart], str | None] | None = None
    """While this gives a reason, with its cure, the tool is unregistered."""
    adapt: Callable[[AnyPart, JsonObject], None] | None = None
    """This edits a copy of the input's schema to suit the state."""

    @cached_property
    def schema(self) -> JsonObject:
        return input_schema(self.input)


class Stop(threading.Event):
    by: Actor | None = None
    """This is who cancelled the call. It is None when the server stops."""


@dataclass
class Call(Generic[AnyPart]):
    """A tool runs with the lab locked, except inside `working`."""

    lab: Lab
    part: AnyPart
    tool: str
    actor: Actor
    id: str
    operation: tuple[str, str] | None = None
    stop: Stop = field(default_factory=Stop)

    def commit(self, record: LabRecord, summary: str, result: JsonObject | None = None) -> None:
        """Journal the record and fold it. An operation gives its `result`, which a retry will get."""
        stored = None
        if self.operation and result is not None:
            name, digest = self.operation
            revision = self.part.revision + 1
            stored = StoredOperation(id=name, input_sha256=digest, revision=revision, result=result)
        marks = {"actor": self.actor, "action": self.tool, "summary": summary, "operation": stored}
        self.lab.append(record.model_copy(update=marks))

    @contextmanager
    def working(self, total: int) -> Iterator[None]:
        """Do long work, one call at a time. Others may still read, and call tools marked `during_work`."""
        with self.lab.unlocked_for(self, Work(call=self.id, tool=self.tool, actor=self.actor, total=total)):
            yield

    def progress(self, done: int, note: str = "") -> None:
        if work := self.lab.work:
            self.lab.work = work.model_copy(update={"done": done, "note": note})

    def cancelled(self) -> bool:
        return self.stop.is_set()

    @property
    def cancelled_by(self) -> Actor | None:
        return self.stop.by


Handler = Callable[[Call[AnyPart], Any], JsonObject]


def tool(title: str, description: str, **traits: Any) -> Callable[[Handler[AnyPart]], Tool[AnyPart]]:
    """Make a function a tool of the same name. Its input is the type of the parameter `given`."""

    def make(run: Handler[AnyPart]) -> Tool[AnyPart]:
        return Tool(run.__name__, title, description, get_type_hints(run)["given"], run, **traits)

    return make
