"""Scores an agent's changes to a project, and tries the tests that it has written."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain
from pathlib import PurePath

from flyorch.journal.results import UNPROVEN, Result, Results
from flyorch.tasks import scoring
from flyorch.tasks.added_tests import AddedTests, Finding
from flyorch.tasks.checks import with_checks
from flyorch.tasks.files import Changes, File
from flyorch.tasks.git import ignored_among
from flyorch.tasks.manifests import declares_packages, is_manifest
from flyorch.tasks.material import Material
from flyorch.tasks.proof import Proof
from flyorch.tasks.review.edits import edits_in
from flyorch.tasks.review.fitting import Fitting
from flyorch.tasks.review.flags import explains_skip, flags, hazards
from flyorch.tasks.rules import is_code
from flyorch.tasks.snapshot import Overlaid, as_text
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import EXIT_CHECK, SuiteRun
from flyorch.tasks.surroundings import OFFLINE
from flyorch.tasks.task import CannotScore
from flyorch.text import last_words, one_line, some_of

_MISSING_PACKAGE = re.compile(
    r"(?:No module named|Cannot find (?:module|package)|Failed to resolve import|no matching package named"
    r"|provides package|providing package) ['\"`]?(@?\w[\w/-]*)"
)
_TAKES_IN = re.compile(r"\b(import|require|include|mod|add_\w+|path)\b|\.(c|cc|cpp|o)\b")
_NO_TEST_YET = Result(
    name=UNPROVEN, outcome="failed", message="No test shows yet that the goal is not met.", wanted=True
)


class Judge:
    """It starts from the snapshot with `given` on top: frozen tests, and the changes in `accepted`."""

    def __init__(self, suite: Suite, proof: Proof, given: Changes, accepted: Changes) -> None:
        self._suite, self._proof, self.given, self.accepted = suite, proof, given, accepted
        self._start = Overlaid(suite.snapshot, given)
        self._required = scoring.Required(suite.task.require, suite.task.excuse_failing)
        self._collected: dict[str, list[Result]] = {}
        """These files did not load at the start, and have since shown that they hold these tests."""
        self._material: Material | None = None

    @property
    def material(self) -> Material:
        if self._material is None:
            tests = [*self._proof.baseline.tests, *chain(*self._collected.values())]
            files = [*self._proof.test_files, *self._collected]
            self._material = Material(
                self._suite.task, self._start, tests, files, self._proof.outside_modules
            )
        return self._material

    def as_baseline(self, results: Results, may_set_goal: bool) -> Results:
        """Complete the untouched files' results with what is excused, the checks, and what the goal lacks."""
        task = self._suite.task
        if task.excuse_failing:
            if results.failing and not _has_run_a_test(results):
                raise CannotScore(
                    "The test command fails as a whole, so no single test can be excused. Mend that first."
                )
            results = self._required.applied_to(results, results)
        results = with_checks(self._suite, self.given, results, None)
        wants_proof = may_set_goal and task.has_goal and not results.failing
        return (
            results.model_copy(update={"tests": [*results.tests, _NO_TEST_YET]}) if wants_proof else results
        )

    def baseline_after_change(self, earlier: Results) -> Results:
        """Measure the baseline again, now that the user has accepted a change to the tests."""
        excused = {test.name for test in earlier.excused}
        known = {test.name: test for test in earlier.tests}
        tests = [
            test.model_copy(update={"excused": test.name in excused, "wanted": test.name not in excused})
            if test.outcome == "failed"
            else known.get(test.name, test).model_copy(
                update={"outcome": test.outcome, "message": "", "excused": False}
            )
            for test in self._run({}).results.tests
        ]
        results = earlier.model_copy(update={"tests": tests})
        if not (earlier.is_unproven or earlier.goal_tests):
            return results
        own = {test.name for test in earlier.goal_tests}
        goal_tests = [test for test in results.failing if test.name in own or test.name not in known]
        return results.model_copy(
            update={"goal_tests": goal_tests, "tests": tests if results.failing else [*tests, _NO_TEST_YET]}
        )

    def score(self, changes: Changes, baseline: Results) -> Results:
        """Score the tests from their original text, whatever has been added to them."""
        tries = list[Results]()
        while not tries or scoring.is_worth_another_run(tries, baseline):
            tries.append(self._score_once(changes, baseline))
        results, (code, _) = scoring.settled(tries, baseline), self._split(changes)
        if not code and baseline.failing and not results.failing:
            raise CannotScore(
                "The tests now pass without any edit, so they are flaky or depend on something outside "
                "the project. If that is for good, there is nothing left to mend."
            )
        self._require_sound_surroundings(results, baseline)
        counts_each_test = all(scoring.is_real(test) and test.name != EXIT_CHECK for test in baseline.tests)
        edits, unseen = edits_in(code, self._start), sorted(code.keys() & self._proof.unseen)
        doubts = [*flags(edits, Fitting(self.material, baseline), counts_each_test), *results.review]
        blind = [f"{one_line(path)} is changed, but the tests do not see this file." for path in unseen]
        review, remarks = [*hazards(edits), *blind, *doubts], list(self._remarks(code))
        return results.model_copy(update={"review": review, "remarks": remarks, "is_flagged": bool(doubts)})

    def judge(self, changes: Changes, baseline: Results, undone: Changes) -> tuple[Results, Changes]:
        results, (code, tests) = self.score(changes, baseline), self._split(changes)
        if undone and results.failing and not self._run_against(changes | undone, baseline).failing:
            results = results.model_copy(update={"needs_undone": sorted(undone)})
        results, passing = AddedTests(lambda more: self._run(code | more), self._start, results).keep_passing(
            tests
        )
        offered = self.given | code | passing
        return with_checks(self._suite, offered, results, baseline), offered

    def find_failing(self, changes: Changes, on: Changes, known: Results, baseline: Results) -> Finding:
        """Try the tests among the changes on other files, which give the results `known` without them."""
        before, goal = Overlaid(self._start, on), self._suite.task.goal
        tests = {path: file for path, file in self._split(changes)[1].items() if file != before.get(path)}
        if not tests:
            return Finding(refusals=["No test was added to a file of tests."] if known.is_unproven else [])
        found = AddedTests(lambda more: self._run(on | more), before, known).find_failing(tests, goal)
        if not found.failing:
            return found
        old = {test.name for test in baseline.tests} & {test.name for test in found.failing}
        self._require_sound_surroundings(Results(tests=found.failing, broken=sorted(old)), baseline)
        checked = with_checks(self._suite, self.given | on | found.tests, Results(tests=[]), baseline)
        return found.unless_faulted(checked.checks, goal)

    def failing_after_merge(
        self, changes: Changes, scored: Results, baseline: Results, removed: Collection[str]
    ) -> list[Result]:
        """List the tests that the changes break here, or no longer mend. They may lack those in `removed`."""

        def failing_with(files: Changes, run: SuiteRun) -> dict[str, Result]:
            results = scoring.against_baseline(
                run.tests, Results(tests=[*expected.values()]), lambda _: False
            )
            checked = with_checks(self._suite, self.given | files, run.with_exit_check(results), baseline)
            return {test.name: test for test in checked.failing}

        before, own = self._run({}), {*scored.added, *(test.name for test in baseline.goal_tests)}
        passing = {test.name for test in before.tests if test.outcome == "passed"}
        if taken := sorted(own & passing):  # one test would hide the other
            return [
                Result(name=name, outcome="failed", message="Another test has that name.") for name in taken
            ]
        # Where no test runs any longer, all that were scored are missed.
        brought = (test for test in scored.tests if test.name in own or not before.tests)
        expected = {test.name: test for test in brought if not scoring.is_ours(test)}
        expected |= {test.name: test for test in before.tests if test.name not in removed}
        # A test that failed when the patch was scored may have been mended since.
        allowed = scoring.unsteady(scored) - passing | set(scored.flaky)
        if not (names := failing_with(changes, self._run(changes)).keys() - allowed):
            return []
        names -= failing_with({}, before).keys() - {test.name for test in baseline.failing} - own
        again = failing_with(changes, self._run(changes)) if names else {}
        return [test for name, test in again.items() if name in names]

    def is_about_tests(self, path: str, file: File | None) -> bool:
        """Whether only the user can allow this change to a file, as it touches what decides the tests."""
        return self.material.is_protected(path) or bool(self.material.allowed_part(path, file)[1])

    def _run(self, changes: Changes) -> SuiteRun:
        return self._suite.run(self.given | changes)

    def _split(self, changes: Changes) -> tuple[Changes, Changes]:
        """Divide what the agent has changed into its code and its tests."""
        own = {
            path: file for path, file in changes.items() if path not in self.given or file != self.given[path]
        }
        tests = {path: file for path, file in own.items() if self.material.is_protected(path)}
        if new := [path for path in tests if path not in self._start.paths]:
            code = {path: file for path, file in own.items() if path not in tests}
            tests = {path: tests[path] for path in tests.keys() - self._taken_in(new, code)}
        return {path: file for path, file in own.items() if path not in tests}, tests

    def _taken_in(self, paths: list[str], code: Changes) -> set[str]:
        """Pick the new files that a build or a module names. It needs them, whatever they are called."""
        users = {path: file for path, file in code.items() if is_code(path) or is_manifest(path)}
        named = " ".join(line.text for edit in edits_in(users, self._start) for line in edit.adds(_TAKES_IN))
        stems = {PurePath(path).stem for path in (*code, *self._start.paths)}

        def is_named(place: PurePath) -> bool:
            folder = rf"{re.escape(place.parent.name)}\W" if place.stem in stems else ""
            return re.search(rf"\b{folder}{re.escape(place.stem)}\b", named) is not None

        return {path for path in paths if is_named(PurePath(path))}

    def _score_once(self, changes: Changes, baseline: Results) -> Results:
        code, _ = self._split(changes)
        results = self._run_against(code, baseline)
        if code != (code := self._split(changes)[0]):  # a file has shown only now that it holds tests
            results = self._run_against(code, baseline)
        if not results.failing:
            results = self._as_the_user_wrote_them(code, results)
        weakened = [
            Result(
                name=f"({path})", outcome="failed", message=f"The edit to it does not count: it {objection}."
            )
            for path, file in chain(*map(dict.items, self._split(changes)))
            if (objection := self.material.allowed_part(path, file)[1])
        ]
        tests = [*results.tests, *weakened, *([_NO_TEST_YET] if baseline.is_unproven else [])]
        return results.model_copy(
            update={"tests": tests, "broken": [*results.broken, *(test.name for test in weakened)]}
        )

    def _as_the_user_wrote_them(self, code: Changes, results: Results) -> Results:
        """Run the user's tests without the frozen ones too, if those stand in the same files."""
        own = Overlaid(self._suite.snapshot, self.accepted)
        if not (
            code and any(path in own.paths and own.get(path) != file for path, file in self.given.items())
        ):
            return results
        run = self._suite.run(self.accepted | code)
        # The exit code may ask for new lines to be covered, which the old tests cannot do.
        excused = {*(test.name for test in results.excused), *([EXIT_CHECK] if run.tests else [])}
        failing = {
            test.name: test.model_copy(
                update={"message": f"Without what was added to its file: {test.message}"}
            )
            for test in run.results.failing
            if test.name not in excused
        }
        tests = {test.name: test for test in results.tests} | failing
        return results.model_copy(update={"tests": [*tests.values()], "broken": [*results.broken, *failing]})

    def _run_against(self, changes: Changes, baseline: Results) -> Results:
        run, note = self._run(changes), ""
        if run.problem:
            # The edit is to blame only if the same command works without it.
            self._suite.require_working(self._suite.run({}) if changes or self.given else run)
            note = f"The test command {run.problem}. {last_words(run.output)}"
        self._require_packages(changes, run, baseline)
        self._note_test_files(run)
        reported = Results(tests=[test for test in baseline.tests if not scoring.is_ours(test)])
        edits = edits_in(changes, self._start)
        # Tests that have only now loaded may always have been skipped.
        doubts_skips = not baseline.load_errors or Fitting(self.material, baseline).may_cause_skips(edits)
        results = scoring.against_baseline(run.tests, reported, partial(explains_skip, edits), doubts_skips)
        results = run.with_exit_check(results.model_copy(update={"note": f"{note} {results.note}".strip()}))
        if any(test.name == EXIT_CHECK and test.outcome == "passed" for test in baseline.tests):
            results = results.model_copy(update={"broken": [test.name for test in results.failing]})
        return self._required.applied_to(results, baseline)

    def _require_sound_surroundings(self, results: Results, baseline: Results) -> None:
        """Try the unedited files before an edit is blamed, as a database may have gone down meanwhile."""
        steady = {test.name for test in baseline.tests if not test.flaky}
        suspects = steady & {*results.broken, *(_unconnected(results) - _unconnected(baseline))}
        now = self._run_against({}, baseline) if suspects else Results(tests=[])
        suspects &= {*now.broken, *_unconnected(now)}
        if failing := [test for test in now.failing if test.name in suspects]:
            raise CannotScore(
                "Even without the agent's edits, the tests no longer work as they did: "
                f"{some_of([test.name for test in failing])}. {failing[0].message}\n"
                "Start again what they need, such as a database. The turn is scored when the run goes on."
            )

    def _require_packages(self, changes: Changes, run: SuiteRun, baseline: Results) -> None:
        """Pause for a package that the patch declares, if there is no `setup` to install it."""
        snapshot = self._start
        if self._suite.task.setup.strip() or not run.results.failing:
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
        if self.accepted:
            alone = "" if code else ", and nothing else has changed"
            files = some_of(sorted(self.accepted), 9)
            yield f"The tests in {files} were changed with the user's consent{alone}."
        new = [path for path, file in code.items() if file and path not in self._start.paths]
        if ignored := sorted(ignored_among([self._suite.copy.root, self._suite.origin], new) if new else []):
            yield f"Git ignores the new {some_of(ignored, 9)}. Use `apply --branch`, or `git add --force`."
        if (manifests := list(filter(declares_packages, code))) and not self._suite.task.setup.strip():
            yield f"{some_of(manifests)} changed, but no package was installed anew for the tests."

    def _note_test_files(self, run: SuiteRun) -> None:
        known = {*self._proof.test_files, *(t.file for t in self._proof.baseline.tests if scoring.is_real(t))}
        for file in {*run.test_files, *(test.file for test in run.tests)} - known - {"", *self._collected}:
            self._collected[file], self._material = [test for test in run.tests if test.file == file], None


def _has_run_a_test(results: Results) -> bool:
    return any(scoring.has_run(test) and test.name != EXIT_CHECK for test in results.tests)


def _unconnected(results: Results) -> set[str]:
    return {test.name for test in results.failing if OFFLINE.search(test.message)}


def _has_new_words(old: str, new: str) -> bool:
    """Whether a manifest has changed in more than its numbers."""
    return not set(re.findall(r"[a-zA-Z][\w.-]*", new)) <= set(re.findall(r"[a-zA-Z][\w.-]*", old))
