"""The `flyorch` program: its commands, and how errors reach the user."""

import errno
import sys

import typer

from flyneural.errors import BrainError
from flyorch.cli import brain_commands, show_commands
from flyorch.errors import FlyorchError

app = typer.Typer(
    help="A simulated fruit-fly nervous system picks the instructions for a coding agent.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (*brain_commands.COMMANDS, *show_commands.COMMANDS):
    app.command()(command)


@app.callback()
def options() -> None:
    pass


def describe(error: OSError) -> str:
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"The disk is full{place}. Free some space and run the same command again."
    return f"{error.strerror or error}{place}. Check the path and its permissions, then try again."


def main() -> None:
    try:
        app(prog_name="flyorch")
    except (FlyorchError, BrainError, OSError) as error:
        print(f"Error: {describe(error) if isinstance(error, OSError) else error}", file=sys.stderr)
        sys.exit(1)
