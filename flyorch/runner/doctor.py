"""The checks that a run makes before its first send, each reported apart. None of them sends anything."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from flyneural import BrainError, load_brain
from flyorch.agents.registry import LOCAL, backend_checks, backend_names, create_backend
from flyorch.errors import Caution, FlyorchError
from flyorch.journal.summary import describe_uncounted
from flyorch.runner.open_run import open_task, take_snapshot
from flyorch.runner.settings import new_settings, task_settings
from flyorch.scratch import Scratch
from flyorch.selectors.hearing import TESTS, deafness_warning
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import require_parts
from flyorch.tasks.comparison import Comparison, describe
from flyorch.tasks.git import git
from flyorch.tasks.project import Project
from flyorch.tasks.suite import Suite
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import write_links
from flyorch.text import some_of

Status = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    message: str


def examine(
    data_dir: Path | None,
    task: str,
    backend: str | None,
    model: str | None,
    base_url: str | None,
    api_key_env: str | None,
    compare: bool = True,
) -> Iterator[Check]:
    """A CLI that `backend` does not name can only draw a warning."""
    yield from _check("git", lambda: git(Path(), "--version").decode().strip())
    yield from _check("brain", lambda: _brain(data_dir, task))
    for name in backend_names():
        for title, look in backend_checks(name).items():
            yield from _check(title, look, needed=name == backend)
    if model or base_url or api_key_env:
        chosen = backend or LOCAL
        untried = "The login and the model were not tried, as that would cost a call."
        yield from _check(
            "backend",
            lambda: f"{create_backend(chosen, model, base_url, api_key_env).check().label}. {untried}",
        )
    yield from _check("task", lambda: _task(task, api_key_env, compare))


def _check(name: str, look: Callable[[], str | None], needed: bool = True) -> Iterator[Check]:
    try:
        if (found := look()) is not None:
            yield Check(name, "ok", found)
    except Caution as caution:
        yield Check(name, "warning", str(caution))
    except (FlyorchError, BrainError, OSError) as error:
        yield Check(name, "failed" if needed else "warning", str(error))


def _brain(data_dir: Path | None, task: str) -> str:
    brain = load_brain(data_dir)
    try:
        conditions = new_settings(task_settings(task)).conditions
    except FlyorchError:
        return brain.info.label  # the task's own check says what is wrong with it
    require_parts(conditions, brain)
    for condition in conditions:
        if warning := deafness_warning(condition, SelectorOptions(brain), TESTS):
            raise Caution(f"{brain.info.label}. {warning}")
    return brain.info.label


def _task(name: str, api_key_env: str | None, compare: bool) -> str:
    settings = new_settings({**task_settings(name), "api_key_env": api_key_env})
    with (
        closing(take_snapshot(settings)) as snapshot,
        Scratch() as scratch,
    ):
        task = open_task(settings, snapshot, Path(scratch))
        if compare and isinstance(task, Project):
            news, cautions = _compare(task.suite, Path(name))
            results = task.proven_baseline(is_compared=True)
        else:
            news, cautions, results = "", [], task.proven_baseline()
    found = f"{settings.task_name}: {results.passed} of {results.total} tests pass"
    found += describe_uncounted(len(results.skipped), len(results.load_errors))
    cautions += task.cautions()
    if not results.failing:
        raise Caution("\n".join([f"{found}, so a run would have nothing to do.{news}", *cautions]))
    if cautions:
        raise Caution("\n".join([f"{found}.{news}", *cautions]))
    return f"{found}, and they see the copy's editable files.{news}" if settings.task else found


def _compare(suite: Suite, task_file: Path) -> tuple[str, list[str]]:
    """Says what it has linked, and gives any cautions. It fails on a difference in outcome that remains."""
    own, linked = suite.run_in_project(), suite.task.link
    try:
        suite.require_working(own)
    except CannotScore as refusal:
        suite.run_untouched()  # the copy may work all the same, through `setup`
        return "", [f"The copy's results could not be compared with the project's own. {refusal}"]
    left, news = Comparison(suite, own).link_what_is_missing(), ""
    if added := suite.task.link[len(linked) :]:
        write_links(task_file, suite.task.link)
        news = f" The tests need the ignored {some_of(added, 9)}, so that is now under `link` in {task_file}."
    if any(one.own != one.copied for one in left):
        raise FlyorchError(describe(left) + news)
    return news, [describe(left)] if left else []
