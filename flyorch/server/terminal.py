"""What a terminal shows of a turn: the sentence that the fly types, and the agent's transcript as lines."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from pydantic import ValidationError

from flyorch.agents.events import Entry
from flyorch.journal.answers import read_if_intact
from flyorch.journal.run import RunReader
from flyorch.journal.state import Turn
from flyorch.privacy.masking import Mask
from flyorch.server.views import Line
from flyorch.text import clip, one_line, plain

LONGEST = 200  # characters, which take 24 s to type
MOST_BYTES = 2_000_000
MOST_ENTRIES = 1000
OUTPUT_CHARACTERS = 2000
CUT = Entry(kind="notice", text="The rest is too long to show here. The journal's files have all of it.")


def sentence_of(run: RunReader, turn: Turn, mask: Mask = str) -> str:
    """Return the prompt's first paragraph, which is the instruction, or else the instruction's name."""
    name = turn.job.label if turn.job else ""
    prompt = read_if_intact(run, turn.reserved.prompt if turn.reserved else None)
    return one_line(mask(plain(prompt.partition("\n\n")[0])), LONGEST) or name


def sentences_sent(run: RunReader) -> list[str]:
    return [
        sentence_of(run, turn) for attempt in run.state.attempts for turn in attempt.turns if turn.reserved
    ]


def read_entries(file: BinaryIO) -> Iterator[Entry]:
    """Yield the start of a transcript, without a last line that is still being written."""
    *whole, _ = file.read(MOST_BYTES).split(b"\n")
    for line in islice(whole, MOST_ENTRIES):
        try:
            yield Entry.model_validate_json(line)
        except ValidationError:
            yield Entry(kind="notice", text="This line of the transcript cannot be read.", failed=True)
    if len(whole) > MOST_ENTRIES or file.read(1):
        yield CUT


def without_last_word(entries: Iterable[Entry], is_whole: bool) -> Iterator[Entry]:
    """Hold each message back until a tool is used, as the last has the agent's notes, summary or claim."""
    held: list[Entry] = []
    for entry in entries:
        if entry.kind == "tool":
            yield from held
            held = []
        if entry.kind == "message":
            held.append(entry)
        else:
            yield entry
    if held and is_whole:
        yield Entry(kind="notice", text="The agent's last message is not shown here.")


def to_lines(entries: Iterable[Entry], mask: Mask = str) -> list[Line]:
    def shown(text: str) -> str:
        return mask(plain(text)).rstrip()

    lines = []
    for entry in entries:
        kind = "error" if entry.failed and entry.kind == "notice" else entry.kind
        lines.append(Line(kind=kind, text=("$ " if entry.kind == "tool" else "") + shown(entry.text)))
        if entry.output.strip():
            lines.append(Line(kind="output", text=clip(shown(entry.output), OUTPUT_CHARACTERS)))
    return lines
