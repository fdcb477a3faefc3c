"""Reads what other runners really wrote, for a project with one bug. `captured/README.md` says how."""

import subprocess
import sys
from pathlib import Path

import pytest

from flyorch.journal.results import Results
from flyorch.tasks.runners.javascript import read_tap
from flyorch.tasks.runners.registry import NoReport, read_run
from flyorch.tasks.runners.runner import Call
from flyorch.tasks.scoring import against_baseline
from tests.support.projects import failures, tally

CAPTURED = Path(__file__).parent / "captured"


def read(path, root=Path("/project")):
    is_report = path.suffix != ".txt"
    call = Call(root, "", {}, path.parent, is_report, None)
    reports = sorted(path.rglob("*.xml")) if path.is_dir() else [path]
    return Results(tests=read_run(call, reports, "") if is_report else read_run(call, [], path.read_text()))


def captured(name):
    (path,) = CAPTURED.glob(f"{name}*")
    return Results(tests=list(read_tap(path.read_text()))) if path.suffix == ".tap" else read(path)


def score(before, after):
    return against_baseline(captured(after).tests, captured(before), lambda test: False)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("go-unbuilt", "go-right", (4, 4)),
        ("go-wrong", "go-right", (4, 4)),
        ("go-panics", "go-right", (4, 4)),
        ("go-unbuilt", "go-wrong", (3, 4)),
        ("go-wrong", "go-unbuilt", (1, 4)),
        ("go-unbuilt", "go-exits", (1, 3)),
        ("gotestsum-unbuilt", "gotestsum-right", (4, 4)),
        ("gotestsum-wrong", "gotestsum-right", (4, 4)),
        ("cargo-unbuilt", "cargo-right", (4, 4)),
        ("cargo-wrong", "cargo-right", (4, 4)),
        ("cargo-unbuilt", "cargo-exits", (1, 2)),
        ("cargo-wrong", "cargo-exits", (1, 4)),
        ("ava-unbuilt", "ava-right", (2, 2)),
        ("ava-unbuilt", "ava-wrong", (1, 2)),
        ("ava-wrong", "ava-right", (2, 2)),
        ("tap-unbuilt", "tap-right", (3, 3)),
        ("tap-wrong", "tap-wrong", (1, 3)),
        ("tap-wrong", "tap-right", (3, 3)),
        ("rspec-wrong", "rspec-right", (3, 3)),
        ("phpunit-wrong", "phpunit-right", (3, 3)),
        ("surefire-wrong", "surefire-right", (2, 2)),
        ("gradle-wrong", "gradle-right", (2, 2)),
    ],
)
def test_the_score_of_an_edit(before, after, expected):
    assert tally(score(before, after)) == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("go-wrong", "calc_test.go:10: Double(3) = 5, want 6"),
        ("go-unbuilt", "calc/calc.go:3:37: undefined: two"),
        ("go-panics", "panic: no"),
        ("gotestsum-wrong", "calc_test.go:10: Double(3) = 5, want 6"),
        (
            "cargo-wrong",
            "panicked at tests/outside.rs:1:22: assertion `left == right` failed left: 5 right: 6",
        ),
        ("cargo-unbuilt", "error[E0425]: cannot find value `two`"),
        ("ctest-wrong", "t: t.c:2: main: Assertion `2 + 3 == 6' failed."),
        ("phpunit-wrong", "Failed asserting that 5 is identical to 6."),
        ("surefire-wrong", "expected:<6> but was:<5>"),
        (
            "jest-junit",
            "Error: expect(received).toBe(expected) // Object.is equality Expected: 6 Received: 5",
        ),
    ],
)
def test_the_message_is_the_assertion(name, message):
    assert any(text.startswith(message) for text in failures(captured(name)).values()), failures(
        captured(name)
    )


def test_an_error_with_no_words_is_given_its_line(tmp_path):
    (tmp_path / "checks.py").write_text("def same(one, other):\n    assert one == other\n")
    (tmp_path / "test_it.py").write_text("import checks\ndef test_it():\n    checks.same(1, 2)\n")
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=report.xml"], cwd=tmp_path)
    assert [*failures(read(tmp_path / "report.xml")).values()] == ["AssertionError at: assert one == other"]


def test_a_quoted_line_does_not_hide_the_assertion(tmp_path):
    report = '<testcase name="a"><failure message="Failed">Error: want 6\n> got 5</failure></testcase>'
    (tmp_path / "report.xml").write_text(report)
    assert failures(read(tmp_path / "report.xml"))["a"].startswith("Error: want 6")


def test_jest_junit_keeps_namesakes_apart_and_does_not_pass_a_todo(tmp_path):
    (tmp_path / "a.test.js").write_text("test.todo('later');")
    results = read(CAPTURED / "jest-junit.xml", tmp_path)
    assert (*tally(results), len(results.skipped), len(results.load_errors)) == (2, 4, 1, 1)


@pytest.mark.parametrize("escape", ["\x1b[31m", "&#27;[31m", "&#x1B;[31m", "\x00", "&#7;", "\udcff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_character_that_xml_forbids_does_not_spoil_a_report(tmp_path, escape, encoding):
    report = f'<testcase name="é"><failure message="{escape}bad">{escape}x</failure></testcase>'
    (tmp_path / "report.xml").write_bytes(report.encode(encoding, "surrogateescape"))
    assert failures(read(tmp_path / "report.xml"))["é"].lstrip("\ufffd") == "bad"


@pytest.mark.parametrize("content", ["<a", '{"testResults": [{}]}', '{"testResults": [1]}', "{"])
def test_a_report_that_cannot_be_read_says_so(tmp_path, content):
    (tmp_path / "report.xml").write_text(content)
    with pytest.raises(NoReport, match="cannot be read"):
        read(tmp_path / "report.xml")
