"""Asks whether a choice depends on the input, by showing one selector many inputs from the same start."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from flyorch.instructions import Instruction
from flyorch.journal.run import RunReader
from flyorch.selectors.frame import draw_frame
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import Observation, OnBin
from flyorch.studies.records import StudyAttempt

MOST_SCORES = 4


def probe(
    run: RunReader,
    options: SelectorOptions,
    memory: Memory | None,
    attempts: Sequence[StudyAttempt],
    allowed: int,
    on_bin: OnBin,
) -> list[Instruction]:
    """Tries the selector of a lane's last run, frozen, on the first scored tasks' baselines.

    Each is shown before any instruction, and after each one that left the count as it was.
    """
    started = run.state.started
    selector = create_selector(started.conditions[0], replace(options, learning=False), memory)
    baselines = dict.fromkeys((one.baseline_passed, one.total) for one in attempts if one.phase == "scored")
    choices = []
    for passed, total in list(baselines)[:MOST_SCORES]:
        for last in (None, *Instruction):
            calls_left = max(1, allowed - (last is not None))
            frame = draw_frame(
                passed,
                total,
                last,
                calls_left,
                run.state.attempts[0].calls_allowed,
                started.setup.frame_version,
            )
            observation = Observation(frame, passed, total, last, calls_left, passed if last else None)
            selector.begin_attempt(options.wiring_seed)
            choices.append(selector.decide(observation, on_bin).instruction)
    return choices


def dependence(choices: Sequence[Instruction]) -> float:
    """The share that differ from the commonest: 0 where the input changes nothing, and at most 2/3."""
    return 1 - max(Counter(choices).values()) / len(choices) if choices else 0.0
