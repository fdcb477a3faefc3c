"""What the runner needs from a coding agent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from flyorch.agents.events import Event
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.journal.chain import Frozen
from flyorch.journal.records import BackendInfo
from flyorch.process.supervisor import Command


class Session(Frozen):
    id: str
    usage: Usage
    """All that the session has reported so far."""
    workspace: str
    """OpenCode hangs when a session is resumed in another folder, so a moved run starts a new one."""


@dataclass(frozen=True)
class Request:
    """One prompt. `instruction` sets the permissions."""

    prompt: str
    instruction: Instruction
    workspace: Path
    home: Path
    """A private folder that the agent keeps from turn to turn."""
    seconds: float
    session: Session | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    """What the task's tests need set."""
    test_command: str = ""
    test_seconds: float = 30
    editable: Sequence[str] = ()


class Backend(Protocol):
    secret: str | None
    """The API key, which is struck from everything stored."""

    def check(self) -> BackendInfo:
        """Raises with the cure unless a send could work. It spends nothing."""

    def command(self, request: Request) -> Command: ...

    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        """The events in one line of JSON, given the usage that the session has reported before it."""
