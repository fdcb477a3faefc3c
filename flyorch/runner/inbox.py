"""What the user says to work that is under way, which only its own process may write in the journal."""

import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from flyorch.errors import NewerFormat
from flyorch.journal.chain import Frozen
from flyorch.journal.directory import INBOX
from flyorch.journal.durable import write_durably
from flyorch.journal.records import Told
from flyorch.journal.run import RunWriter
from flyorch.runner.events import OnEvent

FORMAT = 1
MOST_CHARACTERS = 4000


class Message(Frozen):
    format: int = FORMAT
    kind: Literal["note", "pause", "accept", "refuse"]
    note: Annotated[str, Field(max_length=MOST_CHARACTERS)] = ""
    item: int | None = None
    """The message is for this item of a queue, or else for all."""


def send(folder: Path, message: Message) -> None:
    name = f"{time.time_ns()}-{secrets.token_hex(4)}.json"
    write_durably(folder / INBOX / name, message.model_dump_json().encode(), "message")


def receive(folder: Path) -> Iterator[tuple[str, Message]]:
    """Yield each message with its id. It is deleted once it has been dealt with, so it may come twice."""
    for path in sorted((folder / INBOX).glob("[0-9]*.json")):
        if (message := Message.model_validate_json(path.read_bytes())).format != FORMAT:
            raise NewerFormat(path, message.format, FORMAT)
        yield path.stem, message
        path.unlink()


def withdraw_pauses(folder: Path) -> None:
    """A pause that came too late for the last start is not meant for this one."""
    for path in (folder / INBOX).glob("[0-9]*.json"):
        if Message.model_validate_json(path.read_bytes()).kind == "pause":
            path.unlink()


def record_note(run: RunWriter, name: str, note: str) -> Told | None:
    if name in run.state.notes:
        return None
    return run.append(Told(id=name, note=run.store.put_private("message.txt", note.encode())))


def take_messages(run: RunWriter, tell: OnEvent) -> bool:
    """Journal the notes that have come, and return whether the user has asked for a pause."""
    pauses = False
    for name, message in receive(run.directory.path):
        pauses |= message.kind == "pause"
        if message.kind == "note" and (told := record_note(run, name, message.note)):
            tell(told)
    return pauses
