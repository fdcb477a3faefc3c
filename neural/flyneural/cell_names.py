"""From the words that a user has for some cells to their indices."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import Anatomy
from flyneural.brain import Brain
from flyneural.errors import BrainError
from flyneural.indices import Indices, are_indices, indices_of
from flyneural.labels import SIDES, canonical, find, name_and_side, near_matches, near_values

Cells = str | Path | int | Iterable[Any]

MOST_COMMAS = 5  # in the name of one type
DESCRIBING = ("superclass", "class", "subclass", "annotation", "transmitter")


def find_cells(brain: Brain, cells: Cells, side: str | None = None) -> NDArray[np.intp]:
    """Return ascending indices for text like "LPLC2,LC4:R", a Path of ids, ids, `Indices`, or a list of any.

    Text never names a file, so it is safe to take from a stranger.
    """
    found = np.unique(np.concatenate([np.zeros(0, np.intp), *each_of(brain, cells)]))
    if not len(found):
        raise BrainError(f"{describe_cells(cells)!r} names no cell. Give a type, an id or a file of ids.")
    if side is not None:
        found = np.intersect1d(found, on_side(brain, side))
        if not len(found):
            raise BrainError(f"No cell of {describe_cells(cells)} is on side {side}. Leave the side out.")
    return Indices(found)


def each_of(brain: Brain, cells: Cells) -> list[NDArray[np.intp]]:
    """Return the cells of each item of a list, in its order."""
    items = items_in(cells)
    if all(isinstance(one, Real | None) for one in items):
        return list(np.asarray(indices_of(items, brain.cells.ids))[:, None])
    if all(isinstance(one, str) and is_id(brain, one) for one in items):
        return list(with_ids(brain, items)[:, None])

    def found(one: Any) -> NDArray[np.intp]:
        if isinstance(one, Path):
            from flyneural.cell_files import ids_in  # it needs Arrow, which is slow to import

            return with_ids(brain, ids_in(one))
        return from_text(brain, one) if isinstance(one, str) else indices_of(one, brain.cells.ids)

    return [found(one) for one in items]


def as_text(brain: Brain, cells: Cells) -> str | tuple[str, ...]:
    """Return the same cells in their order, with ids in place of indices and files."""
    if isinstance(cells, str) or all(isinstance(one, str) for one in items_in(cells)):
        return cells if isinstance(cells, str) else tuple(items_in(cells))
    parts = zip(items_in(cells), each_of(brain, cells), strict=True)
    texts = ([one] if isinstance(one, str) else id_texts(brain, found) for one, found in parts)
    return tuple(text for each in texts for text in each)


def id_texts(brain: Brain, neurons: NDArray[np.intp]) -> Iterator[str]:
    """Yield the cells' ids. One that is also the name of a type gets a 0 in front."""
    for text in map(str, brain.cells.ids[neurons].tolist()):
        yield "0" * (text in numbered_types(brain.cells)) + text


def items_in(cells: Any) -> list[Any]:
    """Return the items of a list, an array or a column of a table, or else the one item that was given."""
    if len(getattr(cells, "shape", ())) > 1 or isinstance(cells, Mapping):
        raise BrainError(
            "A table or a dict was given in place of a list. Give its column of ids, or of rates."
        )
    if are_indices(cells) and hasattr(cells, "dtype"):
        cells = Indices(np.atleast_1d(cells))
    for method in ("to_pylist", "tolist"):
        cells = getattr(cells, method)() if hasattr(cells, method) else cells
    return list(cells) if isinstance(cells, Iterable) and not isinstance(cells, str | bytes) else [cells]


def describe_cells(cells: Cells, side: str | None = None) -> str:
    """Return a short name for results, with no local path in it."""
    items = items_in(cells)
    if all(isinstance(one, str | Path) for one in items):
        name = ",".join(one.strip() if isinstance(one, str) else one.name for one in items)
    else:
        name = "1 given cell" if (count := sum(map(np.size, items))) == 1 else f"{count:,} given cells"
    name = name if len(name) <= 80 else f"{name[:77]}..."
    return f"{name} ({SIDES.get(side.casefold(), side)})" if side else name


def on_side(brain: Brain, side: str) -> NDArray[np.intp]:
    if side.casefold() not in SIDES:
        raise BrainError(f"A side is L, R or M, not {side!r}.")
    return brain.select(side=side)


def of_type(brain: Brain, name: str) -> NDArray[np.intp] | None:
    found = find(brain.cells.columns, "type", name)
    return None if found is None else np.flatnonzero(found)


def is_id(brain: Brain, text: str) -> bool:
    """Say whether text is a number that is not the name of a type."""
    return text.isascii() and text.isdecimal() and text not in numbered_types(brain.cells)


@lru_cache(maxsize=1)
def numbered_types(cells: Anatomy) -> set[str]:
    return {name for name in cells.types if name.isdecimal()}


def from_text(brain: Brain, text: str) -> NDArray[np.intp]:
    ids, found = [], []
    for term in terms_of(brain, text):
        if is_id(brain, term) or re.fullmatch(r"[0-9]+([\s;]+[0-9]+)+", term):
            ids += re.findall("[0-9]+", term)
        else:
            found.append(from_term(brain, term))
    return np.concatenate([*found, with_ids(brain, ids)])


def terms_of(brain: Brain, text: str) -> Iterator[str]:
    """Split at commas, except within a name that the brain has, as in `DLMn a, b` or `muscle=DLM a, b`."""
    pieces, first, columns = text.split(","), 0, brain.cells.columns

    @cache
    def with_commas(column: str) -> set[str]:
        names = columns[name].names if (name := canonical(column)) in columns else ()
        return {one for one in names if "," in one}

    def is_name(part: str) -> bool:
        column, equals, value = part.partition("=")
        return value.strip() in with_commas(column) if equals else part.strip() in with_commas("type")

    while first < len(pieces):
        count = min(len(pieces) - first, MOST_COMMAS + 1)
        while count > 1:
            parts = ",".join(pieces[first : first + count]).split(":")
            if all(is_name(part) for part in parts if "," in part):
                break
            count -= 1
        if term := ",".join(pieces[first : first + count]).strip():
            yield term
        first += count


def from_term(brain: Brain, term: str) -> NDArray[np.intp]:
    """Parts that colons join must all hold."""
    if (found := of_type(brain, term)) is not None:
        return found
    name, side = name_and_side(term)
    if side and of_type(brain, name) is not None:
        term = f"{name}:{side}"
    column, _, value = map(str.strip, term.partition("="))
    if ":" in value and (labels := brain.cells.columns.get(canonical(column))) and value in labels.names:
        return brain.select(where={column: value})
    found = np.arange(brain.info.neurons)
    for position, part in enumerate(map(str.strip, term.split(":"))):
        column, equals, value = map(str.strip, part.partition("="))
        if equals:
            cells = brain.select(where={column: value})
        elif position:
            cells = on_side(brain, part)
        elif (typed := of_type(brain, part)) is not None:
            cells = typed
        elif re.fullmatch("[0-9]+", part):
            cells = from_text(brain, part)
        else:
            raise unknown_name(brain, part)
        found = np.intersect1d(found, cells)
    if not len(found):
        raise BrainError(f"No cell meets all of {term!r}. Leave a condition out.")
    return found


def conditions_like(brain: Brain, word: str) -> list[str]:
    """Return the conditions, such as class=gustatory, whose value holds the word."""
    columns, word = brain.cells.columns, word.casefold().replace("_", " ")
    values = ((name, value) for name in DESCRIBING if name in columns for value in columns[name].names)
    found = [f"{name}={value}" for name, value in values if word in value.casefold().replace("_", " ")]
    return found if len(word) > 2 else []


def unknown_name(brain: Brain, name: str) -> BrainError:
    if re.fullmatch(r"[\d.]+[eE]\+?\d+", name):
        return BrainError(f"The id {name} has lost its last digits, as in a spreadsheet. Give it whole.")
    conditions = conditions_like(brain, name)
    advice = f"As a condition, try: {', '.join(conditions[:3])}. " if conditions else ""
    near = near_values(brain.cells.columns, "type", name[:100])
    return BrainError(f"There is no type or alias {name[:100]!r} in {brain.info.label}.\n{advice}{near}")


def with_ids(brain: Brain, ids: Sequence[str] | NDArray[np.int64]) -> NDArray[np.intp]:
    known = brain.cells.ids
    if not isinstance(ids, np.ndarray):
        if long := [text for text in ids if len(text) > 19 or int(text) >> 63]:
            raise BrainError(f"{long[0][:40]} is too long for an id. Is a comma missing?")
        ids = np.array([int(text) for text in ids], np.int64)
    found = np.searchsorted(known, ids).clip(max=len(known) - 1)
    if len(unknown := ids[known[found] != ids]):
        others = f", nor are {len(unknown) - 1:,} more of the {len(ids):,} given" * (len(unknown) > 1)
        raise BrainError(
            f"The id {unknown[0]} is not in {brain.info.label}{others}.\nIds change between releases, so "
            f"look it up in this one, or use its type. {near_ids(brain, int(unknown[0]))}"
        )
    return found


def near_ids(brain: Brain, wanted: int) -> str:
    """Offer the ids with the fewest other digits, which finds a typing error and not a renamed cell."""
    ids = brain.cells.ids
    wrong = np.sum([ids // 10**digit % 10 != wanted // 10**digit % 10 for digit in range(19)], axis=0)
    near = map(brain.cells.describe, np.lexsort((np.abs(ids - wanted), wrong))[:3])
    listed = ", ".join(f"{cell['id']} ({cell['type'] or 'no type'})" for cell in near)
    return f"Near matches, by digits alone: {listed}."


def kinds_of(brain: Brain) -> NDArray[np.intp]:
    """Number the cells so that those of one type share a number. A cell with no type has its own."""
    cells = brain.cells
    return np.where(cells.type_codes > 0, cells.type_codes, len(cells.types) + np.arange(len(cells.ids)))


def kind_name(brain: Brain, kind: int) -> str:
    """Return text that `find_cells` reads back."""
    cells = brain.cells
    return cells.types[kind] if kind < len(cells.types) else str(cells.ids[kind - len(cells.types)])


class Grouping:
    """This numbers the cells by their values in some columns, as in "muscle,side", or singly by "cell"."""

    def __init__(self, brain: Brain, by: str) -> None:
        self._cells, known = brain.cells, brain.cells.columns
        self.columns = [] if by.casefold() == "cell" else [name.strip() for name in by.split(",")]
        keys: NDArray[Any] = np.arange(len(self._cells.ids)) * (not self.columns)
        valued = np.ones(len(keys), bool)
        for name in self.columns:
            if (column := canonical(name)) not in known:
                raise BrainError(f"This brain has no column {name!r}. {near_matches(name, ['cell', *known])}")
            codes = kinds_of(brain) if column == "type" else known[column].codes.astype(np.intp)
            valued &= codes > 0
            several = keys.any()  # sorting, which only that needs, would show in a command's time
            keys = np.unique(keys * (codes.max() + 1) + codes, return_inverse=True)[1] if several else codes
        self.codes, self.sizes = keys, np.bincount(keys)
        self._members = np.zeros(len(self.sizes), np.intp)
        self._members[keys] = np.arange(len(keys))
        self.named = np.flatnonzero(valued)
        """These are the cells that have a value in each column. A cell with no type goes by its id."""

    def count(self, neurons: NDArray[Any]) -> NDArray[np.intp]:
        return np.bincount(self.codes[neurons], minlength=len(self.sizes))

    def _value(self, name: str, code: int) -> str:
        labels, cell = self._cells.columns[canonical(name)], self._members[code]
        return labels.names[labels.codes[cell]] or str(self._cells.ids[cell]) * (canonical(name) == "type")

    def labels(self, codes: NDArray[np.intp]) -> dict[str, NDArray[Any]]:
        return {name: np.array([self._value(name, code) for code in codes], object) for name in self.columns}

    def name(self, code: int) -> str:
        values = [self._value(name, code) or "(none)" for name in self.columns]
        return ":".join(values) or str(self._cells.ids[code])
