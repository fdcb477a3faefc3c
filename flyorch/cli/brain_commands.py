"""The commands that need a brain and no agent."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
