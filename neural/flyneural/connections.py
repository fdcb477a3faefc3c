"""What the wiring alone says about some cells: their types, their partners, and the paths between them."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from flyneural.brain import Brain
from flyneural.cell_names import Cells, find_cells, kind_name, kinds_of
from flyneural.errors import BrainError
from flyneural.experiments.trials import check_neuron_model, check_range, circuit_of, signed_weights
from flyneural.labels import ALIASES, aliases_in

MOST_HOPS = 5
MOST_ROWS = 10_000
MOST_PATHS = 100
MOST_EXPANSIONS = 20_000


@dataclass(frozen=True)
class CellType:
    type: str
    ids: Sequence[str]
    left: int
    right: int
    superclass: str
    transmitter: str
    """The commonest among the cells, as is `superclass`."""
    aliases: Sequence[str]


@dataclass(frozen=True)
class Partner:
    type: str
    cells: int
    synapses: int
    share: float
    """Of all the group's input synapses, or output synapses."""
    sign: int


@dataclass(frozen=True)
class Pathway:
    types: Sequence[str]
    synapses: Sequence[int]
    """In each hop, between the cells that lie on the path."""
    signs: Sequence[int]
    strength: float


def cell_types(brain: Brain, cells: Cells) -> list[CellType]:
    """The most numerous first. Cells with no type are listed together."""
    anatomy, neurons = brain.cells, find_cells(brain, cells)
    aliases, found = anatomy.columns.get(ALIASES), []

    def commonest(names: Sequence[str], codes: NDArray[np.uint8]) -> str:
        return names[int(np.bincount(codes[codes > 0], minlength=1).argmax())]

    for code, positions in grouped(anatomy.type_codes[neurons]):
        members = neurons[positions]
        sides = np.bincount(anatomy.side_codes[members], minlength=3)
        texts = [aliases.names[one] for one in np.unique(aliases.codes[members])] if aliases else []
        found.append(
            CellType(
                type=anatomy.types[code],
                ids=[str(one) for one in anatomy.ids[members].tolist()],
                left=int(sides[anatomy.sides.index("L")]),
                right=int(sides[anatomy.sides.index("R")]),
                superclass=commonest(anatomy.superclasses, anatomy.superclass_codes[members]),
                transmitter=commonest(anatomy.transmitters, anatomy.transmitter_codes[members]),
                aliases=sorted({alias for text in texts for alias in aliases_in(text)}),
            )
        )
    return sorted(found, key=lambda one: -len(one.ids))


def grouped(keys: NDArray[Any]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each distinct key, and the positions that have it."""
    order = np.argsort(keys, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)


class Wiring:
    """By place. Signs are those of a neuron model."""

    def __init__(self, brain: Brain, neuron_model: str) -> None:
        check_neuron_model(neuron_model)
        circuit, size = circuit_of(brain, neuron_model), brain.info.neurons
        self.brain, self.kinds = brain, kinds_of(brain)[brain.arrays["order"]]
        rows = circuit.targets.view(np.int32), circuit.offsets.view(np.int32)
        self.synapses: Any = csr_array((np.abs(circuit.weights).astype(np.float64), *rows), (size, size))
        self.signed: Any = csr_array((signed_weights(circuit).astype(np.float64), *rows), (size, size))

    def marks(self, cells: Cells) -> NDArray[np.float64]:
        marked = np.zeros(len(self.kinds))
        marked[self.brain.places[find_cells(self.brain, cells)]] = 1
        return marked

    def ranked(self, synapses: NDArray[np.float64], signed: NDArray[np.float64], top: int) -> list[Partner]:
        cells, totals, signs = (
            np.bincount(self.kinds, values) for values in (synapses > 0, synapses, signed)
        )
        return [
            Partner(
                kind_name(self.brain, kind),
                int(cells[kind]),
                int(totals[kind]),
                float(totals[kind] / totals.sum()),
                int(np.sign(signs[kind])),
            )
            for kind in np.argsort(-totals, kind="stable")[:top].tolist()
            if totals[kind]
        ]

    def pathway(self, layers: Sequence[NDArray[np.intp]], names: Sequence[str], strength: float) -> Pathway:
        """`layers` hold the cells that the source reaches; only those that lead on to the target count."""
        synapses, signs, ahead = list[int](), list[int](), layers[-1]
        for layer in layers[-2::-1]:
            sent = self.synapses[layer][:, ahead].sum(axis=1)
            synapses.insert(0, int(sent.sum()))
            signs.insert(0, int(np.sign(self.signed[layer][:, ahead].sum())))
            ahead = layer[sent > 0]
        return Pathway(names, synapses, signs, strength)


def partners(
    brain: Brain, cells: Cells, *, top: int = 10, neuron_model: str = "shiu"
) -> tuple[list[Partner], list[Partner]]:
    """The types that give these cells the most synapses, and those that get the most from them."""
    check_range("top", top, 1, MOST_ROWS)
    wiring = Wiring(brain, neuron_model)
    marked = wiring.marks(cells)
    inputs = wiring.ranked(wiring.synapses @ marked, wiring.signed @ marked, top)
    return inputs, wiring.ranked(marked @ wiring.synapses, marked @ wiring.signed, top)


def paths(
    brain: Brain, source: Cells, target: Cells, *, hops: int = 3, top: int = 10, neuron_model: str = "shiu"
) -> list[Pathway]:
    """The strongest chains of types from one group to another.

    An edge's strength is its share of its target's input synapses. A chain's is the product of those,
    summed over the chains of single cells that it stands for, as a mean over the target's cells.
    """
    check_range("hops", hops, 1, MOST_HOPS)
    check_range("top", top, 1, MOST_PATHS)
    wiring = Wiring(brain, neuron_model)
    return list(islice(strongest_paths(wiring, wiring.marks(source), wiring.marks(target), hops), top))


def strongest_paths(
    wiring: Wiring, source: NDArray[np.float64], target: NDArray[np.float64], hops: int
) -> Iterator[Pathway]:
    """Best first. The strength of all of a chain's continuations together bounds that of each."""
    kinds, between = wiring.kinds, (source == 0) & (target == 0)
    shares = 1 / wiring.synapses.sum(axis=0).clip(1)
    onward = [target / target.sum()]  # for each number of hops left, the strength from a cell to the target
    for _ in range(hops - 1):
        onward.append(onward[0] + between * (wiring.synapses @ (shares * onward[-1])))

    waiting: list[tuple[float, int, tuple[NDArray[np.intp], ...], NDArray[np.float64]]] = []
    numbers = count()

    def wait(
        before: tuple[Any, ...], cells: NDArray[np.intp], values: NDArray[Any], bounds: NDArray[Any]
    ) -> None:
        for _, own in grouped(2 * kinds[cells] + (target[cells] > 0)):
            heapq.heappush(waiting, (-bounds[own].sum(), next(numbers), (*before, cells[own]), values[own]))

    reach = source * (wiring.synapses @ (shares * onward[-1]))
    starts = np.flatnonzero(reach)
    wait((), starts, source[starts], reach[starts])
    for _ in range(MOST_EXPANSIONS):
        if not waiting:
            return
        bound, _, layers, values = heapq.heappop(waiting)
        if len(layers) > 1 and target[layers[-1][0]]:
            yield wiring.pathway(
                layers, [kind_name(wiring.brain, kinds[one[0]]) for one in layers], float(-bound)
            )
            continue
        edges, ahead = wiring.synapses[layers[-1]].tocoo(), onward[hops - len(layers)]
        useful = ahead[edges.col] > 0
        cells, entries = np.unique(edges.col[useful], return_inverse=True)
        values = np.bincount(entries, (edges.data * values[edges.row])[useful]) * shares[cells]
        wait(layers, cells, values, values * ahead[cells])
    raise BrainError("These groups have too many weak paths to rank. Name fewer cells, or allow fewer hops.")
