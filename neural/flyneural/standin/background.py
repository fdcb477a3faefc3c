"""The random bulk of the wiring, which stays within regions and has the real spread of edge sizes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from flyneural.draws import Draws
from flyneural.model import INHIBITORY
from flyneural.progress import OnStage
from flyneural.standin.census import SUPERCLASSES, TRANSMITTERS, Census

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
    inhibitory = np.isin(census.transmitter, [TRANSMITTERS.index(name) for name in INHIBITORY])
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
