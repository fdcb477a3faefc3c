"""The selectors by the names that `--conditions`, `--selector` and `--arms` take."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from flyneural import Brain, BrainError
from flyneural.labels import near_matches
from flyorch.errors import FlyorchError, InvalidSetting
from flyorch.instructions import BestPolicy
from flyorch.plug_ins import load_plug_in, with_plug_ins
from flyorch.selectors.brainless import AlwaysFix, AtRandom, ByRule, Optimal
from flyorch.selectors.checked import CheckedSelector
from flyorch.selectors.controls import blind, control, shuffled, with_earlier_rewards
from flyorch.selectors.kind import Parts, SelectorKind, SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.mushroom import SituationLearner, Synapses, Table
from flyorch.selectors.reflex import ReflexSelector, in_work
from flyorch.selectors.seeing.frame import plain_sight
from flyorch.selectors.seeing.learner import Learner
from flyorch.selectors.seeing.neural import CenteredSelector, NeuralSelector
from flyorch.selectors.seeing.windows import Windows
from flyorch.selectors.selector import Observation, Selector
from flyorch.text import one_line

ENTRY_POINTS = "flyorch.selectors"
SEEING, REFLEXES, MUSHROOM = ("eye", "readout"), ("reflexes",), ("mushroom body",)
DEFAULT, OPTIMAL = "reflex", "optimal"


def _windows(options: SelectorOptions, plastic: bool = False) -> Windows:
    return Windows(options.wired_brain(), plastic and options.learning, options.threads, options.cache)


def _seeing(
    description: str, create: Callable[[SelectorOptions], Selector], learns: bool = False
) -> SelectorKind:
    return SelectorKind(description, create, needs_brain=True, learns=learns, brain_parts=SEEING, sees=True)


_REFLEX = SelectorKind(
    "the task's state stimulates the brain's senses, and the strongest reflex is the instruction",
    ReflexSelector,
    needs_brain=True,
    brain_parts=REFLEXES,
)
_MUSHROOM = SelectorKind(
    "the mushroom body values each instruction, and learns by dopamine",
    lambda options: SituationLearner(Synapses(options), options.learning, options.shuffles_rewards),
    needs_brain=True,
    learns=True,
    brain_parts=MUSHROOM,
)
_FROZEN = _seeing("no weight changes", lambda options: NeuralSelector(_windows(options)))
_ADAPTIVE = _seeing(
    "the memory rule on, and memory kept between attempts",
    lambda options: NeuralSelector(_windows(options, plastic=True), keeps_memory=True),
    learns=True,
)
_READOUT = _seeing(
    "a linear readout of the frozen brain's descending spike counts, learned from test results",
    lambda options: Learner(_windows(options), options.learning, options.shuffles_rewards),
    learns=True,
)
BUILT_IN = {
    DEFAULT: _REFLEX,
    "reflex-shuffled": shuffled(_REFLEX, "reflex"),
    # No stimulus at all would be a control that cannot win.
    "reflex-blind": blind(
        _REFLEX,
        "reflex on the stimulus of an ordinary first turn, whatever the task's state",
        Observation(1, 2),
    ),
    "mushroom": _MUSHROOM,
    "mushroom-no-dopamine": control(_MUSHROOM, "mushroom with its dopamine neurons silenced", dopamine=False),
    "mushroom-shuffled-reward": control(
        _MUSHROOM, "mushroom, taught with the result of a random earlier turn", shuffles_rewards=True
    ),
    "mushroom-shuffled": shuffled(_MUSHROOM, "mushroom"),
    "table": SelectorKind(
        "mushroom's learner with a table in place of the brain",
        lambda options: SituationLearner(Table(), options.learning),
        learns=True,
    ),
    "random": SelectorKind("a seeded uniform draw, with no brain", lambda _: AtRandom()),
    "always-fix": SelectorKind("Fix in every turn, with no brain", lambda _: AlwaysFix()),
    "rule": SelectorKind(
        "Fix, but Investigate after a Fix that mended nothing, with no brain",
        lambda _: ByRule(),
    ),
    OPTIMAL: SelectorKind(
        "the best policy against the synthetic agent, computed exactly",
        lambda options: Optimal(options.best_policy),
    ),
    "adaptive": _ADAPTIVE,
    "frozen": _FROZEN,
    "blind": blind(_FROZEN, "the frozen brain on a constant grey frame", plain_sight(128)),
    "shuffled": shuffled(_FROZEN, "frozen"),
    "shuffled-reward": with_earlier_rewards(
        _ADAPTIVE, "adaptive, but taught with the reward of a random earlier turn"
    ),
    "centered": _seeing(
        "the frozen brain, less its left-right bias on neutral frames",
        lambda options: CenteredSelector(_windows(options), _windows(options)),
    ),
    "readout": _READOUT,
    "readout-shuffled-reward": control(
        _READOUT, "readout, with the results shuffled among its remembered turns", shuffles_rewards=True
    ),
    "pixels": SelectorKind(
        "readout's learner on the frame itself, with no brain",
        lambda options: Learner(None, options.learning),
        learns=True,
        sees=True,
    ),
}


def selector_names() -> list[str]:
    return with_plug_ins(BUILT_IN, ENTRY_POINTS)


def checked_names(names: object, keyword: str) -> list[str]:
    """Return the selectors' names from a list, or from the command line's `A,B`."""
    listed = list(map(str, names)) if isinstance(names, list | tuple) else str(names).split(",")
    tidied = [name.strip().lower() for name in listed if name.strip()]
    known = all(name in BUILT_IN or name in selector_names() for name in tidied)
    if not tidied or len(set(tidied)) < len(tidied) or not known:
        choices = ", ".join(selector_names())
        raise InvalidSetting(
            keyword, f"{','.join(listed)!r} is not a list of different names out of {choices}."
        )
    return tidied


def kind_of(name: str) -> SelectorKind:
    if name in BUILT_IN:
        return BUILT_IN[name]
    if (kind := load_plug_in(ENTRY_POINTS, name, SelectorKind)) is None:
        raise FlyorchError(
            f"This flyorch has no selector called {one_line(name)}. {near_matches(name, selector_names())} "
            "If the name is right, upgrade flyorch or install that plug-in."
        )
    return replace(kind, create=partial(CheckedSelector, name, kind), sees=True)


def needs_brain(names: Iterable[str]) -> bool:
    return any([kind_of(name).needs_brain for name in names])  # noqa: C419 - every name gets checked


def needs_part(names: Iterable[str], parts: tuple[str, ...]) -> bool:
    """Whether a built-in selector among these needs just those parts of a brain."""
    return any(name in BUILT_IN and BUILT_IN[name].brain_parts == parts for name in names)


def parts_for(names: Sequence[str], brain: Brain | None, is_work: bool = False) -> Parts:
    reflexes = brain.reflexes if brain and needs_part(names, REFLEXES) else None
    return Parts(
        in_work(reflexes) if reflexes and is_work else reflexes,
        brain.compartments if brain and needs_part(names, MUSHROOM) else None,
    )


def require_best_policy(names: Iterable[str], policy: BestPolicy | None) -> None:
    if OPTIMAL in names:
        Optimal(policy)  # which refuses an agent that has none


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
    if command and not brain.reflexes:
        return f"`flyorch {command}`, with the same options as before, adds them and keeps its hash."
    return "Prepare it again, with cell types and a profile that has them, such as `--profile flywire`."


def create_selector(name: str, options: SelectorOptions, memory: Memory | None = None) -> Selector:
    """Give the selector the brain's own parts, unless the options hold those that a run has pinned."""
    kind = kind_of(name)
    if options.brain and not any(options.parts):
        require_parts([name], options.brain)
        options = replace(options, parts=parts_for([name], options.brain, options.is_work))
    selector = kind.create(options if kind.needs_brain else replace(options, brain=None))
    if memory and memory.selector == name:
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
