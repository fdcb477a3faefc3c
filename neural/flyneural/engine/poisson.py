"""Random input. A cell's events depend only on its key and the time, not on threads or earlier runs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.intrinsics import random_bits
from flyneural.engine.jit import helper
from flyneural.engine.modes import SLOW, SLOW_GROWTH
from flyneural.engine.neurons import wake
from flyneural.model import BIN_STEPS


class Poisson(NamedTuple):
    places: NDArray[np.uint32]
    keys: NDArray[np.uint64]
    quiet: NDArray[np.float64]  # the chance of a step without an event
    kicks: NDArray[np.float32]  # what an event adds to the voltage
    due: NDArray[np.int64]  # for each thread and step, the first cell with an event, or -1
    following: NDArray[np.int64]  # for each cell, the next one with an event in the same step, or -1


@helper
def schedule(poisson: Poisson, thread: int, cell: int, step: int, bin_start: int) -> None:
    """Draw the cell's next event from `step` on. Waiting has no memory, so each bin draws afresh."""
    bits = random_bits(poisson.keys[cell], bin_start + step)
    chance = np.int64(bits >> np.uint64(11)) * 2.0**-53
    one = poisson.quiet[cell]
    four = (one * one) * (one * one)
    sixteen = (four * four) * (four * four)
    survival = 1.0
    for stride, quiet in ((16, sixteen), (4, four), (1, one)):
        while step < BIN_STEPS and survival * quiet > chance:
            survival *= quiet
            step += stride
    if step < BIN_STEPS:
        poisson.following[cell] = poisson.due[thread, step]
        poisson.due[thread, step] = cell


@helper
def kick(
    poisson: Poisson,
    modes: NDArray[np.float32],
    awake: NDArray[np.int64],
    thread: int,
    step: int,
    bin_start: int,
) -> None:
    while poisson.due[thread, step] >= 0:
        cell = poisson.due[thread, step]
        poisson.due[thread, step] = poisson.following[cell]
        modes[poisson.places[cell], SLOW] += poisson.kicks[cell] * SLOW_GROWTH[step + 1]
        wake(awake, poisson.places[cell])
        schedule(poisson, thread, cell, step + 1, bin_start)
