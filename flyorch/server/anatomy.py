"""A brain's anatomy in the three pieces that the pages fetch, each when it is first needed."""

import gzip
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from flyneural import Anatomy
from flyneural.model import CHOICE_THRESHOLD_HZ
from flyorch.server.views import AnatomyView, NamesView, RasterGroup
from flyorch.text import one_line

RASTER_ROWS = 96
UNPLACED = 65535


def raster_groups(cells: Anatomy) -> list[RasterGroup]:
    """Neurons spread evenly through each stage from eye to readout. No spike has a say in the choice."""

    def role(*names: str) -> NDArray[np.intp]:
        return np.concatenate([cells.roles.get(name, np.zeros(0)) for name in names]).astype(np.intp)

    def superclass(name: str) -> NDArray[np.intp]:
        return cells.select(superclass=name) if name in cells.superclasses else np.zeros(0, np.intp)

    stages = [
        ("eye", role("eye"), 14),
        ("lamina", role("tonic"), 12),
        ("optic lobe", superclass("ol_intrinsic"), 14),
        ("projection", superclass("visual_projection"), 12),
        ("central", superclass("cb_intrinsic"), 12),
        ("memory", role("reward", "punishment", "reward_outputs", "punishment_outputs"), 10),
        ("descending", superclass("descending_neuron"), 18),
    ]
    readout = role("left", "right", "gate")[:12].tolist()
    taken = list(readout)

    def pick(pool: NDArray[np.intp], rows: int) -> list[int]:
        pool = np.setdiff1d(pool, taken)
        rows = min(rows, len(pool), RASTER_ROWS - len(taken))
        chosen = [int(pool[(2 * row + 1) * len(pool) // (2 * rows)]) for row in range(rows)]
        taken.extend(chosen)
        return chosen

    groups = [(name, pick(pool, rows)) for name, pool, rows in stages]
    groups += [("other", pick(np.arange(len(cells.ids)), RASTER_ROWS)), ("readout", readout)]
    return [RasterGroup(name=name, neurons=neurons) for name, neurons in groups if neurons]


class AnatomyFiles:
    """Each piece is gzipped, as the browser gets it."""

    def __init__(self, cells: Anatomy) -> None:
        self._cells = cells

    @cached_property
    def anatomy(self) -> bytes:
        cells = self._cells
        view = AnatomyView(
            neurons=len(cells.ids),
            positioned=int(cells.placed.sum()),
            raster=raster_groups(cells),
            threshold_hz=CHOICE_THRESHOLD_HZ,
            **{role: cells.roles[role].tolist() for role in ("left", "right", "gate")},
        )
        return gzip.compress(view.model_dump_json().encode())

    @cached_property
    def positions(self) -> bytes:
        """Three little-endian 16-bit numbers for each neuron, on one scale, or UNPLACED three times."""
        placed = self._cells.positions[self._cells.placed]
        grid = np.full(self._cells.positions.shape, UNPLACED, "<u2")
        if len(placed):
            placed = placed - placed.min(axis=0)
            grid[self._cells.placed] = np.rint(placed * (4095 / (placed.max() or 1)))  # finer than a screen
        return gzip.compress(grid.tobytes(), 3)

    @cached_property
    def names(self) -> bytes:
        view = NamesView(
            ids=[str(number) for number in self._cells.ids.tolist()],
            types=[one_line(name) for name in self._cells.types],
            type_of=self._cells.type_codes.tolist(),
        )
        return gzip.compress(view.model_dump_json().encode(), 3)
