import pytest

from flyorch.journal.results import Result, Results
from flyorch.tasks.scoring import Required
from tests.support.projects import SOURCE, edits, failures, python_project, tally

PYTHON = Result(name="tests.test_leap.Years::test_fourth[2024]", outcome="failed", file="tests/test_leap.py")
JEST = Result(name="src/a.test.js::calc::doubles a number", outcome="failed", file="src/a.test.js")
GO = Result(name="example.com/calc::TestDouble/three", outcome="failed")


@pytest.mark.parametrize(
    ("test", "patterns"),
    [
        (
            PYTHON,
            ["test_fourth", "test_fourth[2024]", "*fourth*", "test_f?urth", "tests/test_leap.py", "Years"],
        ),
        (PYTHON, ["tests/test_leap.py::Years::test_fourth", "tests/test_leap.py::*", "tests/", PYTHON.name]),
        (JEST, ["doubles a number", "calc > doubles a number", "*calc doubles*", "src/a.test.js"]),
        (GO, ["TestDouble", "TestDouble/three", "TestD*", "example.com/calc"]),
    ],
)
def test_a_pattern_is_written_as_the_runner_shows_the_test(test, patterns):
    results = Results(tests=[test])
    for pattern in patterns:
        assert Required([pattern]).applied_to(results, results).failing == [test], pattern


@pytest.mark.parametrize("pattern", ["test_four", "fourth", "test_fourth[2]", "tests/test_le.py"])
def test_part_of_a_word_is_no_match(pattern):
    results = Results(tests=[PYTHON])
    assert [test.name for test in Required([pattern]).applied_to(results, results).excused] == [PYTHON.name]


def test_a_required_test_may_not_load_at_first(tmp_path, open_project):
    test = (
        "from dates.leap import days\ndef test_days(): assert days() == 366\ndef test_login(): assert False"
    )
    files = {"tests/test_new.py": test, "tests/test_cloud.py": "import a_cloud_sdk"}
    project = open_project(python_project(tmp_path / "project", files, require=["test_days"]))
    baseline = project.proven_baseline()
    assert "(required: test_days)" in failures(baseline)
    source = (tmp_path / "project" / SOURCE).read_text()
    wrong, right = (
        project.score(edits({SOURCE: f"{source}def days(): return {n}"}), baseline) for n in (1, 366)
    )
    assert list(failures(wrong)) == ["tests.test_new::test_days"]
    assert (tally(right), len(right.excused)) == ((2, 2), 4)
