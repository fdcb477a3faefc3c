"""Which cells the stand-in has, and where their somas lie in the schematic shape of a fly's nervous system.

Generic types, and those with a lower-case suffix, are invented. As in MaleCNS, +x is the fly's left, +y is
down, the nerve cord lies towards +z, and a unit is 8 nm. Somas form a rind around each lobe, and none lies
inside another lobe.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import Draws

ACH, GLU, GABA, HIS, DA = "acetylcholine", "glutamate", "gaba", "histamine", "dopamine"
TRANSMITTERS = [ACH, GLU, GABA, HIS, DA, "octopamine", "serotonin", "unclear"]
MIXED = np.cumsum([0.612, 0.2, 0.15, 0.016, 0.002, 0.001, 0.001])

# The real release's census. Each superclass is filled up with cells of a generic type.
SUPERCLASSES = {
    # name: cells, generic type, region, mean random out-degree
    "ol_sensory": (6_100, "R7", "optic", 4),
    "ol_intrinsic": (89_400, "Tm", "optic", 130),
    "visual_projection": (9_200, "LC", "projection", 215),
    "cb_intrinsic": (32_200, "CB", "central", 250),
    "cb_sensory": (4_850, "SN", "central", 70),
    "descending_neuron": (1_314, "DN", "descending", 420),
    "ascending_neuron": (1_846, "AN", "ascending", 400),
    "vnc_intrinsic": (13_200, "IN", "cord", 205),
    "vnc_sensory": (6_350, "SN", "cord", 70),
    "vnc_motor": (708, "MN", "cord", 4),
    "cb_motor": (106, "MN", "central", 4),
    "visual_centrifugal": (562, "VC", "optic", 400),
    "cb_endocrine": (72, "NSC", "central", 10),
    "sensory_ascending": (792, "SA", "ascending", 90),
}

MIDLINE = 48.0
UNITS = 1000  # the figures below are in thousands


class Kind(NamedTuple):
    name: str
    superclass: str
    cells: float  # in both halves: for each eye column, at scale 1, or always, as `counted` says
    transmitter: str | None  # None: mixed
    counted: str = "always"
    degree: int | None = None
    sheltered: bool = True  # gets no random input


KINDS = [
    Kind("R1-R6", "ol_sensory", 3377 / 1792, HIS, "column", 0),
    Kind("R8p", "ol_sensory", 330 / 1792, HIS, "column", 0),
    Kind("R8y", "ol_sensory", 481 / 1792, HIS, "column", 0),
    Kind("L1", "ol_intrinsic", 1, GLU, "column", 40, sheltered=False),
    Kind("L2", "ol_intrinsic", 1, ACH, "column", 45, sheltered=False),
    Kind("L3", "ol_intrinsic", 1, ACH, "column", 35, sheltered=False),
    Kind("L5", "ol_intrinsic", 1, ACH, "column", 45, sheltered=False),
    Kind("Mi1", "ol_intrinsic", 1, ACH, "column", 70),
    Kind("Tm1", "ol_intrinsic", 1, ACH, "column", 70),
    Kind("LC-on", "visual_projection", 0.5, ACH, "column", 120),
    Kind("LC-off", "visual_projection", 0.25, ACH, "column", 120),
    Kind("aMe12", "visual_projection", 6, ACH),
    Kind("LPLC2", "visual_projection", 184, ACH, degree=60),
    Kind("LC4", "visual_projection", 126, ACH, degree=60),
    Kind("KCg-m", "cb_intrinsic", 4064, ACH, "scale", 120),
    Kind("CB-visual", "cb_intrinsic", 2000, None, "scale", 90),
    Kind("APL", "cb_intrinsic", 2, GABA),
    Kind("MBON07", "cb_intrinsic", 4, GLU),
    Kind("MBON11", "cb_intrinsic", 2, GABA),
    Kind("PAM11", "cb_intrinsic", 15, DA),
    Kind("PPL101", "cb_intrinsic", 2, DA),
    Kind("GNG-sugar", "cb_intrinsic", 12, ACH),
    Kind("LB3c", "cb_sensory", 24, ACH),
    Kind("MN9", "cb_motor", 2, ACH),
    Kind("DNp20", "descending_neuron", 2, ACH),
    Kind("DNpe017", "descending_neuron", 2, ACH),
    Kind("DNp01", "descending_neuron", 2, ACH),
    Kind("DNp11", "descending_neuron", 2, ACH),
    Kind("MDN", "descending_neuron", 4, ACH),
    Kind("DN-visual", "descending_neuron", 400, ACH, "scale"),
    Kind("IN-visual", "vnc_intrinsic", 900, None, "scale", 90),
    Kind("PSI", "vnc_intrinsic", 2, ACH),
    Kind("IN-wing", "vnc_intrinsic", 8, ACH),
    Kind("LBL40", "vnc_intrinsic", 2, ACH),
    Kind("LUL130", "vnc_intrinsic", 2, ACH),
    Kind("TTMn", "vnc_motor", 2, GLU),
    Kind("DLMn a, b", "vnc_motor", 2, GLU),
    Kind("DLMn c-f", "vnc_motor", 8, GLU),
    Kind("Ti flexor MN", "vnc_motor", 30, GLU),
    Kind("Tr flexor MN", "vnc_motor", 30, GLU),
]
FEWEST_SCALED = 120
FEWEST_GENERIC = 4


@dataclass(frozen=True)
class Census:
    """The arrays run over the cells, which come kind by kind, left and right in turn."""

    kinds: list[Kind]
    kind: NDArray[np.intp]
    side: NDArray[np.intp]  # 0 is left
    transmitter: NDArray[np.intp]
    column: NDArray[np.intp]  # the place in its side's eye, which every cell has, if only for the wiring
    width: int
    height: int

    def of(self, *names: str) -> NDArray[np.intp]:
        return np.flatnonzero(np.isin([kind.name for kind in self.kinds], names)[self.kind])

    def in_region(self, *regions: str) -> NDArray[np.bool_]:
        return np.isin([SUPERCLASSES[kind.superclass][2] for kind in self.kinds], regions)[self.kind]

    def gaze(self, cells: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return where in the frame, from 0 to 1 across and down, the cells' columns look."""
        row, across = np.divmod(self.column[cells], self.width)
        x = (across + row % 2 / 2) / (self.width - 0.5)
        return np.where(self.side[cells] == 0, 0.6 * x, 1 - 0.6 * x), 1 - row / (self.height - 1)


def take_census(seed: int, scale: float) -> Census:
    draws = Draws(seed, "census")
    width, height = (max(fewest, round(full * math.sqrt(scale))) for fewest, full in ((14, 32), (12, 28)))
    columns = width * height

    def size(kind: Kind) -> int:
        if kind.counted == "column":
            return round(kind.cells * 2 * columns)
        return max(FEWEST_SCALED, round(kind.cells * scale)) if kind.counted == "scale" else int(kind.cells)

    kinds, sizes = list(KINDS), [size(kind) for kind in KINDS]
    for superclass, (cells, generic, _, _) in SUPERCLASSES.items():
        named = sum(size(kind) for kind in KINDS if kind.superclass == superclass)
        blind = superclass == "ol_sensory"
        kinds.append(Kind(generic, superclass, 0, HIS if blind else None, sheltered=blind))
        sizes.append(max(FEWEST_GENERIC, round(cells * scale) - named))

    kind = np.repeat(np.arange(len(kinds)), sizes)
    rank = np.concatenate([np.arange(count) for count in sizes])
    fixed = np.array([TRANSMITTERS.index(k.transmitter) if k.transmitter else -1 for k in kinds])[kind]
    mixed = np.searchsorted(MIXED, draws.uniform(len(kind)))
    # Each kind covers its eye evenly: a kind with fewer cells than columns skips some.
    column = rank // 2 * columns // np.repeat((np.array(sizes) + 1) // 2, sizes)
    return Census(kinds, kind, rank % 2, np.where(fixed < 0, mixed, fixed), column, width, height)


class Lobe(NamedTuple):
    """A lobe is an ellipsoid on the left, mirrored on the right, whose ends in z bend towards the midline."""

    centre: tuple[float, float, float]
    radii: tuple[float, float, float]
    share: float = 1.0
    bend: float = 0.0
    rind: float = 0.3


LAMINA = [Lobe((45.5, 30, 25), (1.6, 11, 18), bend=8, rind=1)]
OPTIC = [
    Lobe((37, 30, 25), (6, 12.5, 17.5), 0.76, bend=6.5, rind=0.55),
    Lobe((28, 32, 26), (3.8, 8, 10.5), 0.24, bend=2, rind=0.6),
]
PROJECTION = [Lobe((22.5, 30, 25), (3, 7, 9), rind=1)]
CENTRAL = [
    Lobe((10, 28, 19), (12, 11, 12), 0.56),
    Lobe((15, 30, 28), (7, 8, 7.5), 0.14),
    Lobe((5.5, 20, 30), (5, 5, 5), 0.1),
    Lobe((2, 33, 38.5), (8.5, 7, 7.5), 0.2),
]
CALYX = [Lobe((11, 37, 10), (4.2, 3.6, 3.4), rind=1)]
GNATHAL = [Lobe((3.5, 33, 40), (4, 4, 4), rind=1)]
NECK = [Lobe((0.8, 34, 52), (1.7, 2, 13), rind=1)]
CORD = [
    Lobe((4.6, 37, 71), (8, 7, 9), 0.27, rind=0.5),
    Lobe((2, 32, 80), (7.5, 5, 8), 0.09, rind=0.5),
    Lobe((5.6, 38, 87), (9, 7.5, 9), 0.29, rind=0.5),
    Lobe((4, 38, 102), (7.5, 7, 9.5), 0.23, rind=0.5),
    Lobe((0.8, 37, 115), (5, 4.4, 10), 0.12, rind=0.7),
]
SOLID = CENTRAL + CORD
BY_SUPERCLASS = {
    "ol_intrinsic": OPTIC,
    "visual_projection": PROJECTION,
    "visual_centrifugal": PROJECTION,
    "cb_intrinsic": CENTRAL,
    "cb_endocrine": CENTRAL,
    "cb_motor": GNATHAL,
    "descending_neuron": CENTRAL,
    "ascending_neuron": NECK,
    "vnc_intrinsic": CORD,
    "vnc_motor": CORD,
}
BY_TYPE = {"KCg-m": CALYX, "GNG-sugar": GNATHAL, "DN": NECK} | dict.fromkeys(("L1", "L2", "L3", "L5"), LAMINA)
LOST = 0.066  # of the generic cells; with the sensory ones, whose somas lie outside, 16% are unplaced


def place_somas(census: Census, seed: int) -> NDArray[np.float64]:
    draws = Draws(seed, "somas")
    positions = np.full((len(census.kind), 3), np.nan)
    for number, kind in enumerate(census.kinds):
        lobes = BY_TYPE.get(kind.name) or BY_SUPERCLASS.get(kind.superclass)
        cells = np.flatnonzero(census.kind == number)
        if kind.cells == 0:
            cells = cells[draws.uniform(len(cells)) > LOST]
        if lobes:
            points = scatter(lobes[:1] if kind.counted == "column" else lobes, len(cells), draws)
            positions[cells] = retinotopic(points, census, cells) if kind.counted == "column" else points
    positions[:, 0] = MIDLINE + np.where(census.side == 0, 1, -1) * positions[:, 0]
    return np.asarray(np.rint(positions * UNITS))


def scatter(lobes: list[Lobe], count: int, draws: Draws) -> NDArray[np.float64]:
    found: NDArray[np.float64] = np.zeros((0, 3))
    while len(found) < count:
        tries = 4 * count + 16
        unit: NDArray[np.float64] = draws.uniform(3 * tries).reshape(tries, 3) * 2 - 1
        unit = unit[(squared_length(unit) <= 1) & (squared_length(unit) > 0)]
        chosen = np.searchsorted(np.cumsum([lobe.share for lobe in lobes])[:-1], draws.uniform(len(unit)))
        centre, radii, _, bend, rind = (np.array(values)[chosen] for values in zip(*lobes, strict=True))
        length = np.sqrt(squared_length(unit))
        unit *= ((1 - rind * (1 - length)) / length + 0.025 * draws.bell(len(unit)))[:, None]
        points = centre + unit * radii
        points[:, 0] -= bend * unit[:, 2] * unit[:, 2]
        outside = points[:, 0] > 0
        for solid in SOLID if lobes in (CENTRAL, CORD) else ():
            outside &= squared_length((points - solid.centre) / solid.radii) > 0.55
        found = np.concatenate([found, points[outside]])
    return found[:count]


def squared_length(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    x, y, z = vectors.T
    return np.asarray(x * x + y * y + z * z)


def retinotopic(points: NDArray[np.float64], census: Census, cells: NDArray[np.intp]) -> NDArray[np.float64]:
    """Hand out the points so that neighbours in the eye are neighbours in the lobe."""
    across, down = census.gaze(cells)
    by_height = np.argsort(down, kind="stable")
    points = points[np.argsort(points[:, 2], kind="stable")]
    band = np.arange(len(cells)) * census.height // len(cells)
    outward = np.abs(across - 0.5)[by_height]
    arranged = np.empty_like(points)
    arranged[by_height[np.lexsort((outward, band))]] = points[np.lexsort((points[:, 1], band))]
    return arranged
