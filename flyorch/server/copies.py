"""Copies a workspace's files before each call, and finds what has changed since.

A copy is named by its hash, so only the files that have changed since the last call are copied again.
"""

import hashlib
import json
import math
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from flyorch.errors import FlyorchError
from flyorch.journal.durable import write_durably
from flyorch.tasks.files import checked_path
from flyorch.text import one_line

MOST_FILES, MOST_BYTES = 200_000, 2_000_000_000
COARSEST_CLOCK_SECONDS = 2  # on some file systems, two edits this close together get the same time
UNREADABLE = "unreadable"

Listing = dict[str, os.stat_result]


class State(NamedTuple):
    mode: int
    content: str
    """This is a file's hash or a link's target, and empty for a folder."""


Changes = dict[str, tuple[State | None, State | None]]
"""Each path has its state before a call and after it, or None where nothing was there."""


def encode_changes(changes: Changes) -> bytes:
    return json.dumps(changes).encode()


def decode_changes(content: bytes) -> Changes:
    stored = json.loads(content).items()
    return {checked_path(path): (old and State(*old), new and State(*new)) for path, (old, new) in stored}


def is_repository(path: str) -> bool:
    return path.rpartition("/")[2].lower() == ".git"


def walk(workspace: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Yield each file, link and folder. This follows no link, and enters no `.git`."""
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError), os.scandir(workspace / folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    path, status = folder + entry.name, entry.stat(follow_symlinks=False)
                    if stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR):
                        yield path, status
                    if stat.S_ISDIR(status.st_mode) and not is_repository(path):
                        waiting.append(f"{path}/")


def list_within_limits(workspace: Path) -> Listing:
    """List the workspace, and refuse it as soon as it is clear that it cannot be copied."""
    listing: Listing = {}
    size = 0
    for path, status in walk(workspace):
        listing[path] = status
        size += status.st_size if stat.S_ISREG(status.st_mode) else 0
        if len(listing) > MOST_FILES or size > MOST_BYTES:
            raise FlyorchError(
                f"The workspace has over {MOST_FILES:,} files or {MOST_BYTES / 1e9:g} GB, which is too much "
                "to keep for Undo. Move its data or build output elsewhere, or give a smaller --workspace."
            )
        needed = os.R_OK | (os.X_OK if stat.S_ISDIR(status.st_mode) else 0)
        if not (stat.S_ISLNK(status.st_mode) or os.access(f"{workspace}/{path}", needed)):
            raise FlyorchError(
                f"{one_line(path)} in the workspace cannot be read, so a change to it could not be undone. "
                "Make it readable, or move it elsewhere."
            )
    return listing


def hash_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return UNREADABLE


class Copies:
    """This keeps the workspace as it was before the latest call, and every file that a call has replaced."""

    def __init__(self, workspace: Path, folder: Path) -> None:
        self.workspace, self.replaced = workspace, folder / "replaced"
        self._latest, self._index = folder / "latest", folder / "latest.json"
        self.call_id = ""
        """This names the call that the copies were taken for."""
        self.repositories: list[int] = []
        """These are the inodes of each `.git` that was there then."""
        self._before: dict[str, tuple[str, State]] = {}
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):  # then all is copied again
            stored = json.loads(self._index.read_bytes())
            self._before = {path: (stamp, State(*state)) for path, (stamp, state) in stored["files"].items()}
            self.call_id, self.repositories = stored["send"], stored["repositories"]

    def take(self, call_id: str, listing: Listing) -> None:
        settled = time.time() - COARSEST_CLOCK_SECONDS
        self._latest.mkdir(0o700, parents=True, exist_ok=True)
        # Copies are not synced, so a power cut may have left one short.
        sizes = {entry.name: entry.stat().st_size for entry in os.scandir(self._latest)}
        files = {}
        for path, status in listing.items():
            with suppress(FileNotFoundError):  # it has gone since it was listed
                state = self._known(path, status)
                if stat.S_ISREG(status.st_mode) and not (
                    state and sizes.get(state.content) == status.st_size
                ):
                    state = State(status.st_mode, self._copy(path))
                if not is_repository(path):
                    stamp = _stamp(status) if status.st_ctime < settled else ""
                    files[path] = stamp, state or self._state(path, status)
        repositories = [status.st_ino for path, status in listing.items() if is_repository(path)]
        index = {"format": 1, "send": call_id, "repositories": repositories, "files": files}
        write_durably(self._index, json.dumps(index).encode(), "copies")
        self.call_id, self.repositories, self._before = call_id, repositories, files
        for name in sizes.keys() - {state.content for _, state in files.values()}:
            (self._latest / name).unlink(missing_ok=True)

    def states_of(self, listing: Listing) -> dict[str, State]:
        return {
            path: self._state(path, status) for path, status in listing.items() if not is_repository(path)
        }

    def keep_changes(self, until: float = math.inf) -> tuple[Changes, list[str]]:
        """Return what has changed since `take`, and apart from that the paths that changed after `until`."""
        listing = dict(walk(self.workspace))
        before, now = {path: state for path, (_, state) in self._before.items()}, self.states_of(listing)
        paths = sorted({path for path, _ in before.items() ^ now.items()})
        later = {path for path in paths if path in now and listing[path].st_ctime > until}
        changes = {path: (before.get(path), now.get(path)) for path in paths if path not in later}
        self.replaced.mkdir(0o700, parents=True, exist_ok=True)
        for old, _ in changes.values():
            if old and stat.S_ISREG(old.mode):
                with suppress(FileNotFoundError):  # another path had the same content
                    (self._latest / old.content).replace(self.replaced / old.content)
        return changes, sorted(later)

    def _known(self, path: str, status: os.stat_result) -> State | None:
        stamp, state = self._before.get(path, ("", None))
        return state if stamp == _stamp(status) else None

    def _state(self, path: str, status: os.stat_result) -> State:
        if stat.S_ISDIR(status.st_mode):
            return State(status.st_mode, "")
        if known := self._known(path, status):
            return known
        place = self.workspace / path
        # Path would tidy a link's target.
        return State(status.st_mode, os.readlink(place) if place.is_symlink() else hash_of(place))  # noqa: PTH115

    def _copy(self, path: str) -> str:
        """Return the hash of the copy itself, as the file may be changing."""
        draft = self._latest / "draft"
        shutil.copyfile(f"{self.workspace}/{path}", draft)
        name = hash_of(draft)
        draft.replace(self._latest / name)
        return name


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_ino} {status.st_mode} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
