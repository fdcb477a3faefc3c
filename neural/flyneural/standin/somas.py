"""Soma positions in the schematic shape of a fly's nervous system.

As in MaleCNS, +x is the fly's left, +y is down, the nerve cord lies towards +z, and a unit is 8 nm. Somas
form a rind around each lobe, and none lies inside another lobe.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import Draws
from flyneural.standin.census import Census

MIDLINE = 48.0
UNITS = 1000  # the figures below are in thousands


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
