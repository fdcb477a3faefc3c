"""Runs a study in the terminal, and turns how it ended into an exit code."""

import shlex
import signal
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

import typer

from flyneural.connectome.progress import Progress
from flyorch.cli.output import progress
from flyorch.cli.progress_bars import progress_bars
from flyorch.cli.run_options import NO_SUCCESS, SIGNALLED
from flyorch.cli.running import serve_beside, stay
from flyorch.runner.stops import Interrupted, Interruption
from flyorch.studies.conducting import OnProgress, conduct
from flyorch.studies.journal import StudyReader
from flyorch.studies.ledger import Ledger
from flyorch.studies.opening import open_study
from flyorch.studies.orders import Options
from flyorch.studies.workers import open_workers, require_dask
from flyorch.text import counted

LINES_OF_PROGRESS = 10


def study_and_exit(
    study_dir: Path,
    given: Mapping[str, object],
    count: int | None,
    scheduler: str | None,
    options: Options,
    serve: bool,
    port: int | None,
    as_json: bool,
) -> NoReturn:
    if count or scheduler:
        require_dask()
    interruption, trouble = Interruption(), None
    with ExitStack() as stack:
        try:
            with interruption.listening(), open_study(study_dir, given, interruption) as study:
                _announce(study)
                address = serve_beside(stack, study_dir, port, "study") if serve else None
                if len(study.ended) < len(study.lanes):
                    with open_workers(count, scheduler) as workers, progress_bars() as bars:
                        trouble = conduct(study, workers, options, interruption, _reporter(study, bars))
        except Interrupted:
            progress.print("Interrupted before anything was sent.")
            raise typer.Exit(SIGNALLED + (interruption.signal or signal.SIGINT)) from None

        # Not at the top: each local worker imports this module, and has no use for SciPy.
        from flyorch.cli.study_view import show_study
        from flyorch.studies.results import results_of

        complete = len(study.ended) == len(study.lanes)
        results = results_of(study, "completed" if complete else "paused" if trouble else "interrupted")
        begun = Ledger(study.directory.ledger).entries()
        calls = max(results.calls_used, sum(entry.calls for entry in begun))
        show_study(results.model_copy(update={"calls_used": calls}), study_dir, trouble, as_json)
        if address and not as_json and not interruption.is_set():
            stay(address)
    if not complete:
        raise typer.Exit(1 if trouble else SIGNALLED + (interruption.signal or signal.SIGINT))
    raise typer.Exit(0 if any(arm.solved for arm in results.arms) else NO_SUCCESS)


def _announce(study: StudyReader) -> None:
    plan = study.plan
    progress.print(
        f"Plan {study.planned.plan_sha256[:16]} in {shlex.quote(str(study.directory.path))}: "
        f"{counted(len(plan.arms), 'arm')}, {counted(len(plan.draws), 'seed')}, "
        f"{counted(plan.attempts(), 'attempt')} of at most {plan.share} each."
    )
    for first, second in plan.comparisons[:1]:
        progress.print(f"Primary comparison: calls to success, {first} against {second}.")


def _reporter(study: StudyReader, bars: Progress) -> OnProgress:
    total, told, had_workers = study.plan.attempts(), 0, True

    def report(done: int, places: int) -> None:
        nonlocal told, had_workers
        if had_workers and not places:
            progress.print("The scheduler has no workers. Waiting for one.")
        had_workers = bool(places)
        bars.update(f"Running {counted(total, 'attempt')}", done, total)
        if not progress.is_terminal and (step := LINES_OF_PROGRESS * done // total) > told:
            told = step
            progress.print(f"{done:,} of {total:,}")

    return report
