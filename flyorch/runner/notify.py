"""Runs the user's --notify command."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from flyneural import BrainError
from flyorch.errors import FlyorchError
from flyorch.process.supervisor import Command, capture
from flyorch.text import last_words

SECONDS = 60


@dataclass(frozen=True)
class Notifier:
    command: str | None
    warn: Callable[[str], object]

    def __call__(self, result: Mapping[str, object]) -> None:
        """Give the command the result as JSON. Its failure is only a warning."""
        if not self.command:
            return
        with suppress(OSError):
            given = json.dumps(result).encode() + b"\n"
            ended, output = capture(
                Command(["/bin/sh", "-c", self.command], Path.cwd(), os.environ, SECONDS, given)
            )
            if not ended.succeeded:
                self.warn(f"The --notify command {ended}. {last_words(output)}")

    @contextmanager
    def telling_errors(self, run_dir: Path) -> Iterator[None]:
        """Work that an error ends has no result, and the user still has to hear of it."""
        try:
            yield
        except (FlyorchError, BrainError, OSError) as error:
            self({"status": "error", "message": str(error), "run_dir": str(run_dir)})
            raise
