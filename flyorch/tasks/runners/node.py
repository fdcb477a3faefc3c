"""`node --test`. Its report names no files and no load errors, so a hook in each test process notes them."""

import json
import os
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from flyorch.journal.results import Result
from flyorch.tasks.runners import junit
from flyorch.tasks.runners.npm import NodeRunner
from flyorch.tasks.runners.runner import Call, blocked, cut_short, read_text


class Node(NodeRunner):
    name = "node --test"
    program = r"\b(node|tsx)\b[^&|;]*?\s--test(?![\w-])"
    bare = "node --test"
    options = (
        "--test-reporter=spec --test-reporter-destination=stdout "
        "--test-reporter=junit --test-reporter-destination={junit}"
    )
    replaces = r"\s--test-reporter(-destination)?[= ]\S+"

    def prepare(self, call: Call) -> None:
        if "--test-reporter" in call.line + call.env.get("NODE_OPTIONS", "") + read_text(
            call.root / "package.json"
        ):
            hook = json.dumps(str(call.notes / "watch_node.cjs"), ensure_ascii=False)
            call.add_option("NODE_OPTIONS", f"--require {hook}")

    def read_report(self, report: Element | Mapping[str, object], call: Call) -> list[Result] | None:
        if not isinstance(report, Element) or not _is_nodes(report):
            return None
        notes = list(_notes(call))
        exits = {
            note["file"]: note["exit"] for note in notes if note.get("exit", note["file"]) != note["file"]
        }
        results = [_result(case, notes) for case in junit.cases(report, call)]
        results = [test for test in results if test.name not in exits or test.outcome == "failed"]
        return results + [cut_short(file, f"{caller} called process.exit.") for file, caller in exits.items()]

    def test_files_seen(self, call: Call) -> set[str]:
        return {note["file"] for note in _notes(call)}


def _is_nodes(report: Element) -> bool:
    classes = {case.get("classname") for case in report.iter("testcase")}
    return report.tag == "testsuites" and not report.attrib and classes == {"test"}


def _notes(call: Call) -> Iterator[dict[str, str]]:
    for line in call.relative(read_text(call.notes / "node.jsonl")).split("\n")[:-1]:
        yield json.loads(line)


def _result(case: junit.Case, notes: list[dict[str, str]]) -> Result:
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
