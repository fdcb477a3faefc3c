"""Puts the items' patches on the queue's branch, one at a time, each tested on the tip that it joins."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from flyneural.progress import IsCancelled
from flyorch.errors import FlyorchError
from flyorch.journal.durable import fault_point
from flyorch.journal.review import summary_of
from flyorch.journal.run import RunReader
from flyorch.queues.journal import Entry, Outcome, Setup
from flyorch.queues.plan import plan_files
from flyorch.runner.answers import open_snapshot, read_changes
from flyorch.runner.destinations import Branch, commit_message
from flyorch.runner.merging import fault_once_merged, merge_into
from flyorch.runner.settings import Settings
from flyorch.tasks.git import git, names
from flyorch.tasks.project import project_snapshot
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import counted, one_line, some_of

TRAILER = "Flyorch-Item"
"""This ends each commit's message, so that the branch itself says what has landed."""


class Landed(NamedTuple):
    outcome: Outcome
    reason: str = ""
    commit: str | None = None


def commits_by_key(root: Path, setup: Setup) -> dict[str, list[str]]:
    """Return the commits of each item that is on the branch."""
    form, span = f"--format=%H %(trailers:key={TRAILER},valueonly,separator=%x20)", f"^{setup.base}"
    arguments = (
        "log",
        "--ignore-missing",
        "--no-show-signature",
        form,
        f"refs/heads/{setup.branch}",
        span,
        "--",
    )
    found: dict[str, list[str]] = {}
    for commit, *keys in map(
        str.split, git(root, *arguments, isolated=False).decode(errors="replace").splitlines()
    ):
        for key in keys:
            found.setdefault(key, []).append(commit)
    return found


class Landing:
    def __init__(self, settings: Settings, name: str, plan: Path | None) -> None:
        assert settings.task, "a queue works on a project"
        self._settings, self._task, self.root = settings, settings.task, Path(settings.task.workspace)
        self._branch, self._lock = Branch(self.root, name), Lock()
        self.head = self._branch.parent
        self._plans = {os.path.relpath(file, self.root) for file in plan_files(plan)} if plan else set()
        self._require_not_checked_out()

    def cautions(self) -> Iterator[str]:
        """Say what the user has that the items will not see."""
        own = os.path.relpath(self._settings.task_file or self.root, self.root)
        name, linked = one_line(self._branch.name), tuple(f"{folder}/" for folder in self._task.link)
        lacks = [path for path in self._branch.lacks() if path not in {own, *self._plans}]
        if lacks := [path for path in lacks if not f"{path}/".startswith(linked)]:
            yield f"The items start from {name}, which lacks your uncommitted {some_of(lacks)}."
        if behind := int(
            git(self.root, "rev-list", "--count", f"{self._tip()}..{self.head}", isolated=False)
        ):
            yield f"The items start from {name}, which lacks {counted(behind, 'commit')} of your HEAD."

    def make_branch(self) -> None:
        with self._lock:
            if not self._branch.tip():
                self._branch.move("", self.head)

    def snapshot(self, settings: Settings) -> Snapshot:
        return project_snapshot(self._task, self._tip())

    def land(self, run: RunReader, entry: Entry, cancelled: IsCancelled) -> Landed:
        turn, branch = run.state.best_turn, self._branch
        assert turn, "a success has a patch"
        scored = read_changes(run.store, turn.offer)
        changes = {path: file for path, file in scored.items() if path not in self._plans}
        message = f"{commit_message(entry.goal, summary_of(run, turn), [])}\n{TRAILER}: {entry.key}\n"
        with self._lock, open_snapshot(run) as base:
            while True:  # again if the user moves the branch meanwhile
                tip = branch.tip()
                branch.stand_at(tip or self.head)
                has_moved = json.loads(base.history or "{}").get("head") != branch.parent
                merged, conflicts = merge_into(branch, base, changes)
                fault = f"The patch conflicts with the branch in {some_of(conflicts)}." if conflicts else ""
                if not fault and (has_moved or changes != scored):
                    present = project_snapshot(self._task, branch.parent)
                    fault = fault_once_merged(run, turn, self._settings, present, {}, merged, cancelled)
                if fault:
                    return Landed("sent_back" if has_moved else "failed", fault)
                commit = branch.commit(merged, message)
                self._require_not_checked_out()
                fault_point("branch.move.before")
                if branch.move(tip, commit):
                    fault_point("branch.move.after")
                    return Landed("landed", commit=commit)

    def _tip(self) -> str:
        return self._branch.tip() or self.head

    def _require_not_checked_out(self) -> None:
        """To move such a branch would leave its working tree looking as if it undid the commit."""
        name = self._branch.name
        if f"branch refs/heads/{name}" in names(
            git(self.root, "worktree", "list", "--porcelain", isolated=False).replace(b"\n", b"\0")
        ):
            raise FlyorchError(
                f"The branch {one_line(name)} is checked out, and a queue never changes a working tree. "
                "Switch to another branch, or give another --branch."
            )
