"""Writes a run's report."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.evidence.account import ARCHIVE, account, title_of
from flyorch.evidence.archive import opened, pack
from flyorch.evidence.citation import citation
from flyorch.evidence.document import to_html, to_markdown
from flyorch.evidence.figures import figures
from flyorch.evidence.pilot import frame_name, pilot
from flyorch.evidence.schemas import schema_files
from flyorch.evidence.spreadsheet import turns_csv
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunStatus
from flyorch.scratch import Scratch
from flyorch.tasks.files import checked_path
from flyorch.text import some_of

INDEX = "files.json"

Player = Callable[[Path], Iterable[tuple[str, bytes]]]
"""Gives the files of a static player for the published run in a folder."""


def write_report(run_dir: Path, output_dir: Path, with_source: bool, player: Player) -> list[Path]:
    """Every part is made from the archive, so no part can hold what the archive withholds."""
    status = RunReader(run_dir).status()
    with recording(run_dir, with_source, player) as (published, played):
        return write_export(output_dir, _report_files(RunReader(published).catch_up(), status) | played)


@contextmanager
def recording(run_dir: Path, with_source: bool, player: Player) -> Iterator[tuple[Path, dict[str, bytes]]]:
    """The run as it is published, in a folder, and the files of its archive and its player."""
    with Scratch() as scratch:
        archive = Path(scratch, ARCHIVE)
        pack(run_dir, archive, with_source)
        with opened(archive) as published:
            files = {f"player/{name}": content for name, content in player(published)}
            yield published, files | {ARCHIVE: archive.read_bytes()}


def write_export(output_dir: Path, files: dict[str, bytes]) -> list[Path]:
    # Written first, so that an export that is cut short can still be replaced.
    files = {INDEX: json.dumps({"flyorch_report": sorted(files)}, indent=1).encode() + b"\n", **files}
    _make_room(output_dir, list(files))
    for name, content in files.items():
        (output_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (output_dir / name).write_bytes(content)
    return [output_dir / name for name in files]


def _report_files(run: RunReader, status: RunStatus) -> dict[str, bytes]:
    facts = pilot(run, status)
    drawn = list(figures(facts, run))
    blocks = account(facts, run, {figure.path: figure.caption for figure in drawn})
    frames = sorted({turn.observed.frame for attempt in run.state.attempts for turn in attempt.turns})
    return {
        "pilot.json": facts.model_dump_json(indent=1).encode() + b"\n",
        "pilot.md": to_markdown(blocks).encode(),
        "index.html": to_html(title_of(facts), blocks).encode(),
        "turns.csv": turns_csv(facts),
        "CITATION.cff": citation(facts, title_of(facts)).encode(),
        **{figure.path: figure.svg for figure in drawn},
        **{frame_name(frame): run.store.read(frame) for frame in frames},
        **{f"schemas/{name}": content for name, content in schema_files().items()},
    }


def _make_room(output_dir: Path, names: list[str]) -> None:
    """Only an earlier report's files go, since they may hold source that this one withholds."""
    try:
        earlier = {INDEX, *map(checked_path, json.loads((output_dir / INDEX).read_bytes())["flyorch_report"])}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        earlier = set()
    if taken := [name for name in names if name not in earlier and os.path.lexists(output_dir / name)]:
        raise FlyorchError(f"{output_dir} has its own {some_of(taken)}. Give --output-dir a new folder.")
    for name in sorted(earlier - {INDEX}):
        (output_dir / name).unlink(missing_ok=True)
