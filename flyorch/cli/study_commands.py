"""The commands that compare selectors: `exam` and `study`."""

from collections.abc import Callable

from flyorch.cli.exam_command import exam

COMMANDS: list[Callable[..., None]] = [exam]
