"""Puts an agent that has no sandbox of its own into the task's."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from flyorch.agents.backend import Backend, Request
from flyorch.process.sandbox import paths_named
from flyorch.process.supervisor import Command


def is_walled_in(backend: Backend, request: Request) -> bool:
    """Without the meter, an agent needs the network to reach its model."""
    destination = backend.destination()
    needs_network = backend.has_sandbox or (destination and not destination.server)
    return bool(request.sandbox and not request.sandbox.network and not needs_network)


def confined(command: Command, backend: Backend, request: Request, writable: Sequence[Path] = ()) -> Command:
    if request.sandbox is None or backend.has_sandbox:
        return command
    destination = backend.destination()
    logins = [path for path in destination.login_paths if path.exists()] if destination else []
    ours = [Path(__file__).parents[1], Path(sys.prefix), Path(sys.base_prefix)]
    return replace(
        request.sandbox,
        writable=[*request.sandbox.writable, request.home, *logins, *writable],
        readable=[*request.sandbox.readable, *ours, *paths_named(command.argv)],
        network=not is_walled_in(backend, request),
        users_home=Path.home(),
    ).around(command)
