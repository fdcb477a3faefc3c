"""The commands for a run that exists: `status`, `apply`, `extend` and `reconcile`."""

import gc
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli.options import NEEDS_RECONCILE, ExistingRun, Json, RunOrArchive, amount, latest_run
from flyorch.cli.output import tell
from flyorch.text import counted, some_of


def status(run_dir: RunOrArchive = None, json: Json = False) -> None:
    """Show where a run stands. It changes nothing, and works while the run goes on."""
    gc.disable()  # the process is about to end, and records hold no cycles to look for
    from flyorch.cli.summary_view import show_summary
    from flyorch.evidence.archive import opened
    from flyorch.journal.run import RunReader

    run_dir = latest_run(run_dir)
    with opened(run_dir) as folder:
        run = RunReader(folder)
        show_summary(run, run_dir, run.status(), json)
    # A cycle, which nothing collects now: freeing a long journal's records one by one would take time.
    kept: list[object] = [run]
    kept.append(kept)


def apply(
    run_dir: ExistingRun = None,
    attempt: Annotated[str | None, typer.Option(help="Default: the first success.", metavar="NAME")] = None,
    workspace: Annotated[Path | None, typer.Option(help="Where the project is now.", metavar="DIR")] = None,
    json: Json = False,
) -> None:
    """Apply a successful patch to your project, unless its files have changed since."""
    from flyorch.runner.apply import apply_patch

    done = apply_patch(latest_run(run_dir), attempt, workspace)
    said = f"Applied the patch of {done.attempt} to {done.workspace}: {some_of(done.files, 10)}."
    if not done.files:
        said = f"The patch of {done.attempt} is already in {done.workspace}."
    if done.others_changed:
        said += f"\nRun your tests again, because {some_of(done.others_changed)} changed after the run began."
    said += "".join(f"\nReview: {reason}" for reason in done.review)
    tell(
        json,
        said,
        attempt=done.attempt,
        files=done.files,
        others_changed=done.others_changed,
        review=done.review,
    )


def extend(
    run_dir: ExistingRun = None,
    calls: Annotated[int | None, amount("More calls.")] = None,
    tokens: Annotated[int | None, amount("More tokens.")] = None,
    cost: Annotated[float | None, amount("More money.", "DOLLARS")] = None,
    seconds: Annotated[float | None, amount("More time for each turn.")] = None,
    steps: Annotated[int | None, amount("More steps for each turn.")] = None,
    output_mb: Annotated[float | None, amount("More output for each turn.")] = None,
    accept_unknown_usage: Annotated[
        bool, typer.Option("--accept-unknown-usage", help="Go on although a send's usage is unknown.")
    ] = False,
    json: Json = False,
) -> None:
    """Add to a stopped run's budget. An unsolved run then goes on from its best patch."""
    from flyorch.runner.extend import Grants
    from flyorch.runner.extend import extend as extend_run
    from flyorch.runner.settings import checked
    from flyorch.runner.stops import OpenSend

    amounts = {"calls": calls, "tokens": tokens, "cost": cost, "seconds": seconds, "steps": steps}
    grants = checked(Grants, amounts | {"output_mb": output_mb}).limits()
    run_dir = latest_run(run_dir)
    try:
        record = extend_run(run_dir, grants, accept_unknown_usage)
    except OpenSend as stop:
        typer.echo(f"Error: {stop.message}", err=True)
        raise typer.Exit(NEEDS_RECONCILE) from None
    lines = [f"Added {grant}." for grant in grants]
    if more := record.continuation:
        origin = (
            f"the patch of {more.from_attempt}, turn {more.from_turn}" if more.from_attempt else "the start"
        )
        lines.append(
            f"Attempt {more.plan.name} gets {counted(more.calls, 'call')}, and begins from {origin}."
        )
    said = "\n".join([*lines, _go_on(run_dir)])
    tell(json, said, **record.model_dump(mode="json", include={"grants", "continuation"}))


def reconcile(run_dir: ExistingRun = None, json: Json = False) -> None:
    """Close a send that a crash left open. Its call stays spent, and its attempt is abandoned."""
    from flyorch.runner.recovery import reconcile as reconcile_run

    run_dir = latest_run(run_dir)
    if (record := reconcile_run(run_dir)) is None:
        tell(json, "No send is open, so there is nothing to reconcile.", reconciled=False)
        return
    killed = f"Stopped {record.processes_killed} of its processes. " if record.processes_killed else ""
    said = f"{killed}The agent is gone. Its call stays spent, and {record.attempt} is abandoned."
    facts = record.model_dump(include={"attempt", "turn", "processes_killed"})
    tell(json, f"{said}\n{_go_on(run_dir)}", reconciled=True, **facts)


def _go_on(run_dir: Path) -> str:
    return f"Go on with `flyorch run --run-dir {shlex.quote(str(run_dir))}`."


COMMANDS: list[Callable[..., None]] = [status, apply, extend, reconcile]
