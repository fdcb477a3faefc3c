"""The controls with no brain: a seeded draw, a written rule, always Fix, and the best policy there is."""

import hashlib
import random
from collections.abc import Sequence
from typing import Literal, TypeVar

from pydantic import ValidationError

from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.selectors.selector import Decision, Observation, OnBin, forecast
from flyorch.temperaments import Temperament, best_instructions

Item = TypeVar("Item")


def draw(count: int, *purpose: object) -> int:
    """A number below `count` that depends on `purpose` alone, and is the same everywhere."""
    return int.from_bytes(hashlib.sha256(" ".join(map(str, purpose)).encode()).digest()) % count


def shuffled(items: Sequence[Item], *purpose: object) -> list[Item]:
    places = sorted(range(len(items)), key=lambda place: draw(1 << 256, *purpose, place))
    return [items[place] for place in places]


class _Position(Frozen):
    format: Literal[1] = 1
    seed: int = 0
    draws: int = 0


class RandomSelector:
    def __init__(self) -> None:
        self._position = _Position()

    def begin_attempt(self, seed: int) -> None:
        self._position = _Position(seed=seed)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        self._position = _Position(seed=self._position.seed, draws=self._position.draws + 1)
        # Python promises the same sequence in every version for random(), but not for choice().
        generator = random.Random(self._position.seed)
        draw = [generator.random() for _ in range(self._position.draws)][-1]
        instruction = list(Instruction)[int(draw * len(Instruction))]
        return Decision(instruction, "random", forecast(instruction))

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> None:
        return None

    def save(self) -> bytes:
        return self._position.model_dump_json().encode()

    def restore(self, checkpoint: bytes) -> None:
        try:
            self._position = _Position.model_validate_json(checkpoint)
        except ValidationError:
            raise FlyorchError("It is not a checkpoint of the random selector.") from None


CHECKPOINTS = {False: b'{"format":1,"gained":false}', True: b'{"format":1,"gained":true}'}


class RuleSelector:
    """Fixes. After a Fix that mended nothing it investigates, unless no call would be left to use that."""

    def __init__(self) -> None:
        self._gained = False

    def begin_attempt(self, seed: int) -> None:
        self._gained = False

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        stuck = observation.last_instruction is Instruction.FIX and not self._gained
        if stuck and observation.calls_left > 1:
            return Decision(Instruction.INVESTIGATE, "rule_stuck", forecast(Instruction.INVESTIGATE))
        return Decision(Instruction.FIX, "rule_default", forecast(Instruction.FIX))

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> None:
        self._gained = reward > 0

    def save(self) -> bytes:
        return CHECKPOINTS[self._gained]

    def restore(self, checkpoint: bytes) -> None:
        if checkpoint not in CHECKPOINTS.values():
            raise FlyorchError("It is not a checkpoint of a fixed policy.")
        self._gained = checkpoint == CHECKPOINTS[True]


class AlwaysFixSelector(RuleSelector):
    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        return Decision(Instruction.FIX, "always_fix", forecast(Instruction.FIX))


class OptimalSelector(RuleSelector):
    """Knows the synthetic agent's chances. Of equally good instructions it prefers Fix."""

    def __init__(self, temperament: Temperament) -> None:
        super().__init__()
        self._temperament = temperament

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        best = best_instructions(self._temperament, observation.situation)
        if Instruction.FIX in best:
            return Decision(
                Instruction.FIX, "optimal", self._temperament.of_fix(observation.situation).mends / 100
            )
        return Decision(best[0], "optimal", forecast(best[0]))
