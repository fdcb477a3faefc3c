"""The selectors that show the brain a frame and read two descending neurons."""

from fractions import Fraction
from functools import cached_property
from statistics import mean

import flyneural
from flyneural.model import CHOICE_MILLISECONDS, CHOICE_THRESHOLD_HZ, FEEDBACK_MILLISECONDS, Lesson
from flyneural.readout import choose
from flyorch.instructions import Instruction
from flyorch.journal.records import Readout
from flyorch.selectors.seeing.frame import plain_sight, sight_of
from flyorch.selectors.seeing.windows import Windows
from flyorch.selectors.selector import Activity, Decision, Observation, OnBin, forecast, ignore_bin

NEUTRAL_GREYS = (0, 32, 64, 128, 255)  # receptors saturate early, so the levels crowd towards black
TEACHERS: dict[int, Lesson] = {1: "reward", -1: "punishment"}


class NeuralSelector:
    def __init__(self, windows: Windows, keeps_memory: bool = False) -> None:
        self._windows, self._keeps_memory = windows, keeps_memory

    def begin_attempt(self, seed: int) -> None:
        self._windows.reset(self._keeps_memory)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        response = self._windows.run(CHOICE_MILLISECONDS, sight_of(observation).frame, None, on_bin)
        read = response.readout
        instruction, reason, lead_hz = self._choose(read)
        return Decision(
            instruction,
            reason,
            forecast(instruction, lead_hz - CHOICE_THRESHOLD_HZ),
            Readout(left_hz=read.left_hz, right_hz=read.right_hz, gate_spikes=read.gate_spikes),
            response.activity,
            ran_away=self._windows.ran_away,
        )

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity:
        teacher = TEACHERS.get(reward)
        return self._windows.run(FEEDBACK_MILLISECONDS, sight_of(observation).frame, teacher, on_bin).activity

    def save(self) -> bytes:
        return self._windows.checkpoint()

    def restore(self, checkpoint: bytes) -> None:
        self._windows.restore(checkpoint)

    def _choose(self, read: flyneural.Readout) -> tuple[Instruction, str, float]:
        """Return the instruction, the reason, and the right side's lead."""
        return Instruction(read.action), read.reason, read.right_hz - read.left_hz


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
            response = self._spare.run(CHOICE_MILLISECONDS, plain_sight(level).frame, None, ignore_bin)
            leads.append(_lead(response.readout))
        return mean(leads)

    def _choose(self, read: flyneural.Readout) -> tuple[Instruction, str, float]:
        lead = _lead(read) - self.bias_hz
        action, reason = choose(lead, read.gate_spikes)
        return Instruction(action), reason if reason == "gate_inactive" else f"centered_{reason}", float(lead)


def _lead(read: flyneural.Readout) -> Fraction:
    return Fraction(read.right_hz) - Fraction(read.left_hz)
