"""The reasons for a run to stop, and the signals that ask it to."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from flyorch.agents.progress import CURES
from flyorch.journal.budget import Limit
from flyorch.journal.records import RunEnding

ASKED = "stop_after_attempts"
UNKNOWN_USAGE = "unknown_usage"
RESUME = "Then run the same command to go on."
ACCEPT = "Its usage is unknown, so then run `flyorch extend --accept-unknown-usage`, and the same command."


class Stop(Exception):
    def __init__(self, status: RunEnding, reason: str, message: str = "") -> None:
        self.status: RunEnding = status
        self.reason, self.message = reason, message


class Completed(Stop):
    def __init__(self) -> None:
        super().__init__("completed", "all_attempts_ended")


class AlreadyPassing(Stop):
    def __init__(self) -> None:
        super().__init__(
            "completed", "already_passing", "Every test passed when the run began, so it made no call."
        )


class OutOfBudget(Stop):
    def __init__(self, limit: Limit) -> None:
        message = f"The limit of {limit} is reached. `flyorch extend --{limit.measure} N` grants more."
        super().__init__("budget_exhausted", limit.measure, message)


class PausedAsAsked(Stop):
    def __init__(self) -> None:
        super().__init__("paused", ASKED, "Paused as asked. Run the same command to go on.")


class LastingFailure(Stop):
    """`accept` says how to go on past unknown usage, which a run and a study do differently."""

    def __init__(self, cause: str, message: str, usage_in_doubt: bool, accept: str = ACCEPT) -> None:
        said = f"The send failed ({cause.replace('_', ' ')}), and the next would too: {message}"
        super().__init__("paused", cause, f"{said}\n{CURES[cause]} {accept if usage_in_doubt else RESUME}")


class UnknownUsage(Stop):
    def __init__(self) -> None:
        super().__init__(
            "paused",
            UNKNOWN_USAGE,
            "The usage of a send is unknown, so the token or cost cap can no longer be checked.\n"
            "Look it up with your provider. `flyorch extend --accept-unknown-usage` lets the run go on.",
        )


class InfrastructureFailure(Stop):
    def __init__(self, error: Exception) -> None:
        super().__init__("paused", "infrastructure_failure", f"{error} {RESUME}")


class Interrupted(Stop):
    def __init__(self) -> None:
        super().__init__("interrupted", "signal", "Interrupted. Run the same command to go on.")


class OpenSend(Stop):
    def __init__(self) -> None:
        super().__init__("recovery_error", "open_send", "A crash left a send open. Run `flyorch reconcile`.")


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
        before = [signal.signal(number, note) for number in numbers]
        try:
            yield
        finally:
            for number, handler in zip(numbers, before, strict=True):
                signal.signal(number, handler)
