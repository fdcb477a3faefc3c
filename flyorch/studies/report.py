"""Writes a study's report. As a program, it writes the schemas of runs, queues and studies into a folder."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from flyorch.agents.registry import LOCAL, stand_in_named
from flyorch.evidence import schemas
from flyorch.evidence.document import Block, Command, Heading, Link, Table
from flyorch.evidence.methods import brain_methods, describe_selectors, describe_software
from flyorch.evidence.outline import ARCHIVE, PLAYER, Outline, to_csv, write_export
from flyorch.evidence.report import Player, recording
from flyorch.journal.directory import STUDY_JOURNAL
from flyorch.journal.summary import brain_label
from flyorch.queues.evidence import schema_files as queue_schema_files
from flyorch.runner.settings import CALLS_PER_ATTEMPT
from flyorch.selectors.registry import BUILT_IN
from flyorch.studies import tables
from flyorch.studies.design import Design
from flyorch.studies.figures import charts_of
from flyorch.studies.journal import STUDY_LOG, StudyAttempt, StudyReader
from flyorch.studies.plan import Plan
from flyorch.studies.results import StudyResults, all_attempts, results_of, sentence
from flyorch.text import counted


def write_study_report(study_dir: Path, output_dir: Path, with_source: bool, player: Player) -> list[Path]:
    """Make all but the one recording from the study's journal, which holds nothing private."""
    study = StudyReader(study_dir)
    results, attempts, plan = results_of(study, study.status()), all_attempts(study), study.plan
    arm = plan.comparisons[0][0] if plan.comparisons else plan.arms[0]  # by the plan, not by how it went
    first = next((one.name for one in attempts if one.arm == arm and one.phase == "scored"), None)
    played, notes = dict[str, bytes](), list[Link]()
    if first and study.directory.unit(first).is_dir():
        with recording(study.directory.unit(first), with_source, player) as (_, played):
            notes = [Link(f"Watch the first scored attempt, {first}", PLAYER), Link("Its archive", ARCHIVE)]
    journal = study.directory.journal.read_bytes()[: study.chain.offset]
    compared: list[Block] = [Heading(2, "Comparisons"), tables.comparisons_table(results)]
    outline = Outline(
        name="study",
        title="flyorch study: does the brain matter?",
        facts=results,
        result=[results.caveat, *_verdict(results)],
        limits=results.limits,
        charts=charts_of(results),
        methods=[" ".join(_design(results, plan)), " ".join(_analysis(plan))],
        details=[*_repeating(results, plan), *(compared if results.comparisons else [])],
        verify_flags="--study-dir .",
        notes=[f"The plan's hash: {results.plan_sha256}", *notes],
        attached={
            "attempts.csv": ("Every attempt, as CSV", _attempts_csv(results, attempts)),
            STUDY_JOURNAL: ("The journal, with its plan", journal),
        },
    )
    return write_export(output_dir, outline.files() | schema_files() | played)


def schema_files() -> dict[str, bytes]:
    return schemas.files_for("study", StudyResults, "study-journal", STUDY_LOG)


def _attempts_csv(results: StudyResults, attempts: list[StudyAttempt]) -> bytes:
    labels = brain_label(results.brain), results.backend.label
    rows = ((dict(one) | {"instructions": " ".join(one.instructions)}).values() for one in attempts)
    return to_csv([["brain", "backend", *StudyAttempt.model_fields], *([*labels, *row] for row in rows)])


def _verdict(results: StudyResults) -> Iterator[Block | None]:
    yield from (Heading(2, "Verdict"), results.verdict, tables.brain_sentence(results))
    if asked := [[one.question, sentence(one)] for one in results.comparisons if one.question]:
        yield Table(["Question", "Answer"], asked)
    yield from (tables.seeds_sentence(results), Heading(2, "Selectors"))
    yield (
        f"Brain: {brain_label(results.brain)}. Agent: {results.backend.label}. Status: {results.status}. "
        f"{counted(results.attempts_ended, 'attempt')} made {counted(results.calls_used, 'call')}. "
        "The table is of scored attempts, with 95% intervals."
    )
    yield from tables.selector_blocks(results)


def _repeating(results: StudyResults, plan: Plan) -> Iterator[Block]:
    """Give the command that repeats the study, if the journal holds all that it needs."""
    if not (plan.generated_tasks and stand_in_named(plan.backend.name) and set(plan.arms) <= set(BUILT_IN)):
        return
    flags: dict[str, object] = {
        "--arms": ",".join(plan.arms),
        "--backend": plan.backend.name != LOCAL and plan.backend.name,
        "--model": plan.backend.model,
        "--primary": plan.comparisons and ",".join(plan.comparisons[0]),
        "--seeds": len(results.seeds),
        "--first-seed": results.seeds[0] != 1 and str(results.seeds[0]),
        "--tasks": results.tasks,
        "--train-tasks": plan.learners and str(results.train_tasks),
        "--effect": 100 * plan.effect != Design().effect and f"{100 * plan.effect:g}",
        "--calls-per-attempt": plan.share.calls > CALLS_PER_ATTEMPT and plan.share.calls,
        "--max-calls": plan.share.calls < CALLS_PER_ATTEMPT and plan.share.calls * plan.attempts(),
    }
    words = [str(word) for flag, value in flags.items() if value for word in (flag, value)]
    command = shlex.join(["flyorch", "study", *words])
    if plan.brain:
        yield "This repeats it on MaleCNS, after a download of 1.1 GB:"
        yield Command(
            f"flyorch prepare --data-dir malecns && {command} --data-dir malecns --study-dir runs/malecns"
        )
    else:
        yield "This repeats it:"
        yield Command(command)


def _design(results: StudyResults, plan: Plan) -> Iterator[str]:
    yield (
        f"{describe_software(results.software)} planned the study on {results.started[:10]}, and "
        "hashed the plan, with its comparisons, before any attempt ran."
    )
    yield f"The selectors were {describe_selectors(plan.arms)}."
    source = "generated bugs in small programs" if plan.generated_tasks else "given tasks"
    yield (
        f"Each of the seeds {results.seeds[0]} to {results.seeds[-1]} drew "
        f"{counted(results.tasks, 'scored task')} from {source}, their order and the selectors' "
        "randomness, and every selector got the same."
    )
    if results.train_tasks:
        yield (
            f"In each seed the learners ({', '.join(plan.learners)}) started afresh, trained on "
            f"{counted(results.train_tasks, 'task')} from other programs, and were then scored frozen."
        )
    yield f"Each attempt was a run with {results.backend.label}, of at most {plan.share}."
    yield from brain_methods(plan.brain, plan.arms)


def _analysis(plan: Plan) -> Iterator[str]:
    yield (
        f"Calls to success is a restricted mean: an unsolved attempt counts as {plan.share.calls} calls. "
        "The unit of analysis is the seed. Intervals are 95% t intervals over the seeds' means, uncorrected; "
        "a success rate's is widened to Wilson's where that is wider, and a saving's is Fieller's. "
        "Tests are paired t tests, or sign tests where every seed differs alike, and d is the mean paired "
        "difference in calls over its standard deviation."
    )
    yield (
        f"The p values of all {2 * len(plan.comparisons)} tests are corrected together by Holm's method, "
        f"with half of the {plan.alpha:.0%} error rate given to the primary comparison's calls."
    )
    yield (
        "Dependence on input is the share of up to 16 inputs, each shown from the same start and with the "
        "same randomness, that got another choice than the commonest. It is 0% for a selector that "
        "ignores its input, and at most 67%."
    )


if __name__ == "__main__":
    for name, content in (schemas.schema_files() | schema_files() | queue_schema_files()).items():
        Path(sys.argv[1], Path(name).name).write_bytes(content)
