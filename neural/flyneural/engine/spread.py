"""How a trial's spikes reach the neurons that are awake, and when a sleeping one wakes.

- A neuron that has never spiked is linear. Its state is the weighted sum of its sources' *traces*, each the
  state that one synapse from that source would have built up. So a sleeping neuron takes no input.
- Each source promises that its trace's voltage stays under a *cap*, and takes that much, times the weight,
  from the *room* of each target that it excites. While room is left, the target is under its threshold.
  A source that is about to break its promise raises its cap first.
- A neuron whose room runs out wakes: it gets the next slot, sums its sources' traces, and is added to their
  lists of edges. A spike visits only those lists.
"""

from typing import Any

import numpy as np

from flyneural.engine.intrinsics import prefetch
from flyneural.engine.jit import inlined
from flyneural.engine.slots import AWAKE, BLOCK, CHUNK, EDGES, LINKS, UNSENT, WIDTH, Edges, Neuron, Trial
from flyneural.engine.vectors import load, store
from flyneural.signs import AS_STORED

# A generous cap wakes neurons for nothing, and a tight one has to be raised often. Neither moves a spike.
CAP_FACTOR, CAP_MARGIN = 1.2, 0.25
SPIKES_AHEAD, CHUNKS_AHEAD = 12, 32  # between a prefetch and its use
CHUNK_STARTS = np.arange(WIDTH, dtype=np.uint32) * CHUNK
UNCONNECTED = -1  # the cap of a source whose first spike has not arrived


@inlined
def add_edge(trial: Trial, source: Any, slot: int, weight: np.float32) -> None:
    """Lists are filled up to whole chunks with edges of no weight, so that their loop has no remainder."""
    if source.end % CHUNK == 0:
        for spare in range(CHUNK):
            trial.edges[source.end + spare].to, trial.edges[source.end + spare].weight = spare, 0
    edge = trial.edges[source.end]
    edge.to, edge.weight = np.uint32(slot) // WIDTH * (BLOCK * WIDTH) + np.uint32(slot) % WIDTH, weight
    source.end += 1


@inlined
def trace_at(neuron: Neuron, source: Any, step: int) -> tuple[float, float]:
    kept = neuron.decays[np.uint32(step - source.step)]
    return source.voltage * kept[0] + source.synaptic * kept[1], source.synaptic * kept[2]


@inlined
def settle(neuron: Neuron, edges: Edges, trial: Trial, slot: int, step: int) -> None:
    """Give a neuron that woke its state at the end of this step, and hold it there until then."""
    place, links, voltage, synaptic = trial.places[slot], trial.links, 0.0, 0.0
    newest = ~np.int64(trial.cells[place].slot)
    while newest:
        head = np.uint32(newest & -CHUNK)
        prefetch(links, links[head].to)
        for link in range(head + 1, np.uint32(newest) + 1):
            source, weight = trial.sources[links[link].to], links[link].weight
            trace = trace_at(neuron, source, step)
            voltage, synaptic = voltage + weight * trace[0], synaptic + weight * trace[1]
            add_edge(trial, source, slot, weight)
        newest = links[head].to
    group, kenyon = slot // WIDTH, edges.kenyon[place]
    if slot % WIDTH == 0:
        store(trial.free_from, group, np.inf)
        store(trial.voltage, group, -np.inf)
        store(trial.tired, group, 0)
        trial.kicked[group] = 0
    trial.cells[place].slot, trial.mute[slot], trial.spikes[slot] = slot, trial.silenced[place] != 0, 0
    trial.voltage[slot], trial.synaptic[slot] = voltage, synaptic
    trial.threshold[slot] = neuron.kenyon_threshold if kenyon else neuron.threshold
    trial.adaptation[slot], trial.recovery[slot] = kenyon * neuron.adaptation, neuron.recovery
    trial.free_from[slot], own = step + 1, trial.sources[slot]
    own.voltage, own.synaptic, own.step, own.cap = 0, 0, 0, UNCONNECTED


@inlined
def weight_of(edges: Edges, polarity: int, edge: int) -> np.float32:
    stored = np.float32(edges.weights[edge])
    weight = stored if polarity == AS_STORED else np.float32(polarity) * abs(stored)
    return weight * edges.factors[edge] if len(edges.factors) else weight


@inlined
def connect(edges: Edges, trial: Trial, slot: int) -> None:
    """List a neuron's edges as its first spike arrives. The list has space for every target to wake."""
    source, place, links = trial.sources[slot], trial.places[slot], trial.links
    first, last = np.uint64(edges.offsets[place]), np.uint64(edges.offsets[place + 1])
    source.start = source.end = trial.sizes[EDGES]
    trial.sizes[EDGES] += np.int64(last - first) + CHUNK - 1 & -CHUNK
    polarity, head, excites = edges.polarities[place], np.uint32(trial.sizes[LINKS]), False
    for edge in range(first, last):
        target, weight = trial.cells[edges.targets[edge]], weight_of(edges, polarity, edge)
        if weight == 0:
            continue
        if target.slot >= 0:
            add_edge(trial, source, target.slot, weight)
            continue
        newest = np.uint32(~target.slot)
        full = (newest == 0) | (newest % CHUNK == CHUNK - 1)
        links[np.uint32(head + CHUNK)].to = newest  # kept only if a new chunk begins: no branch to miss
        head = np.uint32(head + CHUNK * full)
        newest = np.uint32((head if full else newest) + 1)
        links[newest].to, links[newest].weight = slot, weight
        target.slot, excites = ~newest, excites | bool(weight > 0)
    trial.sizes[LINKS], source.cap = head, 0 if excites else np.inf


@inlined
def raise_cap(edges: Edges, trial: Trial, slot: int, cap: np.float32) -> None:
    place, more = trial.places[slot], cap - trial.sources[slot].cap
    trial.sources[slot].cap, polarity = cap, edges.polarities[place]
    for edge in range(np.uint64(edges.offsets[place]), np.uint64(edges.offsets[place + 1])):
        target = trial.cells[edges.targets[edge]]
        target.room -= more * max(weight_of(edges, polarity, edge), np.float32(0))
        if target.room < 0:
            target.room, trial.places[trial.sizes[AWAKE]] = np.inf, edges.targets[edge]
            trial.sizes[AWAKE] += 1


@inlined
def deliver(neuron: Neuron, edges: Edges, trial: Trial, step: int, row: int) -> None:
    """Add the spikes that arrive in this step to a row of the block's input."""
    sent, awake, count = step - neuron.delay, trial.sizes[AWAKE], np.uint32(0)
    listed, queue, sums = trial.edges, trial.queue, trial.input[row * WIDTH :]
    for index in range(np.uint64(trial.starts[sent]), np.uint64(trial.starts[sent + 1])):
        prefetch(trial.sources, trial.log[index + np.uint64(SPIKES_AHEAD)])
        slot = trial.log[index]
        if slot >= UNSENT:
            continue
        source = trial.sources[slot]
        if source.cap == UNCONNECTED:
            connect(edges, trial, slot)
        voltage, synaptic = trace_at(neuron, source, step)
        source.voltage, source.synaptic, source.step = voltage, synaptic + 1, step
        highest = voltage + source.synaptic * neuron.peak
        if highest > source.cap:
            raise_cap(edges, trial, slot, np.float32(CAP_FACTOR * highest + CAP_MARGIN * neuron.peak))
        start, queued = source.start, count
        count = np.uint32(count + (source.end - start + CHUNK - 1) // CHUNK)
        while True:  # a list's chunks are queued many at a time, so that its length is no branch to miss
            store(queue[queued:], 0, load(CHUNK_STARTS, 0) + start)
            start, queued = np.uint32(start + WIDTH * CHUNK), np.uint32(queued + WIDTH)
            if queued >= count:
                break
        prefetch(listed, source.start)
    for group in range(awake // WIDTH if count > awake // WIDTH else 0):  # most of the row will be written
        for cell in range(0, WIDTH, 2 * CHUNK):
            prefetch(sums, group * BLOCK * WIDTH + cell)
    for index in range(np.uint64(count)):
        prefetch(listed, queue[index + np.uint64(CHUNKS_AHEAD)])
        first = np.uint64(queue[index])
        for offset in range(np.uint64(CHUNK)):
            sums[listed[first + offset].to] += listed[first + offset].weight
    for woken in range(awake, trial.sizes[AWAKE]):
        settle(neuron, edges, trial, woken, step)
