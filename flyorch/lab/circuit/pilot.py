"""Fills in what a draft leaves open, from a few runs on a seed of its own. They are no evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import flyneural
from flyneural import Brain, Indices
from flyneural.cell_names import describe_cells, kind_name, kinds_of
from flyneural.progress import IsCancelled
from flyorch.lab.cells import first_present, name_of, neurons_in, of_superclass
from flyorch.lab.circuit.presets import CIRCUITS, LOOMING, SUGAR
from flyorch.lab.results import refusal
from flyorch.lab.trial import MOST_SEED, Design

RUNS = 8
FIRING_HZ = 5  # a rate that leaves room for a fall
MOST_INPUT_CELLS = 2_000
Rates = NDArray[np.float64]


@dataclass(frozen=True)
class Pilot:
    brain: Brain
    design: Design
    cancelled: IsCancelled

    def rates(self, driven: set[int], silenced: set[int]) -> Rates:
        """Return every cell's mean rate."""
        experiment = self.design.but(seed=MOST_SEED + 1, replicates=RUNS).experiment(driven, silenced)
        result = flyneural.stimulate(self.brain, experiment, cancelled=self.cancelled).last
        return np.bincount(np.asarray(result.neurons), result.hz, self.brain.info.neurons).astype(float)

    def _stimuli(self, own: set[int]) -> Iterator[str]:
        """Yield the senses that the presets and the reflexes know, the cells' inputs, and their own types."""
        brain, kinds, inputs = self.brain, kinds_of(self.brain), list[str]()
        yield from filter(None, (first_present(brain, names) for names in ([LOOMING], SUGAR)))
        for reflex in brain.reflexes.pathways if brain.reflexes else ():
            yield name_of(brain, list(reflex.sense_cells))
        for partner in flyneural.partners(brain, Indices(sorted(own)), top=40)[0]:
            fits = len(neurons_in(brain, *inputs, partner.type)) <= MOST_INPUT_CELLS
            if partner.sign > 0 and fits and own.isdisjoint(neurons_in(brain, partner.type)):
                inputs.append(partner.type)
        yield from (",".join(inputs[:count]) for count in (1, 3, 8) if inputs)
        yield name_of(brain, np.flatnonzero(np.isin(kinds, kinds[list(own)])).tolist())

    def stimulus_for(self, cells: str, apart: bool = False) -> str:
        """Return the first stimulus that makes the cells fire well, or the best. `apart` leaves them out."""
        own, rates = neurons_in(self.brain, cells), dict[str, float]()
        for stimulus in self._stimuli(own):
            driven = neurons_in(self.brain, stimulus)
            # To silence nearly all that is driven would only take the stimulus away.
            if 4 * len(driven - own) >= len(driven & own) and not (apart and driven & own):
                rates[stimulus] = self.rates(driven, set())[list(own)].mean()
                if rates[stimulus] >= 4 * FIRING_HZ:
                    return stimulus
        if max(rates.values(), default=0) < FIRING_HZ:
            message = f"{describe_cells(cells)} is silent at rest, and in a pilot no input drove it."
            cure = "Name a stimulus that does, or raise the rate." + " Or activate it instead." * (not apart)
            raise refusal("cannot_test", message, cure, field="stimulus")
        return max(rates, key=rates.__getitem__)

    def readout_for(self, treated: set[int], driven: set[int], change: Rates) -> str:
        """Return the type that changed most, preferring a known circuit's output, and then any output."""
        brain, kinds = self.brain, kinds_of(self.brain)
        sizes = np.abs(np.bincount(kinds, change) / np.bincount(kinds).clip(1))
        sizes[kinds[list(treated | driven)]] = sizes[len(brain.cells.types) :] = 0
        ours = [one.output for one in CIRCUITS if treated & neurons_in(brain, *one.types)]
        known = neurons_in(brain, *ours)
        for pool in (kinds[list(known)], kinds[of_superclass(brain, "descending", "motor")], kinds):
            if sizes[pool].max(initial=0) >= FIRING_HZ:
                return kind_name(brain, int(pool[sizes[pool].argmax()]))
        message = "In a pilot it changed no other type of cell."
        cure = "Raise the rate, or add to the target."
        if sizes.any():
            most = f"{kind_name(brain, int(sizes.argmax()))}, by {sizes.max():.2g} Hz"
            message = f"In a pilot it changed no other type of cell by {FIRING_HZ} Hz. The most was {most}."
            cure += " Or name that readout, with a smaller minimum effect."
        raise refusal("cannot_test", message, cure, field="readout")
