"""An agent's transcript as lines for a terminal on a page."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from pydantic import ValidationError

from flyorch.agents.events import Entry
from flyorch.masking import mask
from flyorch.server.views import Line
from flyorch.text import clip, plain

MOST_BYTES = 2_000_000
MOST_ENTRIES = 1000
OUTPUT_CHARACTERS = 2000
CUT = Entry(kind="notice", text="The rest is too long to show here. The journal's files have all of it.")


def read_entries(file: BinaryIO) -> Iterator[Entry]:
    """The start of a transcript, leaving out a last line that is still being written."""
    *whole, _ = file.read(MOST_BYTES).split(b"\n")
    for line in islice(whole, MOST_ENTRIES):
        try:
            yield Entry.model_validate_json(line)
        except ValidationError:
            yield Entry(kind="notice", text="This line of the transcript cannot be read.", failed=True)
    if len(whole) > MOST_ENTRIES or file.read(1):
        yield CUT


def to_lines(entries: Iterable[Entry], masked: bool = False) -> list[Line]:
    def shown(text: str) -> str:
        return (mask(plain(text)) if masked else plain(text)).rstrip()

    lines = []
    for entry in entries:
        kind = "error" if entry.failed and entry.kind == "notice" else entry.kind
        lines.append(Line(kind=kind, text=("$ " if entry.kind == "tool" else "") + shown(entry.text)))
        if entry.output.strip():
            lines.append(Line(kind="output", text=clip(shown(entry.output), OUTPUT_CHARACTERS)))
    return lines
