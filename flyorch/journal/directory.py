"""Where things are in a run directory."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from flyorch.errors import FlyorchError
from flyorch.journal.chain import LINE_START
from flyorch.journal.store import PRIVATE, PUBLIC, Store

JOURNAL, QUEUE_JOURNAL, STUDY_JOURNAL = "journal.jsonl", "queue.jsonl", "study.jsonl"
DEFAULT_HOME = Path("runs")
INBOX = "inbox"
SYSTEM_FILES = (".DS_Store", "lost+found")

LiveKind = Literal["choice", "agent", "feedback"]


class Directory:
    """This folder holds one journal, of a run or a study, and the files that it names."""

    def __init__(self, path: Path, kind: str, journal: str) -> None:
        self.path, self.journal, self.store, self._kind = path, path / journal, Store(path), kind
        # Hidden, so that a test runner in an enclosing project does not collect the copies.
        self.work = path.resolve() / ".work"
        self._created: list[Path] = []

    def claim(self) -> None:
        """Make the folder if need be, and refuse one that holds something else."""
        path, kind = self.path, self._kind
        if path.exists() and not self.journal.is_file() and (path.is_file() or self._holds_more_than()):
            raise FlyorchError(
                f"{path} is not empty and holds no {kind}. Give --{kind}-dir a new or empty folder."
            )
        self._created = [folder for folder in (path, *path.parents) if not folder.exists()]
        path.mkdir(parents=True, exist_ok=True)

    def begin(self) -> None:
        """Refuse a used folder whose journal is empty, as its spending must not start again from zero."""
        if self._holds_more_than(self.journal.name, ".gitignore", self.work.name, PUBLIC, PRIVATE, INBOX):
            raise FlyorchError(
                f"{self.journal} has no records, but its folder has been used. "
                f"Restore the journal from a backup, or choose a new --{self._kind}-dir."
            )
        (self.path / ".gitignore").write_text(
            "# flyorch keeps agent output and a copy of your code here.\n*\n"
        )

    def abandon(self) -> None:
        """Leave nothing behind of what was refused before its first record."""
        with suppress(OSError):
            for folder in (PUBLIC, PRIVATE, INBOX):
                shutil.rmtree(self.path / folder, ignore_errors=True)
            for file in (self.path / ".gitignore", self.journal):
                file.unlink(missing_ok=True)
            for made in self._created:
                made.rmdir()

    def _holds_more_than(self, *ours: str) -> bool:
        return any(child.name not in (*ours, *SYSTEM_FILES) for child in self.path.iterdir())


class RunDirectory(Directory):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "run", JOURNAL)

    def patch(self, attempt: str, part: str = "") -> Path:
        """Return where the attempt's best patch is, unless `part` names another."""
        return self.path / "patches" / ".".join(filter(None, [attempt, part, "patch"]))

    def call_marker(self, call: int) -> Path:
        return self.path / "sends" / f"{call}.json"

    def live(self, attempt: str, turn: int, kind: LiveKind) -> Path:
        """Return where spikes or agent events go as they come, until a record names the whole of them."""
        return self.work / "live" / f"{attempt}.{turn}.{kind}"

    @contextmanager
    def write_live(self, attempt: str, turn: int, kind: LiveKind) -> Iterator[BinaryIO]:
        path = self.live(attempt, turn, kind)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("wb", buffering=0) as file:
                yield file
        finally:
            path.unlink(missing_ok=True)

    def work_of(self, attempt: str) -> Path:
        return self.work / attempt


def is_inside(path: Path, folder: Path) -> bool:
    """A run directory may come from a stranger, so its links are not trusted."""
    # Unlike Path.resolve, realpath does not raise on a loop of links.
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_queue(path: Path) -> bool:
    """Whether the folder holds a queue or a race."""
    return (path / QUEUE_JOURNAL).is_file()


def is_in_study(run_dir: Path) -> bool:
    return any((above / STUDY_JOURNAL).is_file() for above in run_dir.resolve().parents[2:3])


def journal_in(path: Path) -> Path:
    return path / (QUEUE_JOURNAL if is_queue(path) else JOURNAL)


def is_journal(path: Path) -> bool:
    if path.name != JOURNAL or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(LINE_START)) == LINE_START
