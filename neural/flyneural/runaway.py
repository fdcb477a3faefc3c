"""The one measure of runaway activity: it outlasts its input, in a good part of the brain.

A count of the cells that spike would not do, as a strong input reaches many cells of a sound brain too.
"""

import warnings
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from flyneural.bins import Window
    from flyneural.simulation import Simulation

SETTLE_MILLISECONDS = WATCH_MILLISECONDS = 100
RAN_AWAY = (
    "Activity ran away: over 1% of the cells went on spiking after the input had ended, "
    "so the rates may say little about the input."
)


def mute_runaway_warnings() -> None:
    """Do this where each result says in its place that its activity ran away."""
    warnings.filterwarnings("ignore", RAN_AWAY)


def least_cells(neurons: int) -> int:
    """Return how many cells must spike in the watch that follows the settling. One loop is too few."""
    return max(10, neurons // 100 + 1)


def ran_away(simulation: "Simulation", window: "Window | None" = None) -> bool:
    """Tell whether the simulation would go on without input. The window it just ran may spare the test."""
    least = least_cells(simulation.brain.info.neurons)
    if window is not None and np.count_nonzero(window.counts) < least:
        return False
    alone = simulation.fork()
    alone.release()
    alone.run(SETTLE_MILLISECONDS, tonic=False)
    return bool(np.count_nonzero(alone.run(WATCH_MILLISECONDS, tonic=False).counts) >= least)
