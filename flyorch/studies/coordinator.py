"""Hands a study's lanes to workers, and journals each one that ends."""

import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress

from flyneural.places import default_data_dir
from flyneural.progress import OnProgress
from flyorch.runner.provenance import this_software
from flyorch.runner.stops import Interruption
from flyorch.studies.journal import StudyWriter
from flyorch.studies.lane import run_lane
from flyorch.studies.plan import Lane
from flyorch.studies.records import LaneEnded
from flyorch.studies.workers import CALL_GRACE_SECONDS, Halted, Options, Order, Presence, Workers
from flyorch.text import one_line

POLL_SECONDS = 0.02
LOOK_AROUND_SECONDS = 1.0
PATIENCE_SECONDS = CALL_GRACE_SECONDS + 10  # for workers to stop; one that takes longer stops by itself
NO_WORKERS = "The scheduler has no workers. Waiting for one."
# Why a worker would stop when nobody has asked it to.
UNSEEN_LOCK = "A worker cannot see the study's lock. Put --study-dir on a shared disk that supports flock."

Job = Future[LaneEnded | Halted]


def conduct(
    study: StudyWriter,
    workers: Workers,
    options: Options,
    interruption: Interruption,
    on_progress: OnProgress,
    say: Callable[[str], object],
) -> str | None:
    """Run until every lane has ended or a signal comes, or else return why a lane cannot go on."""
    directory, jobs = study.directory, dict[str, Job]()
    directory.pool.mkdir(parents=True, exist_ok=True)
    directory.note.clear()
    waiting = deque(name for name in study.lanes if name not in study.ended)
    trouble, places, next_look, total = None, 1, 0.0, study.plan.attempts()
    with closing(Presence(directory.work.resolve())) as presence:
        data_dir = (study.data_dir or default_data_dir()).absolute()
        order = Order(directory.path.resolve(), presence.path, data_dir, this_software().version, options)
        while (waiting or jobs) and not interruption.is_set():
            if time.monotonic() >= next_look:
                had_workers, places, next_look = (
                    places,
                    workers.places(),
                    time.monotonic() + LOOK_AROUND_SECONDS,
                )
                if had_workers and not places:
                    say(NO_WORKERS)
                on_progress(_attempts_ended(study, jobs), total)
                if places:
                    directory.note.clear()
                else:
                    directory.note.leave("waiting", NO_WORKERS)
            # No more than can run, so that no lane queues behind a long one while a worker is free.
            while waiting and len(jobs) < places:
                waiting.remove(name := next_lane(study.lanes, waiting, jobs))
                jobs[name] = workers.executor.submit(run_lane, order, name)
            time.sleep(POLL_SECONDS)
            if (found := _collect(study, jobs)) and not trouble:
                trouble = found
                waiting.clear()
                presence.pause()
    give_up = time.monotonic() + PATIENCE_SECONDS
    while jobs and time.monotonic() < give_up:
        time.sleep(POLL_SECONDS)
        _collect(study, jobs)
    if study.is_complete:
        on_progress(_attempts_ended(study, jobs), total)
        for scratch in (directory.work, directory.ledger):
            shutil.rmtree(scratch, ignore_errors=True)
    elif trouble:
        directory.note.leave("paused", trouble)
    return trouble


def next_lane(lanes: Mapping[str, Lane], waiting: Sequence[str], running: Iterable[str]) -> str:
    """A worker keeps to a seed of its own if it can, as a seed's lanes share much that it has cached."""
    taken = {lanes[name].draw.seed for name in running}
    return next((name for name in waiting if lanes[name].draw.seed not in taken), waiting[0])


def _collect(study: StudyWriter, jobs: dict[str, Job]) -> str | None:
    trouble = None
    for name in [name for name, job in jobs.items() if job.done()]:
        try:
            result = jobs.pop(name).result()
        except Exception as error:  # Dask passes on whatever a worker or its connection raised
            cure = "Check that any scheduler and its workers are up, and run the same command."
            result = Halted(f"A worker lost its job ({one_line(repr(error), 300)}). {cure}")
        if isinstance(result, Halted):
            trouble = result.message or trouble or UNSEEN_LOCK
        else:
            study.append(result)
    return trouble


def _attempts_ended(study: StudyWriter, jobs: dict[str, Job]) -> int:
    count = sum(len(lane.attempts) for lane in study.ended.values())
    for name in jobs:
        with suppress(FileNotFoundError):
            count += max(0, len(list(study.directory.lane(name).iterdir())) - 1)
    return count
