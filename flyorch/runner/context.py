"""What every step of a run has to hand."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flyneural import Bin
from flyorch.agents.backend import Backend
from flyorch.agents.events import Entry
from flyorch.errors import FlyorchError
from flyorch.journal.records import RunRecord
from flyorch.journal.run import RunReader, RunWriter, Written
from flyorch.runner.settings import Settings
from flyorch.runner.stops import Interruption
from flyorch.selectors.selector import Selector
from flyorch.tasks.task import Task

FREE_BYTES_NEEDED = 50_000_000


class Watcher:
    """Is told what a run does, as it does it. This one ignores everything."""

    def preparing(self, activity: str) -> None:
        pass

    def warn(self, message: str) -> None:
        pass

    def record(self, record: RunRecord, run: RunReader) -> None:
        pass

    def spikes(self, spike_bin: Bin) -> None:
        pass

    def entry(self, entry: Entry) -> None:
        pass


@dataclass(frozen=True)
class Context:
    run: RunWriter
    settings: Settings
    backend: Backend
    task: Task
    create_selector: Callable[[str], Selector]
    watcher: Watcher
    interruption: Interruption

    def append(self, record: Written) -> Written:
        written = self.run.append(record)
        self.watcher.record(written, self.run)
        return written


def require_space(folder: Path) -> None:
    """A disk that filled during a send would lose an answer that has been paid for."""
    if (free := shutil.disk_usage(folder).free) < FREE_BYTES_NEEDED:
        raise FlyorchError(
            f"The disk under {folder} is full: {free / 1e6:.0f} MB is free, and a turn wants "
            f"{FREE_BYTES_NEEDED / 1e6:.0f} MB. Free some space."
        )
