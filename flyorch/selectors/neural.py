"""The fly picks: 500 ms of spikes on the frame, read from two descending neurons."""

import flyneural
from flyneural.model import CHOICE_MILLISECONDS, CHOICE_THRESHOLD_HZ
from flyorch.instructions import Instruction
from flyorch.journal.records import Readout
from flyorch.selectors.forecast import forecast
from flyorch.selectors.selector import Activity, Decision, Observation, OnBin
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
