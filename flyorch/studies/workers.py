"""Hands a study's lanes to workers, in this process or on a Dask cluster, and journals those that end."""

import logging
import os
import shutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from flyneural.places import default_data_dir
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.runner.provenance import this_software
from flyorch.runner.stops import Interruption
from flyorch.studies.journal import LaneEnded, StudyWriter
from flyorch.studies.lane import Halted, Options, Order, Presence, run_lane
from flyorch.studies.plan import Lane
from flyorch.text import one_line

if TYPE_CHECKING:
    from distributed import Client, LocalCluster

CONNECT_SECONDS = 10
# Dask's own watching and its allocator setting suit many short tasks, and take time from a few long ones.
LOCAL_SETTINGS = {
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.monitor-interval": "10s",
    "distributed.scheduler.work-stealing": False,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}
POLL_SECONDS = 0.02
LOOK_AROUND_SECONDS = 1.0
PATIENCE_SECONDS = 10  # for workers to stop after a call's grace; one that takes longer stops by itself
NO_WORKERS = "The scheduler has no workers. Waiting for one."
# Why a worker would stop when nobody has asked it to.
UNSEEN_LOCK = "A worker cannot see the study's lock. Put --study-dir on a shared disk that supports flock."

Job = Future[LaneEnded | Halted]


class Workers(NamedTuple):
    executor: Executor
    places: Callable[[], int]
    """This tells how many lanes can run at once just now."""


def _places_in(client: "Client") -> int:
    try:
        return sum(client.nthreads().values())
    except Exception as error:
        raise FlyorchError(
            f"The Dask scheduler is gone ({one_line(str(error))}). Start it, and run the same command."
        ) from None


def require_dask(flags: str = "--workers and --scheduler need") -> None:
    if not find_spec("distributed"):
        raise FlyorchError(f"{flags} Dask. Install flyorch with its extra: pip install '.[studies]'.")


@contextmanager
def open_workers(count: int | None, scheduler: str | None) -> Iterator[Workers]:
    if count is None and scheduler is None:
        with ThreadPoolExecutor(1) as pool:
            yield Workers(pool, lambda: 1)
        return
    with ExitStack() as stack:
        cluster = _local_cluster(count, stack) if count else None
        client = stack.enter_context(open_client(cluster or scheduler))
        if cluster:
            client.run(os.setsid)  # Ctrl-C is for the study, which then stops its workers in good order
        yield Workers(client.get_executor(pure=False), lambda: _places_in(client))


def open_client(scheduler: "str | LocalCluster | None") -> "Client":
    require_dask("--scheduler needs")
    from distributed import Client

    _quieten_dask()
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise FlyorchError(
            f"No Dask scheduler answers at {one_line(str(scheduler))} ({one_line(str(error))}). "
            "Check --scheduler."
        ) from None


def _quieten_dask() -> None:
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # what matters comes back as a result


def _local_cluster(count: int, stack: ExitStack) -> "LocalCluster":
    import dask.config
    from distributed import LocalCluster

    _quieten_dask()
    stack.enter_context(dask.config.set(LOCAL_SETTINGS))
    cluster = LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        host="127.0.0.1",
        security=True,  # or any process on this machine, an agent too, could run code on a worker
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # or Dask would count the shared brain against each worker
        silence_logs=logging.CRITICAL,
    )
    stack.enter_context(cluster)
    return cluster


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
                jobs[name] = workers.executor.submit(run_lane, order, name)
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
        except Exception as error:  # Dask passes on whatever a worker or its connection raised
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
