"""Cells by any name that `flyorch cells` takes, and what a brain lacks."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, BrainError
from flyneural.cell_names import conditions_like, kind_name, kinds_of
from flyneural.labels import name_and_side, names_in
from flyorch.lab.results import invalid
from flyorch.text import one_line

MOST_CELLS = 6_000
NO_NERVE_CORD = (
    "This brain has no nerve cord, and so no leg or wing motor neurons. The lab reads descending neurons "
    "instead, whose rate is a command and not a movement."
)
NICKNAMES = {
    r"giant[ -]fib(?:er|re)s?|GFs?": "DNp01",
    r"moonwalkers?": "MDN",
    r"kenyon[ -]cells?|KCs?": "KC*",
    r"DLMns?": "DLMn*",
}
Side = Literal["left", "right", "both"]


def neurons_named(brain: Brain, field: str, cells: str, side: Side = "both") -> list[int]:
    """Return the cells that a tool's field names, or refuse that field."""
    cure = "find_cells looks names up."
    try:
        neurons = flyneural.find_cells(brain, cells, None if side == "both" else side)
    except BrainError as error:
        message = one_line(str(error).replace(brain.info.label, "this brain"), 300)
        raise invalid(field, message, cure=cure) from None
    if len(neurons) > MOST_CELLS:
        message = f"{field} is {len(neurons):,} cells, and the lab takes {MOST_CELLS:,}. Name fewer."
        raise invalid(field, message, cure=cure)
    return list(np.asarray(neurons).tolist())


def neurons_in(brain: Brain, *names: str | None) -> set[int]:
    """Return the cells of these names, passing over a name that the brain lacks."""
    return {neuron for name in names if name for neuron in _found(brain, name)}


@lru_cache(maxsize=256)  # a name that is absent is slow, as its error looks for near matches
def _found(brain: Brain, name: str) -> list[int]:
    try:
        return list(np.asarray(flyneural.find_cells(brain, name)).tolist())
    except BrainError:
        return []


def first_present(brain: Brain, names: Iterable[str]) -> str | None:
    return next((name for name in names if neurons_in(brain, name)), None)


def name_of(brain: Brain, neurons: Sequence[int]) -> str:
    """Return text that names exactly these cells: by type if it can, and otherwise by id."""
    types = [kind_name(brain, kind) for kind in np.unique(kinds_of(brain)[list(neurons)]).tolist()]
    for side in ("", ":L", ":R"):
        if neurons_in(brain, name := ",".join(one + side for one in types)) == set(neurons):
            return name
    return ",".join(str(brain.cells.ids[neuron]) for neuron in neurons)


def sides_of(brain: Brain, neurons: Sequence[int]) -> str:
    """Return a letter for each neuron: L, R, M or ?."""
    return "".join(brain.cells.sides[code] or "?" for code in brain.cells.side_codes[list(neurons)])


def names_like(brain: Brain, query: str) -> list[str]:
    """Return nicknames, then types and aliases that hold the query, then conditions like class=gustatory."""
    word = query.casefold()
    nicknamed = [name for one, name in NICKNAMES.items() if re.fullmatch(one, word, re.I)]
    names = [name for name in names_in(brain.cells.columns, "type") if word in name.casefold()]
    names.sort(key=lambda name: (not name.casefold().startswith(word), len(name), name))
    found = [*(name for name in nicknamed if neurons_in(brain, name)), *names, *conditions_like(brain, word)]
    name, side = name_and_side(query)
    if side and not found:
        whole = names_like(brain, name)
        return [f"{one}:{side}" for one in whole if side in sides_of(brain, _found(brain, one))]
    return found


def of_superclass(brain: Brain, *words: str) -> NDArray[np.bool_]:
    names = enumerate(brain.cells.superclasses)
    codes = [code for code, name in names if any(word in name.casefold() for word in words)]
    return np.isin(brain.cells.superclass_codes, codes)


def short_label(brain: Brain) -> str:
    """Return the brain's label for a tool's result. Its weight scale is never cut off."""
    return one_line(brain.unscaled_label, 70) + brain.info.label.removeprefix(brain.unscaled_label)


def missing(brain: Brain) -> str | None:
    has_cord = of_superclass(brain, "vnc").any() or neurons_in(brain, "TTMn")
    return NO_NERVE_CORD if of_superclass(brain, "descending").any() and not has_cord else None
