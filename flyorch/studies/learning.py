"""What the learners of situations came to: their policies beside the best one, and their synapses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from pydantic import Field

from flyneural.intervals import Interval
from flyorch.agents.registry import best_policy_against
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen
from flyorch.selectors.registry import OPTIMAL
from flyorch.studies.comparisons import SeedMeans
from flyorch.studies.plan import Plan
from flyorch.studies.policies import shown_situations
from flyorch.studies.records import ChangedSynapses, LaneEnded
from flyorch.studies.statistics import share_closed

BASELINE = "always-fix"


class GapClosed(Frozen):
    arm: str
    share: float = Field(description="Of the difference in calls between always-fix and optimal.")
    interval: Interval | None
    most_training_turns: int = Field(description="In any seed.")


class PolicyRow(Frozen):
    situation: str
    best: list[Instruction] = Field(
        description="Several if they tie, and none unless the agent is synthetic."
    )
    choices: dict[str, dict[Instruction, int]] = Field(description="By selector, how many seeds chose each.")


class Learning(Frozen):
    gaps: list[GapClosed]
    policy: list[PolicyRow]
    synapses: dict[str, list[ChangedSynapses]] = Field(description="By selector, the means over its seeds.")


def learning_of(
    plan: Plan, lanes: Mapping[str, Sequence[LaneEnded]], means: Mapping[str, SeedMeans] | None
) -> Learning | None:
    """`lanes` has each selector's lanes by seed. `means` is given only once selectors may be compared."""
    learning = Learning(
        gaps=list(_gaps(lanes, means)) if means else [],
        policy=list(_policy(plan, lanes)),
        synapses={
            arm: list(map(_mean, zip(*found, strict=True)))
            for arm, own in lanes.items()
            if (found := [lane.synapses for lane in own if lane.synapses])
        },
    )
    return learning if learning.gaps or learning.policy else None


def _gaps(lanes: Mapping[str, Sequence[LaneEnded]], means: Mapping[str, SeedMeans]) -> Iterator[GapClosed]:
    if not {BASELINE, OPTIMAL} <= means.keys():
        return
    best = means[OPTIMAL].calls
    if (gap := means[BASELINE].calls - best).mean() <= 0:
        return
    for arm in (arm for arm in means if arm not in (BASELINE, OPTIMAL)):
        share, interval = share_closed(means[arm].calls - best, gap)
        turns = (sum(one.calls for one in lane.attempts if one.phase == "training") for lane in lanes[arm])
        yield GapClosed(arm=arm, share=share, interval=interval, most_training_turns=max(turns))


def _policy(plan: Plan, lanes: Mapping[str, Sequence[LaneEnded]]) -> Iterator[PolicyRow]:
    policies = {arm: [lane.policy for lane in own if lane.policy] for arm, own in lanes.items()}
    if not any(policies.values()):
        return
    best_policy = best_policy_against(plan.backend.name, plan.backend.model)
    for row, (words, situation) in enumerate(shown_situations(plan.share.calls).items()):
        made = {arm: Counter(policy[row] for policy in own) for arm, own in policies.items() if own}
        yield PolicyRow(
            situation=words,
            best=best_policy(situation).instructions if best_policy else [],
            choices={arm: {one: count[one] for one in Instruction} for arm, count in made.items()},
        )


def _mean(seeds: Sequence[ChangedSynapses]) -> ChangedSynapses:
    figures = ("connections", "weakened", "strengthened", "mean_change")
    return seeds[0].model_copy(update={name: fmean(getattr(one, name) for one in seeds) for name in figures})
