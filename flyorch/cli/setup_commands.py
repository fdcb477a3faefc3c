"""The commands that come before a run: `init` and `doctor`."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import options
from flyorch.cli.options import DataDir, Json
from flyorch.errors import FlyorchError
from flyorch.text import plain

TASK_FILE = "flyorch.toml"


def init(
    project: Annotated[Path, typer.Argument(help="The project's folder.", metavar="[DIR]")] = Path(),
    output: Annotated[Path | None, typer.Option(help=f"Default: DIR/{TASK_FILE}.", metavar="FILE")] = None,
    json: Json = False,
) -> None:
    """Look at a project and write a task file for it."""
    from flyorch.cli.output import print_json
    from flyorch.tasks.detect import draft_task_file

    if not project.is_dir():
        raise FlyorchError(f"{project} is not a folder. Give your project's folder, or run this inside it.")
    output = output or project / TASK_FILE
    if os.path.lexists(output):
        raise FlyorchError(f"{output} exists already. Edit it, or choose another name with --output.")
    text = draft_task_file(project.resolve(), os.path.relpath(project.resolve(), output.parent.resolve()))
    output.write_text(text, encoding="utf-8")
    if json:
        print_json({"task_file": str(output)})
    else:
        check = f"flyorch doctor --task {shlex.quote(str(output))}"
        print(plain(f"Wrote {output}:\n\n{text}\nRead it over, then check it with `{check}`."))


def doctor(
    task: Annotated[
        str | None,
        typer.Option(help=f"Default: {TASK_FILE} if it is here, else discount.", metavar="NAME|FILE"),
    ] = None,
    backend: Annotated[
        str | None,
        typer.Option(help="The backend that has to work.", metavar="NAME", callback=options.known_backend),
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    data_dir: DataDir = None,
    json: Json = False,
) -> None:
    """Check the brain, the CLIs, the Codex sandbox and the task, without spending a call."""
    from dataclasses import asdict

    from flyorch.cli.output import print_json, results
    from flyorch.runner.doctor import examine

    task = task or (TASK_FILE if Path(TASK_FILE).is_file() else options.BUILT_IN_TASK)
    checks = []
    for check in examine(data_dir, task, backend, model, base_url, api_key_env):
        checks.append(check)
        if not json:
            style = {"ok": "green", "warning": "yellow", "failed": "bold red"}[check.status]
            results.print(f"{check.status:<8}", style=style, end="")
            results.print(plain(f"{check.name:<14} {check.message}"))
    healthy = all(check.status != "failed" for check in checks)
    if json:
        print_json({"ok": healthy, "checks": list(map(asdict, checks))})
    raise typer.Exit(0 if healthy else 1)


COMMANDS: list[Callable[..., None]] = [init, doctor]
