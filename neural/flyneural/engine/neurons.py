"""What happens to the neurons of one thread: the start of a bin, recovery and spiking."""

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.intrinsics import LANES, TINY, bits_set, lanes_above, lowest_bit, rescale_group
from flyneural.engine.jit import helper
from flyneural.engine.modes import (
    ADAPTS,
    DRIVE,
    FAST,
    FAST_DECAY,
    REFRACTORY,
    SLEEP_SLOW,
    SLEEP_VOLTAGE,
    SLOW,
    SLOW_DECAY,
    SLOW_GROWTH,
    THRESHOLD,
    TIRED,
    TIRED_DECAY,
    TIRED_INPUT,
)
from flyneural.engine.state import State
from flyneural.model import BIN_STEPS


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
    """With half the groups awake, testing all of them costs less than watching the input of each."""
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
    slow, fast = (
        state.modes[place, SLOW] * SLOW_DECAY[step + 1],
        state.modes[place, FAST] * FAST_DECAY[step + 1],
    )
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
