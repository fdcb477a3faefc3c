"""Running jobs side by side on threads, and showing how far they are."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from flyneural.errors import check_range
from flyneural.progress import Cancelled, IsCancelled, OnProgress, ignore_progress

MOST_WORKERS = 256
PATIENCE_SECONDS = 0.1

Outcome = TypeVar("Outcome")


@dataclass
class Workers:
    """These are threads or a Dask cluster. Threads use every core, as kernels run without Python's lock."""

    executor: Executor
    ahead: int
    """So many jobs are handed out early, and no more, so that memory does not grow with their number."""
    cancelled: IsCancelled | None
    closed: threading.Event = field(default_factory=threading.Event)

    def map(self, work: Callable[..., Outcome], jobs: Iterable[object], *shared: object) -> Iterator[Outcome]:
        """Yield `work(job, *shared)` for each job, in order."""
        running: deque[Future[Outcome]] = deque()
        for job in jobs:
            running.append(self.executor.submit(work, job, *shared))
            if len(running) > self.ahead:
                yield self._outcome(running.popleft())
        while running:
            yield self._outcome(running.popleft())

    def _outcome(self, future: "Future[Outcome]") -> Outcome:
        while not (self.cancelled and self.cancelled()):
            if wait([future], PATIENCE_SECONDS).done:
                return future.result()
        raise Cancelled


@contextmanager
def open_threads(count: int | None, cancelled: IsCancelled | None) -> Iterator[Workers]:
    if count is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        count = min(cores or 1, MOST_WORKERS)
    check_range("workers", count, 1, MOST_WORKERS)
    with ThreadPoolExecutor(count) as pool:
        threads = Workers(pool, 2 * count, cancelled)
        try:
            yield threads
        finally:
            threads.closed.set()
            pool.shutdown(cancel_futures=True)


def reporter(on_progress: OnProgress | None) -> OnProgress:
    """Return the caller's callback, or else one that shows a bar if this is a notebook."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if on_progress or not hasattr(shell, "kernel"):
        return on_progress or ignore_progress
    bar, shown = None, 0.0

    def report(done: int, total: int) -> None:
        nonlocal bar, shown
        if done == total or time.monotonic() - shown > 2 * PATIENCE_SECONDS:
            count, shown = f"{done:,} of {total:,}", time.monotonic()
            html = f'<progress value="{done}" max="{total}"></progress> {count}'
            bar = bar or sys.modules["IPython.display"].display({}, raw=True, display_id=True)
            bar.update({"text/html": html, "text/plain": count}, raw=True)

    return report
