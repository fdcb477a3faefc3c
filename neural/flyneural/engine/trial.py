"""One trial from rest, in double precision, at a cost that follows the activity and not the brain's size.

A stimulus brings only a small part of a real brain near its threshold. Only those neurons are *awake*, and
have *slots*, side by side. `spread` takes spikes to them, and wakes others in time.

No spike acts before the delay is over, so all the input of a *block* of steps is known at its start. It is
summed for each slot and step, and each *group* of slots then goes through the block in vector registers.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.intrinsics import lowest_bit
from flyneural.engine.jit import inlined
from flyneural.engine.protocol import CELL_MASK, GIVEN_SHIFT, MOST_SPIKES, STEP_SHIFT
from flyneural.engine.slots import (
    AWAKE,
    BLOCK,
    DRIVEN,
    EVENT,
    STEP,
    TINY,
    UNSENT,
    WIDTH,
    Edges,
    Neuron,
    Trial,
)
from flyneural.engine.spread import deliver, settle
from flyneural.engine.vectors import as_bits, as_flags, doubled, fused, load, store, where

FLUSH_STEPS = 600  # too few for a number to fall from TINY to a denormal one
ROWS = np.arange(BLOCK, dtype=np.float64)  # looking a row up takes fewer instructions than converting it


@inlined
def take_input(trial: Trial, at: np.uint64) -> Any:
    sums = load(trial.input, at)
    store(trial.input, at, 0)
    return doubled(sums)


@inlined
def note_spike(trial: Trial, slot: np.uint32, row: int) -> None:
    found = trial.found[np.uint32(row)]
    trial.fired[found, np.uint32(row)], trial.found[np.uint32(row)] = slot, found + 1


@inlined
def integrate(neuron: Neuron, trial: Trial, group: int, first: int, rows: int) -> None:
    """Take any group through a block in Brian2's order: integrate, spike, take input, reset.

    A driven cell is an ordinary one. Only an event that fires it ends a refractory period, and the spike
    that follows brings neither a new one nor adaptation.
    """
    voltage, synaptic = load(trial.voltage, group), load(trial.synaptic, group)
    kicked, left = trial.kicked[group], 0
    # Most driven groups have no cell that is refractory or adapts, and skip that work.
    careful = bool(
        neuron.adaptation or not neuron.kicks_fire or as_bits(load(trial.free_from, group) > first)
    )
    for row in range(np.uint64(rows)):
        at, now = np.uint64(group * BLOCK) + row, first + ROWS[row]
        kicks, given = trial.events[at, 0], trial.events[at, 1]
        trial.events[at, 0] = trial.events[at, 1] = 0
        moved = fused(voltage, neuron.voltage_kept, synaptic)
        arrived, held = fused(synaptic, neuron.synaptic_kept, take_input(trial, at)), 0
        if careful or given:
            free = load(trial.free_from, group) <= now
            tired = load(trial.tired, group)
            moved, arrived = where(free, moved - tired, voltage), where(free, arrived, synaptic)
            store(trial.tired, group, tired * neuron.tired_kept)
            moved, kicked, held = where(as_flags(given), np.inf, moved), kicked | given, ~as_bits(free)
            kicks = kicks if neuron.kicks_fire else kicks & ~held
        store(trial.seen, row, moved)
        spiking = moved > load(trial.threshold, group)
        voltage = where(spiking, neuron.reset, where(as_flags(kicks), moved + neuron.kick, moved))
        synaptic, spikes = where(spiking, 0, arrived), as_bits(spiking)
        # A cell's own spikes are those that its synapses caused.
        own, kicked = spikes & ~kicked, kicks & ~spikes if neuron.kicks_fire else 0
        freed = (kicked | given) & held
        if own | freed:  # rare, so the next step need not wait for the answer
            tired, free_from = load(trial.tired, group), load(trial.free_from, group)
            store(trial.tired, group, where(as_flags(own), tired + load(trial.adaptation, group), tired))
            free_from = where(as_flags(own), load(trial.recovery, group) + now, free_from)
            store(trial.free_from, group, where(as_flags(freed), now, free_from))
            careful = True
        trial.above[row], left = spikes, left | (spikes != 0) << np.int64(row)
    store(trial.voltage, group, voltage)
    store(trial.synaptic, group, synaptic)
    trial.kicked[group] = kicked
    while left:
        lowest = lowest_bit(left)
        bits = trial.above[np.uint32(lowest)]
        note_spike(trial, np.uint32(group * WIDTH + lowest_bit(bits)), lowest)
        trial.above[np.uint32(lowest)] = bits & bits - 1
        left &= left - (bits & bits - 1 == 0)


@inlined
def integrate_plain(neuron: Neuron, trial: Trial, group: int, first: int, rows: int, adapts: bool) -> None:
    """Do the same for undriven cells in a block too short for a second spike, where resets can wait."""
    voltage, synaptic = load(trial.voltage, group), load(trial.synaptic, group)
    free_from, highest = load(trial.free_from, group) - first, voltage
    tired, held = load(trial.tired, group), as_bits(free_from > 0)
    for row in range(np.uint64(rows)):
        moved = fused(voltage, neuron.voltage_kept, synaptic)
        arrived = fused(synaptic, neuron.synaptic_kept, take_input(trial, np.uint64(group * BLOCK) + row))
        if adapts:
            moved, tired = moved - tired, tired * neuron.tired_kept
        if held:
            free = free_from <= ROWS[row]
            moved, arrived = where(free, moved, voltage), where(free, arrived, synaptic)
        voltage, synaptic, highest = moved, arrived, where(moved > highest, moved, highest)
        store(trial.seen, row, highest)
    store(trial.voltage, group, voltage)
    store(trial.synaptic, group, synaptic)
    if adapts:
        store(trial.tired, group, tired)
    crossed = as_bits(highest > load(trial.threshold, group))
    while crossed:
        lane, earliest = lowest_bit(crossed), 0
        crossed &= crossed - 1
        slot = np.uint32(group * WIDTH + lane)
        for stride in (16, 8, 4, 2, 1):  # a binary search, as the highest voltage so far only rises
            seen = trial.seen[np.uint32((min(earliest + stride, rows) - 1) * WIDTH + lane)]
            earliest += stride * (seen <= trial.threshold[slot])
        trial.voltage[slot], trial.synaptic[slot] = neuron.reset, 0
        if adapts:
            trial.tired[slot] += trial.adaptation[slot] * neuron.decays[np.uint32(rows - 1 - earliest), 3]
        trial.free_from[slot] = first + earliest + neuron.recovery
        note_spike(trial, slot, earliest)


@inlined
def log_spikes(neuron: Neuron, trial: Trial, step: int, row: int) -> None:
    logged = trial.starts[step]
    for index in range(np.uint64(trial.found[row])):
        slot = trial.fired[index, row]
        counts = neuron.silenced_spike | (not trial.mute[slot])
        trial.log[np.uint32(logged)] = slot | trial.mute[slot] * UNSENT
        trial.spikes[slot] += counts
        logged += counts
    trial.starts[step + 1], trial.found[row] = logged, 0


@inlined
def flush(trial: Trial) -> None:
    for values in (trial.voltage, trial.synaptic, trial.tired):
        for slot in range(np.uint64(trial.sizes[AWAKE])):
            values[slot] = values[slot] if abs(values[slot]) > TINY else 0


@inlined
def advance(
    neuron: Neuron,
    edges: Edges,
    trial: Trial,
    events: NDArray[np.int64],
    recorded: NDArray[np.int64],
    voltages: NDArray[np.float32],
    until: int,
) -> bool:
    """Run the steps before `until`, and record some ascending slots. Return False if the log is full."""
    sizes = trial.sizes
    for slot in range(sizes[DRIVEN] if sizes[STEP] == 0 else 0):
        recovery = trial.recovery[slot]
        settle(neuron, edges, trial, slot, -1)
        trial.recovery[slot] = recovery
    while sizes[STEP] < until:
        first = sizes[STEP]
        rows, column = min(BLOCK, neuron.delay, until - first), 0
        if trial.starts[first] > MOST_SPIKES:
            return False
        for step in range(max(first, neuron.delay), first + rows):
            deliver(neuron, edges, trial, step, step - first)
        while events[sizes[EVENT]] >> STEP_SHIFT < first + rows:
            event = events[sizes[EVENT]]
            cell, row = event & CELL_MASK, (event >> STEP_SHIFT) - first
            trial.events[np.uint32(cell // WIDTH * BLOCK + row), event >> GIVEN_SHIFT & 1] |= (
                1 << cell % WIDTH
            )
            sizes[EVENT] += 1
        for group in range((sizes[AWAKE] + WIDTH - 1) // WIDTH):
            if group * WIDTH >= sizes[DRIVEN] and rows <= neuron.recovery:
                if neuron.adaptation:  # each call is compiled for its own case
                    integrate_plain(neuron, trial, group, first, rows, True)
                else:
                    integrate_plain(neuron, trial, group, first, rows, False)
                continue
            integrate(neuron, trial, group, first, rows)
            while column < len(recorded) and recorded[column] // WIDTH == group:
                for row in range(min(rows, len(voltages) - first)):
                    seen = trial.seen[row * WIDTH + recorded[column] % WIDTH]
                    voltages[first + row, column] = (
                        neuron.reset if seen > trial.threshold[recorded[column]] else seen
                    )
                column += 1
        for row in range(rows):
            log_spikes(neuron, trial, first + row, row)
        sizes[STEP] += rows
        if sizes[STEP] % FLUSH_STEPS < rows:
            flush(trial)
    return True
