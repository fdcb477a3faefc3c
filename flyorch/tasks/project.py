"""A user's task: their project, scored by their own test command."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.results import UNPROVEN, Results
from flyorch.process.scratch import Scratch
from flyorch.tasks import proof
from flyorch.tasks.comparison import signs_of_lack
from flyorch.tasks.files import Changes, File
from flyorch.tasks.git import ignored_among, read_history
from flyorch.tasks.judge import Judge
from flyorch.tasks.material import is_named_like_test
from flyorch.tasks.origin import list_commit, list_project
from flyorch.tasks.products import IgnoredFiles, edits_in_links, left_by_tests
from flyorch.tasks.rules import AGENT_REPORT, Editable
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import EXIT_CHECK
from flyorch.tasks.task import EDITING_RULE, Task
from flyorch.tasks.taskfile import NO_GOAL, TaskFile
from flyorch.tasks.workspace import Copy, Differences, Workspace
from flyorch.text import counted, one_line, some_of

FAILURES_IN_PROMPT = 20
BY_EXIT_CODE = (
    "`test` names no report, so only its exit code is scored. That shows no partial progress, and cannot "
    "tell a fix from an edit that skips the tests or ends them early. JUnit XML in {junit} is better."
)


def project_snapshot(task: TaskFile, commit: str = "") -> Snapshot:
    """Take the project's files as they are, or as a commit has them."""
    origin = Path(task.workspace)
    if not origin.is_dir():
        raise FlyorchError(
            f"The workspace {origin} is not a folder. `workspace` is relative to the task file."
        )
    if not commit:
        return _checked_snapshot(
            task, origin, list_project(origin, leave_out=task.link), read_history(origin)
        )
    with Scratch() as scratch:
        root = Path(scratch, "project").resolve()
        paths = list_commit(origin, commit, root, leave_out=task.link)
        return _checked_snapshot(task, root, paths, read_history(origin, commit))


def _checked_snapshot(task: TaskFile, root: Path, paths: list[str], history: bytes) -> Snapshot:
    for path in paths:
        if (root / path).is_symlink() and not Path(os.path.realpath(root / path)).is_relative_to(root):
            raise FlyorchError(
                f"{path} is a link out of the workspace, through which an agent could change your own files. "
                "Name it, or its folder, under `link` to have it copied, or add it to .gitignore."
            )
    for pattern in task.editable:
        one = Editable([pattern.removeprefix("!")], is_named_like_test)
        if not (matched := [path for path in paths if one.matches(path) or one.allows(path)]):
            raise FlyorchError(
                f"The `editable` pattern {pattern!r} matches no file in {task.workspace}. "
                "Patterns count from that folder, and ignored files and untracked secrets are left out."
            )
        if not pattern.startswith("!") and not any(map(one.allows, matched)):
            raise FlyorchError(
                f"The `editable` pattern {pattern!r} matches only tests ({some_of(matched)}), "
                "which stay protected. Name the source files instead."
            )
    return Snapshot.of_project(root, paths, history)


class Project(Task):
    """An experiment takes no new tests, and so can have no goal but the tests that fail."""

    scorer: Judge

    def __init__(self, suite: Suite, is_work: bool = True) -> None:
        self.suite, self._is_work = suite, is_work
        self._learn(proof.Proof(baseline=Results(tests=[])))

    def baseline(self) -> Results:
        return self._begin(proof.measure(self.suite)[0])

    def proven_baseline(self, is_confirmed: bool = False) -> Results:
        return self._begin(proof.prove(self.suite, is_confirmed))

    def resume(self, baseline: Results, scores_next: bool) -> None:
        self._learn(proof.recall(self.suite, scores_next), baseline)

    def take_as_given(self, given: Changes, accepted: Changes) -> None:
        if (given, accepted) != (self.scorer.given, self.scorer.accepted):
            self.scorer = Judge(self.suite, self._proof, given, accepted)

    def _begin(self, found: proof.Proof) -> Results:
        self._learn(found)
        self._learn(found, self.scorer.as_baseline(found.baseline, self._is_work))
        return self._proof.baseline

    def _learn(self, found: proof.Proof, baseline: Results | None = None) -> None:
        self._proof = found.model_copy(update={"baseline": baseline or found.baseline})
        self.scorer = Judge(self.suite, self._proof, {}, {})

    def cautions(self) -> Sequence[str]:
        baseline, found = self._proof.baseline, list(self._proof.cautions)
        if [test.name for test in baseline.tests if test.name != UNPROVEN] == [EXIT_CHECK]:
            found.append(BY_EXIT_CODE)
        if errors := baseline.load_errors:
            example = f"{errors[0].name}: {errors[0].message}"
            found.append(f"{counted(len(errors), 'load error')}, such as {example}")
        if flaky := baseline.flaky:
            found.append(f"These tests are flaky, and are run again if they fail: {some_of(flaky, 9)}.")
        for check in (check for check in baseline.checks if check.excused):
            found.append(
                f"The check {check.name} fails at the start, so it will not block a patch: {check.message}"
            )
        return [*found, *signs_of_lack(self.suite, baseline)]

    def score(self, changes: Changes, baseline: Results) -> Results:
        return self.scorer.score(changes, baseline)

    def judge(self, changes: Changes, baseline: Results, undone: Changes) -> tuple[Results, Changes]:
        return self.scorer.judge(changes, baseline, undone)

    def create_workspace(self, root: Path, changes: Changes, agent_uses_git: bool = True) -> Workspace:
        suite, copy = self.suite, self.suite.make_workspace(root, changes)
        workspace = self._workspace_in(copy, lambda: suite.copy.root)
        return replace(workspace, network=suite.task.agent_network, sandbox=suite.agents_sandbox(copy))

    def reopen_workspace(self, copy: Copy, baseline: Results) -> Workspace:
        """An outdated proof does no harm here, as scoring looks at the test material again."""
        self._learn(proof.last_proof(self.suite) or self._proof, baseline)
        return self._workspace_in(copy, lambda: copy.root)

    def _workspace_in(self, copy: Copy, ignoring: Callable[[], Path]) -> Workspace:
        """Describe the workspace in a copy. `ignoring` returns the copy whose .gitignore files count."""
        suite = self.suite
        editable = Editable(suite.task.editable, lambda path: self.scorer.material.is_test(path))

        def left_out(found: Differences) -> dict[str, str]:
            litter = left_by_tests(found, self._proof.byproducts, editable)
            new = [path for path in found.added if path not in litter]
            # The original may also lie under the ignore rules of an enclosing repository.
            ignored = ignored_among([ignoring(), suite.origin], new) if new else set()
            others = {*found.altered, *found.added} - litter - ignored
            linked = edits_in_links(copy, suite.origin, suite.task.link) if self._is_work else {}
            return (
                dict.fromkeys(litter, "")
                | IgnoredFiles(copy, suite.origin, others).left_out(ignored)
                | linked
            )

        return Workspace(
            copy,
            editable,
            suite.surroundings.environment(copy.root, str(copy.root / AGENT_REPORT)),
            suite.test_command(AGENT_REPORT),
            suite.task.timeout,
            left_out,
            lambda path: self._is_work and self.scorer.material.takes_additions(path),
            self._allowed_part,
            lambda: self.scorer.given,
        )

    def _allowed_part(self, path: str, file: File | None) -> tuple[File | None, str]:
        if self.scorer.material.is_protected(path) and not self._is_work:
            return self.suite.snapshot.get(path), "holds what only the tests use"
        return self.scorer.material.allowed_part(path, file)

    def briefing(self, results: Results) -> str:
        task = self.suite.task
        failing = [f"- {one_line(f'{test.name}: {test.message}', 400)}" for test in results.failing]
        if len(failing) > FAILURES_IN_PROMPT:
            failing[FAILURES_IN_PROMPT:] = [f"- and {len(failing) - FAILURES_IN_PROMPT} more"]
        return "\n".join(
            [
                f"Goal: {task.goal.strip() or NO_GOAL}",
                f"You may edit {Editable(task.editable)}, and never tests or "
                f"their configuration. {EDITING_RULE}",
                f"The test command is: {self.suite.test_command(AGENT_REPORT)}",
                f"{results.passed} of {results.total} tests pass. These fail:",
                *failing,
            ]
        )
