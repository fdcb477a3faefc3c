"""Prints a study's plan, its progress and its results."""

import shlex
from pathlib import Path

from flyorch.cli.output import progress, tell
from flyorch.evidence.document import Table
from flyorch.journal.summary import brain_label
from flyorch.studies.journal import StudyReader
from flyorch.studies.open_study import outlook_of
from flyorch.studies.results import StudyResults, next_command, results_of, sentence, with_open_lanes
from flyorch.studies.tables import brain_sentence, seeds_sentence, selector_blocks
from flyorch.text import counted, in_columns, plain


def announce(study: StudyReader, sandbox: bool | None) -> None:
    plan = study.plan
    progress.print(
        f"Plan {study.planned.plan_sha256[:16]} in {shlex.quote(str(study.directory.path))}: "
        f"{counted(len(plan.arms), 'selector')}, {counted(len(plan.draws), 'seed')}, "
        f"{counted(plan.attempts(), 'attempt')} of at most {plan.share} each."
    )
    for first, second in plan.comparisons[:1]:
        progress.print(f"Primary comparison: calls to success, {first} against {second}.")
    for line in outlook_of(study, sandbox):
        progress.print(line)


def show_study(study: StudyReader, study_dir: Path, trouble: str | None, as_json: bool) -> StudyResults:
    complete = study.is_complete
    results = results_of(study, "completed" if complete else "paused" if trouble else "interrupted")
    results = with_open_lanes(results, study)
    facts = {
        "Brain": brain_label(results.brain),
        "Agent": results.backend.label,
        "Study": f"{results.status}; {results.attempts_ended:,} of {results.attempts_planned:,} attempts, "
        f"{results.calls_used:,} calls",
    }
    asked = [one for one in results.comparisons if one.question and not one.primary]
    folder, command = shlex.quote(str(study_dir)), next_command(results.status, str(study_dir))
    paragraphs = [
        "\n".join(f"{name:<9}{fact}" for name, fact in facts.items()),
        results.caveat,
        *selector_blocks(results),
        "\n".join(f"{one.question}\n  {sentence(one)}" for one in asked),
        f"Verdict: {results.verdict}" if results.finding else results.verdict,
        brain_sentence(results),
        seeds_sentence(results),
        f"Next: flyorch serve --study-dir {folder}, or {command}"
        if results.status == "completed"
        else f"Run the same command to go on, or `{command}`.",
    ]
    texts = (in_columns([one.header, *one.rows]) if isinstance(one, Table) else one for one in paragraphs)
    said = "\n\n".join(filter(None, texts))
    tell(as_json, said, **results.model_dump(mode="json"), study_dir=str(study_dir), message=trouble)
    if trouble:
        progress.print(f"Error: {plain(trouble)}")
    return results
