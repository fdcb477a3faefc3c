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
from flyneural.errors import BrainError, check_range
from flyneural.labels import ALIASES, aliases_in
from flyneural.model import model_named
from flyneural.signs import delivered

MOST_HOPS = 5
MOST_ROWS = 10_000
MOST_PATHS = 100
MOST_EXPANSIONS = 20_000
Polarities = NDArray[np.int8]


@dataclass(frozen=True)
class CellType:
    type: str
    ids: Sequence[str]
    left: int
    right: int
    superclass: str
    transmitter: str
    """This and `superclass` are the commonest among the cells."""
    aliases: Sequence[str]


@dataclass(frozen=True)
class Partner:
    type: str
    cells: int
    synapses: int
    share: float
    """This is the partner's share of all the group's input synapses, or of its output synapses."""
    sign: int


@dataclass(frozen=True)
class Pathway:
    types: Sequence[str]
    synapses: Sequence[int]
    """This counts the synapses of each hop, between the cells that lie on the path."""
    signs: Sequence[int]
    strength: float


def cell_types(brain: Brain, cells: Cells) -> list[CellType]:
    """Return the cells' types, the most numerous first. Cells with no type are listed together."""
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
    """Yield each distinct key, and the positions that have it."""
    order = np.argsort(keys, kind="stable")
    distinct, firsts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)


def marks(brain: Brain, cells: Cells) -> NDArray[np.bool_]:
    """Return, for each place, whether it holds one of the cells."""
    marked = np.zeros(brain.info.neurons, bool)
    marked[brain.places[find_cells(brain, cells)]] = True
    return marked


def partners(
    brain: Brain, cells: Cells, *, top: int = 10, neuron_model: str = "shiu"
) -> tuple[list[Partner], list[Partner]]:
    """Return the types that give these cells the most synapses, and those that get the most from them."""
    check_range("top", top, 1, MOST_ROWS)
    graph, polarities, marked = brain.graph, brain.polarities(model_named(neuron_model)), marks(brain, cells)
    kinds = kinds_of(brain)[brain.arrays["order"]]

    def ranked(others: NDArray[Any], sources: NDArray[Any], weights: NDArray[np.int16]) -> list[Partner]:
        counts = np.bincount(kinds[np.unique(others)])
        totals = np.bincount(kinds[others], abs(weights))
        signs = np.sign(np.bincount(kinds[others], delivered(polarities[sources], weights)))
        return [
            Partner(
                type=kind_name(brain, kind),
                cells=int(counts[kind]),
                synapses=int(totals[kind]),
                share=float(totals[kind] / totals.sum()),
                sign=int(signs[kind]),
            )
            for kind in np.argsort(-totals, kind="stable")[:top].tolist()
            if totals[kind]
        ]

    arriving = np.flatnonzero(marked[graph.targets])
    senders = np.searchsorted(graph.offsets, arriving, "right") - 1
    sources, targets, weights = graph.leaving(np.flatnonzero(marked))
    return ranked(senders, senders, graph.weights[arriving]), ranked(targets, sources, weights)


def along(brain: Brain, polarities: Polarities, layers: Sequence[Any]) -> tuple[list[int], list[int]]:
    """Return the synapses and the sign of each hop. Only the cells that lead on to the last layer count."""
    synapses, signs, ahead = list[int](), list[int](), layers[-1]
    for layer in layers[-2::-1]:
        ahead, _, weights = brain.graph.between(layer, ahead)
        synapses.insert(0, int(abs(weights).sum()))
        signs.insert(0, int(np.sign(delivered(polarities[ahead], weights).sum())))
    return synapses, signs


def paths(
    brain: Brain, source: Cells, target: Cells, *, hops: int = 3, top: int = 10, neuron_model: str = "shiu"
) -> list[Pathway]:
    """Return the strongest chains of types from one group to another.

    An edge's strength is its share of its target's input synapses. A chain's is the product of those,
    summed over the chains of single cells that it stands for, as a mean over the target's cells.
    """
    check_range("hops", hops, 1, MOST_HOPS)
    check_range("top", top, 1, MOST_PATHS)
    polarities = brain.polarities(model_named(neuron_model))
    found = strongest_paths(brain, polarities, marks(brain, source), marks(brain, target), hops)
    return list(islice(found, top))


def strongest_paths(
    brain: Brain, polarities: Polarities, source: NDArray[np.bool_], target: NDArray[np.bool_], hops: int
) -> Iterator[Pathway]:
    """Yield the strongest path first. The strength of all of a chain's continuations bounds that of each."""
    kinds, between = kinds_of(brain)[brain.arrays["order"]], ~source & ~target
    rows = brain.graph.targets.view(np.int32), brain.graph.offsets.view(np.int32)
    synapses: Any = csr_array((abs(brain.graph.weights).astype(float), *rows), (len(kinds),) * 2)
    shares = 1 / synapses.sum(axis=0).clip(1)
    onward = [target / target.sum()]  # for each number of hops left, the strength from a cell to the target
    for _ in range(hops - 1):
        onward.append(onward[0] + between * (synapses @ (shares * onward[-1])))

    waiting: list[tuple[float, int, tuple[NDArray[np.intp], ...], NDArray[np.float64]]] = []
    numbers = count()

    def wait(
        before: tuple[Any, ...], cells: NDArray[np.intp], values: NDArray[Any], bounds: NDArray[Any]
    ) -> None:
        for _, own in grouped(2 * kinds[cells] + target[cells]):
            heapq.heappush(waiting, (-bounds[own].sum(), next(numbers), (*before, cells[own]), values[own]))

    reach = source * (synapses @ (shares * onward[-1]))
    starts = np.flatnonzero(reach)
    wait((), starts, np.ones(len(starts)), reach[starts])
    for _ in range(MOST_EXPANSIONS):
        if not waiting:
            return
        bound, _, layers, values = heapq.heappop(waiting)
        if len(layers) > 1 and target[layers[-1][0]]:
            names = [kind_name(brain, kinds[layer[0]]) for layer in layers]
            yield Pathway(names, *along(brain, polarities, layers), float(-bound))
            continue
        edges, ahead = synapses[layers[-1]].tocoo(), onward[hops - len(layers)]
        useful = ahead[edges.col] > 0
        cells, entries = np.unique(edges.col[useful], return_inverse=True)
        values = np.bincount(entries, (edges.data * values[edges.row])[useful]) * shares[cells]
        wait(layers, cells, values, values * ahead[cells])
    raise BrainError("These groups have too many weak paths to rank. Name fewer cells, or allow fewer hops.")
