"""A connectome's files as cells and rows of edges."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from flyneural.connectome.cells import Cells, Labels
from flyneural.connectome.columns import EDGE_COLUMNS, NEURON_COLUMNS, canonical
from flyneural.connectome.graph import Rows
from flyneural.connectome.ids import IdIndex
from flyneural.connectome.profile import Profile
from flyneural.connectome.progress import Progress
from flyneural.connectome.sources import Source
from flyneural.connectome.values import decimals, points, refuse, whole_numbers
from flyneural.errors import BrainError
from flyneural.patterns import near_matches

MOST_NEURON_BYTES = 2 * 10**9
MOST_EDGE_BYTES = 20 * 10**9
MOST_NEURON_ROWS = 20_000_000
NUMERIC = ("id", "position", "x", "y", "z", "hex1", "hex2")


def open_edges(path: Path, profile: Profile) -> Source:
    return Source(path, MOST_EDGE_BYTES, EDGE_COLUMNS, list(EDGE_COLUMNS), profile.columns)


def read_edges(source: Source, progress: Progress) -> Iterator[Rows]:
    for batch in source.batches(progress):
        pre, post, weight = (
            whole_numbers(source.table, source.columns[name], batch[name], ids=name != "weight")
            for name in EDGE_COLUMNS
        )
        yield pre, post, weight


def open_neurons(paths: Sequence[Path], profile: Profile) -> list[Source]:
    others = sorted(columns_used(profile.model_dump()) - set(NEURON_COLUMNS))
    known = {**NEURON_COLUMNS, **{name: (name,) for name in others}}
    sources = [Source(path, MOST_NEURON_BYTES, known, ["id"], profile.columns) for path in paths]
    check_chosen_columns(profile, sources)
    return sources


def open_exactly(path: Path, columns: Mapping[str, str]) -> Source:
    """A table of neurons whose schema is known."""
    return Source(path, MOST_NEURON_BYTES, dict.fromkeys(columns, ()), list(columns), columns)


def read_cells(sources: Sequence[Source], profile: Profile, progress: Progress) -> Cells:
    """The first table lists the neurons. Later ones add the columns that it lacks, joined by id."""
    ids: NDArray[np.int64] = np.zeros(0, np.int64)
    rows: NDArray[np.intp]
    labels: dict[str, Labels] = {}
    numbers: dict[str, NDArray[np.float64]] = {}
    for source in sources:
        columns = read_whole(source, progress)
        own_ids = whole_numbers(source.table, source.columns["id"], columns["id"], ids=True)
        if source is sources[0]:
            ids, rows = own_ids, np.arange(len(own_ids))
        else:
            distinct, firsts = np.unique(own_ids, return_index=True)
            rows = np.append(firsts, -1)[IdIndex(distinct).find(ids)]
            if (rows < 0).all():
                raise BrainError(f"{source.table.path} has no id of {sources[0].table.path}. Check both.")
        for name, values in columns.items():
            position = source.columns[name]
            try:
                if name not in NUMERIC:
                    labels.setdefault(name, text_column(source, name, values, progress).take(rows))
                elif name != "id":
                    parsed = (points if name == "position" else decimals)(source.table, position, values)
                    numbers.setdefault(name, np.concatenate([parsed, parsed[:1] * np.nan])[rows])
            except (pa.ArrowException, TypeError, ValueError):
                refuse(source.table, position, values.drop_null()[0].as_py(), f"cannot be read as {name}")
    if "id" in columns_used(profile.model_dump()):
        labels["id"] = Labels.of(pa.array(ids), "id")

    def stacked(*names: str) -> NDArray[np.float64]:
        return np.stack([numbers.get(name, np.full(len(ids), np.nan)) for name in names], axis=1)

    return Cells(ids, labels, numbers.get("position", stacked("x", "y", "z")), stacked("hex1", "hex2"))


def read_whole(source: Source, progress: Progress) -> dict[str, pa.Array]:
    batches, rows = [], 0
    for batch in source.batches(progress):
        batches.append(batch)
        rows += len(batch["id"])
        if rows > MOST_NEURON_ROWS:
            raise BrainError(
                f"{source.table.path} has over {MOST_NEURON_ROWS:,} rows, the limit for neurons."
            )
    if not batches:
        raise BrainError(f"{source.table.path} has a header and no rows. Give a row for each neuron.")
    return {name: pa.concat_arrays([batch[name] for batch in batches]) for name in source.columns}


def text_column(source: Source, name: str, values: pa.Array, progress: Progress) -> Labels:
    labels = Labels.of(values, name)
    if name == "side":
        strange = values.filter(pa.array(labels.codes == 0)).drop_null()
        if len(strange):
            progress.warn(
                f"{source.table.path}: {len(strange):,} rows have a side such as {strange[0].as_py()!r} "
                "that is not left, right or middle. It counts as unknown."
            )
    return labels


def columns_used(section: Any) -> set[str]:
    """The columns that a profile's populations and requirements name."""
    if isinstance(section, list):
        return set().union(*map(columns_used, section))
    if not isinstance(section, dict):
        return set()
    used = set()
    for key, value in section.items():
        if isinstance(value, list) and value and isinstance(value[0], str):
            used |= set(map(canonical, value if key == "require" else [key]))
        used |= columns_used(value)
    return used


def check_chosen_columns(profile: Profile, sources: Sequence[Source]) -> None:
    names = [name for source in sources for name in source.table.names]
    for column, name in profile.columns.items():
        if column not in NEURON_COLUMNS and column not in EDGE_COLUMNS:
            meanings = near_matches(column, [*NEURON_COLUMNS, *EDGE_COLUMNS])
            raise BrainError(f"The profile's [columns] has the unknown key {column!r}. {meanings}")
        if column in NEURON_COLUMNS and not any(column in source.columns for source in sources):
            raise BrainError(f"The neuron table has no column {name!r}. {near_matches(name, names)}")
