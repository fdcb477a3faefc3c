"""A user's task: their project, scored by their own test command."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.results import Result, Results
from flyorch.tasks import proof, scoring
from flyorch.tasks.added_tests import keep_passing
from flyorch.tasks.comparison import signs_of_lack
from flyorch.tasks.files import Changes, File
from flyorch.tasks.git import ignored_among, read_history
from flyorch.tasks.manifests import declares_packages
from flyorch.tasks.material import Material, is_named_like_test
from flyorch.tasks.origin import list_project
from flyorch.tasks.products import IgnoredFiles, edits_in_links, left_by_tests
from flyorch.tasks.review.edits import edits_in
from flyorch.tasks.review.fitting import Fitting
from flyorch.tasks.review.flags import explains_skip, flags
from flyorch.tasks.rules import AGENT_REPORT, Editable
from flyorch.tasks.snapshot import Snapshot, as_text
from flyorch.tasks.suite import EXIT_CHECK, Suite, SuiteRun
from flyorch.tasks.surroundings import OFFLINE
from flyorch.tasks.task import EDITING_RULE, CannotScore, Task
from flyorch.tasks.taskfile import TaskFile
from flyorch.tasks.workspace import Copy, Differences, Workspace
from flyorch.text import counted, last_words, one_line, some_of

FAILURES_IN_PROMPT = 20
_MISSING_PACKAGE = re.compile(
    r"(?:No module named|Cannot find (?:module|package)|Failed to resolve import|no matching package named"
    r"|provides package|providing package) ['\"`]?(@?\w[\w/-]*)"
)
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
    def __init__(self, suite: Suite, takes_new_tests: bool = True) -> None:
        self.suite, self._takes_new_tests = suite, takes_new_tests
        self._required = scoring.Required(suite.task.require)
        self._proof = proof.Proof(baseline=Results(tests=[]))
        self._collected: dict[str, list[Result]] = {}
        """These files did not load at the start, and have since shown that they hold these tests."""
        self._known: tuple[proof.Proof, int, Material] | None = None

    def baseline(self) -> Results:
        self._proof, _ = proof.measure(self.suite)
        return self._proof.baseline

    def proven_baseline(self, is_confirmed: bool = False) -> Results:
        self._proof = proof.prove(self.suite, is_confirmed)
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
        """Score the tests from their original text, whatever has been added to them."""
        tries = list[Results]()
        while not tries or scoring.is_worth_another_run(tries, baseline):
            tries.append(self._score_once(changes, baseline))
        results, code = scoring.settled(tries, baseline), self._without_tests(changes)
        if not code and baseline.failing and not results.failing:
            raise CannotScore(
                "The tests now pass without any edit, so they are flaky or depend on something outside "
                "the project. If that is for good, there is nothing left to mend."
            )
        self._require_sound_surroundings(results, baseline)
        counts_each_test = all(scoring.is_real(test) and test.name != EXIT_CHECK for test in baseline.tests)
        review = flags(
            edits_in(code, self.suite.snapshot), Fitting(self._material(), baseline), counts_each_test
        )
        review += [
            f"{one_line(path)} is changed, but the tests do not see this file."
            for path in code
            if path in self._proof.unseen
        ]
        found = {"review": [*review, *results.review], "remarks": list(self._remarks(code))}
        return results.model_copy(update=found)

    def judge(self, changes: Changes, baseline: Results, undone: Changes) -> tuple[Results, Changes]:
        results, code = self.score(changes, baseline), self._without_tests(changes)
        if undone and results.failing and not self._run_against(changes | undone, baseline).failing:
            results = results.model_copy(update={"needs_undone": sorted(undone)})
        tests = {path: file for path, file in changes.items() if path not in code}
        results, passing = keep_passing(self.suite, code, tests, results)
        return results, code | passing

    def failing_after_merge(self, changes: Changes, scored: Results, baseline: Results) -> list[Result]:
        """List the tests that the changes break here, or no longer mend as they did when scored."""
        unsteady = {*scored.flaky, *(test.name for test in scored.tests if test.outcome == "failed")}
        failing = [test for test in self.suite.run(changes).results.failing if test.name not in unsteady]
        if failing:
            mended = {test.name for test in baseline.failing}
            excused = {test.name for test in self.suite.run({}).results.failing} - mended
            again = {test.name for test in self.suite.run(changes).results.failing}
            failing = [test for test in failing if test.name in again - excused]
        return failing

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
        suite = self.suite
        editable = Editable(suite.task.editable, self._material().is_test)

        def left_out(found: Differences) -> dict[str, str]:
            litter = left_by_tests(found, self._proof.byproducts, editable)
            ignored = self._ignored_among([path for path in found.added if path not in litter], ignoring)
            others = {*found.altered, *found.added} - litter - ignored
            linked = edits_in_links(copy, suite.origin, suite.task.link) if self._takes_new_tests else {}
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
            lambda path: self._takes_new_tests and self._material().takes_additions(path),
            self._allowed_part,
        )

    def _ignored_among(self, paths: list[str], ignoring: Callable[[], Path]) -> set[str]:
        # The original may also lie under the ignore rules of an enclosing repository.
        roots = filter(Path.is_dir, (ignoring(), self.suite.origin)) if paths else ()
        return set[str]().union(*(ignored_among(root, paths) for root in roots))

    def _allowed_part(self, path: str, file: File | None) -> tuple[File | None, str]:
        if self._material().is_protected(path) and not self._takes_new_tests:
            return self.suite.snapshot.get(path), "holds what only the tests use"
        return self._material().allowed_part(path, file)

    def briefing(self, results: Results) -> str:
        task = self.suite.task
        failing = [f"- {one_line(f'{test.name}: {test.message}', 400)}" for test in results.failing]
        if len(failing) > FAILURES_IN_PROMPT:
            failing[FAILURES_IN_PROMPT:] = [f"- and {len(failing) - FAILURES_IN_PROMPT} more"]
        return "\n".join(
            [
                f"Goal: {task.goal.strip() or 'Make the failing tests pass.'}",
                f"You may edit {Editable(task.editable)}, and never tests or "
                f"their configuration. {EDITING_RULE}",
                f"The test command is: {self.suite.test_command(AGENT_REPORT)}",
                f"{results.passed} of {results.total} tests pass. These fail:",
                *failing,
            ]
        )

    def _score_once(self, changes: Changes, baseline: Results) -> Results:
        code = self._without_tests(changes)
        results = self._run_against(code, baseline)
        if code != (code := self._without_tests(changes)):  # a file has shown only now that it holds tests
            results = self._run_against(code, baseline)
        weakened = [
            Result(
                name=f"({path})", outcome="failed", message=f"The edit to it does not count: it {objection}."
            )
            for path, file in changes.items()
            if (objection := self._material().allowed_part(path, file)[1])
        ]
        broken = [*results.broken, *(test.name for test in weakened)]
        return results.model_copy(update={"tests": [*results.tests, *weakened], "broken": broken})

    def _run_against(self, changes: Changes, baseline: Results) -> Results:
        run, note = self.suite.run(changes), ""
        if run.problem:
            # The edit is to blame only if the same command works without it.
            self.suite.require_working(self.suite.run({}) if changes else run)
            note = f"The test command {run.problem}. {last_words(run.output)}"
        self._require_packages(changes, run, baseline)
        self._note_test_files(run)
        reported = [one for one in baseline.tests if one.name != EXIT_CHECK and not scoring.is_missing(one)]
        is_patchs_skip = partial(explains_skip, edits_in(changes, self.suite.snapshot))
        results = scoring.against_baseline(run.tests, Results(tests=reported), is_patchs_skip)
        results = results.model_copy(update={"note": f"{note} {results.note}".strip()})
        return self._required.applied_to(run.with_exit_check(results), baseline)

    def _require_sound_surroundings(self, results: Results, baseline: Results) -> None:
        """Try the unedited files before an edit is blamed, as a database may have gone down meanwhile."""
        cut_off = _unconnected(results) - _unconnected(baseline)
        if not (
            suspects := {*results.broken, *cut_off}.difference(baseline.flaky)
            & {t.name for t in baseline.tests}
        ):
            return
        now = self._run_against({}, baseline)
        if failing := [
            test for test in now.failing if test.name in suspects & {*now.broken, *_unconnected(now)}
        ]:
            raise CannotScore(
                f"Even without the agent's edits, the tests no longer work as they did: "
                f"{some_of([test.name for test in failing])}. {failing[0].message}\n"
                "Start again what they need, such as a database. The turn is scored when the run goes on."
            )

    def _require_packages(self, changes: Changes, run: SuiteRun, baseline: Results) -> None:
        """Pause for a package that the patch declares, if there is no `setup` to install it."""
        snapshot = self.suite.snapshot
        if self.suite.task.setup.strip() or run.ended.succeeded:
            return
        known = {*_MISSING_PACKAGE.findall("\n".join(test.message for test in baseline.tests))}
        ours = {part.partition(".")[0] for path in (*snapshot.paths, *changes) for part in path.split("/")}
        missing = sorted({*_MISSING_PACKAGE.findall(run.all_said)} - known - ours)
        manifests = [
            path
            for path in changes
            if declares_packages(path) and _has_new_words(snapshot.text(path), as_text(changes[path]))
        ]
        if missing and manifests:
            raise CannotScore(
                f"The patch changes {some_of(manifests)} and needs {some_of(missing)}, which is not "
                "installed. `flyorch diff` shows the patch. To allow it, install that in the project, or "
                "give the task file `network = true` and a `setup` that installs the project's packages."
            )

    def _remarks(self, code: Changes) -> Iterator[str]:
        new = [path for path, file in code.items() if file and path not in self.suite.snapshot.paths]
        if ignored := sorted(self._ignored_among(new, lambda: self.suite.copy.root)):
            yield f"Git ignores the new {some_of(ignored, 9)}, which `git add --force` adds."
        if manifests := [
            path for path in code if declares_packages(path) and not self.suite.task.setup.strip()
        ]:
            yield f"{some_of(manifests)} changed, but no package was installed anew for the tests."

    def _without_tests(self, changes: Changes) -> Changes:
        return {path: file for path, file in changes.items() if not self._material().is_protected(path)}

    def _note_test_files(self, run: SuiteRun) -> None:
        known = {*self._proof.test_files, *(t.file for t in self._proof.baseline.tests if scoring.is_real(t))}
        fresh = {*run.test_files, *(test.file for test in run.tests)} - known - {""} - self._collected.keys()
        self._collected |= {file: [test for test in run.tests if test.file == file] for file in fresh}

    def _material(self) -> Material:
        """Return the material as far as it is known, which is costly to work out again."""
        known, count = self._proof, len(self._collected)
        if self._known is None or self._known[0] is not known or self._known[1] != count:
            tests = [*known.baseline.tests, *chain(*self._collected.values())]
            files = [*known.test_files, *self._collected]
            material = Material(self.suite.task, self.suite.snapshot, tests, files, known.outside_modules)
            self._known = known, count, material
        return self._known[2]


def _unconnected(results: Results) -> set[str]:
    return {test.name for test in results.failing if OFFLINE.search(test.message)}


def _has_new_words(old: str, new: str) -> bool:
    """Whether a manifest has changed in more than its numbers."""
    return not set(re.findall(r"[a-zA-Z][\w.-]*", new)) <= set(re.findall(r"[a-zA-Z][\w.-]*", old))
