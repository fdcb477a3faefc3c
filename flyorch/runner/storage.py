"""How much of each turn a run keeps: all that a watcher needs, or little, where runs come in thousands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from flyneural import Bin
from flyorch.journal.directory import LiveKind
from flyorch.journal.run import RunWriter
from flyorch.journal.state import Attempt
from flyorch.runner.events import OnEvent, Spikes
from flyorch.selectors.memory import memory_of
from flyorch.selectors.selector import Activity, OnBin, Selector, ignore_bin


class Storage:
    tests_runaway: ClassVar[bool] = True

    def prepare(self, run: RunWriter) -> None:
        pass

    def put_spikes(self, run: RunWriter, activity: Activity) -> str:
        return run.store.put_public("spikes", activity.bins)

    def put_circuit(self, run: RunWriter, activity: Activity) -> str | None:
        return run.store.put_public("circuit.json", activity.trace().encode()) if activity.trace else None

    def put_checkpoint(self, run: RunWriter, attempt: Attempt, selector: Selector) -> str:
        return run.store.put_checkpoint(selector.save())

    def after_call(self, marker: Path) -> None:
        pass

    @contextmanager
    def live_spikes(self, run: RunWriter, attempt: Attempt, kind: LiveKind, tell: OnEvent) -> Iterator[OnBin]:
        with run.directory.write_live(attempt.name, len(attempt.turns), kind) as live:

            def on_bin(spike_bin: Bin) -> None:
                live.write(spike_bin.encode())
                tell(Spikes(spike_bin.total_spikes))

            yield on_bin


@dataclass(frozen=True)
class CompactStorage(Storage):
    pool: Path
    """Through this folder, runs share the files that they have in common."""
    traces_circuits: bool
    tests_runaway: ClassVar[bool] = False  # it would add half to the time of each decision

    def prepare(self, run: RunWriter) -> None:
        run.store.pool, run.batches_fsync = self.pool, True

    def put_spikes(self, run: RunWriter, activity: Activity) -> str:
        return run.store.put_public("spikes", activity.packed)

    def put_circuit(self, run: RunWriter, activity: Activity) -> str | None:
        return super().put_circuit(run, activity) if self.traces_circuits else None

    def put_checkpoint(self, run: RunWriter, attempt: Attempt, selector: Selector) -> str:
        """After an attempt only the memory is needed again, and the brain's activity takes megabytes."""
        brain = run.state.started.brain
        if brain and (attempt.solved or run.state.calls_left(attempt) <= 0):
            memory = memory_of(selector, attempt.plan.condition, brain.sha256)
            return run.store.put_last_checkpoint(memory.encode())
        return super().put_checkpoint(run, attempt, selector)

    def after_call(self, marker: Path) -> None:
        marker.write_bytes(b"")  # an empty file takes no block

    @contextmanager
    def live_spikes(self, run: RunWriter, attempt: Attempt, kind: LiveKind, tell: OnEvent) -> Iterator[OnBin]:
        yield ignore_bin  # no watcher knows of a step before its record is written
