"""Where an attempt's agent has its workspace and its home.

A run directory usually lies in the project, whose own test runner would collect a copy there. So for a task
file they are in the user's cache.
"""

import hashlib
import json
import os
import time
from pathlib import Path

from flyneural.places import cache_home
from flyorch.journal.chain import Frozen
from flyorch.journal.durable import write_durably
from flyorch.journal.run import RunWriter
from flyorch.tasks.files import remove
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.workspace import Copy

OWNER = "owner"
"""This links to a file of the run, so it is broken once the run is gone."""
NOTE = "workspace.json"
KEPT_SECONDS = 30 * 86_400


class _Note(Frozen):
    """With this, `reconcile` finds the edits of a call that a crash cut short."""

    root: Path = Path("workspace")
    kept: list[str]


def workplaces(run: RunWriter) -> Path:
    if run.state.started.task.built_in:
        return run.directory.work
    name = hashlib.sha256(os.fsencode(_owner(run))).hexdigest()[:16]
    return _all_workplaces() / name


def claim_workplace(run: RunWriter, attempt: str) -> Path:
    """Also clear away the workplaces of runs that were deleted or moved while they were open."""
    folder = workplaces(run)
    if folder != run.directory.work and not (folder / OWNER).is_symlink():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / OWNER).symlink_to(_owner(run))
        for other in folder.parent.iterdir():
            if _is_orphan(other) and not _may_hold_edits(other):
                remove(other)
    return folder / attempt


def clear_orphan_around(workspace: Path) -> None:
    """Remove the former workplace of a run that has moved, once its edits have been taken."""
    for folder in filter(_is_orphan, workspace.parents):
        if folder.parent == _all_workplaces():
            remove(folder)


def _all_workplaces() -> Path:
    return cache_home().resolve() / "workspaces"


def _is_orphan(workplace: Path) -> bool:
    return (workplace / OWNER).is_symlink() and not (workplace / OWNER).exists()


def _may_hold_edits(workplace: Path) -> bool:
    """Only a crash leaves a workspace, and its run may have been moved and not yet reconciled."""
    return any(time.time() - path.stat().st_mtime < KEPT_SECONDS for path in workplace.glob("*/workspace"))


def note_workspace(folder: Path, copy: Copy) -> None:
    """`folder` is in the run directory, and moves with it."""
    if copy.root.is_relative_to(folder):
        return  # a built-in task's, which is found without a note
    folder.mkdir(parents=True, exist_ok=True)
    note = {"root": str(copy.root), "kept": sorted(copy.kept)}
    write_durably(folder / NOTE, json.dumps(note).encode(), "workspace_note")


def noted_workspace(folder: Path, snapshot: Snapshot, links: list[str]) -> Copy | None:
    """With no note, the workspace is in the folder itself."""
    path = folder / NOTE
    note = _Note(**json.loads(path.read_bytes())) if path.is_file() else _Note(kept=links)
    return Copy(folder / note.root, snapshot, note.kept) if (folder / note.root).is_dir() else None


def _owner(run: RunWriter) -> Path:
    return run.directory.path.resolve() / run.state.started.snapshot
