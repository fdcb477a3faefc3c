"""What reaches the neurons of one thread: spikes, random events and light.

Each neuron gets its spikes in the order of step and source, whatever the number of threads, so its
floating-point sums always round alike.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.engine.circuit import Circuit
from flyneural.engine.intrinsics import add_to_pair, prefetch, random_bits
from flyneural.engine.jit import helper
from flyneural.engine.modes import SLOW, SLOW_GROWTH, first_at_least, wake
from flyneural.engine.team import LOOKAHEAD
from flyneural.errors import BrainError
from flyneural.model import BIN_STEPS, EYE_DRIVE, EYE_HALF_SATURATION, FRAME_HEIGHT, FRAME_WIDTH
from flyneural.signs import AS_STORED, delivered

# Looking a weight up takes fewer instructions than converting it.
AS_FLOAT = np.arange(1 << 16, dtype=np.uint16).view(np.int16).astype(np.float32)
# What one synapse adds to each mode in this step, and the slow mode that wakes a neuron.
Scales = tuple[np.float32, np.float32, np.float32]

FOLLOWING = 0.6321205588285577  # 1 - exp(-1)
DARK = 1e-20
# Rounding to single precision hides the last digits of pow, which vary by platform.
LINEAR = np.array(
    [
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in np.arange(256) / 255
    ],
    np.float32,
).astype(np.float64)


class Wiring(NamedTuple):
    offsets: NDArray[np.uint32]  # the edges of place p are offsets[p] to offsets[p + 1], by target
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]  # synapses, with their sign
    signs: NDArray[np.int8]  # 0 for a neuron that delivers nothing
    plastic_offsets: NDArray[np.uint32]
    plastic_targets: NDArray[np.uint32]
    plastic_changes: NDArray[np.float32]  # what memory adds to the weight
    scale: np.float32  # a factor on every weight


def new_wiring(brain: Brain, circuit: Circuit) -> Wiring:
    weights, polarities = circuit.weights, circuit.polarities
    sources, edges = brain.graph.edges_of(np.flatnonzero((polarities != 0) & (polarities != AS_STORED)))
    if len(edges):
        weights = weights.copy()
        weights[edges] = delivered(polarities[sources], weights[edges])
    offsets, targets = brain.arrays["plastic_offsets"], brain.arrays["plastic_targets"]
    plastic = offsets, targets, np.zeros(len(targets), np.float32)
    scale = np.float32(brain.info.weight_scale)
    return Wiring(circuit.offsets, circuit.targets, weights, polarities, *plastic, scale)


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


class Poisson(NamedTuple):
    """A cell's random events depend only on its key and the time, not on threads or earlier runs."""

    places: NDArray[np.uint32]
    keys: NDArray[np.uint64]
    quiet: NDArray[np.float64]  # the chance of a step without an event
    kicks: NDArray[np.float32]  # what an event adds to the voltage
    due: NDArray[np.int64]  # for each thread and step, the first cell with an event, or -1
    following: NDArray[np.int64]  # for each cell, the next one with an event in the same step, or -1


@helper
def schedule(poisson: Poisson, thread: int, cell: int, step: int, bin_start: int) -> None:
    """Draw the cell's next event from `step` on. Waiting has no memory, so each bin draws afresh."""
    bits = random_bits(poisson.keys[cell], bin_start + step)
    chance = np.int64(bits >> np.uint64(11)) * 2.0**-53
    one = poisson.quiet[cell]
    four = (one * one) * (one * one)
    sixteen = (four * four) * (four * four)
    survival = 1.0
    for stride, quiet in ((16, sixteen), (4, four), (1, one)):
        while step < BIN_STEPS and survival * quiet > chance:
            survival *= quiet
            step += stride
    if step < BIN_STEPS:
        poisson.following[cell] = poisson.due[thread, step]
        poisson.due[thread, step] = cell


@helper
def kick(
    poisson: Poisson,
    modes: NDArray[np.float32],
    awake: NDArray[np.int64],
    thread: int,
    step: int,
    bin_start: int,
) -> None:
    while poisson.due[thread, step] >= 0:
        cell = poisson.due[thread, step]
        poisson.due[thread, step] = poisson.following[cell]
        modes[poisson.places[cell], SLOW] += poisson.kicks[cell] * SLOW_GROWTH[step + 1]
        wake(awake, poisson.places[cell])
        schedule(poisson, thread, cell, step + 1, bin_start)


def light_on_receptors(brain: Brain, frame: NDArray[np.uint8] | None) -> NDArray[np.float64]:
    pixels, channels = brain.arrays["eye_pixels"], brain.arrays["eye_channels"]
    if frame is None:
        return np.zeros(len(pixels))
    frame = np.asarray(frame)
    if frame.shape != (FRAME_HEIGHT, FRAME_WIDTH, 3) or frame.dtype != np.uint8:
        raise BrainError(
            f"A frame is a uint8 array of shape ({FRAME_HEIGHT}, {FRAME_WIDTH}, 3), "
            f"and this is {frame.dtype} of shape {frame.shape}."
        )
    red, green, blue = LINEAR[frame.reshape(-1, 3)[pixels]].T
    return np.choose(channels, [0.2126 * red + 0.7152 * green + 0.0722 * blue, red, green, blue])


@helper
def look(seen: NDArray[np.float64], light: NDArray[np.float64], receptor: int) -> float:
    """Let a receptor follow the light for one bin, and return its drive."""
    now: float = seen[receptor] + FOLLOWING * (light[receptor] - seen[receptor])
    seen[receptor] = now = now if now > DARK else 0.0
    return EYE_DRIVE * now / (EYE_HALF_SATURATION + now)
