"""What a lane's selector chooses once it is trained, and what the learners came to over all seeds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import reduce
from statistics import fmean

from pydantic import Field

from flyneural.intervals import Interval
from flyorch.agents.registry import best_policy_against
from flyorch.instructions import Instruction, Situation, Step
from flyorch.journal.chain import Frozen
from flyorch.journal.run import RunReader
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import Memory
from flyorch.selectors.mushroom import SituationLearner, Synapses
from flyorch.selectors.probe import choices_of
from flyorch.selectors.registry import OPTIMAL, create_selector
from flyorch.selectors.selector import Observation, OnBin, observation_in
from flyorch.studies.comparisons import SeedMeans
from flyorch.studies.journal import ChangedSynapses, LaneEnded, Policy, StudyAttempt
from flyorch.studies.plan import Plan
from flyorch.studies.statistics import share_closed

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
BASELINE = "always-fix"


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
        Observation(passed, total, last, max(1, allowed - bool(last)), last and passed, calls_allowed=drawn)
        for passed, total in list(baselines)[:MOST_SCORES]
        for last in (None, *Instruction)
    )
    choices = list(choices_of(selector, states, options.wiring_seed, on_bin))
    if not isinstance(selector, SituationLearner):
        return Policy(probe_choices=choices, policy=None, synapses=None)
    shown = (observation_in(at, *next(iter(baselines))) for at in shown_situations(allowed).values())
    policy = list(choices_of(selector, shown, options.wiring_seed, on_bin))
    changes = selector.values.body.changes_by_compartment() if isinstance(selector.values, Synapses) else []
    synapses = [ChangedSynapses(**asdict(one)) for one in changes]
    return Policy(probe_choices=choices, policy=policy, synapses=synapses or None)


class GapClosed(Frozen):
    arm: str
    share: float = Field(description="This is a share of the gap in calls from always-fix to optimal.")
    interval: Interval | None
    most_training_turns: int = Field(description="No seed trained for more turns than this.")


class PolicyRow(Frozen):
    situation: str
    best: list[Instruction] = Field(description="These tie for best, if the agent is synthetic.")
    choices: dict[str, dict[Instruction, int]] = Field(description="This counts the seeds for each choice.")


class Learning(Frozen):
    gaps: list[GapClosed]
    policy: list[PolicyRow]
    synapses: dict[str, list[ChangedSynapses]] = Field(
        description="These are each selector's means over its seeds."
    )


def learning_of(
    plan: Plan, lanes: Mapping[str, Sequence[LaneEnded]], means: Mapping[str, SeedMeans] | None
) -> Learning | None:
    """Sum up each selector's `lanes`. `means` is given only once selectors may be compared."""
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
