"""Copies of a snapshot: how one differs, putting it back, and the judgement of what an agent did in it."""

import os
import re
import stat
import tempfile
import time
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath

from flyorch.errors import FlyorchError
from flyorch.process.sandbox import Sandbox
from flyorch.tasks.files import Changes, File, clear_way, folders_above, read_file, remove, write_file
from flyorch.tasks.rules import Editable, is_code, is_disposable, is_text
from flyorch.tasks.snapshot import MOST_TEXT_BYTES, Snapshot, as_text
from flyorch.text import one_line

# A file written twice within its file system's clock tick can keep its timestamps.
SETTLED_NANOSECONDS = 2_000_000_000
MOST_CHANGED_BYTES = 10_000_000
MOST_NEW_FILES = 2_000
MOST_NAMED_FILES = 20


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

    def text(self, path: str) -> str:
        """Return a file's text as it is now, or nothing if it is no file of a size that source has."""
        place = self.root / path
        is_plain = os.path.realpath(place) == str(place) and place.is_file()
        with suppress(OSError):
            return as_text(read_file(place)) if is_plain and place.stat().st_size <= MOST_TEXT_BYTES else ""
        return ""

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
    """These files now differ from the snapshot, as far as that is allowed."""
    discarded: Changes
    """This turn's changes to these paths do not count. Each is as the agent left it."""
    violations: list[str]
    """Each is a path, and then the reason in brackets."""
    extended: Changes = field(default_factory=dict)
    """These old files of tests were added to in this turn. Each is as the turn found it."""

    def as_dispute(self, snapshot: Snapshot) -> "Inspection":
        """Hold back the additions to old tests too, as even one line may be the change that is proposed."""
        proposed = {path: self.changes[path] for path in self.extended}
        changes = {
            path: file for path, file in (self.changes | self.extended).items() if file != snapshot.get(path)
        }
        return Inspection(changes, proposed | self.discarded, self.violations)


@dataclass(frozen=True)
class Workspace:
    """This is the copy that an agent works in."""

    copy: Copy
    editable: Editable
    environment: Mapping[str, str]
    test_command: str
    test_seconds: float
    left_out: Callable[[Differences], Mapping[str, str]] = lambda found: {}
    """This picks the paths that are no part of the change, each with an objection unless it is litter."""
    takes_additions: Callable[[str], bool] = lambda path: False
    """This says whether tests may be added at a path that is not editable."""
    allowed_part: Callable[[str, File | None], tuple[File | None, str]] = lambda path, file: (file, "")
    """This returns as much of a changed file as is allowed, and the objection to the rest."""
    given: Callable[[], Changes] = dict
    """This returns the changes that are no longer the agent's to make or take back, such as frozen tests."""
    network: bool = False
    sandbox: Sandbox | None = None
    """This is the agent's sandbox, if the task asks more of one than that the copy is writable."""

    @property
    def root(self) -> Path:
        return self.copy.root

    @cached_property
    def editable_files(self) -> list[str]:
        return [path for path in self.copy.snapshot.paths if self._may_change(path)]

    def inspect(self, before: Changes, keep_edits: bool, keep_tests: bool = False) -> Inspection:
        """Judge a turn's changes, without writing a file. What cannot be kept at all stays as in `before`."""
        found = self.copy.differences()
        left_out = {path: why for path, why in self.left_out(found).items() if path not in before}
        touched = {*found.altered, *found.added} - {path for path, why in left_out.items() if not why}
        given = self.given()
        touched |= given.keys()
        fitting, violations = self._within_limits(touched, found.strays, before)
        violations += [
            f"{one_line(path)} ({why})" for path, why in left_out.items() if why and path not in touched
        ]

        now: Changes = {}
        allowed: Changes = {}
        faulty = touched - fitting
        for path in sorted(fitting):
            file, problem = self._read(path)
            if not problem:
                now[path] = file
                if path in given and file == given[path]:
                    allowed[path] = file
                    continue
                problem = left_out.get(path) or self._offence(path, file, keep_edits)
            if problem:
                faulty.add(path)
            elif self._may_change(path) or self.takes_additions(path):
                allowed[path], problem = self.allowed_part(path, file)
            if problem:
                violations.append(f"{one_line(path)} ({problem})")

        # A file or link that has taken the place of a protected file's folder would take that with it.
        restored = faulty | {path for path, file in allowed.items() if file != now[path]}
        faulty |= {folder for path in restored for folder in folders_above(path)}

        def is_taken(path: str) -> bool:
            return path not in faulty and (keep_edits or (keep_tests and self.takes_additions(path)))

        kept = {path: file for path, file in before.items() if not is_taken(path)}
        kept |= {p: file for p, file in allowed.items() if is_taken(p) and file != self.copy.snapshot.get(p)}
        kept = given | kept
        left = {path: self._file_after(now, path) for path in sorted(now.keys() | (kept.keys() - touched))}
        discarded = {path: file for path, file in left.items() if file != self._file_after(kept, path)}
        began = {path: self._file_after(before, path) for path in kept if self.takes_additions(path)}
        extended: Changes = {path: file for path, file in began.items() if file and file != kept[path]}
        return Inspection(kept, discarded, sorted(violations), extended)

    def _within_limits(
        self, touched: set[str], strays: list[str], before: Changes
    ) -> tuple[set[str], list[str]]:
        """Return the paths that fit, and a violation for each group of the rest.

        The project's own files go first, and then the smallest groups of new ones, so junk cannot crowd
        out the fix. Of a group that does not fit, only the files that the fix names are kept.
        """
        snapshot, tops, groups = self.copy.snapshot, set(strays), defaultdict(list)
        for path in sorted(touched):
            folder = next((up for up in folders_above(path) if up in tops), None)
            alike = f"{folder}/" if folder else str(PurePath(path).with_stem("*"))
            groups[path if path in snapshot.paths or path in before else alike].append(path)
        sizes = {path: max(snapshot.size(path), _size_at(self.root / path)) for path in touched}

        def rank(name: str) -> tuple[bool, bool, int, int]:
            first, group = groups[name][0], groups[name]
            return (
                not self._may_change(first),
                first not in snapshot.paths,
                len(group),
                sum(map(sizes.__getitem__, group)),
            )

        fitting, violations, room, places = set[str](), [], MOST_CHANGED_BYTES, MOST_NEW_FILES
        for name in sorted(groups, key=rank):
            group = groups[name]
            if (
                sum(path not in snapshot.paths for path in group) > max(places, 0)
                or sum(sizes[path] for path in group) > room
            ):
                texts = "\n".join(map(self.copy.text, fitting))
                words = set(re.findall(r"\w{3,}", texts)) if len(group) > 1 else set()
                group = [path for path in group if PurePath(path).stem in words][:MOST_NAMED_FILES]
                group = group if sum(sizes[path] for path in group) <= room else []
                limits = f"{MOST_NEW_FILES:,} new files or {MOST_CHANGED_BYTES / 1e6:g} MB"
                shown = name if groups[name][1:] else groups[name][0]
                violations.append(f"{one_line(shown)} (takes the changes past {limits})")
            fitting.update(group)
            room -= sum(sizes[path] for path in group)
            places -= sum(path not in snapshot.paths for path in group)
        return fitting, violations

    def _file_after(self, changes: Changes, path: str) -> File | None:
        return changes[path] if path in changes else self.copy.snapshot.get(path)

    def _may_change(self, path: str) -> bool:
        was_link = path in self.copy.snapshot.paths and self.copy.snapshot.kind(path) == "link"
        return self.editable.allows(path) and (self.editable.is_default or not was_link)

    def _read(self, path: str) -> tuple[File | None, str]:
        place = self.root / path
        if not is_text(path):
            return None, "its name is not UTF-8"
        if Path(os.path.realpath(place.parent)) != place.parent or not os.path.lexists(place):
            return None, ""  # gone, or behind a link that has replaced its folder
        try:
            file = read_file(place)
        except OSError:
            return None, "cannot be read"
        replaced_by_folder = path in self.copy.snapshot.paths and place.is_dir()
        return file, "" if file or replaced_by_folder else "not a regular file"

    def _offence(self, path: str, file: File | None, keep_edits: bool) -> str:
        if file and file.kind == "link" and self._leaves(path, os.fsdecode(file.content)):
            return "a link that leaves the workspace"
        if self._may_change(path) or (file and self.takes_additions(path)):
            return ""
        if path in self.copy.snapshot.paths or path in self.given():
            return "changed although protected" if file else "deleted although protected"
        # Other additions never reach the scoring copy. Only code can be something that the fix depends on.
        if self.editable.is_test(path):
            return "added to what decides the tests"
        return "added outside the editable files" if keep_edits and is_code(path) else ""

    def _leaves(self, path: str, target: str) -> bool:
        # The link must stay inside wherever the files are put, so it may not climb out and back in.
        climbs = os.path.normpath(Path(path).parent / target).split("/")[0] in ("", "..")
        return climbs or not Path(os.path.realpath(self.root / path)).is_relative_to(self.root)


def _size_at(place: Path) -> int:
    try:
        return place.lstat().st_size
    except OSError:
        return 0
