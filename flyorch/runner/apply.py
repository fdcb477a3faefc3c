"""Applies a successful attempt's patch to the user's project."""

import secrets
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt
from flyorch.journal.summary import doubts_about
from flyorch.runner.answers import read_changes
from flyorch.runner.settings import Settings
from flyorch.tasks.files import Changes, folders_above, read_file, write_file
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import some_of


@dataclass(frozen=True)
class Applied:
    attempt: str
    workspace: Path
    files: list[str]
    """Empty where the patch was already there."""
    others_changed: list[str]
    """Files outside the patch that are no longer as they were tested."""
    review: list[str]
    """Reasons to read the patch before keeping it."""


def apply_patch(path: Path, name: str | None = None, workspace: Path | None = None) -> Applied:
    run = RunReader(path).catch_up()
    attempt = _successful(run, name)
    task = run.store.read_model(run.state.started.settings, Settings).task
    if task is None:
        raise FlyorchError(
            f"The built-in task has no project. Its patch is {run.directory.patch(attempt.name)}."
        )
    root = (workspace or Path(task.workspace)).resolve()
    if not root.is_dir():
        raise FlyorchError(f"The project is no longer at {root}. Say where it is with --workspace.")
    changes = read_changes(run.store, attempt.last_answer)
    with closing(Snapshot(run.store.open(run.state.started.snapshot))) as snapshot:
        # A file that is already right is skipped, so an apply that was cut short can be run again.
        pending = {p: file for p, file in changes.items() if read_file(root / p) != file}
        if moved_on := [p for p in pending if not _as_it_was(root, p, snapshot, changes)]:
            raise FlyorchError(
                f"{some_of(moved_on)} changed after the run began, so nothing was applied. "
                f"Merge {run.directory.patch(attempt.name)} by hand, or start a new run."
            )
        others = [p for p in snapshot.paths if p not in changes and snapshot.kind(p) != "link"]
        others = [p for p in others if not snapshot.matches(p, root / p)]
    _write(root, pending)
    return Applied(attempt.name, root, sorted(pending), others, doubts_about(run, attempt.score)["review"])


def _successful(run: RunReader, name: str | None) -> Attempt:
    successes = [attempt for attempt in run.state.attempts if attempt.status == "success"]
    if not successes:
        raise FlyorchError(
            f"No attempt in {run.directory.path} has succeeded. "
            "Any partial patches are under patches/, and `flyorch extend` grants more budget."
        )
    if chosen := [attempt for attempt in successes if name in (None, attempt.name)]:
        return chosen[0]
    raise FlyorchError(
        f"{name} is not a successful attempt. Choose from {some_of([a.name for a in successes], 9)}."
    )


def _as_it_was(root: Path, path: str, snapshot: Snapshot, changes: Changes) -> bool:
    for folder in folders_above(path):
        if folder not in changes and read_file(root / folder) is not None:
            return False  # a file or a link has taken a folder's place
    if (root / path).is_dir() and not (root / path).is_symlink():
        inside = (str(file.relative_to(root)) for file in (root / path).rglob("*") if not file.is_dir())
        return path in snapshot.folders and all(file in changes for file in inside)
    return read_file(root / path) == snapshot.get(path)


def _write(root: Path, changes: Changes) -> None:
    """Everything is written aside first, so that a full disk leaves the project as it was."""
    drafts: dict[str, Path] = {}
    try:
        for path, file in changes.items():
            if file is not None:
                drafts[path] = root / f".flyorch-{secrets.token_hex(6)}"
                write_file(root, drafts[path].name, file)
                if (old := read_file(root / path)) and old.kind == file.kind != "link":
                    shutil.copymode(root / path, drafts[path])
        for path in changes.keys() - drafts.keys():
            write_file(root, path, None)
        for path, draft in drafts.items():
            if (root / path).is_dir():
                write_file(root, path, None)
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(root / path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
