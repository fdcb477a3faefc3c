"""A connectome's files as cells and rows of edges."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from flyneural.connectome.cells import Cells
from flyneural.connectome.graph import MOST_UNMATCHED, IdIndex, Rows
from flyneural.connectome.layouts import EDGE_COLUMNS, NEURON_COLUMNS, recognise
from flyneural.connectome.profile import Profile
from flyneural.connectome.sources import Column, Source
from flyneural.errors import BrainError, warn
from flyneural.labels import NO_TRANSMITTER, TRANSMITTERS, VERIFIED, Labels, near_matches, spelled
from flyneural.progress import OnStage

MOST_NEURON_BYTES = 2 * 10**9
MOST_EDGE_BYTES = 20 * 10**9
MOST_NEURON_ROWS = 20_000_000
NUMERIC = ("id", "position", "x", "y", "z", "hex1", "hex2")
INSTANCE_SIDE = re.compile(r".*_([LR])(?![A-Za-z0-9])")  # as in the hemibrain's DNp01(GF)_R


def open_edges(path: Path, profile: Profile) -> Source:
    required = ["pre", "post", "weight", *(["sign"] if "sign" in profile.columns else [])]
    return Source(path, MOST_EDGE_BYTES, EDGE_COLUMNS, required, profile.columns)


def read_edges(source: Source, on_stage: OnStage) -> Iterator[Rows]:
    for batch in source.batches(on_stage):
        pre, post = batch["pre"].whole_numbers(), batch["post"].whole_numbers()
        weight = batch["weight"].whole_numbers(ids=False)
        yield pre, post, weight * batch["sign"].signs() if "sign" in batch else weight


def open_neurons(paths: Sequence[Path], profile: Profile) -> list[Source]:
    sources = [Source(path, MOST_NEURON_BYTES, NEURON_COLUMNS, ["id"], profile.columns) for path in paths]
    for column, name in profile.columns.items():
        if column not in NEURON_COLUMNS and column not in EDGE_COLUMNS:
            meanings = near_matches(column, [*NEURON_COLUMNS, *EDGE_COLUMNS])
            raise BrainError(f"The profile's [columns] has the unknown key {column!r}. {meanings}")
        if column in NEURON_COLUMNS and not any(column in source.columns for source in sources):
            near = near_matches(name, [name for source in sources for name in source.table.names])
            raise BrainError(f"The neuron table has no column {name!r}. {near}")
    for source in sources:
        source.annotate(NEURON_COLUMNS, NUMERIC)
    return sources


def open_exactly(paths: Sequence[Path], schemas: Sequence[Mapping[str, str]]) -> list[Source]:
    """Open tables of neurons whose schemas are known. The first one's other columns are kept."""
    sources = [
        Source(path, MOST_NEURON_BYTES, dict.fromkeys(columns, ()), list(columns), columns)
        for path, columns in zip(paths, schemas, strict=True)
    ]
    sources[0].annotate(NEURON_COLUMNS, NUMERIC)
    return sources


def read_cells(sources: Sequence[Source], profile: Profile, on_stage: OnStage) -> Cells:
    """The first table lists the neurons. Later ones add the columns that it lacks, joined by id."""
    rows: NDArray[np.intp]
    labels: dict[str, Labels] = {}
    numbers: dict[str, NDArray[np.float64]] = {}
    for source in sources:
        columns = read_whole(source, on_stage)
        own_ids = columns["id"].whole_numbers()
        if source is sources[0]:
            ids, rows = own_ids, np.arange(len(own_ids))
        else:
            rows = joined_rows(ids, own_ids, (sources[0].table.path, source.table.path), profile)
        for name in source.columns:
            column = columns[name]
            try:
                if name not in NUMERIC:
                    labels.setdefault(name, labels_of(column, name).take(rows))
                elif name != "id":
                    parsed = column.points() if name == "position" else column.decimals()
                    numbers.setdefault(name, np.concatenate([parsed, parsed[:1] * np.nan])[rows])
            except (pa.ArrowException, TypeError, ValueError):
                column.refuse(column.values.drop_null()[0].as_py(), f"cannot be read as {name}")
        for name in source.annotations.keys() - labels.keys():
            with suppress(pa.ArrowException):  # lists and binary data are no text to select by
                labels[name] = labels_of(columns[name], name).take(rows)
    if (verified := labels.pop(VERIFIED, None)) and "transmitter" not in profile.columns:
        labels["transmitter"] = labels.get("transmitter", verified).replaced(_stated(verified), verified)
    if "instance" in labels and not any(labels[n].codes.any() for n in ("side", "root_side") if n in labels):
        sides = [found[1] if (found := INSTANCE_SIDE.match(one)) else "" for one in labels["instance"].names]
        labels["side"] = Labels.coded(sides, labels["instance"].codes)

    def stacked(*names: str) -> NDArray[np.float64]:
        return np.stack([numbers.get(name, np.full(len(ids), np.nan)) for name in names], axis=1)

    return Cells(ids, labels, numbers.get("position", stacked("x", "y", "z")), stacked("hex1", "hex2"))


def with_transmitters(cells: Cells, edges: Source, profile: Profile) -> Cells:
    """Find transmitters under any column's name. Unless they are found, no hint of signs may go unread."""
    if "sign" in edges.columns or profile.gives_signs or _stated(cells.text("transmitter")).any():
        return cells
    for column, labels in cells.labels.items():
        read = Labels.coded([spelled("transmitter", name) for name in labels.names], labels.codes)
        known = np.isin(read.names, list(TRANSMITTERS))[read.codes]
        if column not in NEURON_COLUMNS and "gaba" in read.names and 2 * known.sum() > _stated(read).sum():
            warn(f"The transmitters were taken from the column {column}.")
            return replace(cells, labels={**cells.labels, "transmitter": read})
    problem = "The neurons have no transmitters, so all would excite."
    if column := next((name for name in ("sign", "excitatory") if name in cells.labels), ""):
        raise BrainError(f'{problem} For their own signs, give a profile signs.inhibitory.{column} = "-1".')
    if "transmitter" in recognise(edges.table.names, NEURON_COLUMNS, {}):
        raise BrainError(
            f"{problem} Those of edges are not read. Add a table with each neuron's, such as Codex's "
            "neurons. If all should excite, give a profile signs.inhibitory = []."
        )
    return cells


def _stated(transmitters: Labels) -> NDArray[np.bool_]:
    return np.isin(transmitters.names, NO_TRANSMITTER, invert=True).take(transmitters.codes)


def joined_rows(
    ids: NDArray[np.int64], own_ids: NDArray[np.int64], paths: tuple[Path, Path], profile: Profile
) -> NDArray[np.intp]:
    """Return each neuron's first row in a further table, or -1."""
    distinct, firsts = np.unique(own_ids, return_index=True)
    rows = np.append(firsts, -1)[IdIndex(distinct).find(ids)]
    strangers = len(distinct) - np.count_nonzero(rows >= 0)
    if (rows < 0).all():
        raise BrainError(f"{paths[1]} has no id of {paths[0]}. Check both.")
    if profile.neurons.complete and strangers > MOST_UNMATCHED * len(distinct):
        raise BrainError(
            f"{strangers:,} of the {len(distinct):,} ids in {paths[1]} are not in {paths[0]}. "
            "Take all the tables from one release."
        )
    return rows


def read_whole(source: Source, on_stage: OnStage) -> dict[str, Column]:
    path, batches, rows = source.table.path, [], 0
    for batch in source.batches(on_stage):
        batches.append(batch)
        if (rows := rows + len(batch["id"].values)) > MOST_NEURON_ROWS:
            raise BrainError(f"{path} has over {MOST_NEURON_ROWS:,} rows, the limit for neurons.")
    if not batches:
        raise BrainError(f"{path} has a header and no rows. Give a row for each neuron.")
    return {
        name: replace(column, values=pa.concat_arrays([batch[name].values for batch in batches]))
        for name, column in batches[0].items()
    }


def labels_of(column: Column, name: str) -> Labels:
    encoded = column.values.cast(pa.string()).fill_null("").dictionary_encode()
    names = [spelled(name, text) for text in encoded.dictionary.to_pylist()]
    labels = Labels.coded(names, encoded.indices.to_numpy())
    if name == "side" and len(strange := column.values.filter(pa.array(labels.codes == 0)).drop_null()):
        warn(
            f"{column.table.path}: {len(strange):,} rows have a side such as {strange[0].as_py()!r} "
            "that is not left, right or middle. It counts as unknown."
        )
    return labels
