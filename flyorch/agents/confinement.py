"""Puts an agent into the sandbox, with what it needs to start and to reach its model."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from flyorch.agents.backend import Backend, Request
from flyorch.process.supervisor import Command
from flyorch.process.toolchains import paths_named


def confined(command: Command, backend: Backend, request: Request, writable: Sequence[Path] = ()) -> Command:
    if (sandbox := request.sandbox) is None:
        return command
    destination = backend.destination()
    logins = [path for path in destination.login_paths if path.exists()] if destination else []
    ours = [Path(__file__).parents[1], Path(sys.base_prefix), *paths_named([sys.executable])]
    meter_port = urlsplit(request.meter.url).port if request.meter else None
    return replace(
        sandbox,
        writable=[*sandbox.writable, request.home, *logins, *writable],
        readable=[*sandbox.readable, *ours, *paths_named(command.argv)],
        # Without the meter, an agent needs the network to reach its model.
        network=sandbox.network or bool(destination and not destination.server),
        services=[*sandbox.services, *filter(None, [meter_port])],
    ).around(command)
