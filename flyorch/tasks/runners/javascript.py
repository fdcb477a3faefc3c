"""Vitest, Jest, Mocha and `node --test`: how each is made to write a report, and its quirks."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.npm import NodeRunner
from flyorch.tasks.runners.runner import Call, blocked, cut_short, gist, read_text

VITEST_UNHANDLED = "vitest unhandled errors"
JEST_SUITE_ERRORS = ("Test suite failed to run", "Test execution failure")
MOCHA_NO_TEST = re.compile(r'"(before|after) (all|each)" hook|Uncaught error outside test suite')


class Vitest(NodeRunner):
    name = "vitest"
    program = r"(?<![\w/-])vitest( run)?(?![\w./:-])"
    bare = "vitest run"
    options = "--watch=false --reporter=default --reporter=junit --outputFile.junit={junit}"
    replaces = r"\s(--(reporter|outputFile\S*?)[= ]\S+|--watch(=\w+)?|watch)(?!\S)"
    report_name = "vitest tests"

    def read_junit(self, report: Element, call: Call) -> Iterator[Result]:
        results = [case.result(file=next(iter(case.suites), "")) for case in junit.cases(report, call)]
        # A file that did not load, and a `describe` whose hook failed, are each listed as a test.
        groups = {test.file for test in results} | {group for test in results for group in _groups(test)}
        failed = {test.name for test in results if test.outcome == "failed"} & groups
        for test in results:
            if test.name in failed or test.file == VITEST_UNHANDLED:
                yield test.model_copy(update={"placeholder": test.outcome == "failed"})
            elif test.outcome != "skipped" or failed.isdisjoint([test.file, *_groups(test)]):
                yield test  # the others were skipped only because of that failure


def _groups(test: Result) -> list[str]:
    parts = test.name.split(" > ")
    return [" > ".join(parts[:count]) for count in range(1, len(parts))]


class Jest(NodeRunner):
    name = "jest"
    program = r"(?<![\w-])(jest(\.js)?|(react-scripts|craco) test)(?![\w./:-])"
    bare = "jest"
    options = "--json --outputFile={report} --watchAll=false"
    replaces = r"\s--watch(All)?(?![\w=-])"
    report_name = "jest tests"  # as jest-junit writes it

    def prepare(self, call: Call) -> None:
        call.env.setdefault("JEST_JUNIT_ADD_FILE_ATTRIBUTE", "true")
        call.env.setdefault("JEST_JUNIT_REPORT_TEST_SUITE_ERRORS", "true")

    def read_junit(self, report: Element, call: Call) -> Iterator[Result]:
        return map(_from_jest_junit, junit.cases(report, call))


def read_jest_json(report: Mapping[str, Any], call: Call) -> Iterator[Result]:
    return (test for file in report.get("testResults") or () for test in _from_jest_file(file, call))


def _from_jest_file(report: Mapping[str, Any], call: Call) -> Iterator[Result]:
    file, tests = call.relative(report["name"]), report["assertionResults"]
    for test in tests:
        status = test["status"]
        yield Result(
            name="::".join([file, *test["ancestorTitles"], test["title"]]),
            outcome=status if status in ("passed", "failed") else "skipped",
            message=gist(call.relative("\n".join(test.get("failureMessages") or ()))),
            file=file,
        )
    if report["status"] == "failed" and not any(test["status"] == "failed" for test in tests):
        # After a syntax error comes a page of advice, and only then the error.
        cause = call.relative(report["message"]).rpartition("Details:")[2]
        yield blocked(file, cause.replace(f"\u25cf {JEST_SUITE_ERRORS[0]}", "Error:"), file)


def _from_jest_junit(case: junit.Case) -> Result:
    file = case.get("file")
    name = f"{file}::{case.title.strip()}" if file else case.name
    is_suite_error = f"{case.get('classname')}{case.title}".strip().startswith(JEST_SUITE_ERRORS)
    if (problem := case.problem) is not None and is_suite_error:
        cause = case.call.relative(problem.text or "").rpartition("Details:")[2]
        return blocked(file or case.title, cause, file)
    # A todo is written as a test that passed in no time, so only its file can tell.
    if case.get("time") == "0" and file:
        todos = re.findall(r"""\.todo\(\s*(['"`])(.*?)\1""", read_text(case.call.root / file))
        if any(case.title.endswith(" " + title) for _, title in todos):
            return case.result(name=name, outcome="skipped", message="todo")
    return case.result(name=name)


class Mocha(NodeRunner):
    name = "mocha"
    program = r"(?<![\w-])_?mocha(\.js)?( --(?= ))?(?![\w./:-])"
    bare = "mocha"
    options = "--reporter xunit --reporter-option output={junit}"
    replaces = r"\s(-R|--reporter)[= ]\S+(?![^&|;]*(?<![\w-])_?mocha\b)|\s(--bail|-b|--watch)(?!\S)"
    report_name = "Mocha Tests"

    def read_junit(self, report: Element, call: Call) -> Iterator[Result]:
        for case in junit.cases(report, call):
            if (problem := case.problem) is None:
                yield case.result()
            else:  # the assertion comes first, then a diff, and then the assertion again above its stack
                message = gist(call.relative(problem.text or ""))
                yield case.result(message=message, placeholder=MOCHA_NO_TEST.search(case.title) is not None)


class Node(NodeRunner):
    """Its report names no files and no load errors, so a hook in each test process notes them."""

    name = "node --test"
    program = r"\b(node|tsx)\b[^&|;]*?\s--test(?![\w-])"
    bare = "node --test"
    options = (
        "--test-reporter=spec --test-reporter-destination=stdout "
        "--test-reporter=junit --test-reporter-destination={junit}"
    )
    replaces = r"\s--test-reporter(-destination)?[= ]\S+"

    def prepare(self, call: Call) -> None:
        options = call.line + call.env.get("NODE_OPTIONS", "") + read_text(call.root / "package.json")
        if "--test-reporter" in options:
            hook = json.dumps(str(call.notes / "watch_node.cjs"), ensure_ascii=False)
            call.add_option("NODE_OPTIONS", f"--require {hook}")

    def wrote(self, report: Element) -> bool:
        classes = {case.get("classname") for case in report.iter("testcase")}
        return report.tag == "testsuites" and not report.attrib and classes == {"test"}

    def read_junit(self, report: Element, call: Call) -> list[Result]:
        notes = _notes(call)
        exits = {one["file"]: one["exit"] for one in notes if one.get("exit", one["file"]) != one["file"]}
        results = [_from_node(case, notes) for case in junit.cases(report, call)]
        results = [test for test in results if test.name not in exits or test.outcome == "failed"]
        return results + [cut_short(file, f"{caller} called process.exit.") for file, caller in exits.items()]

    def test_files_seen(self, call: Call) -> set[str]:
        return {note["file"] for note in _notes(call)}


def _notes(call: Call) -> list[dict[str, str]]:
    return list(map(json.loads, call.relative(read_text(call.notes / "node.jsonl")).split("\n")[:-1]))


def _from_node(case: junit.Case, notes: list[dict[str, str]]) -> Result:
    if case.element.find("skipped[@type='todo']") is not None:
        return case.result(outcome="skipped", message="todo")  # Node lets such a test fail
    file = case.title.removeprefix("./")
    # A file that ran no test is itself reported as one, under a path that is absolute in some versions.
    if not file.endswith(("js", "ts")) or case.suites or not os.path.isfile(case.call.root / file):  # noqa: PTH113
        return case.result()
    if case.problem is not None:
        errors = [note["error"] for note in notes if note["file"] == file and "error" in note]
        return blocked(file, errors[0] if errors else "It failed outside its tests.", file)
    if not notes and "node:test" in read_text(case.call.root / file):
        return cut_short(file, "it ran none.")
    return case.result(name=file, file=file)
