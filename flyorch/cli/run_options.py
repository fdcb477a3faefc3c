"""The options of the commands that start, check or look at a run."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flyorch.errors import FlyorchError

if TYPE_CHECKING:
    from flyorch.journal.budget import Prices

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
    if name is None:
        return None
    from flyorch.agents.registry import BUILT_IN, backend_names

    if name not in BUILT_IN and name not in backend_names():
        raise typer.BadParameter(f"{name!r} is not one of {', '.join(backend_names())}.")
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
    typer.Option(
        help="codex, opencode, local (default) or a plug-in.", metavar="NAME", callback=known_backend
    ),
]
Model = Annotated[str | None, typer.Option(help="The agent's model.", metavar="NAME")]
BaseUrl = Annotated[
    str | None, typer.Option(help="An OpenAI-compatible server. Default: the CLI's own login.", metavar="URL")
]
ApiKeyEnv = Annotated[
    str | None, typer.Option(help="The variable that holds that server's key.", metavar="NAME")
]
TaskName = Annotated[
    str | None, typer.Option(help="discount (default), an exam's task, or a task file.", metavar="NAME|FILE")
]
PriceInput = Annotated[float | None, price("input tokens")]
PriceOutput = Annotated[float | None, price("output tokens")]
PriceCached = Annotated[float | None, price("cached tokens. Default: as input")]
Deadline = Annotated[float | None, amount("The limit on one turn. Default: 300.", "SECONDS")]
MaxSteps = Annotated[int | None, amount("The limit on an agent's steps in one turn. Default: 200.")]
MaxOutput = Annotated[float | None, amount("The limit on its output in one turn. Default: 50.")]
MemoryFile = Annotated[
    Path | None, typer.Option(help="Start a learner from what `flyorch memory` saved.", metavar="FILE")
]
Learning = Annotated[
    bool | None, typer.Option("--learning/--no-learning", help="Let learners change their memory (default).")
]
Threads = Annotated[int | None, typer.Option(help="Threads for the brain. Default: 1.", min=1, max=64)]
Port = Annotated[
    int | None, typer.Option(help=f"The observatory's port. Default: {DEFAULT_PORT}.", min=0, max=65535)
]


def parse_conditions(text: str, flag: str = "--conditions") -> list[str]:
    from flyorch.selectors.conditions import BUILT_IN, selector_names

    names = [name.strip().lower() for name in text.split(",") if name.strip()]
    known = all(name in BUILT_IN or name in selector_names() for name in names)
    if not names or len(set(names)) < len(names) or not known:
        problem = f"{text!r} is not a list of different names out of {', '.join(selector_names())}."
        raise typer.BadParameter(problem, param_hint=flag)
    return names


def parse_prices(given: float | None, output: float | None, cached: float | None) -> "Prices | None":
    from flyorch.journal.budget import Prices

    if given is not None and output is not None:
        return Prices(input=given, cached=given if cached is None else cached, output=output)
    if (given, output, cached) != (None, None, None):
        raise typer.BadParameter("give both --price-input and --price-output.")
    return None


def default_run_dir(task: str, backend: str) -> Path:
    """The same for the same command, so that running it again resumes."""
    slug = re.sub(r"\W+", "-", task).strip("-").lower() or "task"
    return RUNS / f"{slug}-{backend}"


def latest_run(run_dir: Path | None) -> Path:
    from flyorch.studies.directory import is_study

    if run_dir and is_study(run_dir):
        raise FlyorchError(
            f"{run_dir} is a study. Give one of the runs in its runs/, or see `flyorch serve --study-dir`."
        )
    if run_dir:
        return run_dir
    if not (journals := list(RUNS.glob("*/journal.jsonl"))):
        raise FlyorchError(f"There is no run under {RUNS}/. Give --run-dir, or start one with `flyorch run`.")
    return max(journals, key=lambda journal: journal.stat().st_mtime_ns).parent
