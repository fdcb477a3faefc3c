"""The commands for a run that exists: `status`, `diff`, `apply`, `extend` and `reconcile`."""

import functools
import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from flyorch.cli.options import (
    NEEDS_RECONCILE,
    ExistingRun,
    Item,
    Json,
    RunOrArchive,
    latest_work,
    one_run,
    option,
    switch,
)
from flyorch.cli.output import progress, tell
from flyorch.text import counted, plain, some_of


def status(run_dir: RunOrArchive = None, json: Json = False) -> None:
    """Show where a run or a queue stands. It changes nothing, and works while they go on."""
    gc.disable()  # the process is about to end, and records hold no cycles to look for
    from flyorch.journal.directory import is_queue

    if is_queue(run_dir := latest_work(run_dir)):
        from flyorch.cli.queue_view import show_standing
        from flyorch.queues.journal import QueueReader
        from flyorch.queues.summary import Standing

        show_standing(Standing(QueueReader(run_dir)), json)
        return
    from flyorch.cli.summary_view import show_summary
    from flyorch.evidence.archive import opened
    from flyorch.journal.run import RunReader

    with opened(run_dir) as folder:
        run = RunReader(folder)
        show_summary(run, run_dir, run.status(), json)
    # A cycle, which nothing collects now: freeing a long journal's records one by one would take time.
    kept: list[object] = [run]
    kept.append(kept)


def diff(
    run_dir: RunOrArchive = None,
    item: Item = None,
    attempt: Annotated[str | None, option("Default: the best.", "NAME")] = None,
    turn: Annotated[int | None, option("The files as this turn left them.")] = None,
    undone: Annotated[bool, switch("--undone", "What was undone of that turn, or of the last.")] = False,
    tests: Annotated[bool, switch("--tests", "The new tests that were set aside.")] = False,
    json: Json = False,
) -> None:
    """Show a patch: the one that `apply` would take, or any turn's."""
    from flyorch.evidence.archive import opened
    from flyorch.journal.run import RunReader
    from flyorch.runner.patches import find_patch

    with opened(one_run(run_dir, item)) as folder:
        found = find_patch(RunReader(folder).catch_up(), attempt, turn, undone, tests)
    if json or sys.stdout.isatty():
        text = found.content.decode(errors="replace")
        tell(json, text.rstrip("\n"), attempt=found.attempt, turn=found.turn, patch=text)
    else:
        sys.stdout.buffer.write(found.content)  # byte for byte, for `git apply`


def apply(
    run_dir: ExistingRun = None,
    item: Item = None,
    attempt: Annotated[str | None, option("Default: the first success.", "NAME")] = None,
    workspace: Annotated[Path | None, option("Where the project is now.", "DIR")] = None,
    partial: Annotated[bool, switch("--partial", "Without a success, take the best patch.")] = False,
    with_tests: Annotated[
        bool, switch("--with-tests", "Also add the new tests that were set aside.")
    ] = False,
    branch: Annotated[
        str | None, option("Commit it on this new branch, and leave your files alone.", "NAME")
    ] = None,
    reviewed: Annotated[bool, switch("--reviewed", "Take a patch that needs review, unasked.")] = False,
    json: Json = False,
) -> None:
    """Apply a patch to your project. If that has changed since, the merged result is tested first."""
    from flyorch.journal.review import listed
    from flyorch.runner.apply import NeedsReview, apply_patch

    take = functools.partial(
        apply_patch,
        one_run(run_dir, item),
        attempt,
        workspace,
        partial=partial,
        with_tests=with_tests,
        branch=branch,
        tell=progress.print,
    )
    try:
        done = take(reviewed=reviewed)
    except NeedsReview as doubt:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise
        progress.print(
            plain(f"The patch needs review, and `flyorch diff` shows it.\n{listed(doubt.reasons)}")
        )
        typer.confirm("Apply it all the same?", abort=True, err=True)
        done = take(reviewed=True)
    lines = [f"Applied the patch of {done.attempt} to {done.workspace}: {some_of(done.files, 10)}."]
    if done.commit:
        lines = [f"Committed {done.commit[:12]} on the new branch {branch}: {some_of(done.files, 10)}."]
    if not done.files:
        lines = [f"The patch of {done.attempt} is already in {done.workspace}."]
    if done.failing:
        lines.append(f"Still failing: {some_of(done.failing, 20)}.")
    if done.new_tests:
        lines.append(f"New tests in {some_of(done.new_tests)} were set aside. --with-tests adds them.")
    lines += done.remarks
    tell(json, "\n".join(lines), **{**vars(done), "workspace": str(done.workspace)})


def extend(
    run_dir: ExistingRun = None,
    calls: Annotated[int | None, option("More calls.")] = None,
    tokens: Annotated[int | None, option("More tokens.")] = None,
    cost: Annotated[float | None, option("More money.", "DOLLARS")] = None,
    seconds: Annotated[float | None, option("More time for each turn.")] = None,
    steps: Annotated[int | None, option("More steps for each turn.")] = None,
    output_mb: Annotated[float | None, option("More output for each turn.")] = None,
    accept_unknown_usage: Annotated[
        bool, switch("--accept-unknown-usage", "Go on although a call's usage is unknown.")
    ] = False,
    json: Json = False,
) -> None:
    """Add to the budget of a stopped run or queue. What is unsolved then goes on from its best patch."""
    from flyorch.journal.chain import checked
    from flyorch.journal.directory import is_queue
    from flyorch.queues import steering
    from flyorch.runner.extend import Grants
    from flyorch.runner.extend import extend as extend_run
    from flyorch.runner.location import refuse_part_of_queue
    from flyorch.runner.stops import OpenCall

    amounts = {"calls": calls, "tokens": tokens, "cost": cost, "seconds": seconds, "steps": steps}
    grants = checked(Grants, amounts | {"output_mb": output_mb}).limits()
    run_dir = latest_work(run_dir)
    refuse_part_of_queue(run_dir)
    try:
        record = (steering.extend if is_queue(run_dir) else extend_run)(run_dir, grants, accept_unknown_usage)
    except OpenCall:
        typer.echo(f"Error: {_ending(run_dir)}", err=True)
        raise typer.Exit(NEEDS_RECONCILE) from None
    lines = [
        steering.describe_grant(run_dir, one) if is_queue(run_dir) else f"Added {one}." for one in grants
    ]
    if more := record.continuation:
        origin = (
            f"the patch of {more.from_attempt}, turn {more.from_turn}" if more.from_attempt else "the start"
        )
        lines.append(
            f"Attempt {more.plan.name} gets {counted(more.calls, 'call')}, and begins from {origin}."
        )
    said = "\n".join([*lines, _ending(run_dir)])
    tell(json, said, **record.model_dump(mode="json", include={"grants", "continuation"}))


def reconcile(run_dir: ExistingRun = None, json: Json = False) -> None:
    """Close a call that a crash left open. It stays spent, and its edits are kept."""
    from flyorch.journal.directory import is_queue
    from flyorch.runner.recovery import reconcile as reconcile_run

    if is_queue(run_dir := latest_work(run_dir)):
        tell(
            json,
            f"A queue or a race closes its open calls as it resumes.\n{_ending(run_dir)}",
            reconciled=False,
        )
        return
    if (closed := reconcile_run(run_dir)) is None:
        tell(json, "No call is open, so there is nothing to reconcile.", reconciled=False)
        return
    killed = f"Stopped {closed.processes_killed} of its processes. " if closed.processes_killed else ""
    lines = [
        f"{killed}The agent is gone." + (f" {closed.attempt} is abandoned." if closed.is_abandoned else "")
    ]
    if closed.patch:
        scored = "" if closed.is_abandoned else ", and are scored when the run goes on"
        lines.append(f"Its edits are kept in {closed.patch}{scored}.")
    tell(
        json,
        "\n".join([*lines, _ending(run_dir)]),
        reconciled=True,
        attempt=closed.attempt,
        turn=closed.turn,
        processes_killed=closed.processes_killed,
        patch=closed.patch and str(closed.patch),
    )


def _ending(run_dir: Path) -> str:
    from flyorch.journal.directory import is_queue
    from flyorch.journal.endings import ending_of
    from flyorch.journal.run import RunReader
    from flyorch.queues.journal import QueueReader
    from flyorch.queues.summary import Standing

    if is_queue(run_dir):
        ending = Standing(QueueReader(run_dir)).ending()
    else:
        ending = ending_of(run := RunReader(run_dir), run.status(), str(run_dir))
    return ending.message if ending else ""
