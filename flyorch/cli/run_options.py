"""The options of the commands that start, check or look at a run."""

import math
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from flyorch.errors import FlyorchError

BUILT_IN_TASK = "discount"
DEFAULT_PORT = 8765
RUNS = Path("runs")
NEEDS_RECONCILE, NO_SUCCESS, SIGNALLED = 3, 4, 128  # exit codes; a signal adds its number


def finite(value: float | None) -> float | None:
    if value is not None and not (math.isfinite(value) and 0 <= value <= 1e12):
        raise typer.BadParameter("give a number from 0 to 1e12.")
    return value


def positive(value: float | None) -> float | None:
    if finite(value) == 0:
        raise typer.BadParameter("give a number above 0.")
    return value


def known_backend(name: str | None) -> str | None:
    if name not in (None, "codex", "opencode", "local"):
        raise typer.BadParameter(f"{name!r} is not one of codex, opencode, local.")
    return name


def amount(text: str, metavar: str = "N") -> Any:
    return typer.Option(help=text, metavar=metavar, callback=positive)


def count(text: str) -> Any:
    return typer.Option(help=text, metavar="N", callback=finite)


def price(kind: str) -> Any:
    return typer.Option(help=f"Dollars for a million {kind}.", metavar="DOLLARS", callback=finite)


ExistingRun = Annotated[
    Path | None, typer.Option("--run-dir", help="The run. Default: the latest under runs/.", metavar="DIR")
]
RunOrArchive = Annotated[
    Path | None,
    typer.Option(
        "--run-dir", help="A run or a .flyrec archive. Default: the latest under runs/.", metavar="PATH"
    ),
]
BackendName = Annotated[
    str | None,
    typer.Option(help="codex, opencode or local (default).", metavar="NAME", callback=known_backend),
]
Model = Annotated[str | None, typer.Option(help="The model for codex or opencode.", metavar="NAME")]
BaseUrl = Annotated[
    str | None, typer.Option(help="An OpenAI-compatible server. Default: the CLI's own login.", metavar="URL")
]
ApiKeyEnv = Annotated[
    str | None, typer.Option(help="The variable that holds that server's key.", metavar="NAME")
]
TaskName = Annotated[
    str | None, typer.Option(help="discount (default), an exam's task, or a task file.", metavar="NAME|FILE")
]
Threads = Annotated[int | None, typer.Option(help="Threads for the brain. Default: 1.", min=1, max=64)]
Port = Annotated[
    int | None, typer.Option(help=f"The observatory's port. Default: {DEFAULT_PORT}.", min=0, max=65535)
]


def parse_conditions(text: str) -> list[str]:
    from flyorch.selectors.conditions import CONDITIONS

    names = [name.strip().lower() for name in text.split(",") if name.strip()]
    if not names or len(set(names)) < len(names) or not set(names) <= set(CONDITIONS):
        problem = f"{text!r} is not a list of different names out of {', '.join(CONDITIONS)}."
        raise typer.BadParameter(problem, param_hint="--conditions")
    return names


def default_run_dir(task: str, backend: str) -> Path:
    """The same for the same command, so that running it again resumes."""
    slug = re.sub(r"\W+", "-", task).strip("-").lower() or "task"
    return RUNS / f"{slug}-{backend}"


def latest_run(run_dir: Path | None) -> Path:
    if run_dir:
        return run_dir
    if not (journals := list(RUNS.glob("*/journal.jsonl"))):
        raise FlyorchError(f"There is no run under {RUNS}/. Give --run-dir, or start one with `flyorch run`.")
    return max(journals, key=lambda journal: journal.stat().st_mtime_ns).parent
