"""The `exam` command."""

from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli import run_options as options
from flyorch.cli.options import DataDir, Json
from flyorch.errors import FlyorchError


def exam(
    seed: Annotated[
        str, typer.Option(help="A number or any text. It derives the whole paper.", metavar="TEXT")
    ],
    selector: Annotated[
        str | None, typer.Option(help="Any selector. Default: adaptive, or the memory's.", metavar="NAME")
    ] = None,
    memory: Annotated[
        Path | None, typer.Option(help="Sit with a learner's saved memory, frozen.", metavar="FILE")
    ] = None,
    data_dir: DataDir = None,
    tasks: Annotated[int, typer.Option(help="How many tasks the paper has.", min=1, max=1000)] = 12,
    threads: options.Threads = None,
    backend: Annotated[str, typer.Option(help="Only local can be replayed.", metavar="NAME")] = "local",
    exam_dir: Annotated[
        Path | None, typer.Option(help="Keep both sittings' runs in this new folder.", metavar="DIR")
    ] = None,
    json: Json = False,
) -> None:
    """Sit a seeded paper twice, in separate processes, and grade the selector's forecasts."""
    import tempfile

    from flyorch.agents.registry import LOCAL
    from flyorch.cli.evidence_view import show_exam
    from flyorch.cli.progress_bars import progress_bars
    from flyorch.evidence.exam import sit_exam
    from flyorch.selectors.conditions import selector_names
    from flyorch.selectors.memory import read_memory

    selector = selector or (read_memory(memory).selector if memory else "adaptive")
    if selector not in selector_names():
        raise typer.BadParameter(
            f"{selector!r} is not one of {', '.join(selector_names())}.", param_hint="--selector"
        )
    if not seed or not seed.isprintable():
        raise typer.BadParameter("give one line of printable text.", param_hint="--seed")
    if backend != LOCAL:
        raise FlyorchError(
            f"The exam refuses {backend}: only the local agent gives the same answers twice. "
            "Try another agent on one of the paper's tasks with `flyorch run --task`."
        )
    if exam_dir and exam_dir.exists() and any(exam_dir.iterdir()):
        raise FlyorchError(
            f"{exam_dir} is not empty, and an exam starts from scratch. Choose a new --exam-dir."
        )
    with tempfile.TemporaryDirectory(prefix="flyorch-") as scratch, progress_bars() as bars:
        result = sit_exam(
            exam_dir or Path(scratch),
            seed,
            selector,
            memory,
            tasks,
            data_dir,
            threads or 1,
            lambda begun: bars.update("Sitting the paper twice", begun, 2 * tasks),
        )
    show_exam(result, memory, json)
    raise typer.Exit(0 if result.verdict == "IDENTICAL" else 1)
