"""How a selector is described to flyorch, and what it is made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from flyneural import Brain
from flyneural.compartments import Compartments
from flyneural.reflexes import Reflexes
from flyorch.instructions import BestPolicy
from flyorch.selectors.seeing.windows import WindowCache
from flyorch.selectors.selector import Selector


class Parts(NamedTuple):
    """A brain's hash leaves these parts out, so runs and studies pin them beside it."""

    reflexes: Reflexes | None = None
    compartments: Compartments | None = None

    @property
    def hashes(self) -> dict[str, str]:
        return {name: part.sha256 for name, part in self._asdict().items() if part}


@lru_cache(maxsize=1)
def shuffled_brain(brain: Brain, seed: int) -> Brain:
    """Return the shuffled brain. The last one is kept, as a shuffle costs as much as hundreds of windows."""
    return brain.shuffled(seed)


@dataclass(frozen=True)
class SelectorOptions:
    brain: Brain | None = None
    """Only the kinds that need a brain are given one."""
    threads: int = 1
    learning: bool = True
    """False asks a learner to use its memory without changing it."""
    wiring_seed: int = 0
    """This seed is the same for every attempt of a run, an exam or a study's seed."""
    cache: WindowCache | None = field(default=None, repr=False)
    parts: Parts = field(default=Parts(), repr=False)
    best_policy: BestPolicy | None = field(default=None, repr=False)
    shuffles_wiring: bool = field(default=False, repr=False)
    shuffles_rewards: bool = field(default=False, repr=False)
    dopamine: bool = field(default=True, repr=False)
    is_work: bool = field(default=False, repr=False)
    """Whether the brain's reflexes get their strengths for work, where no `parts` are given."""

    def wired_brain(self, seed: int | None = None) -> Brain:
        """Return the brain, which a control has shuffled by this seed or else by `wiring_seed`."""
        assert self.brain, "a kind that needs a brain is given one"
        if self.shuffles_wiring:
            return shuffled_brain(self.brain, self.wiring_seed if seed is None else seed)
        return self.brain


@dataclass(frozen=True)
class SelectorKind:
    description: str
    create: Callable[[SelectorOptions], Selector]
    needs_brain: bool = False
    learns: bool = False
    """Whether its memory outlives `begin_attempt`, so that a study trains it before scoring it."""
    brain_parts: tuple[str, ...] = ()
    """The brain's profile must give it these, out of eye, readout, reflexes and mushroom body."""
    sees: bool = False
    """Whether it looks at the frame, so that a run stores that with each turn."""
    is_control: bool = False
