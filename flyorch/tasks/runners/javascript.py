"""Vitest, Jest, Mocha and `node --test`: the packages' scripts that start them, and their reports."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.rules import decides_tests
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.runner import (
    BUILD_CURE,
    Call,
    Draft,
    Runner,
    Survey,
    blocked,
    cut_short,
    gist,
    read_text,
)

INSTALL_CURE = "Install the project's dependencies, and run `flyorch doctor`, which links every node_modules."
_CALL_OF_SCRIPT = re.compile(
    r"\b(?:npm|pnpm|yarn) (?:-s |--silent )?(?:run(?:-script)? )?([\w:.-]+)( --(?= |$))?"
)
_ACROSS_WORKSPACES = re.compile(
    r"--workspaces?\b|\s-(ws|r)\b|--recursive|--filter|\b(turbo|lerna|nx|workspaces)\b"
)
_PACKAGE = r"(?P<name>(@[\w.-]+/)?\w[\w.-]*)"
_DEEPEST_CALL = 5
VITEST_UNHANDLED = "vitest unhandled errors"
JEST_SUITE_ERRORS = ("Test suite failed to run", "Test execution failure")
MOCHA_NO_TEST = re.compile(r'"(before|after) (all|each)" hook|Uncaught error outside test suite')


class NodeRunner(Runner):
    sources = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte")
    unseen_cure = (
        f"If the tests load built files, such as dist/, or an installed copy of the package: {BUILD_CURE}"
    )
    lacks: Mapping[str, str] = {
        r"\b(jest|vitest|mocha|tsc|tsx)(: command|:)? not found": INSTALL_CURE,
        rf"""(Cannot find (module|package)|Failed to resolve import) ['"]{_PACKAGE}""": INSTALL_CURE,
    }
    name = ""
    program = ""
    """This pattern matches the part of a script that starts it, after which its options can go."""
    bare = ""
    options = ""
    """These make it write its report."""
    replaces = r"(?!)"
    """This pattern matches a script's own options that would override ours."""

    def with_report(self, script: str, suffix: str) -> str:
        """Add the options for a report, whose suffix tells it from the command's other reports."""
        options = re.sub(r"\{(junit|report)\}", "{report}" + suffix, self.options) if suffix else self.options
        without = re.sub(self.replaces, "", script)
        return re.sub(self.program, lambda found: f"{found[0]} {options}", without, count=1)


class Packages(Runner):
    """This drafts for all JavaScript runners at once, as each package of a workspace may have its own."""

    sources = NodeRunner.sources

    def drafts(self, survey: Survey) -> Iterator[Draft]:
        tests = [path for path in survey.paths if path.endswith(self.sources) and _holds_tests(path)]
        script = _script(survey, "")
        members = _members(survey) if not script or _ACROSS_WORKSPACES.search(script) else []
        if not (tests or members or _runner_in(script)):
            return
        link = [path for path in survey.ignored if PurePath(path).name == "node_modules"]
        commands = [_command(survey, members, tests, whole) for whole in (True, False)]
        for command in dict.fromkeys(commands):
            yield Draft(command, len(tests), link)


def _command(survey: Survey, members: list[str], tests: list[str], whole: bool) -> str:
    if not members:
        return _command_of(survey, "", tests, whole, "")
    lines = ["failed=0"]
    for folder in members:
        command = _command_of(survey, folder, tests, whole, "." + re.sub(r"\W+", "-", folder))
        path = 'PATH="$PWD/node_modules/.bin:$PATH"'
        lines.append(f"(cd {shlex.quote(folder)} && {path} && {command}) || failed=1")
    return "\n".join([*lines, "exit $failed"])


def _command_of(survey: Survey, folder: str, tests: list[str], whole: bool, suffix: str) -> str:
    """Return a package's command. Without `whole`, leave out other steps, as a linter may be missing."""
    script = _script(survey, folder)
    if (runner := _runner_in(script)) is None:
        if script and whole:
            return "npm test"
        declared = (one for one in JAVASCRIPT if f'"{one.name}"' in survey.text(_manifest(folder)))
        runner = next(declared, JAVASCRIPT[-1])
        script = runner.bare
    steps = re.split(r"\s*&&\s*", script)
    if not whole:
        steps = [step for step in steps if re.search(runner.program, step)]
    steps = _build_steps(survey, folder, tests, script) + steps
    calls = [number for number, step in enumerate(steps) if _runner_in(step)]
    for count, number in enumerate(calls):
        if chosen := _runner_in(steps[number]):
            steps[number] = chosen.with_report(steps[number], suffix + (f".{count + 1}" if count else ""))
    return " && ".join(steps)


def _runner_in(script: str) -> NodeRunner | None:
    return next((runner for runner in JAVASCRIPT if re.search(runner.program, script)), None)


def _holds_tests(path: str) -> bool:
    return decides_tests(path) or re.search(r"(^|/)spec/", path) is not None


def _manifest(folder: str) -> str:
    return str(PurePath(folder, "package.json"))


def _script(survey: Survey, folder: str, name: str = "test") -> str:
    """Return a script with those that it calls written out, so that the runner can be given options."""
    scripts: dict[str, str] = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        written = json.loads(survey.text(_manifest(folder)))["scripts"]
        scripts = {key: str(line) for key, line in written.items()}

    def written_out(key: str, depth: int) -> str:
        def inner(call: re.Match[str]) -> str:
            is_own = call[1] in scripts and call[1] != key and not _ACROSS_WORKSPACES.search(call.string)
            return written_out(call[1], depth + 1) if is_own and depth < _DEEPEST_CALL else call[0]

        steps = (scripts[step] for step in (f"pre{key}", key, f"post{key}") if step in scripts)
        return " && ".join(_CALL_OF_SCRIPT.sub(inner, step) for step in steps)

    return "" if "no test specified" in scripts.get(name, "no test specified") else written_out(name, 0)


def _members(survey: Survey) -> list[str]:
    if '"workspaces"' not in survey.text("package.json") and "pnpm-workspace.yaml" not in survey.paths:
        return []
    folders = [path.rpartition("/")[0] for path in survey.named(r"/package\.json$")]
    return [folder for folder in folders if not decides_tests(folder + "/") and _script(survey, folder)]


def _build_steps(survey: Survey, folder: str, tests: list[str], script: str) -> list[str]:
    """Return the build step if the tests load built files, as they would not see an edit without it."""
    build = _script(survey, folder, "build")
    if not build or build in script:
        return []
    texts = [script, *(survey.text(path) for path in tests if path.startswith(folder))]
    for name in ("dist", "build", "lib", "out"):
        is_built = not any(path.startswith(f"{PurePath(folder, name)}/") for path in survey.paths)
        if is_built and any(re.search(rf"""(\./|\s){name}[/'"]""", text) for text in texts):
            return [build]
    return []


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
    """Node's own runner reports no files and no load errors, so a hook in each test process notes them."""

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


JAVASCRIPT = (Vitest(), Jest(), Mocha(), Node())
"""A package that names no runner gets the last of these."""
