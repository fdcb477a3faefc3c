"""Where a run's project is, which may have been renamed, moved or copied with the run inside it."""

import os
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.directory import DEFAULT_HOME, is_queue
from flyorch.journal.run import RunReader
from flyorch.runner.answers import open_snapshot
from flyorch.tasks.origin import list_loose_secrets, list_project
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile, find_task_file

SAMPLED_FILES = 200


def runs_home() -> Path:
    """Return the folder of runs, which lies beside the project's task file if there is one."""
    return (find_task_file() or Path()).parent / DEFAULT_HOME


def refuse_part_of_queue(run_dir: Path) -> None:
    """What an item spends counts against its queue's budget, so only the queue may let it spend."""
    if is_queue(queue := run_dir.resolve().parent):
        raise FlyorchError(f"{run_dir} draws on the budget of {queue}. Give that as --run-dir.")


def project_of(run: RunReader, was_at: Path, run_was_at: Path | None) -> Path:
    place = run.directory.path.resolve()
    if place == run_was_at:
        return was_at
    alongside = [Path(os.path.normpath(place / os.path.relpath(was_at, run_was_at)))] if run_was_at else []
    return first_like_project(run, [*alongside, *place.parents]) or was_at


def first_like_project(run: RunReader, folders: list[Path]) -> Path | None:
    """Return the first folder that has more than half of the run's files, by name."""
    with open_snapshot(run) as snapshot:
        paths = sorted(snapshot.paths)
    sample = paths[:: len(paths) // SAMPLED_FILES + 1]
    for folder in folders:
        if 2 * sum(os.path.lexists(folder / path) for path in sample) > len(sample):
            return folder
    return None


def changed_since(snapshot: Snapshot, task: TaskFile) -> set[str]:
    """Return the project's files that are new, gone or no longer as the snapshot has them."""
    root = Path(task.workspace)
    now = set(list_project(root, leave_out=task.link))
    now |= snapshot.paths & set(list_loose_secrets(root))  # a stored snapshot may hold those
    both = (path for path in now & snapshot.paths if snapshot.kind(path) != "link")
    return now ^ snapshot.paths | {path for path in both if not snapshot.matches(path, root / path)}
