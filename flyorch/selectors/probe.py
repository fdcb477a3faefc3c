"""Tries a selector on made-up states of a task, to see whether the state reaches its choice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from flyorch.instructions import Instruction
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.mushroom import SituationLearner, Synapses
from flyorch.selectors.registry import BUILT_IN, DEFAULT, MUSHROOM, create_selector, missing_parts, needs_part
from flyorch.selectors.seeing.learner import Learner
from flyorch.selectors.selector import USUAL_CALLS, USUAL_TESTS, Observation, OnBin, Selector, ignore_bin
from flyorch.text import counted

LEAST_REACH = 10  # with fewer, a value has too few steps to be learned
RECOMMENDED = (DEFAULT, "adaptive")


@dataclass(frozen=True)
class Hearing:
    selector: str
    hears: bool
    choices: list[Instruction]
    detail: str


def choices_of(
    selector: Selector, states: Iterable[Observation], seed: int = 0, on_bin: OnBin = ignore_bin
) -> Iterator[Instruction]:
    """Show the selector each state from the same start."""
    for state in states:
        selector.begin_attempt(seed)
        yield selector.decide(state, on_bin).instruction


def task_states(total: int = USUAL_TESTS) -> list[Observation]:
    """List states that a run can meet, the most unlike first."""
    few, most, second = total // 5, total - 1, USUAL_CALLS - 1
    states = [
        Observation(few, total),
        Observation(few, total, Instruction.FIX, second, few),
        Observation(few, total, Instruction.INVESTIGATE, second, few),
        Observation(0, total, Instruction.FIX, second, most),
        Observation(most, total, Instruction.FIX, second, few),
        Observation(few, total, Instruction.TEST, second - 1, few),
        Observation(most, total, Instruction.FIX, 1, most),
        *(Observation(passed, total) for passed in (0, total // 2, most)),
    ]
    return list(dict.fromkeys(states))


def work_states(total: int = USUAL_TESTS) -> list[Observation]:
    """List states that work can meet, with one for each reflex first."""
    first, *others = task_states(total)
    stuck = replace(others[0], history=("stalled", "stalled"))
    return [first, stuck, Observation(total - 1, total, wants="proof"), *others[1:]]


def hearing_of(
    name: str, options: SelectorOptions, total: int = USUAL_TESTS, thorough: bool = False
) -> Hearing:
    """Try a built-in selector that needs a brain. Unless `thorough`, stop once it has passed."""
    assert options.brain
    if missing := missing_parts(name, options.brain):
        return Hearing(name, False, [], f"the brain has no {' and no '.join(missing)}")
    selector = create_selector(name, replace(options, learning=False))
    if isinstance(selector, SituationLearner) and isinstance(selector.values, Synapses):
        reach = selector.values.body.reach
        detail = f"a code's synapses can move its outputs by {counted(round(reach), 'spike')}"
        return Hearing(name, reach >= LEAST_REACH, [], detail)
    choices: set[Instruction] = set()
    features: set[bytes] = set()
    tried = 0
    for choice in choices_of(selector, (work_states if options.is_work else task_states)(total)):
        choices.add(choice)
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


def warn_if_input_is_ignored(name: str, options: SelectorOptions, total: int = USUAL_TESTS) -> str | None:
    """Return a warning if a built-in selector would waste calls on this brain.

    A control is meant to lack something, and a plug-in's decisions may have effects or costs.
    """
    if name not in BUILT_IN or not BUILT_IN[name].needs_brain or BUILT_IN[name].is_control:
        return None
    found = hearing_of(name, options, total)
    if not found.hears:
        problem = (
            "cannot learn"
            if needs_part([name], MUSHROOM)
            else "gives the same choice whatever the task's state"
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
