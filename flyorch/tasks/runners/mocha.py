"""Mocha, through its xunit report. It writes none if a file does not load."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.npm import NodeRunner
from flyorch.tasks.runners.runner import Call, gist

_NO_TEST = re.compile(r'"(before|after) (all|each)" hook|Uncaught error outside test suite')


class Mocha(NodeRunner):
    name = "mocha"
    program = r"(?<![\w-])_?mocha(\.js)?( --(?= ))?(?![\w./:-])"
    bare = "mocha"
    options = "--reporter xunit --reporter-option output={junit}"
    replaces = r"\s(-R|--reporter)[= ]\S+(?![^&|;]*(?<![\w-])_?mocha\b)|\s(--bail|-b|--watch)(?!\S)"

    def read_report(self, report: Element | Mapping[str, object], call: Call) -> list[Result] | None:
        if not isinstance(report, Element) or report.get("name") != "Mocha Tests":
            return None
        results = []
        for case in junit.cases(report, call):
            if (problem := case.problem) is None:
                results.append(case.result())
                continue
            # The assertion comes first, then a diff, and then the assertion again above its stack.
            message = gist(call.relative(problem.text or ""))
            results.append(case.result(message=message, placeholder=_NO_TEST.search(case.title) is not None))
        return results
