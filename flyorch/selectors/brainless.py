"""The selectors that do not learn and have no brain: a seeded draw, and three fixed policies."""

import random
from contextlib import suppress
from typing import Literal

from pydantic import ValidationError

from flyorch.errors import FlyorchError
from flyorch.instructions import BestPolicy, Instruction
from flyorch.journal.chain import Frozen
from flyorch.selectors.selector import Decision, Observation, OnBin, Selector, forecast


class _State(Frozen):
    format: Literal[1] = 1
    seed: int = 0
    draws: int = 0
    gained: bool = False


class FixedPolicy(Selector):
    """This is a selector that learns nothing. Its checkpoint is the part of its state that it `keeps`."""

    keeps: tuple[str, ...] = ("gained",)
    state = _State()

    def begin_attempt(self, seed: int) -> None:
        self.state = _State(seed=seed)

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> None:
        self.state = self.state.model_copy(update={"gained": reward > 0})

    def save(self) -> bytes:
        return self.state.model_dump_json(include={"format", *self.keeps}).encode()

    def restore(self, checkpoint: bytes) -> None:
        with suppress(ValidationError):
            self.state = _State.model_validate_json(checkpoint)
        if self.save() != checkpoint:
            raise FlyorchError("It is not a checkpoint of this selector.")


def _pick(instruction: Instruction, reason: str) -> Decision:
    return Decision(instruction, reason, forecast(instruction))


class AtRandom(FixedPolicy):
    keeps = ("seed", "draws")

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        self.state = self.state.model_copy(update={"draws": self.state.draws + 1})
        # Python promises the same sequence in every version for random(), but not for choice().
        generator = random.Random(self.state.seed)
        drawn = [generator.random() for _ in range(self.state.draws)][-1]
        return _pick(list(Instruction)[int(drawn * len(Instruction))], "random")


class AlwaysFix(FixedPolicy):
    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        return _pick(Instruction.FIX, "always_fix")


class ByRule(FixedPolicy):
    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        """Investigate after a Fix that mended nothing, unless no call would be left to use that."""
        is_stuck = observation.last_instruction is Instruction.FIX and not self.state.gained
        if is_stuck and observation.calls_left > 1:
            return _pick(Instruction.INVESTIGATE, "rule_stuck")
        return _pick(Instruction.FIX, "rule_default")


class Optimal(FixedPolicy):
    def __init__(self, policy: BestPolicy | None) -> None:
        if policy is None:
            raise FlyorchError(
                "Only the synthetic agent has a known best policy. "
                "Add --backend simulated, or leave out optimal."
            )
        self._policy = policy

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        """Prefer Fix among instructions that are equally good."""
        best, chance = self._policy(observation.situation)
        if Instruction.FIX in best:
            return Decision(Instruction.FIX, "optimal", chance)
        return _pick(best[0], "optimal")
