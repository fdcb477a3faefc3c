"""Sorts a window's spikes by neuron. Each neuron's own spikes are regular, so they then compress well."""

import zlib

import numpy as np
from numpy.typing import NDArray

from flyneural.bins import MOST_PACKED_BINS, MOST_PACKED_BYTES, PACKED_PREFIX, PACKED_VERSION, decode_bins
from flyneural.engine.jit import helper
from flyneural.engine.native import Kernel

LONGEST_GAP = 5  # bytes
read_keys, write_gaps = Kernel(__name__, "_read_keys"), Kernel(__name__, "_write_gaps")


def pack_bins(data: bytes) -> bytes:
    """Pack a window that the engine has just run. One that is too large for the format stays as it is."""
    bins = decode_bins(data)
    if len(bins) > MOST_PACKED_BINS:
        return data
    keys, count = np.empty(len(data), np.uint32), 0
    for place, one in enumerate(bins):
        count += read_keys(np.frombuffer(one.payload, np.uint8), place, len(bins), keys[count:])
    gaps = np.empty(LONGEST_GAP * count, np.uint8)
    content = gaps[: write_gaps(np.sort(keys[:count]), gaps)]
    if len(content) > MOST_PACKED_BYTES:
        return data
    return PACKED_PREFIX.pack(PACKED_VERSION, len(bins)) + zlib.compress(content.data, 1)


@helper
def _read_keys(payload: NDArray[np.uint8], place: int, bins: int, keys: NDArray[np.uint32]) -> int:
    neuron = shift = count = 0
    for digit in payload:
        neuron += int(digit & 127) << shift
        shift += 7
        if digit < 128:
            keys[count] = neuron * bins + place
            shift, count = 0, count + 1
    return count


@helper
def _write_gaps(keys: NDArray[np.uint32], gaps: NDArray[np.uint8]) -> int:
    length = last = 0
    for key in keys:
        gap, last = int(key) - last, int(key)
        while gap > 127:
            gaps[length] = gap & 127 | 128
            gap, length = gap >> 7, length + 1
        gaps[length] = gap
        length += 1
    return length
