"""The arrays that the compiled loop works on. Neurons are named by place throughout."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from flyneural import model
from flyneural.brain import Brain
from flyneural.engine.intrinsics import LANES
from flyneural.engine.modes import ADAPTS, THRESHOLD

HISTORY = model.RECOVERY_STEPS  # steps of spikes that one bin hands to the next
MOST_SPIKES = -(-(HISTORY + model.BIN_STEPS) // model.RECOVERY_STEPS)  # of a neuron in one log
LOOKAHEAD = 8  # spikes between a prefetch and its use
LINE = 16  # counters in 128 bytes, so that threads share no cache line
HUGE_PAGE = 1 << 21


class Wiring(NamedTuple):
    offsets: NDArray[np.uint32]  # the edges of place p are offsets[p] to offsets[p + 1], by target
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]  # synapses, with their sign
    signs: NDArray[np.int8]  # 0 for a neuron that delivers nothing
    plastic_offsets: NDArray[np.uint32]
    plastic_targets: NDArray[np.uint32]
    plastic_changes: NDArray[np.float32]  # what memory adds to the weight


class State(NamedTuple):
    modes: NDArray[np.float32]
    traits: NDArray[np.float32]
    levels: NDArray[np.float32]  # slow - fast must pass this before a spike is possible in this bin
    adapting: NDArray[np.uint32]


class Team(NamedTuple):
    """Each array has a row for each thread. Only thread t writes to neurons bounds[t] to bounds[t + 1]."""

    bounds: NDArray[np.int64]
    awake: NDArray[np.int64]  # a bit for each group
    hits: NDArray[np.int64]  # scratch: the groups with a neuron over its level
    spans: NDArray[np.uint32]  # for each source, its edges and plastic edges into this thread's neurons
    log: NDArray[np.uint32]  # the spikes of the history and of this bin, by step and then by place
    starts: NDArray[np.int64]  # where in the log each of those steps begins
    progress: NDArray[np.int64]


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return zeros that start on a cache line, or if many, on a huge page, which NumPy asks Linux for."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    alignment = HUGE_PAGE if size > HUGE_PAGE // 8 else 8 * LINE
    memory = np.zeros(size + 2 * alignment, np.uint8)
    start = -memory.ctypes.data % alignment
    return memory[start : start + size].view(dtype).reshape(shape)


def new_wiring(brain: Brain) -> Wiring:
    offsets, targets = brain.arrays["plastic_offsets"], brain.arrays["plastic_targets"]
    return Wiring(*brain.graph, brain.arrays["signs"], offsets, targets, np.zeros(len(targets), np.float32))


def new_state(brain: Brain) -> State:
    size = -(-brain.info.neurons // LANES) * LANES
    kenyon = np.sort(brain.places[brain.cells.roles["kenyon"]])
    modes, levels = aligned_zeros((size, 2), np.float32), aligned_zeros((size,), np.float32)
    state = State(modes, np.zeros((size, 4), np.float32), levels, kenyon)
    rest(state)
    return state


def rest(state: State) -> None:
    state.modes[:] = 0
    state.traits[:] = 0
    state.traits[state.adapting, ADAPTS] = 1
    state.traits[:, THRESHOLD] = state.levels[:] = thresholds(state)


def thresholds(state: State) -> NDArray[np.float32]:
    """Return how far above rest each neuron's threshold is, when it is not silenced."""
    heights = np.full(len(state.levels), model.THRESHOLD, np.float32)
    heights[state.adapting] = model.KENYON_THRESHOLD
    return heights


def new_team(state: State, threads: int) -> Team:
    size = len(state.levels)
    groups = size // LANES
    bounds = np.arange(threads + 1) * groups // threads * LANES
    largest = int(np.diff(bounds).max())
    return Team(
        bounds=bounds,
        awake=np.zeros((threads, groups // 64 + 1 + LINE), np.int64),
        hits=np.zeros((threads, largest // LANES + LINE), np.int64),
        spans=np.zeros((threads, size, 4), np.uint32),
        log=np.zeros((threads, MOST_SPIKES * largest + 2 * LOOKAHEAD), np.uint32),
        starts=np.zeros((threads, HISTORY + model.BIN_STEPS + 1 + LINE), np.int64),
        progress=np.zeros(threads * LINE, np.int64),
    )


def logged_spikes(team: Team, first: int, last: int) -> NDArray[np.int64]:
    """Return a row of steps and a row of places, for the log's steps from `first` up to `last`."""
    parts = []
    for log, starts in zip(team.log, team.starts, strict=True):
        steps = np.repeat(np.arange(last - first), np.diff(starts[first : last + 1]))
        parts.append(np.stack([steps, log[starts[first] : starts[last]]]))
    return np.concatenate(parts, axis=1)


def set_history(team: Team, steps: NDArray[Any], places: NDArray[Any]) -> None:
    """Make these spikes, ordered by step and place, the ones that the last bin handed on."""
    for thread, (log, starts) in enumerate(zip(team.log, team.starts, strict=True)):
        own = (places >= team.bounds[thread]) & (places < team.bounds[thread + 1])
        log[: own.sum()] = places[own]
        starts[:] = 0
        starts[model.BIN_STEPS : model.BIN_STEPS + HISTORY + 1] = np.searchsorted(
            steps[own], np.arange(HISTORY + 1)
        )


def history(team: Team) -> NDArray[np.int64]:
    """Return the spikes whose neurons are still refractory, some of them still in flight."""
    spikes = logged_spikes(team, model.BIN_STEPS, model.BIN_STEPS + HISTORY)
    return spikes[:, np.lexsort(spikes[::-1])]
