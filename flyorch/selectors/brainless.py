"""The selectors that have no brain and do not learn: a seeded draw, and three fixed policies."""

import random
from collections.abc import Callable
from typing import Literal

from pydantic import ValidationError

from flyorch.errors import FlyorchError
from flyorch.instructions import BestPolicy, Instruction
from flyorch.journal.chain import Frozen
from flyorch.selectors.selector import Decision, Observation, OnBin, Selector, forecast


class _Checkpoint(Frozen):
    format: Literal[1] = 1
    seed: int = 0
    draws: int = 0
    gained: bool = False


Rule = Callable[[Observation, _Checkpoint], Decision]


class Brainless(Selector):
    def __init__(self, rule: Rule) -> None:
        self._rule, self._state = rule, _Checkpoint()

    def begin_attempt(self, seed: int) -> None:
        self._state = _Checkpoint(seed=seed)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        self._state = self._state.model_copy(update={"draws": self._state.draws + 1})
        return self._rule(observation, self._state)

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> None:
        self._state = self._state.model_copy(update={"gained": reward > 0})

    def save(self) -> bytes:
        return self._state.model_dump_json().encode()

    def restore(self, checkpoint: bytes) -> None:
        try:
            self._state = _Checkpoint.model_validate_json(checkpoint)
        except ValidationError:
            raise FlyorchError("It is not a checkpoint of a selector without a brain.") from None


def _pick(instruction: Instruction, reason: str) -> Decision:
    return Decision(instruction, reason, forecast(instruction))


def at_random(observation: Observation, state: _Checkpoint) -> Decision:
    # Python promises the same sequence in every version for random(), but not for choice().
    generator = random.Random(state.seed)
    drawn = [generator.random() for _ in range(state.draws)][-1]
    return _pick(list(Instruction)[int(drawn * len(Instruction))], "random")


def always_fix(observation: Observation, state: _Checkpoint) -> Decision:
    return _pick(Instruction.FIX, "always_fix")


def by_rule(observation: Observation, state: _Checkpoint) -> Decision:
    """Investigate after a Fix that mended nothing, unless no call would be left to use that."""
    if observation.last_instruction is Instruction.FIX and not state.gained and observation.calls_left > 1:
        return _pick(Instruction.INVESTIGATE, "rule_stuck")
    return _pick(Instruction.FIX, "rule_default")


def optimal(policy: BestPolicy, observation: Observation, state: _Checkpoint) -> Decision:
    """Prefer Fix among instructions that are equally good."""
    best, chance = policy(observation.situation)
    return (
        Decision(Instruction.FIX, "optimal", chance) if Instruction.FIX in best else _pick(best[0], "optimal")
    )
