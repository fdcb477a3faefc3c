"""Spikes arriving at the neurons of one thread.

Each neuron gets its input in the order of step and source, whatever the number of threads, so its
floating-point sums always round alike.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.intrinsics import add_to_pair, prefetch
from flyneural.engine.jit import helper
from flyneural.engine.modes import FAST_INPUT, SLEEP_SLOW, SLOW_INPUT
from flyneural.engine.neurons import first_at_least, wake
from flyneural.engine.state import LOOKAHEAD, Wiring


@helper
def find_spans(wiring: Wiring, spans: NDArray[np.uint32], source: int, low: int, high: int) -> None:
    """Notes which of a source's edges end on this thread's neurons, when the source first spikes."""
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
    modes: NDArray[np.float32],
    awake: NDArray[np.int64],
    targets: NDArray[np.uint32],
    weights: NDArray[Any],
    start: np.uint64,
    end: np.uint64,
    step: int,
) -> None:
    slow, fast, limit = SLOW_INPUT[step + 1], FAST_INPUT[step + 1], SLEEP_SLOW[step + 1]
    for edge in range(start, end):
        target = targets[edge]
        if add_to_pair(modes, target, weights[edge], slow, fast) > limit:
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
    step: int,
) -> None:
    """Delivers the spikes log[first:last] to the neurons from `low` up to `high`."""
    for index in range(first, last):
        # What lies ahead in the log may be stale or being written, but is always some neuron's place.
        prefetch(spans, 4 * log[np.uint32(index + 2 * LOOKAHEAD)])
        soon = spans[log[np.uint32(index + LOOKAHEAD)], 0]
        prefetch(wiring.targets, soon)
        prefetch(wiring.targets, soon + 16)
        prefetch(wiring.targets, soon + 32)
        prefetch(wiring.weights, soon)
        prefetch(wiring.weights, soon + 32)

        source = log[np.uint32(index)]
        if spans[source, 1] == 0:
            find_spans(wiring, spans, source, low, high)
        start, end = np.uint64(spans[source, 0]), np.uint64(spans[source, 1])
        add_input(modes, awake, wiring.targets, wiring.weights, start, end, step)
        start, end = np.uint64(spans[source, 2]), np.uint64(spans[source, 3])
        add_input(modes, awake, wiring.plastic_targets, wiring.plastic_changes, start, end, step)
