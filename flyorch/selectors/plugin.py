"""The public names that a selector plug-in imports. docs/selectors.md describes them."""

from flyorch.instructions import Instruction
from flyorch.selectors.kind import SelectorKind, SelectorOptions
from flyorch.selectors.seeing.frame import Sight as Observation
from flyorch.selectors.selector import Decision, Selector

__all__ = ["Decision", "Instruction", "Observation", "Selector", "SelectorKind", "SelectorOptions"]
