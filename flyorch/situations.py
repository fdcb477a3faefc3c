"""What any selector may know of an attempt, with what its last two turns did in a word each."""

from typing import Literal, NamedTuple

from flyorch.instructions import Instruction

Step = Literal["start", "investigated", "tested", "gained", "stalled", "broke"]
"""The last three are a Fix, after which more, as many or fewer tests passed. `start` is no turn at all."""


def step_of(instruction: Instruction | None, change: int) -> Step:
    if instruction is None:
        return "start"
    if instruction is Instruction.FIX:
        return "gained" if change > 0 else "broke" if change < 0 else "stalled"
    return "investigated" if instruction is Instruction.INVESTIGATE else "tested"


class Situation(NamedTuple):
    earlier: Step
    last: Step
    calls_left: int

    def after(self, step: Step) -> "Situation":
        return Situation(self.last, step, self.calls_left - 1)
