"""Where a run's project is, which may have been renamed, moved or copied with the run inside it."""

import os
from contextlib import closing
from pathlib import Path

from flyorch.journal.run import RunReader
from flyorch.tasks.snapshot import Snapshot

SAMPLED_FILES = 200


def project_of(run: RunReader, was_at: Path, run_was_at: Path | None) -> Path:
    """A run of the first release does not say where it was."""
    place = run.directory.path.resolve()
    if place == run_was_at or (run_was_at is None and place.is_relative_to(was_at)):
        return was_at
    alongside = [Path(os.path.normpath(place / os.path.relpath(was_at, run_was_at)))] if run_was_at else []
    return first_like_project(run, [*alongside, *place.parents]) or was_at


def first_like_project(run: RunReader, folders: list[Path]) -> Path | None:
    """One that has more than half of the files that the run began with, by name."""
    with closing(Snapshot(run.store.open(run.state.started.snapshot))) as snapshot:
        paths = sorted(snapshot.paths)
    sample = paths[:: len(paths) // SAMPLED_FILES + 1]
    for folder in folders:
        if 2 * sum(os.path.lexists(folder / path) for path in sample) > len(sample):
            return folder
    return None
