"""Where things are in a run directory."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

from flyorch.errors import FlyorchError
from flyorch.journal.chain import LINE_START
from flyorch.journal.store import PRIVATE, PUBLIC, Store

JOURNAL = "journal.jsonl"
DEFAULT_HOME = Path("runs")
SYSTEM_FILES = (".DS_Store", "lost+found")

LiveKind = Literal["choice", "agent", "feedback"]


class RunDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = path / JOURNAL
        self.store = Store(path)
        # Hidden, so that a test runner in an enclosing project does not collect the copies.
        self.work = path.resolve() / ".work"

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

    def claim(self) -> list[Path]:
        """Make the directory if need be, and return the folders that it made, innermost first."""
        path = self.path
        empty = path.is_dir() and all(child.name in SYSTEM_FILES for child in path.iterdir())
        if path.exists() and not empty and not self.journal.is_file():
            raise FlyorchError(f"{path} is not empty and holds no run. Give --run-dir a new or empty folder.")
        created = [folder for folder in (path, *path.parents) if not folder.exists()]
        path.mkdir(parents=True, exist_ok=True)
        return created

    def require_unused(self) -> None:
        """Refuse a used folder whose journal is empty, as that run must not start again from zero."""
        ours = (JOURNAL, ".gitignore", self.work.name, PUBLIC, PRIVATE, *SYSTEM_FILES)
        if any(child.name not in ours for child in self.path.iterdir()):
            raise FlyorchError(
                f"{self.journal} has no records, but its directory has been used. "
                "Restore the journal from a backup, or choose a new --run-dir."
            )

    def hide_from_git(self) -> None:
        (self.path / ".gitignore").write_text(
            "# A flyorch run holds agent output and a copy of your code.\n*\n"
        )

    def abandon(self, created: list[Path]) -> None:
        """Take back a claim that never became a run."""
        for folder in (PUBLIC, PRIVATE):
            shutil.rmtree(self.path / folder, ignore_errors=True)
        for file in (self.path / ".gitignore", self.journal):
            file.unlink(missing_ok=True)
        for made in created:
            made.rmdir()


def is_inside(path: Path, folder: Path) -> bool:
    """A run directory may come from a stranger, so its links are not trusted."""
    # Unlike Path.resolve, realpath does not raise on a loop of links.
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_journal(path: Path) -> bool:
    if path.name != JOURNAL or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(LINE_START)) == LINE_START
