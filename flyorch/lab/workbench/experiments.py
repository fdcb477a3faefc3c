"""The experiments, and one trial of any of them."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from flyneural import BrainError
from flyorch.lab.workbench.apparatus import ERROR, Experiment, ExperimentName, Observed, Settings, figure
from flyorch.lab.workbench.one_cell import FIRING_RATE, MEMBRANE
from flyorch.lab.workbench.whole_brain import BRIGHTNESS, ESCAPE, GIANT_FIBER

if TYPE_CHECKING:
    from flyneural import Brain, Simulation

EXPERIMENTS: dict[ExperimentName, Experiment] = {
    experiment.name: experiment for experiment in (MEMBRANE, FIRING_RATE, BRIGHTNESS, ESCAPE, GIANT_FIBER)
}


def lacking(experiment: Experiment, brain: "Brain") -> list[str]:
    """Return the cell types that the experiment needs and the brain does not have."""
    absent = []
    for name in experiment.needs:
        try:
            brain.select(name)
        except BrainError:
            absent.append(name)
    return absent


def observe(experiment: Experiment, simulation: "Simulation", settings: Settings, seed: int) -> Observed:
    """Run one trial from rest. The same settings and seed give the same readings, with the same error."""
    simulation.reset()
    observed = experiment.run(simulation, settings, seed)
    errors = np.random.default_rng([seed, 1]).normal(size=len(experiment.measurements))
    readings = dict(observed.readings)
    for measurement, error in zip(experiment.measurements, errors, strict=True):
        value = readings[measurement.name]
        if value is not None and not measurement.is_count:
            readings[measurement.name] = figure(round(value * (1 + error * settings[ERROR.name] / 100), 4))
    return replace(observed, readings=readings)
