"""Spikes arriving at the neurons of one thread.

Each neuron gets its input in the order of step and source, whatever the number of threads, so its
floating-point sums always round alike.
"""

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.intrinsics import add_to_pair, prefetch
from flyneural.engine.jit import helper
from flyneural.engine.neurons import first_at_least, wake
from flyneural.engine.state import LOOKAHEAD, Wiring

# Looking a weight up takes fewer instructions than converting it.
AS_FLOAT = np.arange(1 << 16, dtype=np.uint16).view(np.int16).astype(np.float32)
# What one synapse adds to each mode in this step, and the slow mode that wakes a neuron.
Scales = tuple[np.float32, np.float32, np.float32]


@helper
def find_spans(wiring: Wiring, spans: NDArray[np.uint32], source: int, low: int, high: int) -> None:
    """Note which of a source's edges end on this thread's neurons, when the source first spikes."""
    if wiring.signs[source]:
        start, end = np.int64(wiring.offsets[source]), np.int64(wiring.offsets[source + 1])
        spans[source, 0] = first_at_least(wiring.targets, int(start), int(end), low)
        spans[source, 1] = first_at_least(wiring.targets, int(start), int(end), high)
        start, end = np.int64(wiring.plastic_offsets[source]), np.int64(wiring.plastic_offsets[source + 1])
        spans[source, 2] = first_at_least(wiring.plastic_targets, int(start), int(end), low)
        spans[source, 3] = first_at_least(wiring.plastic_targets, int(start), int(end), high)
    if spans[source, 1] == 0:  # an end of 0 means that nobody has looked yet
        spans[source, 0] = spans[source, 1] = 1


@helper
def add_input(
    modes: NDArray[np.float32], awake: NDArray[np.int64], target: int, weight: np.float32, scales: Scales
) -> None:
    if add_to_pair(modes, target, weight, scales[0], scales[1]) > scales[2]:
        wake(awake, target)


@helper
def deliver(
    wiring: Wiring,
    modes: NDArray[np.float32],
    awake: NDArray[np.int64],
    spans: NDArray[np.uint32],
    log: NDArray[np.uint32],
    first: int,
    last: int,
    low: int,
    high: int,
    scales: Scales,
) -> None:
    """Deliver the spikes log[first:last] to the neurons from `low` up to `high`."""
    for index in range(first, last):
        # What lies ahead in the log may be stale or being written, but is always some neuron's place.
        prefetch(spans, 4 * log[np.uint32(index + 2 * LOOKAHEAD)])
        soon = log[np.uint32(index + LOOKAHEAD)]
        for ahead in range(spans[soon, 0], spans[soon, 1], 64):
            for line in range(4):
                prefetch(wiring.targets, ahead + 16 * line)
            for line in range(2):
                prefetch(wiring.weights, ahead + 32 * line)

        source = log[np.uint32(index)]
        if spans[source, 1] == 0:
            find_spans(wiring, spans, source, low, high)
        for edge in range(np.uint64(spans[source, 0]), np.uint64(spans[source, 1])):
            add_input(modes, awake, wiring.targets[edge], AS_FLOAT[np.uint16(wiring.weights[edge])], scales)
        for edge in range(np.uint64(spans[source, 2]), np.uint64(spans[source, 3])):
            add_input(modes, awake, wiring.plastic_targets[edge], wiring.plastic_changes[edge], scales)
