"""Writes that are on the disk, whole, once they return."""

import fcntl
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from flyorch.journal.faults import fault_point

DRAFT_PREFIX = ".draft-"


def sync_to_medium(descriptor: int) -> None:
    """Also empties the drive's own cache, which plain fsync leaves alone on macOS."""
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


def make_folder(folder: Path, mode: int = 0o777) -> None:
    if not folder.is_dir():
        folder.mkdir(mode, parents=True, exist_ok=True)
        sync_folder(folder.parent)


@contextmanager
def draft_in(folder: Path) -> Iterator[BinaryIO]:
    """A file that vanishes unless `publish` gives it its name."""
    path = folder / f"{DRAFT_PREFIX}{secrets.token_hex(8)}"
    try:
        with path.open("xb") as file:
            yield file
    finally:
        path.unlink(missing_ok=True)


def publish(draft: BinaryIO, path: Path, kind: str, sync_name: Callable[[Path], None] = sync_folder) -> None:
    draft.flush()
    os.fsync(draft.fileno())
    fault_point(f"file.{kind}.drafted")
    Path(draft.name).replace(path)
    sync_name(path.parent)
    fault_point(f"file.{kind}.published")


def write_durably(path: Path, content: bytes, kind: str) -> None:
    make_folder(path.parent)
    with draft_in(path.parent) as draft:
        draft.write(content)
        publish(draft, path, kind)
