"""What each selector's attempts come to, and how two selectors compare, seed by seed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, Self

import numpy as np
from pydantic import Field

from flyneural.intervals import Interval
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.studies.journal import LaneEnded, StudyAttempt
from flyorch.studies.plan import QUESTIONS, Pair
from flyorch.studies.statistics import (
    Paired,
    Values,
    corrected,
    mean_interval,
    paired,
    rate_interval,
    saving,
    seeds_needed,
    within,
)

CURVE_POINTS = 6

BySeed = Sequence[Sequence[StudyAttempt]]


StudyFinding = Literal["better", "worse", "no_difference_shown"]


@dataclass(frozen=True)
class SeedMeans:
    """These are one selector's means over each seed's scored attempts."""

    calls: Values
    success: Values


class CurvePoint(Frozen):
    """This sums up a block of training attempts, in which the learner also explores."""

    first_position: int
    last_position: int
    mean_calls: float
    interval: Interval | None


class ArmResult(Frozen):
    """All but the learning curve is about scored attempts. Figures are null until a seed has ended."""

    name: str
    attempts: int
    solved: int
    endings: dict[str, int] = Field(
        default_factory=dict, description="This counts the attempts by their status."
    )
    success_rate: float | None = None
    success_interval: Interval | None = None
    mean_calls: float | None = Field(None, description="An unsolved attempt counts as all its allowed calls.")
    calls_interval: Interval | None = None
    calls_by_seed: list[float] = Field(default_factory=list)
    solved_by_call: list[float] = Field(
        default_factory=list, description="These shares are for call 1, 2 and so on."
    )
    choices: dict[Instruction, int] = Field(default_factory=dict)
    input_dependence: float | None = Field(
        None, description="This share of the inputs tried got another choice than the commonest."
    )
    learning_curve: list[CurvePoint] = Field(default_factory=list)


def calls_to_success(attempt: StudyAttempt, allowed: int) -> int:
    """Count a failure as all that was allowed, as the restricted mean of survival analysis does."""
    return min(attempt.calls, allowed) if attempt.status == "success" else allowed


def seed_means(scored: BySeed, allowed: int) -> SeedMeans:
    return SeedMeans(
        np.array([fmean(calls_to_success(one, allowed) for one in seed) for seed in scored]),
        np.array([fmean(one.status == "success" for one in seed) for seed in scored]),
    )


def summarise_arm(name: str, scored: BySeed, lanes: Sequence[LaneEnded], allowed: int) -> ArmResult:
    attempts = [one for seed in scored for one in seed]
    if not attempts:
        return ArmResult(name=name, attempts=0, solved=0)
    means, solved = seed_means(scored, allowed), sum(one.status == "success" for one in attempts)
    made = Counter(instruction for one in attempts for instruction in one.instructions)
    return ArmResult(
        name=name,
        attempts=len(attempts),
        solved=solved,
        endings=dict(sorted(Counter(one.status for one in attempts).items())),
        success_rate=means.success.mean(),
        success_interval=rate_interval(means.success, solved, len(attempts)),
        mean_calls=means.calls.mean(),
        calls_interval=mean_interval(means.calls, 1, allowed),
        calls_by_seed=list(means.calls),
        solved_by_call=[
            fmean(fmean(one.status == "success" and one.calls <= call for one in seed) for seed in scored)
            for call in range(1, allowed + 1)
        ],
        choices={instruction: made[instruction] for instruction in Instruction},
        input_dependence=fmean(_dependence(lane.probe_choices) for lane in lanes),
        learning_curve=list(_curve(lanes, allowed)),
    )


def _dependence(choices: Sequence[Instruction]) -> float:
    """Return the share of choices that differ from the commonest, from 0 to 2/3."""
    return 1 - max(Counter(choices).values()) / len(choices) if choices else 0.0


def _curve(lanes: Sequence[LaneEnded], allowed: int) -> Iterator[CurvePoint]:
    training = [[one for one in lane.attempts if one.phase == "training"] for lane in lanes]
    for block in np.array_split(np.arange(len(training[0])), CURVE_POINTS):
        kept = [[seed[place] for place in block if not seed[place].disturbed] for seed in training]
        if len(calls := seed_means(list(filter(None, kept)), allowed).calls):
            yield CurvePoint(
                first_position=block[0] + 1,
                last_position=block[-1] + 1,
                mean_calls=calls.mean(),
                interval=mean_interval(calls, 1, allowed),
            )


class ArmDifference(Frozen):
    """The difference is the first selector's figure less the second's."""

    difference: float
    interval: Interval | None = Field(description="This is at 95%, uncorrected, and null if no seed differs.")
    effect_size: float | None = Field(
        description="This is Cohen's d of the paired differences, if they vary."
    )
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
    calls_saved: float = Field(description="This is a share of the second selector's mean calls.")
    calls_saved_interval: Interval | None
    seeds_needed: int | None = Field(description="So many would find the plan's effect with 80% power.")

    def bounded(self, allowed: int) -> Self:
        """Keep the differences' intervals to what attempts of so many calls can differ by."""
        reaches = {"calls": (self.calls, allowed - 1.0), "success_rate": (self.success_rate, 1.0)}
        update = {
            name: test.model_copy(update={"interval": within(test.interval, -reach, reach)})
            for name, (test, reach) in reaches.items()
        }
        return self.model_copy(update=update)


def compare(
    arms: Mapping[str, SeedMeans], pairs: Sequence[Pair], alpha: float, effect: float, allowed: int
) -> Iterator[ArmComparison]:
    """Test every pair at the joint error rate `alpha`. The first pair's calls are the primary test."""
    tests = [
        (paired(arms[first].calls, arms[second].calls), paired(arms[first].success, arms[second].success))
        for first, second in pairs
    ]
    p_values = np.reshape(corrected([test.p_value for both in tests for test in both]), (-1, 2))
    for number, ((first, second), (calls, success)) in enumerate(zip(pairs, tests, strict=True)):
        saved, saved_interval = saving(arms[first].calls, arms[second].calls, allowed)
        yield ArmComparison(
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
        ).bounded(allowed)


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
