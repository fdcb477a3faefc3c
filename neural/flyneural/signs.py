"""What a neuron's edges do to their targets. Whatever shows or simulates a sign gets it from here."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.labels import Labels
from flyneural.model import INHIBITORY, MODELS, MODULATORY, NeuronModel

AS_STORED = 2  # the polarity of a neuron whose edges keep their own signs, beside -1, 0 and 1


def usual_signs(transmitters: Labels) -> NDArray[np.int8]:
    """Return -1 for each cell whose transmitter inhibits, 0 if it modulates, and otherwise 1."""
    signs = [-1 if name in INHIBITORY else int(name not in MODULATORY) for name in transmitters.names]
    return np.array(signs, np.int8).take(transmitters.codes)


def polarities_of(
    transmitters: Labels, stored: NDArray[np.int8], declared: NDArray[np.bool_], model: NeuronModel
) -> NDArray[np.int8]:
    """A sign that a profile declared comes before a named model's, but not before one that was changed."""
    wanted, unchanged = (
        np.array([one.sign_of(name) for name in transmitters.names], np.int8).take(transmitters.codes)
        for one in (model, MODELS.get(model.name, model))
    )
    if model.profile_signs:
        decided = (wanted != usual_signs(transmitters)) & ~declared
    else:
        decided = (transmitters.codes > 0) & (stored <= 0)
    return np.where(decided | (wanted != unchanged), wanted, np.int8(AS_STORED) * (stored != 0))


def delivered(polarities: NDArray[np.int8], weights: NDArray[Any]) -> NDArray[np.int16]:
    """Return the synapses that some edges deliver, given their sources' polarities and stored weights."""
    return np.where(polarities == AS_STORED, weights, polarities * abs(weights))
