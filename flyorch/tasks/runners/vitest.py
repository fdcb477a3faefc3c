"""Vitest, through its JUnit report."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.npm import NodeRunner
from flyorch.tasks.runners.runner import Call

UNHANDLED = "vitest unhandled errors"


class Vitest(NodeRunner):
    name = "vitest"
    program = r"(?<![\w/-])vitest( run)?(?![\w./:-])"
    bare = "vitest run"
    options = "--watch=false --reporter=default --reporter=junit --outputFile.junit={junit}"
    replaces = r"\s(--(reporter|outputFile\S*?)[= ]\S+|--watch(=\w+)?|watch)(?!\S)"

    def read_report(self, report: Element | Mapping[str, object], call: Call) -> list[Result] | None:
        if not isinstance(report, Element) or report.get("name") != "vitest tests":
            return None
        results = [
            case.result(file=case.suites[0] if case.suites else "") for case in junit.cases(report, call)
        ]
        # A file that did not load, and a `describe` whose hook failed, are each listed as a test.
        groups = {test.file for test in results} | {group for test in results for group in _groups(test)}
        failed = {test.name for test in results if test.outcome == "failed"} & groups
        kept = []
        for test in results:
            if test.name in failed or test.file == UNHANDLED:
                kept.append(test.model_copy(update={"placeholder": test.outcome == "failed"}))
            elif test.outcome != "skipped" or failed.isdisjoint([test.file, *_groups(test)]):
                kept.append(test)  # the others were skipped only because of that failure
        return kept


def _groups(test: Result) -> list[str]:
    parts = test.name.split(" > ")
    return [" > ".join(parts[:count]) for count in range(1, len(parts))]
