"""Ascending whole numbers as the gaps between them, each an unsigned LEB128."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LONGEST = 9  # bytes, which hold 63 bits


def encode_ascending(values: NDArray[np.integer[Any]]) -> bytes:
    gaps = np.diff(values.astype(np.int64), prepend=0).astype(np.int64, copy=False)
    width = max(1, -(-int(gaps.max(initial=0)).bit_length() // 7))
    rest = gaps[:, None] >> (7 * np.arange(width))
    digits = (rest & 127 | (rest > 127) << 7).astype(np.uint8)
    return bytes(digits[(rest > 0) | (np.arange(width) == 0)])


def decode_ascending(data: bytes) -> NDArray[np.int64]:
    """Raises ValueError when the bytes are no such list."""
    digits = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(digits < 128)
    lengths = np.diff(ends, prepend=-1)
    if lengths.sum() != len(digits) or lengths.max(initial=0) > LONGEST:
        raise ValueError("a number is cut off or too long")
    gaps = digits[ends].astype(np.int64)
    for back in range(1, lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > back)
        gaps[longer] = gaps[longer] << 7 | digits[ends[longer] - back] & 127
    values = np.cumsum(gaps)
    if values.min(initial=0) < 0:
        raise ValueError("the numbers overflow")
    return values
