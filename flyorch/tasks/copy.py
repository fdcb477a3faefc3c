"""A folder that holds a snapshot: finds how it differs, and puts it back."""

import os
import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from flyorch.tasks.files import Changes, create_file, read_file, remove, write_file
from flyorch.tasks.git import make_repository
from flyorch.tasks.rules import is_disposable
from flyorch.tasks.snapshot import Snapshot

# A file written twice within its file system's clock tick can keep its timestamps.
SETTLED_NANOSECONDS = 2_000_000_000


@dataclass
class Differences:
    altered: list[str] = field(default_factory=list)
    """The snapshot's files that are changed or gone."""
    added: list[str] = field(default_factory=list)
    """Other files. A folder that cannot be read counts as one."""
    strays: list[str] = field(default_factory=list)
    """The topmost paths that the snapshot has no part of, litter and empty folders included."""


class Copy:
    def __init__(self, root: Path, snapshot: Snapshot) -> None:
        self.root = root
        self.snapshot = snapshot
        self.kept = {".git"}
        """Linked folders and what `setup` made. They are neither compared nor put back."""
        self._unchanged: dict[str, tuple[int, ...]] = {}
        remove(root)
        root.mkdir(parents=True)
        for folder in sorted(snapshot.folders):
            (root / folder).mkdir(exist_ok=True)
        for path in snapshot.paths:
            if file := snapshot.get(path):
                create_file(root / path, file)
        make_repository(root)

    def differences(self) -> Differences:
        found, present = Differences(), set[str]()
        self._compare("", found, present)
        found.altered += [
            path for path in self.snapshot.paths if path not in present and path not in self.kept
        ]
        return found

    def reset(self, changes: Changes) -> None:
        """Leaves the snapshot with `changes` on top, and nothing else."""
        if self.root.is_symlink() or not self.root.is_dir():
            remove(self.root)
            self.root.mkdir()
        found = self.differences()
        for path in found.strays:
            remove(self.root / path)
        for path in found.altered:
            write_file(self.root, path, self.snapshot.get(path))
        # Deletions go first, because a file may be taking a folder's place.
        for path, file in sorted(changes.items(), key=lambda change: change[1] is not None):
            write_file(self.root, path, file)

    def _compare(self, folder: str, found: Differences, present: set[str]) -> None:
        for path, child in self._children(folder) or ():
            is_folder = child.is_dir(follow_symlinks=False)
            if path in self.snapshot.paths and not is_folder:
                present.add(path)
                if not self._is_unchanged(path, child.stat(follow_symlinks=False)):
                    found.altered.append(path)
            elif is_folder and (path in self.snapshot.folders or self._holds_kept(path)):
                self._compare(path, found, present)
            else:
                found.strays.append(path)
                found.added += self._files_in(path, is_folder)

    def _files_in(self, path: str, is_folder: bool) -> Iterator[str]:
        if is_disposable(path):
            return
        children = self._children(path) if is_folder else None
        if children is None:
            yield path
        for inner, child in children or ():
            yield from self._files_in(inner, child.is_dir(follow_symlinks=False))

    def _children(self, folder: str) -> list[tuple[str, os.DirEntry[str]]] | None:
        if (self.root / folder).is_symlink():
            return None
        try:
            with os.scandir(self.root / folder) as scan:
                named = [(f"{folder}/{child.name}" if folder else child.name, child) for child in scan]
        except OSError:
            return None
        return sorted((pair for pair in named if pair[0] not in self.kept), key=lambda pair: pair[0])

    def _holds_kept(self, folder: str) -> bool:
        return any(path.startswith(folder + "/") for path in self.kept)

    def _is_unchanged(self, path: str, status: os.stat_result) -> bool:
        signature = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if self._unchanged.get(path) == signature:
            return True
        if stat.S_ISREG(status.st_mode) and status.st_size != self.snapshot.size(path):
            return False
        try:
            same = read_file(self.root / path) == self.snapshot.get(path)
        except OSError:
            return False
        if same and time.time_ns() - status.st_ctime_ns > SETTLED_NANOSECONDS:
            self._unchanged[path] = signature
        return same
