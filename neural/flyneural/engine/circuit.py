"""A brain under a neuron model, with the changes that an experiment makes to its wiring in memory."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.connectome.graph import MOST_SYNAPSES
from flyneural.draws import stream_key
from flyneural.engine.native import Kernel
from flyneural.errors import BrainError, check_range
from flyneural.model import Constant, NeuronModel, model_named
from flyneural.signs import AS_STORED as AS_STORED
from flyneural.signs import delivered

FACTOR = Constant(0, 1000, 0, "what the strength of some connections is multiplied by")

draw_counts = Kernel("flyneural.engine.sampling", "draw_counts")


class Scaling(NamedTuple):
    pre: NDArray[np.uint32]
    post: NDArray[np.uint32]
    factor: float


class Sign(NamedTuple):
    cells: NDArray[np.uint32]
    sign: int


class Circuit(NamedTuple):
    """The arrays name neurons by place."""

    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    factors: NDArray[np.float32]  # for each edge, or empty if none is scaled
    polarities: NDArray[np.int8]
    kenyon: NDArray[np.bool_]  # none if the model takes them for ordinary cells
    model: NeuronModel

    @property
    def synapse_mv(self) -> float:
        return self.model.synapse_mv * (self.model.weight_scale or 1)


def circuit_of(
    brain: Brain,
    model: str | NeuronModel,
    *,
    scalings: Sequence[Scaling] = (),
    signs: Sequence[Sign] = (),
    min_synapses: int = 1,
    resample: int | None = None,
) -> Circuit:
    """With a seed in `resample`, each count becomes a Poisson draw, before weak edges are left out."""
    model = model_named(model)
    model = replace(model, weight_scale=model.weight_scale or brain.info.weight_scale)
    check_range("min_synapses", min_synapses, 1, MOST_SYNAPSES)
    offsets, targets, weights = brain.graph
    if resample is not None:
        weights = weights.copy()
        draw_counts(stream_key(resample, "synapse counts"), weights)
    if min_synapses > 1:
        weights = weights * (np.abs(weights) >= min_synapses)

    factors = np.ones(len(targets) if scalings else 0, np.float32)
    for pre, post, factor in scalings:
        edges = brain.graph.edges_of(np.unique(pre))[1]
        edges = edges[np.isin(targets[edges], post)]
        factors[edges] = np.minimum(factors[edges] * FACTOR.checked("scale", factor), FACTOR.high)

    polarities, kenyon = brain.polarities(model), np.zeros(brain.info.neurons, bool)
    for cells, sign in signs:
        if sign not in (-1, 0, 1):
            raise BrainError(f"A sign is 1 to excite, -1 to inhibit or 0 to do nothing, not {sign!r}.")
        polarities[cells] = sign
    kenyon[brain.places[brain.cells.roles["kenyon"]]] = model.kenyon_offset_mv or model.kenyon_adaptation_mv
    return Circuit(offsets, targets, weights, factors, polarities, kenyon, model)


def signed(circuit: Circuit, sources: NDArray[Any], weights: NDArray[np.int16]) -> NDArray[np.int16]:
    """Return the synapses that some edges deliver, given their sources and stored weights."""
    return delivered(circuit.polarities[sources], weights)
