"""From the spike log to a bin's counts and bytes.

A bin's counts are kept by neuron index as three planes of bits, the binary digits of each count. That
is small enough to stay in the cache, and to pass from each thread to the first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.engine.intrinsics import lowest_bit
from flyneural.engine.jit import helper
from flyneural.engine.state import LINE, MOST_SPIKES

DIGITS = 3


class Tally(NamedTuple):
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
