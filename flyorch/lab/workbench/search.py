"""Looks for a slider's best place with few trials."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from flyorch.lab.workbench.apparatus import Parameter

Goal = Literal["maximize", "minimize", "target"]


def cost(reading: float | None, goal: Goal, target: float | None) -> float:
    if reading is None:
        return np.inf
    return {"maximize": -reading, "minimize": reading, "target": abs(reading - (target or 0))}[goal]


def spaced(parameter: Parameter, start: float, stop: float, count: int) -> list[float]:
    """Even steps on the slider. Those that fall on the same place count once."""
    return list(dict.fromkeys(parameter.snap(float(value)) for value in np.linspace(start, stop, count)))


def search(
    parameter: Parameter, low: float, high: float, trials: int, judge: Callable[[float], float]
) -> None:
    """Scans the range, then halves the gaps beside the best place. Of equals, the lowest is best.

    Spike counts are flat in places, can have several peaks and can be missing, and each of these stops or
    misleads SciPy's scalar minimisers.
    """
    costs = {value: judge(value) for value in spaced(parameter, low, high, max(3, trials * 2 // 5))}
    while len(costs) < trials:
        places = sorted(costs)
        best = min(places, key=costs.__getitem__)
        index = places.index(best)
        neighbours = sorted(places[max(index - 1, 0) : index + 2], key=lambda place: -abs(place - best))
        middles = (parameter.snap((best + neighbour) / 2) for neighbour in neighbours)
        value = next((middle for middle in middles if middle not in costs), None)
        if value is None:
            return
        costs[value] = judge(value)
