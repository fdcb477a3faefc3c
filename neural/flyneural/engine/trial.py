"""One trial from rest, in double precision, at a cost that follows the activity and not the brain's size.

The arithmetic is that of `modes`: stored modes do not decay, and each input is scaled up instead. What
differs is where the neurons are kept. A stimulus reaches a small part of a real brain, so a neuron gets a
*slot* only when input first reaches it:

- A *sleeping* slot takes input and is never compared with the threshold, as `modes` proves it to be under.
- The input that breaks that proof moves the neuron to the *awake* slots, which lie side by side and are
  all compared in each step. Its old slot gets slow = +inf, so each edge that still leads there finds out.

A neuron's edges are copied, with slots for targets, when it first spikes: first those onto awake neurons,
which need no check, and then the others.
"""

from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural import model
from flyneural.draws import GOLDEN
from flyneural.engine.intrinsics import (
    LANES,
    TINY,
    add_to_double_pair,
    double_lanes_above,
    lowest_bit,
    random_bits,
)
from flyneural.engine.jit import helper, kernel
from flyneural.engine.modes import FAST, PRECISE, SLOW
from flyneural.model import BIN_STEPS, DELAY_STEPS, RECOVERY_STEPS

SLOW_STEP, FAST_STEP, TIRED_STEP = (
    float(PRECISE.divide(Decimal(1), steps).exp(PRECISE))
    for steps in (model.MEMBRANE_STEPS, model.SYNAPSE_STEPS, model.ADAPTATION_STEPS)
)
TIRED_BIN = float(PRECISE.divide(Decimal(-BIN_STEPS), model.ADAPTATION_STEPS).exp(PRECISE))
RESCALE_STEPS = 10 * BIN_STEPS
SYNAPSE = model.SYNAPSE_WEIGHT / 3
ADAPTATION = model.KENYON_ADAPTATION * 10 / 9
WAKING = model.THRESHOLD * 4 / 3
AS_DOUBLE = np.arange(1 << 16, dtype=np.uint16).view(np.int16).astype(np.float64)

UNSEEN = -1
TIRED = 2
# What a neuron's edges do, in `Circuit.polarities`.
MUTE, AS_STORED, EXCITES, INHIBITS = range(4)
# The items of `Trial.sizes`, and the columns of `Trial.spans`.
STEP, DRIVEN, AWAKE, ASLEEP, EDGES = range(5)
START, MIDDLE, END, SPIKES = range(4)


class Circuit(NamedTuple):
    """A brain under a neuron model, by place."""

    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    polarities: NDArray[np.uint8]
    adapts: NDArray[np.bool_]


class Events(NamedTuple):
    """The input of a trial: step s kicks the driven cells cells[starts[s] : starts[s + 1]]."""

    starts: NDArray[np.int32]
    cells: NDArray[np.uint32]


class Trial(NamedTuple):
    """Awake slots count from 0, the driven cells first. Sleeping slots count from len(levels)."""

    sizes: NDArray[np.int64]
    growth: NDArray[np.float64]  # of each mode since the last rescaling
    slots: NDArray[np.int32]  # of each place
    silenced: NDArray[np.bool_]  # of each place
    places: NDArray[np.uint32]  # of each slot
    modes: NDArray[np.float64]  # of each slot
    levels: NDArray[np.float64]  # of each awake slot: slow - fast must pass this before a spike is possible
    tired: NDArray[np.float64]
    spans: NDArray[np.uint32]  # of each awake slot: its copied edges, and its count of spikes
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    hits: NDArray[np.int64]
    log: NDArray[np.uint32]  # the slot of each spike
    starts: NDArray[np.int32]  # where in the log each step begins, after RECOVERY_STEPS empty ones


@helper
def wake(trial: Trial, place: int, level: float) -> int:
    slot: int = trial.sizes[AWAKE]
    trial.sizes[AWAKE] += 1
    trial.slots[place], trial.places[slot] = slot, place
    trial.levels[slot], trial.tired[slot] = level, 0
    trial.modes[slot, SLOW] = trial.modes[slot, FAST] = 0
    for column in range(4):
        trial.spans[slot, column] = 0
    return slot


@kernel
def begin(trial: Trial, driven: NDArray[np.uint32]) -> None:
    """Back to rest. Driven cells are ordinary ones with no refractory period, whatever their type."""
    for slot in range(trial.sizes[AWAKE]):
        trial.slots[trial.places[slot]] = UNSEEN
        trial.levels[slot] = np.inf  # the last group's spare slots are compared too
    for slot in range(len(trial.levels), len(trial.levels) + trial.sizes[ASLEEP]):
        trial.slots[trial.places[slot]] = UNSEEN
    for size in range(len(trial.sizes)):
        trial.sizes[size] = 0
    trial.growth[SLOW] = trial.growth[FAST] = trial.growth[TIRED] = 1
    for place in driven:
        wake(trial, place, model.THRESHOLD)
    trial.sizes[DRIVEN] = len(driven)


@helper
def copy_edges(circuit: Circuit, trial: Trial, source: int) -> None:
    place = trial.places[source]
    polarity = MUTE if trial.silenced[place] else circuit.polarities[place]
    first, last = np.int64(circuit.offsets[place]), np.int64(circuit.offsets[place + 1])
    if polarity == MUTE:
        last = first
    start = front = trial.sizes[EDGES]
    end = back = start + last - first
    for edge in range(first, last):
        target, weight = circuit.targets[edge], circuit.weights[edge]
        if trial.slots[target] == UNSEEN:
            slot = len(trial.levels) + trial.sizes[ASLEEP]
            trial.sizes[ASLEEP] += 1
            trial.slots[target], trial.places[slot] = slot, target
            trial.modes[slot, SLOW] = trial.modes[slot, FAST] = 0
        if polarity != AS_STORED:
            weight = abs(weight) if polarity == EXCITES else -abs(weight)
        awake = trial.slots[target] < len(trial.levels)
        back -= not awake
        copy = front if awake else back
        front += awake
        trial.targets[copy], trial.weights[copy] = trial.slots[target], weight
    trial.sizes[EDGES] = end
    trial.spans[source, START], trial.spans[source, MIDDLE], trial.spans[source, END] = start, front, end


@helper
def redirect(circuit: Circuit, trial: Trial, source: int, edge: int, slow: float, fast: float) -> None:
    """The edge's input has woken its target, or found it moved. The edge joins those onto awake neurons."""
    old, weight = trial.targets[edge], trial.weights[edge]
    place = trial.places[old]
    slot = trial.slots[place]
    if slot == old:
        slot = wake(trial, place, model.KENYON_THRESHOLD if circuit.adapts[place] else model.THRESHOLD)
        trial.modes[slot, SLOW], trial.modes[slot, FAST] = trial.modes[old, SLOW], trial.modes[old, FAST]
        trial.modes[old, SLOW] = np.inf
    else:
        add_to_double_pair(trial.modes, slot, weight, slow, fast)
    middle = trial.spans[source, MIDDLE]
    trial.targets[edge], trial.weights[edge] = trial.targets[middle], trial.weights[middle]
    trial.targets[middle], trial.weights[middle] = slot, weight
    trial.spans[source, MIDDLE] += 1


@helper
def deliver(circuit: Circuit, trial: Trial, first: int, last: int) -> None:
    slow, fast = SYNAPSE * trial.growth[SLOW], SYNAPSE * trial.growth[FAST]
    waking = WAKING * trial.growth[SLOW]
    modes, targets, weights, spans = trial.modes, trial.targets, trial.weights, trial.spans
    for index in range(np.uint64(first), np.uint64(last)):
        source = trial.log[index]
        for edge in range(np.uint64(spans[source, START]), np.uint64(spans[source, MIDDLE])):
            add_to_double_pair(modes, targets[edge], AS_DOUBLE[np.uint16(weights[edge])], slow, fast)
        for edge in range(np.uint64(spans[source, MIDDLE]), np.uint64(spans[source, END])):
            if (
                add_to_double_pair(modes, targets[edge], AS_DOUBLE[np.uint16(weights[edge])], slow, fast)
                > waking
            ):
                redirect(circuit, trial, source, edge, slow, fast)


@helper
def fire(circuit: Circuit, trial: Trial, logged: int) -> int:
    """Logs the neurons that spike, in the order of their slots. Gives the new length of the log."""
    slow, fast = 1 / trial.growth[SLOW], 1 / trial.growth[FAST]
    found = 0
    for group in range((trial.sizes[AWAKE] + LANES - 1) // LANES):
        lanes = double_lanes_above(trial.modes, trial.levels, group, slow, fast)
        trial.hits[np.uint32(found)] = group << LANES | lanes  # kept only if a lane is set: no branch to miss
        found += lanes != 0
    for hit in range(found):
        first, lanes = (trial.hits[hit] >> LANES) * LANES, trial.hits[hit] & ((1 << LANES) - 1)
        while lanes:
            slot = np.uint32(first + lowest_bit(lanes))
            lanes &= lanes - 1
            if trial.levels[slot] != model.THRESHOLD:
                voltage = trial.modes[slot, SLOW] * slow - trial.modes[slot, FAST] * fast
                if voltage - trial.tired[slot] / trial.growth[TIRED] <= model.KENYON_THRESHOLD:
                    continue
                trial.tired[slot] += ADAPTATION * trial.growth[TIRED]
                trial.levels[slot] += ADAPTATION * TIRED_BIN
            if trial.spans[slot, SPIKES] == 0:
                copy_edges(circuit, trial, int(slot))
            trial.spans[slot, SPIKES] += 1
            trial.modes[slot, SLOW] = -np.inf
            trial.log[np.uint32(logged)] = slot
            logged += 1
    return logged


@helper
def flushed(value: float) -> float:
    return value if abs(value) > TINY else 0.0


@helper
def rescale(trial: Trial) -> None:
    slow, fast, tired = 1 / trial.growth[SLOW], 1 / trial.growth[FAST], 1 / trial.growth[TIRED]
    for first, count in ((0, trial.sizes[AWAKE]), (len(trial.levels), trial.sizes[ASLEEP])):
        for slot in range(np.uint64(first), np.uint64(first + count)):
            trial.modes[slot, SLOW] = flushed(trial.modes[slot, SLOW] * slow)
            trial.modes[slot, FAST] = flushed(trial.modes[slot, FAST] * fast)
    for slot in range(trial.sizes[AWAKE]):
        trial.tired[slot] = flushed(trial.tired[slot] * tired)
    trial.growth[SLOW] = trial.growth[FAST] = trial.growth[TIRED] = 1


@helper
def lower_levels(trial: Trial) -> None:
    """Adaptation only fades, so its value at the end of the bin gives the lowest threshold."""
    fading = TIRED_BIN / trial.growth[TIRED]
    for slot in range(trial.sizes[AWAKE]):
        level = model.KENYON_THRESHOLD + trial.tired[slot] * fading
        trial.levels[slot] = level if trial.tired[slot] else trial.levels[slot]


@kernel
def advance(circuit: Circuit, trial: Trial, events: Events, until: int) -> bool:
    """Runs the steps before `until`. Gives False if the log is full."""
    modes, log, starts, growth, driven = (
        trial.modes,
        trial.log,
        trial.starts,
        trial.growth,
        trial.sizes[DRIVEN],
    )
    for step in range(trial.sizes[STEP], until):
        now = step + RECOVERY_STEPS
        if starts[now] + trial.sizes[AWAKE] > len(log):
            return False
        if step % RESCALE_STEPS == 0:
            rescale(trial)
        if step % BIN_STEPS == 0:
            lower_levels(trial)
        resting = growth[SLOW] / growth[TIRED]
        for index in range(starts[step], starts[step + 1]):
            slot = log[np.uint32(index)]
            if slot >= driven:
                modes[slot, SLOW], modes[slot, FAST] = trial.tired[slot] * resting, 0
        growth[SLOW] *= SLOW_STEP
        growth[FAST] *= FAST_STEP
        growth[TIRED] *= TIRED_STEP

        starts[now + 1] = fire(circuit, trial, starts[now])
        deliver(circuit, trial, starts[now - DELAY_STEPS], starts[now - DELAY_STEPS + 1])
        for index in range(events.starts[step], events.starts[step + 1]):
            modes[events.cells[np.uint32(index)], SLOW] += model.KICK * growth[SLOW]
        for index in range(starts[now], starts[now + 1]):
            slot = log[np.uint32(index)]
            if slot >= driven:
                break
            modes[slot, SLOW] = modes[slot, FAST] = 0
        trial.sizes[STEP] = step + 1
    return True


@kernel
def draw_events(
    key: np.uint64,
    places: NDArray[np.uint32],
    quiet: NDArray[np.float64],
    powers: NDArray[np.float64],
    drawn: NDArray[np.int64],
    starts: NDArray[np.int32],
    cells: NDArray[np.uint32],
) -> int:
    """Gives each cell an event in each step with the chance 1 - quiet, and says how many there are in all.

    They are stored only if `drawn` has room. A cell's events depend on nothing but the key, its place
    and its rate. Waits come from products and comparisons, as a logarithm varies by platform.
    """
    steps, count = len(starts) - 2, 0
    for step in range(len(starts)):
        starts[step] = 0
    for cell in range(len(places)):
        own = random_bits(key, places[cell]) * GOLDEN
        powers[0], bits = quiet[cell], 1
        while bits < len(powers) and powers[bits - 1] > TINY:
            powers[bits] = powers[bits - 1] * powers[bits - 1]
            bits += 1
        step, number = -1, 0
        while True:
            number += 1
            chance = np.int64(random_bits(own, number) >> np.uint64(11)) * 2.0**-53
            survival, wait = 1.0, 0
            for bit in range(bits - 1, -1, -1):
                longer = survival * powers[np.uint32(bit)]
                wait = 2 * wait + (longer > chance)
                survival = longer if longer > chance else survival
            step += wait + 1
            if step >= steps:
                break
            if count < len(drawn):
                drawn[count] = step << 32 | cell
                starts[step + 2] += 1
            count += 1
    if count <= len(drawn):
        for step in range(2, len(starts)):
            starts[step] += starts[step - 1]
        for index in range(count):
            position = (drawn[index] >> 32) + 1
            cells[starts[position]] = drawn[index] & 0xFFFFFFFF
            starts[position] += 1
    return count
