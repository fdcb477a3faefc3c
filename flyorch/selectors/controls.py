"""Turns a selector into a control, which lacks one thing that the selector may owe its results to."""

from dataclasses import replace
from typing import Any

import numpy as np

from flyneural.container import Container
from flyorch.selectors.kind import SelectorKind, SelectorOptions
from flyorch.selectors.selector import Activity, Decision, Observation, OnBin, Selector, draw

REWARDS = (-1, 0, 1)
CHECKPOINT = Container(b"FLYMIXED", 1, "checkpoint of shuffled-reward")


def control(kind: SelectorKind, description: str, **changes: Any) -> SelectorKind:
    """Return the same selector with these options changed."""

    def create(options: SelectorOptions) -> Selector:
        return kind.create(replace(options, **changes))

    return replace(kind, description=description, create=create, is_control=True)


def shuffled(kind: SelectorKind, name: str) -> SelectorKind:
    return control(kind, f"{name} with the wiring shuffled, degrees and signs kept", shuffles_wiring=True)


def blind(kind: SelectorKind, description: str, shown: Observation) -> SelectorKind:
    return replace(control(kind, description), create=lambda options: _Blind(kind.create(options), shown))


class _Blind(Selector):
    def __init__(self, selector: Selector, shown: Observation) -> None:
        self._selector, self._shown = selector, shown

    def begin_attempt(self, seed: int) -> None:
        self._selector.begin_attempt(seed)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        return self._selector.decide(self._shown, on_bin)

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity | None:
        return self._selector.feed_back(self._shown, 0, on_bin)  # a reward would give the state away

    def save(self) -> bytes:
        return self._selector.save()

    def restore(self, checkpoint: bytes) -> None:
        self._selector.restore(checkpoint)


def with_earlier_rewards(kind: SelectorKind, description: str) -> SelectorKind:
    """Teach it with the reward of a random earlier turn: as much teaching, but not about this turn."""
    return replace(
        control(kind, description),
        create=lambda options: _EarlierRewards(kind.create(options), options.learning),
    )


class _EarlierRewards(Selector):
    def __init__(self, selector: Selector, learning: bool) -> None:
        self._selector, self._learning = selector, learning
        self._earlier = dict.fromkeys(REWARDS, 0)
        self._seed = self._turns = 0

    def begin_attempt(self, seed: int) -> None:
        self._selector.begin_attempt(seed)
        self._seed, self._turns = seed, 0

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        return self._selector.decide(observation, on_bin)

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity | None:
        pool = [one for one, count in self._earlier.items() for _ in range(count)] or [0]
        self._turns += 1
        given = pool[draw(len(pool), "reward", self._seed, self._turns)]
        self._earlier[reward] += self._learning
        return self._selector.feed_back(observation, given, on_bin)

    def save(self) -> bytes:
        fields = {"earlier": list(self._earlier.values()), "seed": self._seed, "turns": self._turns}
        return CHECKPOINT.pack(fields, {"brain": np.frombuffer(self._selector.save(), np.uint8)})

    def restore(self, checkpoint: bytes) -> None:
        fields, arrays = CHECKPOINT.unpack(checkpoint)
        try:
            self._selector.restore(arrays["brain"].tobytes())
            self._earlier = dict(zip(REWARDS, map(int, fields["earlier"]), strict=True))
            self._seed, self._turns = int(fields["seed"]), int(fields["turns"])
        except (KeyError, ValueError, TypeError):
            raise CHECKPOINT.damaged() from None
