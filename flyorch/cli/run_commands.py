"""The commands that run the loop: `run` and `demo`."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import run_options as options
from flyorch.cli.options import DataDir, Json
from flyorch.cli.run_options import amount

Serve = Annotated[bool, typer.Option(help="Show the run in the observatory.")]


def run(
    task: options.TaskName = None,
    backend: options.BackendName = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    data_dir: DataDir = None,
    run_dir: Annotated[Path | None, typer.Option(help="Default: runs/TASK-BACKEND.", metavar="DIR")] = None,
    conditions: Annotated[
        str | None,
        typer.Option(help="Selectors. Default: adaptive,frozen,random; or the task file's.", metavar="A,B"),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(help="Attempts a condition. Default: 2; for a task file, 1.", min=1, max=10_000),
    ] = None,
    memory: options.MemoryFile = None,
    learning: options.Learning = None,
    max_calls: Annotated[
        int | None, options.count("Lower the total of calls. Default: 5 an attempt.")
    ] = None,
    max_tokens: Annotated[int | None, amount("Stop when the run has used this many tokens.")] = None,
    max_cost: Annotated[float | None, amount("Stop when the run has cost this much.", "DOLLARS")] = None,
    price_input: options.PriceInput = None,
    price_output: options.PriceOutput = None,
    price_cached: options.PriceCached = None,
    deadline: options.Deadline = None,
    max_steps: options.MaxSteps = None,
    max_output_mb: options.MaxOutput = None,
    stop_after_attempts: Annotated[int | None, amount("Pause after this many more attempts.")] = None,
    threads: options.Threads = None,
    serve: Serve = False,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Let the brain direct an agent on a task. The same command resumes."""
    from flyorch.cli.running import run_and_exit
    from flyorch.runner.settings import task_settings
    from flyorch.tasks.taskfile import TaskFile

    flags: dict[str, object] = {
        "backend": backend,
        "model": model,
        "base_url": base_url,
        "api_key_env": api_key_env,
        "data_dir": data_dir.absolute() if data_dir else None,
        "conditions": None if conditions is None else options.parse_conditions(conditions),
        "repeats": repeats,
        "learning": learning,
        "max_calls": max_calls,
        "max_tokens": max_tokens,
        "max_cost": max_cost,
        "prices": options.parse_prices(price_input, price_output, price_cached),
        "threads": threads,
        "deadline": deadline,
        "max_steps": max_steps,
        "max_output_mb": max_output_mb,
    }
    given = {name: value for name, value in flags.items() if value is not None}
    if task is not None:
        given |= task_settings(task)
    name = (
        task_file.name
        if isinstance(task_file := given.get("task"), TaskFile)
        else task or options.BUILT_IN_TASK
    )
    run_dir = run_dir or options.default_run_dir(name, backend or "local")
    run_and_exit(run_dir, given, json, serve, port, stop_after_attempts, memory, checks_hearing=True)


def demo(
    run_dir: Annotated[Path | None, typer.Option(help="Default: a new runs/demo-N.", metavar="DIR")] = None,
    data_dir: DataDir = None,
    conditions: Annotated[
        str | None, typer.Option(help="One attempt for each of these selectors, instead.", metavar="A,B")
    ] = None,
    serve: Serve = True,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Run the six-attempt pilot with the local agent. It needs no account and no download."""
    from flyorch.cli.demo_brain import demo_brain
    from flyorch.cli.running import run_and_exit

    names = [] if conditions is None else options.parse_conditions(conditions)
    brain_dir = demo_brain(data_dir, names or ["adaptive"]).absolute()
    given: dict[str, object] = {"backend": "local", "task": None, "built_in": None, "data_dir": brain_dir}
    if names:
        given |= {"conditions": names, "repeats": 1}
    places = (options.RUNS / f"demo-{number}" for number in itertools.count(1))
    run_and_exit(run_dir or next(place for place in places if not place.exists()), given, json, serve, port)


COMMANDS: list[Callable[..., None]] = [demo, run]
