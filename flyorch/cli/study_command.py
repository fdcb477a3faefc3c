"""The `study` command."""

from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import run_options as options
from flyorch.cli.options import DataDir, Json
from flyorch.cli.run_options import amount

DEFAULT_STUDY = options.RUNS / "study"


def _count(text: str, least: int, most: int) -> typer.models.OptionInfo:
    info: typer.models.OptionInfo = typer.Option(help=text, metavar="N", min=least, max=most)
    return info


def study(
    study_dir: Annotated[Path, typer.Option(help="Where the study is kept.", metavar="DIR")] = DEFAULT_STUDY,
    arms: Annotated[
        str | None,
        typer.Option(help="Selectors, or `all`. Default: readout,random,always-fix,pixels.", metavar="A,B"),
    ] = None,
    primary: Annotated[
        str | None,
        typer.Option(
            help="The comparison that the verdict is on. Default: readout,random, or the first two.",
            metavar="A,B",
        ),
    ] = None,
    seeds: Annotated[int | None, _count("Independent repeats. Default: 10.", 1, 1000)] = None,
    first_seed: Annotated[int | None, _count("Default: 1.", 0, 10**9)] = None,
    tasks: Annotated[
        int | None, _count("Scored tasks a seed. Default: 12, or each file once.", 1, 1000)
    ] = None,
    train_tasks: Annotated[
        int | None, _count("Training tasks a seed. Default: 3 times as many.", 0, 1000)
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            help="A task file, instead of generated tasks. Repeat it for each.", metavar="NAME|FILE"
        ),
    ] = None,
    effect: Annotated[
        float | None,
        typer.Option(
            help="Say how many seeds this saving in calls needs. Default: 25.",
            metavar="PERCENT",
            min=0.1,
            max=99,
            callback=options.finite,
        ),
    ] = None,
    backend: options.BackendName = None,
    model: options.Model = None,
    base_url: options.BaseUrl = None,
    api_key_env: options.ApiKeyEnv = None,
    data_dir: DataDir = None,
    max_calls: Annotated[int | None, options.count("Calls to divide equally. Default: 5 an attempt.")] = None,
    max_tokens: Annotated[int | None, amount("Tokens to divide equally.")] = None,
    max_cost: Annotated[float | None, amount("Money to divide equally.", "DOLLARS")] = None,
    accept_unknown_usage: Annotated[
        bool, typer.Option("--accept-unknown-usage", help="Go on under a cap although sends report no usage.")
    ] = False,
    price_input: options.PriceInput = None,
    price_output: options.PriceOutput = None,
    price_cached: options.PriceCached = None,
    deadline: options.Deadline = None,
    max_steps: options.MaxSteps = None,
    max_output_mb: options.MaxOutput = None,
    workers: Annotated[int | None, _count("Start a local Dask cluster. Default: none.", 1, 256)] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="Use this Dask scheduler and a shared folder.", metavar="ADDRESS")
    ] = None,
    cache_mb: Annotated[int, _count("Each worker's cache of neural windows.", 0, 100_000)] = 256,
    serve: Annotated[bool, typer.Option(help="Show the results page meanwhile.")] = False,
    port: options.Port = None,
    json: Json = False,
) -> None:
    """Compare selectors on the same tasks, and say whether they differ. The same command resumes."""
    if workers and scheduler is not None:
        raise typer.BadParameter("give --workers or --scheduler, not both.")
    if scheduler is not None and not scheduler.strip():
        raise typer.BadParameter("give an address, such as tcp://HOST:8786.", param_hint="--scheduler")

    from flyorch.cli.studying import study_and_exit
    from flyorch.runner.settings import task_settings
    from flyorch.studies.design import ALL_ARMS
    from flyorch.studies.orders import Options

    named: object = None
    if arms is not None:
        named = ALL_ARMS if arms.strip().lower() == ALL_ARMS else options.parse_conditions(arms, "--arms")
    flags: dict[str, object] = {
        "arms": named,
        "primary": None if primary is None else options.parse_conditions(primary, "--primary"),
        "seeds": seeds,
        "first_seed": first_seed,
        "tasks": tasks,
        "train_tasks": train_tasks,
        "task": list(map(task_settings, task)) if task else None,
        "effect": effect,
        "backend": backend,
        "model": model,
        "base_url": base_url,
        "api_key_env": api_key_env,
        "data_dir": data_dir.absolute() if data_dir else None,
        "max_calls": max_calls,
        "max_tokens": max_tokens,
        "max_cost": max_cost,
        "prices": options.parse_prices(price_input, price_output, price_cached),
        "deadline": deadline,
        "max_steps": max_steps,
        "max_output_mb": max_output_mb,
    }
    given = {name: value for name, value in flags.items() if value is not None}
    study_and_exit(
        study_dir,
        given,
        workers,
        scheduler,
        Options(cache_mb * 1_000_000, accept_unknown_usage),
        serve,
        port,
        json,
    )
