"""Puts the items' patches on the queue's branch, one at a time, each tested on the tip that it joins."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from threading import Lock

from flyneural.progress import IsCancelled
from flyorch.errors import FlyorchError
from flyorch.journal.durable import fault_point
from flyorch.journal.review import summary_of
from flyorch.journal.run import RunReader
from flyorch.queues.journal import Entry, Verdict
from flyorch.queues.plan import plan_files, without_ticks
from flyorch.runner.answers import open_snapshot, read_changes
from flyorch.runner.destinations import Branch, commit_message
from flyorch.runner.merging import fault_once_merged, merge_into
from flyorch.runner.settings import Settings
from flyorch.tasks.git import git
from flyorch.tasks.project import project_snapshot
from flyorch.tasks.snapshot import Snapshot, as_text
from flyorch.text import counted, one_line, some_of

TRAILER = "Flyorch-Item"
"""This ends each commit's message, so that the branch itself says what has landed."""


def commits_by_key(root: Path, base: str, *tips: str) -> dict[str, list[str]]:
    """Return each item's commits that have changed the project since the commit `base`."""
    form = f"--format=%H %(trailers:key={TRAILER},valueonly,separator=%x20)"
    flags = ("--ignore-missing", "--no-show-signature", "--full-history", form)
    log = git(root, "log", *flags, *tips, f"^{base}", "--", ".", isolated=False)
    found: dict[str, list[str]] = {}
    for commit, *keys in map(str.split, log.decode(errors="replace").splitlines()):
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
        if not self._is_merged() and (
            behind := int(self._git("rev-list", "--count", f"{self._tip()}..{self.head}"))
        ):
            yield f"The items start from {name}, which lacks {counted(behind, 'commit')} of your HEAD."

    def landed_since(self, base: str) -> dict[str, list[str]]:
        """Return the commits of the items that are on the branch, or have been merged from it."""
        return commits_by_key(self.root, base, f"refs/heads/{self._branch.name}", self.head)

    def _is_merged(self) -> bool:
        """Whether the branch ends in an item's commit that the user has. It then catches up with them."""
        if not (tip := self._branch.tip()) or int(self._git("rev-list", "--count", f"{self.head}..{tip}")):
            return False
        return bool(self._git("log", "-1", "--no-show-signature", f"--format=%(trailers:key={TRAILER})", tip))

    def catch_up(self) -> None:
        if self._is_merged():
            self._branch.move(self._branch.tip(), self.head)

    def make_branch(self) -> None:
        with self._lock:
            if not self._branch.tip():
                self._branch.move("", self.head)

    def snapshot(self, settings: Settings) -> Snapshot:
        return project_snapshot(self._task, self._tip())

    def land(self, run: RunReader, entry: Entry, is_approved: bool, cancelled: IsCancelled) -> Verdict:
        turn, branch = run.state.best_turn, self._branch
        assert turn, "a success has a patch"
        scored = read_changes(run.store, turn.offer)
        message = f"{commit_message(entry.goal, summary_of(run, turn), [])}\n{TRAILER}: {entry.key}\n"
        with self._lock, open_snapshot(run) as base:
            plans = self._plans & scored.keys()
            ticked = {
                one for one in plans if without_ticks(base.text(one)) == without_ticks(as_text(scored[one]))
            }
            if plans != ticked and not is_approved:
                return Verdict("needs_review", f"It changes the plan, {some_of(sorted(plans - ticked))}.")
            changes = {path: file for path, file in scored.items() if path not in ticked}
            while True:  # again if the user moves the branch meanwhile
                tip = branch.tip()
                branch.stand_at(tip or self.head)
                has_moved = json.loads(base.history or "{}").get("head") != branch.parent
                merged, conflicts = merge_into(branch, base, changes)
                if inside := list(filter(branch.is_in_submodule, changes)):
                    return Verdict(
                        "failed", f"It changes {some_of(inside)}, in a submodule. Apply that by hand."
                    )
                fault = f"The patch conflicts with the branch in {some_of(conflicts)}." if conflicts else ""
                if not fault and (has_moved or changes != scored):
                    present = project_snapshot(self._task, branch.parent)
                    fault = fault_once_merged(run, turn, self._settings, present, {}, merged, cancelled)
                if fault:
                    return Verdict("sent_back" if has_moved else "failed", fault)
                if not merged:  # as when the user has taken it in another way
                    return Verdict("landed")
                commit = branch.commit(merged, message)
                self._require_not_checked_out()
                fault_point("branch.move.before")
                if branch.move(tip, commit):
                    fault_point("branch.move.after")
                    return Verdict("landed", commit=commit)

    def _tip(self) -> str:
        return self._branch.tip() or self.head

    def _require_not_checked_out(self) -> None:
        """To move such a branch would leave its working tree looking as if it undid the commit."""
        name = self._branch.name
        if f"branch refs/heads/{name}" in self._git("worktree", "list", "--porcelain").splitlines():
            raise FlyorchError(
                f"The branch {one_line(name)} is checked out, and a queue never changes a working tree. "
                "Switch to another branch first."
            )

    def _git(self, *arguments: str) -> str:
        return os.fsdecode(git(self.root, *arguments, isolated=False)).strip()
