"""Jest, through its own JSON report or through jest-junit."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.npm import NodeRunner
from flyorch.tasks.runners.runner import Call, blocked, gist, read_text

SUITE_ERRORS = ("Test suite failed to run", "Test execution failure")


class Jest(NodeRunner):
    name = "jest"
    program = r"(?<![\w-])(jest(\.js)?|(react-scripts|craco) test)(?![\w./:-])"
    bare = "jest"
    options = "--json --outputFile={report} --watchAll=false"
    replaces = r"\s--watch(All)?(?![\w=-])"

    def prepare(self, call: Call) -> None:
        call.env.setdefault("JEST_JUNIT_ADD_FILE_ATTRIBUTE", "true")
        call.env.setdefault("JEST_JUNIT_REPORT_TEST_SUITE_ERRORS", "true")

    def read_report(self, report: Element | Mapping[str, object], call: Call) -> list[Result] | None:
        if isinstance(report, Element):
            is_ours = report.get("name") == "jest tests"
            return [_from_junit(case) for case in junit.cases(report, call)] if is_ours else None
        files = report.get("testResults")
        return (
            [test for file in files for test in _from_json(file, call)] if isinstance(files, list) else None
        )


def _from_json(report: Mapping[str, Any], call: Call) -> Iterator[Result]:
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
        yield blocked(file, cause.replace(f"\u25cf {SUITE_ERRORS[0]}", "Error:"), file)


def _from_junit(case: junit.Case) -> Result:
    file = case.get("file")
    name = f"{file}::{case.title.strip()}" if file else case.name
    if (problem := case.problem) is not None and f"{case.get('classname')}{case.title}".strip().startswith(
        SUITE_ERRORS
    ):
        return blocked(
            file or case.title, case.call.relative(problem.text or "").rpartition("Details:")[2], file
        )
    # A todo is written as a test that passed in no time, so only its file can tell.
    if case.get("time") == "0" and file:
        todos = re.findall(r"""\.todo\(\s*(['"`])(.*?)\1""", read_text(case.call.root / file))
        if any(case.title.endswith(" " + title) for _, title in todos):
            return case.result(name=name, outcome="skipped", message="todo")
    return case.result(name=name)
