"""A study's results, which are a pure function of its journal, and where an unfinished study stands."""

import shlex
from typing import Literal

from pydantic import Field

from flyorch.evidence.facts import Provenance, Published
from flyorch.journal.budget import COST_DIGITS
from flyorch.journal.chain import Frozen
from flyorch.journal.endings import Ending
from flyorch.runner.ledger import BudgetShare
from flyorch.studies.comparisons import (
    ArmComparison,
    ArmResult,
    StudyFinding,
    compare,
    seed_means,
    seeds_for,
    summarise_arm,
)
from flyorch.studies.journal import StudyReader, StudyStatus
from flyorch.studies.learning import Learning, learning_of
from flyorch.studies.records import StudyAttempt
from flyorch.studies.wording import caveat, limits_of, sentence

RESULTS = "study.json"
EFFECTS = (0.02, 0.05, 0.1, 0.25)
PROVENANCE: dict[str, Provenance] = {
    "solved": "measured",
    "arms": "derived",
    "comparisons": "derived",
    "input_dependence": "simulation_predicted",
}


class SeedsNeeded(Frozen):
    calls_saved: float
    seeds: int | None = Field(description="Null where the seeds so far do not vary.")


class StudyResults(Published):
    """These are the results of a flyorch study."""

    format: Literal[1] = 1
    status: StudyStatus
    finding: StudyFinding | None = Field(
        description="Of the primary comparison. Null until the study has ended."
    )
    verdict: str
    caveat: str | None
    limits: list[str]
    plan_sha256: str
    seeds: list[int]
    seeds_analysed: list[int]
    tasks: int
    train_tasks: int
    share: BudgetShare
    attempts_planned: int
    attempts_ended: int = Field(description="In lanes that have ended.")
    calls_used: int
    tokens: int | None = Field(description="Null, like the cost, where unknown or until the study has ended.")
    cost: float | None
    tasks_left_out: int = Field(
        description="Scored tasks that one selector's disturbed attempt took from all."
    )
    training_disturbed: int
    arms: list[ArmResult]
    comparisons: list[ArmComparison]
    seeds_needed: list[SeedsNeeded] = Field(description="For the primary comparison, with 80% power.")
    learning: Learning | None = None


def all_attempts(study: StudyReader) -> list[StudyAttempt]:
    """List them in the plan's order, whichever ended first."""
    return [one for name in study.lanes if name in study.ended for one in study.ended[name].attempts]


def results_of(study: StudyReader, status: StudyStatus) -> StudyResults:
    """Nothing is compared before the end: stopping at a good moment would inflate the error rate."""
    plan, attempts = study.plan, all_attempts(study)
    allowed, disturbed = plan.share.calls, [one for one in attempts if one.disturbed]
    left_out = {(one.seed, one.position) for one in disturbed if one.phase == "scored"}
    scored: dict[str, dict[int, list[StudyAttempt]]] = {arm: {} for arm in plan.arms}
    for one in attempts:
        if one.phase == "scored" and (one.seed, one.position) not in left_out:
            scored[one.arm].setdefault(one.seed, []).append(one)
    seeds = [draw.seed for draw in plan.draws if all(draw.seed in by_seed for by_seed in scored.values())]
    kept = {arm: [scored[arm][seed] for seed in seeds] for arm in plan.arms}
    means = {arm: seed_means(kept[arm], allowed) for arm in plan.arms}
    pairs = plan.comparisons if status == "completed" and seeds else []
    comparisons = compare(means, pairs, plan.alpha, plan.effect, allowed)
    lanes = {arm: [study.ended[f"{arm}.{seed}"] for seed in seeds] for arm in plan.arms}
    tokens, costs = [one.tokens for one in attempts], [one.cost for one in attempts]
    return StudyResults(
        status=status,
        finding=comparisons[0].calls.finding if comparisons else None,
        verdict=_verdict(comparisons, attempts, status, len(plan.arms)),
        caveat=caveat(plan),
        limits=list(limits_of(plan)),
        started=study.planned.time,
        plan_sha256=study.planned.plan_sha256,
        journal_sha256=study.chain.head,
        software=study.planned.software,
        brain=plan.brain,
        backend=plan.backend,
        seeds=[draw.seed for draw in plan.draws],
        seeds_analysed=seeds,
        tasks=len(plan.draws[0].scored),
        train_tasks=len(plan.draws[0].training),
        share=plan.share,
        attempts_planned=plan.attempts(),
        attempts_ended=len(attempts),
        calls_used=sum(one.calls for one in attempts),
        tokens=None if None in tokens or status != "completed" else sum(filter(None, tokens)),
        cost=None if None in costs or status != "completed" else round(sum(filter(None, costs)), COST_DIGITS),
        tasks_left_out=len(left_out),
        training_disturbed=sum(one.phase == "training" for one in disturbed),
        arms=[summarise_arm(arm, kept[arm], lanes[arm], allowed) for arm in plan.arms],
        comparisons=comparisons,
        seeds_needed=[
            SeedsNeeded(calls_saved=effect, seeds=seeds_for(effect, means[first], means[second], plan.alpha))
            for first, second in pairs[:1]
            for effect in sorted({*EFFECTS, plan.effect})
        ],
        provenance=PROVENANCE,
        learning=learning_of(plan, lanes, means if pairs else None),
    )


def _verdict(
    comparisons: list[ArmComparison], attempts: list[StudyAttempt], status: StudyStatus, arms: int
) -> str:
    if comparisons:
        solved = any(one.status == "success" for one in attempts if one.phase == "scored")
        return sentence(comparisons[0]) + ("" if solved else " No selector solved any task.")
    if status != "completed":
        return "No verdict yet: selectors are compared only when the whole plan has run."
    if arms == 1:
        return "No verdict: one selector has nothing to be compared with."
    return "No verdict: every scored task was disturbed for some selector."


def with_open_calls(results: StudyResults, study: StudyReader) -> StudyResults:
    """Lanes that have not ended have made calls too."""
    begun = sum(entry.calls for entry in study.ledger.entries().values())
    return results.model_copy(update={"calls_used": max(results.calls_used, begun)})


def standing_of(study: StudyReader, place: str) -> tuple[StudyStatus, Ending | None]:
    """`place` is the study's folder, as the reader would name it."""
    status, note = study.status(), study.directory.note
    if status == "running":
        wait = note.read("waiting")
        return status, Ending(wait) if wait else None
    if status == "completed":
        return status, Ending("Every planned attempt has run.", next_command(status, place))
    trouble = note.read("paused")
    ending = Ending(trouble or "The study was interrupted.", next_command(status, place))
    return "paused" if trouble else status, ending


def next_command(status: StudyStatus, place: str) -> str:
    return f"flyorch {'report' if status == 'completed' else 'study'} --study-dir {shlex.quote(place)}"
