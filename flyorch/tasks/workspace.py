"""The copy that an agent works in, and the judgement of what it did there."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from flyorch.tasks.copy import Copy
from flyorch.tasks.files import Changes, File, read_file
from flyorch.tasks.listing import is_text
from flyorch.tasks.rules import Editable, decides_tests, is_code
from flyorch.text import one_line

MOST_CHANGED_BYTES = 10_000_000
MOST_CHANGED_FILES = 2_000


@dataclass(frozen=True)
class Inspection:
    changes: Changes
    """The editable files that now differ from the snapshot."""
    discarded: Changes
    """What this turn did that does not count: each path as the agent left it."""
    violations: list[str]


@dataclass(frozen=True)
class Workspace:
    copy: Copy
    editable: Editable
    environment: Mapping[str, str]
    test_command: str
    test_seconds: float
    harmless_among: Callable[[list[str]], set[str]] = lambda paths: set()
    """Picks the paths that are ignored, or that running the tests leaves behind."""

    @property
    def root(self) -> Path:
        return self.copy.root

    def editable_files(self) -> list[str]:
        return [path for path in self.copy.snapshot.paths if self._may_change(path)]

    def inspect(self, before: Changes, keep_edits: bool) -> Inspection:
        """Without `keep_edits`, the files go back to `before`."""
        found = self.copy.differences()
        touched = {*found.altered, *found.added}
        doubtful = [p for p in touched - before.keys() if p in found.added or not self._may_change(p)]
        touched -= self.harmless_among(sorted(doubtful)) if doubtful else set()

        now: Changes = {}
        violations, faulty, room = [], set(), MOST_CHANGED_BYTES
        for path in sorted(touched):
            file, problem = self._read(path, room if len(now) < MOST_CHANGED_FILES else -1)
            if not problem:
                now[path] = file
                room -= len(file.content) if file else 0
                problem = self._offence(path, file, keep_edits)
            if problem:
                faulty.add(path)
                violations.append(f"{one_line(path)} {problem}")

        original = self.copy.snapshot.get
        kept = {p: now[p] for p in now if p not in faulty and self._may_change(p)} if keep_edits else before
        left = {p: now[p] if p in now else original(p) for p in sorted(now.keys() | kept.keys())}
        discarded = {p: file for p, file in left.items() if file != (kept[p] if p in kept else original(p))}
        if discarded and not violations:
            self.copy.reset(kept)
        return Inspection(kept, discarded, violations)

    def _may_change(self, path: str) -> bool:
        snapshot = self.copy.snapshot
        return self.editable.allows(path) and not (path in snapshot.paths and snapshot.kind(path) == "link")

    def _read(self, path: str, room: int) -> tuple[File | None, str]:
        place = self.root / path
        if not is_text(path):
            return None, "has a name that is not UTF-8"
        if Path(os.path.realpath(place.parent)) != place.parent or not os.path.lexists(place):
            return None, ""  # gone, or behind a link that has replaced its folder
        try:
            if place.lstat().st_size > room:
                limit = f"{MOST_CHANGED_FILES:,} files or {MOST_CHANGED_BYTES / 1e6:g} MB"
                return None, f"takes the changes past {limit}"
            file = read_file(place)
        except OSError:
            return None, "cannot be read"
        replaced_by_folder = path in self.copy.snapshot.paths and place.is_dir()
        return file, "" if file or replaced_by_folder else "is not a regular file"

    def _offence(self, path: str, file: File | None, keep_edits: bool) -> str:
        if file and file.kind == "link" and self._leaves(path, os.fsdecode(file.content)):
            return "is a link that leaves the workspace"
        if self._may_change(path):
            return ""
        if path in self.copy.snapshot.paths:
            return "is protected, and was " + ("changed" if file else "deleted")
        # Other additions never reach the scoring copy. Only code can be something that the fix depends on.
        matters = decides_tests(path) or (keep_edits and is_code(path))
        return "was added outside the editable files" if matters else ""

    def _leaves(self, path: str, target: str) -> bool:
        # The link must stay inside wherever the files are put, so it may not climb out and back in.
        climbs = os.path.normpath(Path(path).parent / target).split("/")[0] in ("", "..")
        return climbs or not Path(os.path.realpath(self.root / path)).is_relative_to(self.root)
