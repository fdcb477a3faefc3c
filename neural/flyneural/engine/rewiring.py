"""The compiled part of shuffling a graph."""

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.intrinsics import random_bits
from flyneural.engine.jit import helper, kernel

TRIES = 8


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
