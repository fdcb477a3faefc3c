"""What a run, a queue and a race have in common for their caller: events, signals and --notify."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Generic, TypeVar

from flyneural import BrainError
from flyorch.errors import FlyorchError, InvalidSetting
from flyorch.process.supervisor import Command, capture
from flyorch.runner import steering
from flyorch.runner.events import Notice
from flyorch.runner.stops import Interruption
from flyorch.text import last_words

NOTIFY_SECONDS = 60
Told = TypeVar("Told")


def notify(command: str | None, result: Mapping[str, object]) -> str | None:
    """Give the user's command the result as JSON. Its failure changes nothing, and is returned in words."""
    if command:
        with suppress(OSError):
            given = json.dumps(result).encode() + b"\n"
            ended, said = capture(
                Command(["/bin/sh", "-c", command], Path.cwd(), os.environ, NOTIFY_SECONDS, given)
            )
            return None if ended.succeeded else f"The --notify command {ended}. {last_words(said)}"
    return None


class Callback(Generic[Told]):
    """An error in the caller's function must not lose a call that is being paid for, so it waits."""

    def __init__(
        self, on_event: Callable[[Told | Notice], object] | None, interruption: Interruption
    ) -> None:
        self._on_event, self.interruption = on_event, interruption
        self.error: Exception | None = None
        self.command: str | None = None
        """This is the --notify command, as far as it is known."""

    def __call__(self, event: Told | Notice) -> None:
        if self._on_event is None or self.error:
            return
        try:
            self._on_event(event)
        except Exception as error:
            self.error, self.interruption.paused = error, True

    def warn(self, message: str) -> None:
        self(Notice("warning", message))

    def notify(self, result: Mapping[str, object]) -> None:
        if failure := notify(self.command, result):
            self.warn(failure)


class Launcher:
    run_dir: Path

    def __init__(self) -> None:
        self._interruption = Interruption()
        self.signal: int | None = None
        """This signal stopped the last `execute`, if it handled signals."""

    def stop(self) -> None:
        """Stop at once. It may be called from any thread, or from `on_event`."""
        self._interruption.asked = True

    def pause(self) -> None:
        """Stop before the next call, so that nothing that is paid for is lost."""
        steering.pause(self.run_dir)

    @contextmanager
    def _executing(self, tell: Callback[Told], handle_signals: bool) -> Iterator[None]:
        if handle_signals and threading.current_thread() is not threading.main_thread():
            raise InvalidSetting("handle_signals", "only the main thread gets signals. Use stop() instead.")
        try:
            with tell.interruption.listening() if handle_signals else nullcontext():
                yield
        except (FlyorchError, BrainError, OSError) as error:
            tell.notify({"status": "error", "message": str(error), "run_dir": str(self.run_dir)})
            if isinstance(error, BrainError):
                raise FlyorchError(str(error)) from error
            raise
        finally:
            self.signal, self._interruption = tell.interruption.signal, Interruption()
            if tell.error:
                raise tell.error
