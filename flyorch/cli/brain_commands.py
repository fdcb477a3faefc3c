"""The commands that need a brain and no agent."""

from collections.abc import Callable

from flyorch.cli.observe_command import observe
from flyorch.cli.prepare_command import prepare
from flyorch.cli.probe_command import probe

COMMANDS: list[Callable[..., None]] = [prepare, observe, probe]
