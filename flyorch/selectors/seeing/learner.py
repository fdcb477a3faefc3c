"""A selector that learns from test results which instruction pays, given spikes or pixels.

Its memory is the turns themselves, as whole numbers, so it is the same on every machine. The readout is
fitted to them whenever they have changed.
"""

import hashlib
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from flyneural.container import Container
from flyneural.model import CHOICE_MILLISECONDS, FEEDBACK_MILLISECONDS, FRAME_HEIGHT, FRAME_WIDTH
from flyorch.instructions import Instruction
from flyorch.selectors.seeing.frame import Frame, sight_of
from flyorch.selectors.seeing.windows import Windows, descending_neurons
from flyorch.selectors.selector import Activity, Decision, Explorer, Observation, OnBin, in_drawn_order

BLOCK = 10  # pixels
BLOCKS = (FRAME_HEIGHT // BLOCK, BLOCK, FRAME_WIDTH // BLOCK, BLOCK, 3)
CHECKPOINT = Container(b"FLYLEARN", 1, "checkpoint of this learner")
MOST_TURNS = 1000
HALF_EXPLORING_TURNS = 20  # with this many turns in memory, half of its choices are random
SUREST = 0.99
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
    """Fit a readout to remembered turns, by fitted Q iteration with ridge regression.

    An instruction's value is its own turn's payoff plus the discounted best value of the next turn, which is
    how an Investigate gets credit for the Fix that it made work. Each turn is credited with the result of
    the turn in `outcomes`: itself, except in a control.
    """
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


class Learner(Explorer):
    def __init__(self, windows: Windows | None, learning: bool, shuffles_outcomes: bool = False) -> None:
        """Go by the spikes of the descending neurons, or without `windows` by the frame's own pixels."""
        super().__init__(learning)
        self._windows, self._shuffles_outcomes = windows, shuffles_outcomes
        size = len(descending_neurons(windows.brain)) if windows else math.prod(BLOCKS) // BLOCK**2
        self._remembered: NDArray[np.uint8] = np.zeros((0, size), np.uint8)
        self._turns: NDArray[np.void] = np.zeros(0, TURN)
        self._readout: LinearReadout | None = None
        self.features: NDArray[np.uint8] = np.zeros(size, np.uint8)
        """The last decision went by these features."""
        self._action = 0

    def begin_attempt(self, seed: int) -> None:
        if self._windows:
            self._windows.reset(keep_memory=False)
        super().begin_attempt(seed)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        self.features, activity = self._look(sight_of(observation).frame, on_bin)
        values, chances = self._fitted().outputs(self.features).T
        self._action, reason = self._pick(list(values), len(self._turns), HALF_EXPLORING_TURNS)
        chance = round(float(np.clip(chances[self._action], 1 - SUREST, SUREST)), 2)
        decision = Decision(list(Instruction)[self._action], reason, chance, activity=activity)
        return replace(decision, ran_away=self._windows.ran_away) if self._windows else decision

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity | None:
        if self._learning:
            turn = np.array([(self._action, reward, observation.passed == observation.total, False)], TURN)
            self._turns = np.concatenate([self._turns, turn])[-MOST_TURNS:]
            self._remembered = np.vstack([self._remembered, self.features])[-MOST_TURNS:]
            self._turns["continues"][-2:-1] = self._turns_played > 0
            self._readout = None
        self._turns_played += 1
        frame, windows = sight_of(observation).frame, self._windows
        return windows.run(FEEDBACK_MILLISECONDS, frame, None, on_bin).activity if windows else None

    def save(self) -> bytes:
        arrays = {
            "features": self._remembered,
            "turns": self._turns.view(np.uint8),
            "sense": np.frombuffer(self._windows.state() if self._windows else b"", np.uint8),
        }
        return CHECKPOINT.pack({"seed": self._seed, "turns_played": self._turns_played}, arrays)

    def restore(self, checkpoint: bytes) -> None:
        fields, arrays = CHECKPOINT.unpack(checkpoint)
        try:
            features, turns = arrays["features"], arrays["turns"].view(TURN)
            if features.shape != (len(turns), len(self.features)) or len(turns) > MOST_TURNS:
                raise CHECKPOINT.damaged()
            if self._windows:
                self._windows.reset(keep_memory=False)
                if state := arrays["sense"].tobytes():
                    self._windows.restore(state)
            self._seed, self._turns_played = int(fields["seed"]), int(fields["turns_played"])
        except (KeyError, ValueError, TypeError):
            raise CHECKPOINT.damaged() from None
        self._remembered, self._turns, self._readout = features, turns, None

    def _look(self, frame: Frame, on_bin: OnBin) -> tuple[NDArray[np.uint8], Activity | None]:
        if self._windows is None:
            return (frame.reshape(BLOCKS).sum(axis=(1, 3)) // BLOCK**2).astype(np.uint8).reshape(-1), None
        response = self._windows.run(CHOICE_MILLISECONDS, frame, None, on_bin)
        # The refractory period keeps a count under 256.
        return response.descending_counts.astype(np.uint8), response.activity

    def _fitted(self) -> LinearReadout:
        if self._readout is None:
            outcomes = list(range(len(self._turns)))
            if self._shuffles_outcomes:
                outcomes = in_drawn_order(outcomes, hashlib.sha256(self._turns.tobytes()).hexdigest())
            self._readout = fit(self._remembered, self._turns, np.array(outcomes, np.intp))
        return self._readout
