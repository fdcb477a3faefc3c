"""What another simulator needs to run a trial of `stimulate`, and to be compared with it."""

import numpy as np

from flyneural.engine.protocol import CELL_MASK, STEP_SHIFT, Drive, Input, Protocol
from flyneural.model import model_named

SYNAPSE, KICK = 0.275, 250 * 0.275


def signed_edges(brain, neuron_model):
    """Pre, post and millivolts. The signs come from the transmitters here, not from the engine."""
    model, (pre, post, synapses, _) = (
        model_named(neuron_model),
        (column.to_numpy() for column in brain.edge_table().columns),
    )
    signs = np.array([getattr(model, f"{name}_sign", 1) for name in brain.cells.transmitters])
    millivolts = SYNAPSE * synapses * signs[brain.cells.transmitter_codes[pre]]
    return pre[millivolts != 0], post[millivolts != 0], millivolts[millivolts != 0]


def poisson_events(drives, steps, seed=0, trial=0):
    """The step and the place of each Poisson event that a trial draws."""
    drawn = Input(Protocol(drives), steps)
    count = drawn.draw(seed, trial)
    events = drawn.events[:count]
    return events >> STEP_SHIFT, drawn.places[events & CELL_MASK]


def input_times(brain, driven, hertz, milliseconds):
    """The step and the neuron of each input event in the first trial of `stimulate`."""
    steps, places = poisson_events([Drive(brain.places[driven], hertz)], 10 * milliseconds)
    return steps, brain.arrays["order"][places]


def spikes_of(result):
    """The first trial, as a set of (step, neuron)."""
    return set(zip(*(column.tolist() for column in result.raster), strict=True))
