"""The selectors by the names that `--conditions`, `--selector` and `--arms` take."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from importlib import metadata

from flyneural import Brain, BrainError
from flyneural.labels import near_matches
from flyorch.errors import FlyorchError, InvalidSetting
from flyorch.selectors.controls import AlwaysFixSelector, OptimalSelector, RandomSelector, RuleSelector
from flyorch.selectors.kind import CheckedSelector, SelectorKind, SelectorOptions
from flyorch.selectors.learner import Learner
from flyorch.selectors.memory import Memory
from flyorch.selectors.mushroom import Synapses
from flyorch.selectors.neural import (
    BlindSelector,
    CenteredSelector,
    NeuralSelector,
    ShuffledRewardSelector,
    shuffled_brain,
)
from flyorch.selectors.reflex import BlindReflexSelector, ReflexSelector
from flyorch.selectors.selector import Selector
from flyorch.selectors.senses import Pixels, Spikes
from flyorch.selectors.situation_learner import SituationLearner, Table
from flyorch.selectors.windows import Windows
from flyorch.temperaments import temperament_named
from flyorch.text import one_line

ENTRY_POINTS = "flyorch.selectors"
PLUG_IN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")  # it becomes part of file names
SEEING, REFLEXES, MUSHROOM = ("eye", "readout"), ("reflexes",), ("mushroom body",)
OPTIMAL = "optimal"


def _windows(options: SelectorOptions, plastic: bool = False) -> Windows:
    assert options.brain, "a kind that needs a brain is given one"
    return Windows(options.brain, plastic and options.learning, options.threads, options.cache)


def _on_shuffled_wiring(options: SelectorOptions) -> SelectorOptions:
    return replace(options, brain=options.brain and shuffled_brain(options.brain, options.wiring_seed))


def _reflex(options: SelectorOptions, kind: type[ReflexSelector] = ReflexSelector) -> ReflexSelector:
    assert options.brain, "a kind that needs a brain is given one"
    if not (reflexes := options.reflexes or options.brain.reflexes):
        raise FlyorchError(f"The brain has no reflexes. {_cure(options.brain)}")
    return kind(options.brain, reflexes, options.threads)


def _mushroom(
    description: str, dopamine: bool = True, shuffled: bool = False, shuffles_rewards: bool = False
) -> SelectorKind:
    def create(options: SelectorOptions) -> SituationLearner:
        assert options.brain, "a kind that needs a brain is given one"
        if not (compartments := options.compartments or options.brain.compartments):
            raise FlyorchError(f"The brain has no mushroom body. {_cure(options.brain)}")
        synapses = Synapses(
            options.brain, compartments, options.wiring_seed, options.threads, dopamine, shuffled
        )
        return SituationLearner(synapses, options.learning, shuffles_rewards)

    return SelectorKind(description, create, needs_brain=True, brain_parts=MUSHROOM, learns=True)


def _optimal(options: SelectorOptions) -> OptimalSelector:
    require_agent([OPTIMAL], options.temperament is not None)
    return OptimalSelector(temperament_named(str(options.temperament)))


BUILT_IN = {
    "adaptive": SelectorKind(
        "the memory rule on, and memory kept between attempts",
        lambda options: NeuralSelector(_windows(options, plastic=True), keeps_memory=True),
        needs_brain=True,
        brain_parts=SEEING,
        learns=True,
    ),
    "frozen": SelectorKind(
        "no weight changes",
        lambda options: NeuralSelector(_windows(options)),
        needs_brain=True,
        brain_parts=SEEING,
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
        brain_parts=SEEING,
    ),
    "shuffled": SelectorKind(
        "the frozen brain with its wiring shuffled, degrees and signs kept",
        lambda options: NeuralSelector(_windows(_on_shuffled_wiring(options))),
        needs_brain=True,
        brain_parts=SEEING,
    ),
    "shuffled-reward": SelectorKind(
        "adaptive, but taught with the reward of a random earlier turn",
        lambda options: ShuffledRewardSelector(_windows(options, plastic=True), options.learning),
        needs_brain=True,
        brain_parts=SEEING,
        learns=True,
    ),
    "centered": SelectorKind(
        "the frozen brain, less its left-right bias on neutral frames",
        lambda options: CenteredSelector(_windows(options), _windows(options)),
        needs_brain=True,
        brain_parts=SEEING,
    ),
    "readout": SelectorKind(
        "a linear readout of the frozen brain's descending spike counts, learned from test results",
        lambda options: Learner(Spikes(_windows(options)), options.learning),
        needs_brain=True,
        brain_parts=SEEING,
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
        brain_parts=SEEING,
        learns=True,
    ),
    "reflex": SelectorKind(
        "the task's state stimulates the brain's senses, and the strongest reflex is the instruction",
        _reflex,
        needs_brain=True,
        brain_parts=REFLEXES,
    ),
    "reflex-shuffled": SelectorKind(
        "reflex with the wiring shuffled, degrees and signs kept",
        lambda options: _reflex(_on_shuffled_wiring(options)),
        needs_brain=True,
        brain_parts=REFLEXES,
    ),
    "reflex-blind": SelectorKind(
        "reflex on the stimulus of an ordinary first turn, whatever the task's state",
        lambda options: _reflex(options, BlindReflexSelector),
        needs_brain=True,
        brain_parts=REFLEXES,
    ),
    "mushroom": _mushroom("the mushroom body values each instruction, and learns by dopamine"),
    "mushroom-no-dopamine": _mushroom("mushroom with its dopamine neurons silenced", dopamine=False),
    "mushroom-shuffled-reward": _mushroom(
        "mushroom, taught with the result of a random earlier turn", shuffles_rewards=True
    ),
    "mushroom-shuffled": _mushroom(
        "mushroom with the wiring shuffled, degrees and signs kept", shuffled=True
    ),
    "table": SelectorKind(
        "mushroom's learner with a table in place of the brain",
        lambda options: SituationLearner(Table(), options.learning),
        learns=True,
    ),
    OPTIMAL: SelectorKind("the best policy against the synthetic agent, computed exactly", _optimal),
}


@cache
def _plug_ins() -> dict[str, metadata.EntryPoint]:
    points = metadata.entry_points(group=ENTRY_POINTS)
    return {p.name: p for p in points if p.name not in BUILT_IN and PLUG_IN_NAME.fullmatch(p.name)}


def selector_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plug_ins())]


def checked_names(names: object, keyword: str) -> list[str]:
    """Takes a list, or the command line's `A,B`."""
    listed = list(map(str, names)) if isinstance(names, list | tuple) else str(names).split(",")
    tidied = [name.strip().lower() for name in listed if name.strip()]
    known = all(name in BUILT_IN or name in _plug_ins() for name in tidied)
    if not tidied or len(set(tidied)) < len(tidied) or not known:
        choices = ", ".join(selector_names())
        raise InvalidSetting(
            keyword, f"{','.join(listed)!r} is not a list of different names out of {choices}."
        )
    return tidied


def kind_of(name: str) -> SelectorKind:
    """A plug-in is imported only when it is asked for, so a broken one stops nothing else."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    if (point := _plug_ins().get(name)) is None:
        raise FlyorchError(
            f"This flyorch has no selector called {one_line(name)}. {near_matches(name, selector_names())} "
            "If the name is right, upgrade flyorch or install that plug-in."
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


def needs_reflexes(names: Iterable[str]) -> bool:
    return any(name in BUILT_IN and BUILT_IN[name].brain_parts == REFLEXES for name in names)


def needs_mushroom(names: Iterable[str]) -> bool:
    return any(name in BUILT_IN and BUILT_IN[name].brain_parts == MUSHROOM for name in names)


def require_agent(names: Iterable[str], is_simulated: bool) -> None:
    if OPTIMAL in names and not is_simulated:
        raise FlyorchError(
            "Only the synthetic agent has a known best policy. Add --backend simulated, or leave out optimal."
        )


def missing_parts(name: str, brain: Brain) -> list[str]:
    lacks = [*brain.lacks, *(() if brain.compartments else MUSHROOM)]
    return [part for part in kind_of(name).brain_parts if part in lacks]


def require_parts(names: Iterable[str], brain: Brain) -> None:
    for name in names:
        if missing := missing_parts(name, brain):
            fitting = (other for other in ("reflex", "adaptive") if not missing_parts(other, brain))
            raise FlyorchError(
                f"The selector {name} needs the brain's {' and '.join(missing)}, which the profile of "
                f"{brain.info.name} did not give it. {_cure(brain)} Or choose {next(fitting, 'always-fix')}."
            )


def _cure(brain: Brain) -> str:
    command = {"standin": "prepare --standin", "malecns-v1.0": "prepare"}.get(brain.info.name)
    if command and not brain.notes:
        return f"`flyorch {command}`, with the same options as before, adds them and keeps its hash."
    return "Prepare it again, with cell types and a profile that has them, such as `--profile flywire`."


def create_selector(condition: str, options: SelectorOptions, memory: Memory | None = None) -> Selector:
    kind = kind_of(condition)
    selector = kind.create(options if kind.needs_brain else replace(options, brain=None))
    if memory and memory.selector == condition:
        brain = options.brain.info if kind.needs_brain and options.brain else None
        if brain and memory.brain_sha256 != brain.sha256:
            raise FlyorchError(
                f"The memory was learned on another brain ({one_line(str(memory.brain_sha256))[:12]}) than "
                f"the {brain.label} ({brain.sha256[:12]}). Give that brain's --data-dir."
            )
        restore_selector(selector, memory.checkpoint, "The memory")
    return selector


def restore_selector(selector: Selector, content: bytes, what: str) -> None:
    try:
        selector.restore(content)
    except (BrainError, FlyorchError) as error:
        raise FlyorchError(f"{what} cannot be restored. {error}") from None
