"""Writes a study's report. As a program, it writes the study's schemas into the folder given."""

import csv
import io
import sys
from pathlib import Path

from flyorch.evidence.citation import citation
from flyorch.evidence.document import to_html, to_markdown
from flyorch.evidence.report import Player, recording, write_export
from flyorch.evidence.schemas import encode_schema, line_schema
from flyorch.evidence.spreadsheet import safe_cell
from flyorch.studies.account import TITLE, account
from flyorch.studies.directory import JOURNAL
from flyorch.studies.figures import figures
from flyorch.studies.journal import StudyReader
from flyorch.studies.records import STUDY_RECORDS, StudyAttempt
from flyorch.studies.results import RESULTS, StudyResults, all_attempts, results_of
from flyorch.studies.wording import brain_of


def write_study_report(study_dir: Path, output_dir: Path, with_source: bool, player: Player) -> list[Path]:
    """All but the one recording is made from the study's journal, which holds nothing private."""
    study = StudyReader(study_dir)
    results, attempts = results_of(study, study.status()), all_attempts(study)
    # Chosen by the plan, not by how it went.
    arm = study.plan.comparisons[0][0] if study.plan.comparisons else study.plan.arms[0]
    first = next((one.name for one in attempts if one.arm == arm and one.phase == "scored"), None)
    recorded = first if first and study.directory.unit(first).is_dir() else None
    drawn = list(figures(results))
    blocks = account(results, study.plan, {figure.path: figure.caption for figure in drawn}, recorded)
    files = {
        RESULTS: results.model_dump_json(indent=1).encode() + b"\n",
        "study.md": to_markdown(blocks).encode(),
        "index.html": to_html(TITLE, blocks).encode(),
        "attempts.csv": _attempts_csv(results, attempts),
        "CITATION.cff": citation(results, TITLE).encode(),
        JOURNAL: study.directory.journal.read_bytes()[: study.chain.offset],
        **{figure.path: figure.svg for figure in drawn},
        **{f"schemas/{name}": content for name, content in schema_files().items()},
    }
    if recorded:
        with recording(study.directory.unit(recorded), with_source, player) as (_, played):
            files |= played
    return write_export(output_dir, files)


def _attempts_csv(results: StudyResults, attempts: list[StudyAttempt]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["brain", "backend", *StudyAttempt.model_fields])
    for attempt in attempts:
        cells = dict(attempt) | {"instructions": " ".join(attempt.instructions)}
        writer.writerow(map(safe_cell, [brain_of(results.brain), results.backend.label, *cells.values()]))
    return text.getvalue().encode()


def schema_files() -> dict[str, bytes]:
    return {
        "study.schema.json": encode_schema(StudyResults.model_json_schema(mode="serialization")),
        "study-journal.schema.json": encode_schema(line_schema(STUDY_RECORDS, "study's journal")),
    }


if __name__ == "__main__":
    for name, content in schema_files().items():
        Path(sys.argv[1], name).write_bytes(content)
