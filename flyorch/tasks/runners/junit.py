"""JUnit XML as any runner writes it. The runners that we know correct its quirks themselves.

junitparser is not used, because it misses the test cases that Node puts directly under the root.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners.runner import MESSAGE_LENGTH, Call, detailed, gist, places
from flyorch.text import one_line

# What pytest calls every suite, Node every class, and CTest a build.
FILLER_NAMES = ("", "pytest", "test", "(empty)", "rspec", "Mocha Tests", "undefined")
_ESCAPE = r"(?:\x1b|&#0*27;|&#x0*1[bB];|#x1B)"
_NOT_XML = re.compile(
    rf"{_ESCAPE}\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?i:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef]);"
)
_SAYS_NOTHING = re.compile(r"(?i)(test |collection )?(fail(ed|ure)?|error)?\.?")
# The names under which Go's converters, JUnit and PHPUnit report what failed around their tests.
_NO_TEST = re.compile(r"\[(build|setup) failed\]|TestMain|initializationError|classMethod|Error|Warning|")


def parse(content: bytes) -> Element:
    try:
        return ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError:
        # Many runners copy a failure's colours and stray bytes into the report, which XML forbids.
        # The encoding is not guessed, or one such byte would rename the tests that have accents.
        text = content.decode(json.detect_encoding(content), errors="replace")
        return ElementTree.fromstring(_NOT_XML.sub("", text).lstrip())


@dataclass(frozen=True)
class Case:
    suites: tuple[str, ...]
    element: Element
    call: Call

    def get(self, attribute: str) -> str:
        return self.call.relative(self.element.get(attribute, ""))

    @property
    def title(self) -> str:
        return self.get("name")

    @property
    def file(self) -> str:
        return self.get("file").removeprefix("./")

    @property
    def problem(self) -> Element | None:
        return next((child for child in self.element if child.tag in ("failure", "error")), None)

    @property
    def text(self) -> str:
        """Return all that the report says of a failure."""
        problem = self.problem
        return "" if problem is None else self.call.relative(problem.text or problem.get("message", ""))

    @property
    def name(self) -> str:
        groups = [part for part in (*self.suites, self.get("classname")) if part not in FILLER_NAMES]
        return self.call.relative("::".join(filter(None, dict.fromkeys([*groups, self.title]))))

    def result(self, **corrections: object) -> Result:
        outcome, message = "passed", ""
        if (problem := self.problem) is not None and self.element.find("skipped[@type='todo']") is None:
            outcome, message = "failed", self._assertion(problem)
        elif (skip := self.element.find("skipped")) is not None:
            outcome, message = "skipped", self.call.relative(skip.text or skip.get("message", ""))
        elif self.get("status") in ("notrun", "disabled", "skipped"):
            outcome = "skipped"
        found = {"name": self.name, "outcome": outcome, "message": one_line(message, MESSAGE_LENGTH)}
        result = Result.model_validate(found | {"file": self.file} | corrections)
        return detailed(result, self.text, place=next(iter(places(self.text, self.call)), ""))

    def _assertion(self, problem: Element) -> str:
        summary = _NOT_XML.sub("", problem.get("message", "")).strip()
        detail = _NOT_XML.sub("", problem.text or "").strip()
        if _SAYS_NOTHING.fullmatch(summary):
            printed = (self.element.findtext(tag, "") for tag in ("system-err", "system-out"))
            return gist(self.call.relative(detail or _NOT_XML.sub("", "\n".join(printed)))) or summary
        if summary.isidentifier() and (marked := re.findall(r"^> +(\S.*)", detail, re.M)):
            summary += f" at: {marked[-1]}"  # as from an assert in a pytest helper
        return self.call.relative(summary)


def cases(element: Element, call: Call, suites: tuple[str, ...] = ()) -> Iterator[Case]:
    if element.tag == "testcase":
        yield Case(suites, element, call)
    elif element.tag in ("testsuite", "testsuites"):
        inner = (*suites, element.get("name", "")) if element.tag == "testsuite" else suites
        for child in element:
            yield from cases(child, call, inner)


def read_any(report: Element, call: Call) -> Iterable[Result]:
    for case in cases(report, call):
        if _NO_TEST.fullmatch(case.title) and case.problem is not None:
            yield case.result(placeholder=True)
        elif case.title:
            yield case.result(file=case.file or _file_of_class(case))


def _file_of_class(case: Case) -> str:
    """On the JVM, a class's name gives the end of its path."""
    name = case.get("classname").partition("$")[0]
    return f"{name.replace('.', '/')}.java" if re.fullmatch(r"(\w+\.)*[A-Z]\w*", name) else ""
