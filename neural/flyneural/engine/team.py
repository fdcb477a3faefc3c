"""The threads' log of spikes, and a bin's counts and bytes. Neurons are named by place, except in counts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural import model
from flyneural.brain import Brain
from flyneural.engine.intrinsics import LANES, lowest_bit
from flyneural.engine.jit import helper
from flyneural.engine.modes import LINE, RECOVERY_STEPS, State

HISTORY = RECOVERY_STEPS  # steps of spikes that one bin hands to the next
MOST_SPIKES = -(-(HISTORY + model.BIN_STEPS) // RECOVERY_STEPS)  # of a neuron in one log
LOOKAHEAD = 8  # spikes between a prefetch and its use
DIGITS = 3


class Team(NamedTuple):
    """Each array has a row for each thread. Only thread t writes to neurons bounds[t] to bounds[t + 1]."""

    bounds: NDArray[np.int64]
    awake: NDArray[np.int64]  # a bit for each group
    hits: NDArray[np.int64]  # scratch: the groups with a neuron over its level
    spans: NDArray[np.uint32]  # for each source, its edges and plastic edges into this thread's neurons
    log: NDArray[np.uint32]  # the spikes of the history and of this bin, by step and then by place
    starts: NDArray[np.int64]  # where in the log each of those steps begins
    progress: NDArray[np.int64]


def new_team(state: State, threads: int) -> Team:
    size = len(state.levels)
    groups = size // LANES
    bounds = np.arange(threads + 1) * groups // threads * LANES
    largest = int(np.diff(bounds).max())
    return Team(
        bounds=bounds,
        awake=np.zeros((threads, groups // 64 + 1 + LINE), np.int64),
        hits=np.zeros((threads, largest // LANES + LINE), np.int64),
        spans=np.zeros((threads, size, 4), np.uint32),
        log=np.zeros((threads, MOST_SPIKES * largest + 2 * LOOKAHEAD), np.uint32),
        starts=np.zeros((threads, HISTORY + model.BIN_STEPS + 1 + LINE), np.int64),
        progress=np.zeros(threads * LINE, np.int64),
    )


def logged_spikes(team: Team, first: int, last: int) -> NDArray[np.int64]:
    """Return a row of steps and a row of places, for the log's steps from `first` up to `last`."""
    parts = []
    for log, starts in zip(team.log, team.starts, strict=True):
        steps = np.repeat(np.arange(last - first), np.diff(starts[first : last + 1]))
        parts.append(np.stack([steps, log[starts[first] : starts[last]]]))
    return np.concatenate(parts, axis=1)


def set_history(team: Team, steps: NDArray[Any], places: NDArray[Any]) -> None:
    """Make these spikes, ordered by step and place, the ones that the last bin handed on."""
    for thread, (log, starts) in enumerate(zip(team.log, team.starts, strict=True)):
        own = (places >= team.bounds[thread]) & (places < team.bounds[thread + 1])
        log[: own.sum()] = places[own]
        starts[:] = 0
        starts[model.BIN_STEPS : model.BIN_STEPS + HISTORY + 1] = np.searchsorted(
            steps[own], np.arange(HISTORY + 1)
        )


class Tally(NamedTuple):
    """A bin's counts are kept by neuron index as three planes of bits, the binary digits of each count.

    That is small enough to stay in the cache, and to pass from each thread to the first.
    """

    order: NDArray[np.uint32]  # the index of the neuron in each place
    planes: NDArray[np.int64]  # for each thread and digit, a bit for each neuron
    totals: NDArray[np.int32]  # of each place in this window
    payload: NDArray[np.uint8]


def new_tally(brain: Brain, threads: int) -> Tally:
    neurons = brain.info.neurons
    return Tally(
        order=brain.arrays["order"],
        planes=np.zeros((threads, DIGITS, neurons // 64 + LINE), np.int64),
        totals=np.zeros(neurons, np.int32),
        payload=np.empty(MOST_SPIKES * neurons + 8, np.uint8),
    )


@helper
def count_spikes(tally: Tally, thread: int, places: NDArray[np.uint32]) -> None:
    ones, twos, fours = tally.planes[thread, 0], tally.planes[thread, 1], tally.planes[thread, 2]
    for index in range(len(ones)):
        ones[index] = twos[index] = fours[index] = 0
    for index in range(len(places)):
        tally.totals[places[index]] += 1
        neuron = tally.order[places[index]]
        word, bit = np.uint32(neuron >> 6), 1 << (neuron & 63)
        carry = ones[word] & bit
        fours[word] |= twos[word] & carry
        twos[word] ^= carry
        ones[word] ^= bit


@helper
def merge_counts(tally: Tally) -> None:
    """Merge all counts into the planes of thread 0. No two threads count the same neuron."""
    for thread in range(1, len(tally.planes)):
        for digit in range(DIGITS):
            merged, plane = tally.planes[0, digit], tally.planes[thread, digit]
            for word in range(len(plane)):
                merged[word] |= plane[word]


@helper
def count_of(planes: NDArray[np.int64], neuron: int) -> int:
    count = 0
    for digit in range(DIGITS):
        count += (planes[digit, np.uint32(neuron >> 6)] >> (neuron & 63) & 1) << digit
    return count


@helper
def encode_counts(planes: NDArray[np.int64], payload: NDArray[np.uint8]) -> int:
    """Write the payload that `Bin` reads, and return its length."""
    length = previous = 0
    for word in range(planes.shape[1]):
        ones, twos, fours = planes[0, word], planes[1, word], planes[2, word]
        bits = ones | twos | fours
        while bits:
            bit = lowest_bit(bits)
            bits &= bits - 1
            gap, previous = 64 * word + bit - previous, 64 * word + bit
            while gap > 127:
                payload[np.uint32(length)] = gap & 127 | 128
                gap >>= 7
                length += 1
            payload[np.uint32(length)] = gap
            for repeat in range(1, 5):  # gaps of 0 for further spikes; spare ones get overwritten
                payload[np.uint64(length) + np.uint64(repeat)] = 0
            length += (ones >> bit & 1) + 2 * (twos >> bit & 1) + 4 * (fours >> bit & 1)
    return length
