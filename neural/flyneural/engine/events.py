"""The random input of a trial, and random synapse counts, which are the same on every platform."""

import math
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.graph import MOST_SYNAPSES
from flyneural.draws import GOLDEN, PRECISE, stream_key
from flyneural.engine.intrinsics import random_bits
from flyneural.engine.jit import inlined, kernel
from flyneural.engine.protocol import NO_CELLS, Drive, Protocol, Windows, within
from flyneural.model import STEPS_PER_SECOND

ROOT_OF_TWO, LOG_OF_TWO = math.sqrt(2), float(Decimal(2).ln(PRECISE))
ONE_OVER_E = float(Decimal(-1).exp(PRECISE))
MANTISSA = (1 << 52) - 1
NEGLIGIBLE = 1e-12  # a chance that is too near 0 for its logarithm
# An event is one number: its step, whether it is a given spike, and its cell's number among the driven.
STEP_SHIFT, GIVEN_SHIFT = 32, 31
CELL_MASK = (1 << GIVEN_SHIFT) - 1


class Input:
    """This draws the events of a protocol. A cell at one rate gets the same ones whatever else is driven."""

    def __init__(self, protocol: Protocol, steps: int) -> None:
        rates: dict[Windows, list[Drive]] = {}
        for drive in protocol.drives:
            rates.setdefault(tuple(map(tuple, drive.windows)), []).append(drive)  # type: ignore[arg-type]
        sums = [(np.flatnonzero(within(windows, steps)), *summed(same)) for windows, same in rates.items()]
        self.poisson = np.unique(np.concatenate([NO_CELLS, *(places for on, places, _ in sums if len(on))]))
        others = [self.poisson, protocol.recorded, *(train.places for train in protocol.trains)]
        self.places = np.unique(np.concatenate(others)).astype(np.uint32)
        """These are the cells that are driven or recorded."""

        # A cell that is driven in several sets of windows has a stream of its own for each.
        self._streams, earlier = [], np.zeros(len(self.places), np.int64)
        for on, places, hertz in (one for one in sums if len(one[0])):
            cells = np.searchsorted(self.places, places)
            self._streams.append((earlier[cells] << 32 | places, cells, hertz / STEPS_PER_SECOND, on))
            earlier[cells] += 1
        given: list[NDArray[np.int64]] = [np.zeros(0, np.int64)]
        for places, times in protocol.trains:
            events = (
                times.astype(np.int64) << STEP_SHIFT | 1 << GIVEN_SHIFT | np.searchsorted(self.places, places)
            )
            given.append(events[(times >= 0) & (times < steps)])
        self._given = np.concatenate(given)

    def draw(self, seed: int, trial: int) -> NDArray[np.int64]:
        """Return one trial's events in the order of time, and last one that never comes."""
        key, parts = stream_key(seed, f"trial {trial}"), [self._given, np.array([np.iinfo(np.int64).max])]
        for names, cells, chances, on in self._streams:
            events = np.empty(int(1.1 * chances.sum() * len(on)) + 100, np.int64)
            while (count := draw_events(key, names, cells, chances, on, np.empty(32), events)) > len(events):
                events = np.empty(count, np.int64)
            parts.append(events[:count])
        events = np.concatenate(parts)
        events.sort()
        return events


def summed(drives: list[Drive]) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """Return the cells that have a rate over 0, and the sum of each one's rates."""
    places, entries = np.unique(np.concatenate([drive.places for drive in drives]), return_inverse=True)
    hertz = np.bincount(
        entries, np.concatenate([np.broadcast_to(one.hertz, len(one.places)) for one in drives])
    )
    return places[hertz > 0], hertz[hertz > 0].astype(np.float64)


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


@kernel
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


@kernel
def draw_counts(key: np.uint64, weights: NDArray[np.int16]) -> None:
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
