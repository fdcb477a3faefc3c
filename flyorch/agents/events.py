"""What every backend's output is parsed into."""

from dataclasses import dataclass
from typing import Literal

from flyorch.journal.budget import Measure, Usage
from flyorch.journal.chain import Frozen
from flyorch.text import clip, plain

ENTRY_CHARACTERS = 16_000


class Entry(Frozen):
    """One line of a transcript: a thing that the agent said or did. The raw output has the whole text."""

    kind: Literal["message", "tool", "notice"]
    text: str
    output: str = ""
    failed: bool = False


def entry(
    kind: Literal["message", "tool", "notice"], text: str, output: str = "", failed: bool = False
) -> Entry:
    text, output = (plain(clip(part, ENTRY_CHARACTERS)) for part in (text, output))
    return Entry(kind=kind, text=text, output=output, failed=failed)


@dataclass(frozen=True)
class SessionNamed:
    id: str


@dataclass(frozen=True)
class Stepped:
    key: str | None = None
    """Set where a CLI reports one step more than once."""


@dataclass(frozen=True)
class Used:
    """More usage. It is not `complete` where the provider left the figures out."""

    usage: Usage
    is_total: bool = False
    """Then it is that of the whole call, and takes the place of the earlier reports."""


@dataclass(frozen=True)
class Erred:
    """A normal end can still follow, unless `cause` says that the turn is lost."""

    message: str
    cause: str | None = None


@dataclass(frozen=True)
class Capped:
    """The agent has stopped itself at a limit that it was told."""

    measure: Measure


@dataclass(frozen=True)
class StreamCut:
    pass


@dataclass(frozen=True)
class Finished:
    pass


Event = Entry | SessionNamed | Stepped | Used | Erred | Capped | StreamCut | Finished


def field(value: object, *path: str) -> object:
    """A value inside an event, or None where this version of the CLI has shaped it otherwise."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_field(value: object, *path: str) -> str:
    found = field(value, *path)
    return found if isinstance(found, str) else ""


def count_field(value: object, *path: str) -> int:
    found = field(value, *path)
    return int(found) if isinstance(found, int | float) and 0 <= found < 1e12 else 0


def items_field(value: object, *path: str) -> list[object]:
    found = field(value, *path)
    return found if isinstance(found, list) else []
