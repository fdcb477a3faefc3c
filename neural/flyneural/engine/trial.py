"""One trial from rest, in double precision, at a cost that follows the activity and not the brain's size.

The arithmetic is that of `modes`: stored modes do not decay, and each input is scaled up instead. What
differs is where the neurons are kept. A stimulus reaches a small part of a real brain, so a neuron gets a
*slot* only when input first reaches it:

- A *sleeping* slot takes input and nothing more, as `modes` proves it to be under the threshold.
- The input that breaks that proof moves the neuron to the *awake* slots, which lie side by side. Its old
  slot gets slow = +inf, so each edge that still leads there finds out.
- Only *watched* neurons are compared with the threshold in each step. A voltage that rises through the
  threshold is still near it 2 ms later, unless more input comes. So every 2 ms, and at each input between,
  an awake neuron's slow - fast is forecast for the end of those 2 ms, and it is watched if that is near.

A neuron's edges are copied, with slots for targets, when it first spikes: first those onto awake neurons,
which need no check, and then the others.
"""

import math
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural import model
from flyneural.draws import GOLDEN
from flyneural.engine.circuit import AS_STORED, EXCITES, MUTE, Circuit
from flyneural.engine.intrinsics import (
    LANES,
    TINY,
    add_and_weigh,
    add_to_double_pair,
    double_lanes_above,
    lowest_bit,
    prefetch,
    random_bits,
)
from flyneural.engine.jit import helper, kernel
from flyneural.engine.modes import FAST, PRECISE, SLOW
from flyneural.model import BIN_STEPS, DELAY_STEPS, RECOVERY_STEPS


def exponential(steps: int, time_constant: int) -> float:
    return float(PRECISE.divide(Decimal(steps), time_constant).exp(PRECISE))


SLOW_STEP, FAST_STEP, TIRED_STEP = (
    exponential(1, steps) for steps in (model.MEMBRANE_STEPS, model.SYNAPSE_STEPS, model.ADAPTATION_STEPS)
)
TIRED_BIN = exponential(-BIN_STEPS, model.ADAPTATION_STEPS)
FORECAST_STEPS = 20
SLOW_FORECAST, FAST_FORECAST = (
    exponential(-FORECAST_STEPS, steps) for steps in (model.MEMBRANE_STEPS, model.SYNAPSE_STEPS)
)
# From its peak, slow - fast falls to (4 SLOW_FORECAST - FAST_FORECAST) / 3 = 0.983 of it. Adaptation that
# fades lets a voltage rise while slow - fast already falls, which takes up to 0.01 more.
NEAR = 0.97
RESCALE_STEPS = 10 * BIN_STEPS
SYNAPSE = model.SYNAPSE_WEIGHT / 3
ADAPTATION = model.KENYON_ADAPTATION * 10 / 9
WAKING = model.THRESHOLD * 4 / 3
AS_DOUBLE = np.arange(1 << 16, dtype=np.uint16).view(np.int16).astype(np.float64)
ROOT_OF_TWO, LOG_OF_TWO = math.sqrt(2), float(Decimal(2).ln(PRECISE))
NEGLIGIBLE = 1e-12  # a chance that is too near 0 for its logarithm
MOST_SPIKES = 20_000_000

UNSEEN = -1
# The items of `Trial.scales` after SLOW and FAST.
TIRED, SLOW_AHEAD, FAST_AHEAD = range(2, 5)
# The items of `Trial.sizes`, and the columns of `Trial.spans`.
STEP, DRIVEN, AWAKE, ASLEEP, WATCHED, EDGES = range(6)
START, MIDDLE, END, SPIKES = range(4)


class Events(NamedTuple):
    """The input of a trial: step s kicks the driven cells cells[starts[s] : starts[s + 1]]."""

    starts: NDArray[np.int32]
    cells: NDArray[np.uint32]


class Trial(NamedTuple):
    """Awake slots count from 0, the driven cells first. Sleeping slots count from len(limits)."""

    sizes: NDArray[np.int64]
    scales: NDArray[np.float64]  # each mode's growth since the last rescaling, and what forecasts two of them
    slots: NDArray[np.int32]  # of each place
    silenced: NDArray[np.bool_]  # of each place
    places: NDArray[np.uint32]  # of each slot
    modes: NDArray[np.float64]  # of each slot
    limits: NDArray[np.float64]  # of each awake slot: the forecast that gets it watched, or +inf if it is
    thresholds: NDArray[np.float64]  # of each awake slot
    tired: NDArray[np.float64]  # of each awake slot
    spans: NDArray[np.uint32]  # of each awake slot: its copied edges, and its count of spikes
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    watched: NDArray[np.uint32]
    log: NDArray[np.uint32]  # the slot of each spike
    starts: NDArray[np.int32]  # where in the log each step begins, after RECOVERY_STEPS empty ones


@helper
def watch(trial: Trial, slot: int) -> None:
    trial.watched[np.uint32(trial.sizes[WATCHED])] = slot
    trial.sizes[WATCHED] += trial.limits[np.uint32(slot)] != np.inf
    trial.limits[np.uint32(slot)] = np.inf


@helper
def set_limit(trial: Trial, slot: int, fading: float) -> None:
    """Adaptation only fades, so its value a bin from now gives the lowest threshold until then."""
    trial.limits[slot] = NEAR * (trial.thresholds[slot] + trial.tired[slot] * fading)


@helper
def wake(trial: Trial, place: int, threshold: float) -> int:
    slot: int = trial.sizes[AWAKE]
    trial.sizes[AWAKE] += 1
    trial.slots[place], trial.places[slot] = slot, place
    trial.limits[slot] = trial.thresholds[slot] = threshold
    trial.modes[slot, SLOW] = trial.modes[slot, FAST] = trial.tired[slot] = 0
    for column in range(4):
        trial.spans[slot, column] = 0
    watch(trial, slot)
    return slot


@kernel
def begin(trial: Trial, driven: NDArray[np.uint32]) -> None:
    """Back to rest. Driven cells are ordinary ones with no refractory period, whatever their type."""
    for first, count in ((0, trial.sizes[AWAKE]), (len(trial.limits), trial.sizes[ASLEEP])):
        for slot in range(first, first + count):
            trial.slots[trial.places[slot]] = UNSEEN
    for size in range(len(trial.sizes)):
        trial.sizes[size] = 0
    trial.scales[SLOW] = trial.scales[FAST] = trial.scales[TIRED] = 1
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
            slot = len(trial.limits) + trial.sizes[ASLEEP]
            trial.sizes[ASLEEP] += 1
            trial.slots[target], trial.places[slot] = slot, target
            trial.modes[slot, SLOW] = trial.modes[slot, FAST] = 0
        if polarity != AS_STORED:
            weight = abs(weight) if polarity == EXCITES else -abs(weight)
        awake = trial.slots[target] < len(trial.limits)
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
        watch(trial, slot)
    middle = trial.spans[source, MIDDLE]
    trial.targets[edge], trial.weights[edge] = trial.targets[middle], trial.weights[middle]
    trial.targets[middle], trial.weights[middle] = slot, weight
    trial.spans[source, MIDDLE] += 1


@helper
def deliver(circuit: Circuit, trial: Trial, first: int, last: int) -> None:
    slow, fast = SYNAPSE * trial.scales[SLOW], SYNAPSE * trial.scales[FAST]
    slow_ahead, fast_ahead = trial.scales[SLOW_AHEAD], trial.scales[FAST_AHEAD]
    waking = WAKING * trial.scales[SLOW]
    modes, targets, weights, spans = trial.modes, trial.targets, trial.weights, trial.spans
    for index in range(np.uint64(first), np.uint64(last)):
        # What lies ahead in the log may be stale, but is always some awake slot.
        soon = spans[trial.log[index + np.uint64(2)], START]
        for line in range(4):
            prefetch(targets, soon + 16 * line)
        for line in range(2):
            prefetch(weights, soon + 32 * line)
        source = trial.log[index]
        for edge in range(np.uint64(spans[source, START]), np.uint64(spans[source, MIDDLE])):
            target, weight = targets[edge], AS_DOUBLE[np.uint16(weights[edge])]
            if (
                add_and_weigh(modes, target, weight, slow, fast, slow_ahead, fast_ahead)
                > trial.limits[target]
            ):
                watch(trial, target)
        for edge in range(np.uint64(spans[source, MIDDLE]), np.uint64(spans[source, END])):
            weight = AS_DOUBLE[np.uint16(weights[edge])]
            if add_to_double_pair(modes, targets[edge], weight, slow, fast) > waking:
                redirect(circuit, trial, source, edge, slow, fast)


@helper
def fire(circuit: Circuit, trial: Trial, logged: int) -> int:
    """Moves the watched neurons that spike to the end of the log. Gives the log's new length."""
    slow, fast, tired = 1 / trial.scales[SLOW], 1 / trial.scales[FAST], 1 / trial.scales[TIRED]
    modes, watched, left = trial.modes, trial.watched, trial.sizes[WATCHED]
    for index in range(left - 1, -1, -1):
        slot = watched[np.uint32(index)]
        voltage = modes[slot, SLOW] * slow - modes[slot, FAST] * fast - trial.tired[slot] * tired
        if voltage > trial.thresholds[slot]:
            trial.log[np.uint32(logged)] = slot
            left, logged = left - 1, logged + 1
            watched[np.uint32(index)] = watched[np.uint32(left)]
            if trial.spans[slot, SPIKES] == 0:
                copy_edges(circuit, trial, slot)
            trial.spans[slot, SPIKES] += 1
            modes[slot, SLOW] = -np.inf
            adapts = trial.thresholds[slot] == model.KENYON_THRESHOLD
            trial.tired[slot] += adapts * ADAPTATION * trial.scales[TIRED]
            set_limit(trial, slot, TIRED_BIN * tired)
    trial.sizes[WATCHED] = left
    return logged


@helper
def forecast(trial: Trial, step: int) -> None:
    """Chooses afresh who is watched, for the FORECAST_STEPS steps after this one."""
    awake, fading = trial.sizes[AWAKE], TIRED_BIN / trial.scales[TIRED]
    for index in range(trial.sizes[WATCHED]):
        set_limit(trial, trial.watched[index], fading)
    if step % BIN_STEPS == 0:
        for slot in range(np.uint64(awake)):
            set_limit(trial, slot, fading)
    trial.sizes[WATCHED] = 0
    slow = trial.scales[SLOW_AHEAD] = SLOW_FORECAST / trial.scales[SLOW]
    fast = trial.scales[FAST_AHEAD] = FAST_FORECAST / trial.scales[FAST]
    for group in range((awake + LANES - 1) // LANES):
        lanes = double_lanes_above(trial.modes, trial.limits, group, slow, fast)
        while lanes:
            near = group * LANES + lowest_bit(lanes)
            lanes &= lanes - 1
            if near < awake:
                watch(trial, near)


@helper
def flushed(value: float) -> float:
    return value if abs(value) > TINY else 0.0


@helper
def rescale(trial: Trial) -> None:
    slow, fast, tired = 1 / trial.scales[SLOW], 1 / trial.scales[FAST], 1 / trial.scales[TIRED]
    for first, count in ((0, trial.sizes[AWAKE]), (len(trial.limits), trial.sizes[ASLEEP])):
        for slot in range(np.uint64(first), np.uint64(first + count)):
            trial.modes[slot, SLOW] = flushed(trial.modes[slot, SLOW] * slow)
            trial.modes[slot, FAST] = flushed(trial.modes[slot, FAST] * fast)
    for slot in range(trial.sizes[AWAKE]):
        trial.tired[slot] = flushed(trial.tired[slot] * tired)
    trial.scales[SLOW] = trial.scales[FAST] = trial.scales[TIRED] = 1


@kernel
def advance(circuit: Circuit, trial: Trial, events: Events, until: int) -> bool:
    """Runs the steps before `until`. Gives False if the log is full."""
    modes, log, starts, scales = trial.modes, trial.log, trial.starts, trial.scales
    # A write that is not wanted goes to a spare slot, which costs less than a branch that is often missed.
    driven, nowhere = trial.sizes[DRIVEN], len(modes) - 1
    for step in range(trial.sizes[STEP], until):
        now = step + RECOVERY_STEPS
        if starts[now] > MOST_SPIKES:
            return False
        if step % RESCALE_STEPS == 0:
            rescale(trial)
        resting = scales[SLOW] / scales[TIRED]
        for index in range(np.uint64(starts[step]), np.uint64(starts[step + 1])):
            slot = np.uint32(log[index] if log[index] >= driven else nowhere)
            modes[slot, SLOW], modes[slot, FAST] = trial.tired[log[index]] * resting, 0
        scales[SLOW] *= SLOW_STEP
        scales[FAST] *= FAST_STEP
        scales[TIRED] *= TIRED_STEP

        starts[now + 1] = fire(circuit, trial, starts[now])
        if step % FORECAST_STEPS == 0:
            forecast(trial, step)
        deliver(circuit, trial, starts[now - DELAY_STEPS], starts[now - DELAY_STEPS + 1])
        for index in range(np.uint64(events.starts[step]), np.uint64(events.starts[step + 1])):
            modes[events.cells[index], SLOW] += model.KICK * scales[SLOW]
            watch(trial, events.cells[index])
        for index in range(np.uint64(starts[now]), np.uint64(starts[now + 1])):
            slot = np.uint32(log[index] if log[index] < driven else nowhere)
            modes[slot, SLOW] = modes[slot, FAST] = 0
        trial.sizes[STEP] = step + 1
    return True


@helper
def logarithm(value: float) -> float:
    """Of a number in (0, 1], from arithmetic alone, as the C library's varies by platform."""
    fraction, exponent = math.frexp(value * ROOT_OF_TWO)
    ratio = (fraction * ROOT_OF_TWO - 1) / (fraction * ROOT_OF_TWO + 1)
    series = 0.0
    for power in range(15, 0, -2):
        series = series * (ratio * ratio) + 1 / power
    return 2 * ratio * series + (exponent - 1) * LOG_OF_TWO


@kernel
def draw_events(
    key: np.uint64,
    places: NDArray[np.uint32],
    chances: NDArray[np.float64],
    drawn: NDArray[np.int64],
    starts: NDArray[np.int32],
    cells: NDArray[np.uint32],
) -> int:
    """Gives each cell an event in each step with its chance, and says how many there are in all.

    They are stored only if `drawn` has room. A cell's events depend on nothing but the key, its place
    and its chance.
    """
    steps, count = len(starts) - 2, 0
    for step in range(len(starts)):
        starts[step] = 0
    for cell in range(len(places)):
        own, scale = random_bits(key, places[cell]) * GOLDEN, 1 / logarithm(1 - chances[cell])
        step, number = -1, 0
        while chances[cell] > NEGLIGIBLE:
            number += 1
            uniform = (np.int64(random_bits(own, number) >> np.uint64(11)) + 1) * 2.0**-53
            step += int(logarithm(uniform) * scale) + 1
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
