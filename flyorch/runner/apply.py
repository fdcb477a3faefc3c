"""Puts a scored patch into the user's project: on their word if it is doubtful, and merged if need be."""

import secrets
import shlex
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.records import PatchApplied
from flyorch.journal.results import Results
from flyorch.journal.review import listed, reasons_for_review
from flyorch.journal.run import RunReader, RunWriter
from flyorch.journal.state import Attempt, Turn
from flyorch.process.scratch import Scratch
from flyorch.runner.answers import open_snapshot, read_changes, read_files
from flyorch.runner.location import changed_since, first_like_project
from flyorch.runner.open_run import open_task, take_snapshot
from flyorch.runner.patches import best_attempt
from flyorch.runner.settings import Settings, moved_to, stored_settings
from flyorch.tasks.files import Changes, folders_above, read_file, write_file
from flyorch.tasks.git import BadPatch, merge
from flyorch.tasks.project import Project
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import some_of

DRAFT, DRAFT_BYTES = ".flyorch-", 6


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


def apply_patch(
    path: Path,
    name: str | None = None,
    workspace: Path | None = None,
    *,
    partial: bool = False,
    with_tests: bool = False,
    reviewed: bool = False,
    tell: Callable[[str], object] = lambda said: None,
) -> Applied:
    run = RunReader(path).catch_up()
    attempt, turn = _chosen(run, name, partial)
    root = _project(run, attempt, workspace)
    settings, results = moved_to(stored_settings(run), root), _results_of(run, turn)
    assert settings.task, "only a task file has a project"
    clear_drafts(root)
    scored, set_aside = read_changes(run.store, turn.offer), read_files(run.store, attempt.set_aside)
    by_hand = f"Merge {run.directory.patch(attempt.name)} by hand, or start a new run."
    with open_snapshot(run) as snapshot:
        pending = _merged(root, snapshot, scored | set_aside if with_tests else scored, by_hand)
        tested = _merged(root, snapshot, scored, by_hand) if with_tests else pending
        changed = changed_since(snapshot, settings.task)
    others = sorted(path for path in changed if path not in scored or read_file(root / path) != scored[path])
    review = reasons_for_review(run, turn)
    if tested and review and not reviewed:
        raise NeedsReview(review)
    if tested and others:
        tell(f"{some_of(others)} changed after the run began, so the merged result is tested in a copy.")
        _require_passing(settings, tested, results, _results_of(run, None), by_hand)
    _write(root, pending)
    _record(
        run,
        PatchApplied(attempt=attempt.name, turn=turn.number, reviewed=bool(review)),
        is_news=bool(pending),
    )
    failing, left = [test.name for test in results.failing], [] if with_tests else sorted(set_aside)
    return Applied(attempt.name, root, sorted(pending), others, review, failing, left, results.remarks)


def _results_of(run: RunReader, turn: Turn | None) -> Results:
    score = turn.evaluated.score if turn and turn.evaluated else run.state.baseline
    return run.store.read_model(score.results, Results)


def _merged(root: Path, snapshot: Snapshot, changes: Changes, cure: str) -> Changes:
    """Return the files to write. One that is already right is left out, so `apply` can be run again."""
    pending, conflicts = {}, []
    for path, file in changes.items():
        try:
            present = read_file(root / path)
            if (merged := merge(snapshot.get(path), present, file)) != present:
                pending[path] = merged
                conflicts += [path] if _is_in_the_way(root, path, snapshot, changes) else []
        except BadPatch:
            conflicts.append(path)
    if conflicts:
        raise FlyorchError(
            f"{some_of(conflicts)} changed after the run began, in conflict with the patch. "
            f"Nothing was applied. {cure}"
        )
    return pending


def _require_passing(
    settings: Settings, changes: Changes, scored: Results, baseline: Results, cure: str
) -> None:
    with closing(take_snapshot(settings)) as snapshot, Scratch() as scratch:
        project = open_task(settings, snapshot, Path(scratch))
        assert isinstance(project, Project)
        if failing := project.failing_after_merge(changes, scored, baseline):
            raise FlyorchError(
                f"Merged with your changes, the patch fails {some_of([test.name for test in failing])}: "
                f"{failing[0].message}\nNothing was applied. {cure}"
            )


def _record(run: RunReader, record: PatchApplied, is_news: bool) -> None:
    """A study has pinned its runs' journals, and a run that goes on holds the lock of its own."""
    if run.state.is_work and (is_news or not run.state.applied):
        with suppress(FlyorchError, OSError), RunWriter.existing(run.directory.path) as journal:
            journal.append(record)


def _chosen(run: RunReader, name: str | None, partial: bool) -> tuple[Attempt, Turn]:
    state, place = run.state, shlex.quote(str(run.directory.path))
    best = best_attempt(state, name)
    if best and best[0].status == "success":
        return best
    passed_then = {test.name for test in _results_of(run, None).tests if test.outcome == "passed"}
    results = _results_of(run, best[1] if best else None)
    broken = sorted({*results.broken, *(test.name for test in results.failing if test.name in passed_then)})
    is_no_worse = best is not None and best[1].is_no_worse_than(state.baseline) and not broken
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


def _project(run: RunReader, attempt: Attempt, asked: Path | None) -> Path:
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


def clear_drafts(root: Path) -> None:
    """Remove the drafts that an `apply` left when it was killed."""
    for draft in root.glob(DRAFT + "[0-9a-f]" * 2 * DRAFT_BYTES):
        with suppress(OSError):
            draft.unlink()


def _is_in_the_way(root: Path, path: str, snapshot: Snapshot, changes: Changes) -> bool:
    """Whether the user has a file where the patch needs a folder, or the other way round."""
    if any(folder not in changes and read_file(root / folder) is not None for folder in folders_above(path)):
        return True
    if (root / path).is_dir() and not (root / path).is_symlink():
        inside = (str(file.relative_to(root)) for file in (root / path).rglob("*") if not file.is_dir())
        return not (path in snapshot.folders and all(file in changes for file in inside))
    return False


def _write(root: Path, changes: Changes) -> None:
    """Everything is written aside first, so that a full disk leaves the project as it was."""
    drafts: dict[str, Path] = {}
    try:
        for path, file in changes.items():
            if file is not None:
                drafts[path] = root / (DRAFT + secrets.token_hex(DRAFT_BYTES))
                write_file(root, drafts[path].name, file)
                if (old := read_file(root / path)) and old.kind == file.kind != "link":
                    shutil.copymode(root / path, drafts[path])
        for path in changes.keys() - drafts.keys():
            write_file(root, path, None)
        for path, draft in drafts.items():
            if (root / path).is_dir():
                write_file(root, path, None)
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(root / path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
