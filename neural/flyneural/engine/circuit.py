"""A brain under one of the named neuron models, which differ in their signs and in their Kenyon cells."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.container import read_only
from flyneural.errors import BrainError
from flyneural.model import SHIU_EXCITATORY

NEURON_MODELS = ("shiu", "flyorch")
# What a neuron's edges do.
MUTE, AS_STORED, EXCITES, INHIBITS = range(4)


class Circuit(NamedTuple):
    """The arrays name neurons by place."""

    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    polarities: NDArray[np.uint8]
    adapts: NDArray[np.bool_]


def check_neuron_model(name: str) -> None:
    if name not in NEURON_MODELS:
        raise BrainError(f"The neuron model is {' or '.join(NEURON_MODELS)}, not {name!r}.")


def circuit_of(brain: Brain, neuron_model: str) -> Circuit:
    check_neuron_model(neuron_model)
    arrays, cells = brain.arrays, brain.cells
    polarities = np.full(brain.info.neurons, AS_STORED, np.uint8)
    adapts = np.zeros(brain.info.neurons, bool)
    polarities[arrays["signs"] == 0] = MUTE
    if neuron_model == "flyorch":
        adapts[brain.places[cells.roles["kenyon"]]] = True
    else:
        excites = np.isin(cells.transmitters, SHIU_EXCITATORY)[cells.transmitter_codes[arrays["order"]]]
        polarities[excites & ~brain.declared] = EXCITES
    return Circuit(*map(read_only, (*brain.graph, polarities, adapts)))


def signed(circuit: Circuit, sources: NDArray[Any], weights: NDArray[np.int16]) -> NDArray[np.int16]:
    """Return the synapses that some edges deliver, given their sources and stored weights."""
    return np.choose(circuit.polarities[sources], [np.int16(0), weights, abs(weights), -abs(weights)])
