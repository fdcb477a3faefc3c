"""Copies of a snapshot: how one differs, putting it back, and the judgement of what an agent did in it."""

import os
import stat
import tempfile
import time
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.process.sandbox import Sandbox
from flyorch.tasks.files import Changes, File, clear_way, folders_above, read_file, remove, write_file
from flyorch.tasks.rules import Editable, decides_tests, is_code, is_disposable, is_text, names_tests
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import one_line

# A file written twice within its file system's clock tick can keep its timestamps.
SETTLED_NANOSECONDS = 2_000_000_000
MOST_CHANGED_BYTES = 10_000_000
MOST_CHANGED_FILES = 2_000


@dataclass
class Differences:
    altered: list[str] = field(default_factory=list)
    """These files of the snapshot are changed or gone."""
    added: list[str] = field(default_factory=list)
    """These files are new. A folder that cannot be read counts as one."""
    strays: list[str] = field(default_factory=list)
    """These are the topmost paths that the snapshot has no part of, litter and empty folders included."""

    @property
    def left_behind(self) -> list[str]:
        return sorted({*self.altered, *self.strays})


class Copy:
    """This is a folder that holds a snapshot."""

    def __init__(self, root: Path, snapshot: Snapshot, found_with: Collection[str] | None = None) -> None:
        """Make it anew, unless `found_with` gives the kept paths of a copy that is there already."""
        self.root = root
        self.snapshot = snapshot
        self.kept = {".git", *(found_with or ())}
        """These are linked folders and what `setup` made, which are neither compared nor put back."""
        self._unchanged: dict[str, tuple[int, ...]] = {}
        if found_with is not None:
            return
        remove(root)
        root.mkdir(parents=True)
        _require_distinct_names(root, snapshot)
        for folder in sorted(snapshot.folders):
            (root / folder).mkdir(exist_ok=True)
        # Dated back, a file shows any later write in its time, and need not be read to be known unchanged.
        past = time.time_ns() - SETTLED_NANOSECONDS
        for path in snapshot.paths:
            place = f"{root}/{path}"
            snapshot.extract(path, place)
            os.utime(place, ns=(past, past), follow_symlinks=False)
            self._unchanged[path] = _signature(os.lstat(place))

    def differences(self) -> Differences:
        found, present = Differences(), set[str]()
        self._compare("", found, present)
        present |= self.kept
        found.altered += [path for path in self.snapshot.paths if path not in present]
        return found

    def reset(self, changes: Changes) -> None:
        """Leave the snapshot with `changes` on top, and nothing else."""
        if self.root.is_symlink() or not self.root.is_dir():
            remove(self.root)
            self.root.mkdir(parents=True)
        found = self.differences()
        for path in found.strays:
            remove(self.root / path)
        for path in found.altered:
            clear_way(self.root, path)
            self.snapshot.extract(path, f"{self.root}/{path}")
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
        signature = _signature(status)
        if self._unchanged.get(path) == signature:
            return True
        if stat.S_ISREG(status.st_mode) and status.st_size != self.snapshot.size(path):
            return False
        try:
            same = self.snapshot.matches(path, self.root / path)
        except OSError:
            return False
        if same and time.time_ns() - status.st_ctime_ns > SETTLED_NANOSECONDS:
            self._unchanged[path] = signature
        return same


def _signature(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def ignores_case(folder: Path) -> bool:
    with tempfile.NamedTemporaryFile(dir=folder, prefix="Case") as probe:
        return (folder / Path(probe.name).name.swapcase()).exists()


def _require_distinct_names(root: Path, snapshot: Snapshot) -> None:
    seen: dict[str, str] = {}
    for path in (*sorted(snapshot.folders), *snapshot.paths):
        twin = seen.setdefault(unicodedata.normalize("NFC", path).casefold(), path)
        if twin != path and ignores_case(root):
            raise FlyorchError(
                f"{one_line(twin)} and {one_line(path)} differ only in case, and the disk under "
                f"{root.parent} cannot hold both. Rename one, or put TMPDIR and FLYORCH_CACHE_DIR "
                "on a disk that can."
            )


@dataclass(frozen=True)
class Inspection:
    changes: Changes
    """These editable files now differ from the snapshot."""
    discarded: Changes
    """This turn's changes to these paths do not count. Each is as the agent left it."""
    violations: list[str]
    """Each is a path, and then the reason in brackets."""
    new_tests: Changes
    """These discarded files are new tests, which the user may want."""


@dataclass(frozen=True)
class Workspace:
    """This is the copy that an agent works in."""

    copy: Copy
    editable: Editable
    environment: Mapping[str, str]
    test_command: str
    test_seconds: float
    harmless_among: Callable[[list[str]], set[str]] = lambda paths: set()
    """This picks the paths that are ignored, or that running the tests leaves behind."""
    objection: Callable[[str, File | None], str] = lambda path, file: ""
    """This says why a change to an editable file is not allowed after all."""
    network: bool = False
    sandbox: Sandbox | None = None
    """This is the agent's sandbox, if the task asks more of one than that the copy is writable."""

    @property
    def root(self) -> Path:
        return self.copy.root

    @cached_property
    def editable_files(self) -> list[str]:
        return [path for path in self.copy.snapshot.paths if self._may_change(path)]

    def inspect(self, before: Changes, keep_edits: bool) -> Inspection:
        """Judge a turn's changes, without writing a file. What does not count stays as in `before`."""
        found = self.copy.differences()
        touched = {*found.altered, *found.added}
        doubtful = [p for p in touched - before.keys() if p in found.added or not self._may_change(p)]
        if doubtful:
            touched -= self.harmless_among(sorted(doubtful))

        now: Changes = {}
        violations, faulty, room = [], set(), MOST_CHANGED_BYTES
        # The editable files go first, so that a huge stray cannot take their room.
        for path in sorted(touched, key=lambda path: (not self._may_change(path), path)):
            file, problem = self._read(path, room if len(now) < MOST_CHANGED_FILES else -1)
            if not problem:
                now[path] = file
                room -= len(file.content) if file else 0
                problem = self._offence(path, file, keep_edits)
            if problem:
                faulty.add(path)
                violations.append(f"{one_line(path)} ({problem})")

        kept = before
        if keep_edits:
            # A file or link that has taken the place of a protected file's folder would take that with it.
            faulty |= {folder for path in faulty for folder in folders_above(path)}
            kept = {path: file for path, file in before.items() if path in faulty}
            kept |= {path: now[path] for path in now if path not in faulty and self._may_change(path)}
        left = {path: self._file_after(now, path) for path in sorted(now.keys() | kept.keys())}
        discarded = {path: file for path, file in left.items() if file != self._file_after(kept, path)}
        new_tests = {path: file for path, file in discarded.items() if self._is_new_test(path, file)}
        return Inspection(kept, discarded, sorted(violations), new_tests)

    def _is_new_test(self, path: str, file: File | None) -> bool:
        is_new = file is not None and file.kind != "link" and path not in self.copy.snapshot.paths
        return is_new and self.editable.is_test(path) and names_tests(path)

    def _file_after(self, changes: Changes, path: str) -> File | None:
        return changes[path] if path in changes else self.copy.snapshot.get(path)

    def _may_change(self, path: str) -> bool:
        was_link = path in self.copy.snapshot.paths and self.copy.snapshot.kind(path) == "link"
        return self.editable.allows(path) and not was_link

    def _read(self, path: str, room: int) -> tuple[File | None, str]:
        place = self.root / path
        too_much = f"takes the changes past {MOST_CHANGED_FILES:,} files or {MOST_CHANGED_BYTES / 1e6:g} MB"
        if not is_text(path):
            return None, "its name is not UTF-8"
        if self.copy.snapshot.size(path) > MOST_CHANGED_BYTES:  # its patch would hold all of it
            return None, too_much
        if Path(os.path.realpath(place.parent)) != place.parent or not os.path.lexists(place):
            return None, ""  # gone, or behind a link that has replaced its folder
        try:
            if place.lstat().st_size > room:
                return None, too_much
            file = read_file(place)
        except OSError:
            return None, "cannot be read"
        replaced_by_folder = path in self.copy.snapshot.paths and place.is_dir()
        return file, "" if file or replaced_by_folder else "not a regular file"

    def _offence(self, path: str, file: File | None, keep_edits: bool) -> str:
        if file and file.kind == "link" and self._leaves(path, os.fsdecode(file.content)):
            return "a link that leaves the workspace"
        if self._may_change(path):
            return self.objection(path, file)
        if path in self.copy.snapshot.paths:
            return "changed although protected" if file else "deleted although protected"
        # Other additions never reach the scoring copy. Only code can be something that the fix depends on.
        matters = decides_tests(path) or (keep_edits and is_code(path))
        return "added outside the editable files" if matters else ""

    def _leaves(self, path: str, target: str) -> bool:
        # The link must stay inside wherever the files are put, so it may not climb out and back in.
        climbs = os.path.normpath(Path(path).parent / target).split("/")[0] in ("", "..")
        return climbs or not Path(os.path.realpath(self.root / path)).is_relative_to(self.root)
