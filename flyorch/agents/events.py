"""What every backend's output is parsed into."""

from dataclasses import dataclass
from typing import Any, Literal

from flyorch.journal.budget import Measure, Usage
from flyorch.journal.chain import Frozen
from flyorch.text import clip, plain

ENTRY_CHARACTERS = 16_000


class Entry(Frozen):
    """This is one thing that the agent said or did, for its transcript. The raw output has the whole text."""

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
    """A step that is reported more than once has the same key each time."""


@dataclass(frozen=True)
class Used:
    """More was used. The usage is not `complete` if the provider left the figures out."""

    usage: Usage
    is_total: bool = False
    """Whether it covers the whole call, and so takes the place of the earlier reports."""


@dataclass(frozen=True)
class Erred:
    """Something went wrong. A normal end can still follow, unless `cause` says that the turn is lost."""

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


def used(usage: Usage, is_total: bool = False) -> Used:
    """Report an agent's own figures, which are all zero if the provider left them out."""
    return Used(usage.model_copy(update={"complete": usage.tokens > 0}), is_total)


def field(value: object, *path: str) -> object:
    """Return a value from nested tables, or None if they are shaped otherwise."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_field(value: object, *path: str) -> str:
    found = field(value, *path)
    return found if isinstance(found, str) else ""


def count_field(value: object, *path: str) -> int:
    found = field(value, *path)
    return int(found) if isinstance(found, int | float) and 0 <= found < 1e12 else 0


def table_field(value: object, *path: str) -> dict[str, Any]:
    found = field(value, *path)
    return dict(found) if isinstance(found, dict) else {}


def items_field(value: object, *path: str) -> list[object]:
    found = field(value, *path)
    return found if isinstance(found, list) else []
