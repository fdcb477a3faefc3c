"""Runs the loop in the terminal, and turns how it ended into an exit code."""

import signal
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn

import typer

from flyorch.cli.live_view import LiveView
from flyorch.cli.output import progress
from flyorch.cli.run_options import DEFAULT_PORT, NEEDS_RECONCILE, NO_SUCCESS, SIGNALLED
from flyorch.cli.summary_view import show_summary
from flyorch.errors import FlyorchError
from flyorch.journal.state import RunState
from flyorch.runner import stops
from flyorch.runner.opening import execute
from flyorch.runner.supplies import Supplies
from flyorch.selectors.memory import read_memory


def run_and_exit(
    run_dir: Path,
    given: Mapping[str, object],
    as_json: bool,
    serve: bool,
    port: int | None,
    most_attempts: int | None = None,
    memory: Path | None = None,
    checks_hearing: bool = False,
) -> NoReturn:
    supplies = Supplies(read_memory(memory) if memory else None, checks_hearing=checks_hearing)
    with ExitStack() as stack:
        address = serve_beside(stack, run_dir, port) if serve else None
        interruption = stops.Interruption()
        try:
            with interruption.listening(), LiveView() as view:
                run = execute(run_dir, given, view, interruption, most_attempts, supplies)
        except stops.Interrupted:
            progress.print("Interrupted before anything was sent.")
            raise typer.Exit(SIGNALLED + (interruption.signal or signal.SIGINT)) from None
        if run.state.ended and not view.saw_records:
            progress.print("This run had already ended. For a new one, choose another --run-dir.")
        show_summary(run, run_dir, run.state.status(has_writer=False), as_json, trouble_to_stderr=True)
        if address and not as_json and not interruption.is_set():
            stay(address)
    raise typer.Exit(exit_code(run.state, interruption.signal))


def exit_code(state: RunState, signalled: int | None) -> int:
    stopped = state.stopped
    if stopped is None or stopped.status == "interrupted":
        return SIGNALLED + (signalled or signal.SIGINT)
    if stopped.status == "recovery_error":
        return NEEDS_RECONCILE
    if stopped.status == "paused":
        return 0 if stopped.reason == stops.ASKED else 1
    return 0 if state.succeeded else NO_SUCCESS


def stay(address: str) -> None:
    if sys.stdin.isatty():
        progress.print(f"\nThe page stays at {address} until you press Enter.")
        with suppress(KeyboardInterrupt):
            sys.stdin.readline()


def serve_beside(stack: ExitStack, run_dir: Path, port: int | None, page: str = "observatory") -> str:
    from flyorch.cli.serving import serve_run

    try:
        address = stack.enter_context(serve_run(run_dir, DEFAULT_PORT if port is None else port, page))
    except FlyorchError:
        if port is not None:
            raise
        address = stack.enter_context(serve_run(run_dir, 0, page))  # the usual port is busy, and any will do
    progress.print(f"{page.capitalize()}: {address}")
    return address
