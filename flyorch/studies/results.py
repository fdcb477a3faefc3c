"""A study's results and verdict, which follow from its journal alone, and where a study stands."""

import shlex
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from flyorch.agents.registry import stand_in_named
from flyorch.evidence.facts import Provenance, Published
from flyorch.evidence.methods import limits_of_setup
from flyorch.journal.budget import COST_DIGITS
from flyorch.journal.chain import Frozen
from flyorch.journal.endings import Ending
from flyorch.journal.run import RunReader
from flyorch.runner.ledger import BudgetShare
from flyorch.studies.comparisons import (
    ArmComparison,
    ArmDifference,
    ArmResult,
    StudyFinding,
    compare,
    seed_means,
    seeds_for,
    summarise_arm,
)
from flyorch.studies.journal import StudyAttempt, StudyReader, StudyStatus
from flyorch.studies.learning import Learning, learning_of
from flyorch.studies.plan import Plan
from flyorch.text import counted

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
    seeds: int | None = Field(description="This is null if the seeds so far do not vary.")


class StudyResults(Published):
    """These are the results of a flyorch study."""

    format: Literal[1] = 1
    status: StudyStatus
    finding: StudyFinding | None = Field(description="The primary comparison gives this at the end.")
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
    attempts_ended: int
    calls_used: int
    tokens: int | None = Field(description="This and the cost are null if unknown, and until the end.")
    cost: float | None
    tasks_left_out: int = Field(description="A disturbed attempt takes its scored task from every selector.")
    training_disturbed: int
    arms: list[ArmResult]
    comparisons: list[ArmComparison]
    seeds_needed: list[SeedsNeeded] = Field(description="These give the primary comparison 80% power.")
    learning: Learning | None = None


def all_attempts(study: StudyReader) -> list[StudyAttempt]:
    """List the ended attempts in the plan's order, whichever ended first."""
    return [one for name in study.lanes if name in study.ended for one in study.ended[name].attempts]


def results_of(study: StudyReader, status: StudyStatus) -> StudyResults:
    """Compare nothing before the end, as stopping at a good moment would inflate the error rate."""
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
    comparisons = list(compare(means, pairs, plan.alpha, plan.effect, allowed))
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


def with_open_lanes(results: StudyResults, study: StudyReader) -> StudyResults:
    """Also count the attempts and calls of the lanes that have begun and not ended."""
    attempts, calls = results.attempts_ended, results.calls_used
    for name in {
        folder.name for folder in study.directory.runs.glob("*")
    } & study.lanes.keys() - study.ended.keys():
        # The ledger has each run that has stopped. The last may only have paused, and one may follow it.
        entry, units = study.ledger.read(name), [unit for unit, _ in study.lanes[name].units()]
        attempts, calls = attempts + max(0, entry.runs - 1), calls + entry.calls
        for place in range(max(0, entry.runs - 1), min(entry.runs + 1, len(units))):
            if (run := RunReader(study.directory.unit(units[place].name)).catch_up()).exists:
                attempts += run.state.ended
                calls += run.state.spent.calls if place == entry.runs else 0
    return results.model_copy(update={"attempts_ended": attempts, "calls_used": calls})


def standing_of(study: StudyReader, place: str) -> tuple[StudyStatus, Ending | None]:
    """Return the status, and what to do next. `place` is the study's folder, as the user would name it."""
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


def p_value(test: ArmDifference) -> str:
    return "<0.001" if test.corrected_p_value < 0.001 else f"{test.corrected_p_value:.3f}"


def sentence(comparison: ArmComparison) -> str:
    first, second, calls = comparison.first, comparison.second, comparison.calls
    saved, interval = comparison.calls_saved, comparison.calls_saved_interval
    way = "fewer"
    if saved < 0:
        saved, interval, way = -saved, interval and (-interval[1], -interval[0]), "more"
    reach = f"95% interval {interval[0]:z.1%} to {interval[1]:z.1%}; " if interval else ""
    if not interval and comparison.seeds > 1:
        reach = "the same in every seed; "
    basis = f"{reach}corrected p {p_value(calls)}; {counted(comparison.seeds, 'seed')}"
    if calls.effect_size is None and not calls.difference:
        said = f"No difference shown: {first} and {second} needed the same calls in every seed."
    elif calls.finding == "no_difference_shown":
        said = f"No difference shown: {first} used {saved:.1%} {way} calls than {second} ({basis})."
    else:
        said = f"{first} needed {saved:.1%} {way} calls than {second} ({basis})."
    if (solving := comparison.success_rate).finding != "no_difference_shown":
        leader = first if solving.finding == "better" else second
        said = said.replace("No difference shown", "No difference shown in calls")
        said += f" The success rate of {leader} was {100 * abs(solving.difference):.1f} points higher."
    return said


def caveat(plan: Plan) -> str | None:
    """Say what a reader must know before any figure."""
    stand_ins = {}
    if plan.brain and plan.brain.synthetic:
        stand_ins[f"the {plan.brain.label}"] = "flies"
    if agent := stand_in_named(plan.backend.name):
        stand_ins[agent] = "language models"
    if not stand_ins:
        return None
    return (
        f"This study used {' and '.join(stand_ins)}, so it tests the method and says nothing about "
        f"{' or '.join(stand_ins.values())}."
    )


def limits_of(plan: Plan) -> Iterator[str]:
    if plan.brain and plan.brain.name == "standin":
        yield (
            "The synthetic stand-in's wiring was designed, and so were the choices that it leads to. "
            "That a selector on it beats or trails another is a fact about that design, not a finding."
        )
    yield from limits_of_setup(plan.brain, plan.arms)
    if "mushroom-shuffled" in plan.arms:
        yield (
            "Shuffling the whole wiring takes the mushroom body apart. To beat that shows that its "
            "compartments are needed, and not that it matters which Kenyon cell meets which output."
        )
    yield "No difference shown is not proof of none. The interval says which differences remain possible."
    if plan.generated_tasks:
        yield "Seeds draw new bugs in the same twelve small programs, so the result is about such tasks."
    else:
        yield "Every seed draws from the same few tasks, so the result is about those tasks alone."
    if plan.share.calls == 1:
        yield "Each attempt had one call, so only the success rates can differ."
    if plan.learners and not plan.draws[0].training:
        yield "The learners were scored untrained."
    yield "The plan's hash detects a change of plan. It cannot show that no other study was run and dropped."
