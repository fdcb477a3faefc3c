"""Finding hundreds of millions of ids among the neurons' ids."""

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import GOLDEN


class IdIndex:
    """A hash table that is built once and searched by the array. A binary search is ten times slower."""

    def __init__(self, ids: NDArray[np.int64]) -> None:
        bits = (8 * len(ids) + 1).bit_length()
        self.shift, self.mask = np.uint64(64 - bits), (1 << bits) - 1
        self.ids = np.append(ids, -1)
        self.table = np.full(1 << bits, -1, np.int32)
        waiting, slots = np.arange(len(ids)), self.slots(ids)
        while len(waiting):
            free = self.table[slots] < 0
            self.table[slots[free]] = waiting[free]
            lost = self.table[slots] != waiting
            waiting, slots = waiting[lost], (slots[lost] + 1) & self.mask

    def slots(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        return ((ids.view(np.uint64) * GOLDEN) >> self.shift).view(np.int64)

    def find(self, ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """The position of each id, or -1."""
        slots = self.slots(ids)
        found = self.table[slots]
        wrong = np.flatnonzero((found >= 0) & (self.ids[found] != ids))
        while len(wrong):
            slots[wrong] = (slots[wrong] + 1) & self.mask
            found[wrong] = next_found = self.table[slots[wrong]]
            wrong = wrong[(next_found >= 0) & (self.ids[next_found] != ids[wrong])]
        return found
