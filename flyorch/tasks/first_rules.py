"""How the first version of the scoring rules names and counts tests. Runs that began under it keep it.

Nothing here may change, or their scores would no longer verify.
"""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from flyorch.journal.results import Result, Results
from flyorch.tasks.files import Changes, File
from flyorch.tasks.material import Material
from flyorch.tasks.project import Project, as_reported, note_on
from flyorch.tasks.rules import Editable, decides_tests
from flyorch.tasks.runners.registry import MOST_REPORT_BYTES, NoReport
from flyorch.tasks.runners.runner import Call
from flyorch.tasks.suite import Suite, SuiteRun
from flyorch.text import last_words, one_line

# What pytest calls every suite, and Node every class.
FILLER_NAMES = ("", "pytest", "test")


class FirstSuite(Suite):
    def _prepare(self, call: Call) -> None:
        call.add_option("PYTEST_ADDOPTS", "--continue-on-collection-errors")

    def _read(self, run: SuiteRun, call: Call, report: Path, fresh: list[Path]) -> SuiteRun:
        if not (tests := read_junit(report, call.root)):
            raise NoReport("ran no tests")
        return replace(run, tests=tests)

    def _with_load_failure(self, run: SuiteRun) -> SuiteRun:
        return run

    def run_untouched(self) -> SuiteRun:
        run = super().run_untouched()
        if run.tests:
            return run
        loading = Result(
            name="./conftest.py", outcome="failed", message=last_words(run.output), placeholder=True
        )
        return replace(run, tests=[loading])

    def require_working(self, run: SuiteRun) -> None:
        # pytest writes no report when a conftest.py fails to import, which the bug itself can cause.
        in_conftest = "while loading conftest" in run.output and "ModuleNotFoundError" not in run.output
        editable = filter(Editable(self.task.editable).allows, self.snapshot.paths)
        is_counted = any(test.outcome != "skipped" for test in run.tests)
        if not (is_counted or (in_conftest and any(path in run.output for path in editable))):
            super().require_working(run)


class FirstMaterial(Material):
    def is_test(self, path: str) -> bool:
        return decides_tests(path)

    def objection(self, path: str, file: File | None) -> str:
        return ""


class FirstProject(Project):
    def proven_baseline(self, is_compared: bool = False) -> Results:
        """Only a study starts new runs under these rules, and its tasks were proven when it was planned."""
        return self.baseline()

    def _baseline_of(self, first: SuiteRun, second: SuiteRun) -> Results:
        steady = {test.name for test in (first.tests or second.tests)}
        tests = [
            test.model_copy(update={"renamed_each_run": test.name not in steady}) for test in second.tests
        ]
        return _with_exit_check(Results(tests=tests), second)

    def _score(self, changes: Changes, baseline: Results) -> Results:
        run = self._run_on(changes)
        return _with_exit_check(against_baseline(run.tests, as_reported(baseline), note_on(run)), run)

    def _material(self, run: SuiteRun | None = None) -> Material:
        return FirstMaterial(self.suite.task, self.suite.snapshot)


def _with_exit_check(results: Results, run: SuiteRun) -> Results:
    return results if run.ended.succeeded else run.with_exit_check(results)


def against_baseline(tests: list[Result], baseline: Results, note: str = "") -> Results:
    """A test that ran at the baseline and has since vanished or been skipped has not passed."""
    now = {test.name: test for test in tests}
    steady = [test for test in baseline.tests if not test.renamed_each_run]
    known = {test.name for test in steady}
    new = [test for test in tests if test.name not in known]
    counted, vanished = [], False
    for expected in steady:
        test = now.get(expected.name)
        if expected.outcome == "skipped":
            counted.append(test or expected)
        elif test and test.outcome != "skipped":
            counted.append(test)
        elif (test and not test.placeholder) or not _has_given_way(expected, new):
            vanished = True
            message = "It is now skipped." if test else "It did not run."
            counted.append(Result(name=expected.name, outcome="failed", message=message))
    if len(new) < len(baseline.tests) - len(steady):
        fewer = Result(name="(tests with changing names)", outcome="failed", message="Fewer of them ran.")
        counted.append(fewer)
    if vanished:
        # The tests that a broken file has taken with it are already counted.
        causes = [f"{test.name}: {test.message}" for test in new if test.placeholder and test.message]
        note = " ".join([note, *causes[:3]]).strip()
        new = [test for test in new if not test.placeholder]
    return Results(tests=counted + new, note=note)


def _has_given_way(expected: Result, new: list[Result]) -> bool:
    """Whether a failure has been replaced by the tests that it kept from running."""
    running = [test.name for test in new if test.outcome != "skipped" and not test.placeholder]
    if expected.outcome != "failed":
        return False
    if any(name.startswith((expected.name + ".", expected.name + "::")) for name in running):
        return True
    # Node names a file that did not load by its path, and does not say which file a test is in.
    return expected.placeholder and expected.name.startswith("./") and bool(running)


def read_junit(report: Path, workspace: Path) -> list[Result]:
    if not report.is_file() or not report.stat().st_size:
        raise NoReport("wrote no JUnit XML to {junit}")
    if report.stat().st_size > MOST_REPORT_BYTES:
        raise NoReport(f"wrote over {MOST_REPORT_BYTES // 1_000_000} MB of JUnit XML")
    try:
        cases = list(_cases(ElementTree.fromstring(report.read_bytes().lstrip()), []))
    except (ElementTree.ParseError, RecursionError, LookupError, ValueError) as error:
        raise NoReport(f"wrote JUnit XML that cannot be read ({error})") from None

    results: dict[str, Result] = {}
    repeats: Counter[str] = Counter()
    for suites, case in cases:
        group = case.get("classname", "")
        parts = [part for part in [*suites, group] if part not in FILLER_NAMES] + [case.get("name", "")]
        name = one_line("::".join(dict.fromkeys(parts)).replace(str(workspace), "."), 500)
        if _is_whole_file(name, workspace):
            name = "./" + name.removeprefix("./")
        repeats[name] += 1
        if repeats[name] > 1 and group in FILLER_NAMES:
            name += f" ({repeats[name]})"  # namesakes in different files
        # pytest lists a test twice when both it and its teardown fail.
        if name not in results or results[name].outcome != "failed":
            results[name] = _result(name, case, workspace)
    return list(results.values())


def _is_whole_file(name: str, workspace: Path) -> bool:
    """Node reports a file that ran no test as a test, under a path that is absolute in some versions."""
    return name.endswith(("js", "ts")) and os.path.isfile(workspace / name)  # noqa: PTH113 (never raises)


def _cases(
    element: ElementTree.Element, suites: list[str]
) -> Iterator[tuple[list[str], ElementTree.Element]]:
    # pytest leaves a nameless, passing case for the test that a run was cut short in.
    if element.tag == "testcase" and element.get("name"):
        yield suites, element
    elif element.tag in ("testsuite", "testsuites"):
        inner = [*suites, element.get("name", "")] if element.tag == "testsuite" else suites
        for child in element:
            yield from _cases(child, inner)


def _result(name: str, case: ElementTree.Element, workspace: Path) -> Result:
    problem = next((child for child in case if child.tag in ("failure", "error")), None)
    whole_file = name.startswith("./") and _is_whole_file(name, workspace)
    if case.find("skipped[@type='todo']") is not None:
        return Result(name=name, outcome="skipped")  # Node lets such a test fail
    if problem is None and whole_file and b"node:test" in (workspace / name).read_bytes():
        return Result(name=name, outcome="skipped", placeholder=True)  # it ended before its tests ran
    if problem is None:
        skipped = case.find("skipped") is not None or case.get("status") in ("notrun", "disabled", "skipped")
        return Result(name=name, outcome="skipped" if skipped else "passed", placeholder=whole_file)
    summary, detail = problem.get("message", ""), (problem.text or "").replace(str(workspace), ".")
    not_collected = summary == "collection failure"
    message = last_words(detail) if not_collected or not summary else summary.replace(str(workspace), ".")
    placeholder = not_collected or whole_file
    return Result(name=name, outcome="failed", message=one_line(message, 300), placeholder=placeholder)
