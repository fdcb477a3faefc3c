"""Compares selectors, seed by seed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from flyorch.journal.chain import Frozen
from flyorch.studies.plan import QUESTIONS, Pair
from flyorch.studies.statistics import Interval, Paired, Values, corrected, paired, saving, seeds_needed

StudyFinding = Literal["better", "worse", "no_difference_shown"]


@dataclass(frozen=True)
class SeedMeans:
    """These are one selector's means over each seed's scored attempts."""

    calls: Values
    success: Values


class ArmDifference(Frozen):
    """The difference is the first selector's figure less the second's."""

    difference: float
    interval: Interval | None = Field(description="95%, uncorrected. Null where the seeds do not vary.")
    effect_size: float | None = Field(description="Cohen's d of the paired differences, if they vary.")
    p_value: float
    corrected_p_value: float
    finding: StudyFinding


class ArmComparison(Frozen):
    first: str
    second: str
    primary: bool
    question: str | None
    seeds: int
    calls: ArmDifference
    success_rate: ArmDifference
    calls_saved: float = Field(description="As a share of the second selector's mean calls.")
    calls_saved_interval: Interval | None
    seeds_needed: int | None = Field(description="To find the plan's effect on calls, with 80% power.")


def compare(
    arms: Mapping[str, SeedMeans], pairs: Sequence[Pair], alpha: float, effect: float, allowed: int
) -> list[ArmComparison]:
    """Calls in the first pair are the primary test. All tests together hold the error rate `alpha`."""
    tests = [
        (paired(arms[first].calls, arms[second].calls), paired(arms[first].success, arms[second].success))
        for first, second in pairs
    ]
    p_values = np.reshape(corrected([test.p_value for both in tests for test in both]), (-1, 2))
    comparisons = []
    for number, ((first, second), (calls, success)) in enumerate(zip(pairs, tests, strict=True)):
        saved, saved_interval = saving(arms[first].calls, arms[second].calls, allowed)
        comparisons.append(
            ArmComparison(
                first=first,
                second=second,
                primary=number == 0,
                question=QUESTIONS.get((first, second)),
                seeds=len(arms[first].calls),
                calls=_difference(calls, p_values[number, 0], alpha, -1),
                success_rate=_difference(success, p_values[number, 1], alpha, 1),
                calls_saved=saved,
                calls_saved_interval=saved_interval,
                seeds_needed=seeds_for(effect, arms[first], arms[second], alpha),
            )
        )
    return comparisons


def seeds_for(effect: float, first: SeedMeans, second: SeedMeans, alpha: float) -> int | None:
    """Count the seeds for a new study whose primary comparison, with half of `alpha`, is this pair."""
    deviation = paired(first.calls, second.calls).deviation
    return seeds_needed(effect * float(second.calls.mean()), deviation, alpha / 2)


def _difference(test: Paired, corrected_p_value: float, alpha: float, better_sign: int) -> ArmDifference:
    finding: StudyFinding = "better" if test.difference * better_sign > 0 else "worse"
    return ArmDifference(
        difference=test.difference,
        interval=test.interval,
        effect_size=test.difference / test.deviation if test.deviation else None,
        p_value=test.p_value,
        corrected_p_value=corrected_p_value,
        finding=finding if corrected_p_value < alpha else "no_difference_shown",
    )
