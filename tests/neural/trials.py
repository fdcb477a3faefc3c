"""What another simulator needs to run a trial of `stimulate`, and to be compared with it."""

import numpy as np

from flyneural.engine.circuit import circuit_of
from flyneural.experiments.design import Drive
from flyneural.experiments.runner import Runner

SYNAPSE, KICK = 0.275, 250 * 0.275


def signed_edges(brain, neuron_model, silenced=()):
    """Pre, post and millivolts. Shiu et al.'s signs come from the transmitters here, not from the engine."""
    pre, post, synapses, sign = (column.to_numpy() for column in brain.edge_table().columns)
    if neuron_model == "shiu":
        transmitters = np.array(brain.cells.transmitters)[brain.cells.transmitter_codes]
        sign = np.where(np.isin(transmitters, ["gaba", "glutamate"]), -1, 1)[pre]
    sends = (sign != 0) & ~np.isin(pre, silenced)
    return pre[sends], post[sends], (SYNAPSE * synapses * sign)[sends]


def input_times(brain, driven, hertz, milliseconds, seed=0, trial=0):
    """The step and the neuron of each input event that `stimulate` draws."""
    drive = Drive.of([(brain.places[driven], hertz)])
    runner = Runner(circuit_of(brain, "shiu"), 10 * milliseconds)
    runner.draw(drive, seed, trial)
    starts, cells = runner.events.starts[: runner.steps + 1], runner.events.cells
    steps = np.repeat(np.arange(runner.steps), np.diff(starts))
    return steps, brain.arrays["order"][drive.places[cells[: len(steps)]]]


def spikes_of(result):
    """The first trial, as a set of (step, neuron)."""
    return set(zip(*(column.tolist() for column in result.raster), strict=True))
