"""The reasons for a run to stop, and the signals that ask it to."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import NamedTuple

from flyorch.journal.records import RunEnding


class Ruling(NamedTuple):
    """This is the user's answer to a run that has stopped for a decision."""

    accepted: bool
    note: str


class Stop(Exception):
    """`journal/endings.py` has the words for each. Only an error's own text is kept here."""

    def __init__(self, status: RunEnding, reason: str, failure: str = "") -> None:
        self.status: RunEnding = status
        self.reason, self.failure = reason, failure


class Interrupted(Stop):
    def __init__(self) -> None:
        super().__init__("interrupted", "signal")


class OpenCall(Stop):
    def __init__(self) -> None:
        super().__init__("recovery_error", "open_send")


class Interruption:
    """A signal or another thread only raises a flag, which the run looks at where it is safe to stop."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self.asked = False
        self.paused = False
        """Nothing new starts, but a call that is under way may end in its own time."""

    def is_set(self) -> bool:
        return self.asked or self.signal is not None

    def check(self) -> None:
        if self.paused or self.is_set():
            raise Interrupted

    @contextmanager
    def listening(self) -> Iterator[None]:
        def note(number: int, frame: FrameType | None) -> None:
            self.signal = self.signal or number

        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            numbers.append(signal.SIGHUP)
        with ExitStack() as handlers:
            for number in numbers:
                handlers.callback(signal.signal, number, signal.signal(number, note))
            yield
