"""Finds a patch among those that a run keeps, to show it or to apply it to the user's project."""

import secrets
import shlex
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunState, Turn, best_among
from flyorch.journal.summary import doubts_about, still_failing
from flyorch.runner.answers import read_changes, read_new_tests
from flyorch.runner.location import first_like_project
from flyorch.runner.settings import stored_settings
from flyorch.tasks.files import Changes, folders_above, read_file, write_file
from flyorch.tasks.git import make_patch
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import counted, one_line, some_of

DRAFT, DRAFT_BYTES = ".flyorch-", 6


@dataclass(frozen=True)
class Patch:
    attempt: str
    turn: int
    content: bytes


def best_attempt(state: RunState, name: str | None = None) -> tuple[Attempt, Turn] | None:
    names = [attempt.name for attempt in state.attempts]
    if name is not None and name not in names:
        raise FlyorchError(f"There is no attempt {one_line(name)}. Choose from {some_of(names, 9)}.")
    return best_among([attempt for attempt in state.attempts if name in (None, attempt.name)])


def find_patch(run: RunReader, name: str | None, number: int | None, undone: bool, tests: bool) -> Patch:
    attempt, turn = _find_turn(run.state, name, number, is_best_wanted=not (undone or tests))
    answered = turn.answered
    if answered is None:
        stored = turn.reconciled.patch if turn.reconciled and not (undone or tests) else None
    else:
        stored = answered.new_tests if tests else answered.undone_patch if undone else answered.patch
    if stored is None:
        what = "no new tests" if tests else "nothing undone" if undone else "no edits"
        raise FlyorchError(f"{attempt.name} has {what} at turn {turn.number}. --turn N shows another.")
    if run.store.is_withheld(stored):
        raise FlyorchError("This archive withholds that patch. Use the run that it came from.")
    if not tests:
        return Patch(attempt.name, turn.number, run.store.read(stored))
    files = read_new_tests(run.store, answered)
    return Patch(attempt.name, turn.number, make_patch(dict.fromkeys(files), files))


def _find_turn(
    state: RunState, name: str | None, number: int | None, is_best_wanted: bool
) -> tuple[Attempt, Turn]:
    best = best_attempt(state, name)
    if best and number is None and is_best_wanted:
        return best
    attempt = (
        best[0] if best else next((one for one in state.attempts if one.name == name), state.last_attempt)
    )
    turns = [turn for turn in attempt.turns if turn.answered or turn.reconciled] if attempt else []
    if attempt is None or not turns:
        raise FlyorchError("No call has ended yet, so there is no patch. Go on with `flyorch run`.")
    if number is not None and not 1 <= number <= len(turns):
        raise FlyorchError(
            f"{attempt.name} has had {counted(len(turns), 'turn')}. Give one of them to --turn."
        )
    return attempt, turns[-1 if number is None else number - 1]


@dataclass(frozen=True)
class Applied:
    attempt: str
    workspace: Path
    files: list[str]
    """These files were written. There are none if the patch was already there."""
    others_changed: list[str]
    """These files outside the patch are no longer as they were tested."""
    review: list[str]
    """These are reasons to read the patch before keeping it."""
    failing: list[str]
    """These tests still fail with the patch."""
    new_tests: list[str]
    """These test files of the agent's were not applied."""


def apply_patch(
    path: Path,
    name: str | None = None,
    workspace: Path | None = None,
    *,
    partial: bool = False,
    with_tests: bool = False,
) -> Applied:
    run = RunReader(path).catch_up()
    attempt, turn = _chosen(run, name, partial)
    root = _project(run, attempt, workspace)
    clear_drafts(root)
    new_tests = read_new_tests(run.store, attempt.last_answer)
    changes = read_changes(run.store, turn.answered) | (new_tests if with_tests else {})
    with closing(Snapshot(run.store.open(run.state.started.snapshot))) as snapshot:
        # A file that is already right is skipped, so an apply that was cut short can be run again.
        pending = {p: file for p, file in changes.items() if read_file(root / p) != file}
        if moved_on := [p for p in pending if not _as_it_was(root, p, snapshot, changes)]:
            raise FlyorchError(
                f"{some_of(moved_on)} changed after the run began, so nothing was applied. "
                f"Merge {run.directory.patch(attempt.name)} by hand, or start a new run."
            )
        others = [p for p in snapshot.paths if p not in changes and snapshot.kind(p) != "link"]
        others = [p for p in others if not snapshot.matches(p, root / p)]
    _write(root, pending)
    score = turn.evaluated.score if turn.evaluated else attempt.score
    review, failing = doubts_about(run, score)["review"], still_failing(run, score)["failing"] or []
    return Applied(
        attempt.name, root, sorted(pending), others, review, failing, sorted(new_tests - changes.keys())
    )


def _chosen(run: RunReader, name: str | None, partial: bool) -> tuple[Attempt, Turn]:
    state, place = run.state, shlex.quote(str(run.directory.path))
    best = best_attempt(state, name)
    is_no_worse = best is not None and best[1].passed >= state.baseline.passed
    if best and (best[0].status == "success" or (partial and is_no_worse)):
        return best
    successes = [attempt.name for attempt in state.attempts if attempt.status == "success"]
    if name and successes and not partial:
        raise FlyorchError(f"{name} is not a successful attempt. Choose from {some_of(successes, 9)}.")
    if is_no_worse:
        cure = f"`flyorch apply --run-dir {place} --partial` applies the best patch so far."
    else:
        cure = f"No patch is as good as the start. `flyorch status --run-dir {place}` says how to go on."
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


def _as_it_was(root: Path, path: str, snapshot: Snapshot, changes: Changes) -> bool:
    for folder in folders_above(path):
        if folder not in changes and read_file(root / folder) is not None:
            return False  # a file or a link has taken a folder's place
    if (root / path).is_dir() and not (root / path).is_symlink():
        inside = (str(file.relative_to(root)) for file in (root / path).rglob("*") if not file.is_dir())
        return path in snapshot.folders and all(file in changes for file in inside)
    return read_file(root / path) == snapshot.get(path)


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
