"""The selectors that show the brain a frame and read two descending neurons, and their controls."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from statistics import mean

import numpy as np

import flyneural
from flyneural import Brain
from flyneural.container import Container
from flyneural.model import CHOICE_MILLISECONDS, CHOICE_THRESHOLD_HZ, FRAME_HEIGHT, FRAME_WIDTH
from flyneural.readout import choose
from flyorch.instructions import Instruction
from flyorch.journal.records import Readout
from flyorch.selectors.controls import draw
from flyorch.selectors.frame import Frame
from flyorch.selectors.selector import Activity, Decision, Observation, OnBin, forecast
from flyorch.selectors.windows import Teacher, Windows

FEEDBACK_MILLISECONDS = 200
TEACHERS: dict[int, Teacher] = {1: "reward", -1: "punishment"}


class NeuralSelector:
    def __init__(self, windows: Windows, keeps_memory: bool = False) -> None:
        self._windows, self._keeps_memory = windows, keeps_memory

    def begin_attempt(self, seed: int) -> None:
        self._windows.reset(self._keeps_memory)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        response = self._windows.run(CHOICE_MILLISECONDS, observation.frame, None, on_bin)
        read = response.readout
        instruction, reason, lead_hz = self._choose(read)
        return Decision(
            instruction,
            reason,
            forecast(instruction, lead_hz - CHOICE_THRESHOLD_HZ),
            Readout(left_hz=read.left_hz, right_hz=read.right_hz, gate_spikes=read.gate_spikes),
            response.activity,
        )

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity:
        teacher = TEACHERS.get(reward)
        return self._windows.run(FEEDBACK_MILLISECONDS, observation.frame, teacher, on_bin).activity

    def save(self) -> bytes:
        return self._windows.checkpoint()

    def restore(self, checkpoint: bytes) -> None:
        self._windows.restore(checkpoint)

    def _choose(self, read: flyneural.Readout) -> tuple[Instruction, str, float]:
        """The instruction, the reason, and the right side's lead."""
        return Instruction(read.action), read.reason, read.right_hz - read.left_hz


BLIND_GREY = 128
NEUTRAL_GREYS = (0, 32, 64, 128, 255)  # receptors saturate early, so the levels crowd towards black
REWARDS = (-1, 0, 1)
CHECKPOINT = Container(b"FLYMIXED", 1, "checkpoint of shuffled-reward")


def grey(level: int) -> Frame:
    return np.full((FRAME_HEIGHT, FRAME_WIDTH, 3), level, np.uint8)


@lru_cache(maxsize=1)
def shuffled_brain(brain: Brain, seed: int) -> Brain:
    """Kept for the next attempt, as a shuffle costs as much as hundreds of windows."""
    return brain.shuffled(seed)


class BlindSelector(NeuralSelector):
    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        return super().decide(replace(observation, frame=grey(BLIND_GREY)), on_bin)

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity:
        # A teacher's spikes would tell it what the frame may not.
        return super().feed_back(replace(observation, frame=grey(BLIND_GREY)), 0, on_bin)


class CenteredSelector(NeuralSelector):
    def __init__(self, windows: Windows, spare: Windows) -> None:
        """The bias is measured in `spare`, so that measuring it leaves no trace in the attempt."""
        super().__init__(windows)
        self._spare = spare

    @cached_property
    def bias_hz(self) -> Fraction:
        leads = []
        for level in NEUTRAL_GREYS:
            self._spare.reset(keep_memory=False)
            leads.append(
                _lead(self._spare.run(CHOICE_MILLISECONDS, grey(level), None, lambda _: None).readout)
            )
        return mean(leads)

    def _choose(self, read: flyneural.Readout) -> tuple[Instruction, str, float]:
        lead = _lead(read) - self.bias_hz
        action, reason = choose(lead, read.gate_spikes)
        return Instruction(action), reason if reason == "gate_inactive" else f"centered_{reason}", float(lead)


def _lead(read: flyneural.Readout) -> Fraction:
    return Fraction(read.right_hz) - Fraction(read.left_hz)


class ShuffledRewardSelector(NeuralSelector):
    """Is taught with the reward of a random earlier turn: as much teaching, but not about this turn."""

    def __init__(self, windows: Windows, learning: bool) -> None:
        super().__init__(windows, keeps_memory=True)
        self._learning = learning
        self._earlier = dict.fromkeys(REWARDS, 0)
        self._seed = self._turns = 0

    def begin_attempt(self, seed: int) -> None:
        super().begin_attempt(seed)
        self._seed, self._turns = seed, 0

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity:
        pool = [one for one, count in self._earlier.items() for _ in range(count)] or [0]
        self._turns += 1
        given = pool[draw(len(pool), "reward", self._seed, self._turns)]
        self._earlier[reward] += self._learning
        return super().feed_back(observation, given, on_bin)

    def save(self) -> bytes:
        fields = {"earlier": list(self._earlier.values()), "seed": self._seed, "turns": self._turns}
        return CHECKPOINT.pack(fields, {"brain": np.frombuffer(super().save(), np.uint8)})

    def restore(self, checkpoint: bytes) -> None:
        fields, arrays = CHECKPOINT.unpack(checkpoint)
        try:
            super().restore(arrays["brain"].tobytes())
            self._earlier = dict(zip(REWARDS, map(int, fields["earlier"]), strict=True))
            self._seed, self._turns = int(fields["seed"]), int(fields["turns"])
        except (KeyError, ValueError, TypeError):
            raise CHECKPOINT.damaged() from None
