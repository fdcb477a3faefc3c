"""Lets threads and processes take turns."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from flyneural.progress import IsCancelled
from flyorch.errors import Stopped

PATIENCE_SECONDS, POLL_SECONDS = 0.2, 0.01


@contextmanager
def holding(path: Path, cancelled: IsCancelled) -> Iterator[None]:
    """Wait for the lock at this path, and raise Stopped if the wait is cancelled."""
    lock = FileLock(path)
    while not lock.is_locked:
        if cancelled():
            raise Stopped
        with suppress(Timeout):
            lock.acquire(PATIENCE_SECONDS, POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()
