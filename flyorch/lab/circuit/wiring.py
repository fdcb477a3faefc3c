"""Questions to the loaded graph: who feeds these cells, and by which chain do they reach those?"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural import Brain
from flyorch.lab.circuit.catalogue import type_name
from flyorch.lab.circuit.views import CellGroup, PathStep, TracedPath

MOST_HOPS = 3
BEAM = 2000  # the cells from which each hop goes on
FOLLOWS = 162  # the synapses that make a resting cell follow one spike
SLICE = 1 << 20
SIGNS: dict[int, Literal["excitatory", "inhibitory", "modulatory"]] = {
    1: "excitatory",
    -1: "inhibitory",
    0: "modulatory",
}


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
        return self._edges(*self._graph.edges_of(self.brain.locate(neurons)))

    def entering(self, neurons: Sequence[int]) -> Edges:
        wanted, targets = np.zeros(self.brain.info.neurons, bool), self._graph.targets
        wanted[self.brain.locate(neurons)] = True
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
