"""A user's small files about cells: their ids, rates, spike times, groups and outcomes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from flyneural.connectome.layouts import NEURON_COLUMNS, UNNAMED, recognise
from flyneural.connectome.sources import Column, Source, is_text
from flyneural.connectome.tables import TextTable, open_table
from flyneural.errors import BrainError

ID_COLUMN = {"id": (*NEURON_COLUMNS["id"], "flywire_id", "flyid")}
CELLS_COLUMN = {"cells": (*ID_COLUMN["id"], "cells", "cell", "type", "cell_type")}
GROUP_COLUMN = {"group": ("group", "group_name", "name", "line", "label")}
MOST_FILE_BYTES = 100 * 10**6
ANSWERS = dict.fromkeys(("yes", "y", "true"), "1") | dict.fromkeys(("no", "n", "false"), "0")


def ids_in(path: Path) -> NDArray[np.int64]:
    """Read a table's column of ids, or text that holds nothing but ids."""
    table = open_table(path, MOST_FILE_BYTES, lambda names: bool(recognise(names, ID_COLUMN, {})))
    if isinstance(table, TextTable) and not (recognise(table.names, ID_COLUMN, {}) and len(table.names) > 1):
        return listed_ids(table)
    return np.concatenate([batch["id"].whole_numbers() for batch in columns_in(path, ID_COLUMN)])


def listed_ids(table: TextTable) -> NDArray[np.int64]:
    """Lines before the first id are a title or a header."""
    with table.opened() as (file, _):
        text = file.read(MOST_FILE_BYTES)
        if file.read(1):
            raise table.too_large()
    words: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        found = re.findall(r"""[^\s,;|"'=\[\]]+""", line.partition("#")[0])
        strange = [word for word in found if not re.fullmatch(r"[0-9][0-9.eE+]*", word)]
        if not strange:
            words += found
        elif found[0] in strange and (not words or recognise(found, ID_COLUMN, {})):
            continue
        else:
            raise BrainError(
                f"{table.path}, line {number}: {strange[0][:40]!r} is not an id. "
                "Give ids alone, or a table with a column named id or root_id."
            )
    if not words:
        raise BrainError(f"{table.path} holds no id. Give ids alone, or a table with a column named id.")
    return Column(table, 0, pa.array(words)).whole_numbers()


def columns_in(
    path: Path, needed: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
) -> Iterator[dict[str, Column]]:
    """Yield batches of a table's columns, which are given with their spellings."""
    known, empty = {**needed, **(optional or {})}, True
    for batch in Source(path, MOST_FILE_BYTES, known, list(needed), {}, "Rename a column.").batches():
        empty = False
        yield batch
    if empty:
        raise BrainError(f"{path} has a header and no rows. Fill it in.")


def filled(column: Column) -> Column:
    if column.values.null_count:
        column.refuse(None, "is not allowed here. Fill it in, or delete the row")
    return column


def cells_in(column: Column) -> list[str]:
    """Return a column of ids or of names as text that `find_cells` reads."""
    if recognise([column.table.names[column.position]], ID_COLUMN, {}):
        return list(map(str, column.whole_numbers().tolist()))
    return names_in(column)


def rates_in(path: Path) -> tuple[list[str], list[float]]:
    """Read cells, and a rate for each."""
    cells, rates = [], []
    for batch in columns_in(path, {**CELLS_COLUMN, "hz": ("hz", "hertz", "rate_hz", "rate")}):
        cells += cells_in(batch["cells"])
        rates += filled(batch["hz"]).decimals().tolist()
    return cells, rates


def spike_times_in(path: Path) -> dict[str, list[float]]:
    """Read each cell's milliseconds. The column `t` has seconds, as in a file of spikes."""
    times, trials = defaultdict[str, list[float]](list), set[Any]()
    needed = {**CELLS_COLUMN, "time": ("time_ms", "ms", "time_s", "t")}
    for batch in columns_in(path, needed, {"trial": ("trial",), "exp_name": ("exp_name",)}):
        time = filled(batch["time"])
        factor = 1 if recognise([time.table.names[time.position]], {"ms": needed["time"][:2]}, {}) else 1000
        for cell, milliseconds in zip(cells_in(batch["cells"]), time.decimals() * factor, strict=True):
            times[cell].append(float(milliseconds))
        labels = [batch[name].values.to_pylist() for name in ("trial", "exp_name") if name in batch]
        trials.update(zip(*labels, strict=True))
    if len(trials) > 1:
        raise BrainError(
            f"{path} holds {len(trials):,} trials, and every trial gets the same times. Keep one."
        )
    return times


def names_in(column: Column) -> list[str]:
    return [unicodedata.normalize("NFC", str(name)) for name in filled(column).values.to_pylist()]


def groups_in(path: Path) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for batch in columns_in(path, {**GROUP_COLUMN, **CELLS_COLUMN}):
        for name, cells in zip(names_in(batch["group"]), cells_in(batch["cells"]), strict=True):
            groups[name].append(cells)
    return groups


def outcomes_in(path: Path, column: str | None) -> tuple[str, dict[str, float]]:
    """Return the column that was read, by default `outcome` or the first, and each group's value in it."""
    names = open_table(
        path, MOST_FILE_BYTES, lambda names: len(names) > 1 and bool(recognise(names, GROUP_COLUMN, {}))
    ).names
    group = recognise(names, GROUP_COLUMN, {}).get("group")
    others = [name for at, name in enumerate(names) if at != group and name not in UNNAMED]
    outcomes: dict[str, float] = {}
    for batch in columns_in(
        path, {**GROUP_COLUMN, "outcome": [column] if column else ["outcome", *others[:1]]}
    ):
        if is_text((read := batch["outcome"]).values):
            texts = [one and ANSWERS.get(one.casefold(), one.rstrip("% ")) for one in read.values.to_pylist()]
            read = replace(read, values=pa.array(texts, pa.string()))
        for name, number in zip(names_in(batch["group"]), read.decimals().tolist(), strict=True):
            if name in outcomes:
                batch["group"].refuse(name, "has two outcomes. Keep one row for each group")
            outcomes[name] = number
    return read.table.names[read.position], outcomes
