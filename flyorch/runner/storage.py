"""How much of each turn a run keeps: all that a watcher needs, or little, where runs come in thousands."""

from dataclasses import dataclass
from pathlib import Path

from flyorch.journal.run import RunWriter
from flyorch.journal.state import Attempt
from flyorch.selectors.memory import memory_of
from flyorch.selectors.selector import Activity, Selector


@dataclass(frozen=True)
class Storage:
    pool: Path | None = None
    """Through this folder, runs share the files that they have in common. Runs with a pool keep little."""
    traces_circuits: bool = True

    def prepare(self, run: RunWriter) -> None:
        run.store.pool, run.batches_fsync = self.pool, self.pool is not None

    def put_spikes(self, run: RunWriter, activity: Activity) -> str:
        return run.store.put_public("spikes", activity.packed if self.pool else activity.bins)

    def put_circuit(self, run: RunWriter, activity: Activity) -> str | None:
        trace = activity.trace if self.traces_circuits else None
        return run.store.put_public("circuit.json", trace().encode()) if trace else None

    def put_checkpoint(self, run: RunWriter, attempt: Attempt, selector: Selector) -> str:
        """After an attempt only the memory is needed again, and the brain's activity takes megabytes."""
        brain = run.state.started.brain
        if self.pool and brain and (attempt.solved or run.state.calls_left(attempt) <= 0):
            memory = memory_of(selector, attempt.plan.condition, brain.sha256)
            return run.store.put_last_checkpoint(memory.encode())
        return run.store.put_checkpoint(selector.save())

    def after_call(self, marker: Path) -> None:
        if self.pool:
            marker.write_bytes(b"")  # an empty file takes no block
