"""Puts a scored patch into the user's project: on their word if it is doubtful, and merged if need be."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from flyorch.errors import FlyorchError
from flyorch.journal.records import PatchApplied
from flyorch.journal.review import listed, reasons_for_review, summary_of
from flyorch.journal.run import RunReader, RunWriter
from flyorch.journal.state import Attempt, Turn
from flyorch.runner.answers import open_snapshot, read_changes, read_files
from flyorch.runner.destinations import NewBranch, WorkingTree, clear_drafts, commit_message
from flyorch.runner.location import changed_since, first_like_project
from flyorch.runner.merging import fault_once_merged, merge_into, results_of
from flyorch.runner.open_run import take_snapshot
from flyorch.runner.patches import best_attempt
from flyorch.runner.settings import Settings, moved_to, stored_settings
from flyorch.tasks.files import Changes
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TASK_FILE
from flyorch.text import some_of


class NeedsReview(FlyorchError):
    def __init__(self, reasons: list[str]) -> None:
        self.reasons = reasons
        super().__init__(
            f"The patch needs review, so nothing was applied.\n{listed(reasons)}\n"
            "Read it with `flyorch diff`. To take it, add --reviewed."
        )


@dataclass(frozen=True)
class Applied:
    attempt: str
    workspace: Path
    files: list[str]
    """These files were written. There are none if the patch was already there."""
    others_changed: list[str]
    """These files have changed since the run began, so the tests were run again."""
    review: list[str]
    """These are reasons to read the patch before keeping it."""
    failing: list[str]
    """These tests still fail with the patch."""
    new_tests: list[str]
    """The tests that the agent added to these files were not applied."""
    remarks: list[str]
    commit: str | None
    """This is the commit on the new branch, if one was asked for, and `files` are then the files in it."""


def apply_patch(
    path: Path,
    name: str | None = None,
    workspace: Path | None = None,
    *,
    partial: bool = False,
    with_tests: bool = False,
    reviewed: bool = False,
    branch: str | None = None,
    tell: Callable[[str], object] = lambda said: None,
) -> Applied:
    run = RunReader(path).catch_up()
    attempt, turn = chosen_patch(run, name, partial)
    clear_drafts(root := project_to_change(run, attempt, workspace))
    settings, results = moved_to(stored_settings(run), root), results_of(run, turn)
    failing = [test.name for test in results.failing]
    message = commit_message(settings.goal_text, summary_of(run, turn), failing)
    destination = WorkingTree(root) if branch is None else NewBranch(root, branch, message)
    scored, set_aside = read_changes(run.store, turn.offer), read_files(run.store, attempt.set_aside)
    with open_snapshot(run) as snapshot:
        merging = _Merging(settings, destination, snapshot, run.directory.patch(attempt.name))
        tested, others = merging.merged(scored), merging.changed_besides(scored)
        pending = merging.merged(scored | set_aside) if with_tests else tested
    review = reasons_for_review(run, turn)
    if tested and review and not reviewed:
        raise NeedsReview(review)
    if tested and others:
        tell(f"Testing the merged result in a copy, as it differs from what was scored: {some_of(others)}.")
        merging.require_passing(run, turn, tested)
    commit = destination.put(pending) if pending else None
    record = PatchApplied(
        attempt=turn.observed.attempt, turn=turn.number, reviewed=bool(review), on_branch=bool(commit)
    )
    _record(run, record, branch if commit else None, is_news=bool(pending))
    remarks = list(results.remarks)
    if commit and merging.uncommitted:
        remarks.append(f"Your uncommitted {some_of(merging.uncommitted, 9)} is not on the branch.")
    not_taken = [] if with_tests else sorted(set_aside)
    return Applied(attempt.name, root, sorted(pending), others, review, failing, not_taken, remarks, commit)


class _Merging:
    """This brings changes to the snapshot together with what the destination has now."""

    def __init__(
        self, settings: Settings, destination: WorkingTree | NewBranch, snapshot: Snapshot, patch: Path
    ) -> None:
        assert settings.task, "only a task file has a project"
        self._settings, self._destination, self._snapshot = settings, destination, snapshot
        root = Path(settings.task.workspace)
        # The task file is seldom committed, and is no part of what is tested.
        task_file = {os.path.relpath(settings.task_file or root / TASK_FILE, root)}
        changed = changed_since(snapshot, settings.task)
        self.uncommitted = sorted({*changed, *snapshot.paths}.intersection(destination.lacks()) - task_file)
        self._changed = {*changed, *self.uncommitted} - task_file
        self._cure = f"Merge {patch} by hand, or start a new run."
        if self.uncommitted:
            self._cure = f"It may rest on your uncommitted {some_of(self.uncommitted)}, so commit that first."

    def merged(self, changes: Changes) -> Changes:
        """Return the files to write. One that is already right is left out, so `apply` can be run again."""
        pending, conflicts = merge_into(self._destination, self._snapshot, changes)
        if conflicts:
            is_uncommitted = {*conflicts} <= {*self.uncommitted}
            how = "has changes that are not committed" if is_uncommitted else "changed after the run began"
            self._refuse(f"{some_of(conflicts)} {how}, in conflict with the patch.")
        return pending

    def changed_besides(self, changes: Changes) -> list[str]:
        """List the files that are neither as the run found them nor as the changes make them."""
        now = {path: self._destination.file_at(path) for path in sorted(self._changed)}
        return [path for path in now if now[path] not in (self._snapshot.get(path), changes.get(path, False))]

    def require_passing(self, run: RunReader, turn: Turn, changes: Changes) -> None:
        given = {path: self._destination.file_at(path) for path in self.uncommitted}
        if fault := fault_once_merged(
            run, turn, self._settings, take_snapshot(self._settings), given, changes
        ):
            self._refuse(fault)

    def _refuse(self, cause: str) -> NoReturn:
        raise FlyorchError(f"{cause}\nNothing was applied. {self._cure}")


def _record(run: RunReader, record: PatchApplied, branch: str | None, is_news: bool) -> None:
    """A study has pinned its runs' journals, and a run that goes on holds the lock of its own."""
    if run.state.is_work and (is_news or not run.state.applied):
        with suppress(FlyorchError, OSError), RunWriter.existing(run.directory.path) as journal:
            name = journal.store.put_private("message.txt", os.fsencode(branch)) if branch else None
            journal.append(record.model_copy(update={"branch": name}))


def chosen_patch(run: RunReader, name: str | None, partial: bool) -> tuple[Attempt, Turn]:
    state, place = run.state, shlex.quote(str(run.directory.path))
    best = best_attempt(state, name)
    if best and best[0].status == "success":
        return best
    passed_then = {test.name for test in results_of(run, None).tests if test.outcome == "passed"}
    results = results_of(run, best[1] if best else None)
    broken = sorted({*results.broken, *(test.name for test in results.failing if test.name in passed_then)})
    is_no_worse = best is not None and best[1].is_no_worse_than(state.baseline_of(best[1])) and not broken
    if best and partial and is_no_worse:
        return best
    successes = [attempt.name for attempt in state.attempts if attempt.status == "success"]
    if name and successes and not partial:
        raise FlyorchError(f"{name} is not a successful attempt. Choose from {some_of(successes, 9)}.")
    if is_no_worse:
        cure = f"`flyorch apply --run-dir {place} --partial` applies the best patch so far."
    else:
        breaks = f": the best breaks {some_of(broken)}" if broken else ""
        cure = (
            f"No patch is as good as the start{breaks}. `flyorch status --run-dir {place}` says how to go on."
        )
    raise FlyorchError(f"No attempt in {run.directory.path} has succeeded. {cure}")


def project_to_change(run: RunReader, attempt: Attempt, asked: Path | None) -> Path:
    task = stored_settings(run).task
    if task is None:
        raise FlyorchError(
            f"The built-in task has no project. Its patch is {run.directory.patch(attempt.name)}."
        )
    root = (asked or Path(task.workspace)).resolve()
    if not root.is_dir():
        raise FlyorchError(f"The project is no longer at {root}. Say where it is with --workspace.")
    if asked is None and not run.directory.path.resolve().is_relative_to(root):
        here = first_like_project(run, [Path.cwd(), *Path.cwd().parents])
        if here and here != root:
            raise FlyorchError(
                f"This run's project is {root}, but you are in another copy of it, {here}. "
                "Say which to change with --workspace."
            )
    return root
