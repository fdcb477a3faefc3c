"""Where things are in a run directory."""

from pathlib import Path
from typing import Literal

from flyorch.journal.chain import LINE_START
from flyorch.journal.store import Store

JOURNAL = "journal.jsonl"
DEFAULT_HOME = Path("runs")

LiveKind = Literal["choice", "agent", "feedback"]


class RunDirectory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = path / JOURNAL
        self.store = Store(path)
        # Hidden, so that a test runner in an enclosing project does not collect the copies.
        self.work = path.resolve() / ".work"

    def patch(self, attempt: str) -> Path:
        return self.path / "patches" / f"{attempt}.patch"

    def send_marker(self, call: int) -> Path:
        return self.path / "sends" / f"{call}.json"

    def live(self, attempt: str, turn: int, kind: LiveKind) -> Path:
        """Spike bins or agent events as they come. The file goes once a record names the whole of it."""
        return self.work / "live" / f"{attempt}.{turn}.{kind}"


def is_journal(path: Path) -> bool:
    if path.name != JOURNAL or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(LINE_START)) == LINE_START
