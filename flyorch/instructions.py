"""The three things that an agent can be told to do, and what came of the last two."""

from collections.abc import Callable
from enum import StrEnum
from typing import Literal, NamedTuple


class Instruction(StrEnum):
    INVESTIGATE = "investigate"
    FIX = "fix"
    TEST = "test"

    @property
    def label(self) -> str:
        return self.value.capitalize()


Want = Literal["proof", "challenge"]
"""Work may want tests: the first that show its goal to be unmet, or ones that try a patch that passes."""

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
"""Each step has an instruction, and a direction in which the passing count went."""


def step_of(instruction: Instruction | None, change: int) -> Step:
    way = (change > 0) - (change < 0) if instruction is Instruction.FIX else 0
    return next(step for step, turn in TURNS.items() if turn == (instruction, way))


class Situation(NamedTuple):
    """This is all that a selector may know of an attempt's past."""

    earlier: Step
    last: Step
    calls_left: int

    def after(self, step: Step) -> "Situation":
        return Situation(self.last, step, self.calls_left - 1)


class BestMove(NamedTuple):
    """The synthetic agent's chances are known, so the best move against it can be computed."""

    instructions: list[Instruction]
    """It holds several if they tie."""
    chance_of_fix: float


BestPolicy = Callable[[Situation], BestMove]
