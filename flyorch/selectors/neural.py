"""The fly picks: 500 ms of spikes on the frame, read from two descending neurons."""

from typing import Literal

import flyneural
from flyneural import Brain, read_out
from flyneural import Window as SpikeWindow
from flyneural.model import CHOICE_MILLISECONDS, CHOICE_THRESHOLD_HZ
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.records import Readout
from flyorch.selectors.forecast import forecast
from flyorch.selectors.selector import Activity, Decision, Observation, OnBin

FEEDBACK_MILLISECONDS = 200
TEACHERS: dict[int, Literal["reward", "punishment"]] = {1: "reward", -1: "punishment"}


class NeuralSelector:
    """A learning brain keeps its memory between attempts. A frozen one must never change a weight."""

    def __init__(self, brain: Brain, learning: bool, threads: int) -> None:
        self._brain, self._learning = brain, learning
        # Looked up here, so that a run without a brain never loads the compiler.
        self._simulation = flyneural.Simulation(brain, learning=learning, threads=threads)
        self._original_weights = self._simulation.weights_sha256()

    def begin_attempt(self, seed: int) -> None:
        self._simulation.reset(keep_memory=self._learning)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        window = self._run(CHOICE_MILLISECONDS, observation, 0, on_bin)
        read = read_out(self._brain, window)
        instruction = Instruction(read.action)
        return Decision(
            instruction,
            read.reason,
            forecast(instruction, read.right_hz - read.left_hz - CHOICE_THRESHOLD_HZ),
            Readout(left_hz=read.left_hz, right_hz=read.right_hz, gate_spikes=read.gate_spikes),
            self._activity(CHOICE_MILLISECONDS, window),
        )

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity:
        window = self._run(FEEDBACK_MILLISECONDS, observation, reward, on_bin)
        return self._activity(FEEDBACK_MILLISECONDS, window)

    def save(self) -> bytes:
        return self._simulation.checkpoint()

    def restore(self, checkpoint: bytes) -> None:
        self._simulation.restore(checkpoint)

    def _run(self, milliseconds: int, observation: Observation, reward: int, on_bin: OnBin) -> SpikeWindow:
        self._check_frozen()
        teacher = TEACHERS.get(reward)
        window = self._simulation.run(milliseconds, frame=observation.frame, teacher=teacher, on_bin=on_bin)
        self._check_frozen()
        return window

    def _check_frozen(self) -> None:
        if not self._learning and self._simulation.weights_sha256() != self._original_weights:
            raise FlyorchError(
                "The frozen brain's weights changed, which is a bug in flyorch. Please report it."
            )

    def _activity(self, milliseconds: int, window: SpikeWindow) -> Activity:
        return Activity(
            milliseconds,
            window.total_spikes,
            window.spike_sha256,
            window.encode(),
            self._simulation.weights_sha256(),
            self._simulation.changed_edges(),
        )
