"""The few cell types that carried most of one window's spikes from its stimulus to its outputs.

A connection's *share* is the part of all that reached its target cell in the window, counted as spikes
times synapses. A chain's strength is the product of its shares, summed over its single cells.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, model_validator

from flyneural.anatomy import Anatomy
from flyneural.brain import Brain
from flyneural.stored import Frozen, Stored

INPUT, FIRST_RELAY, SECOND_RELAY, OUTPUT = range(4)
RELAYS_A_LAYER = 5
CHAINS_AN_OUTPUT = 7
LEAST_STRENGTH = 0.002

Cells = NDArray[np.intp]
Named = Sequence[tuple[str, Sequence[int]]]


class CircuitNode(Frozen):
    name: str = Field(max_length=200)
    layer: int = Field(ge=INPUT, le=OUTPUT)
    cells: list[NonNegativeInt]
    """A relay lists only the cells that spiked and lie on a chain."""
    spikes: NonNegativeInt


class CircuitLink(Frozen):
    source: NonNegativeInt
    target: NonNegativeInt
    synapses: NonNegativeInt
    """This counts the synapses from those of the source's cells that spiked."""
    sign: Literal[-1, 1]
    share: float = Field(ge=0, le=1)
    """This is the link's share of all that reached the target's cells."""


class ActiveCircuit(Stored):
    noun = "circuit"
    nodes: list[CircuitNode] = Field(max_length=100)
    """These are the inputs and then the outputs, each in the order given, and then the relays."""
    links: list[CircuitLink] = Field(max_length=1000)

    @model_validator(mode="after")
    def _leads_onward(self) -> Self:
        layers = dict(enumerate(node.layer for node in self.nodes))
        if any(layers.get(link.source, OUTPUT) >= layers.get(link.target, INPUT) for link in self.links):
            raise ValueError("a link does not lead to a later layer")
        return self


@dataclass(frozen=True)
class Chain:
    strength: float
    source: int
    relays: dict[int, Cells]
    """These are the cells of each type on the way, in order."""
    target: int


class Traffic:
    """These are the edges along which spikes left, and that end on an output or on a cell that spiked."""

    def __init__(self, brain: Brain, counts: NDArray[np.int32], outputs: Sequence[Cells]) -> None:
        arrays, self.size, self.types = brain.arrays, len(counts), brain.cells.type_codes
        senders = brain.places[np.flatnonzero(counts)]
        pre, post, weights = brain.graph.leaving(senders[arrays["signs"][senders] != 0])
        post = arrays["order"][post]
        kept = (self.marks(np.concatenate(outputs)) | (counts > 0))[post]
        self.pre, self.post, self.weights = arrays["order"][pre[kept]], post[kept], weights[kept].astype(int)
        self.sent = counts[self.pre] * np.abs(self.weights)
        self.shares = self.sent / np.bincount(self.post, self.sent, self.size)[self.post]

    def marks(self, cells: Cells) -> NDArray[np.bool_]:
        marked = np.zeros(self.size, bool)
        marked[cells] = True
        return marked

    def chains(self, inputs: Sequence[Cells], outputs: Sequence[Cells]) -> Iterator[list[Chain]]:
        """Yield each output's chains, the strongest first. Only a chain's last link may inhibit."""
        is_relay = ~self.marks(np.concatenate([*inputs, *outputs]))
        excites = (self.weights > 0) & is_relay[self.post]
        onward = excites & is_relay[self.pre] & (self.types[self.pre] != self.types[self.post])
        pre, post, shares = self.pre[onward], self.post[onward], self.shares[onward]
        driven = [self._summed(self.post, excites & self.marks(cells)[self.pre]) for cells in inputs]
        for target, output in enumerate(outputs):
            drives = self._summed(self.pre, self.marks(output)[self.post]) / max(1, len(output))
            last = np.flatnonzero(drives)
            found = []
            for source, cells in enumerate(inputs):
                found.append(Chain(float(drives[cells].sum()), source, {}, target))
                for strengths, hops in [
                    (driven[source][last] * drives[last], [last]),
                    (driven[source][pre] * shares * drives[post], [pre, post]),
                ]:
                    found += [Chain(one, source, by, target) for one, by in self._by_type(strengths, hops)]
            strong = (chain for chain in found if chain.strength >= LEAST_STRENGTH)
            yield sorted(strong, key=lambda chain: -chain.strength)[:CHAINS_AN_OUTPUT]

    def link(self, nodes: Sequence[CircuitNode], source: int, target: int) -> CircuitLink:
        sending, receiving = (self.marks(np.array(nodes[one].cells, np.intp)) for one in (source, target))
        arriving = receiving[self.post]
        own = arriving & sending[self.pre]
        return CircuitLink(
            source=source,
            target=target,
            synapses=int(np.abs(self.weights[own]).sum()),
            sign=1 if (self.sent[own] * np.sign(self.weights[own])).sum() >= 0 else -1,
            share=round(float(self.sent[own].sum() / self.sent[arriving].sum()), 4),
        )

    def _summed(self, ends: NDArray[Any], chosen: NDArray[np.bool_]) -> NDArray[Any]:
        return np.bincount(ends[chosen], self.shares[chosen], self.size)

    def _by_type(
        self, strengths: NDArray[Any], hops: Sequence[NDArray[Any]]
    ) -> Iterator[tuple[float, dict[int, Cells]]]:
        """Add up the chains of single cells that pass through the same types."""
        used = np.flatnonzero(strengths)
        cells = np.array([hop[used] for hop in hops], np.intp)
        kinds, which = np.unique(self.types[cells], axis=1, return_inverse=True)
        totals = np.bincount(which.ravel(), strengths[used])
        for kind in np.argsort(-totals, kind="stable")[:CHAINS_AN_OUTPUT]:
            members = cells[:, which.ravel() == kind]
            yield float(totals[kind]), dict(zip(kinds[:, kind].tolist(), members, strict=True))


def trace_circuit(brain: Brain, counts: NDArray[np.int32], inputs: Named, outputs: Named) -> ActiveCircuit:
    """Trace the circuit of one window, in which `counts` has each neuron's spikes."""
    senders, receivers = ([np.array(cells, np.intp) for _, cells in side] for side in (inputs, outputs))
    traffic = Traffic(brain, counts, receivers)
    # The outputs take turns, so that one with many strong chains leaves room for its rivals'.
    ranks = zip_longest(*traffic.chains(senders, receivers))
    chains, layers = _fitting([chain for rank in ranks for chain in rank if chain])

    def node(name: str, layer: int, cells: Sequence[int]) -> CircuitNode:
        return CircuitNode(name=name, layer=layer, cells=list(cells), spikes=int(counts[list(cells)].sum()))

    nodes = [node(name, INPUT, cells) for name, cells in inputs]
    nodes += [node(name, OUTPUT, cells) for name, cells in outputs]
    numbers = {kind: number for number, kind in enumerate(layers, len(nodes))}
    for kind, layer in layers.items():
        cells = np.unique(np.concatenate([one.relays[kind] for one in chains if kind in one.relays]))
        nodes.append(node(_name_of(brain.cells, cells), layer, cells.tolist()))
    paths = [
        [one.source, *(numbers[kind] for kind in one.relays), len(inputs) + one.target] for one in chains
    ]
    pairs = sorted({pair for path in paths for pair in pairwise(path)})
    return ActiveCircuit(nodes=nodes, links=[traffic.link(nodes, *pair) for pair in pairs])


def _fitting(chains: Sequence[Chain]) -> tuple[list[Chain], dict[int, int]]:
    """Return the chains that two layers of relays have room for, and the layer of each of their types."""
    taken, layers = [], dict[int, int]()
    for chain in chains:
        kinds, relay_layers = list(chain.relays), (FIRST_RELAY, SECOND_RELAY)
        for option in [relay_layers] if kinds[1:] else [relay_layers[:1], relay_layers[1:]]:
            wider = layers | dict(zip(kinds, option, strict=False))
            has_room = all(list(wider.values()).count(layer) <= RELAYS_A_LAYER for layer in option)
            if has_room and layers.items() <= wider.items():
                taken.append(chain)
                layers = wider
                break
    return taken, layers


def _name_of(anatomy: Anatomy, cells: Cells) -> str:
    sides = {anatomy.sides[code] for code in anatomy.side_codes[cells]}
    name = anatomy.types[anatomy.type_codes[cells[0]]][:100] or "untyped"
    return f"{name} {sides.pop()}" if sides in ({"L"}, {"R"}) else name
