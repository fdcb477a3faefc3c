"""The commands that show a run."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
