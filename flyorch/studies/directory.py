"""Where things are in a study's folder."""

import re
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.directory import STUDY_JOURNAL, Directory
from flyorch.journal.note import Note

UNIT_NAME = re.compile(r"[\w-]{1,80}\.\d{1,12}\.(training|scored)-\d{1,4}", re.ASCII)


class NoStudy(FlyorchError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"There is no study in {path}. Check --study-dir, or start one with `flyorch study`."
        )


class StudyDirectory(Directory):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "study", STUDY_JOURNAL)
        self.runs = path / "runs"
        self.ledger = path / "ledger"
        self.memories = path / "memories"
        self.note = Note(self.work / "note.json", self.journal)
        self.pool = self.work / "pool"

    def unit(self, name: str) -> Path:
        lane, _, place = name.rpartition(".")
        return self.runs / lane / place


def is_study(path: Path) -> bool:
    return (path / STUDY_JOURNAL).is_file()
