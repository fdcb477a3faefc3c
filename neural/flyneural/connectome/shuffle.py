"""The control for "does the wiring matter?": the same cells, degrees and signs, joined at random."""

import numpy as np

from flyneural.brain import Brain
from flyneural.connectome.graph import Graph
from flyneural.connectome.plasticity import plastic_arrays
from flyneural.draws import stream_key
from flyneural.engine.rewiring import exchange_targets

SOURCES_AT_ONCE = 4096


def shuffle(brain: Brain, seed: int) -> Brain:
    arrays = brain.arrays
    graph = Graph(arrays["offsets"], arrays["targets"].copy(), arrays["weights"].copy())
    degrees = np.diff(graph.offsets).astype(np.int64)
    marks = np.zeros(brain.info.neurons, bool)
    for sign in (-1, 0, 1):
        sources = np.flatnonzero((arrays["signs"] == sign) & (degrees > 0))
        exchange_targets(*graph, sources, np.cumsum(degrees[sources]), marks, stream_key(seed, "shuffle"))
    sort_rows(graph)
    fields = {
        **brain.fields,
        "name": f"{brain.info.name}-shuffled-{seed}",
        "label": f"{brain.info.label}, wiring shuffled with seed {seed}",
    }
    plastic = plastic_arrays(graph, arrays["order"], brain.cells.roles)
    changed = {**graph._asdict(), **plastic}
    for array in changed.values():
        array.flags.writeable = False  # like a loaded brain's, or the engine would be compiled again
    return Brain(fields, {**arrays, **changed})


def sort_rows(graph: Graph) -> None:
    for first in range(0, len(graph.offsets) - 1, SOURCES_AT_ONCE):
        offsets = graph.offsets[first : first + SOURCES_AT_ONCE + 1]
        edges = slice(offsets[0], offsets[-1])
        rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        targets, weights = graph.targets[edges].astype(np.int64), graph.weights[edges].view(np.uint16)
        keys = np.sort(rows << 40 | targets << 16 | weights)
        graph.targets[edges], weights[:] = keys >> 16 & 0xFFFFFF, keys & 0xFFFF
