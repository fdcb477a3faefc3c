"""A brain's anatomy in the pieces that the pages fetch, each when it is first needed."""

import gzip
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural import Anatomy
from flyneural.compartments import Compartments
from flyneural.model import CHOICE_THRESHOLD_HZ
from flyneural.reflexes import Reflex, Reflexes
from flyneural.schematic import decode_layout, schematic_layout
from flyorch.evidence.raster import raster_groups
from flyorch.server.views import (
    AnatomyView,
    CompartmentView,
    GestureCells,
    NamesView,
    PathwayView,
    RasterGroup,
    Sight,
)
from flyorch.text import one_line

UNPLACED = 65535
PIECES = ("anatomy", "positions", "schematic", "names")
# What these cells are known to detect, by how their name begins.
SIGHTS: dict[Sight, tuple[str, ...]] = {"target": ("LC10",), "looming": ("LPLC2", "LC4")}


class AnatomyFiles:
    """Each piece is gzipped, as the browser gets it. `layout` reads a stored schematic layout."""

    def __init__(
        self,
        cells: Anatomy,
        reflexes: Reflexes | None = None,
        layout: Callable[[], bytes | None] | None = None,
        compartments: Compartments | None = None,
    ) -> None:
        self._compartments = compartments.each if compartments else []
        self._cells, self._reflexes, self._layout = cells, reflexes, layout
        self.has_positions = bool(cells.placed.any())

    @cached_property
    def anatomy(self) -> bytes:
        cells, reflexes = self._cells, self._reflexes

        def raster(by: Reflexes | None) -> list[RasterGroup]:
            return [RasterGroup(name=name, neurons=rows) for name, rows in raster_groups(cells, by).items()]

        view = AnatomyView(
            neurons=len(cells.ids),
            positioned=int(cells.placed.sum()),
            has_layout=self._layout is not None,
            raster=raster(None),
            reflex_raster=raster(reflexes) if reflexes else [],
            pathways=[self._pathway(one) for one in reflexes.pathways] if reflexes else [],
            gestures=GestureCells(
                startle=self._of_type("DNp01"),
                left=self._of_type("DNa02", "L"),
                right=self._of_type("DNa02", "R"),
                forward=self._of_type("DNp09"),
            ),
            compartments=[
                CompartmentView.model_validate(one, from_attributes=True) for one in self._compartments
            ],
            kenyon=cells.roles["kenyon"].tolist() if self._compartments else [],
            threshold_hz=CHOICE_THRESHOLD_HZ,
            **{role: cells.roles[role].tolist() for role in ("left", "right", "gate")},
        )
        return gzip.compress(view.model_dump_json().encode())

    @cached_property
    def positions(self) -> bytes:
        return _packed(self._cells.positions)

    @cached_property
    def schematic(self) -> bytes:
        """As `positions`, for a brain that has none."""
        stored, cells = self._layout() if self._layout else None, self._cells
        places = decode_layout(stored, len(cells.ids)) if stored else schematic_layout(cells)
        return _packed(places + np.random.default_rng(0).random(places.shape))  # or its grid would show

    @cached_property
    def names(self) -> bytes:
        cells = self._cells
        view = NamesView(
            ids=[str(number) for number in cells.ids.tolist()],
            types=[one_line(name) for name in cells.types],
            type_of=cells.type_codes.tolist(),
            sides="".join(cells.sides[code] or " " for code in cells.side_codes.tolist()),
        )
        return gzip.compress(view.model_dump_json().encode(), 3)

    def _of_type(self, name: str, side: str | None = None) -> list[int]:
        """A reflex may know its cells by another name than their type, which the anatomy does not keep."""
        cells, pathways = self._cells, self._reflexes.pathways if self._reflexes else []
        found = {cell for one in pathways if one.output.split(" ")[0] == name for cell in one.output_cells}
        found.update(cells.select(name).tolist() if name in cells.types else [])
        return sorted(cell for cell in found if side in (None, cells.sides[cells.side_codes[cell]]))

    def _pathway(self, reflex: Reflex) -> PathwayView:
        cells = self._cells
        types = reflex.sense.split("+")
        sights = (sight for sight, names in SIGHTS.items() if all(one.startswith(names) for one in types))
        return PathwayView(
            **reflex.model_dump(
                include={"name", "meaning", "instruction", "sense", "output", "output_cells"}
            ),
            ceiling_hz=reflex.ceiling_hz,
            sight=next(sights, None),
            side=int(np.rint(np.array([0, 1, -1, 0])[cells.side_codes[reflex.sense_cells]].mean())),
        )


def _packed(positions: NDArray[Any]) -> bytes:
    """Three little-endian 16-bit numbers for each neuron, on one scale, or UNPLACED three times."""
    is_placed = ~np.isnan(positions[:, 0])
    grid = np.full(positions.shape, UNPLACED, "<u2")
    if is_placed.any():
        placed = positions[is_placed] - positions[is_placed].min(axis=0)
        grid[is_placed] = np.rint(placed * (4095 / (placed.max() or 1)))  # finer than a screen
    return gzip.compress(grid.tobytes(), 3)
