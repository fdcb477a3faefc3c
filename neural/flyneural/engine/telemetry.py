"""From the spike log to a bin's counts and bytes. Neurons are named by index here."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.engine.intrinsics import lowest_bit
from flyneural.engine.jit import helper
from flyneural.engine.state import HISTORY, MOST_SPIKES, Team
from flyneural.model import BIN_STEPS


class Tally(NamedTuple):
    order: NDArray[np.uint32]  # the index of the neuron in each place
    counts: NDArray[np.uint8]  # in this bin
    active: NDArray[np.int64]  # a bit for each neuron with a count
    totals: NDArray[np.int32]  # in this window
    payload: NDArray[np.uint8]


def new_tally(brain: Brain) -> Tally:
    neurons = brain.info.neurons
    return Tally(
        order=brain.arrays["order"],
        counts=np.zeros(neurons, np.uint8),
        active=np.zeros(neurons // 64 + 1, np.int64),
        totals=np.zeros(neurons, np.int32),
        payload=np.empty(MOST_SPIKES * neurons + 8, np.uint8),
    )


@helper
def count_spikes(tally: Tally, team: Team) -> None:
    for thread in range(len(team.log)):
        for entry in range(team.starts[thread, HISTORY], team.starts[thread, HISTORY + BIN_STEPS]):
            neuron = tally.order[team.log[thread, np.uint32(entry)]]
            tally.counts[neuron] += 1
            tally.active[np.uint32(neuron >> 6)] |= 1 << (neuron & 63)


@helper
def encode_counts(tally: Tally) -> int:
    """Writes the payload that `Bin` reads, gives its length, and clears the counts."""
    length = previous = 0
    for word in range(len(tally.active)):
        bits = tally.active[word]
        tally.active[word] = 0
        while bits:
            neuron = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            gap, previous = neuron - previous, neuron
            while gap > 127:
                tally.payload[np.uint32(length)] = gap & 127 | 128
                gap >>= 7
                length += 1
            tally.payload[np.uint32(length)] = gap
            for repeat in range(
                1, MOST_SPIKES
            ):  # gaps of 0 for further spikes; the spare ones get overwritten
                tally.payload[np.uint64(length) + np.uint64(repeat)] = 0
            count = tally.counts[np.uint32(neuron)]
            length += count
            tally.totals[np.uint32(neuron)] += count
            tally.counts[np.uint32(neuron)] = 0
    return length
