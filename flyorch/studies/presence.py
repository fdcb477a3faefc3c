"""Lets workers on any machine see that the study which sent them is still there, and stop when it is not."""

import fcntl
import secrets
import time
from pathlib import Path

from flyorch.journal.chain import has_writer
from flyorch.runner.stops import Interrupted, Interruption

LOOK_EVERY_SECONDS = 0.1
SEND_GRACE_SECONDS = 5.0


class Presence:
    """A lock, which also goes if the study is killed."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"presence-{secrets.token_hex(8)}"
        self._file = self.path.open("xb")
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def close(self) -> None:
        self.path.unlink(missing_ok=True)
        self._file.close()


class Absence(Interruption):
    """Nothing new starts once the study has gone. A send under way gets a moment, as it is paid for."""

    def __init__(self, presence: Path) -> None:
        super().__init__()
        self._presence = presence
        self._looked = self._gone_since = float("-inf")
        self._gone = False

    def is_gone(self) -> bool:
        if not self._gone and (now := time.monotonic()) - self._looked >= LOOK_EVERY_SECONDS:
            self._looked = self._gone_since = now
            self._gone = not has_writer(self._presence)
        return self._gone

    def is_set(self) -> bool:
        return self.is_gone() and time.monotonic() - self._gone_since > SEND_GRACE_SECONDS

    def check(self) -> None:
        if self.is_gone():
            raise Interrupted
