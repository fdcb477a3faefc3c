"""What one selector's attempts come to."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from pydantic import Field

from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.studies.comparisons import SeedMeans
from flyorch.studies.policies import dependence
from flyorch.studies.records import LaneEnded, StudyAttempt
from flyorch.studies.statistics import Interval, mean_interval, rate_interval

CURVE_POINTS = 6

BySeed = Sequence[Sequence[StudyAttempt]]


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
    endings: dict[str, int] = Field(default_factory=dict, description="Attempts by their status.")
    success_rate: float | None = None
    success_interval: Interval | None = None
    mean_calls: float | None = Field(None, description="An unsolved attempt counts as all its allowed calls.")
    calls_interval: Interval | None = None
    calls_by_seed: list[float] = Field(default_factory=list)
    solved_by_call: list[float] = Field(
        default_factory=list, description="The share, by call 1, 2 and so on."
    )
    choices: dict[Instruction, int] = Field(default_factory=dict)
    input_dependence: float | None = Field(
        None, description="The share of probe inputs that it answers with another than its commonest choice."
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
        input_dependence=fmean(dependence(lane.probe_choices) for lane in lanes),
        learning_curve=_curve(lanes, allowed),
    )


def _curve(lanes: Sequence[LaneEnded], allowed: int) -> list[CurvePoint]:
    training = [[one for one in lane.attempts if one.phase == "training"] for lane in lanes]
    points = []
    for block in np.array_split(np.arange(len(training[0])), CURVE_POINTS):
        kept = [[seed[place] for place in block if not seed[place].disturbed] for seed in training]
        if len(calls := seed_means(list(filter(None, kept)), allowed).calls):
            points.append(
                CurvePoint(
                    first_position=block[0] + 1,
                    last_position=block[-1] + 1,
                    mean_calls=calls.mean(),
                    interval=mean_interval(calls, 1, allowed),
                )
            )
    return points
