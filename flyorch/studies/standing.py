"""Where a study stands and what to do next, for the terminal and the page alike."""

import shlex

from flyorch.journal.endings import Ending
from flyorch.studies.journal import StudyReader, StudyStatus
from flyorch.studies.results import StudyResults

NO_WORKERS = "The scheduler has no workers. Waiting for one."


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
