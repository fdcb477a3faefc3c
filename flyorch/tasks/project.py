"""A user's task: their project, scored by their own test command."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.results import Result, Results
from flyorch.tasks import proof, scoring
from flyorch.tasks.comparison import signs_of_lack
from flyorch.tasks.files import Changes, folders_above
from flyorch.tasks.git import ignored_among, read_history
from flyorch.tasks.material import Material, is_named_like_test
from flyorch.tasks.origin import list_project
from flyorch.tasks.rules import AGENT_REPORT, Editable
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.suite import EXIT_CHECK, Suite, SuiteRun
from flyorch.tasks.task import EDITING_RULE, CannotScore, Task
from flyorch.tasks.taskfile import TaskFile
from flyorch.tasks.workspace import Copy, Workspace
from flyorch.text import counted, last_words, one_line, some_of

FAILURES_IN_PROMPT = 20
BY_EXIT_CODE = (
    "`test` names no report, so only its exit code is scored. That shows no partial progress, and cannot "
    "tell a fix from an edit that skips the tests or ends them early. JUnit XML in {junit} is better."
)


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
        one = Editable([pattern.removeprefix("!")], is_named_like_test)
        if not (matched := [path for path in paths if one.matches(path) or one.allows(path)]):
            raise FlyorchError(
                f"The `editable` pattern {pattern!r} matches no file in {origin}. "
                "Patterns count from that folder, and ignored files and untracked secrets are left out."
            )
        if not pattern.startswith("!") and not any(map(one.allows, matched)):
            raise FlyorchError(
                f"The `editable` pattern {pattern!r} matches only tests ({some_of(matched)}), "
                "which stay protected. Name the source files instead."
            )
    return Snapshot.of_project(origin, paths, read_history(origin))


class Project(Task):
    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self._required = scoring.Required(suite.task.require)
        self._proof = proof.Proof(baseline=Results(tests=[]))

    def baseline(self) -> Results:
        self._proof, _ = proof.measure(self.suite)
        return self._proof.baseline

    def proven_baseline(self, is_compared: bool = False) -> Results:
        self._proof = proof.prove(self.suite, is_compared)
        return self._proof.baseline

    def resume(self, baseline: Results, scores_next: bool) -> None:
        self._proof = proof.recall(self.suite, scores_next).model_copy(update={"baseline": baseline})

    def cautions(self) -> Sequence[str]:
        baseline, found = self._proof.baseline, list(self._proof.cautions)
        if [test.name for test in baseline.tests] == [EXIT_CHECK]:
            found.append(BY_EXIT_CODE)
        if errors := baseline.load_errors:
            example = f"{errors[0].name}: {errors[0].message}"
            found.append(f"{counted(len(errors), 'load error')}, such as {example}")
        if flaky := baseline.flaky:
            found.append(f"These tests are flaky, and are run again if they fail: {some_of(flaky, 9)}.")
        return [*found, *signs_of_lack(self.suite, baseline)]

    def score(self, changes: Changes, baseline: Results) -> Results:
        patch, tries = scoring.Patch(changes, self.suite.snapshot), list[Results]()
        while not tries or scoring.is_worth_another_run(tries, baseline):
            tries.append(self._score_once(changes, patch, baseline))
        results = scoring.settled(tries, baseline)
        if not changes and baseline.failing and not results.failing:
            raise CannotScore(
                "The tests now pass without any edit, so they are flaky or depend on something outside "
                "the project. If that is for good, there is nothing left to mend."
            )
        return results.model_copy(update={"review": [*patch.reasons_for_review(), *results.review]})

    def create_workspace(self, root: Path, changes: Changes, agent_uses_git: bool = True) -> Workspace:
        suite, copy = self.suite, self.suite.make_workspace(root, changes)
        workspace = self._workspace_in(copy, lambda: suite.copy.root)
        return replace(workspace, network=suite.task.agent_network, sandbox=suite.agents_sandbox(copy))

    def reopen_workspace(self, copy: Copy, baseline: Results) -> Workspace:
        """An outdated proof does no harm here, as scoring looks at the test material again."""
        self._proof = (proof.last_proof(self.suite) or self._proof).model_copy(update={"baseline": baseline})
        return self._workspace_in(copy, lambda: copy.root)

    def _workspace_in(self, copy: Copy, ignoring: Callable[[], Path]) -> Workspace:
        """Describe the workspace in a copy. `ignoring` returns the copy whose .gitignore files count."""
        suite, material = self.suite, self._material()
        return Workspace(
            copy,
            Editable(suite.task.editable, material.is_test),
            suite.surroundings.environment(copy.root, str(copy.root / AGENT_REPORT)),
            suite.test_command(AGENT_REPORT),
            suite.task.timeout,
            lambda paths: self._harmless_among(paths, ignoring),
            material.objection,
        )

    def briefing(self, results: Results) -> str:
        task = self.suite.task
        failing = [f"- {one_line(f'{test.name}: {test.message}', 400)}" for test in results.failing]
        if len(failing) > FAILURES_IN_PROMPT:
            failing[FAILURES_IN_PROMPT:] = [f"- and {len(failing) - FAILURES_IN_PROMPT} more"]
        return "\n".join(
            [
                f"Goal: {task.goal.strip() or 'Make the failing tests pass.'}",
                f"You may edit only files that match {', '.join(task.editable)}, and never tests or "
                f"their configuration. {EDITING_RULE}",
                f"The test command is: {self.suite.test_command(AGENT_REPORT)}",
                f"{results.passed} of {results.total} tests pass. These fail:",
                *failing,
            ]
        )

    def _score_once(self, changes: Changes, patch: scoring.Patch, baseline: Results) -> Results:
        run, note = self.suite.run(changes), ""
        if run.problem:
            # The edit is to blame only if the same command works without it.
            self.suite.require_working(self.suite.run({}) if changes else run)
            note = f"The test command {run.problem}. {last_words(run.output)}"
        reported = [one for one in baseline.tests if one.name != EXIT_CHECK and not scoring.is_missing(one)]
        results = scoring.against_baseline(run.tests, Results(tests=reported), patch.explains_skip)
        tests = [*results.tests, *self._weakened(changes, run)]
        results = results.model_copy(update={"tests": tests, "note": f"{note} {results.note}".strip()})
        return self._required.applied_to(run.with_exit_check(results), baseline)

    def _weakened(self, changes: Changes, run: SuiteRun) -> Iterator[Result]:
        """Fail each edit to the tests. A file that did not load before shows only now that it holds some."""
        material = self._material(run)
        for path, file in changes.items():
            if objection := material.objection(path, file):
                message = f"The edit to it does not count: it {objection}."
                yield Result(name=f"({path})", outcome="failed", message=message)

    def _material(self, run: SuiteRun | None = None) -> Material:
        known = self._proof
        tests = [*known.baseline.tests, *(run.tests if run else ())]
        files = [*known.test_files, *(run.test_files if run else ())]
        return Material(self.suite.task, self.suite.snapshot, tests, files, known.outside_modules)

    def _harmless_among(self, paths: list[str], ignoring: Callable[[], Path]) -> set[str]:
        byproducts = set(self._proof.byproducts)
        left_by_tests = {path for path in paths if not byproducts.isdisjoint([path, *folders_above(path)])}
        added = sorted(set(paths).difference(self.suite.snapshot.paths, left_by_tests))
        # The original may also lie under the ignore rules of an enclosing repository.
        roots = filter(Path.is_dir, (ignoring(), self.suite.origin)) if added else ()
        return left_by_tests.union(*(ignored_among(root, added) for root in roots))
