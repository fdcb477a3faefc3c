"""`say` and `pause` for a run, whether it is at work or not."""

from contextlib import suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.chain import checked
from flyorch.journal.directory import JOURNAL, journal_in
from flyorch.journal.log import has_writer
from flyorch.journal.run import NoRun, RunReader, RunWriter
from flyorch.runner.inbox import Message, send, take_messages
from flyorch.text import plain


def note_of(text: str, item: int | None = None) -> Message:
    if not (note := plain(text).strip()):
        raise FlyorchError("The note is empty. Put what you want to say in quotes.")
    return checked(Message, {"kind": "note", "note": note, "item": item})


def say(path: Path, text: str) -> None:
    message, run, is_live = note_of(text), RunReader(path).catch_up(), has_writer(path / JOURNAL)
    if not (run.exists or is_live):
        raise NoRun(path)
    if run.store.manifest or (run.exists and not run.state.is_work):
        raise FlyorchError("Only work on your own project takes notes, and no experiment or published copy.")
    if run.exists and (run.state.succeeded_for_good or run.state.had_nothing_to_do):
        raise FlyorchError(f"The run in {path} is done, so no prompt follows. Start another, with --goal.")
    send(path, message)
    if not is_live:
        with suppress(FlyorchError), RunWriter.existing(path) as journal:  # or else it has just been resumed
            take_messages(journal, lambda told: None)


def pause(path: Path) -> bool:
    """Ask a run or a queue for a pause, and return whether it was at work."""
    if not (journal := journal_in(path)).is_file():
        raise NoRun(path)
    if is_live := has_writer(journal):
        send(path, Message(kind="pause"))
    return is_live
