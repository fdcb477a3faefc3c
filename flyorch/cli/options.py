"""The options that several commands share, and the exit codes."""

import signal
from pathlib import Path
from typing import Annotated, Any

import typer

from flyorch.errors import FlyorchError

BUILT_IN_TASK = "discount"
NEEDS_RECONCILE, NO_SUCCESS = 3, 4


def signalled(number: int | None) -> int:
    return 128 + (number or signal.SIGINT)


def amount(text: str, metavar: str = "N") -> Any:
    """Return an option whose range `flyorch.runner.settings` checks."""
    return typer.Option(help=text, metavar=metavar)


def price(kind: str) -> Any:
    return amount(f"Dollars for a million {kind}.", "DOLLARS")


def known_backend(name: str | None) -> str | None:
    if name is not None:
        from flyorch.runner.settings import require_backend

        require_backend(name)
    return name


DataDir = Annotated[
    Path | None,
    typer.Option("--data-dir", help="Folder of the prepared brain. Default: in your cache.", metavar="DIR"),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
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
        help="claude, codex, opencode, acp, command, local (no language model), simulated or a plug-in.",
        metavar="NAME",
    ),
]
Model = Annotated[str | None, typer.Option(help="The agent's model.", metavar="NAME")]
BaseUrl = Annotated[
    str | None, typer.Option(help="The model's server. Default: as the agent is set up.", metavar="URL")
]
ApiKeyEnv = Annotated[
    str | None, typer.Option(help="The variable that holds that server's key.", metavar="NAME")
]
AgentCommand = Annotated[
    str | None, typer.Option(help="The shell command for --backend command or acp.", metavar="CMD")
]
TaskName = Annotated[
    str | None,
    typer.Option(
        help="A task file or its folder, an exam's task, or discount. Default: your project's flyorch.toml.",
        metavar="NAME|FILE",
    ),
]
MaxCost = Annotated[
    str | None,
    amount("The cap on cost, or none. Default: 10, or 10 million tokens where no price is known.", "DOLLARS"),
]
UseSandbox = Annotated[
    bool | None, typer.Option("--sandbox/--no-sandbox", help="Confine the agent and the tests (default).")
]
PriceInput = Annotated[float | None, price("input tokens")]
PriceOutput = Annotated[float | None, price("output tokens")]
PriceCached = Annotated[float | None, price("cached tokens. Default: as input")]
Deadline = Annotated[
    float | None, amount("The limit on one turn. Default: 3600, or 300 in an experiment.", "SECONDS")
]
CallsPerAttempt = Annotated[int | None, amount("The calls of each attempt in an experiment. Default: 5.")]
MaxSteps = Annotated[int | None, amount("The limit on model requests in one turn. Default: 200.")]
MaxOutput = Annotated[float | None, amount("The limit on an agent's output in one turn. Default: 50.")]
MemoryFile = Annotated[
    Path | None, typer.Option(help="Start a learner from what `flyorch memory` saved.", metavar="FILE")
]
Learning = Annotated[
    bool | None, typer.Option("--learning/--no-learning", help="Let learners change their memory (default).")
]
Threads = Annotated[int | None, typer.Option(help="Threads for the brain. Default: 1.", min=1, max=64)]
Port = Annotated[int | None, typer.Option(help="The observatory's port. Default: 8765.", min=0, max=65535)]


def runs_home() -> Path:
    from flyorch.runner import location

    return location.runs_home()


def latest_run(run_dir: Path | None) -> Path:
    from flyorch.studies.directory import is_study

    if run_dir and is_study(run_dir):
        raise FlyorchError(
            f"{run_dir} is a study. Give one of the runs in its runs/, or see `flyorch serve --study-dir`."
        )
    if run_dir:
        return run_dir
    if not (journals := list(runs_home().glob("*/journal.jsonl"))):
        raise FlyorchError(
            f"There is no run under {runs_home()}/. Give --run-dir, or start one with `flyorch run`."
        )
    return max(journals, key=lambda journal: journal.stat().st_mtime_ns).parent
