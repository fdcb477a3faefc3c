"""How a selector is described to flyorch, and how a plug-in's is held to the protocol."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from flyneural import Brain
from flyneural.compartments import Compartments
from flyneural.reflexes import Reflexes
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.selectors.selector import Decision, Observation, OnBin, Selector
from flyorch.selectors.windows import WindowCache
from flyorch.text import one_line


@dataclass(frozen=True)
class SelectorOptions:
    brain: Brain | None = None
    """Given to the kinds that need one."""
    threads: int = 1
    learning: bool = True
    """False asks a learner to use its memory without changing it."""
    wiring_seed: int = 0
    """The same for every attempt of a run, an exam or a study's seed."""
    cache: WindowCache | None = field(default=None, repr=False)
    reflexes: Reflexes | None = field(default=None, repr=False)
    """Those that a run began with, in place of the brain's own."""
    compartments: Compartments | None = field(default=None, repr=False)
    """Likewise."""
    temperament: str | None = field(default=None, repr=False)
    """The agent's, if it is the synthetic one."""


@dataclass(frozen=True)
class SelectorKind:
    description: str
    create: Callable[[SelectorOptions], Selector]
    needs_brain: bool = False
    learns: bool = False
    """Its memory outlives `begin_attempt`, so a study trains it before scoring it."""
    brain_parts: tuple[str, ...] = ()
    """What it needs of the brain's profile, out of eye, readout, reflexes and mushroom body."""


class CheckedSelector:
    """A plug-in's mistakes pause a run instead of crashing it."""

    def __init__(self, name: str, kind: SelectorKind, options: SelectorOptions) -> None:
        self._name = name
        with self._blaming("create"):
            self._selector = kind.create(options)

    def begin_attempt(self, seed: int) -> None:
        with self._blaming("begin_attempt"):
            self._selector.begin_attempt(seed)

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        """Its spikes are not journaled, so it has nothing to report as it goes."""
        with self._blaming("decide"):
            decision = self._selector.decide(observation, lambda spike_bin: None)
            if not 0 <= decision.forecast <= 1:
                raise ValueError(f"a forecast is from 0 to 1, not {decision.forecast}")
            return Decision(
                Instruction(decision.instruction), one_line(decision.reason), float(decision.forecast)
            )

    def feed_back(self, observation: Observation, reward: int, on_bin: OnBin) -> None:
        with self._blaming("feed_back"):
            self._selector.feed_back(observation, reward, lambda spike_bin: None)

    def save(self) -> bytes:
        with self._blaming("save"):
            return memoryview(self._selector.save()).tobytes()

    def restore(self, checkpoint: bytes) -> None:
        with self._blaming("restore"):
            self._selector.restore(checkpoint)

    @contextmanager
    def _blaming(self, method: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise FlyorchError(
                f"The plug-in {self._name} failed in {method} ({one_line(repr(error))}). Repair it."
            ) from error
