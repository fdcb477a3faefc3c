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
    """This is all that the session has reported so far."""
    workspace: str
    """OpenCode hangs when a session is resumed in another folder, so a moved run starts a new one."""


@dataclass(frozen=True)
class Hints:
    """The synthetic agent is told these things, which a real one has to find out."""

    seed: str
    situation: Situation
    fixes: int
    """This counts the Fixes that the attempt has had."""
    edit: Callable[[bool], tuple[str, str] | None]
    """This returns a path and its content, with every bug mended or else with one more."""


@dataclass(frozen=True)
class Request:
    """This is one call's prompt."""

    prompt: str
    instruction: Instruction
    workspace: Path
    home: Path
    """The agent keeps this private folder from turn to turn."""
    seconds: float
    session: Session | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    """The task's tests need these variables."""
    test_command: str = ""
    test_seconds: float = 30
    editable: Sequence[str] = ()
    network: bool = False
    """Whether the task gives the agent the network."""
    sandbox: Sandbox | None = None
    limits: Mapping[Measure, float] = field(default_factory=dict)
    """The call may use this much. An agent that is not metered should be told."""
    meter: Access | None = None
    hints: Hints | None = field(default=None, repr=False)
    writes_tests: bool = False

    @property
    def permission(self) -> Instruction:
        """Return the instruction whose tools the call gets. To write tests, it needs those of a Fix."""
        return Instruction.FIX if self.writes_tests else self.instruction

    def command(self, argv: Sequence[str], env: Mapping[str, str]) -> Command:
        """Return a command for the workspace. The prompt goes on stdin, where it cannot pass for a flag."""
        env = {**env, "PWD": str(self.workspace)}
        return Command(argv, self.workspace, env, self.seconds, stdin=self.prompt.encode())


class Backend(Protocol):
    secret: str | None = None
    """This API key is struck from everything that is stored."""
    prints_prose: bool = False
    """Whether `parse` gets text instead of JSON. Such an agent has finished when it exits."""
    hidden_folders: Sequence[str] = ()
    """A sandbox shows these folders of the workspace as empty."""

    @abstractmethod
    def check(self) -> BackendInfo:
        """Raise with the cure unless a call could work, and spend nothing."""

    def destination(self) -> Destination | None:
        """Return where the code goes, which never changes, or None for an agent with no model."""
        return None

    @abstractmethod
    def command(self, request: Request) -> Command: ...

    @abstractmethod
    def parse(self, line: object, reported: Usage) -> Iterator[Event]:
        """Yield the events in one line of JSON, given the usage that the session has reported before it."""

    def logged_errors(self, stderr: str) -> list[str]:
        """List the errors that the agent names only in its log."""
        return []

    def paths_needed(self, command: Command) -> Iterable[Path]:
        """List what a sandbox must show. The arguments are no guide, as the agent may have chosen some."""
        return paths_named(command.argv[:1])

    def shell(self, request: Request, argv: Sequence[str], writable: Sequence[Path]) -> Command:
        """Return a command that runs `argv` as the model's shell would, and may write these folders too."""
        return replace(self.command(request), argv=argv, stdin=b"")


class ModelBackend(Backend):
    """This is the base of the built-in backends whose agent asks a language model."""

    def __init__(self, provider: Provider) -> None:
        self.provider, self.secret = provider, provider.key
        self._destination: Destination | None = None

    @abstractmethod
    def find_destination(self) -> Destination:
        """Work out from the flags and the user's settings where the code goes."""

    def destination(self) -> Destination:
        self._destination = self._destination or self.find_destination()
        return self._destination

    def describe(self, name: str, title: str, version: str, allowed: dict[Instruction, str]) -> BackendInfo:
        """Check the key and the destination, and return what a run records of the agent."""
        self.provider.check_key()
        model = self.destination().model or None
        label = f"{title}, model {model}" if model else title
        return BackendInfo(name=name, label=label, model=model, cli_version=version, permissions=allowed)


@dataclass(frozen=True)
class BackendKind:
    description: str
    create: Callable[[Provider], Backend]
    model: Literal["required", "optional", "none"] = "required"
    reports_cost: Literal["always", "without_base_url", "never"] = "never"
    paid: bool = True
    """A large study on a paid backend must be given a budget."""
    checks: Mapping[str, Callable[[], str | None]] = field(default_factory=dict)
    """`doctor` shows these by title. Each returns what it found, raises, or returns None to be left out."""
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
