"""Where lanes run: in this process, or on a Dask cluster."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from flyorch.errors import FlyorchError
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
        cluster = stack.enter_context(_local_cluster(count)) if count else None
        client = stack.enter_context(open_client(cluster or scheduler))
        if cluster:
            client.run(os.setsid)  # Ctrl-C is for the study, which then stops its workers in good order
        yield Workers(client.get_executor(pure=False), lambda: _places_in(client))


@contextmanager
def open_client(scheduler: "str | LocalCluster | None") -> Iterator["Client"]:
    require_dask("--scheduler needs")
    from distributed import Client

    _quieten_dask()
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise FlyorchError(
            f"No Dask scheduler answers at {one_line(str(scheduler))} ({one_line(str(error))}). "
            "Check --scheduler."
        ) from None
    with client:
        yield client


def _quieten_dask() -> None:
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # what matters comes back as a result


@contextmanager
def _local_cluster(count: int) -> Iterator["LocalCluster"]:
    import dask.config
    from distributed import LocalCluster

    _quieten_dask()
    with (
        dask.config.set(LOCAL_SETTINGS),
        LocalCluster(
            n_workers=count,
            threads_per_worker=1,
            host="127.0.0.1",
            security=True,  # or any process on this machine, an agent too, could run code on a worker
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,  # or Dask would count the shared brain against each worker
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster
