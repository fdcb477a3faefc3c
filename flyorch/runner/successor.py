"""A new run in place of an old one: because the project has moved on since, or because --fresh asks."""

import itertools
import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.directory import JOURNAL, is_journal
from flyorch.journal.endings import OPEN_CALL
from flyorch.journal.run import RunReader, RunWriter
from flyorch.runner.answers import read_changes
from flyorch.runner.settings import Terms, stored_settings, task_settings
from flyorch.tasks.files import read_file
from flyorch.tasks.origin import list_loose_secrets, list_project
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile

PLAN = ("conditions", "repeats", "learning")


def current_run(first: Path, task: TaskFile) -> tuple[Path, RunReader | None]:
    """Return the first of DIR, DIR.2, DIR.3 and so on that is not out of date, and the last that is."""
    place, previous = first, None
    for number in itertools.count(2):
        if (run := _out_of_date(place, task)) is None:
            break
        place, previous = Path(f"{first if first.name else first.resolve()}.{number}"), run
    return place, previous


@contextmanager
def set_aside(place: Path) -> Iterator[RunReader | None]:
    """Move the run that is there, if any, to DIR.old-N. It comes back if no new run begins in its place."""
    if not is_journal(place / JOURNAL):
        yield None
        return
    place = place if place.name not in ("", "..") and not place.is_symlink() else place.resolve()
    asides = (place.with_name(f"{place.name}.old-{number}") for number in itertools.count(1))
    aside = next(path for path in asides if not os.path.lexists(path))
    with RunWriter(place) as old:
        if old.state.open_call:
            raise FlyorchError(
                f"{OPEN_CALL} First run `flyorch reconcile --run-dir {shlex.quote(str(place))}`."
            )
        place.rename(aside)
    try:
        yield RunReader(aside).catch_up()
    finally:
        if not place.exists():
            aside.rename(place)


def inherited(previous: RunReader | None, given: Mapping[str, object]) -> dict[str, object]:
    """A flag that is left out keeps its value from the run before, so that no cap is lost."""
    if previous is None:
        return {}
    before, kept = stored_settings(previous), dict[str, object]()
    if given.get("backend", before.backend) == before.backend:
        kept = {name: getattr(before, name) for name in (*Terms.model_fields, "max_wait")}
    if "task" not in given:
        kept |= {name: getattr(before, name) for name in ("task", "built_in", "task_file", *PLAN)}
        kept |= {"strict": before.strict} | (task_settings(before.task_file) if before.task_file else {})
    return kept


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
        now |= snapshot.paths & set(list_loose_secrets(root))  # a stored snapshot may hold those
        both = (path for path in now & snapshot.paths if snapshot.kind(path) != "link")
        changed = now ^ snapshot.paths | {path for path in both if not snapshot.matches(path, root / path)}
    patches = (read_changes(run.store, one.files) for one in run.state.attempts if one.status == "success")
    return bool(changed) and not any(
        changed <= patch.keys() and all(read_file(root / path) == file for path, file in patch.items())
        for patch in patches
    )
