"""Writes that are on the disk, whole, once they return, and the points at which a test can break them."""

import errno
import fcntl
import os
import secrets
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

DRAFT_PREFIX = ".draft-"
SyncName = Callable[[Path], None]
_reached: Counter[str] = Counter()


def sync_to_medium(descriptor: int) -> None:
    """Also empty the drive's own cache, which plain fsync leaves alone on macOS."""
    os.fsync(descriptor)
    if (full_sync := getattr(fcntl, "F_FULLFSYNC", None)) is not None:
        with suppress(OSError):  # network file systems refuse it
            fcntl.fcntl(descriptor, full_sync)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path, mode: int = 0o777, sync_name: SyncName = sync_folder) -> None:
    if not folder.is_dir():
        folder.mkdir(mode, parents=True, exist_ok=True)
        sync_name(folder.parent)


@contextmanager
def draft_in(folder: Path) -> Iterator[BinaryIO]:
    """Open a file that vanishes unless `publish` gives it its name."""
    path = folder / f"{DRAFT_PREFIX}{secrets.token_hex(8)}"
    try:
        with path.open("xb") as file:
            yield file
    finally:
        path.unlink(missing_ok=True)


def publish(draft: BinaryIO, path: Path, kind: str, sync_name: SyncName = sync_folder) -> None:
    draft.flush()
    os.fsync(draft.fileno())
    fault_point(f"file.{kind}.drafted")
    Path(draft.name).replace(path)
    sync_name(path.parent)
    fault_point(f"file.{kind}.published")


def write_durably(path: Path, content: bytes, kind: str, sync_name: SyncName = sync_folder) -> None:
    make_folder(path.parent, sync_name=sync_name)
    with draft_in(path.parent) as draft:
        draft.write(content)
        publish(draft, path, kind, sync_name)


def fault_point(name: str) -> None:
    """`FLYORCH_FAULT=NAME[:COUNT[:full]]` kills us, or fills the disk, the COUNT-th time NAME is reached.

    `FLYORCH_FAULT_LOG=FILE` lists the points as they are reached, so tests need no list of their own.
    """
    if log := os.environ.get("FLYORCH_FAULT_LOG"):
        with Path(log).open("a") as file:
            file.write(name + "\n")
    wanted, count, action = [*os.environ.get("FLYORCH_FAULT", "").split(":"), "", ""][:3]
    if wanted != name:
        return
    _reached[name] += 1
    if str(_reached[name]) != (count or "1"):
        return
    if action == "full":
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    os.kill(os.getpid(), signal.SIGKILL)
