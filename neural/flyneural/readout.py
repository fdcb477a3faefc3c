"""The fixed rule that turns spikes into an instruction."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flyneural.bins import Window
from flyneural.brain import Brain
from flyneural.errors import BrainError
from flyneural.model import CHOICE_THRESHOLD_HZ
from flyneural.reflexes import Action

Reason = Literal["gate_inactive", "right_threshold", "left_threshold", "difference_below_threshold"]


@dataclass(frozen=True)
class Readout:
    action: Action
    reason: Reason
    left_hz: float
    right_hz: float
    gate_spikes: int


def read_out(brain: Brain, window: Window) -> Readout:
    roles = brain.cells.roles
    if "readout" in brain.lacks:
        raise BrainError("This brain has no readout. Prepare it again with a --profile that names one.")
    # Fractions, as a difference of exactly 2 Hz must count whatever the number of cells.
    left, right = (
        Fraction(1000 * int(window.counts[cells].sum()), len(cells) * window.milliseconds)
        for cells in (roles["left"], roles["right"])
    )
    gate_spikes = int(window.counts[roles["gate"]].sum())
    return Readout(*choose(right - left, gate_spikes), float(left), float(right), gate_spikes)


def choose(difference_hz: Fraction, gate_spikes: int) -> tuple[Action, Reason]:
    if gate_spikes == 0:
        return "investigate", "gate_inactive"
    if difference_hz >= CHOICE_THRESHOLD_HZ:
        return "fix", "right_threshold"
    if difference_hz <= -CHOICE_THRESHOLD_HZ:
        return "test", "left_threshold"
    return "investigate", "difference_below_threshold"
