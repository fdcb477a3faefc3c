"""One trial from rest, in double precision, at a cost that follows the activity and not the brain's size.

A stimulus brings only a small part of a real brain near its threshold, and no other part is computed:

- A neuron that has never spiked is linear. Its state is the weighted sum of its sources' *traces*, each the
  state that one synapse from that source would have built up. So a *sleeping* neuron takes no input.
- Each source promises that its trace's voltage stays under a *cap*, and takes that much, times the weight,
  from the *room* of each target that it excites. While room is left, the target is under its threshold.
  A source that is about to break its promise raises its cap first.
- A neuron whose room runs out *wakes*: it gets the next *slot*, sums its sources' traces, and is added to
  their lists of edges. Slots lie side by side, and a spike visits only the edges onto awake neurons.

No spike acts before the delay is over, so all the input of a *block* of steps is known at its start. It is
summed for each slot and step, and each *group* of slots then goes through the block in vector registers.

Synaptic input is counted in synapses, and voltage above rest in what one synapse of it adds in one step.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.engine.circuit import AS_STORED
from flyneural.engine.events import CELL_MASK, GIVEN_SHIFT, STEP_SHIFT
from flyneural.engine.intrinsics import TINY, lowest_bit, prefetch
from flyneural.engine.jit import inlined, kernel
from flyneural.engine.protocol import MOST_SPIKES
from flyneural.engine.vectors import WIDTH, as_bits, as_flags, doubled, load, store, where

BLOCK = 18  # steps, at most
# A generous cap wakes neurons for nothing, and a tight one has to be raised often. Neither moves a spike.
CAP_FACTOR, CAP_MARGIN = 1.15, 0.7
ROOM = 0.999  # of the way to the threshold; the rest covers rounding

ASLEEP = NO_LINK = -1
UNSENT = 1 << 31  # marks a silenced cell's spike in the log
STEP, DRIVEN, AWAKE, EDGES, LINKS, EVENT = range(6)  # the items of `Trial.sizes`

SOURCE = np.dtype(
    [
        *((name, np.float64) for name in ("voltage", "synaptic", "cap")),  # its trace, as of `step`
        *((name, np.uint32) for name in ("step", "start", "end", "place", "spikes", "connected")),
    ],
    align=True,
)
EDGE = np.dtype([("target", np.uint32), ("weight", np.float32)])  # the target's first item of `Trial.input`
LINK = np.dtype([("source", np.uint32), ("weight", np.float32), ("older", np.int32)])


class Neuron(NamedTuple):
    """These are the model's constants in the engine's units."""

    voltage_kept: float  # after one step, as are the next two
    synaptic_kept: float
    tired_kept: float
    threshold: float
    kenyon_threshold: float
    reset: float
    kick: float
    adaptation: float
    peak: float  # the highest voltage that one synapse leads to
    recovery: int  # steps from a spike to the first one in which the neuron integrates again
    delay: int
    kicks_fire: bool  # whether one event takes a cell from its reset to a spike
    silenced_spike: bool


class Edges(NamedTuple):
    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    factors: NDArray[np.float32]
    polarities: NDArray[np.int8]
    kenyon: NDArray[np.bool_]


class Trial(NamedTuple):
    """The cells that are driven or recorded have the first slots."""

    sizes: NDArray[np.int64]
    slots: NDArray[np.int32]  # of each place, as are the next three
    silenced: NDArray[np.int32]  # by so many windows
    rooms: NDArray[np.float32]  # +inf once it is awake
    newest: NDArray[np.int32]  # the head of its chain of links
    links: NDArray[Any]  # the edges from neurons that have spiked onto those that were asleep
    edges: NDArray[Any]  # each source's edges onto awake neurons
    sources: NDArray[Any]  # of each slot, as are the next seven
    voltage: NDArray[np.float64]
    synaptic: NDArray[np.float64]
    tired: NDArray[np.float64]  # what adaptation takes from the voltage in a step
    adaptation: NDArray[np.float64]
    threshold: NDArray[np.float64]
    recovery: NDArray[np.float32]
    free_from: NDArray[np.float32]  # the first step in which it is not refractory
    special: NDArray[np.bool_]  # of each group: whether a cell in it is driven, recorded or a Kenyon cell
    kicked: NDArray[np.uint32]  # of each group: a bit for each cell that had an event in the last step
    events: NDArray[np.uint32]  # for each group and step of the block: bits for events, and for given spikes
    input: NDArray[np.float32]  # for each group, step of the block and cell
    hits: NDArray[np.int64]  # for each step of the block, the groups that spike, each with its bits
    found: NDArray[np.int64]  # and how many they are
    seen: NDArray[np.float64]  # one group's voltages in each step of the block
    log: NDArray[np.uint32]  # the slot of each spike
    starts: NDArray[np.int32]  # where in the log each step begins


@inlined
def wake(trial: Trial, place: int) -> None:
    slot: int = trial.sizes[AWAKE]
    trial.sizes[AWAKE] += 1
    trial.sources[slot].place, trial.rooms[place] = place, np.inf


@inlined
def add_edge(trial: Trial, source: Any, slot: int, weight: np.float32) -> None:
    edge = trial.edges[source.end]
    edge.target, edge.weight = np.uint32(slot) // WIDTH * (BLOCK * WIDTH) + np.uint32(slot) % WIDTH, weight
    source.end += 1


@inlined
def trace_at(source: Any, decays: NDArray[np.float64], step: int) -> tuple[float, float]:
    passed = np.uint32(step - source.step)
    voltage = source.voltage * decays[passed, 0] + source.synaptic * decays[passed, 1]
    return voltage, source.synaptic * decays[passed, 2]


@inlined
def settle(
    neuron: Neuron, edges: Edges, trial: Trial, decays: NDArray[np.float64], slot: int, step: int
) -> None:
    """Give a neuron that woke its state at the end of this step, and hold it there until then."""
    own, voltage, synaptic = trial.sources[slot], 0.0, 0.0
    own.voltage = own.synaptic = own.step = own.spikes = own.connected = 0
    trial.slots[own.place], older = slot, trial.newest[own.place]
    while older != NO_LINK:
        link = trial.links[np.uint32(older)]
        source, older = trial.sources[link.source], link.older
        trace = trace_at(source, decays, step)
        voltage, synaptic = voltage + link.weight * trace[0], synaptic + link.weight * trace[1]
        add_edge(trial, source, slot, link.weight)
    if slot % WIDTH == 0:
        store(trial.free_from, slot // WIDTH, np.inf)
        trial.special[slot // WIDTH] = trial.kicked[slot // WIDTH] = 0
    kenyon = edges.kenyon[own.place]
    trial.special[slot // WIDTH] |= kenyon or step < 0
    trial.voltage[slot], trial.synaptic[slot], trial.tired[slot] = voltage, synaptic, 0
    trial.threshold[slot] = neuron.kenyon_threshold if kenyon else neuron.threshold
    trial.adaptation[slot], trial.recovery[slot] = kenyon * neuron.adaptation, neuron.recovery
    trial.free_from[slot] = step + 1


@inlined
def weight_of(edges: Edges, polarity: int, edge: int) -> np.float32:
    stored = np.float32(edges.weights[edge])
    weight = stored if polarity == AS_STORED else np.float32(polarity) * abs(stored)
    return weight * edges.factors[edge] if len(edges.factors) else weight


@inlined
def connect(edges: Edges, trial: Trial, slot: int) -> None:
    """List a neuron's edges as its first spike arrives. The list has space for every target to wake."""
    source = trial.sources[slot]
    first, last = np.uint64(edges.offsets[source.place]), np.uint64(edges.offsets[source.place + 1])
    source.start = source.end = trial.sizes[EDGES]
    trial.sizes[EDGES] += np.int64(last - first)
    polarity, links, excites = edges.polarities[source.place], np.uint32(trial.sizes[LINKS]), False
    for edge in range(first, last):
        target, weight = edges.targets[edge], weight_of(edges, polarity, edge)
        if weight == 0:
            continue
        if trial.slots[target] == ASLEEP:
            link = trial.links[links]
            link.source, link.weight, link.older = slot, weight, trial.newest[target]
            trial.newest[target], links, excites = links, np.uint32(links + 1), excites | bool(weight > 0)
        else:
            add_edge(trial, source, trial.slots[target], weight)
    trial.sizes[LINKS] = links
    source.connected, source.cap = True, 0 if excites else np.inf


@inlined
def raise_cap(edges: Edges, trial: Trial, source: Any, cap: float) -> None:
    polarity, more = edges.polarities[source.place], np.float32(cap - source.cap)
    source.cap = cap
    for edge in range(np.uint64(edges.offsets[source.place]), np.uint64(edges.offsets[source.place + 1])):
        target = edges.targets[edge]
        trial.rooms[target] -= more * max(weight_of(edges, polarity, edge), np.float32(0))
        if trial.rooms[target] < 0:
            wake(trial, target)


@inlined
def deliver(
    neuron: Neuron, edges: Edges, trial: Trial, decays: NDArray[np.float64], step: int, row: int
) -> None:
    """Add the spikes that arrive in this step to a row of the block's input."""
    sent, awake = step - neuron.delay, trial.sizes[AWAKE]
    log, sources, listed, sums = trial.log, trial.sources, trial.edges, trial.input[row * WIDTH :]
    for index in range(np.uint64(trial.starts[sent]), np.uint64(trial.starts[sent + 1])):
        # What lies ahead in the log may be stale, but is always some slot.
        prefetch(listed, sources[log[index + np.uint64(2)] & np.uint32(UNSENT - 1)].start)
        if log[index] >= UNSENT:
            continue
        source = sources[log[index]]
        if not source.connected:
            connect(edges, trial, log[index])
        voltage, synaptic = trace_at(source, decays, step)
        source.voltage, source.synaptic, source.step = voltage, synaptic + 1, step
        highest = voltage + source.synaptic * neuron.peak
        if highest > source.cap:
            raise_cap(edges, trial, source, CAP_FACTOR * highest + CAP_MARGIN * neuron.peak)
        for edge in range(np.uint64(source.start), np.uint64(source.end)):
            sums[listed[edge].target] += listed[edge].weight
    for slot in range(awake, trial.sizes[AWAKE]):
        settle(neuron, edges, trial, decays, slot, step)


@inlined
def flushed(values: Any) -> Any:
    return where(values * values > TINY * TINY, values, 0)


@inlined
def integrate(neuron: Neuron, trial: Trial, group: int, first: int, rows: int, special: bool) -> None:
    """Take a group through a block in Brian2's order: integrate, spike, take input, reset.

    A driven cell is an ordinary one. Only an event that fires it ends a refractory period, and the spike
    that follows brings neither a new one nor adaptation.
    """
    voltage, synaptic = load(trial.voltage, group), load(trial.synaptic, group)
    tired, free_from, kicked = load(trial.tired, group), load(trial.free_from, group), trial.kicked[group]
    threshold, recovery = load(trial.threshold, group), load(trial.recovery, group)
    hits, found, step = trial.hits, trial.found, np.float32(first)
    for row in range(np.uint64(rows)):
        at = np.uint64(group * BLOCK) + row
        free = free_from <= step
        moved = voltage * neuron.voltage_kept + synaptic
        voltage = where(free, moved - tired if special else moved, voltage)
        spikes = free & (voltage > threshold if special else voltage > neuron.threshold)
        arrived = synaptic * neuron.synaptic_kept + doubled(load(trial.input, at))
        store(trial.input, at, 0)
        synaptic = where(free, arrived, synaptic)
        if special:
            kicks, given = trial.events[at, 0], trial.events[at, 1]
            trial.events[at, 0] = trial.events[at, 1] = 0
            own = as_flags(as_bits(spikes) & ~(kicked | given))
            spikes = spikes | as_flags(given)
            store(trial.seen, row, where(spikes, neuron.reset, voltage))
            tired = tired * neuron.tired_kept
            tired = where(own, tired + load(trial.adaptation, group), tired)
            kicked = np.uint32(kicks & ~as_bits(spikes) if neuron.kicks_fire else 0)
            voltage = where(as_flags(kicked | kicks & as_bits(free)), voltage + neuron.kick, voltage)
            free_from = where(own, recovery + step, where(as_flags(kicked | given), step, free_from))
        else:
            free_from = where(spikes, step + np.float32(neuron.recovery), free_from)
        voltage, synaptic = where(spikes, neuron.reset, voltage), where(spikes, 0, synaptic)
        hits[row, np.uint32(found[row])] = group << WIDTH | as_bits(spikes)  # kept only if a bit is set
        found[row] += as_bits(spikes) != 0
        step += np.float32(1)
    store(trial.voltage, group, flushed(voltage))
    store(trial.synaptic, group, flushed(synaptic))
    store(trial.free_from, group, free_from)
    if special:
        store(trial.tired, group, flushed(tired))
        trial.kicked[group] = kicked


@inlined
def log_spikes(neuron: Neuron, trial: Trial, step: int, row: int) -> None:
    logged = trial.starts[step]
    for index in range(np.uint64(trial.found[row])):
        first, bits = (trial.hits[row, index] >> WIDTH) * WIDTH, trial.hits[row, index] & (1 << WIDTH) - 1
        while bits:
            slot = np.uint32(first + lowest_bit(bits))
            bits &= bits - 1
            silenced = trial.silenced[trial.sources[slot].place] != 0
            counts = neuron.silenced_spike or not silenced
            trial.log[np.uint32(logged)] = slot | silenced * UNSENT
            trial.sources[slot].spikes += counts
            logged += counts
    trial.starts[step + 1], trial.found[row] = logged, 0


@kernel
def advance(
    neuron: Neuron,
    edges: Edges,
    trial: Trial,
    decays: NDArray[np.float64],
    events: NDArray[np.int64],
    recorded: NDArray[np.int64],
    voltages: NDArray[np.float32],
    until: int,
) -> bool:
    """Run the steps before `until`, and record some ascending slots. Return False if the log is full.

    decays[n] gives a trace's voltage from its voltage and from its input, and its input, n steps later.
    """
    sizes = trial.sizes
    if sizes[STEP] == 0:
        for slot in range(sizes[DRIVEN]):
            recovery = trial.recovery[slot]
            settle(neuron, edges, trial, decays, slot, -1)
            trial.recovery[slot] = recovery
    while sizes[STEP] < until:
        first = sizes[STEP]
        rows, column = min(BLOCK, neuron.delay, until - first), 0
        if trial.starts[first] > MOST_SPIKES:
            return False
        for step in range(max(first, neuron.delay), first + rows):
            deliver(neuron, edges, trial, decays, step, step - first)
        while events[sizes[EVENT]] >> STEP_SHIFT < first + rows:
            row = (events[sizes[EVENT]] >> STEP_SHIFT) - first
            slot, kind = events[sizes[EVENT]] & CELL_MASK, events[sizes[EVENT]] >> GIVEN_SHIFT & 1
            trial.events[slot // WIDTH * BLOCK + row, kind] |= 1 << slot % WIDTH
            sizes[EVENT] += 1
        for group in range((sizes[AWAKE] + WIDTH - 1) // WIDTH):
            if not trial.special[group]:
                integrate(neuron, trial, group, first, rows, False)
                continue
            integrate(neuron, trial, group, first, rows, True)
            while column < len(recorded) and recorded[column] // WIDTH == group:
                for row in range(min(rows, len(voltages) - first)):
                    voltages[first + row, column] = trial.seen[row * WIDTH + recorded[column] % WIDTH]
                column += 1
        for row in range(rows):
            log_spikes(neuron, trial, first + row, row)
        sizes[STEP] += rows
    return True


@kernel
def fill_decays(decays: NDArray[np.float64], voltage_kept: float, synaptic_kept: float) -> float:
    """Fill in the table that `advance` takes, and return the highest voltage that one synapse leads to."""
    kept, voltage, synaptic, peak = 1.0, 0.0, 1.0, 0.0
    for step in range(len(decays)):
        decays[step, 0], decays[step, 1], decays[step, 2], peak = kept, voltage, synaptic, max(peak, voltage)
        kept, voltage, synaptic = (
            kept * voltage_kept,
            voltage * voltage_kept + synaptic,
            synaptic * synaptic_kept,
        )
        kept, voltage, synaptic = (
            kept * (kept > TINY),
            voltage * (voltage > TINY),
            synaptic * (synaptic > TINY),
        )
    return peak
