"""Fits a linear readout to remembered turns, by fitted Q iteration with ridge regression.

An instruction's value is its own turn's payoff plus the discounted best value of the next turn, which is
how an Investigate gets credit for the Fix that it made work.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flyorch.instructions import Instruction

SOLVED_PAYOFF, GAIN_PAYOFF = 1.0, 0.2  # small, or gains in pieces would be worth more than an early end
DISCOUNT = 0.6
SWEEPS = 5  # each carries credit back by one turn
RIDGE = 1.0
INTERCEPT_VARIANCE = 4.0
DIGITS = 6  # the last digits of linear algebra vary by processor, and must not break a tie

Numbers = NDArray[np.float64]
# `continues` says that the next turn in the list belongs to the same attempt.
TURN = np.dtype([("action", "u1"), ("reward", "i1"), ("solved", "?"), ("continues", "?")])


@dataclass(frozen=True)
class LinearReadout:
    centre: Numbers
    weights: Numbers
    """They are indexed by instruction, by output (the value, then the chance of a gain), and by feature."""
    offsets: Numbers

    def outputs(self, features: NDArray[np.uint8]) -> Numbers:
        return np.round(self.weights @ (features - self.centre) + self.offsets, DIGITS)


def fit(features: NDArray[np.uint8], turns: NDArray[np.void], outcomes: NDArray[np.intp]) -> LinearReadout:
    """Each turn is credited with the result of the turn in `outcomes`: itself, except in a control."""
    centre = features.mean(axis=0) if len(turns) else np.zeros(features.shape[1])
    centred = features - centre
    # One scale for all features, so that the same penalty suits spikes and pixels.
    scale = float((centred**2).sum()) / max(1, len(turns)) or 1.0
    # There are fewer turns than features, so the regression is solved over turns.
    kernel = centred @ centred.T / scale + INTERCEPT_VARIANCE
    rows = [np.flatnonzero(turns["action"] == action) for action in range(len(Instruction))]
    inverses = [np.linalg.inv(kernel[np.ix_(own, own)] + RIDGE * np.eye(len(own))) for own in rows]

    payoffs = SOLVED_PAYOFF * turns["solved"] + GAIN_PAYOFF * turns["reward"]
    targets = payoffs[outcomes]
    for _ in range(SWEEPS - 1):
        values = [
            kernel[:, own] @ (inverse @ targets[own]) for own, inverse in zip(rows, inverses, strict=True)
        ]
        following = np.roll(np.max(values, axis=0), -1) * turns["continues"]
        targets = (payoffs + DISCOUNT * following)[outcomes]

    wanted = np.stack([targets, (turns["reward"] > 0)[outcomes]])
    shares = [wanted[:, own] @ inverse for own, inverse in zip(rows, inverses, strict=True)]
    return LinearReadout(
        centre,
        np.stack([share @ centred[own] / scale for own, share in zip(rows, shares, strict=True)]),
        np.stack([INTERCEPT_VARIANCE * share.sum(axis=1) for share in shares]),
    )
