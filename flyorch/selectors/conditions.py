"""The selectors by the names that `--conditions`, `--selector` and `--arms` take."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from importlib import metadata

from flyorch.errors import FlyorchError
from flyorch.selectors.chance import RandomSelector
from flyorch.selectors.checked import CheckedSelector
from flyorch.selectors.kind import SelectorKind, SelectorOptions
from flyorch.selectors.learner import Learner
from flyorch.selectors.neural import NeuralSelector
from flyorch.selectors.neural_controls import (
    BlindSelector,
    CenteredSelector,
    ShuffledRewardSelector,
    shuffled_brain,
)
from flyorch.selectors.policies import AlwaysFixSelector, RuleSelector
from flyorch.selectors.senses import Pixels, Spikes
from flyorch.selectors.windows import Windows
from flyorch.text import one_line

ENTRY_POINTS = "flyorch.selectors"
PLUG_IN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # it becomes part of file names


def _windows(options: SelectorOptions, plastic: bool = False) -> Windows:
    assert options.brain, "a kind that needs a brain is given one"
    return Windows(options.brain, plastic and options.learning, options.threads, options.cache)


def _shuffled(options: SelectorOptions) -> NeuralSelector:
    brain = options.brain and shuffled_brain(options.brain, options.wiring_seed)
    return NeuralSelector(_windows(replace(options, brain=brain)))


BUILT_IN = {
    "adaptive": SelectorKind(
        "the memory rule on, and memory kept between attempts",
        lambda options: NeuralSelector(_windows(options, plastic=True), keeps_memory=True),
        needs_brain=True,
        learns=True,
    ),
    "frozen": SelectorKind(
        "no weight changes", lambda options: NeuralSelector(_windows(options)), needs_brain=True
    ),
    "random": SelectorKind("a seeded uniform draw, with no brain", lambda _: RandomSelector()),
    "always-fix": SelectorKind("Fix in every turn, with no brain", lambda _: AlwaysFixSelector()),
    "rule": SelectorKind(
        "Fix, but Investigate after a Fix that mended nothing, with no brain", lambda _: RuleSelector()
    ),
    "blind": SelectorKind(
        "the frozen brain on a constant grey frame",
        lambda options: BlindSelector(_windows(options)),
        needs_brain=True,
    ),
    "shuffled": SelectorKind(
        "the frozen brain with its wiring shuffled, degrees and signs kept", _shuffled, needs_brain=True
    ),
    "shuffled-reward": SelectorKind(
        "adaptive, but taught with the reward of a random earlier turn",
        lambda options: ShuffledRewardSelector(_windows(options, plastic=True), options.learning),
        needs_brain=True,
        learns=True,
    ),
    "centered": SelectorKind(
        "the frozen brain, less its left-right bias on neutral frames",
        lambda options: CenteredSelector(_windows(options), _windows(options)),
        needs_brain=True,
    ),
    "readout": SelectorKind(
        "a linear readout of the frozen brain's descending spike counts, learned from test results",
        lambda options: Learner(Spikes(_windows(options)), options.learning),
        needs_brain=True,
        learns=True,
    ),
    "pixels": SelectorKind(
        "readout's learner on the frame itself, with no brain",
        lambda options: Learner(Pixels(), options.learning),
        learns=True,
    ),
    "readout-shuffled-reward": SelectorKind(
        "readout, with the results shuffled among its remembered turns",
        lambda options: Learner(Spikes(_windows(options)), options.learning, shuffles_outcomes=True),
        needs_brain=True,
        learns=True,
    ),
}


@cache
def _plug_ins() -> dict[str, metadata.EntryPoint]:
    points = metadata.entry_points(group=ENTRY_POINTS)
    return {p.name: p for p in points if p.name not in BUILT_IN and PLUG_IN_NAME.fullmatch(p.name)}


def selector_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plug_ins())]


def kind_of(name: str) -> SelectorKind:
    """A plug-in is imported only when it is asked for, so a broken one stops nothing else."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if (point := _plug_ins().get(name)) is None:
        raise FlyorchError(
            f"This flyorch has no selector called {one_line(name)}. Upgrade it, or install that plug-in."
        )
    try:
        kind = point.load()
    except Exception as error:
        raise FlyorchError(
            f"The plug-in {name} cannot be imported ({one_line(repr(error))}). Repair it or install it again."
        ) from None
    if not isinstance(kind, SelectorKind):
        raise FlyorchError(f"The plug-in {name} points at {point.value}. Point it at a SelectorKind.")
    return replace(kind, create=partial(CheckedSelector, name, kind))


def needs_brain(names: Iterable[str]) -> bool:
    return any([kind_of(name).needs_brain for name in names])  # noqa: C419 - every name gets checked
