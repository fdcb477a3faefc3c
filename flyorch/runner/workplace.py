"""Where an attempt's agent has its workspace and its home.

A run directory usually lies in the project, whose own test runner would collect a copy there. So for a task
file they are in the user's cache.
"""

import hashlib
import os
from pathlib import Path

from flyneural.places import cache_home
from flyorch.journal.run import RunWriter
from flyorch.tasks.files import remove

OWNER = "owner"
"""A link to a file of the run, which is broken once the run is gone."""


def workplaces(run: RunWriter) -> Path:
    if run.state.started.task.built_in:
        return run.directory.work
    name = hashlib.sha256(os.fsencode(_owner(run))).hexdigest()[:16]
    return cache_home().resolve() / "workspaces" / name


def claim_workplace(run: RunWriter, attempt: str) -> Path:
    """Also clears away those of runs that were deleted or moved while they were open."""
    folder = workplaces(run)
    if folder != run.directory.work and not (folder / OWNER).is_symlink():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        (folder / OWNER).symlink_to(_owner(run))
        for other in folder.parent.iterdir():
            if (other / OWNER).is_symlink() and not (other / OWNER).exists():
                remove(other)
    return folder / attempt


def _owner(run: RunWriter) -> Path:
    return run.directory.path.resolve() / run.state.started.snapshot
