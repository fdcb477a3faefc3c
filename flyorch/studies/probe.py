"""Asks whether a choice depends on the input, by showing one selector many inputs from the same start."""

from collections import Counter
from collections.abc import Sequence

from flyorch.instructions import Instruction
from flyorch.runner.settings import CALLS_PER_ATTEMPT
from flyorch.selectors.frame import draw_frame
from flyorch.selectors.selector import Observation, OnBin, Selector
from flyorch.studies.records import StudyAttempt

MOST_SCORES = 4


def probe(
    selector: Selector, attempts: Sequence[StudyAttempt], seed: int, allowed: int, on_bin: OnBin
) -> list[Instruction]:
    """The inputs are the first scored tasks' baselines, before any instruction and after each one."""
    baselines = dict.fromkeys((one.baseline_passed, one.total) for one in attempts if one.phase == "scored")
    choices = []
    for passed, total in list(baselines)[:MOST_SCORES]:
        for last in (None, *Instruction):
            calls_left = max(1, allowed - (last is not None))
            frame = draw_frame(passed, total, last, calls_left, CALLS_PER_ATTEMPT)
            selector.begin_attempt(seed)
            choices.append(
                selector.decide(Observation(frame, passed, total, last, calls_left), on_bin).instruction
            )
    return choices


def dependence(choices: Sequence[Instruction]) -> float:
    """The share that differ from the commonest: 0 where the input changes nothing, and at most 2/3."""
    return 1 - max(Counter(choices).values()) / len(choices) if choices else 0.0
