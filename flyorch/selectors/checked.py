"""Holds a plug-in to the protocol, so that its mistakes pause a run instead of crashing it."""

from flyorch.instructions import Instruction
from flyorch.plug_ins import blaming
from flyorch.selectors.kind import SelectorKind, SelectorOptions
from flyorch.selectors.seeing.frame import sight_of
from flyorch.selectors.selector import Decision, Observation, OnBin, ignore_bin
from flyorch.text import one_line


class CheckedSelector:
    """A plug-in's spikes are not journaled, so it has none to report as it goes."""

    def __init__(self, name: str, kind: SelectorKind, options: SelectorOptions) -> None:
        self._name = name
        with blaming(self._name, "create"):
            self._selector = kind.create(options)

    def begin_attempt(self, seed: int) -> None:
        with blaming(self._name, "begin_attempt"):
            self._selector.begin_attempt(seed)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        with blaming(self._name, "decide"):
            made = self._selector.decide(sight_of(observation), ignore_bin)
            if not 0 <= made.forecast <= 1:
                raise ValueError(f"a forecast is from 0 to 1, not {made.forecast}")
            return Decision(Instruction(made.instruction), one_line(made.reason), float(made.forecast))

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> None:
        with blaming(self._name, "feed_back"):
            self._selector.feed_back(sight_of(observation), reward, ignore_bin)

    def save(self) -> bytes:
        with blaming(self._name, "save"):
            return memoryview(self._selector.save()).tobytes()

    def restore(self, checkpoint: bytes) -> None:
        with blaming(self._name, "restore"):
            self._selector.restore(checkpoint)
