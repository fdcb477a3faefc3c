"""What the runner needs from a coding agent, and how a backend describes itself."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Protocol

from flyorch.agents.destination import Access, Destination
from flyorch.agents.events import Event
from flyorch.agents.provider import Provider
from flyorch.instructions import BestPolicy, Instruction, Situation
from flyorch.journal.budget import Measure, Usage
from flyorch.journal.chain import Frozen
from flyorch.journal.records import BackendInfo
from flyorch.process.sandbox import Sandbox
from flyorch.process.supervisor import Command
from flyorch.process.toolchains import paths_named


class Session(Frozen):
    id: str
    usage: Usage
    """All that the session has reported so far."""
    workspace: str
    """OpenCode hangs when a session is resumed in another folder, so a moved run starts a new one."""


@dataclass(frozen=True)
class Hints:
    """What the synthetic agent is told, where a real one has to find out."""

    seed: str
    situation: Situation
    fixes: int
    """How many the attempt has had."""
    edit: Callable[[bool], tuple[str, str] | None]
    """Gives a path and its content, with every bug mended or else with one more."""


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
    network: bool = False
    """Whether the task says that its tests need one."""
    sandbox: Sandbox | None = None
    """The task's, if it asks for one."""
    limits: Mapping[Measure, float] = field(default_factory=dict)
    """What this call may use. An agent that is not metered should be told."""
    meter: Access | None = None
    hints: Hints | None = field(default=None, repr=False)

    def command(self, argv: Sequence[str], env: Mapping[str, str]) -> Command:
        """Runs in the workspace. The prompt goes on stdin, where it cannot be re-quoted or read as a flag."""
        env = {**env, "PWD": str(self.workspace)}
        return Command(argv, self.workspace, env, self.seconds, stdin=self.prompt.encode())


class Backend(Protocol):
    secret: str | None = None
    """The API key, which is struck from everything stored."""
    prints_prose: bool = False
    """Then `parse` gets text instead of JSON, and the agent has finished when it exits."""
    hidden_folders: Sequence[str] = ()
    """A sandbox shows these folders of the workspace as empty."""

    @abstractmethod
    def check(self) -> BackendInfo:
        """Raises with the cure unless a call could work. It spends nothing."""

    def destination(self) -> Destination | None:
        """None for an agent with no model. It is the same for as long as the backend lives."""
        return None

    @abstractmethod
    def command(self, request: Request) -> Command: ...

    @abstractmethod
    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        """The events in one line of JSON, given the usage that the session has reported before it."""

    def logged_errors(self, stderr: str) -> list[str]:
        """The errors that the agent names only in its log."""
        return []

    def paths_needed(self, command: Command) -> Iterable[Path]:
        """List what a sandbox must show. The arguments are no guide, as the agent may have chosen some."""
        return paths_named(command.argv[:1])

    def shell(self, request: Request, argv: Sequence[str], writable: Sequence[Path]) -> Command:
        """Runs `argv` as the model's shell would, but lets it write those folders too."""
        return replace(self.command(request), argv=argv, stdin=b"")


@dataclass(frozen=True)
class BackendKind:
    description: str
    create: Callable[[Provider], Backend]
    model: Literal["required", "optional", "none"] = "required"
    reports_cost: Literal["always", "without_base_url", "never"] = "never"
    paid: bool = True
    """A large study on a paid backend must be given a budget."""
    checks: Mapping[str, Callable[[], str | None]] = field(default_factory=dict)
    """For `doctor`, by title. Each says what it found or raises, or gives None where it does not apply."""
    needs_command: bool = False
    program: str | None = None
    """The agent counts as installed if this is on the PATH."""
    stands_in_as: str | None = None
    """This describes an agent that is no language model, which has no server and always answers alike."""
    best_policy: Callable[[str], BestPolicy] | None = None
    """An agent with known chances gives this for each model. It gets hints, which only the exam has."""
    login_variables: Sequence[str] = ()
    """A plug-in that is not metered gets these variables of the user's."""
    login_paths: Sequence[str] = ()
    """A plug-in that is not metered may read these files and folders, in which `~` is the user's home."""
