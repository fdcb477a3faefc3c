"""A run's journal with its fold: to follow, or to write."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self, TypeVar

from flyorch.errors import FlyorchError
from flyorch.journal.directory import RunDirectory
from flyorch.journal.durable import sync_folder
from flyorch.journal.fold import fold
from flyorch.journal.log import LogReader, LogWriter, has_writer
from flyorch.journal.records import RUN_LOG, Repaired, RunRecord
from flyorch.journal.state import RunState, RunStatus

Written = TypeVar("Written", bound=RunRecord)
FREE_STEPS = ("run_started", "attempt_started", "observed", "decided", "evaluated", "fed_back", "committed")
"""These steps cost nothing to take again, and nothing is deleted on their word."""


class NoRun(FlyorchError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"There is no run in {path}. Check --run-dir, or start one with `flyorch run`.")


class RunReader:
    """A reader follows a run, which need not exist yet, and never changes it."""

    def __init__(self, path: Path) -> None:
        self.directory = RunDirectory(path)
        self.store = self.directory.store
        self.chain = LogReader(self.directory.journal, RUN_LOG, self._fold)
        self._state: RunState | None = None

    @property
    def exists(self) -> bool:
        return self._state is not None

    @property
    def state(self) -> RunState:
        if self._state is None:
            raise NoRun(self.directory.path)
        return self._state

    def records(self) -> Iterator[RunRecord]:
        """Yield the records added since the last call. `state` includes each one as it is yielded."""
        return self.chain.read()

    def catch_up(self) -> Self:
        self.chain.catch_up()
        return self

    def status(self) -> RunStatus:
        """Catch up after looking for a writer, so that a run that has just ended is not called dead."""
        alive = has_writer(self.directory.journal)
        return self.catch_up().state.status(alive)

    def _fold(self, record: RunRecord) -> None:
        self._state = fold(self._state, record)


class RunWriter(RunReader):
    """A writer holds the run's lock. Opening changes nothing: a torn line is repaired by the first append."""

    chain: LogWriter[RunRecord]

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if self.store.manifest:
            raise FlyorchError(
                f"{path} is a published copy, which cannot go on. Use the run that it came from."
            )
        self.batches_fsync = False
        """If set, free steps are written with the next other record. That delays watchers."""
        self._unsynced_folders: set[Path] = set()
        self.store.sync_name = self._unsynced_folders.add
        self.chain = LogWriter(self.directory.journal, RUN_LOG, self._fold, self._forget)

    @classmethod
    def existing(cls, path: Path) -> Self:
        journal = RunDirectory(path).journal
        if not journal.is_file() or not journal.stat().st_size:
            raise NoRun(path)
        return cls(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.chain.close()

    def append(self, record: Written) -> Written:
        self.repair()
        if self.batches_fsync and record.type in FREE_STEPS:
            return self.chain.hold(record)
        while self._unsynced_folders:
            sync_folder(self._unsynced_folders.pop())
        return self.chain.append(record)

    def repair(self) -> None:
        """Unlike the other logs, a run keeps the torn line, which may hold an answer that was paid for."""
        torn = self.chain.unfinished
        kept = self.store.put_private("torn", torn) if torn and self.exists else None
        self.chain.repair()
        if kept:
            self.append(Repaired(torn_line=kept))

    def _forget(self) -> None:
        self._state = None
