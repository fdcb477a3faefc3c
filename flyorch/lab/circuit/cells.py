"""Cells by any name that `flyorch cells` takes, what a brain lacks, and the wiring between cells."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, BrainError
from flyneural.cell_names import DESCRIBING, describe_cells, kind_name, kinds_of
from flyneural.labels import ALIASES, aliases_in, near_matches
from flyorch.lab.circuit.catalogue import NICKNAMES, group_of, type_name
from flyorch.lab.circuit.views import CellGroup, CellRole, PathStep, TracedPath
from flyorch.lab.results import invalid
from flyorch.text import one_line

NEURON_MODEL: Literal["shiu"] = "shiu"  # the default of `flyorch stimulate`, so that their rates agree
MOST_CELLS = 6_000
LOOK_IT_UP = "find_cells looks names up."
NO_NERVE_CORD = (
    "This brain has no nerve cord, and so no leg or wing motor neurons. The lab reads descending neurons "
    "instead, whose rate is a command and not a movement."
)
MOST_HOPS = 3
BEAM = 2000  # the cells from which each hop goes on
FOLLOWS = 162  # the synapses that make a resting cell follow one spike
SLICE = 1 << 20
SIGNS: dict[int, Literal["excitatory", "inhibitory", "modulatory"]] = {
    1: "excitatory",
    -1: "inhibitory",
    0: "modulatory",
}


def neurons_named(brain: Brain, field: str, cells: str) -> NDArray[np.intp]:
    try:
        neurons = flyneural.find_cells(brain, cells)
    except BrainError as error:
        message = one_line(str(error).replace(brain.info.label, "this brain"), 300)
        raise invalid(field, message, cure=LOOK_IT_UP) from None
    if len(neurons) > MOST_CELLS:
        message = f"The {field} is {len(neurons):,} cells, and the lab takes {MOST_CELLS:,}. Name fewer."
        raise invalid(field, message, cure=LOOK_IT_UP)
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


class Edges(NamedTuple):
    pre: NDArray[Any]
    post: NDArray[Any]
    synapses: NDArray[Any]
    sign: NDArray[Any]

    def only(self, kept: NDArray[Any]) -> "Edges":
        return Edges(*(column[kept] for column in self))


class Wiring:
    """This reads the brain's arrays in place, as a table of all its edges would take half a gigabyte."""

    def __init__(self, brain: Brain) -> None:
        self.brain, self.cells, self._graph = brain, brain.cells, brain.graph

    def _edges(self, pre: NDArray[Any], numbers: NDArray[Any]) -> Edges:
        order, weights = self.brain.arrays["order"], self._graph.weights[numbers].astype(np.int64)
        sign = np.sign(weights) * (self.brain.arrays["signs"][pre] != 0)
        return Edges(order[pre], order[self._graph.targets[numbers]], np.abs(weights), sign)

    def leaving(self, neurons: Sequence[int] | NDArray[Any]) -> Edges:
        return self._edges(*self._graph.edges_of(self.brain.locate(flyneural.Indices(neurons))))

    def entering(self, neurons: Sequence[int]) -> Edges:
        wanted, targets = np.zeros(self.brain.info.neurons, bool), self._graph.targets
        wanted[self.brain.locate(flyneural.Indices(neurons))] = True
        starts = range(0, len(targets) + 1, SLICE)
        numbers = np.concatenate(
            [np.flatnonzero(wanted.take(targets[at : at + SLICE])) + at for at in starts]
        )
        return self._edges(np.searchsorted(self._graph.offsets, numbers, "right") - 1, numbers)

    @cached_property
    def output(self) -> NDArray[np.int64]:
        """Return the synapses that each neuron makes."""
        offsets, totals = self._graph.offsets.astype(np.int64), []
        for first in range(0, self.brain.info.neurons, 4096):
            ends = offsets[first : first + 4097]
            running = np.cumsum(np.abs(self._graph.weights[ends[0] : ends[-1]]), dtype=np.int64)
            totals.append(np.diff(np.append(0, running)[ends - ends[0]]))
        return np.asarray(np.concatenate(totals)[self.brain.places])

    def inputs(self, group: CellGroup) -> list[Edges]:
        """Return the edges onto the group from each other type, the most synapses first."""
        edges = self.entering(group.neurons)
        edges = edges.only(~np.isin(edges.pre, group.neurons))
        kinds = self.cells.type_codes[edges.pre].astype(np.int64) * 3 + edges.sign + 1
        totals = np.bincount(kinds, edges.synapses)
        return [edges.only(kinds == kind) for kind in np.argsort(-totals, kind="stable")[:20] if totals[kind]]

    def input_paths(self, group: CellGroup, most: int) -> list[TracedPath]:
        paths = []
        for edges in self.inputs(group)[:most]:
            best = edges.synapses.argmax()
            pre, post = int(edges.pre[best]), int(edges.post[best])
            step = self._step(pre, post, edges.synapses.sum(), edges.sign[best])
            paths.append(TracedPath(kind="input", steps=[step], neurons=[pre, post]))
        return paths

    def output_paths(self, sources: Sequence[int], goals: Sequence[CellGroup]) -> list[TracedPath | None]:
        """Find each goal's excitatory chain whose edges have the largest product of s / (s + FOLLOWS)."""
        strength = np.zeros(self.brain.info.neurons)
        frontier = np.array(sources)
        strength[frontier] = 1
        best: list[tuple[float, TracedPath | None]] = [(0, None)] * len(goals)
        hops: list[Edges] = []
        for _ in range(MOST_HOPS):
            edges = self.leaving(frontier)
            edges = edges.only(edges.sign > 0)
            reached = strength[edges.pre] * edges.synapses / (edges.synapses + FOLLOWS)
            ranked = np.argsort(-reached, kind="stable")
            winners = ranked[np.sort(np.unique(edges.post[ranked], return_index=True)[1])]
            winners = winners[reached[winners] > strength[edges.post[winners]]]
            hops.append(edges.only(winners))
            strength[hops[-1].post] = reached[winners]
            frontier = hops[-1].post[:BEAM]
            for number, goal in enumerate(goals):
                ends = hops[-1].post[np.isin(hops[-1].post, goal.neurons)]
                if len(ends) and strength[ends[0]] > best[number][0]:
                    best[number] = strength[ends[0]], self._chain(hops, int(ends[0]))
        return [path for _, path in best]

    def _chain(self, hops: list[Edges], end: int) -> TracedPath:
        neurons, steps = [end], []
        for edges in reversed(hops):
            at = np.flatnonzero(edges.post == neurons[0])[0]
            neurons.insert(0, int(edges.pre[at]))
            steps.append(self._step(neurons[0], neurons[1], edges.synapses[at], 1))
        return TracedPath(kind="output", steps=steps[::-1], neurons=neurons)

    def _step(self, pre: int, post: int, synapses: int, sign: int) -> PathStep:
        source, target = type_name(self.cells, pre), type_name(self.cells, post)
        return PathStep(source=source, target=target, synapses=int(synapses), sign=SIGNS[int(sign)])
