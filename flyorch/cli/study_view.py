"""Prints a study's results."""

import shlex
from pathlib import Path

from flyorch.cli.output import progress, tell
from flyorch.evidence.document import Table
from flyorch.studies.results import StudyResults
from flyorch.studies.tables import arms_table, brain_sentence, disturbance_sentence, seeds_sentence
from flyorch.studies.wording import brain_of, sentence
from flyorch.text import plain


def show_study(results: StudyResults, study_dir: Path, trouble: str | None, as_json: bool) -> None:
    facts = {
        "Brain": brain_of(results.brain),
        "Agent": results.backend.label,
        "Study": f"{results.status}; {results.attempts_ended:,} of {results.attempts_planned:,} attempts, "
        f"{results.calls_used:,} calls",
    }
    asked = [one for one in results.comparisons if one.question and not one.primary]
    folder = shlex.quote(str(study_dir))
    paragraphs = [
        "\n".join(f"{name:<9}{fact}" for name, fact in facts.items()),
        results.caveat,
        _columns(arms_table(results)) if results.seeds_analysed else None,
        disturbance_sentence(results),
        "\n".join(f"{one.question}\n  {sentence(one)}" for one in asked),
        f"Verdict: {results.verdict}" if results.finding else results.verdict,
        brain_sentence(results),
        seeds_sentence(results),
        f"Next: flyorch serve --study-dir {folder}, or flyorch report --study-dir {folder}"
        if results.status == "completed"
        else "Run the same command to go on.",
    ]
    said = "\n\n".join(filter(None, paragraphs))
    tell(as_json, said, **results.model_dump(mode="json"), study_dir=str(study_dir), message=trouble)
    if trouble:
        progress.print(f"Error: {plain(trouble)}")


def _columns(table: Table) -> str:
    lines = [list(map(str, line)) for line in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
