"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None,
    typer.Option("--data-dir", help="Folder of the prepared brain. Default: in your cache.", metavar="DIR"),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout.")]
