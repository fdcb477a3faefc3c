"""Spikes on their way to a Parquet or NWB file, a few trials at a time."""

import json
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.errors import BrainError
from flyneural.experiments.results import OnSpikes, Spikes
from flyneural.experiments.tables import METADATA_KEY, drafted
from flyneural.model import STEPS_PER_SECOND

ROWS_AT_ONCE = 1 << 19
SHIU_COLUMNS = pa.schema(
    [("t", pa.float64()), ("trial", pa.int64()), ("flywire_id", pa.int64()), ("exp_name", pa.string())]
)
SPILLED = np.dtype([("time", "<f8"), ("neuron", "<u4")])
MOST_SPIKES = {".parquet": 500_000_000, ".nwb": 100_000_000}

Record = Callable[[], Mapping[str, Any]]
"""This gives the experiment's record, which says what ran away once the last trial is done."""


@contextmanager
def parquet_file(path: Path, brain: Brain, record: Record) -> Iterator[OnSpikes]:
    schema, waiting, rows = SHIU_COLUMNS, [], 0

    def write(name: str, trial: int, spikes: Spikes) -> None:
        nonlocal rows
        for first in range(0, len(spikes.steps), ROWS_AT_ONCE):
            steps, neurons = (column[first : first + ROWS_AT_ONCE] for column in spikes)
            times, ids = steps / STEPS_PER_SECOND, brain.cells.ids[neurons]
            columns = [times, np.full(len(ids), trial, np.int64), ids, pa.repeat(name, len(ids))]
            waiting.append(pa.record_batch(columns, schema))
            if (rows := rows + len(ids)) >= ROWS_AT_ONCE:
                writer.write_table(pa.Table.from_batches(waiting, schema))
                waiting[:], rows = [], 0

    with pyarrow.parquet.ParquetWriter(path, schema, store_schema=False) as writer:
        yield write
        writer.write_table(pa.Table.from_batches(waiting, schema))
        writer.add_key_value_metadata({METADATA_KEY: json.dumps(record())})


@contextmanager
def nwb_file(path: Path, brain: Brain, record: Record) -> Iterator[OnSpikes]:
    """NWB keeps a unit's spikes together, on one clock. So they wait on the disk to be sorted."""
    counts, trials = np.zeros(brain.info.neurons, np.int64), list[tuple[str, int]]()
    steps = record()["milliseconds"] * STEPS_PER_SECOND // 1000

    def write(name: str, trial: int, spikes: Spikes) -> None:
        rows = np.empty(len(spikes.steps), SPILLED)
        rows["time"] = (spikes.steps.astype(np.int64) + len(trials) * steps) / STEPS_PER_SECOND
        rows["neuron"] = spikes.neurons
        spill.write(rows.data)
        counts[:] += np.bincount(spikes.neurons, minlength=len(counts))
        trials.append((name, trial))

    with path.with_name("spill").open("w+b") as spill:
        yield write

        import h5py
        import pynwb

        document = pynwb.NWBFile(
            session_description=f"Spikes simulated by flyorch on {brain.info.label}, "
            f"with the neuron model {record()['neuron_model']}. Each trial starts from rest.",
            identifier=str(uuid.uuid4()),
            session_start_time=datetime.now(UTC),
            notes=json.dumps(record()),
            trials=trial_table(trials, steps),
            units=unit_table(brain, counts) if counts.any() else None,
        )
        with pynwb.NWBHDF5IO(path, "w") as io:
            io.write(document)
        with h5py.File(path, "r+") as file:
            first = 0
            for times in times_by_unit(spill, counts):
                file["units/spike_times"][first : first + len(times)] = times
                first += len(times)


def trial_table(trials: Sequence[tuple[str, int]], steps: int) -> Any:
    from pynwb.core import VectorData
    from pynwb.epoch import TimeIntervals

    bounds = np.arange(len(trials) + 1) * steps / STEPS_PER_SECOND
    names, numbers = zip(*trials, strict=True)
    columns = [
        VectorData(name="start_time", description="seconds", data=bounds[:-1]),
        VectorData(name="stop_time", description="seconds", data=bounds[1:]),
        VectorData(name="exp_name", description="the condition", data=list(names)),
        VectorData(name="trial", description="its number within the condition", data=np.array(numbers)),
    ]
    return TimeIntervals(name="trials", description="laid end to end", columns=columns)


def unit_table(brain: Brain, counts: NDArray[np.int64]) -> Any:
    from pynwb import H5DataIO
    from pynwb.core import VectorData, VectorIndex
    from pynwb.misc import Units

    neurons = np.flatnonzero(counts)
    cells = [brain.cells.describe(neuron) for neuron in neurons.tolist()]
    room = H5DataIO(shape=(int(counts.sum()),), dtype=np.float64)
    times = VectorData(name="spike_times", description="simulated, in seconds", data=room)
    index = VectorIndex(name="spike_times_index", data=np.cumsum(counts[neurons]), target=times)
    labels = [
        VectorData(name=f"cell_{key}", description=f"the cell's {key}", data=[cell[key] for cell in cells])
        for key in ("type", "side")
    ]
    return Units(
        name="units",
        description="the cells that spiked, by their ids in the connectome",
        id=brain.cells.ids[neurons],
        columns=[times, index, *labels],
        resolution=1 / STEPS_PER_SECOND,
    )


def times_by_unit(spill: IO[bytes], counts: NDArray[np.int64]) -> Iterator[NDArray[np.float64]]:
    """Read the spill once for each batch of units, so that few spikes are in memory at a time."""
    batches = (np.cumsum(counts) - counts) // (8 * ROWS_AT_ONCE)
    for batch in np.unique(batches[counts > 0]):
        wanted, parts = batches == batch, []
        spill.seek(0)
        while len(rows := np.frombuffer(spill.read(ROWS_AT_ONCE * SPILLED.itemsize), SPILLED)):
            parts.append(rows[wanted[rows["neuron"]]])
        rows = np.concatenate(parts)
        yield rows["time"][np.argsort(rows["neuron"], kind="stable")]


@contextmanager
def open_spike_file(path: Path, brain: Brain, record: Record, fewest: int) -> Iterator[OnSpikes]:
    """The file appears whole, in place of any that was there, or not at all."""
    suffix, trials, total, earlier = path.suffix.lower(), record()["trials"], 0, 0
    if suffix not in MOST_SPIKES or path.is_dir():
        raise BrainError(f"Spikes cannot be written to {path}. Give a file that ends in .parquet or .nwb.")
    if suffix == ".nwb" and not find_spec("pynwb"):
        raise BrainError("NWB files need pynwb. Install flyorch with its extra: pip install '.[nwb]'.")

    def check_room(spikes: int) -> None:
        if spikes > (most := MOST_SPIKES[suffix]):
            raise BrainError(
                f"The file would hold about {spikes:,} spikes or more, and the limit is {most:,}. "
                "Ask for fewer or shorter trials, or leave the output out."
            )

    def add(name: str, trial: int, spikes: Spikes) -> None:
        """Refuse as soon as a condition's trials so far show that the rest will not fit."""
        nonlocal total, earlier
        earlier = earlier if trial else total
        total += len(spikes.steps)
        check_room(earlier + (total - earlier) * trials // (trial + 1))
        write(name, trial, spikes)

    check_room(fewest)
    with (
        drafted(path) as draft,
        (nwb_file if suffix == ".nwb" else parquet_file)(draft, brain, record) as write,
    ):
        yield add
