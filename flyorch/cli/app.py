"""The `flyorch` program: its commands, and how errors reach the user."""

import errno
import gc
import os
import sys
from collections.abc import Callable
from itertools import chain
from typing import Annotated

import typer

from flyneural.errors import BrainError
from flyorch.cli.brain_commands import observe, prepare, probe
from flyorch.cli.clip_command import clip
from flyorch.cli.evidence_commands import pack, report, verify
from flyorch.cli.existing_run_commands import apply, diff, extend, reconcile, status
from flyorch.cli.experiment_commands import cells, reproduce, screen, stimulate
from flyorch.cli.help import RunFlags, in_sections
from flyorch.cli.queue_commands import pause, queue, say
from flyorch.cli.run_commands import decide, demo, run
from flyorch.cli.setup_commands import doctor, init
from flyorch.cli.show_commands import mcp, serve, sound, watch
from flyorch.cli.study_commands import exam, memory, study
from flyorch.errors import FlyorchError, InvalidSetting, describe_os_error
from flyorch.process.scratch import clear_abandoned
from flyorch.text import flag_of, plain

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Fix your own project": [init, doctor, run, status, diff, apply, decide, extend, reconcile],
    "Work through a plan, and steer": [queue, say, pause],
    "Watch": [demo, serve, watch, clip, sound],
    "Check and publish": [verify, report, pack],
    "Compare selectors": [study, exam, memory],
    "Experiment on the brain": [prepare, probe, observe, cells, stimulate, screen, reproduce, mcp],
}
app = typer.Typer(
    cls=in_sections(COMMANDS),
    help="A simulated fruit-fly nervous system picks the instructions for a coding agent.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in chain(*COMMANDS.values()):
    app.command(cls=RunFlags if command in (run, queue) else None)(command)


def show_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print("flyorch", metadata.version("flyorch"))
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=show_version, is_eager=True)
    ] = False,
) -> None:
    clear_abandoned()


def _flush_or_drop_output() -> None:
    """Python exits with 120, whatever we asked for, if it cannot flush to a terminal that has closed."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError as error:
            if error.errno in (errno.EIO, errno.EPIPE):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main() -> None:
    gc.set_threshold(200_000)  # imports and journals make many objects and little garbage
    try:
        app(prog_name="flyorch")
    except InvalidSetting as error:
        print(f"Error: Invalid value for {flag_of(error.name)}: {plain(error.problem)}", file=sys.stderr)
        sys.exit(2)
    except (FlyorchError, BrainError, OSError) as error:
        message = describe_os_error(error) if isinstance(error, OSError) else str(error)
        print(f"Error: {plain(message)}", file=sys.stderr)
        sys.exit(1)
    finally:
        _flush_or_drop_output()
        gc.freeze()  # or Python would look through every object once more on its way out
