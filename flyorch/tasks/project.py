"""A user's task: their project, scored by their own test command."""

import os
import tempfile
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.tasks.commands import (
    Commands,
    SuiteRun,
    import_tracing,
    refuse_imports_of_original,
    refuse_unless_breakage_shows,
)
from flyorch.tasks.files import Changes, folders_above
from flyorch.tasks.git import ignored_among
from flyorch.tasks.origin import check_links, list_project
from flyorch.tasks.results import Result, Results, against_baseline
from flyorch.tasks.rules import AGENT_REPORT, Editable
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import EDITING_RULE, CannotScore
from flyorch.tasks.taskfile import TaskFile
from flyorch.tasks.workspace import Copy, Workspace
from flyorch.text import last_words, one_line, some_of

FAILURES_IN_PROMPT = 20
EXIT_CHECK = "(the test command's exit code)"
LOADING = "./conftest.py"


def project_snapshot(task: TaskFile) -> Snapshot:
    origin = Path(task.workspace)
    if not origin.is_dir():
        raise FlyorchError(
            f"The workspace {origin} is not a folder. `workspace` is relative to the task file."
        )
    paths = list_project(origin, leave_out=task.link)
    for path in paths:
        if (origin / path).is_symlink() and not Path(os.path.realpath(origin / path)).is_relative_to(origin):
            raise FlyorchError(
                f"{path} is a link out of the workspace, through which an agent could change your own files. "
                "Name it, or its folder, under `link` to have it copied, or add it to .gitignore."
            )
    for pattern in task.editable:
        one = Editable([pattern.removeprefix("!")])
        if not (matched := [path for path in paths if one.matches(path) or one.allows(path)]):
            raise FlyorchError(
                f"The `editable` pattern {pattern!r} matches no file in {origin}. "
                "Patterns count from that folder, and ignored files are left out."
            )
        if not pattern.startswith("!") and not any(map(one.allows, matched)):
            raise FlyorchError(
                f"The `editable` pattern {pattern!r} matches only tests ({some_of(matched)}), "
                "which stay protected. Name the source files instead."
            )
    return Snapshot.of_project(origin, paths)


class Project:
    def __init__(
        self,
        task: TaskFile,
        snapshot: Snapshot,
        scoring_root: Path,
        check_in: Callable[[], None] = lambda: None,
        hidden_variables: Collection[str] = (),
    ) -> None:
        self._task, self._snapshot, self._scoring_root = task, snapshot, scoring_root
        self._editable = Editable(task.editable)
        self._commands = Commands(task, check_in, hidden_variables)
        self._byproducts: set[str] = set()

    @cached_property
    def _scoring(self) -> Copy:
        self._scoring_root.parent.mkdir(parents=True, exist_ok=True)
        check_links(Path(self._task.workspace), self._task.link, self._scoring_root.parent)
        return self._commands.make_copy(self._scoring_root, self._snapshot)

    @cached_property
    def _editable_files(self) -> list[str]:
        allowed = filter(self._editable.allows, self._snapshot.paths)
        return [path for path in allowed if self._snapshot.kind(path) != "link"]

    def baseline(self) -> Results:
        editable = self._editable_files
        with tempfile.TemporaryDirectory(prefix="flyorch-") as traces:
            traced = self._commands.run_tests(self._scoring, import_tracing(Path(traces)))
            refuse_imports_of_original(Path(traces), Path(self._task.workspace), editable)
        # Tracing is slow, so a second run is the baseline. Together they show what varies by itself.
        run = self._run_on({})
        tests = self._tests_of_untouched(run)
        left = self._scoring.differences()
        self._byproducts = {*left.altered, *left.strays}
        steady = {test.name for test in (traced.tests or tests)}
        tests = [test.model_copy(update={"renamed_each_run": test.name not in steady}) for test in tests]
        results = _with_exit_check(Results(tests=tests), run)
        if results.passed < results.total:
            refuse_unless_breakage_shows(self._commands, self._scoring, editable, [traced, run])
        return results

    def score(self, changes: Changes, baseline: Results) -> Results:
        run = self._run_on(changes)
        if not run.tests:
            # The edit is to blame only if the same command works without it.
            self._tests_of_untouched(self._run_on({}) if changes else run)
        note = f"The test command {run.problem}. {last_words(run.output)}" if run.problem else ""
        expected = Results(tests=[test for test in baseline.tests if test.name != EXIT_CHECK])
        results = _with_exit_check(against_baseline(run.tests, expected, note), run)
        if not changes and results.passed == results.total:
            raise CannotScore(
                "The tests now pass without any edit, so they are flaky or depend on something outside "
                "the project. If that is for good, there is nothing left to mend."
            )
        return results

    def create_workspace(self, root: Path, changes: Changes) -> Workspace:
        copy = self._commands.make_copy(root, self._snapshot)
        if changes or self._task.setup:  # which may have left bytecode
            copy.reset(changes)
        environment = self._commands.environment(root, str(root / AGENT_REPORT))
        command = self._commands.test_command(AGENT_REPORT)
        return Workspace(copy, self._editable, environment, command, self._task.timeout, self._harmless_among)

    def briefing(self, results: Results) -> str:
        failing = [f"- {one_line(f'{test.name}: {test.message}', 400)}" for test in results.failing]
        if len(failing) > FAILURES_IN_PROMPT:
            failing[FAILURES_IN_PROMPT:] = [f"- and {len(failing) - FAILURES_IN_PROMPT} more"]
        return "\n".join(
            [
                f"Goal: {self._task.goal.strip() or 'Make the failing tests pass.'}",
                f"You may edit only files that match {', '.join(self._task.editable)}, and never tests or "
                f"their configuration. {EDITING_RULE}",
                f"The test command is: {self._commands.test_command(AGENT_REPORT)}",
                f"{results.passed} of {results.total} tests pass. These fail:",
                *failing,
            ]
        )

    def _run_on(self, changes: Changes) -> SuiteRun:
        self._scoring.reset(changes)
        return self._commands.run_tests(self._scoring)

    def _harmless_among(self, paths: list[str]) -> set[str]:
        left_by_tests = {
            path for path in paths if not self._byproducts.isdisjoint([path, *folders_above(path)])
        }
        added = [path for path in paths if path not in self._snapshot.paths and path not in left_by_tests]
        # The original may also lie under the ignore rules of an enclosing repository.
        roots = (self._scoring.root, Path(self._task.workspace)) if added else ()
        return left_by_tests.union(*(ignored_among(root, added) for root in roots))

    def _tests_of_untouched(self, run: SuiteRun) -> list[Result]:
        if any(test.outcome != "skipped" for test in run.tests):
            return run.tests
        if run.ended.ending == "deadline":
            raise CannotScore(f"The test command {run.problem}. Raise `timeout` in the task file.")
        said = last_words(run.output) or "(no output)"
        # pytest writes no report when a conftest.py fails to import, which the bug itself can cause.
        in_conftest = "while loading conftest" in run.output and "ModuleNotFoundError" not in run.output
        if in_conftest and any(path in run.output for path in self._editable_files):
            return [Result(name=LOADING, outcome="failed", message=said, placeholder=True)]
        raise CannotScore(
            f"The test command {run.problem or 'ran no tests'}: {said}\n"
            "Check `test`. It runs in a copy without ignored files: bring those along with `link` or `setup`."
        )


def _with_exit_check(results: Results, run: SuiteRun) -> Results:
    """A report can miss a failure, such as a crash after the last test. The exit code does not."""
    if results.passed < results.total or run.ended.succeeded:
        return results
    message = f"Every test passed, but the command {run.ended}. {last_words(run.output)}"
    failure = Result(name=EXIT_CHECK, outcome="failed", message=message)
    return Results(tests=[*results.tests, failure], note=results.note)
