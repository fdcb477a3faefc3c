"""Where in the frame each photoreceptor looks."""

import math

import numpy as np
from numpy.typing import NDArray

from flyneural.connectome.cells import Cells
from flyneural.connectome.graph import Graph
from flyneural.connectome.profile import Eye
from flyneural.errors import BrainError
from flyneural.model import CHANNELS, FRAME_HEIGHT, FRAME_WIDTH


def map_retina(
    cells: Cells, graph: Graph, order: NDArray[np.intp], eye: Eye | None
) -> tuple[NDArray[np.intp], NDArray[np.uint32], NDArray[np.uint8]]:
    """Return the receptors that get light, and the pixel and the channel of each."""
    if eye is None:
        return np.zeros(0, np.intp), np.zeros(0, np.uint32), np.zeros(0, np.uint8)
    count = len(cells.ids)
    sides = cells.labels.get("root_side", cells.text("side"))
    points, channels = np.full((count, 2), np.nan), np.zeros(count, np.uint8)
    groups = []
    for number, receptors in enumerate(eye.receptors):
        group = cells.population(receptors.cells, "eye.receptors", required=number == 0)
        groups.append(group)
        channels[group] = CHANNELS.index(receptors.sees)
        if eye.layout == "columns":
            counted = ~np.isnan(cells.hexes[:, 0] + cells.hexes[:, 1])
            if receptors.onto:
                counted &= np.isin(np.arange(count), cells.population(receptors.onto, "eye's onto"))
            mapped, (first, second) = strongest_columns(cells, graph, order, group, counted)
            points[mapped] = np.stack([first - second / 2, second * math.sqrt(3) / 2], axis=1)

    u, v = np.full(count, np.nan), np.full(count, np.nan)
    for side in ("L", "R"):
        on_side = sides.matches(side)
        if eye.layout == "columns":
            x, y = scaled(points, groups[0][on_side[groups[0]]]).T
        else:
            x, y = spread([group[on_side[group]] for group in groups], count).T
        u[on_side] = (0.6 * x if side == "L" else 0.4 + 0.6 * (1 - x))[on_side]
        v[on_side] = (1 - y)[on_side]
    lit = np.flatnonzero(~np.isnan(u))
    if not len(lit):
        needs = " and synapses onto cells with a hex column" if eye.layout == "columns" else ""
        raise BrainError(f"No cell of the profile's eye can see: a receptor needs the side L or R{needs}.")
    columns = np.floor((FRAME_WIDTH - 1) * u[lit].clip(0, 1))
    rows = np.floor((FRAME_HEIGHT - 1) * v[lit].clip(0, 1))
    return lit, (rows * FRAME_WIDTH + columns).astype(np.uint32), channels[lit]


def strongest_columns(
    cells: Cells,
    graph: Graph,
    order: NDArray[np.intp],
    receptors: NDArray[np.intp],
    counted: NDArray[np.bool_],
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Return the receptors that reach counted cells, and each one's main column. A tie goes to the lowest."""
    pre, post, weights = graph.leaving(np.argsort(order)[receptors])
    kept = counted[order[post]]
    votes = np.column_stack([order[pre[kept]], cells.hexes[order[post[kept]]]])
    choices, choice_of_edge = np.unique(votes, axis=0, return_inverse=True)
    synapses = np.bincount(choice_of_edge.reshape(-1), np.abs(weights[kept]), len(choices))
    ranked = choices[np.lexsort((choices[:, 2], choices[:, 1], -synapses, choices[:, 0]))]
    winners = ranked[np.unique(ranked[:, 0], return_index=True)[1]]
    return winners[:, 0].astype(np.intp), winners[:, 1:].T


def scaled(points: NDArray[np.float64], reference: NDArray[np.intp]) -> NDArray[np.float64]:
    """Scale the points so that the reference cells span 0 to 1. If they span nothing, all are at 0.5."""
    known = points[reference][~np.isnan(points[reference, 0])]
    if not len(known):
        return np.full_like(points, np.nan)
    low, extent = known.min(axis=0), np.ptp(known, axis=0)
    return np.where(extent > 0, (points - low) / np.where(extent > 0, extent, 1), points * 0 + 0.5)


def spread(groups: list[NDArray[np.intp]], count: int) -> NDArray[np.float64]:
    """Lay each group on an even grid, row by row from the top in the order of ids."""
    points = np.full((count, 2), np.nan)
    for group in groups:
        if len(group):
            width = math.isqrt(len(group) - 1) + 1
            rows, columns = np.divmod(np.arange(len(group)), width)
            points[group] = np.stack([(columns + 0.5) / width, 1 - (rows + 0.5) / (rows[-1] + 1)], axis=1)
    return points
