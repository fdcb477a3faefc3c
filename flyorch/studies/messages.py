"""What a study and its workers tell each other: orders and answers, and a lock that says it is alive."""

import fcntl
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from flyorch.journal.log import has_writer
from flyorch.runner.stops import Interrupted, Interruption


@dataclass(frozen=True)
class Options:
    """These may differ each time that a study is started."""

    cache_bytes: int = 0
    accepts_unknown_usage: bool = False
    sandbox: bool | None = None
    """None keeps what the study was planned with."""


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
