"""Stimulating a brain's senses, and reading the reflexes that they set off."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from flyneural.bins import Bin, Window
from flyneural.indices import Indices
from flyneural.model import CHOICE_MILLISECONDS
from flyneural.reflexes import Reflex, Reflexes
from flyneural.runaway import ran_away
from flyneural.simulation import Simulation


def stimulate(
    simulation: Simulation,
    reflexes: Reflexes,
    doses_hz: Sequence[float],
    on_bin: Callable[[Bin], None] | None = None,
) -> Window:
    """Run 500 ms from rest with each sense at its dose. The eye is off, so nothing else makes spikes."""
    simulation.reset()
    senses = [reflex.sense_cells for reflex in reflexes.pathways]
    cells, entries = np.unique(np.concatenate(senses), return_inverse=True)
    hertz = np.bincount(entries, np.repeat(doses_hz, list(map(len, senses))))
    simulation.poisson(Indices(cells), hertz, reflexes.seed)
    return simulation.run(CHOICE_MILLISECONDS, on_bin=on_bin, tonic=False)


def output_hz(reflex: Reflex, window: Window) -> float:
    spikes = int(window.counts[reflex.output_cells].sum())
    return 1000 * spikes / (len(reflex.output_cells) * window.milliseconds)


class Dose(NamedTuple):
    outputs_hz: list[float]
    ran_away: bool


def sweep(simulation: Simulation, reflexes: Reflexes, swept: Reflex) -> list[Dose]:
    """Return the rate of every reflex's output, for each dose of one sense alone."""
    found = []
    for dose in swept.doses_hz:
        doses = [dose if reflex.name == swept.name else 0.0 for reflex in reflexes.pathways]
        window = stimulate(simulation, reflexes, doses)
        rates = [output_hz(reflex, window) for reflex in reflexes.pathways]
        found.append(Dose(rates, ran_away(simulation, window)))
    return found
