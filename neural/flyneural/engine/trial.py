"""One trial from rest, in double precision, at a cost that follows the activity and not the brain's size.

The arithmetic is that of `modes`: stored modes do not decay, and each input is scaled up instead. A stimulus
brings only a small part of a real brain near its threshold, and no other part is computed:

- A neuron that has never spiked is linear. Its modes are the weighted sum of its sources' *traces*, which
  are the modes that one synapse from each source would have built up. So a *sleeping* neuron takes no input.
- Each source promises that its slow trace stays under a *cap*, and takes that much, times the weight, from
  the *room* of each target that it excites. While room is left, `modes` proves the target to be under the
  threshold. A source that is about to break its promise raises its cap first.
- A neuron whose room runs out *wakes*: it gets the next *slot*, sums its sources' traces, and is added to
  their lists of edges. Slots lie side by side, and a spike visits only the edges onto awake neurons.
- Only *watched* neurons are compared with the threshold in each step. A voltage that rises through the
  threshold is still near it 2 ms later, unless more input comes. So every 2 ms, and at each input between,
  an awake neuron's slow - fast is forecast for the end of those 2 ms, and it is watched if that is near.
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
    double_lanes_above,
    lowest_bit,
    prefetch,
    random_bits,
)
from flyneural.engine.jit import inlined, kernel
from flyneural.engine.modes import ADAPTATION, FAST, PRECISE, SLOW, SYNAPSE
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
ROOM_PER_MILLIVOLT = 4 / 3 / SYNAPSE
# A generous cap wakes neurons for nothing, and a tight one has to be raised often. Neither moves a spike.
CAP_FACTOR, CAP_MARGIN = 1.15, 0.7
AS_DOUBLE = np.arange(1 << 16, dtype=np.uint16).view(np.int16).astype(np.float64)
ROOT_OF_TWO, LOG_OF_TWO = math.sqrt(2), float(Decimal(2).ln(PRECISE))
MANTISSA = (1 << 52) - 1
NEGLIGIBLE = 1e-12  # a chance that is too near 0 for its logarithm
MOST_SPIKES = 20_000_000

ASLEEP = NO_LINK = -1
# The items of `Trial.scales` after SLOW and FAST, and the column of `Trial.traces` after them.
TIRED, SLOW_AHEAD, FAST_AHEAD = range(2, 5)
CAP = 2
# The items of `Trial.sizes`, and the columns of `Trial.spans` and `Trial.links`.
STEP, DRIVEN, AWAKE, WATCHED, EDGES, LINKS = range(6)
START, END, SPIKES = range(3)
SOURCE, WEIGHT, OLDER = range(3)


class Events(NamedTuple):
    """This is the input of a trial: step s kicks the driven cells cells[starts[s] : starts[s + 1]]."""

    starts: NDArray[np.int32]
    cells: NDArray[np.uint32]


class Trial(NamedTuple):
    """The driven cells have the first slots."""

    sizes: NDArray[np.int64]
    scales: NDArray[np.float64]  # each mode's growth since the last rescaling, and what forecasts two of them
    slots: NDArray[np.int32]  # of each place
    silenced: NDArray[np.bool_]  # of each place
    rooms: NDArray[np.float32]  # of each place; +inf once it is awake
    newest: NDArray[np.int32]  # of each place: the head of its chain of links
    links: NDArray[np.int32]  # the edges from neurons that have spiked onto those that were asleep
    places: NDArray[np.uint32]  # of each slot, as are the next six
    modes: NDArray[np.float64]
    traces: NDArray[np.float64]
    limits: NDArray[np.float64]  # the forecast that gets it watched, or +inf if it is
    thresholds: NDArray[np.float64]
    tired: NDArray[np.float64]
    spans: NDArray[np.uint32]  # its edges onto awake neurons, and its count of spikes
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    watched: NDArray[np.uint32]
    log: NDArray[np.uint32]  # the slot of each spike
    starts: NDArray[np.int32]  # where in the log each step begins, after RECOVERY_STEPS empty ones


@inlined
def watch(trial: Trial, slot: int) -> None:
    trial.watched[np.uint32(trial.sizes[WATCHED])] = slot
    trial.sizes[WATCHED] += trial.limits[np.uint32(slot)] != np.inf
    trial.limits[np.uint32(slot)] = np.inf


@inlined
def set_limit(trial: Trial, slot: int, fading: float) -> None:
    """Adaptation only fades, so its value a bin from now gives the lowest threshold until then."""
    trial.limits[slot] = NEAR * (trial.thresholds[slot] + trial.tired[slot] * fading)


@inlined
def add_edge(trial: Trial, source: int, target: int, weight: int) -> None:
    end = trial.spans[source, END]
    trial.targets[end], trial.weights[end] = target, weight
    trial.spans[source, END] = end + 1


@inlined
def wake(trial: Trial, place: int, threshold: float) -> None:
    slot: int = trial.sizes[AWAKE]
    trial.sizes[AWAKE] += 1
    trial.slots[place], trial.places[slot], trial.rooms[place] = slot, place, np.inf
    trial.limits[slot] = trial.thresholds[slot] = threshold
    trial.tired[slot] = slow = fast = 0.0
    for column in range(3):
        trial.traces[slot, column] = trial.spans[slot, column] = 0
    link = trial.newest[place]
    while link != NO_LINK:
        source, weight = trial.links[link, SOURCE], trial.links[link, WEIGHT]
        slow += weight * trial.traces[source, SLOW]
        fast += weight * trial.traces[source, FAST]
        add_edge(trial, source, slot, weight)
        link = trial.links[link, OLDER]
    trial.modes[slot, SLOW], trial.modes[slot, FAST] = SYNAPSE * slow, SYNAPSE * fast
    watch(trial, slot)


@inlined
def threshold_of(circuit: Circuit, place: int) -> float:
    return model.KENYON_THRESHOLD if circuit.adapts[place] else model.THRESHOLD


@kernel
def begin(circuit: Circuit, trial: Trial, driven: NDArray[np.uint32]) -> None:
    """Go back to rest. Driven cells are ordinary ones with no refractory period, whatever their type."""
    for place in range(np.uint64(len(trial.slots))):
        trial.slots[place], trial.newest[place] = ASLEEP, NO_LINK
        trial.rooms[place] = ROOM_PER_MILLIVOLT * threshold_of(circuit, place)
    for size in range(len(trial.sizes)):
        trial.sizes[size] = 0
    trial.scales[SLOW] = trial.scales[FAST] = trial.scales[TIRED] = 1
    for place in driven:
        wake(trial, place, model.THRESHOLD)
    trial.sizes[DRIVEN] = len(driven)


@inlined
def weight_of(circuit: Circuit, polarity: int, edge: int) -> int:
    weight: int = circuit.weights[edge]
    return weight if polarity == AS_STORED else abs(weight) if polarity == EXCITES else -abs(weight)


@inlined
def connect(circuit: Circuit, trial: Trial, source: int) -> None:
    """List a neuron's edges at its first spike. The list has space for every target to wake."""
    place = trial.places[source]
    polarity = MUTE if trial.silenced[place] else circuit.polarities[place]
    first, last = np.uint64(circuit.offsets[place]), np.uint64(circuit.offsets[place + 1])
    if polarity == MUTE:
        last = first
    trial.spans[source, START] = trial.spans[source, END] = trial.sizes[EDGES]
    trial.sizes[EDGES] += np.int64(last - first)
    link, strongest = np.uint32(trial.sizes[LINKS]), 0
    for edge in range(first, last):
        target, weight = circuit.targets[edge], weight_of(circuit, polarity, edge)
        if trial.slots[target] == ASLEEP:
            trial.links[link, SOURCE], trial.links[link, WEIGHT] = source, weight
            trial.links[link, OLDER], trial.newest[target] = trial.newest[target], link
            link, strongest = np.uint32(link + 1), max(strongest, weight)
        else:
            add_edge(trial, source, trial.slots[target], weight)
    trial.sizes[LINKS] = link
    trial.traces[source, CAP] = 0 if strongest else np.inf


@inlined
def raise_cap(circuit: Circuit, trial: Trial, source: int, trace: float) -> None:
    place, cap = trial.places[source], CAP_FACTOR * trace + CAP_MARGIN
    polarity, more = circuit.polarities[place], np.float32(cap - trial.traces[source, CAP])
    trial.traces[source, CAP] = cap
    for edge in range(np.uint64(circuit.offsets[place]), np.uint64(circuit.offsets[place + 1])):
        target = circuit.targets[edge]
        trial.rooms[target] -= more * np.float32(max(weight_of(circuit, polarity, edge), 0))
        if trial.rooms[target] < 0:
            wake(trial, target, threshold_of(circuit, target))


@inlined
def deliver(circuit: Circuit, trial: Trial, first: int, last: int) -> None:
    slow_scale, fast_scale = trial.scales[SLOW], trial.scales[FAST]
    slow, fast = SYNAPSE * slow_scale, SYNAPSE * fast_scale
    slow_ahead, fast_ahead = trial.scales[SLOW_AHEAD], trial.scales[FAST_AHEAD]
    modes, traces, targets, weights, spans = (
        trial.modes,
        trial.traces,
        trial.targets,
        trial.weights,
        trial.spans,
    )
    for index in range(np.uint64(first), np.uint64(last)):
        # What lies ahead in the log may be stale, but is always some slot.
        soon = spans[trial.log[index + np.uint64(2)], START]
        prefetch(targets, soon)
        prefetch(targets, soon + 16)
        prefetch(weights, soon)
        source = trial.log[index]
        trace = traces[source, SLOW] + slow_scale
        if trace > traces[source, CAP] * slow_scale:
            raise_cap(circuit, trial, source, trace / slow_scale)
        traces[source, SLOW] = trace
        traces[source, FAST] += fast_scale
        for edge in range(np.uint64(spans[source, START]), np.uint64(spans[source, END])):
            target, weight = targets[edge], AS_DOUBLE[np.uint16(weights[edge])]
            if (
                add_and_weigh(modes, target, weight, slow, fast, slow_ahead, fast_ahead)
                > trial.limits[target]
            ):
                watch(trial, target)


@inlined
def fire(circuit: Circuit, trial: Trial, logged: int) -> int:
    """Move the watched neurons that spike to the end of the log. Return the log's new length."""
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
                connect(circuit, trial, slot)
            trial.spans[slot, SPIKES] += 1
            modes[slot, SLOW] = -np.inf
            adapts = trial.thresholds[slot] == model.KENYON_THRESHOLD
            trial.tired[slot] += adapts * ADAPTATION * trial.scales[TIRED]
            set_limit(trial, slot, TIRED_BIN * tired)
    trial.sizes[WATCHED] = left
    return logged


@inlined
def forecast(trial: Trial, step: int) -> None:
    """Choose afresh who is watched, for the FORECAST_STEPS steps after this one."""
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


@inlined
def flushed(value: float) -> float:
    return value if abs(value) > TINY else 0.0


@inlined
def rescale(trial: Trial) -> None:
    slow, fast, tired = 1 / trial.scales[SLOW], 1 / trial.scales[FAST], 1 / trial.scales[TIRED]
    for slot in range(np.uint64(trial.sizes[AWAKE])):
        for pairs in (trial.modes, trial.traces):
            pairs[slot, SLOW], pairs[slot, FAST] = (
                flushed(pairs[slot, SLOW] * slow),
                flushed(pairs[slot, FAST] * fast),
            )
        trial.tired[slot] = flushed(trial.tired[slot] * tired)
    trial.scales[SLOW] = trial.scales[FAST] = trial.scales[TIRED] = 1


@kernel
def advance(circuit: Circuit, trial: Trial, events: Events, until: int) -> bool:
    """Run the steps before `until`. Return False if the log is full."""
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


@kernel
def draw_events(
    key: np.uint64,
    places: NDArray[np.uint32],
    chances: NDArray[np.float64],
    drawn: NDArray[np.int64],
    starts: NDArray[np.int32],
    cells: NDArray[np.uint32],
) -> int:
    """Give each cell an event in each step with its chance, and return how many there are in all.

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
