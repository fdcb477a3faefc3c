"""The neuron model in the coordinates that make it fast.

Between spikes a neuron is linear, and its voltage above rest is a sum of three decaying modes:

    v = drive + slow - fast - tired        fast = g / 3,  tired = a * 10 / 9

Each step multiplies `slow` by A, `fast` by B and `tired` by C, and a synapse adds the same amount to
`slow` and `fast`. The engine stores every mode as of the start of the bin, and scales an input back to
that time. So the passing of a step changes no stored number, and a neuron costs time only when input
arrives or when it has to be compared with its threshold.

That comparison is rarely needed. With x = slow - fast, a step gives x' = x B + slow (A - B). So while
x <= X and slow <= X (1 - B) / (A - B), x stays at or under X. A group of undriven neurons *sleeps* while
that holds for an X under the threshold, and the input that breaks it wakes the group in the same step.
Sleep only spares comparisons: the arithmetic, and so the result, is the same without it.

A refractory neuron has slow = -inf, which swallows input and never crosses a threshold.
"""

import math
from decimal import Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from flyneural.draws import PRECISE
from flyneural.engine.circuit import Circuit
from flyneural.engine.intrinsics import LANES, bits_set, lanes_above, lowest_bit, rescale_group
from flyneural.engine.jit import helper
from flyneural.engine.slots import TINY
from flyneural.model import BIN_STEPS, FLYORCH, steps_in

# The named models differ only in their signs, and in whether Kenyon cells are special.
MEMBRANE_STEPS, SYNAPSE_STEPS, ADAPTATION_STEPS, DELAY_STEPS, RECOVERY_STEPS = map(
    steps_in,
    (FLYORCH.membrane_ms, FLYORCH.synapse_ms, FLYORCH.adaptation_ms, FLYORCH.delay_ms, FLYORCH.refractory_ms),
)
HEIGHT = FLYORCH.threshold_mv - FLYORCH.rest_mv
SYNAPSE = FLYORCH.synapse_mv / 3  # what one synapse adds to `slow` and to `fast`
ADAPTATION = FLYORCH.kenyon_adaptation_mv * 10 / 9  # what one spike adds to `tired`
LINE = 16  # counters in 128 bytes, so that threads share no cache line
HUGE_PAGE = 1 << 21


def powers(time_constant: int, direction: int, factor: float = 1.0) -> NDArray[np.float32]:
    """Return factor * exp(direction * step / time_constant) for each step of a bin, and for its end."""
    with localcontext(PRECISE):
        base = (Decimal(direction) / time_constant).exp()
        values = [float(Decimal(factor) * base**step) for step in range(BIN_STEPS + 1)]
    return np.array(values, np.float32)


SLOW_DECAY = powers(MEMBRANE_STEPS, -1)
FAST_DECAY = powers(SYNAPSE_STEPS, -1)
TIRED_DECAY = powers(ADAPTATION_STEPS, -1)
SLOW_GROWTH = powers(MEMBRANE_STEPS, 1)
SLOW_INPUT = powers(MEMBRANE_STEPS, 1, SYNAPSE)
FAST_INPUT = powers(SYNAPSE_STEPS, 1, SYNAPSE)
TIRED_INPUT = powers(ADAPTATION_STEPS, 1, ADAPTATION)

SLEEP_VOLTAGE = np.float32(HEIGHT - 0.01)  # the margin covers rounding
SLEEP_SLOW = powers(MEMBRANE_STEPS, 1, float(SLEEP_VOLTAGE) * 4 / 3)  # (1 - B) / (A - B) is 1.3367
NEVER = np.float32(np.inf)
REFRACTORY = np.float32(-np.inf)

# The columns of `State.modes` and of `State.traits`.
SLOW, FAST = range(2)
THRESHOLD, DRIVE, TIRED, ADAPTS = range(4)


class State(NamedTuple):
    modes: NDArray[np.float32]
    traits: NDArray[np.float32]
    levels: NDArray[np.float32]  # slow - fast must pass this before a spike is possible in this bin
    adapting: NDArray[np.uint32]


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return zeros that start on a cache line, or if many, on a huge page, which NumPy asks Linux for."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    alignment = HUGE_PAGE if size > HUGE_PAGE // 8 else 8 * LINE
    memory = np.zeros(size + 2 * alignment, np.uint8)
    start = -memory.ctypes.data % alignment
    return memory[start : start + size].view(dtype).reshape(shape)


def new_state(circuit: Circuit) -> State:
    size = -(-len(circuit.kenyon) // LANES) * LANES
    kenyon = np.flatnonzero(circuit.kenyon).astype(np.uint32)
    modes, levels = aligned_zeros((size, 2), np.float32), aligned_zeros((size,), np.float32)
    state = State(modes, np.zeros((size, 4), np.float32), levels, kenyon)
    rest(state)
    return state


def rest(state: State) -> None:
    state.modes[:] = 0
    state.traits[:] = 0
    state.traits[state.adapting, ADAPTS] = 1
    state.traits[:, THRESHOLD] = state.levels[:] = thresholds(state)


def thresholds(state: State) -> NDArray[np.float32]:
    """Return how far above rest each neuron's threshold is, when it is not silenced."""
    heights = np.full(len(state.levels), HEIGHT, np.float32)
    heights[state.adapting] = HEIGHT + FLYORCH.kenyon_offset_mv
    return heights


@helper
def wake(awake: NDArray[np.int64], place: int) -> None:
    group = np.uint32(place) >> 4
    awake[np.uint32(group >> 6)] |= 1 << (group & 63)


@helper
def first_at_least(values: NDArray[np.uint32], start: int, end: int, wanted: int) -> int:
    while start < end:
        middle = (start + end) >> 1
        if values[middle] < wanted:
            start = middle + 1
        else:
            end = middle
    return start


@helper
def update_level(state: State, place: int) -> None:
    # Adaptation only fades, so its value at the end of the bin gives the lowest threshold.
    height = state.traits[place, THRESHOLD] - state.traits[place, DRIVE]
    state.levels[place] = height + state.traits[place, TIRED] * TIRED_DECAY[BIN_STEPS]


@helper
def open_bin(state: State, awake: NDArray[np.int64], low: int, high: int) -> None:
    """Move the modes from the start of the last bin to the start of this one, and decide who sleeps."""
    slow, fast = SLOW_DECAY[BIN_STEPS], FAST_DECAY[BIN_STEPS]
    for word in range(len(awake)):
        bits = 0
        for group in range(max(64 * word, low // LANES), min(64 * word + 64, high // LANES)):
            restless = rescale_group(state.modes, group, slow, fast, SLEEP_SLOW[0], SLEEP_VOLTAGE)
            bits |= (restless != 0) << (group & 63)
        awake[word] = bits
    for place in state.adapting:
        if low <= place < high and state.traits[place, TIRED] != 0:
            tired = state.traits[place, TIRED] * TIRED_DECAY[BIN_STEPS]
            state.traits[place, TIRED] = tired if tired > TINY else 0
            update_level(state, place)


@helper
def wake_all_if_busy(awake: NDArray[np.int64], low: int, high: int) -> bool:
    """Wake every group once half are awake, as testing all then costs less than watching their input."""
    count = 0
    for word in range(len(awake)):
        count += bits_set(awake[word])
    if 2 * count * LANES <= high - low:
        return False
    for place in range(low, high, LANES):
        wake(awake, place)
    return True


@helper
def set_drive(state: State, awake: NDArray[np.int64], place: int, drive: np.float32) -> None:
    before = state.traits[place, DRIVE]
    if drive != before:
        state.modes[place, SLOW] += before - drive  # the voltage itself does not jump
        state.traits[place, DRIVE] = drive
        update_level(state, place)
    if drive > 0 or drive != before:
        wake(awake, place)


@helper
def recover(state: State, awake: NDArray[np.int64], places: NDArray[np.uint32], step: int) -> None:
    """End the refractory period: v = rest and g = 0 as this step begins."""
    decay, growth = TIRED_DECAY[step], SLOW_GROWTH[step]
    for index in range(len(places)):
        place = places[index]
        state.modes[place, SLOW] = (state.traits[place, TIRED] * decay - state.traits[place, DRIVE]) * growth
        state.modes[place, FAST] = 0
        if state.traits[place, DRIVE] <= 0:
            wake(awake, place)


@helper
def voltage(state: State, place: int, step: int) -> np.float32:
    """Return the voltage above rest at the end of a step."""
    if state.modes[place, SLOW] == REFRACTORY:
        return np.float32(0)
    slow = state.modes[place, SLOW] * SLOW_DECAY[step + 1]
    fast = state.modes[place, FAST] * FAST_DECAY[step + 1]
    tired = state.traits[place, TIRED] * TIRED_DECAY[step + 1]
    return np.float32(slow - fast + state.traits[place, DRIVE] - tired)


@helper
def find_hits(state: State, awake: NDArray[np.int64], hits: NDArray[np.int64], step: int) -> int:
    """List the groups that have neurons over their level, each with a bit for those neurons."""
    slow, fast = SLOW_DECAY[step + 1], FAST_DECAY[step + 1]
    found = 0
    for word in range(len(awake)):
        bits = awake[word]
        while bits:
            group = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            lanes = lanes_above(state.modes, state.levels, group, slow, fast)
            hits[np.uint32(found)] = group << LANES | lanes  # kept only if a lane is set: no branch to miss
            found += lanes != 0
    return found


@helper
def fire(state: State, hits: NDArray[np.int64], log: NDArray[np.uint32], logged: int, step: int) -> int:
    """Log and reset the neurons among the hits that spike. Return the new length of the log."""
    for index in range(len(hits)):
        first, lanes = (hits[index] >> LANES) * LANES, hits[index] & ((1 << LANES) - 1)
        while lanes:
            place = np.uint32(first + lowest_bit(lanes))
            lanes &= lanes - 1
            if state.traits[place, ADAPTS]:
                slow = state.modes[place, SLOW] * SLOW_DECAY[step + 1]
                fast = state.modes[place, FAST] * FAST_DECAY[step + 1]
                height = state.traits[place, THRESHOLD] - state.traits[place, DRIVE]
                if slow - fast <= height + state.traits[place, TIRED] * TIRED_DECAY[step + 1]:
                    continue
                state.traits[place, TIRED] += TIRED_INPUT[step + 1]
                update_level(state, int(place))
            state.modes[place, SLOW] = REFRACTORY
            log[np.uint32(logged)] = place
            logged += 1
    return logged
