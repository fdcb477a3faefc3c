"""Gives an agent its login, and puts it into the sandbox with what it needs to reach its model."""

import atexit
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from flyorch.agents.backend import Backend, Request
from flyorch.agents.home import KEYRING_VARIABLES, Login, matching
from flyorch.agents.lender import lending
from flyorch.errors import FlyorchError
from flyorch.privacy.secret_sources import credential_files
from flyorch.process.supervisor import Command
from flyorch.process.toolchains import paths_named


def confined(command: Command, backend: Backend, request: Request, writable: Sequence[Path] = ()) -> Command:
    destination = backend.destination()
    login = destination.login if destination else Login()
    copy = login.copy_for(request.home)
    command = replace(command, env={**command.env, **_variables(login)})
    if sandbox := request.sandbox:
        if login.keyring_cure:
            raise FlyorchError(
                "The agent's login is in the system's keyring, which it cannot reach from the sandbox. "
                f"{login.keyring_cure}, or add --no-sandbox."
            )
        ours = [Path(__file__).parents[1], Path(sys.base_prefix), *paths_named([sys.executable])]
        meter_port = urlsplit(request.meter.url).port if request.meter else None
        command = replace(
            sandbox,
            writable=[*sandbox.writable, request.home, *writable, *([copy.parents[1]] if copy else [])],
            readable=[*sandbox.readable, *ours, *backend.paths_needed(command), *_paths(login)],
            hidden=[*sandbox.hidden, *(request.workspace / name for name in backend.hidden_folders)],
            # Without the meter, an agent needs the network to reach its model.
            network=sandbox.network or bool(destination and not destination.server),
            services=[*sandbox.services, *filter(None, [meter_port])],
        ).around(command)
    if login.file and copy:
        atexit.register(shutil.rmtree, copy.parents[1], True)  # a call that is stopped has its lender killed
        return replace(command, argv=lending(login.file, copy, login.entries, command.argv))
    return command


def _variables(login: Login) -> dict[str, str]:
    keyring = matching(os.environ, KEYRING_VARIABLES) if login.keyring_cure else {}
    return {**login.variables, **keyring} | ({"HOME": str(Path.home())} if login.is_in_home else {})


def _paths(login: Login) -> list[Path]:
    """List a login's files. A sandbox hides the known files of credentials, unless each is named."""
    paths = [*login.paths, *(Path(value) for value in login.variables.values() if value.startswith("/"))]
    return paths + [file for file in credential_files() if any(map(file.is_relative_to, paths))]
