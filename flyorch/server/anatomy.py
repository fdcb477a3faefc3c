"""A brain's anatomy in the pieces that the pages fetch, each when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural import Anatomy
from flyneural.compartments import Compartments
from flyneural.labels import ALIASES, aliases_in, name_and_side
from flyneural.model import CHOICE_THRESHOLD_HZ
from flyneural.reflexes import Reflex, Reflexes
from flyneural.schematic import completed_positions, decode_layout, needs_schematic, schematic_layout
from flyorch.evidence.raster import raster_groups
from flyorch.server import views
from flyorch.text import one_line

UNPLACED, PLACED_BY_US = 65535, 32768
PIECES = ("anatomy", "positions", "places", "names")
# The shape that stands for a sense, by how its cells' names begin.
SIGHTS: dict[views.Sight, tuple[str, ...]] = {
    "target": ("LC10",),
    "looming": ("LPLC2", "LC4"),
    "path": ("LC9",),
}


@dataclass
class AnatomyFiles:
    cells: Anatomy
    reflexes: Reflexes | None
    layout: Callable[[], bytes | None] | None
    """This reads a stored schematic layout."""
    compartments: Compartments | None = None

    def piece(self, name: str) -> bytes | views.View:
        found: bytes | views.View = getattr(self, name)
        return found

    @cached_property
    def anatomy(self) -> views.AnatomyView:
        cells, reflexes = self.cells, self.reflexes
        compartments = self.compartments.each if self.compartments else []
        return views.AnatomyView(
            neurons=len(cells.ids),
            positioned=int(cells.placed.sum()),
            is_schematic=needs_schematic(cells),
            has_layout=self.layout is not None,
            raster=_raster(cells, None),
            reflex_raster=_raster(cells, reflexes) if reflexes else [],
            pathways=[self._pathway(one) for one in reflexes.pathways] if reflexes else [],
            gestures=views.GestureCells(
                startle=self._of_type("DNp01"),
                left=self._of_type("DNa02", "L"),
                right=self._of_type("DNa02", "R"),
                forward=self._of_type("DNp09"),
            ),
            compartments=[views.CompartmentView.of(one) for one in compartments],
            kenyon=cells.roles["kenyon"].tolist() if compartments else [],
            threshold_hz=CHOICE_THRESHOLD_HZ,
            **{role: cells.roles[role].tolist() for role in ("left", "right", "gate")},
        )

    @cached_property
    def positions(self) -> bytes:
        return _grid(self.cells.positions).tobytes()

    @cached_property
    def places(self) -> bytes:
        """Give every cell a place. Among real positions, one of ours has PLACED_BY_US added to its X."""
        cells = self.cells
        if not needs_schematic(cells):
            grid = _grid(completed_positions(cells))
            grid[~cells.placed, 0] += PLACED_BY_US
            return grid.tobytes()
        stored = self.layout() if self.layout else None
        places = decode_layout(stored, len(cells.ids)) if stored else schematic_layout(cells)
        return _grid(
            places + np.random.default_rng(0).random(places.shape)
        ).tobytes()  # or its steps would show

    @cached_property
    def names(self) -> views.NamesView:
        cells = self.cells
        return views.NamesView(
            ids=[str(number) for number in cells.ids.tolist()],
            types=[one_line(name) for name in cells.types],
            type_of=cells.type_codes.tolist(),
            sides="".join(cells.sides[code] or " " for code in cells.side_codes.tolist()),
            aliases=self._aliases(),
        )

    def _aliases(self) -> dict[int, list[str]]:
        """A run keeps no aliases, so there only the reflexes have them."""
        column, found = self.cells.columns.get(ALIASES), dict[int, list[str]]()
        for reflex in self.reflexes.pathways if self.reflexes else []:
            for title, neurons in ((reflex.sense, reflex.sense_cells), (reflex.output, reflex.output_cells)):
                if (name := name_and_side(title)[0]).split("+")[0] not in self.cells.types:
                    found |= {neuron: [name] for neuron in neurons}
        if column:
            named = np.flatnonzero(column.codes).tolist()
            found |= {neuron: aliases_in(column.names[column.codes[neuron]]) for neuron in named}
        return found

    def _of_type(self, name: str, side: str | None = None) -> list[int]:
        """A reflex may know its cells by another name than their type, which the anatomy does not keep."""
        cells, pathways = self.cells, self.reflexes.pathways if self.reflexes else []
        found = {cell for one in pathways if one.output.split(" ")[0] == name for cell in one.output_cells}
        found.update(cells.select(name).tolist() if name in cells.types else [])
        return sorted(cell for cell in found if side in (None, cells.sides[cells.side_codes[cell]]))

    def _pathway(self, reflex: Reflex) -> views.PathwayView:
        cells = self.cells
        types = reflex.sense.split("+")
        sights = (sight for sight, names in SIGHTS.items() if all(one.startswith(names) for one in types))
        side = np.rint(np.array([0, 1, -1, 0])[cells.side_codes[reflex.sense_cells]].mean())
        return views.PathwayView.of(reflex, sight=next(sights, "other"), side=int(side))


def _raster(cells: Anatomy, by: Reflexes | None) -> list[views.RasterGroup]:
    return [views.RasterGroup(name=name, neurons=rows) for name, rows in raster_groups(cells, by).items()]


def _grid(positions: NDArray[Any]) -> NDArray[np.uint16]:
    """Give each neuron three little-endian 16-bit numbers on one scale, or UNPLACED three times."""
    is_placed = ~np.isnan(positions[:, 0])
    grid = np.full(positions.shape, UNPLACED, "<u2")
    if is_placed.any():
        placed = positions[is_placed] - positions[is_placed].min(axis=0)
        grid[is_placed] = np.rint(placed * (2047 / (placed.max() or 1)))  # finer than a screen
    return grid
