"""Runs the tests that an agent has added: to keep those that pass, or to freeze those that show a fault."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from flyorch.journal.results import Result, Results
from flyorch.tasks.files import Changes, File
from flyorch.tasks.hunks import TEST_TITLE, function_of, without_test
from flyorch.tasks.scoring import against_baseline, has_run, is_ours, is_real, unsteady
from flyorch.tasks.snapshot import Snapshot, as_text
from flyorch.tasks.suite_run import EXIT_CHECK, SuiteRun
from flyorch.text import last_words, one_line, some_of

MOST_TRIES = RUNS_TO_FREEZE = 3
MISSING_NAME = re.compile(
    r"(?:cannot import name|No module named|has no attribute|Cannot find module|export named|exported member"
    r"|Named export|Failed to (?:resolve import|load url)|undefined:|undefined reference to|no method named"
    r"|unresolved import|cannot find \w+|has no field or method) ['\"`]?([\w./:@-]+)"
)
_CHECKS_TYPES = re.compile(r"\b(mypy|pyright|pylint|tsc|tsd|vet|golangci|clippy|type-?check|TS\d{4})\b")


@dataclass
class Finding:
    """This is what has come of the tests that were written to show a fault."""

    tests: Changes = field(default_factory=dict)
    failing: list[Result] = field(default_factory=list)
    """These fail every time. With none, there is nothing to freeze."""
    hidden: set[str] = field(default_factory=set)
    """These old tests cannot load beside the new ones until the goal is met."""
    refusals: list[str] = field(default_factory=list)

    def unless_faulted(self, checks: list[Result], goal: str) -> "Finding":
        """Refuse tests that a linter faults, as frozen ones cannot be tidied. A fix may cure their types."""
        for check in checks:
            is_of_types = _CHECKS_TYPES.search(f"{check.name} {check.id} {check.detail}")
            if check.outcome == "passed" or check.excused or is_of_types:
                continue
            quoted = {word.lower() for word in re.findall(r"""['"`/](\w{2,})['"`]""", check.detail)}
            if any(path in check.detail for path in self.tests) and quoted.isdisjoint(_words(goal)):
                return Finding(refusals=[f"The new tests fail the check {check.name}: {check.detail}"])
        return self


@dataclass(frozen=True)
class AddedTests:
    """`run` tests the code with files of tests on top. Without them, it has `before` and gives `known`."""

    run: Callable[[Changes], SuiteRun]
    before: Snapshot
    known: Results

    def keep_passing(self, tests: Changes) -> tuple[Results, Changes]:
        """Return the score with what became of the tests, and those of them that go with the patch."""
        if not tests:
            return self.known, tests
        scored, whole, kept = self.known, self._results(tests), tests
        failed = {test.name for test in scored.failing if not is_ours(test) or test.name == EXIT_CHECK}
        cures = failed and {test.name for test in whole.failing} <= {test.name for test in scored.excused}
        if cures and failed == {EXIT_CHECK} and scored.tests[0].name != EXIT_CHECK:
            # Each old test passes, and the command asks for more, such as that new lines are covered.
            others = [test for test in scored.tests if test.name != EXIT_CHECK]
            broken = [name for name in scored.broken if name != EXIT_CHECK]
            scored = scored.model_copy(update={"tests": others, "broken": broken})
        elif cures:
            note = f"The old tests pass only with additions to {some_of(sorted(tests))}, which do not count."
            return _noted(scored, note, needs_undone=[*scored.needs_undone, *sorted(tests)]), {}
        causes: list[Result] = []
        # A patch that is no success is not worth the runs that would sort its tests.
        for tries_left in reversed(range(1 if scored.failing else MOST_TRIES)):
            if not (failing := self._newly_failing(whole)):
                break
            causes += failing
            kept = self._without_failing(kept, failing) if tries_left else {}
            whole = self._results(kept) if kept else scored
        added = [test.name for test in self._new(whole) if has_run(test)]
        if not causes:
            return scored.model_copy(update={"added": added}), kept
        left_out = some_of([path for path in tests if kept.get(path) != tests[path]])
        why = f"{some_of([test.name for test in causes])} failed: {one_line(causes[0].message)}"
        said = f"Tests that were added to {left_out} are left out, because with them {why}"
        return _noted(scored, said, added=added, review=[*scored.review, said]), kept

    def find_failing(self, tests: Changes, goal: str) -> Finding:
        """Pick the tests that fail steadily, and take the other new ones out of their files."""
        found, steady = Finding(tests), None
        for _ in range(RUNS_TO_FREEZE):
            if not found.tests:
                break
            run = self.run(found.tests)
            results = run.results
            new, newly_failing = self._new(results), self._newly_failing(results)
            errors = [test for test in newly_failing if not _has_started(test)]
            thrown = {test.message for test in new if _has_started(test) and test.message}
            unfair = [test for test in errors if test.message not in thrown]  # which ends tape's process
            unfair = [test for test in unfair if not _lacks_what_is_asked(test, goal, found.tests)]
            found.refusals += [f"{test.name} cannot be collected: {test.message}" for test in unfair]
            failing = [test for test in newly_failing if test not in unfair]
            if self.known.tests[0].name != EXIT_CHECK:  # which otherwise stands for a linter or a crash
                failing = [test for test in failing if test.name != EXIT_CHECK]
            steady = {test.name for test in failing} if steady is None or unfair else steady
            found.failing = [test for test in failing if test.name in steady]
            shown = {function_of(test.name) for test in found.failing}
            refused = [t for t in (*new, *failing) if has_run(t) or t.outcome == "skipped"]
            refused = [test for test in refused if function_of(test.name) not in shown and not is_ours(test)]
            found.refusals += [f"{test.name} {_why_refused(test, steady)}." for test in refused]
            found.tests = self._without(found.tests, refused)
            if unfair:
                found.tests, found.failing, steady = _without_files(found.tests, unfair), [], None
                continue
            ran = {test.name for test in results.tests if has_run(test)}
            found.hidden = (
                {t.name for t in self.known.tests if has_run(t) and not is_ours(t)}
                - ran
                - _unnamed(self.known)
            )
            if run.problem or (found.hidden and not errors):
                said = f"{run.problem or 'misses ' + some_of(sorted(found.hidden))}. {last_words(run.output)}"
                return Finding(refusals=[*found.refusals, f"With the new tests, the test command {said}"])
            if not found.failing:
                break
        refusals = list(dict.fromkeys(found.refusals))
        if not found.failing:
            return Finding(
                refusals=refusals
                or ["No new test ran and failed. It must be one that the test command runs."]
            )
        return Finding(found.tests, found.failing, found.hidden, refusals)

    def _results(self, tests: Changes) -> Results:
        run, before = self.run(tests), [test for test in self.known.tests if not is_ours(test)]
        return run.with_exit_check(against_baseline(run.tests, Results(tests=before), lambda test: False))

    def _new(self, results: Results) -> list[Result]:
        names = {*(test.name for test in self.known.tests), *self.known.added}
        return [test for test in results.tests if test.name not in names]

    def _newly_failing(self, results: Results) -> list[Result]:
        no_news = unsteady(self.known)
        return [test for test in results.failing if test.name not in no_news]

    def _without(self, tests: Changes, unwanted: Iterable[Result]) -> Changes:
        left, unwanted = Changes(), list(unwanted)
        for path, file in tests.items():
            old, text = (
                one.content.decode(errors="surrogateescape") if one else ""
                for one in (self.before.get(path), file)
            )
            for test in (test for test in unwanted if path.endswith(test.file)):
                text = without_test(old, text, test.name)
            if file and (text != old or path not in self.before.paths):
                left[path] = File(text.encode(errors="surrogateescape"), file.kind)
        return left

    def _without_failing(self, tests: Changes, failing: list[Result]) -> Changes:
        left = self._without(tests, failing)
        return left if left != tests else _without_files(tests, failing)


def _without_files(tests: Changes, failing: list[Result]) -> Changes:
    """Take out the files of the failing tests, or all if the runner does not name them."""
    files = tuple(test.file for test in failing if test.file)
    left = {path: file for path, file in tests.items() if not path.endswith(files)}
    return left if left != tests else {}


def _unnamed(results: Results) -> set[str]:
    return {test.name for test in results.tests if test.renamed_each_run}


def _has_started(test: Result) -> bool:
    return is_real(test) and not re.search(r"fixture '\w+' not found", f"{test.message} {test.detail}")


def _lacks_what_is_asked(error: Result, goal: str, tests: Changes) -> bool:
    """Whether tests cannot load only for want of a name that the goal itself asks for."""
    missing = MISSING_NAME.findall(f"{error.message}\n{error.detail}")
    names = {re.split(r"[./:]", re.sub(r"\.[cm]?[jt]sx?$|\.$", "", name))[-1].lower() for name in missing}
    has_tests = any(TEST_TITLE.search(as_text(file)) for file in tests.values())
    return has_tests and not names.isdisjoint(_words(goal))


def _words(goal: str) -> set[str]:
    return {*re.findall(r"\w+", goal.lower()), *re.findall(r"[\w-]+", goal.lower())}


def _why_refused(test: Result, steady: set[str]) -> str:
    if test.outcome == "skipped":
        return "is skipped"
    return "fails only at times" if test.outcome == "failed" or test.name in steady else "passes already"


def _noted(results: Results, note: str, **more: list[str]) -> Results:
    return results.model_copy(update={"note": f"{results.note} {note}".strip(), **more})
