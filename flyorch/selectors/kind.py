"""How a selector is described to flyorch, by flyorch itself or by a plug-in."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flyneural import Brain
from flyneural.reflexes import Reflexes
from flyorch.selectors.selector import Selector
from flyorch.selectors.windows import WindowCache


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


@dataclass(frozen=True)
class SelectorKind:
    description: str
    create: Callable[[SelectorOptions], Selector]
    needs_brain: bool = False
    learns: bool = False
    """Its memory outlives `begin_attempt`, so a study trains it before scoring it."""
    brain_parts: tuple[str, ...] = ()
    """What it needs of the brain's profile, out of eye, readout and reflexes."""
