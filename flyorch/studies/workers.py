"""Hands a study's lanes to workers, here or on a Dask cluster, and journals those that end."""

import logging
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from flyneural.places import default_data_dir
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.runner.provenance import this_software
from flyorch.runner.stops import Interruption
from flyorch.studies.journal import StudyWriter
from flyorch.studies.lane import Halted, Job, Options, Order, Presence, run_lane
from flyorch.studies.local_workers import local_workers
from flyorch.studies.plan import Lane
from flyorch.text import one_line

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
POLL_SECONDS = 0.02
LOOK_AROUND_SECONDS = 1.0
PATIENCE_SECONDS = 10  # for workers to stop after a call's grace; one that takes longer stops by itself
NO_WORKERS = "The scheduler has no workers. Waiting for one."
# Why a worker would stop when nobody has asked it to.
UNSEEN_LOCK = "A worker cannot see the study's lock. Put --study-dir on a shared disk that supports flock."


class Workers(NamedTuple):
    submit: Callable[[Order, str], Job]
    places: Callable[[], int]
    """This tells how many lanes can run at once just now."""


def _places_in(client: "Client") -> int:
    try:
        return sum(client.nthreads().values())
    except Exception as error:
        raise FlyorchError(
            f"The Dask scheduler is gone ({one_line(str(error))}). Start it, and run the same command."
        ) from None


def require_dask() -> None:
    if not find_spec("distributed"):
        raise FlyorchError(
            "--scheduler needs Dask. Install flyorch with its extra: pip install '.[studies]'."
        )


@contextmanager
def open_workers(count: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler:
        with open_client(scheduler) as client:
            executor = client.get_executor(pure=False)
            yield Workers(lambda *job: executor.submit(run_lane, *job), lambda: _places_in(client))
    elif count:
        with local_workers(count) as submit:
            yield Workers(submit, lambda: count)
    else:
        with ThreadPoolExecutor(1) as pool:
            yield Workers(lambda *job: pool.submit(run_lane, *job), lambda: 1)


def open_client(scheduler: str) -> "Client":
    require_dask()
    from distributed import Client

    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # what matters comes back as a result
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise FlyorchError(
            f"No Dask scheduler answers at {one_line(scheduler)} ({one_line(str(error))}). Check --scheduler."
        ) from None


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
                had_workers, places = places, workers.places()
                next_look = time.monotonic() + LOOK_AROUND_SECONDS
                on_progress(_attempts_ended(study, jobs), total)
                if places:
                    directory.note.clear()
                else:
                    directory.note.leave("waiting", NO_WORKERS)
                    if had_workers:
                        say(NO_WORKERS)
            # No more than can run, so that no lane queues behind a long one while a worker is free.
            while waiting and len(jobs) < places:
                waiting.remove(name := next_lane(study.lanes, waiting, jobs))
                jobs[name] = workers.submit(order, name)
            time.sleep(POLL_SECONDS)
            if (found := _collect(study, jobs)) and not trouble:
                trouble = found
                waiting.clear()
                presence.pause()
    give_up = time.monotonic() + options.grace_seconds + PATIENCE_SECONDS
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
    """Prefer a seed that no other worker has, as a seed's lanes share much that a worker caches."""
    taken = {lanes[name].draw.seed for name in running}
    return next((name for name in waiting if lanes[name].draw.seed not in taken), waiting[0])


def _collect(study: StudyWriter, jobs: dict[str, Job]) -> str | None:
    trouble = None
    for name in [name for name, job in jobs.items() if job.done()]:
        try:
            result = jobs.pop(name).result()
        except Exception as error:  # Dask passes on whatever ended a worker or its connection
            cure = "Check that any scheduler and its workers are up, and run the same command."
            result = Halted(f"A worker lost its job ({one_line(repr(error), 300)}). {cure}")
        if isinstance(result, Halted):
            trouble = result.message or trouble or UNSEEN_LOCK
        else:
            study.append(result)
    return trouble


def _attempts_ended(study: StudyWriter, jobs: dict[str, Job]) -> int:
    begun = (len(list((study.directory.runs / name).glob("*"))) for name in jobs)
    return sum(len(lane.attempts) for lane in study.ended.values()) + sum(max(0, runs - 1) for runs in begun)
