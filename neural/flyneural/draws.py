"""Seeded random numbers that are the same on every platform and NumPy version (SplitMix64)."""

import hashlib
from decimal import Context

import numpy as np
from numpy.typing import NDArray

PRECISE = Context(prec=40)  # Decimal gives the same digits everywhere; the C library's exp need not
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
FIRST_MIXER = np.uint64(0xBF58476D1CE4E5B9)
SECOND_MIXER = np.uint64(0x94D049BB133111EB)


def stream_key(seed: int, purpose: str) -> np.uint64:
    return np.uint64(int.from_bytes(hashlib.sha256(f"{purpose}:{seed}".encode()).digest()[:8], "little"))


def scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    values = (values ^ values >> np.uint64(30)) * FIRST_MIXER
    values = (values ^ values >> np.uint64(27)) * SECOND_MIXER
    return values ^ values >> np.uint64(31)


class Draws:
    """Draws use only integer and correctly rounded arithmetic, as exp, log and sine vary by platform."""

    def __init__(self, seed: int, purpose: str) -> None:
        self.key = stream_key(seed, purpose)
        self.drawn = 0

    def bits(self, count: int) -> NDArray[np.uint64]:
        self.drawn += count
        return scramble(np.arange(self.drawn - count, self.drawn, dtype=np.uint64) * GOLDEN + self.key)

    def uniform(self, count: int) -> NDArray[np.float64]:
        return (self.bits(count) >> np.uint64(11)).view(np.int64).astype(np.float64) / np.float64(1 << 53)

    def below(self, limit: int | NDArray[np.int64], count: int) -> NDArray[np.int64]:
        return ((self.bits(count) >> np.uint64(33)).astype(np.int64) * limit) >> 31

    def bell(self, count: int) -> NDArray[np.float64]:
        """Draw nearly normal numbers, with mean 0 and deviation 1, each from four uniform ones."""
        parts = self.bits(count).view(np.uint16).reshape(count, 4)
        total = parts[:, 0].astype(np.float64) + parts[:, 1] + parts[:, 2] + parts[:, 3]
        centred: NDArray[np.float64] = (total - 131070) / 37837
        return centred

    def permutation(self, count: int) -> NDArray[np.intp]:
        return np.argsort(self.bits(count), kind="stable")
