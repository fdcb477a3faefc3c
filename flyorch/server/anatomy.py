"""A brain's anatomy in the three pieces that the pages fetch, each when it is first needed."""

import gzip
from functools import cached_property

import numpy as np

from flyneural import Anatomy
from flyneural.model import CHOICE_THRESHOLD_HZ
from flyneural.reflexes import Reflexes
from flyorch.evidence.raster import raster_groups
from flyorch.server.views import AnatomyView, NamesView, PathwayView, RasterGroup
from flyorch.text import one_line

UNPLACED = 65535


class AnatomyFiles:
    """Each piece is gzipped, as the browser gets it."""

    def __init__(self, cells: Anatomy, reflexes: Reflexes | None = None) -> None:
        self._cells, self._reflexes = cells, reflexes

    @cached_property
    def anatomy(self) -> bytes:
        cells, reflexes = self._cells, self._reflexes
        groups, pathways = raster_groups(cells, reflexes), reflexes.pathways if reflexes else []
        view = AnatomyView(
            neurons=len(cells.ids),
            positioned=int(cells.placed.sum()),
            raster=[RasterGroup(name=name, neurons=rows) for name, rows in groups.items()],
            pathways=[PathwayView.model_validate(one, from_attributes=True) for one in pathways],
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
