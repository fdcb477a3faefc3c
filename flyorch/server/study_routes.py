"""The routes under /api/study. They only read."""

import threading
from pathlib import Path

from starlette.routing import Route

from flyorch.journal.endings import Ending
from flyorch.journal.summary import brain_label
from flyorch.server.catalog import STUDY_PREFIX
from flyorch.server.outcomes import message_of, place_of
from flyorch.server.routing import Refusal, get
from flyorch.server.views import StatusView, Tone, View
from flyorch.studies.journal import StudyAttempt, StudyReader
from flyorch.studies.results import StudyResults, results_of, sentence, standing_of, with_open_lanes
from flyorch.studies.tables import brain_sentence, disturbance_sentence, seeds_sentence


class StudyAnswer(View):
    question: str
    answer: str
    finding: str


class StudyView(View):
    results: StudyResults
    status: StatusView
    brain: str
    answers: list[StudyAnswer]
    notes: list[str]


class StudyAttemptView(View):
    attempt: StudyAttempt
    run: str | None
    """This is the run's name at /recording, if the study still has its runs."""


class StudySeedView(View):
    """This has the attempts of one seed's lanes that have ended."""

    attempts: list[StudyAttemptView]


def study_routes(path: Path) -> list[Route]:
    study, one_reader = StudyReader(path), threading.Lock()
    latest: dict[tuple[str, str], StudyResults] = {}

    def overview() -> StudyView:
        with one_reader:
            status, ending = standing_of(study, place_of(path))
            if (key := (status, study.chain.head)) not in latest:
                latest.clear()
                latest[key] = results_of(study, status)
            results = with_open_lanes(latest[key], study)
        answers = [
            StudyAnswer.of(one, answer=sentence(one), finding=one.calls.finding)
            for one in results.comparisons
            if one.question and not one.primary
        ]
        notes = (brain_sentence(results), seeds_sentence(results), disturbance_sentence(results))
        return StudyView(
            status=_status(results, ending),
            results=results,
            brain=brain_label(results.brain),
            answers=answers,
            notes=[note for note in notes if note],
        )

    def attempts_of(seed: str) -> StudySeedView:
        with one_reader:
            lanes = [name for name, lane in study.catch_up().lanes.items() if str(lane.draw.seed) == seed]
            attempts = [one for name in lanes if name in study.ended for one in study.ended[name].attempts]
        if not lanes:
            raise Refusal(404, "The study has no such seed. Choose one from the list.")
        here = study.directory.runs.is_dir()
        views = [
            StudyAttemptView(attempt=one, run=STUDY_PREFIX + one.name if here else None) for one in attempts
        ]
        return StudySeedView(attempts=views)

    return [get("/api/study", overview), get("/api/study/seeds/{seed}", attempts_of)]


def _status(results: StudyResults, ending: Ending | None) -> StatusView:
    outcome = results.status.capitalize()
    tone: Tone = "caution"
    if results.status == "running":
        outcome, tone = ("Waiting", "caution") if ending else ("Live", "lively")
    elif results.status == "completed":
        is_solved = any(arm.solved for arm in results.arms)
        outcome, tone = (outcome, "good") if is_solved else (f"{outcome}: nothing solved", "bad")
    return StatusView(
        status=results.status,
        outcome=outcome,
        tone=tone,
        message=message_of(ending) if ending else None,
    )
