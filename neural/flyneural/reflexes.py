"""Senses, the reflexes that they set off, and the rule that reads an instruction from those.

Runs store this data and are replayed by it, so a change to the arithmetic here needs a new format.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from flyneural.stored import Frozen, Indices, Line, Stored

LEAST_HZ = 5.0  # a slower output has not answered; on shuffled wiring, stray spikes give up to 2 Hz
LEAST_CEILING_HZ = 20.0  # or a few stray spikes of a weak reflex would outweigh a strong one
NO_REFLEX = "no_reflex"
MOST_REFLEXES = 12

Action = Literal["investigate", "fix", "test"]
Cue = Literal[
    "failing", "failing_share", "solved", "broke", "broken_share", "stalled", "gained", "urgency",
    "last_call", "unproven", "regressed", "fruitless", "cut_short", "too_soon", "untestable",
]  # fmt: skip
"""A cue says something of a task's state, as a number from 0 to 1."""
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
Weights = dict[Cue, Annotated[float, Field(ge=-100, le=100)]]
Hertz = Annotated[float, Field(ge=0, le=10_000)]


class Reflex(Frozen):
    name: Name
    meaning: Line
    instruction: Action
    strength: Weights
    sense: Line
    output: Line
    sense_cells: Indices
    output_cells: Indices
    doses_hz: list[Hertz] = Field(min_length=1)
    responses_hz: list[Hertz]
    """This is the output's rate when the sense alone got each dose, on the brain that was calibrated."""

    @model_validator(mode="after")
    def _has_a_response_for_each_dose(self) -> Self:
        if len(self.doses_hz) != len(self.responses_hz):
            raise ValueError("doses and responses differ in number")
        return self

    @property
    def ceiling_hz(self) -> float:
        return max(LEAST_CEILING_HZ, *self.responses_hz)

    @property
    def works(self) -> bool:
        return max(self.responses_hz) >= LEAST_HZ

    def strength_at(self, cues: Mapping[Cue, float]) -> float:
        total = 0.0
        for cue in sorted(self.strength):  # one by one, as sum() rounds differently from Python 3.12 on
            total += self.strength[cue] * cues[cue]
        return round(min(1.0, max(0.0, total)), 3)

    def dose_for(self, strength: float) -> float:
        """Return the lowest dose at which the output reached that share of its ceiling, or the highest."""
        if not strength:
            return 0.0
        wanted = strength * self.ceiling_hz
        curve = zip([0.0, *self.doses_hz], [0.0, *self.responses_hz], strict=True)
        for (low, below), (high, above) in pairwise(curve):
            if above >= wanted:
                return round(low + (high - low) * (wanted - below) / (above - below), 1)
        return self.doses_hz[-1]

    def share_of(self, output_hz: float) -> float:
        return output_hz / self.ceiling_hz if output_hz >= LEAST_HZ else 0.0


@dataclass(frozen=True)
class Winner:
    action: Action
    reason: str
    lead: float
    """This is the lead over the next reflex, in shares of their ceilings."""


class Reflexes(Stored):
    noun = "reflexes"
    seed: int
    """This seeds the random input. Calibration and every decision use the same seed."""
    pathways: list[Reflex] = Field(min_length=1, max_length=MOST_REFLEXES)

    def strongest(self, outputs_hz: Sequence[float]) -> Winner:
        """A tie goes to the reflex that is listed first. A silent brain gets no credit for an edit."""
        shares = [reflex.share_of(hertz) for reflex, hertz in zip(self.pathways, outputs_hz, strict=True)]
        best, second, *_ = sorted([*shares, 0.0], reverse=True)
        if not best:
            return Winner("investigate", NO_REFLEX, 0.0)
        reflex = self.pathways[shares.index(best)]
        return Winner(reflex.instruction, f"{reflex.name}_reflex", best - second)
