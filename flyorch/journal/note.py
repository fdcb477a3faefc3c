"""What a command said that its journal cannot hold, kept so that the pages can say it too."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from flyneural.places import cache_home
from flyorch.journal.chain import Frozen
from flyorch.journal.directory import JOURNAL
from flyorch.journal.durable import make_folder, write_durably
from flyorch.text import plain

Kind = Literal["refused", "paused", "waiting"]


class StoredNote(Frozen):
    format: Literal[1] = 1
    kind: Kind
    text: str
    journal_bytes: int


class Note:
    """A note holds until the journal grows. Nothing depends on it, so failing to keep it is no error."""

    def __init__(self, path: Path, journal: Path) -> None:
        self._path, self._journal = path, journal

    def leave(self, kind: Kind, text: str) -> None:
        with suppress(OSError):
            note = StoredNote(kind=kind, text=plain(text), journal_bytes=self._journal_bytes())
            make_folder(self._path.parent, mode=0o700)
            write_durably(self._path, note.model_dump_json().encode(), "note")

    def clear(self) -> None:
        with suppress(OSError):
            self._path.unlink()

    def read(self, kind: Kind) -> str | None:
        with suppress(OSError, ValidationError):
            note = StoredNote.model_validate_json(self._path.read_bytes())
            if (note.kind, note.journal_bytes) == (kind, self._journal_bytes()):
                return note.text
        return None

    def _journal_bytes(self) -> int:
        return self._journal.stat().st_size if self._journal.is_file() else 0


def note_on_run(run_dir: Path) -> Note:
    """A run's note is in the cache, as a run that is refused at its start leaves no directory."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(run_dir))).hexdigest()[:32]
    return Note(cache_home() / "notes" / f"{name}.json", run_dir / JOURNAL)
