"""Spikes on their way to a Parquet or NWB file, a few trials at a time."""

import json
import os
import tempfile
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.errors import BrainError
from flyneural.experiments.runner import Spikes
from flyneural.model import STEPS_PER_SECOND

ROWS_AT_ONCE = 1 << 19
SHIU_COLUMNS = pa.schema(
    [("t", pa.float64()), ("trial", pa.int64()), ("flywire_id", pa.int64()), ("exp_name", pa.string())]
)
SPILLED = np.dtype([("time", "<f8"), ("neuron", "<u4")])


class SpikeFile(ABC):
    most_spikes: ClassVar[int]

    def __init__(self, path: Path, brain: Brain, record: Mapping[str, Any], stack: ExitStack) -> None:
        self.path, self.brain, self.record = path, brain, record
        self.spikes = self._earlier = 0

    @classmethod
    def check_room(cls, spikes: int) -> None:
        if spikes > cls.most_spikes:
            raise BrainError(
                f"The file would hold about {spikes:,} spikes or more, and the limit is {cls.most_spikes:,}. "
                "Ask for fewer or shorter trials, or leave the output out."
            )

    def add(self, name: str, trial: int, spikes: Spikes) -> None:
        """Refuse as soon as a condition's trials so far show that the rest will not fit."""
        if trial == 0:
            self._earlier = self.spikes
        self.spikes += len(spikes.steps)
        self.check_room(self._earlier + (self.spikes - self._earlier) * self.record["trials"] // (trial + 1))
        self.write(name, trial, spikes)

    @abstractmethod
    def write(self, name: str, trial: int, spikes: Spikes) -> None: ...

    @abstractmethod
    def finish(self) -> None: ...


class ParquetFile(SpikeFile):
    most_spikes = 500_000_000

    def __init__(self, path: Path, brain: Brain, record: Mapping[str, Any], stack: ExitStack) -> None:
        super().__init__(path, brain, record, stack)
        self._schema = SHIU_COLUMNS.with_metadata({"flyorch": json.dumps(record)})
        self._writer = stack.enter_context(pyarrow.parquet.ParquetWriter(path, self._schema))
        self._waiting: list[pa.RecordBatch] = []
        self._rows = 0

    def write(self, name: str, trial: int, spikes: Spikes) -> None:
        for first in range(0, len(spikes.steps), ROWS_AT_ONCE):
            steps, neurons = (column[first : first + ROWS_AT_ONCE] for column in spikes)
            times, ids = steps / STEPS_PER_SECOND, self.brain.cells.ids[neurons]
            columns = [times, np.full(len(ids), trial, np.int64), ids, pa.repeat(name, len(ids))]
            self._waiting.append(pa.record_batch(columns, self._schema))
            self._rows += len(ids)
            if self._rows >= ROWS_AT_ONCE:
                self._flush()

    def _flush(self) -> None:
        self._writer.write_table(pa.Table.from_batches(self._waiting, self._schema))
        self._waiting, self._rows = [], 0

    def finish(self) -> None:
        self._flush()
        self._writer.close()


class NwbFile(SpikeFile):
    """NWB keeps a unit's spikes together, on one clock. So they wait on the disk to be sorted."""

    most_spikes = 100_000_000

    def __init__(self, path: Path, brain: Brain, record: Mapping[str, Any], stack: ExitStack) -> None:
        super().__init__(path, brain, record, stack)
        self._spill = stack.enter_context(path.with_name("spill").open("w+b"))
        self._counts = np.zeros(brain.info.neurons, np.int64)
        self._trials: list[tuple[str, int]] = []
        self._steps = record["milliseconds"] * STEPS_PER_SECOND // 1000

    def write(self, name: str, trial: int, spikes: Spikes) -> None:
        rows = np.empty(len(spikes.steps), SPILLED)
        rows["time"] = (spikes.steps.astype(np.int64) + len(self._trials) * self._steps) / STEPS_PER_SECOND
        rows["neuron"] = spikes.neurons
        self._spill.write(rows.data)
        self._counts += np.bincount(spikes.neurons, minlength=len(self._counts))
        self._trials.append((name, trial))

    def finish(self) -> None:
        import h5py
        import pynwb

        document = pynwb.NWBFile(
            session_description=f"Spikes simulated by flyorch on {self.brain.info.label}, "
            f"with the neuron model {self.record['neuron_model']}. Each trial starts from rest.",
            identifier=str(uuid.uuid4()),
            session_start_time=datetime.now(UTC),
            notes=json.dumps(self.record),
            trials=self._trial_table(),
            units=self._unit_table() if self.spikes else None,
        )
        with pynwb.NWBHDF5IO(self.path, "w") as io:
            io.write(document)
        if self.spikes:
            with h5py.File(self.path, "r+") as file:
                first = 0
                for times in self._times_by_unit():
                    file["units/spike_times"][first : first + len(times)] = times
                    first += len(times)

    def _trial_table(self) -> Any:
        from pynwb.core import VectorData
        from pynwb.epoch import TimeIntervals

        bounds = np.arange(len(self._trials) + 1) * self._steps / STEPS_PER_SECOND
        names, numbers = zip(*self._trials, strict=True)
        columns = [
            VectorData(name="start_time", description="seconds", data=bounds[:-1]),
            VectorData(name="stop_time", description="seconds", data=bounds[1:]),
            VectorData(name="exp_name", description="the condition", data=list(names)),
            VectorData(name="trial", description="its number within the condition", data=np.array(numbers)),
        ]
        return TimeIntervals(name="trials", description="laid end to end", columns=columns)

    def _unit_table(self) -> Any:
        from pynwb import H5DataIO
        from pynwb.core import VectorData, VectorIndex
        from pynwb.misc import Units

        neurons = np.flatnonzero(self._counts)
        cells = [self.brain.cells.describe(neuron) for neuron in neurons.tolist()]
        room = H5DataIO(shape=(self.spikes,), dtype=np.float64)
        times = VectorData(name="spike_times", description="simulated, in seconds", data=room)
        index = VectorIndex(name="spike_times_index", data=np.cumsum(self._counts[neurons]), target=times)
        labels = [
            VectorData(
                name=f"cell_{key}", description=f"the cell's {key}", data=[cell[key] for cell in cells]
            )
            for key in ("type", "side")
        ]
        return Units(
            name="units",
            description="the cells that spiked, by their ids in the connectome",
            id=self.brain.cells.ids[neurons],
            columns=[times, index, *labels],
            resolution=1 / STEPS_PER_SECOND,
        )

    def _times_by_unit(self) -> Iterator[NDArray[np.float64]]:
        """Read the spill once for each batch of units, so that few spikes are in memory at a time."""
        batches = (np.cumsum(self._counts) - self._counts) // (8 * ROWS_AT_ONCE)
        for batch in np.unique(batches[self._counts > 0]):
            wanted, parts = batches == batch, []
            self._spill.seek(0)
            while len(rows := np.frombuffer(self._spill.read(ROWS_AT_ONCE * SPILLED.itemsize), SPILLED)):
                parts.append(rows[wanted[rows["neuron"]]])
            rows = np.concatenate(parts)
            yield rows["time"][np.argsort(rows["neuron"], kind="stable")]


KINDS: dict[str, type[SpikeFile]] = {".parquet": ParquetFile, ".nwb": NwbFile}


@contextmanager
def open_spike_file(
    output: str | os.PathLike[str] | None, brain: Brain, record: Mapping[str, Any], fewest_spikes: int
) -> Iterator[SpikeFile | None]:
    """The file appears whole, in place of any that was there, or not at all."""
    if output is None:
        yield None
        return
    path = Path(output)
    if not (kind := KINDS.get(path.suffix.lower())) or path.is_dir():
        raise BrainError(f"Spikes cannot be written to {path}. Give a file that ends in .parquet or .nwb.")
    if kind is NwbFile and not find_spec("pynwb"):
        raise BrainError("NWB files need pynwb. Install flyorch with its extra: pip install '.[nwb]'.")
    kind.check_room(fewest_spikes)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder, ExitStack() as stack:
        file = kind(Path(folder) / f"spikes{path.suffix.lower()}", brain, record, stack)
        yield file
        file.finish()
        file.path.replace(path)
