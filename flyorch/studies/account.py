"""The report of a study that people read."""

import shlex
from collections.abc import Iterator, Mapping

from flyorch.agents.registry import REPEATABLE
from flyorch.evidence.account import ARCHIVE
from flyorch.evidence.document import Block, Bullets, Command, Heading, Link, Table
from flyorch.evidence.methods import brain_methods, describe_selectors
from flyorch.runner.settings import CALLS_PER_ATTEMPT
from flyorch.selectors.registry import BUILT_IN
from flyorch.studies.design import Design
from flyorch.studies.directory import JOURNAL
from flyorch.studies.plan import Plan
from flyorch.studies.results import RESULTS, StudyResults
from flyorch.studies.tables import (
    arms_table,
    brain_sentence,
    comparisons_table,
    disturbance_sentence,
    learning_tables,
    seeds_sentence,
)
from flyorch.studies.wording import brain_of, sentence
from flyorch.text import counted

TITLE = "flyorch study: does the brain matter?"
FILES = {
    RESULTS: "Every figure, as JSON",
    "attempts.csv": "Every attempt, as CSV",
    JOURNAL: "The study's journal, with its plan",
    "CITATION.cff": "How to cite this study",
}


def account(
    results: StudyResults, plan: Plan, figures: Mapping[str, str], recorded: str | None
) -> list[Block]:
    """`figures` gives each caption by its figure's path. `recorded` names the attempt that can be played."""
    asked = [one for one in results.comparisons if one.question]
    blocks: list[Block | None] = [
        Heading(1, TITLE),
        results.caveat,
        *_repeating(results, plan),
        Heading(2, "Verdict"),
        results.verdict,
        brain_sentence(results),
        Table(["Question", "Answer"], [[one.question or "", sentence(one)] for one in asked])
        if asked
        else None,
        seeds_sentence(results),
        Heading(2, "Arms"),
        f"Brain: {brain_of(results.brain)}. Agent: {results.backend.label}. Status: {results.status}. "
        f"{counted(results.attempts_ended, 'attempt')} made {counted(results.calls_used, 'call')}. "
        "The table is of scored attempts, with 95% intervals.",
        arms_table(results),
        disturbance_sentence(results),
        Heading(2, "What was learned") if results.learning else None,
        *(block for described in learning_tables(results) for block in described),
        Heading(2, "Figures") if results.learning else None,
        *(Link(caption, path, is_image=True) for path, caption in figures.items()),
        Heading(2, "Comparisons") if results.comparisons else None,
        comparisons_table(results) if results.comparisons else None,
        Heading(2, "What this does not show"),
        Bullets(results.limits),
        Heading(2, "Methods"),
        " ".join(_design(results, plan)),
        " ".join(_analysis(plan)),
        Heading(2, "Check it"),
        Command("flyorch verify --study-dir ."),
        Bullets(
            [
                f"The plan's hash: {results.plan_sha256}",
                f"The journal's last hash: {results.journal_sha256}",
                *(Link(text, path) for path, text in FILES.items()),
                *_recording(recorded),
            ]
        ),
    ]
    return [block for block in blocks if block is not None]


def _recording(name: str | None) -> Iterator[Link]:
    if name:
        yield Link(f"Watch the first scored attempt, {name}", "player/index.html")
        yield Link("Its archive", ARCHIVE)


def _repeating(results: StudyResults, plan: Plan) -> Iterator[Block]:
    """Only where the journal holds all that the command needs."""
    if not plan.generated_tasks or plan.backend.name not in REPEATABLE or not set(plan.arms) <= set(BUILT_IN):
        return
    flags: dict[str, object] = {
        "--arms": ",".join(plan.arms),
        "--backend": plan.backend.temperament and plan.backend.name,
        "--model": plan.backend.temperament,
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
    revision = f" (revision {results.software.revision})" if results.software.revision else ""
    yield (
        f"flyorch {results.software.version}{revision} planned the study on {results.started[:10]}, and "
        "hashed the plan, with its comparisons, before any attempt ran."
    )
    yield f"The arms were {describe_selectors(plan.arms)}."
    source = "generated bugs in small programs" if plan.generated_tasks else "given tasks"
    yield (
        f"Each of the seeds {results.seeds[0]} to {results.seeds[-1]} drew "
        f"{counted(results.tasks, 'scored task')} from {source}, their order and the selectors' "
        "randomness, and every arm got the same."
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
        "same randomness, that got another choice than the commonest. It is 0% for an arm that ignores its "
        "input, and at most 67%."
    )
