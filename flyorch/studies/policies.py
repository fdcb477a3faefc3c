"""What a lane's selector chooses once it is trained, and whether that depends on its input."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import reduce
from typing import NamedTuple

from flyorch.instructions import Instruction, Situation, Step
from flyorch.journal.run import RunReader
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.mushroom import SituationLearner, Synapses
from flyorch.selectors.probe import choices_of
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import Observation, OnBin, observation_in
from flyorch.studies.records import ChangedSynapses, StudyAttempt

MOST_SCORES = 4
# A journal holds a policy in this order, so the list may not change.
HISTORIES: dict[str, tuple[Step, ...]] = {
    "The first turn": (),
    "Investigate": ("investigated",),
    "Test": ("tested",),
    "Test, then Investigate": ("tested", "investigated"),
    "A Fix that mended some": ("gained",),
    "A Fix that did nothing": ("stalled",),
    "A Fix that did nothing, then Investigate": ("stalled", "investigated"),
    "A Fix that broke more": ("broke",),
    "A Fix that broke more, then Test": ("broke", "tested"),
}


class Policy(NamedTuple):
    probe_choices: list[Instruction]
    policy: list[Instruction] | None = None
    synapses: list[ChangedSynapses] | None = None


def shown_situations(allowed: int) -> dict[str, Situation]:
    first = Situation("start", "start", allowed)
    return {
        words: reduce(Situation.after, steps, first)
        for words, steps in HISTORIES.items()
        if len(steps) < allowed
    }


def policy_of(
    run: RunReader,
    options: SelectorOptions,
    memory: Memory | None,
    attempts: Sequence[StudyAttempt],
    allowed: int,
    on_bin: OnBin,
) -> Policy:
    """Try the selector of a lane's last run, frozen, on the first scored tasks' baselines.

    Each is shown before any instruction, and after each one that left the count as it was.
    """
    started = run.state.started
    selector = create_selector(started.conditions[0], replace(options, learning=False), memory)
    baselines = dict.fromkeys((one.baseline_passed, one.total) for one in attempts if one.phase == "scored")
    drawn = run.state.attempts[0].calls_allowed
    states = (
        Observation(
            passed, total, last, max(1, allowed - bool(last)), passed if last else None, calls_allowed=drawn
        )
        for passed, total in list(baselines)[:MOST_SCORES]
        for last in (None, *Instruction)
    )
    choices = list(choices_of(selector, states, options.wiring_seed, on_bin))
    if not isinstance(selector, SituationLearner):
        return Policy(choices)
    shown = (observation_in(at, *next(iter(baselines))) for at in shown_situations(allowed).values())
    policy = list(choices_of(selector, shown, options.wiring_seed, on_bin))
    changes = selector.values.body.changes_by_compartment() if isinstance(selector.values, Synapses) else []
    return Policy(choices, policy, [ChangedSynapses(**asdict(one)) for one in changes] or None)


def dependence(choices: Sequence[Instruction]) -> float:
    """Return the share that differ from the commonest, from 0 to 2/3."""
    return 1 - max(Counter(choices).values()) / len(choices) if choices else 0.0
