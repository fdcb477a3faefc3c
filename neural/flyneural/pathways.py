"""Trying a brain's pathways: from the senses to the reflexes, and from the eye inwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from flyneural.bins import Bin
from flyneural.brain import Brain
from flyneural.model import CHOICE_MILLISECONDS, FRAME_HEIGHT, FRAME_WIDTH
from flyneural.reflexes import Reflex, Reflexes
from flyneural.simulation import Simulation
from flyneural.window import Window


def stimulate(
    simulation: Simulation,
    reflexes: Reflexes,
    doses_hz: Sequence[float],
    on_bin: Callable[[Bin], None] | None = None,
) -> Window:
    """500 ms from rest with each sense at its dose. The eye is off, so nothing else makes a cell spike."""
    simulation.reset()
    senses = [reflex.sense_cells for reflex in reflexes.pathways]
    cells, entries = np.unique(np.concatenate(senses), return_inverse=True)
    hertz = np.bincount(entries, np.repeat(doses_hz, list(map(len, senses))))
    simulation.poisson(cells, hertz, reflexes.seed)
    return simulation.run(CHOICE_MILLISECONDS, on_bin=on_bin, tonic=False)


def output_hz(reflex: Reflex, window: Window) -> float:
    spikes = int(window.counts[reflex.output_cells].sum())
    return 1000 * spikes / (len(reflex.output_cells) * window.milliseconds)


def sweep(simulation: Simulation, reflexes: Reflexes, swept: Reflex) -> list[list[float]]:
    """For each dose of one sense alone, the rate of every reflex's output."""
    rates = []
    for dose in swept.doses_hz:
        doses = [dose if reflex.name == swept.name else 0.0 for reflex in reflexes.pathways]
        window = stimulate(simulation, reflexes, doses)
        rates.append([output_hz(reflex, window) for reflex in reflexes.pathways])
    return rates


@dataclass(frozen=True)
class Lit:
    """How many cells of a group spike more or less often on white than on black."""

    group: str
    cells: int
    changed: int


def reach_of_light(brain: Brain) -> list[Lit]:
    """By superclass, the most changed first. The last group is the fixed readout with its gate."""
    white = np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), 255, np.uint8)
    dark, light = (Simulation(brain).run(CHOICE_MILLISECONDS, frame).counts for frame in (None, white))
    cells, changed = brain.cells, dark != light
    groups = [
        Lit(name or "unclassified", int(members.sum()), int(changed[members].sum()))
        for code, name in enumerate(cells.superclasses)
        if (members := cells.superclass_codes == code).any()
    ]
    groups.sort(key=lambda group: -group.changed / group.cells)
    readout = np.unique(np.concatenate([cells.roles[role] for role in ("left", "right", "gate")]))
    return [*groups, Lit("the fixed readout", len(readout), int(changed[readout].sum()))]
