"""The neuron model in the coordinates that make it fast.

Between spikes a neuron is linear, and its voltage above rest is a sum of three decaying modes:

    v = drive + slow - fast - tired        fast = g / 3,  tired = a * 10 / 9

Each step multiplies `slow` by A, `fast` by B and `tired` by C, and a synapse adds the same amount to
`slow` and `fast`. The engine stores every mode as of the start of the bin, and scales an input back to
that time. So the passing of a step changes no stored number, and a neuron costs time only when input
arrives or when it has to be compared with its threshold.

That comparison is rarely needed. With x = slow - fast, a step gives x' = x B + slow (A - B). So while
x <= X and slow <= X (1 - B) / (A - B), x stays at or under X. A group of undriven neurons *sleeps* while
that holds for an X under the threshold, and the input that breaks it wakes the group in the same step.
Sleep only spares comparisons: the arithmetic, and so the result, is the same without it.

A refractory neuron has slow = -inf, which swallows input and never crosses a threshold.
"""

from decimal import Context, Decimal, localcontext

import numpy as np
from numpy.typing import NDArray

from flyneural import model

# Decimal gives the same digits everywhere; the C library's exp need not.
PRECISE = Context(prec=40)
SYNAPSE = model.SYNAPSE_WEIGHT / 3  # what one synapse adds to `slow` and to `fast`
ADAPTATION = model.KENYON_ADAPTATION * 10 / 9  # what one spike adds to `tired`


def powers(time_constant: int, direction: int, factor: float = 1.0) -> NDArray[np.float32]:
    """Return factor * exp(direction * step / time_constant) for each step of a bin, and for its end."""
    with localcontext(PRECISE):
        base = (Decimal(direction) / time_constant).exp()
        values = [float(Decimal(factor) * base**step) for step in range(model.BIN_STEPS + 1)]
    return np.array(values, np.float32)


SLOW_DECAY = powers(model.MEMBRANE_STEPS, -1)
FAST_DECAY = powers(model.SYNAPSE_STEPS, -1)
TIRED_DECAY = powers(model.ADAPTATION_STEPS, -1)
SLOW_GROWTH = powers(model.MEMBRANE_STEPS, 1)
SLOW_INPUT = powers(model.MEMBRANE_STEPS, 1, SYNAPSE)
FAST_INPUT = powers(model.SYNAPSE_STEPS, 1, SYNAPSE)
TIRED_INPUT = powers(model.ADAPTATION_STEPS, 1, ADAPTATION)

SLEEP_VOLTAGE = np.float32(model.THRESHOLD - 0.01)  # the margin covers rounding
SLEEP_SLOW = powers(model.MEMBRANE_STEPS, 1, float(SLEEP_VOLTAGE) * 4 / 3)  # (1 - B) / (A - B) is 1.3367
NEVER = np.float32(np.inf)
REFRACTORY = np.float32(-np.inf)

# The columns of `State.modes` and of `State.traits`.
SLOW, FAST = range(2)
THRESHOLD, DRIVE, TIRED, ADAPTS = range(4)
