"""Temporary folders that do not pile up when their process is killed."""

import fcntl
import os
import shutil
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path

# Machines may share a TMPDIR, and not see each other's locks.
PREFIX = f"flyorch-{zlib.crc32(os.fsencode(os.uname().nodename)):08x}-"
NEW_SECONDS = 60


class Scratch(tempfile.TemporaryDirectory[str]):
    """This folder is locked for as long as its process lives. filelock cannot lock a folder."""

    def __init__(self) -> None:
        super().__init__(prefix=PREFIX)
        self._lock = os.open(self.name, os.O_RDONLY)
        with suppress(OSError):  # where there are no locks, nothing is cleared either
            fcntl.flock(self._lock, fcntl.LOCK_EX)

    def cleanup(self) -> None:
        try:
            super().cleanup()
        finally:
            os.close(self._lock)


def clear_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            _clear_unless_locked(folder)


def _clear_unless_locked(folder: Path) -> None:
    lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        status = os.fstat(lock)
        # Its maker locks a folder before putting anything into it.
        may_be_new = time.time() - status.st_mtime < NEW_SECONDS and not any(folder.iterdir())
        if status.st_uid == os.getuid() and not may_be_new:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.close(lock)
