"""The commands that come before a run: `init` and `doctor`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import options
from flyorch.cli.options import DataDir, Json, option, switch
from flyorch.errors import FlyorchError
from flyorch.text import plain

TASK_FILE = "flyorch.toml"
Compare = Annotated[
    bool, switch("--compare/--no-compare", "Run the tests in the project too, and compare (default).")
]


def _show(stage: str) -> None:
    from flyorch.cli.output import progress

    progress.print(f"{plain(stage)}...")


def init(
    project: Annotated[Path, typer.Argument(help="The project's folder.", metavar="[DIR]")] = Path(),
    output: Annotated[Path | None, option(f"Default: DIR/{TASK_FILE}.", "FILE")] = None,
    backend: Annotated[
        str | None,
        typer.Option(help="The agent to record in it.", metavar="NAME", callback=options.known_backend),
    ] = None,
    model: options.Model = None,
    compare: Compare = True,
    sandbox: options.UseSandbox = None,
    json: Json = False,
) -> None:
    """Look at a project, try its tests, and write a task file for it."""
    from flyorch.cli.output import tell
    from flyorch.journal.summary import describe_uncounted
    from flyorch.process.sandbox import sandbox_problem
    from flyorch.runner.provenance import NO_BRAIN_YET, is_prepared
    from flyorch.tasks.detect import Trial, as_toml, draft_tasks, try_drafts
    from flyorch.tasks.taskfile import find_task_file

    if not project.is_dir():
        raise FlyorchError(f"{project} is not a folder. Give your project's folder, or run this inside it.")
    output = output or project / TASK_FILE
    if os.path.lexists(output):
        raise FlyorchError(f"{output} exists already. Edit it, or choose another name with --output.")
    if model and not backend:
        raise typer.BadParameter("--model goes with --backend, the agent that uses it.")
    drafts = draft_tasks(project.resolve(), sandbox=sandbox is not False, backend=backend, model=model)
    trial = try_drafts(drafts, _show) if compare else Trial(drafts[0])
    if trial.task.sandbox and (problem := sandbox_problem()):
        trial.warnings.append(problem)
    text = as_toml(trial.task, os.path.relpath(project.resolve(), output.parent.resolve()))
    output.write_text(text, encoding="utf-8")
    lines, own = [f"Wrote {output}:\n\n{text}"], trial.results
    if own:
        uncounted = describe_uncounted(len(own.skipped), len(own.load_errors))
        lines.append(f"In the project, {own.passed} of {own.total} tests pass{uncounted}.")
    lines += [f"Warning: {warning}" for warning in trial.warnings]
    lines += [] if is_prepared() else [NO_BRAIN_YET]
    flag = "" if find_task_file() == Path(os.path.relpath(output)) else f" --task {shlex.quote(str(output))}"
    lines.append(f"Read it over, check it with `flyorch doctor{flag}`, and start with `flyorch run{flag}`.")
    counts = {"passed": own.passed if own else None, "total": own.total if own else None}
    tell(json, "\n".join(lines), task_file=str(output), **counts, warnings=trial.warnings)


def doctor(
    task: Annotated[
        str | None, option(f"Default: your project's {TASK_FILE}, or else discount.", "NAME|FILE")
    ] = None,
    backend: Annotated[
        str | None,
        typer.Option(help="The backend that has to work.", metavar="NAME", callback=options.known_backend),
    ] = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    agent_command: options.AgentCommand = None,
    data_dir: DataDir = None,
    compare: Compare = True,
    sandbox: options.UseSandbox = None,
    json: Json = False,
) -> None:
    """Check the brain, the agent, where it sends your code, and the task, without spending a call."""
    from dataclasses import asdict

    from flyorch.cli.output import print_json, results
    from flyorch.runner.doctor import examine
    from flyorch.tasks.taskfile import find_task_file

    task = task or str(find_task_file() or options.BUILT_IN_TASK)
    checks = []
    agent = {"model": model, "base_url": base_url, "api_key_env": api_key_env, "agent_command": agent_command}
    for check in examine(data_dir, task, {"backend": backend, **agent}, compare, sandbox, _show):
        checks.append(check)
        if not json:
            style = {"ok": "green", "warning": "yellow", "failed": "bold red"}[check.status]
            results.print(f"{check.status:<8}", style=style, end="")
            results.print(plain(f"{check.name:<14} {check.message}").replace("\n", "\n" + " " * 23))
    healthy = all(check.status != "failed" for check in checks)
    if json:
        print_json({"ok": healthy, "checks": list(map(asdict, checks))})
    raise typer.Exit(0 if healthy else 1)
