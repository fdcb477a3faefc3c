"""Lets workers on any machine see whether the study that sent them is still there and unpaused."""

import fcntl
import secrets
import time
from contextlib import suppress
from pathlib import Path

from flyorch.journal.log import has_writer
from flyorch.runner.stops import Interrupted, Interruption

LOOK_EVERY_SECONDS = 0.1
SEND_GRACE_SECONDS = 5.0


class Presence:
    """A lock, which also goes if the study is killed."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"presence-{secrets.token_hex(8)}"
        self._file = self.path.open("xb", buffering=0)
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def pause(self) -> None:
        """Asks for no new sends, and lets those under way end in their own time."""
        self._file.write(b"pause")

    def close(self) -> None:
        self.path.unlink(missing_ok=True)
        self._file.close()


class Absence(Interruption):
    """Nothing new starts once the study has paused or gone. If gone, a send under way gets a moment more."""

    def __init__(self, presence: Path) -> None:
        super().__init__()
        self._presence, self._looked = presence, float("-inf")
        self._gone = self._paused = False

    def _look(self) -> None:
        if not self._gone and (now := time.monotonic()) - self._looked >= LOOK_EVERY_SECONDS:
            self._looked, self._gone = now, not has_writer(self._presence)
            with suppress(FileNotFoundError):
                self._paused = bool(self._presence.read_bytes())

    def is_set(self) -> bool:
        self._look()
        return self._gone and time.monotonic() - self._looked > SEND_GRACE_SECONDS

    def check(self) -> None:
        self._look()
        if self._gone or self._paused:
            raise Interrupted
