"""The control for "does the wiring matter?": the same cells, degrees and signs, joined at random."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.graph import Graph, plastic_arrays
from flyneural.container import Arrays, read_only
from flyneural.draws import stream_key
from flyneural.engine.intrinsics import prefetch, random_bits
from flyneural.engine.jit import helper, inlined
from flyneural.engine.native import Kernel

SOURCES_AT_ONCE = 4096
TRIES = 8
STRIDE = 1024  # every so many edges, the row is looked up beforehand
LOOKAHEAD = 8
exchange_targets = Kernel(__name__, "_exchange_targets")


def shuffle(arrays: Arrays, roles: Mapping[str, NDArray[np.uint32]], seed: int) -> Arrays:
    graph = Graph(arrays["offsets"], arrays["targets"].copy(), arrays["weights"].copy())
    degrees = np.diff(graph.offsets).astype(np.int64)
    marks = np.zeros(len(degrees), bool)
    for sign in (-1, 0, 1):
        sources = np.flatnonzero((arrays["signs"] == sign) & (degrees > 0))
        ends = np.cumsum(degrees[sources])
        guide = np.searchsorted(ends, np.arange(0, degrees[sources].sum(), STRIDE), "right")
        exchange_targets(*graph, sources, ends, guide, marks, stream_key(seed, "shuffle"))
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


@inlined
def draw_edge(
    ends: NDArray[np.int64], guide: NDArray[np.intp], key: np.uint64, count: int
) -> tuple[int, int]:
    """Return a random edge's row, and how far it is from the end of that row."""
    drawn = np.int64(random_bits(key, count) >> np.uint64(33)) * ends[-1] >> 31
    row = guide[drawn // STRIDE]
    while ends[row] <= drawn:
        row += 1
    return row, ends[row] - drawn


@helper
def _exchange_targets(
    offsets: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    weights: NDArray[np.int16],
    sources: NDArray[np.intp],
    ends: NDArray[np.int64],
    guide: NDArray[np.intp],
    marks: NDArray[np.bool_],
    key: np.uint64,
) -> int:
    """Swap each edge's target with that of a random edge of the same sign among `sources`.

    `ends` is the running total of their degrees. No swap makes a pair twice, or a new self-edge.
    """
    for source in sources:
        for edge in range(offsets[source], offsets[source + 1]):
            marks[targets[edge]] = True
        for edge in range(offsets[source], offsets[source + 1]):
            # The time goes into waiting for memory, so a later edge's partner is fetched now.
            row, back = draw_edge(ends, guide, key, (edge + LOOKAHEAD) * TRIES)
            end = np.int64(offsets[sources[row] + 1])
            prefetch(weights, end - back)
            for place in range(offsets[sources[row]], end, 16):
                prefetch(targets, place)
            for attempt in range(TRIES):
                row, back = draw_edge(ends, guide, key, edge * TRIES + attempt)
                partner = sources[row]
                other = offsets[partner + 1] - back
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
    return 0
