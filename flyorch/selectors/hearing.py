"""Does a task's state reach a selector's choice on this brain? Found by trying states, each from rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flyorch.instructions import Instruction
from flyorch.selectors.frame import draw_frame
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.learner import Learner
from flyorch.selectors.mushroom import Synapses
from flyorch.selectors.registry import BUILT_IN, create_selector, missing_parts, needs_mushroom
from flyorch.selectors.selector import Observation
from flyorch.selectors.situation_learner import SituationLearner
from flyorch.text import counted

TESTS = CALLS = 5  # as in the built-in task
LEAST_REACH = 10  # with fewer, a value has too few steps to be learned
RECOMMENDED = ("reflex", "adaptive")


@dataclass(frozen=True)
class Hearing:
    selector: str
    hears: bool
    choices: list[Instruction]
    detail: str


def task_states(total: int = TESTS) -> Iterator[Observation]:
    """States that a run can meet, the most unlike first."""
    few, most = total // 5, total - 1
    fix, investigate, test = Instruction.FIX, Instruction.INVESTIGATE, Instruction.TEST
    states = [
        (few, None, None, CALLS),
        (few, few, fix, CALLS - 1),
        (few, few, investigate, CALLS - 1),
        (0, most, fix, CALLS - 1),
        (most, few, fix, CALLS - 1),
        (few, few, test, CALLS - 2),
        (most, most, fix, 1),
        *((passed, None, None, CALLS) for passed in (0, total // 2, most)),
    ]
    for passed, previous, last, calls_left in dict.fromkeys(states):
        frame = draw_frame(passed, total, last, calls_left, CALLS)
        yield Observation(frame, passed, total, last, calls_left, previous)


def hearing_of(name: str, options: SelectorOptions, total: int = TESTS, thorough: bool = False) -> Hearing:
    """Of a built-in selector that needs a brain. Unless `thorough`, it stops once the selector has passed."""
    assert options.brain
    if missing := missing_parts(name, options.brain):
        return Hearing(name, False, [], f"the brain has no {' and no '.join(missing)}")
    selector = create_selector(name, replace(options, learning=False))
    if isinstance(selector, SituationLearner) and isinstance(selector.values, Synapses):
        reach = selector.values.body.reach
        return Hearing(
            name,
            reach >= LEAST_REACH,
            [],
            f"a code's synapses can move its outputs by {counted(round(reach), 'spike')}",
        )
    choices: set[Instruction] = set()
    features: set[bytes] = set()
    tried = 0
    for observation in task_states(total):
        selector.begin_attempt(0)
        choices.add(selector.decide(observation, lambda spike_bin: None).instruction)
        if isinstance(selector, Learner):
            features.add(selector.features.tobytes())
        tried += 1
        if not thorough and (len(features) > 1 or (len(choices) > 1 and Instruction.FIX in choices)):
            break
    if features:  # what a learner chooses depends on its training, so what counts is what it has to go by
        hears = len(features) > 1
        detail = f"{'different' if hears else 'the same'} descending spikes in {tried} task states"
        return Hearing(name, hears, [], detail)
    made = [instruction for instruction in Instruction if instruction in choices]
    listed = ", ".join(instruction.label for instruction in made)
    detail = f"{listed} in {tried} task states" if made[1:] else f"{listed} in all {tried} task states tried"
    return Hearing(name, len(made) > 1, made, detail)


def deafness_warning(name: str, options: SelectorOptions, total: int) -> str | None:
    """A plug-in is not tried, as deciding may have effects or costs of its own."""
    if name not in BUILT_IN or not BUILT_IN[name].needs_brain:
        return None
    found = hearing_of(name, options, total)
    if not found.hears:
        problem = (
            "cannot learn" if needs_mushroom([name]) else "gives the same choice whatever the task's state"
        )
    elif found.choices and Instruction.FIX not in found.choices:
        problem = "never picks Fix"
    else:
        return None
    others = (hearing_of(other, options, total) for other in RECOMMENDED if other != name)
    better = next((one.selector for one in others if one.hears and Instruction.FIX in one.choices), None)
    advice = f"`--conditions {better}` follows the state on this brain."
    if better is None:
        advice = (
            "`--conditions rule` follows it with no brain, and `--profile flywire` gives FlyWire reflexes."
        )
    return f"On this brain, {name} {problem} ({found.detail}), so it may waste calls. {advice}"
