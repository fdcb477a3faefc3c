"""The commands that the pages print for starting their server again."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from flyorch.server.catalog import Catalog
from flyorch.server.outcomes import place_of
from flyorch.server.views import CommandsView
from flyorch.text import flag_of


def relaunch_commands(catalog: Catalog, flags: Mapping[str, object], port: int) -> CommandsView:
    """`flags` are the options of `serve`, by their names in Python. A run's own server has none."""
    shown = {"run_dir": catalog.attached, "study_dir": catalog.study}
    given: dict[str, object] = {name: path and place_of(path) for name, path in shown.items()}
    given |= {name: value for name, value in flags.items() if not given.get(name)}

    def command(**changes: object) -> str:
        words = ["flyorch", "serve"]
        for name, value in (given | changes | {"port": port}).items():
            if name == "sandbox" and value is False:
                words.append("--no-sandbox")
            elif value is not None and value is not False:
                words += [flag_of(name)] if value is True else [flag_of(name), str(value)]
        return shlex.join(words)

    return CommandsView(
        folder=str(Path.cwd()),
        again=command(),
        with_lab=command(lab=True),
        with_run=command(run_dir="DIR", study_dir=None),
        with_study=command(run_dir=None, study_dir="DIR"),
    )
