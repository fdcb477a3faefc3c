"""Where lanes run, in this process or on a Dask cluster, and what a study and its workers tell each other."""

import fcntl
import logging
import os
import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flyorch.errors import FlyorchError
from flyorch.journal.log import has_writer
from flyorch.runner.stops import Interrupted, Interruption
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


@dataclass(frozen=True)
class Options:
    """These may differ each time that a study is started. A `sandbox` of None keeps the plan's."""

    cache_bytes: int = 0
    accepts_unknown_usage: bool = False
    sandbox: bool | None = None


@dataclass(frozen=True)
class Order:
    """Only this and a lane's name cross the network. The rest is in the shared folder."""

    study_dir: Path
    presence: Path
    data_dir: Path
    version: str
    options: Options


@dataclass(frozen=True)
class Halted:
    message: str | None
    """It is None where the study asked the lane to stop."""


LOOK_EVERY_SECONDS = 0.1
CALL_GRACE_SECONDS = 5.0


class Presence:
    """A study holds this lock while it lives."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"presence-{secrets.token_hex(8)}"
        self._file = self.path.open("xb", buffering=0)
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def pause(self) -> None:
        """Ask for no new calls, and let those under way end in their own time."""
        self._file.write(b"pause")

    def close(self) -> None:
        self.path.unlink(missing_ok=True)
        self._file.close()


class Absence(Interruption):
    """Nothing new starts once the study has paused or gone. If gone, a call under way gets a moment more."""

    def __init__(self, presence: Path) -> None:
        super().__init__()
        self._presence, self._looked = presence, float("-inf")
        self._gone = False

    def _look(self) -> None:
        if not self._gone and (now := time.monotonic()) - self._looked >= LOOK_EVERY_SECONDS:
            self._looked, self._gone = now, not has_writer(self._presence)
            with suppress(FileNotFoundError):
                self.paused = bool(self._presence.read_bytes())

    def is_set(self) -> bool:
        self._look()
        return self._gone and time.monotonic() - self._looked > CALL_GRACE_SECONDS

    def check(self) -> None:
        self._look()
        if self._gone or self.paused:
            raise Interrupted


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
