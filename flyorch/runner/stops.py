"""The reasons for a run to stop, and the signals that ask it to."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import NamedTuple

from flyorch.journal.records import RunEnding

FINISHING = "Stopping after what is being paid for. Press Ctrl-C again to stop now."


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
        self.is_calling: Callable[[], bool] = lambda: False
        """This says whether a call is under way, which a first Ctrl-C lets finish."""

    def is_set(self) -> bool:
        return self.asked

    def interrupt(self, is_gentle: bool) -> None:
        if is_gentle and self.is_calling():
            self.paused = True
        else:
            self.asked = True

    def is_due(self) -> bool:
        """Whether nothing new may start."""
        return self.paused or self.is_set()

    def check(self) -> None:
        if self.is_due():
            raise Interrupted

    @contextmanager
    def listening(self) -> Iterator[None]:
        def note(number: int, frame: FrameType | None) -> None:
            self.interrupt(is_gentle=number == signal.SIGINT and self.signal is None)
            self.signal = self.signal or number

        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            numbers.append(signal.SIGHUP)
        with ExitStack() as handlers:
            for number in numbers:
                handlers.callback(signal.signal, number, signal.signal(number, note))
            yield
