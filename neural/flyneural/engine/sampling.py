"""The random input of a trial, and random synapse counts, which are the same on every platform."""

import math
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.graph import MOST_SYNAPSES
from flyneural.draws import GOLDEN, PRECISE
from flyneural.engine.intrinsics import random_bits
from flyneural.engine.jit import helper, inlined
from flyneural.engine.protocol import STEP_SHIFT

ROOT_OF_TWO, LOG_OF_TWO = math.sqrt(2), float(Decimal(2).ln(PRECISE))
ONE_OVER_E = float(Decimal(-1).exp(PRECISE))
MANTISSA = (1 << 52) - 1
NEGLIGIBLE = 1e-12  # a chance that is too near 0 for its logarithm


@inlined
def logarithm(value: float) -> float:
    """Return the logarithm of a number in (0, 1] by arithmetic alone, as C's varies by platform."""
    bits = np.float64(value * ROOT_OF_TWO).view(np.int64)  # as math.frexp, which would be a call
    fraction, exponent = np.int64(bits & MANTISSA | 1022 << 52).view(np.float64), (bits >> 52) - 1022
    ratio = (fraction * ROOT_OF_TWO - 1) / (fraction * ROOT_OF_TWO + 1)
    series = 0.0
    for power in range(15, 0, -2):
        series = series * (ratio * ratio) + 1 / power
    return float(2 * ratio * series + (exponent - 1) * LOG_OF_TWO)


@inlined
def uniform(key: np.uint64, number: int) -> float:
    return float((np.int64(random_bits(key, number) >> np.uint64(11)) + 1) * 2.0**-53)


@helper
def draw_events(
    key: np.uint64,
    names: NDArray[np.int64],
    cells: NDArray[np.int64],
    chances: NDArray[np.float64],
    on: NDArray[np.int64],
    gaps: NDArray[np.float64],
    events: NDArray[np.int64],
) -> int:
    """Give each cell an event in each of the steps `on` with its chance. Count them, and store what fits."""
    count = 0
    for cell in range(len(cells)):
        own, scale = random_bits(key, names[cell]) * GOLDEN, 1 / logarithm(1 - chances[cell])
        step, number = -1, 0
        while chances[cell] > NEGLIGIBLE and step < len(on):
            for ahead in range(len(gaps)):  # many at once, as this loop runs on vectors
                gaps[ahead] = logarithm(uniform(own, number + ahead + 1)) * scale
            number += len(gaps)
            for gap in gaps:
                step += int(gap) + 1
                if step >= len(on):
                    break
                if count < len(events):
                    events[count] = on[step] << STEP_SHIFT | cells[cell]
                count += 1
    return count


@helper
def draw_counts(key: np.uint64, weights: NDArray[np.int16]) -> int:
    """Replace each count with a Poisson draw of that mean, as a sum of draws with means of 64 at most."""
    for edge in range(len(weights)):
        own, left, total = random_bits(key, edge), abs(int(np.int64(weights[edge]))), 0
        while left:
            mean = min(left, 64)
            chance, count = ONE_OVER_E**mean, 0
            rest = uniform(own, left) - chance
            while rest > 0 and chance > 0:
                count += 1
                chance *= mean / count
                rest -= chance
            left, total = left - mean, total + count
        weights[edge] = np.sign(weights[edge]) * min(total, MOST_SYNAPSES)
    return 0
