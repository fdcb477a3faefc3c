"""Brings a scored patch together with files that have changed since, and tests the result."""

from contextlib import closing
from pathlib import Path

from flyneural.progress import IsCancelled, never_cancelled
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Turn
from flyorch.process.scratch import Scratch
from flyorch.runner.destinations import Branch, WorkingTree
from flyorch.runner.open_run import open_task
from flyorch.runner.settings import Settings
from flyorch.tasks.files import Changes
from flyorch.tasks.git import BadPatch, Joining, merge
from flyorch.tasks.material import is_named_like_test
from flyorch.tasks.project import Project
from flyorch.tasks.rules import is_code
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import some_of

PROSE = (".md", ".rst", ".txt", ".adoc")
CHANGELOGS = ("change", "history", "news", "release")


def merge_into(
    destination: WorkingTree | Branch, base: Snapshot, changes: Changes
) -> tuple[Changes, list[str]]:
    """Return the files to write, without those that are already right, and the paths that conflict."""
    pending, conflicts = {}, []
    for path, file in changes.items():
        try:
            present = destination.file_at(path)
            if (merged := merge(base.get(path), present, file, _joining(path))) != present:
                pending[path] = merged
                conflicts += [path] if destination.is_in_the_way(path, changes) else []
        except BadPatch:
            conflicts.append(path)
    return pending, conflicts


def _joining(path: str) -> Joining | None:
    """Most fixes add to the end of a file of tests, and to the top of a changelog."""
    if is_code(path):
        return Joining.WHOLE if is_named_like_test(path) else None
    if not (path.lower().endswith(PROSE) or path.isupper()):
        return None
    return Joining.SHARED if Path(path).name.lower().startswith(CHANGELOGS) else Joining.WHOLE


def results_of(run: RunReader, turn: Turn | None) -> Results:
    score = turn.evaluated.score if turn and turn.evaluated else run.state.baseline
    return run.store.read_model(score.results, Results)


def fault_once_merged(
    run: RunReader,
    turn: Turn,
    settings: Settings,
    present: Snapshot,
    given: Changes,
    merged: Changes,
    cancelled: IsCancelled = never_cancelled,
) -> str:
    """Test a turn's merged files on the present ones, with `given` on top of those, and say what fails."""
    scored, baseline = (
        results_of(run, turn),
        run.store.read_model(run.state.baseline_of(turn).results, Results),
    )
    removed = {test.name for test in results_of(run, None).tests} - {test.name for test in scored.tests}
    with closing(present), Scratch() as scratch:
        project = open_task(settings, present, Path(scratch), cancelled)
        assert isinstance(project, Project), "only a task file has a project"
        project.take_as_given(given, {})
        failing = project.scorer.failing_after_merge(merged, scored, baseline, removed)
    names = some_of([test.name for test in failing])
    return f"Once merged, the patch fails {names}: {failing[0].message}" if failing else ""
