"""What the runner needs from whatever picks the instructions."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import rfc8785
from numpy.typing import NDArray

from flyneural import Bin, Window
from flyneural.model import FRAME_HEIGHT, FRAME_WIDTH
from flyorch.instructions import Instruction
from flyorch.journal.records import Candidate, Readout, ReflexAnswer, SynapseCounts
from flyorch.situations import TURNS, Situation, Step, step_of

if TYPE_CHECKING:
    from flyneural import Simulation
    from flyneural.active_circuit import ActiveCircuit

BLANK = np.zeros((FRAME_HEIGHT, FRAME_WIDTH, 3), np.uint8)
OnBin = Callable[[Bin], None]
"""Called after every 10 ms of simulated time. It may raise, to give up at that boundary."""


@dataclass(frozen=True)
class Observation:
    """The task's state, as a picture and as numbers."""

    frame: NDArray[np.uint8]
    passed: int
    total: int
    last_instruction: Instruction | None
    calls_left: int
    previous: int | None = None
    """How many tests passed before the last turn. None in the first, and after one with no score."""
    earlier: Step = "start"
    """What the turn before the last one did."""

    @property
    def situation(self) -> Situation:
        change = 0 if self.previous is None else self.passed - self.previous
        return Situation(self.earlier, step_of(self.last_instruction, change), self.calls_left)


def observation_in(at: Situation, passed: int, total: int) -> Observation:
    """A made-up one with a blank frame, for the selectors that go by the situation."""
    last, change = TURNS[at.last]
    return Observation(
        BLANK, passed, total, last, at.calls_left, passed - change if last else None, at.earlier
    )


@dataclass(frozen=True)
class Activity:
    """A window of simulated spikes, and the state of memory after it."""

    milliseconds: int
    total_spikes: int
    spike_sha256: str
    bins: bytes
    weights_sha256: str
    changed_edges: int
    lesson: float | None = None
    synapses: list[SynapseCounts] | None = None
    trace: Callable[[], "ActiveCircuit"] | None = field(default=None, compare=False, repr=False)
    """Finds the circuit behind the spikes, which only a decision that is shown needs."""

    @cached_property
    def packed(self) -> bytes:
        from flyneural.engine.packing import pack_bins  # a run without a brain never loads the compiler

        return pack_bins(self.bins)


def activity_of(simulation: "Simulation", window: Window) -> Activity:
    spikes = (window.total_spikes, window.spike_sha256, window.encode())
    return Activity(window.milliseconds, *spikes, simulation.weights_sha256(), simulation.changed_edges())


@dataclass(frozen=True)
class Decision:
    instruction: Instruction
    reason: str
    forecast: float
    """The probability that this turn raises the passing count."""
    readout: Readout | None = None
    activity: Activity | None = None
    reflexes: list[ReflexAnswer] | None = None
    candidates: list[Candidate] | None = None


class Selector(Protocol):
    def begin_attempt(self, seed: int) -> None:
        """Forgets everything but its memory: what it is meant to carry between attempts."""

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision: ...

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> Activity | None:
        """`reward` is 1, 0 or -1, as more, as many or fewer tests pass than before."""

    def save(self) -> bytes: ...

    def restore(self, checkpoint: bytes) -> None: ...


def seal(
    frame: NDArray[np.uint8],
    spike_sha256: str | None,
    choice: Instruction,
    reflexes: list[ReflexAnswer] | None = None,
) -> str:
    """Holds no time, so that a replay gives the same seal."""
    sealed: dict[str, Any] = {
        "frame": hashlib.sha256(frame.tobytes()).hexdigest(),
        "spikes": spike_sha256,
        "choice": choice.value,
    }
    if reflexes:
        sealed["stimulus"] = {answer.name: answer.stimulus_hz for answer in reflexes}
    return hashlib.sha256(rfc8785.dumps(sealed)).hexdigest()


# Edits under Investigate and Test are undone, so only a flaky test can raise the count.
WITHOUT_EDITS = 0.01
EVEN = 0.5
HALFWAY_HZ = 10.0


def forecast(instruction: Instruction, margin_hz: float = 0.0) -> float:
    """A convention, not an estimate: Fix starts at even odds, and nears 0.9 as the readout's lead grows."""
    if instruction is not Instruction.FIX:
        return WITHOUT_EDITS
    return round(EVEN + 0.4 * margin_hz / (margin_hz + HALFWAY_HZ), 4)
