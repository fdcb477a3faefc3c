"""The commands that compare selectors: `exam`, `study` and `memory`."""

from collections.abc import Callable

from flyorch.cli.exam_command import exam
from flyorch.cli.memory_command import memory
from flyorch.cli.study_command import study

COMMANDS: list[Callable[..., None]] = [exam, study, memory]
