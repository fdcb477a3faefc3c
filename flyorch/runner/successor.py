"""Notices that a project has moved on since its run, whose result would then be about other files."""

import itertools
from contextlib import closing, suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.directory import JOURNAL, is_journal
from flyorch.journal.run import RunReader
from flyorch.runner.answers import read_changes
from flyorch.runner.settings import stored_settings
from flyorch.tasks.files import read_file
from flyorch.tasks.origin import list_project
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile


def current_run(first: Path, task: TaskFile) -> tuple[Path, RunReader | None]:
    """The first of DIR, DIR.2, DIR.3 and so on that is not out of date, and the last that is."""
    place, previous = first, None
    for number in itertools.count(2):
        if (run := _out_of_date(place, task)) is None:
            break
        place, previous = Path(f"{first if first.name else first.resolve()}.{number}"), run
    return place, previous


def _out_of_date(place: Path, task: TaskFile) -> RunReader | None:
    with suppress(FlyorchError):  # opening it as a run will say what is wrong
        if is_journal(place / JOURNAL):
            run = RunReader(place).catch_up()
            pinned = stored_settings(run).task if run.state.ended else None
            if (
                pinned
                and (pinned.name, pinned.workspace) == (task.name, task.workspace)
                and has_moved_on(run, task)
            ):
                return run
    return None


def has_moved_on(run: RunReader, task: TaskFile) -> bool:
    """Having a successful patch applied is not moving on."""
    root = Path(task.workspace)
    if not root.is_dir():
        return False
    now = set(list_project(root, leave_out=task.link))
    with closing(Snapshot(run.store.open(run.state.started.snapshot))) as snapshot:
        both = (path for path in now & snapshot.paths if snapshot.kind(path) != "link")
        changed = now ^ snapshot.paths | {path for path in both if not snapshot.matches(path, root / path)}
    patches = (
        read_changes(run.store, one.last_answer) for one in run.state.attempts if one.status == "success"
    )
    return bool(changed) and not any(
        changed <= patch.keys() and all(read_file(root / path) == file for path, file in patch.items())
        for patch in patches
    )
