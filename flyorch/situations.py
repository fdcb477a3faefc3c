"""What any selector may know of an attempt, with what its last two turns did in a word each."""

from typing import Literal, NamedTuple

from flyorch.instructions import Instruction

Step = Literal["start", "investigated", "tested", "gained", "stalled", "broke"]
"""The last three are a Fix, after which more, as many or fewer tests passed. `start` is no turn at all."""
TURNS: dict[Step, tuple[Instruction | None, int]] = {
    "start": (None, 0),
    "investigated": (Instruction.INVESTIGATE, 0),
    "tested": (Instruction.TEST, 0),
    "gained": (Instruction.FIX, 1),
    "stalled": (Instruction.FIX, 0),
    "broke": (Instruction.FIX, -1),
}
"""Each step's instruction, and the way that the passing count went."""


def step_of(instruction: Instruction | None, change: int) -> Step:
    way = (change > 0) - (change < 0) if instruction is Instruction.FIX else 0
    return next(step for step, turn in TURNS.items() if turn == (instruction, way))


class Situation(NamedTuple):
    earlier: Step
    last: Step
    calls_left: int

    def after(self, step: Step) -> "Situation":
        return Situation(self.last, step, self.calls_left - 1)
