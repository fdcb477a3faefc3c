"""What a trial drives, silences and records. Cells are places, and times are steps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_SPIKES = 20_000_000  # in a trial

Windows = tuple[tuple[int, int], ...]  # each with its first step, and the step after its last
ALWAYS: Windows = ((0, 1 << 30),)
NO_CELLS = np.zeros(0, np.uint32)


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
