"""Runs lanes in processes on this machine. They are reached by pipes, so no port is open to an agent."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from queue import LifoQueue

from flyorch.studies.journal import LaneEnded
from flyorch.studies.lane import Halted, Job, Order, run_lane

# Otherwise NumPy starts a thread for every core in each worker, and they spin against one another.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
MOST_TRIES = 3
KEEPS_DYING = (
    f"A worker died {MOST_TRIES} times on one lane. "
    "If memory ran out, run the same command with fewer --workers."
)


class WorkerProcess:
    """The process starts with its first lane, and is replaced if it dies. A lane is safe to run again."""

    def __init__(self) -> None:
        self._pipe: Connection | None = None
        self._resources = ExitStack()

    def run(self, order: Order, name: str) -> LaneEnded | Halted:
        for _ in range(MOST_TRIES):
            pipe = self._pipe = self._pipe or self._start()
            try:
                pipe.send((order, name))
                result: LaneEnded | Halted = pipe.recv()
                return result
            except (EOFError, OSError):
                self.close()
        return Halted(KEEPS_DYING)

    def _start(self) -> Connection:
        ours, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                env={**ONE_THREAD, **os.environ},
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the study, which then stops its workers in good order
            )
        self._resources.enter_context(process)
        return self._resources.enter_context(ours)

    def close(self) -> None:
        """Close the pipe, and wait for the process, which ends with it."""
        self._resources.close()
        self._pipe = None


@contextmanager
def local_workers(count: int) -> Iterator[Callable[[Order, str], Job]]:
    """Yield a function that hands a lane to an idle worker."""
    idle = LifoQueue[WorkerProcess]()

    def run(order: Order, name: str) -> LaneEnded | Halted:
        worker = idle.get()
        try:
            return worker.run(order, name)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for _ in range(count):
            idle.put(stack.enter_context(closing(WorkerProcess())))
        threads = stack.enter_context(ThreadPoolExecutor(count))
        yield lambda order, name: threads.submit(run, order, name)


def serve(pipe: Connection) -> None:
    with suppress(EOFError, OSError):  # the study has ended or died
        while True:
            pipe.send(run_lane(*pipe.recv()))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
