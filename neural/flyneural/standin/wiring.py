"""The stand-in's wiring: a few designed circuits, and a random bulk.

The circuits lead from eye to readout, and hold a mushroom body and schematics of the lab's circuits. For
scale, 162 synapses make a resting cell follow one spike, and 102 synapses at 50 Hz hold it at threshold.
The bulk stays within regions, and has the real spread of edge sizes.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import Draws
from flyneural.model import INHIBITORY
from flyneural.progress import OnStage
from flyneural.standin.census import SUPERCLASSES, TRANSMITTERS, Census

Cells = NDArray[np.intp]

# The receptive fields of the two DNp20, as (left, right, top, bottom) in the frame, and the synapses that
# each patch gets. Light at the edges of the horizon excites the right cell and light ahead the left one;
# above the horizon the fields lie side by side.
RIGHT_FIELD = {(0.04, 0.32, 0.46, 0.72): 620, (0.68, 0.96, 0.46, 0.72): 620, (0.25, 0.50, 0.08, 0.36): 460}
LEFT_FIELD = {(0.38, 0.62, 0.46, 0.72): 760, (0.80, 0.96, 0.08, 0.36): 1000}


# The share of edges with at least so many synapses, as in the real release up to 10.
SIZE_TAIL = {
    1: 1.0,
    2: 0.6,
    3: 0.41,
    4: 0.31,
    5: 0.24,
    7: 0.165,
    10: 0.11,
    14: 0.062,
    20: 0.03,
    30: 0.011,
    50: 0.002,
    90: 0,
}
# Where a region's edges go, and what share of them goes to a second region.
PROJECTIONS = {
    "optic": ("optic", "projection", 0.08),
    "projection": ("central", "projection", 0.15),
    "central": ("central", "descending", 0.04),
    "descending": ("cord", "central", 0.25),
    "ascending": ("central", "cord", 0.5),
    "cord": ("cord", "ascending", 0.1),
}
INHIBITORY_REACH = 1.45  # inhibitory cells have more edges, which keeps the whole from igniting
EXCITATORY_REACH = 0.8
CROSSING = 0.15  # outside the optic lobes, the share of edges to the other side
SOURCES_AT_ONCE = 1024


class Circuits:
    def __init__(self, census: Census, seed: int) -> None:
        self.census, self.of = census, census.of
        self.draws = Draws(seed, "circuits")
        self.parts: list[tuple[Cells, Cells, NDArray[np.int64]]] = []
        self.lamina()
        self.projections()
        self.readout()
        self.mushroom_body()
        self.escape()
        self.backward_walking()
        self.feeding()

    def wire(self, pre: Cells, post: Cells, synapses: Any, spread: float = 0.08) -> None:
        pre, post = (ends.reshape(-1) for ends in np.broadcast_arrays(pre, post))
        counts = np.rint(synapses * (1 + spread * self.draws.bell(len(pre))))
        self.parts.append((pre, post, np.maximum(1, counts).astype(np.int64)))

    def by_side(self, sources: str, targets: str, synapses: float, crossed: bool = False) -> None:
        """Wire every source to every target on its own side, or with `crossed`, on the other."""
        side = self.census.side
        for half in (0, 1):
            pre, post = self.of(sources), self.of(targets)
            self.wire(pre[side[pre] == half, None], post[side[post] == half ^ crossed], synapses)

    def in_column(self, name: str, cells: Cells, right: int = 0, up: int = 0) -> Cells:
        """Return, for each cell, the one of a columnar type in its column or in a neighbouring one."""
        census = self.census
        row, across = np.divmod(census.column[cells], census.width)
        column = (row + up).clip(0, census.height - 1) * census.width + (across + right).clip(
            0, census.width - 1
        )
        return np.asarray(self.of(name)[2 * column + census.side[cells]])

    def some(self, cells: Cells, count: int) -> Cells:
        return cells[self.draws.below(len(cells), count)]

    def lamina(self) -> None:
        """Light silences L1 to L3. That frees L5 and Mi1, the on pathway, and quiets Tm1, the off pathway."""
        receptors = self.of("R1-R6")
        column = 2 * self.census.column[receptors] + self.census.side[receptors]
        sharing = np.bincount(column)[column]
        for name in ("L1", "L2", "L3"):
            self.wire(receptors, self.in_column(name, receptors), 64 / sharing)
        for source, target, synapses in (
            ("L1", "L5", 200),
            ("L1", "Mi1", 170),
            ("L5", "Mi1", 150),
            ("L1", "L3", 190),
            ("L2", "Tm1", 108),
            ("R8p", "Mi1", 2),
            ("R8y", "Mi1", 2),
        ):
            self.wire(self.of(source), self.in_column(target, self.of(source)), synapses)
        self.wire(self.some(self.of("R8p", "R8y"), 120), self.some(self.of("aMe12"), 120), 3)

    def projections(self) -> None:
        """Wire cells that pool a few columns, central and descending cells that pool those, and the cord."""
        for source, target, synapses in (("Mi1", "LC-on", 62), ("Tm1", "LC-off", 50)):
            for right, up in ((0, 0), (1, 0), (-1, 0), (0, 1)):
                self.wire(self.in_column(source, self.of(target), right, up), self.of(target), synapses)
        descending, central = self.of("DN-visual"), self.of("CB-visual")
        self.pool("LC-on", np.delete(descending, slice(None, None, 3)), 70)
        self.pool("LC-off", descending[::3], 110)
        self.pool("LC-on", np.delete(central, slice(None, None, 7)), 76)
        self.pool("LC-off", central[::7], 110)
        self.pool("DN-visual", self.of("IN-visual"), 110)

    def pool(self, name: str, cells: Cells, synapses: float) -> None:
        """Each cell gets input from three neighbours, somewhere on its own side."""
        sources = self.of(name)
        firsts = self.draws.below(len(sources) // 2 - 2, len(cells))
        for neighbour in range(3):
            self.wire(sources[2 * (firsts + neighbour) + self.census.side[cells]], cells, synapses)

    def readout(self) -> None:
        pool = self.of("LC-on")
        across, down = self.census.gaze(pool)
        for cell, field in zip(self.of("DNp20"), (LEFT_FIELD, RIGHT_FIELD), strict=True):
            for (left, right, top, bottom), synapses in field.items():
                patch = pool[(across >= left) & (across <= right) & (down >= top) & (down <= bottom)]
                self.wire(patch, cell, synapses / len(patch))
        self.wire(pool[:, None], self.of("DNpe017"), 1400 / len(pool))

    def mushroom_body(self) -> None:
        kenyon, pool = self.of("KCg-m"), self.of("LC-on")
        visual = kenyon[self.draws.permutation(len(kenyon))[: max(80, len(kenyon) // 8)]]
        for _ in range(3):
            self.wire(self.some(pool, len(visual)), visual, 150)
        self.wire(self.some(self.of("aMe12"), 60), self.some(visual, 60), 20)
        self.by_side("KCg-m", "APL", 2)
        self.by_side("APL", "KCg-m", 12)
        for teachers, outputs, side in (("PAM11", "MBON07", 0), ("PPL101", "MBON11", 1)):
            for output in self.of(outputs):
                sources = kenyon[self.draws.permutation(len(kenyon))[: max(80, len(kenyon) * 9 // 28)]]
                self.wire(sources, output, 1800 / np.isin(sources, visual).sum(), spread=0.3)
            self.wire(self.of(teachers)[:, None], self.of(outputs), 20)
            self.wire(self.of(outputs), self.of("DNp20")[side], 40 / len(self.of(outputs)))

    def escape(self) -> None:
        """Wire the Giant Fiber's short path, and a slower one to the wings beside it."""
        for looming in ("LPLC2", "LC4"):
            self.wire(self.in_column("Tm1", self.of(looming)), self.of(looming), 20)
            self.by_side(looming, "DNp01", 4)
        self.by_side("LC4", "DNp11", 3)
        self.by_side("DNp01", "TTMn", 420)
        self.by_side("DNp01", "PSI", 420)
        self.by_side("DNp11", "IN-wing", 110)
        for wing in ("DLMn a, b", "DLMn c-f"):
            self.by_side("PSI", wing, 420, crossed=True)
            self.by_side("IN-wing", wing, 34)

    def backward_walking(self) -> None:
        for premotor, motor in (("LBL40", "Ti flexor MN"), ("LUL130", "Tr flexor MN")):
            self.by_side("MDN", premotor, 110)
            self.by_side("MDN", premotor, 25, crossed=True)
            self.by_side(premotor, motor, 190)

    def feeding(self) -> None:
        self.by_side("LB3c", "GNG-sugar", 16)
        self.by_side("GNG-sugar", "MN9", 30)
        self.by_side("GNG-sugar", "MN9", 12, crossed=True)


def size_table() -> NDArray[np.int64]:
    """Return edge sizes, each as often as its share of 65,536."""
    sizes, shares = np.array(list(SIZE_TAIL)), np.rint(np.array(list(SIZE_TAIL.values())) * 65536).astype(int)
    return np.concatenate(
        [
            low + np.arange(count) * (high - low) // count
            for low, high, count in zip(sizes, sizes[1:], -np.diff(shares), strict=False)
        ]
    )


def background_edges(
    census: Census, seed: int, scale: float, on_stage: OnStage
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.int64]]]:
    draws, sizes, count = Draws(seed, "background"), size_table(), len(census.kind)
    usual = np.array([SUPERCLASSES[k.superclass][3] if k.degree is None else k.degree for k in census.kinds])
    inhibitory = np.isin(census.transmitter, np.flatnonzero(np.isin(TRANSMITTERS, INHIBITORY)))
    skew = draws.uniform(count)
    reach = np.where(inhibitory, INHIBITORY_REACH, EXCITATORY_REACH) * (0.3 + 2.1 * skew * skew)
    degrees = (usual[census.kind] * reach * min(1.0, 5 * scale)).astype(np.int64)

    open_to_input = ~np.array([kind.sheltered for kind in census.kinds])[census.kind]
    pools = {}
    for region in PROJECTIONS:
        cells = np.flatnonzero(census.in_region(region) & open_to_input)
        pools[region] = cells[np.lexsort((census.column[cells], census.side[cells]))]

    done, columns = 0, census.width * census.height
    for region, (first, second, share) in PROJECTIONS.items():
        cells = np.flatnonzero(census.in_region(region))
        for start in range(0, len(cells), SOURCES_AT_ONCE):
            sources = cells[start : start + SOURCES_AT_ONCE]
            pre = np.repeat(sources, degrees[sources])
            side = census.side[pre]
            if region == "optic":  # near the source's own column
                along = np.abs(census.column[pre] + 0.5 + draws.bell(len(pre)) * census.width) / columns
                along = np.minimum(along, 2 - along)
            else:
                along = draws.uniform(len(pre))
                side = side ^ (draws.uniform(len(pre)) < CROSSING)
            position = (side + along.clip(0, 0.999999)) / 2
            near, far = (
                pools[name][(position * len(pools[name])).astype(np.intp)] for name in (first, second)
            )
            post = np.where(draws.uniform(len(pre)) < share, far, near)
            pairs = np.sort(pre * count + post)
            pairs = pairs[np.diff(pairs, prepend=-1) > 0]
            yield pairs // count, pairs % count, sizes[draws.below(len(sizes), len(pairs))]
            done += len(sources)
            on_stage("Generating the synthetic brain")(done, count)
