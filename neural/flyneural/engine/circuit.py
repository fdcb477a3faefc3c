"""A brain under a neuron model, with the changes that an experiment makes to its wiring in memory."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flyneural.brain import Brain
from flyneural.draws import stream_key
from flyneural.engine.native import Kernel
from flyneural.model import NeuronModel, model_named

MOST_FACTOR = 1000  # on an edge that several scalings meet
Places = NDArray[np.uint32]

draw_counts = Kernel("flyneural.engine.sampling", "draw_counts")


class Circuit(NamedTuple):
    """The arrays name neurons by place."""

    offsets: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    weights: NDArray[np.int16]
    factors: NDArray[np.float32]  # for each edge, or empty if none is scaled
    polarities: NDArray[np.int8]
    kenyon: NDArray[np.bool_]  # none if the model takes them for ordinary cells
    model: NeuronModel


def circuit_of(
    brain: Brain,
    model: str | NeuronModel,
    *,
    scalings: Sequence[tuple[Places, Places, float]] = (),
    signs: Sequence[tuple[Places, int]] = (),
    min_synapses: int = 1,
    resample: int | None = None,
) -> Circuit:
    """With a seed in `resample`, each count becomes a Poisson draw, before weak edges are left out."""
    model = model_named(model) if isinstance(model, str) else model
    model = replace(model, weight_scale=model.weight_scale or brain.info.weight_scale)
    offsets, targets, weights = brain.graph
    if resample is not None:
        weights = weights.copy()
        draw_counts(stream_key(resample, "synapse counts"), weights)
    if min_synapses > 1:
        weights = weights * (np.abs(weights) >= min_synapses)

    factors = np.ones(len(targets) if scalings else 0, np.float32)
    for pre, post, factor in scalings:
        edges = brain.graph.edges_of(pre)[1]
        edges = edges[np.isin(targets[edges], post)]
        factors[edges] = np.minimum(factors[edges] * factor, MOST_FACTOR)

    polarities, kenyon = brain.polarities(model), np.zeros(brain.info.neurons, bool)
    for cells, sign in signs:
        polarities[cells] = sign
    kenyon[brain.places[brain.cells.roles["kenyon"]]] = model.kenyon_offset_mv or model.kenyon_adaptation_mv
    return Circuit(offsets, targets, weights, factors, polarities, kenyon, model)
