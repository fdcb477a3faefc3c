"""Which files of a folder have changed, going by their sizes and times."""

import os
from contextlib import suppress
from pathlib import Path

from flyorch.text import some_of

UNWATCHED = {".git", "node_modules", ".venv", "__pycache__"}
MOST_FILES = 100_000
MOST_NAMED = 10

Stamps = dict[str, tuple[int, int]]


def stamps_of(folder: Path) -> Stamps | None:
    """None where there are too many files to look at for each send."""
    found: Stamps = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in UNWATCHED]
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                stat = path.lstat()
                found[str(path.relative_to(folder))] = stat.st_size, stat.st_ctime_ns
        if len(found) > MOST_FILES:
            return None
    return found


def describe_changes(before: Stamps | None, folder: Path) -> str:
    if before is None or (after := stamps_of(folder)) is None:
        return "It may have changed files. The workspace is too large to list them."
    changed = sorted({name for name, _ in before.items() ^ after.items()})
    if not changed:
        return "No file of the workspace changed."
    return f"These files changed, and nothing was undone: {some_of(changed, MOST_NAMED)}."
