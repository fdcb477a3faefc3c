"""Controls with no brain and no chance."""

from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.selectors.forecast import forecast
from flyorch.selectors.selector import Decision, Observation, OnBin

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
