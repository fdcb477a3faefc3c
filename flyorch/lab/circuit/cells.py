"""Cells by any name that `flyorch cells` takes: finding them, naming them, and what a brain lacks."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, BrainError
from flyneural.cell_names import DESCRIBING, describe_cells, kind_name, kinds_of
from flyneural.labels import ALIASES, aliases_in, near_matches
from flyorch.lab.circuit.catalogue import NICKNAMES, group_of
from flyorch.lab.circuit.views import CellGroup, CellRole
from flyorch.lab.results import ToolError
from flyorch.text import one_line

NEURON_MODEL: Literal["shiu"] = "shiu"  # the default of `flyorch stimulate`, so that their rates agree
MOST_CELLS = 6_000
NO_NERVE_CORD = (
    "This brain has no nerve cord, and so no leg or wing motor neurons. The lab reads descending neurons "
    "instead, whose rate is a command and not a movement."
)


def neurons_named(brain: Brain, field: str, cells: str) -> NDArray[np.intp]:
    def refuse(message: str) -> ToolError:
        hint = "Nothing was changed. find_cells looks names up."
        return ToolError("invalid_input", one_line(message, 300), field=field, hint=hint)

    try:
        neurons = flyneural.find_cells(brain, cells)
    except BrainError as error:
        raise refuse(str(error).replace(brain.info.label, "this brain")) from None
    if len(neurons) > MOST_CELLS:
        raise refuse(f"The {field} is {len(neurons):,} cells, and the lab takes {MOST_CELLS:,}. Name fewer.")
    return neurons


def group_named(brain: Brain, role: CellRole, cells: str) -> CellGroup:
    return group_of(brain.cells, describe_cells(cells), role, neurons_named(brain, role, cells))


def neurons_in(brain: Brain, *names: str | None) -> set[int]:
    """Return the cells of these names, passing over a name that the brain lacks."""
    return {neuron for name in names if name for neuron in _found(brain, name)}


@lru_cache(maxsize=256)  # a name that is absent is slow, as its error looks for near matches
def _found(brain: Brain, name: str) -> list[int]:
    try:
        return list(flyneural.find_cells(brain, name).tolist())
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


def every_name(brain: Brain) -> list[str]:
    """Return the brain's types, and then their aliases."""
    aliases = brain.cells.columns.get(ALIASES)
    others = [alias for text in (aliases.names if aliases else ()) for alias in aliases_in(text)]
    return [name for name in dict.fromkeys([*brain.cells.types, *others]) if name]


def near_names(brain: Brain, name: str) -> str:
    """Return a sentence that offers similar names, or "" if there are none."""
    offer = near_matches(name[:60], every_name(brain))
    return one_line(offer, 150) if offer.startswith("Near") else ""


def names_like(brain: Brain, query: str) -> list[str]:
    """Return nicknames, then types and aliases that hold the query, then conditions like class=gustatory."""
    word, columns = query.casefold(), brain.cells.columns
    nicknamed = [
        first_present(brain, names) for one, names in NICKNAMES.items() if re.fullmatch(one, word, re.I)
    ]
    names = [name for name in every_name(brain) if word in name.casefold()]
    conditions = [
        f"{column}={value}"
        for column in DESCRIBING
        for value in (columns[column].names if column in columns and len(word) > 2 else ())
        if word in value.casefold().replace("_", " ") or word in value.casefold()
    ]
    names.sort(key=lambda name: (not name.casefold().startswith(word), len(name), name))
    return [*filter(None, nicknamed), *names, *conditions]


def of_superclass(brain: Brain, *words: str) -> NDArray[np.bool_]:
    codes = [
        code for code, name in enumerate(brain.cells.superclasses) if any(w in name.casefold() for w in words)
    ]
    return np.isin(brain.cells.superclass_codes, codes)


def missing(brain: Brain) -> str | None:
    has_cord = of_superclass(brain, "vnc").any() or neurons_in(brain, "TTMn")
    return NO_NERVE_CORD if of_superclass(brain, "descending").any() and not has_cord else None
