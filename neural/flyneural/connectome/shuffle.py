"""The control for "does the wiring matter?": the same cells, degrees and signs, joined at random."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.graph import Graph
from flyneural.connectome.plasticity import plastic_arrays
from flyneural.container import Arrays, read_only
from flyneural.draws import stream_key
from flyneural.engine.rewiring import exchange_targets

SOURCES_AT_ONCE = 4096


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
