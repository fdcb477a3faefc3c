"""The memory of a trial, and the model's constants in the units that it counts in.

Synaptic input is counted in synapses, and voltage above rest in what one synapse of input adds in one step.
"""

import math
import mmap
from contextlib import suppress
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from flyneural.draws import PRECISE
from flyneural.engine.native import processor
from flyneural.engine.protocol import MOST_SPIKES
from flyneural.model import STEPS_PER_MILLISECOND, NeuronModel, steps_in

WIDTH = 32 if "+avx512f" in processor() else 16  # neurons in a group: as many as the registers hold
TINY = 1e-20  # flushed to zero, as denormal numbers are slow
BLOCK = 18  # steps, at most
CHUNK = 8  # edges or links in a cache line
UNSENT = 1 << 31  # marks a silenced cell's spike in the log
STEP, DRIVEN, AWAKE, EDGES, LINKS, EVENT = range(6)  # the items of `Trial.sizes`

# A sleeping neuron's `slot` is ~ its newest link, or ~0. One that is awake has endless room.
CELL = np.dtype([("slot", "i4"), ("room", "f4")])
# A trace as of some step, its cap, and the span of `Trial.edges` that holds the neuron's list.
SOURCE = np.dtype(
    [("voltage", "f8"), ("synaptic", "f8"), ("step", "u4"), ("cap", "f4"), ("start", "u4"), ("end", "u4")],
    align=True,
)
# An edge leads to its target's first item of `Trial.input`, and a link to its source's slot. The links of one
# target share chunks, and the first of each chunk leads to the last of the one before.
EDGE = np.dtype([("to", "u4"), ("weight", "f4")])


class Neuron(NamedTuple):
    millivolts: float  # in a unit of voltage
    voltage_kept: float  # after one step, as are the next two
    synaptic_kept: float
    tired_kept: float
    decays: NDArray[np.float64]  # after n steps: voltage kept, voltage from input, input kept, tired kept
    peak: float  # the highest voltage that one synapse leads to
    threshold: float
    kenyon_threshold: float
    reset: float
    kick: float
    adaptation: float
    recovery: int  # steps from a spike to the first one in which the neuron integrates again
    delay: int
    kicks_fire: bool  # whether one event takes a cell from its reset to a spike
    silenced_spike: bool


class Edges(NamedTuple):
    """These are the arrays of a `Circuit`."""

    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    factors: NDArray[np.float32]
    polarities: NDArray[np.int8]
    kenyon: NDArray[np.bool_]


class Trial(NamedTuple):
    """The cells that are driven or recorded have the first slots."""

    sizes: NDArray[np.int64]
    cells: NDArray[Any]  # of each place
    silenced: NDArray[np.int32]  # of each place, by so many windows
    links: NDArray[Any]  # the edges from neurons that have spiked onto those that were asleep
    edges: NDArray[Any]  # the edges onto awake neurons
    log: NDArray[np.uint32]  # the slot of each spike
    starts: NDArray[np.int32]  # where in the log each step begins
    # For each slot:
    places: NDArray[np.uint32]
    sources: NDArray[Any]
    voltage: NDArray[np.float64]
    synaptic: NDArray[np.float64]
    tired: NDArray[np.float64]  # what adaptation takes from the voltage in a step
    adaptation: NDArray[np.float64]
    threshold: NDArray[np.float64]
    recovery: NDArray[np.float64]
    free_from: NDArray[np.float64]  # the first step in which it is not refractory
    mute: NDArray[np.bool_]
    spikes: NDArray[np.uint32]
    kicked: NDArray[np.int64]  # for each group, a bit for each cell that an event is about to fire
    # These hold nothing between two blocks:
    input: NDArray[np.float32]  # for each group, step of the block and cell
    events: NDArray[np.uint32]  # for each group and step, the cells' bits for events and for given spikes
    queue: NDArray[np.uint32]  # where each chunk of edges begins that one step visits
    fired: NDArray[np.uint32]  # a column for each step: the slots that spike
    found: NDArray[np.uint32]  # and how many they are
    above: NDArray[np.uint32]  # for each step, a bit for each cell of one group that spikes
    seen: NDArray[np.float64]  # for each step, one group's voltages


def pages(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """Return zeros that cost nothing until used. np.zeros clears all of a block that malloc reuses."""
    memory = mmap.mmap(-1, max(1, math.prod(shape) * np.dtype(dtype).itemsize), flags=mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):  # only Linux has huge pages
        memory.madvise(getattr(mmap, "MADV_HUGEPAGE"))  # noqa: B009
    return np.ndarray(shape, dtype, memory)


def new_trial(neurons: int, edges: int, steps: int) -> Trial:
    groups = neurons // WIDTH + 1
    size = groups * WIDTH
    return Trial(
        sizes=pages(np.int64, EVENT + 1),
        cells=pages(CELL, neurons),
        silenced=pages(np.int32, neurons),
        links=pages(EDGE, edges + edges // (CHUNK - 1) + CHUNK * (size + 2)),
        edges=pages(EDGE, edges + CHUNK * size),
        log=pages(np.uint32, MOST_SPIKES + size * (BLOCK + 1)),
        starts=pages(np.int32, steps + 1),
        places=pages(np.uint32, size),
        sources=pages(SOURCE, size),
        voltage=pages(np.float64, size),
        synaptic=pages(np.float64, size),
        tired=pages(np.float64, size),
        adaptation=pages(np.float64, size),
        threshold=pages(np.float64, size),
        recovery=pages(np.float64, size),
        free_from=pages(np.float64, size),
        mute=pages(np.bool_, size),
        spikes=pages(np.uint32, size),
        kicked=pages(np.int64, groups),
        input=pages(np.float32, size * BLOCK),
        events=pages(np.uint32, groups * BLOCK, 2),
        queue=pages(np.uint32, edges // CHUNK + size + 2 * WIDTH),
        fired=pages(np.uint32, size, BLOCK),
        found=pages(np.uint32, BLOCK),
        above=pages(np.uint32, BLOCK),
        seen=pages(np.float64, BLOCK * WIDTH),
    )


@lru_cache(maxsize=4)
def neuron_of(model: NeuronModel, steps: int) -> Neuron:
    """Solve the model's equations exactly, for one step and for up to so many."""
    times = (model.membrane_ms, model.synapse_ms, model.adaptation_ms)
    with localcontext(PRECISE):
        membrane, *others = (Decimal(time) * STEPS_PER_MILLISECOND for time in times)
        membrane += Decimal("1e-18")  # equal time constants would divide by zero
        kept = [float((-1 / time).exp()) for time in (membrane, *others)]
        from_input, from_adaptation = (
            float(time / (time - membrane) * ((-1 / time).exp() - (-1 / membrane).exp())) for time in others
        )
    decays = np.array([[1, 0, 1, 1], [kept[0], 1, kept[1], kept[2]]])
    while len(decays) <= steps:  # n + m steps are n steps after m, so the table doubles
        voltage, moved, synaptic, tired = decays[-1]
        later = decays[1:] * (voltage, synaptic, synaptic, tired)
        later[:, 1] += decays[1:, 0] * moved
        decays = np.concatenate([decays, later * (later > TINY)])
    unit = model.synapse_mv * (model.weight_scale or 1) * from_input
    height, reset = model.threshold_mv - model.rest_mv, model.reset_mv - model.rest_mv
    return Neuron(
        millivolts=unit,
        voltage_kept=kept[0],
        synaptic_kept=kept[1],
        tired_kept=kept[2],
        decays=decays,
        peak=float(decays[:, 1].max()),
        threshold=height / unit,
        kenyon_threshold=(height + model.kenyon_offset_mv) / unit,
        reset=reset / unit,
        kick=model.input_mv / unit,
        adaptation=model.kenyon_adaptation_mv * from_adaptation / unit,
        recovery=steps_in(model.refractory_ms),
        delay=steps_in(model.delay_ms),
        kicks_fire=(reset + model.input_mv) * kept[0] > height,
        silenced_spike=bool(model.silenced_spike),
    )
