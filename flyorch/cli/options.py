"""The options that several commands share, and the exit codes."""

import signal
from pathlib import Path
from typing import Annotated, Any

import typer

from flyorch.errors import FlyorchError
from flyorch.text import some_of

BUILT_IN_TASK = "discount"
NEEDS_RECONCILE, NO_SUCCESS, NEEDS_DECISION = 3, 4, 5


def signalled(number: int | None) -> int:
    return 128 + (number or signal.SIGINT)


def option(text: str, metavar: str = "N", least: float | None = None, most: float | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, min=least, max=most)


def switch(flag: str, text: str) -> Any:
    return typer.Option(flag, help=text)


def known_backend(name: str | None) -> str | None:
    if name is not None:
        from flyorch.runner.settings import require_backend

        require_backend(name)
    return name


DataDir = Annotated[Path | None, option("Folder of the prepared brain. Default: in your cache.", "DIR")]
Json = Annotated[bool, switch("--json", "Print one JSON object on stdout.")]
ExistingRun = Annotated[Path | None, option("The run or queue. Default: the latest under runs/.", "DIR")]
RunOrArchive = Annotated[
    Path | None, option("A run or a .flyrec archive. Default: the latest under runs/.", "PATH")
]
BackendName = Annotated[
    str | None,
    option(
        "claude, codex, opencode, acp, command, local (no language model), simulated or a plug-in.", "NAME"
    ),
]
Model = Annotated[str | None, option("The agent's model.", "NAME")]
ThenModel = Annotated[
    list[str] | None,
    option(
        "The model to move on to when stuck. It may be repeated. MODEL=INPUT,OUTPUT gives its prices.",
        "MODEL",
    ),
]
Notify = Annotated[
    str | None, option("Run this, with the result as JSON on stdin, whenever the work stops.", "COMMAND")
]
Item = Annotated[int | None, option("The item of a queue, or the attempt of a race.")]
BaseUrl = Annotated[str | None, option("The model's server. Default: as the agent is set up.", "URL")]
ApiKeyEnv = Annotated[str | None, option("The variable that holds that server's key.", "NAME")]
AgentCommand = Annotated[str | None, option("The shell command for --backend command or acp.", "CMD")]
TaskName = Annotated[
    str | None,
    option(
        "A task file or its folder, an exam's task, or discount. Default: your project's flyorch.toml.",
        "NAME|FILE",
    ),
]
MaxCost = Annotated[
    str | None,
    option("The cap on cost, or none. Default: 10, or 10 million tokens where no price is known.", "DOLLARS"),
]
UseSandbox = Annotated[
    bool | None, switch("--sandbox/--no-sandbox", "Confine the agent and the tests (default).")
]
PriceInput = Annotated[float | None, option("Dollars for a million input tokens.", "DOLLARS")]
PriceOutput = Annotated[float | None, option("Dollars for a million output tokens.", "DOLLARS")]
PriceCached = Annotated[
    float | None, option("Dollars for a million cached tokens. Default: as input.", "DOLLARS")
]
Deadline = Annotated[
    float | None, option("The limit on one turn. Default: 3600, or 300 in an experiment.", "SECONDS")
]
CallsPerAttempt = Annotated[int | None, option("The calls of each attempt in an experiment. Default: 5.")]
MaxSteps = Annotated[int | None, option("The limit on model requests in one turn. Default: 200.")]
MaxOutput = Annotated[float | None, option("The limit on an agent's output in one turn. Default: 50.")]
MemoryFile = Annotated[Path | None, option("Start a learner from what `flyorch memory` saved.", "FILE")]
Learning = Annotated[
    bool | None, switch("--learning/--no-learning", "Let learners change their memory (default).")
]
Threads = Annotated[int | None, option("Threads for the brain. Default: 1.", "N", 1, 64)]
Port = Annotated[int | None, option("The observatory's port. Default: 8765.", "N", 0, 65535)]


def runs_home() -> Path:
    from flyorch.runner import location

    return location.runs_home()


def latest_work(run_dir: Path | None, prefers_live: bool = False) -> Path:
    """Return the run, queue or race that was named, or else the one that changed last."""
    from flyorch.journal.directory import journal_in
    from flyorch.journal.log import has_writer
    from flyorch.studies.directory import is_study

    if run_dir and is_study(run_dir):
        raise FlyorchError(
            f"{run_dir} is a study. Give one of the runs in its runs/, or see `flyorch serve --study-dir`."
        )
    if run_dir:
        return run_dir
    if not (journals := [one for one in map(journal_in, runs_home().glob("*/")) if one.is_file()]):
        raise FlyorchError(
            f"There is no run under {runs_home()}/. Give --run-dir, or start one with `flyorch run`."
        )
    if (live := list(filter(has_writer, journals)) if prefers_live else [])[1:]:
        raise FlyorchError(
            f"Several are at work: {some_of([str(one.parent) for one in live])}. Give --run-dir."
        )
    return max(live or journals, key=lambda journal: journal.stat().st_mtime_ns).parent


def latest_queue() -> Path:
    from flyorch.journal.directory import QUEUE_JOURNAL

    if not (journals := list(runs_home().glob(f"queue-*/{QUEUE_JOURNAL}"))):
        raise FlyorchError(f"There is no queue under {runs_home()}/ to go on with. Give a plan.")
    return max(journals, key=lambda journal: journal.stat().st_mtime_ns).parent


def one_run(run_dir: Path | None, item: int | None = None) -> Path:
    """Return the run that was named or changed last. Of a queue it is an item's, and of a race the best."""
    from flyorch.journal.directory import is_queue

    if is_queue(path := latest_work(run_dir)):
        from flyorch.queues.summary import run_in

        return run_in(path, item)
    if item is not None:
        raise FlyorchError(f"{path} is no queue, so it has no items. Leave out --item, or give --run-dir.")
    return path
