"""What a trial drives, silences and records, and its events. Cells are places, and times are steps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import stream_key
from flyneural.engine.native import Kernel
from flyneural.model import STEPS_PER_SECOND

MOST_SPIKES = 20_000_000  # in a trial

Windows = tuple[tuple[int, int], ...]  # each with its first step, and the step after its last
ALWAYS: Windows = ((0, 1 << 30),)
NO_CELLS = np.zeros(0, np.uint32)
# An event is one number: its step, whether it is a given spike, and its cell's number among the driven.
STEP_SHIFT, GIVEN_SHIFT = 32, 31
CELL_MASK = (1 << GIVEN_SHIFT) - 1
GAPS_AT_ONCE = 32

draw_events = Kernel("flyneural.engine.sampling", "draw_events")


class Drive(NamedTuple):
    """This gives each cell its own Poisson events. The rates of a cell in several drives add up."""

    places: NDArray[np.uint32]
    hertz: float | NDArray[np.float64]
    windows: Windows = ALWAYS


class Train(NamedTuple):
    """This makes the cell places[i] spike in steps[i], whatever its state."""

    places: NDArray[np.uint32]
    steps: NDArray[np.integer]


class Silence(NamedTuple):
    """The spikes that the cells fire within the windows are never sent."""

    places: NDArray[np.uint32]
    windows: Windows = ALWAYS


class Protocol(NamedTuple):
    drives: Sequence[Drive] = ()
    trains: Sequence[Train] = ()
    silences: Sequence[Silence] = ()
    recorded: NDArray[np.uint32] = NO_CELLS


def within(windows: Windows, steps: int) -> NDArray[np.bool_]:
    """Mark the steps of a trial that lie in any of the windows."""
    marks = np.zeros(steps, bool)
    for first, end in windows:
        marks[max(first, 0) : max(end, 0)] = True
    return marks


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
        self.events = np.zeros(0, np.int64)
        """These are the last trial's events in the order of time, followed by one that never comes."""

    def draw(self, seed: int, trial: int) -> int:
        """Draw a trial's events, and return their number."""
        key, count = stream_key(seed, f"trial {trial}"), len(self._given)
        for stream in self._streams:
            count += draw_events(key, *stream, np.empty(GAPS_AT_ONCE), self.events[count:])
        if count >= len(self.events):
            self.events = np.empty(count + count // 8 + 100, np.int64)
            return self.draw(seed, trial)
        self.events[: len(self._given)], self.events[count] = self._given, np.iinfo(np.int64).max
        self.events[:count].sort()
        return count


def summed(drives: list[Drive]) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    """Return the cells that have a rate over 0, and the sum of each one's rates."""
    places, entries = np.unique(np.concatenate([drive.places for drive in drives]), return_inverse=True)
    hertz = np.bincount(
        entries, np.concatenate([np.broadcast_to(one.hertz, len(one.places)) for one in drives])
    )
    return places[hertz > 0], hertz[hertz > 0].astype(np.float64)
