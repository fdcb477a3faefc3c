"""Places for the neurons that have no position. They are a diagram, and no anatomy.

In a schematic, each class has a region on each side, laid out like a fly's brain seen from behind. Within
a region, a cell sits near the cells that it is connected to.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.anatomy import Anatomy
from flyneural.brain import Brain
from flyneural.container import Container

FORMAT = Container(b"FLYPLACE", 1, "schematic layout")
ROUNDS = 16
MOST_EDGES = 1_000_000
LEAST_POSITIONED = 0.05  # a smaller share of the cells does not show a brain's shape
SCATTER = 0.012  # of the brain's width, around the position that a cell borrows


class Region(NamedTuple):
    """This is an ellipsoid on the right side. Y points down."""

    words: tuple[str, ...]
    """A class belongs here if its name holds one of these."""
    centre: tuple[float, float]
    radii: tuple[float, float, float]
    bend: float = 0
    """This is how far its top and bottom curve towards the midline."""


REGIONS = [
    Region(("eye",), (0.955, 0.03), (0.04, 0.36, 0.2), 0.19),
    Region(("optic", "ol_"), (0.735, 0.03), (0.165, 0.32, 0.2), 0.07),
    Region(("visual",), (0.495, 0.03), (0.062, 0.19, 0.13)),
    Region(("descending", "motor", "efferent", "dn-"), (0.05, 0.345), (0.047, 0.09, 0.05)),
    Region(("sensory", "ascending"), (0.21, 0.285), (0.11, 0.07, 0.09)),
    Region(("vnc",), (0.1, 0.7), (0.095, 0.25, 0.1)),
    Region(("",), (0.215, -0.06), (0.212, 0.265, 0.2), 0.03),
]


def needs_schematic(cells: Anatomy) -> bool:
    return bool(cells.placed.mean() < LEAST_POSITIONED)


def completed_positions(cells: Anatomy) -> NDArray[np.float64]:
    """Put each cell that has no position near one that has: of its type and side, or else its class."""
    chance, known, size = np.random.default_rng(0), np.flatnonzero(cells.placed), len(cells.ids)
    together, apart = chance.random(len(cells.types))[cells.type_codes], chance.random(size)
    lenders = known[(together * len(known)).astype(int)]
    kinds: NDArray[Any] = np.zeros(size, np.int64)
    for codes, draws in (
        (cells.side_codes, together),
        (cells.superclass_codes, together),
        (cells.type_codes, apart),
    ):
        kinds = kinds << 16 | codes
        ranked = known[np.argsort(kinds[known], kind="stable")]
        first, end = (np.searchsorted(kinds[ranked], kinds, side) for side in ("left", "right"))
        lenders[first < end] = ranked[(first + draws * (end - first)).astype(int)[first < end]]
    low, high = cells.positions[known].min(axis=0), cells.positions[known].max(axis=0)
    borrowed = cells.positions[lenders] + chance.normal(0, SCATTER * (high - low).max(), (size, 3))
    return np.where(cells.placed[:, None], cells.positions, borrowed.clip(low, high))


def schematic_layout(cells: Anatomy, brain: Brain | None = None) -> NDArray[np.uint8]:
    """Return each neuron's X, Y and Z, from 0 to 255. Without the wiring, a type's cells sit together."""
    chance = np.random.default_rng(0)
    regions, sides = _regions_of(cells), np.array([0, -1, 1, 0])[cells.side_codes]
    keys = 3 * regions + sides
    groups = [np.flatnonzero(keys == key) for key in np.unique(keys)]
    places = chance.standard_normal((len(cells.types), 3))[cells.type_codes]
    if brain:
        places = _drawn_together(brain, places + chance.standard_normal(places.shape), groups)
    for members in groups:
        region, side = REGIONS[regions[members[0]]], sides[members[0]]
        ball = _filling_ball(places[members], chance)
        x, y, z = (ball * region.radii).T
        x = side * (region.centre[0] + x - region.bend * ball[:, 1] ** 2) if side else x
        places[members] = np.column_stack([x, y + region.centre[1], z])
    return np.rint(127.5 * (places + 1)).clip(0, 255).astype(np.uint8)


@lru_cache(maxsize=1)  # a study stores it with each of its runs
def stored_layout(brain: Brain) -> bytes | None:
    """Return the layout as bytes, or None for a brain that has positions of its own."""
    if not needs_schematic(brain.cells):
        return None
    return FORMAT.pack({}, {"places": schematic_layout(brain.cells, brain)})


def decode_layout(data: bytes, neurons: int) -> NDArray[np.uint8]:
    places = FORMAT.unpack(data)[1].get("places")
    if places is None or places.shape != (neurons, 3) or places.dtype != np.uint8:
        raise FORMAT.damaged()
    return places


def _regions_of(cells: Anatomy) -> NDArray[np.intp]:
    def region(name: str) -> int:
        return next(n for n, (words, *_) in enumerate(REGIONS) if any(word in name.lower() for word in words))

    regions = np.array([region(name) for name in cells.superclasses], np.intp)[cells.superclass_codes]
    regions[cells.roles.get("eye", [])] = region("eye")
    return regions


def _drawn_together(brain: Brain, places: NDArray[Any], groups: list[NDArray[np.intp]]) -> NDArray[Any]:
    """Move each cell towards its partners, again and again, and spread each region out in between."""
    from scipy.sparse import csr_array  # slow to load, and playback needs none

    arrays, size = brain.arrays, brain.info.neurons
    edges = np.arange(0, brain.info.edges, 1 + brain.info.edges // MOST_EDGES)
    pre = arrays["order"][np.searchsorted(arrays["offsets"], edges, "right") - 1]
    post, synapses = arrays["order"][arrays["targets"][edges]], np.abs(arrays["weights"][edges], dtype=float)
    sent: Any = csr_array((synapses, (pre, post)), (size, size))
    partners = sent + sent.T
    pull = 1 / (1 + partners.sum(axis=1))[:, None]
    for _ in range(ROUNDS):
        places = 0.3 * places + 0.7 * pull * (places + partners @ places)
        for members in (one for one in groups if len(one) > 3):
            centred = places[members] - places[members].mean(axis=0)
            spread = np.linalg.cholesky(centred.T @ centred / len(members) + 1e-12 * np.eye(3))
            places[members] = centred @ np.linalg.inv(spread).T
    return places


def _filling_ball(places: NDArray[Any], chance: np.random.Generator) -> NDArray[Any]:
    """Spread points evenly over a ball as seen from the front, and keep neighbours together."""
    count, strips = len(places), 1 + int(len(places) ** 0.5 / 3)
    strip = places[:, 0].argsort().argsort() * strips // count
    down = (np.lexsort((places[:, 1], strip)).argsort() + 0.5) * strips / count - strip
    x, y = 2 * (strip + chance.random(count)) / strips - 1, 2 * down.clip(0, 1) - 1
    x, y = x * np.sqrt(1 - y**2 / 2), y * np.sqrt(1 - x**2 / 2)
    return np.column_stack([x, y, np.tanh(places[:, 2]) * np.sqrt((1 - x**2 - y**2).clip(0))])
