"""The `flyorch` program: its commands, and how errors reach the user."""

import errno
import gc
import os
import sys
from typing import Annotated

import typer

from flyneural.errors import BrainError
from flyorch.cli import (
    brain_commands,
    evidence_commands,
    existing_run_commands,
    experiment_commands,
    run_commands,
    setup_commands,
    show_commands,
    study_commands,
)
from flyorch.cli.help import Commands, RunFlags
from flyorch.errors import FlyorchError, InvalidSetting
from flyorch.process.scratch import clear_abandoned
from flyorch.text import flag_of, plain

app = typer.Typer(
    cls=Commands,
    help="A simulated fruit-fly nervous system picks the instructions for a coding agent.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (
    run_commands,
    setup_commands,
    existing_run_commands,
    evidence_commands,
    study_commands,
    brain_commands,
    experiment_commands,
    show_commands,
):
    for command in group.COMMANDS:
        app.command(cls=RunFlags if command is run_commands.run else None)(command)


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


def describe(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk is full{place}. Free some space and run the same command again."
    return f"{error.strerror or error}{place}. Check the path and its permissions, then try again."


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
        message = describe(error) if isinstance(error, OSError) else str(error)
        print(f"Error: {plain(message)}", file=sys.stderr)
        sys.exit(1)
    finally:
        _flush_or_drop_output()
        gc.freeze()  # or Python would look through every object once more on its way out
