"""The JavaScript test runners: what a hook notes of them, and the reports that a task can name instead."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, Literal
from xml.etree.ElementTree import Element

from pydantic import BaseModel, Field
from pydantic.alias_generators import to_camel

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.runner import (
    BUILD_CURE,
    MESSAGE_LENGTH,
    Call,
    Runner,
    blocked,
    cut_short,
    detailed,
    gist,
    places,
    read_text,
)
from flyorch.text import one_line, plain

INSTALL_CURE = "Install the project's dependencies, and run `flyorch doctor`, which links every node_modules."
_PACKAGE = r"(?P<name>(@[\w.-]+/)?\w[\w.-]*)"
VITEST_UNHANDLED = "vitest unhandled errors"
JEST_SUITE_ERRORS = ("Test suite failed to run", "Test execution failure")
MOCHA_NO_TEST = re.compile(r'"(before|after) (all|each)" hook|Uncaught error outside test suite')
_STARTS_NODE = re.compile(r"\b(node|np[mx]|pnpm|yarn|tsx|jest|vitest|mocha)\b")
# A script that sets NODE_OPTIONS drops the hook, and this `node` on the PATH puts it back.
_SHIM = """#!/bin/sh
PATH=${PATH%%"${0%/*}":*}${PATH#*"${0%/*}":}
NODE_OPTIONS="$NODE_OPTIONS --require \\"${0%/*/*}/watch_node.cjs\\"" exec node "$@"
"""
_HALF_CHARACTER = re.compile(r"(?<!\\)\\ud[89a-f][0-9a-f]{2}")
_TAP_POINT = re.compile(
    r"(?m)^( *)(not )?ok \d+ (?:- )?(.*?)(?: # (?i:(skip|todo)|time=).*)?$((?:\n\1  (?!  ok|  not|  #).*)*)"
)
_AVA_NO_TEST = re.compile(
    r"^\w*(Error|Exception): |^No tests found in |\d+ tests? remaining in |^Exited because"
    r"|(before|after)\S* hook|\.\w+ exited (with|due to)|process\.exit\(\) when running"
)
_FOREIGN_FRAME = re.compile(r"(?m)^ *(at|\u276f) .*(node_modules/|node:|watch_node\.cjs|<anonymous>\)).*\n?")
_ONE_TEST = {
    "jest": "{file} -t {pattern}",
    "vitest": "{file} -t {pattern}",
    "mocha": "{file} -f {title}",
    "node": "--test-name-pattern={pattern} {file}",
}


def _explained(test: Result, text: str, call: Call, runner: str, title: str, folder: str = "") -> Result:
    """Add to a failure its stack without the runner's frames, its place, and how to run it alone."""
    if test.outcome != "failed":
        return test
    text = _FOREIGN_FRAME.sub("", call.relative(plain(text))).replace("file://", "")
    pattern = re.sub(r"[][.*+?^${}()|\\]", r"\\\g<0>", title)
    words = {"file": test.file, "title": title, "pattern": pattern}
    form = "{file}" if test.placeholder else _ONE_TEST.get(runner, "")
    alone = form.format(**{key: shlex.quote(word) for key, word in words.items()}) if test.file else ""
    return detailed(test, text, alone, next(iter(places(text, call, folder)), ""))


class NodeRunner(Runner):
    sources = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte")
    unseen_cure = (
        f"If the tests load built files, such as dist/, or an installed copy of the package: {BUILD_CURE}"
    )
    lacks: Mapping[str, str] = {
        r"\b(jest|vitest|mocha|ava|tape?|uvu|c8|nyc|tsc|tsx)(: command|:)? not found": INSTALL_CURE,
        rf"""(Cannot find (module|package)|Failed to resolve import) ['"]{_PACKAGE}""": INSTALL_CURE,
    }


class Vitest(NodeRunner):
    report_name = "vitest tests"

    def read_junit(self, report: Element, call: Call, package: str = "") -> Iterator[Result]:
        results = [_from_vitest(case, package) for case in junit.cases(report, call)]
        # A file that did not load, and a `describe` whose hook failed, are each listed as a test.
        groups = {test.file for test in results} | {group for test in results for group in _groups(test)}
        failed = {test.name for test in results if test.outcome == "failed"} & groups
        for test in results:
            if test.name in failed or test.file.endswith(VITEST_UNHANDLED):
                yield test.model_copy(update={"placeholder": test.outcome == "failed"})
            elif test.outcome != "skipped" or failed.isdisjoint([test.file, *_groups(test)]):
                yield test  # the others were skipped only because of that failure


def _from_vitest(case: junit.Case, package: str) -> Result:
    prefix = f"{package}/" if package else ""  # it counts paths from its own folder
    test = case.result(name=prefix + case.name, file=prefix + next(iter(case.suites), ""))
    return _explained(test, case.text, case.call, "vitest", case.title.rpartition(" > ")[2], package)


def _groups(test: Result) -> list[str]:
    parts = test.name.split(" > ")
    return [" > ".join(parts[:count]) for count in range(1, len(parts))]


class Jest(NodeRunner):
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
        status, text = test["status"], "\n".join(test.get("failureMessages") or ())
        result = Result(
            name="::".join([file, *test["ancestorTitles"], test["title"]]),
            outcome=status if status in ("passed", "failed") else "skipped",
            message=gist(call.relative(text)),
            file=file,
        )
        yield _explained(result, text, call, "jest", test["title"])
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
    report_name = "Mocha Tests"

    def read_junit(self, report: Element, call: Call) -> Iterator[Result]:
        for case in junit.cases(report, call):
            if case.problem is None:
                yield case.result()
            else:  # the assertion comes first, then a diff, and then the assertion again above its stack
                test = case.result(
                    message=gist(case.text), placeholder=bool(MOCHA_NO_TEST.search(case.title))
                )
                yield _explained(test, case.text, call, "mocha", case.title)


class _Test(BaseModel, alias_generator=to_camel):
    titles: list[str]
    outcome: Literal["passed", "failed", "skipped"]
    message: str = ""
    stack: str = ""
    file: str = ""
    placeholder: bool = False
    is_file: bool = False
    """Whether this is a whole file, which Node reports if it ran no test or failed outside its tests."""


class _Process(BaseModel, alias_generator=to_camel):
    """This is what the hook noted of one process of a test runner."""

    runner: str
    folder: str
    file: str
    """If `node --test` started the process, it ran this file, and its parent notes the tests."""
    tests: list[_Test]
    report: str = Field(pattern=r"^(\d+\.(json|xml))?$")
    tap: str
    error: str
    exited_by: str
    has_crashed: bool
    is_cut_short: bool

    @property
    def package(self) -> str:
        return "" if self.folder == "." else self.folder

    def cut_short(self, name: str) -> Result:
        return cut_short(
            name, f"{self.exited_by} called process.exit." if self.exited_by else "they never ended."
        )


class Hooked(NodeRunner):
    """A hook in each Node process recognises the runners as they start, so the command stays as it is."""

    def prepare(self, call: Call) -> None:
        if not (_STARTS_NODE.search(call.line) or (call.root / "package.json").is_file()):
            return
        if call.names_report:
            (call.notes / "names-report").touch()
        hook, shim = call.notes / "watch_node.cjs", call.notes / "bin/node"
        call.add_option("NODE_OPTIONS", f"--require {json.dumps(str(hook), ensure_ascii=False)}")
        shim.parent.mkdir(exist_ok=True)
        shim.write_text(_SHIM)
        shim.chmod(0o755)
        call.env["PATH"] = f"{shim.parent}:{call.env.get('PATH', '')}"
        # A task that is replayed from a cache runs no tests.
        call.env |= {"TURBO_CACHE_DIR": str(call.notes / "turbo"), "NX_SKIP_NX_CACHE": "true"}
        call.env.setdefault("npm_config_update_notifier", "false")

    def read_notes(self, output: str, call: Call) -> list[Result]:
        processes = _processes(call)
        files = {one.file: one for one in processes if one.file}
        runs = sorted((one for one in processes if not one.file), key=lambda one: one.folder)
        results = [test for run in runs for test in _results(run, files, output, call)]
        return results + [one.cut_short(file) for file, one in files.items() if one.is_cut_short]

    def has_noted(self, report: Element, call: Call) -> bool:
        """Whether a report only repeats what Node has told the hook, whatever its form in this version."""
        titles = {test.titles[-1] for one in _processes(call) for test in one.tests}
        return any(case.title.replace("&quot;", '"') in titles for case in junit.cases(report, call))

    def test_files_seen(self, call: Call) -> set[str]:
        return {one.file for one in _processes(call) if one.file}


def _processes(call: Call) -> list[_Process]:
    notes = _HALF_CHARACTER.sub("?", call.relative(read_text(call.notes / "node.jsonl")))
    return [_Process.model_validate_json(line) for line in notes.split("\n") if line]


def _results(run: _Process, files: Mapping[str, _Process], output: str, call: Call) -> Iterator[Result]:
    package = "" if call.names_report else run.package
    for test in run.tests:
        name = "::".join(filter(None, [package, *test.titles]))
        message = one_line(plain(test.message), MESSAGE_LENGTH) or (
            run.error if test.outcome == "failed" else ""
        )
        own = files.get(test.file) if test.is_file else None
        if test.is_file and test.outcome == "failed":
            yield blocked(test.file, (own and own.error) or message, test.file)
        elif not (own and own.is_cut_short):
            name = test.file if test.is_file else name
            result = Result(
                name=name, outcome=test.outcome, message=message, file=test.file, placeholder=test.placeholder
            )
            yield _explained(result, test.stack or message, call, run.runner, test.titles[-1], run.package)
    yield from read_tap(plain(run.tap), package)
    name = f"({run.runner} in {run.package})" if run.package else f"({run.runner})"
    if run.has_crashed:
        yield blocked(name, run.error or output)
    elif run.is_cut_short:
        yield run.cut_short(name)
    elif run.report:
        yield from _read_own_report(run, call)


def _read_own_report(run: _Process, call: Call) -> Iterator[Result]:
    content = (call.notes / run.report).read_bytes()
    if run.runner == "jest":
        yield from read_jest_json(json.loads(content), call)
    else:
        yield from Vitest().read_junit(junit.parse(content), call, run.package)


def read_tap(tap: str, package: str = "") -> Iterator[Result]:
    """Read the tests of AVA and node-tap, but not the assertions in them, which come and go with a fix."""
    subtests = set(re.findall(r"(?m)^ *# Subtest: (.*)", tap))
    cause = ""  # node-tap gives the details with the assertion, which comes before its test
    for indent, failed, title, directive, details in _TAP_POINT.findall(tap):
        cause = (failed and details and f"{title if indent else ''}{details}") or cause
        if not indent or title in subtests:
            result = Result(
                name=f"{package}::{title}" if package else title,
                outcome="skipped" if directive else "failed" if failed else "passed",
                message=gist(cause) if failed else "",
                placeholder=bool(failed and not subtests and _AVA_NO_TEST.search(title)),
            )
            yield detailed(result, cause)


HOOKED = Hooked()
JAVASCRIPT = (Vitest(), Jest(), Mocha(), HOOKED)
