"""Where lanes run: in this process, or on a Dask cluster."""

import logging
import os
import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from flyorch.errors import FlyorchError
from flyorch.studies.lane import run_lane
from flyorch.studies.messages import Halted, Order
from flyorch.studies.records import LaneEnded
from flyorch.text import one_line

if TYPE_CHECKING:
    from distributed import Client, Future, LocalCluster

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


class Job(Protocol):
    def done(self) -> bool: ...

    def result(self) -> LaneEnded | Halted: ...


class Workers(Protocol):
    def places(self) -> int:
        """How many lanes can run at once just now."""

    def start(self, order: Order) -> Job: ...


class ThisProcess:
    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self._pool = pool

    def places(self) -> int:
        return 1

    def start(self, order: Order) -> Job:
        return self._pool.submit(run_lane, order)


class DaskJob:
    def __init__(self, future: "Future[LaneEnded | Halted]") -> None:
        self._future = future

    def done(self) -> bool:
        return bool(self._future.done())

    def result(self) -> LaneEnded | Halted:
        try:
            result: LaneEnded | Halted = self._future.result()
        except Exception as error:  # Dask passes on whatever a worker or its connection raised
            return Halted(
                f"Dask lost a job ({one_line(repr(error), 300)}). "
                "Check that the scheduler and its workers are up, and run the same command."
            )
        return result


class Cluster:
    def __init__(self, client: "Client") -> None:
        self._client = client

    def places(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception as error:
            raise FlyorchError(
                f"The Dask scheduler is gone ({one_line(str(error))}). Start it, and run the same command."
            ) from None

    def start(self, order: Order) -> Job:
        return DaskJob(self._client.submit(run_lane, order, key=f"lane-{secrets.token_hex(16)}"))


def require_dask(flags: str = "--workers and --scheduler need") -> None:
    if not find_spec("distributed"):
        raise FlyorchError(f"{flags} Dask. Install flyorch with its extra: pip install '.[studies]'.")


@contextmanager
def open_workers(count: int | None, scheduler: str | None) -> Iterator[Workers]:
    if count is None and scheduler is None:
        with ThreadPoolExecutor(1) as pool:
            yield ThisProcess(pool)
        return
    with ExitStack() as stack:
        cluster = stack.enter_context(_local_cluster(count)) if count else None
        client = stack.enter_context(open_client(cluster or scheduler))
        if cluster:
            client.run(os.setsid)  # Ctrl-C is for the study, which then stops its workers in good order
        yield Cluster(client)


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
