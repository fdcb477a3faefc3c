"""The control for "does the wiring matter?": the same cells, degrees and signs, joined at random."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.graph import Graph, plastic_arrays
from flyneural.container import Arrays, read_only
from flyneural.draws import stream_key
from flyneural.engine.intrinsics import random_bits
from flyneural.engine.jit import helper, kernel

SOURCES_AT_ONCE = 4096

TRIES = 8


def shuffle(arrays: Arrays, roles: Mapping[str, NDArray[np.uint32]], seed: int) -> Arrays:
    graph = Graph(arrays["offsets"], arrays["targets"].copy(), arrays["weights"].copy())
    degrees = np.diff(graph.offsets).astype(np.int64)
    marks = np.zeros(len(degrees), bool)
    for sign in (-1, 0, 1):
        sources = np.flatnonzero((arrays["signs"] == sign) & (degrees > 0))
        exchange_targets(*graph, sources, np.cumsum(degrees[sources]), marks, stream_key(seed, "shuffle"))
    sort_rows(graph)
    changed = graph._asdict() | plastic_arrays(graph, arrays["order"], roles)
    return {**arrays, **{name: read_only(array) for name, array in changed.items()}}


def sort_rows(graph: Graph) -> None:
    for first in range(0, len(graph.offsets) - 1, SOURCES_AT_ONCE):
        offsets = graph.offsets[first : first + SOURCES_AT_ONCE + 1]
        edges = slice(offsets[0], offsets[-1])
        rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        targets, weights = graph.targets[edges].astype(np.int64), graph.weights[edges].view(np.uint16)
        keys = np.sort(rows << 40 | targets << 16 | weights)
        graph.targets[edges], weights[:] = keys >> 16 & 0xFFFFFF, keys & 0xFFFF


@helper
def holds(targets: NDArray[np.uint32], wanted: int) -> bool:
    found = False
    for index in range(len(targets)):  # no early exit, so that it vectorises
        found |= targets[index] == wanted
    return found


@kernel
def exchange_targets(
    offsets: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    weights: NDArray[np.int16],
    sources: NDArray[np.intp],
    ends: NDArray[np.int64],
    marks: NDArray[np.bool_],
    key: np.uint64,
) -> None:
    """Swap each edge's target with that of a random edge of the same sign among `sources`.

    `ends` is the running total of their degrees. No swap makes a pair twice, or a new self-edge.
    """
    for source in sources:
        for edge in range(offsets[source], offsets[source + 1]):
            marks[targets[edge]] = True
        for edge in range(offsets[source], offsets[source + 1]):
            for attempt in range(TRIES):
                drawn = np.int64(random_bits(key, edge * TRIES + attempt) >> np.uint64(33)) * ends[-1] >> 31
                row = np.searchsorted(ends, drawn, "right")
                partner = sources[row]
                other = offsets[partner + 1] - (ends[row] - drawn)
                mine, theirs = targets[edge], targets[other]
                if marks[theirs] or theirs == source or mine == partner:
                    continue
                if (weights[edge] > 0) != (weights[other] > 0):
                    continue
                if not holds(targets[offsets[partner] : offsets[partner + 1]], mine):
                    targets[edge], targets[other] = theirs, mine
                    marks[mine], marks[theirs] = False, True
                    break
        for edge in range(offsets[source], offsets[source + 1]):
            marks[targets[edge]] = False
