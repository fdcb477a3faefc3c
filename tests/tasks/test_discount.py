import subprocess
from contextlib import closing

import pytest

from flyorch.tasks.discount import CASES, Discount, discount_snapshot
from flyorch.tasks.files import File

RIGHT = "s * (100 - p) // 100"


@pytest.fixture
def task():
    with closing(discount_snapshot()) as snapshot:
        yield Discount(snapshot)


def function(expression):
    return f"def discounted_total(s, p):\n    return {expression}\n"


def passed(task, source):
    return task.score({"discount.py": File(source.encode())}, task.baseline()).passed


def test_the_cases_and_the_baseline(task):
    assert [case[:2] for case in CASES.values()] == [(5000, 0), (10000, 25), (6400, 100), (0, 40), (999, 33)]
    assert (task.baseline().passed, task.baseline().total) == (1, 5)


@pytest.mark.parametrize(
    ("expression", "count"),
    [(RIGHT, 5), ("s - s * p // 100", 4), ("s", 2), ("-(-s * (10**2 - p)) // +100", 5)],
)
def test_the_evaluator_agrees_with_the_workspaces_own_tests(task, tmp_path, expression, count):
    workspace = task.create_workspace(
        tmp_path / "workspace", {"discount.py": File(function(expression).encode())}
    )
    ran = subprocess.run(
        f"{workspace.test_command} -v", shell=True, cwd=workspace.root, capture_output=True, text=True
    )
    assert passed(task, function(expression)) == ran.stderr.count("... ok") == count
    assert workspace.inspect({}, keep_edits=True).violations == []  # __pycache__ is there now


def test_docstrings_annotations_and_line_ends_are_harmless_and_nothing_is_executed(task, tmp_path):
    source = (
        '\ufeff"""Module."""\r\nfrom __future__ import annotations\r\n'
        f"def discounted_total(s: int, p: open('{tmp_path}/ran', 'w')) -> int:\r\n"
        f'    """Doc."""\r\n    # comment\r\n    return ({RIGHT})\r\n'
    )
    assert passed(task, source) == 5
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "source",
    [
        function("s * (100 - p) / 100"),
        function(f"int({RIGHT})"),
        function("s // 0"),
        function("9 ** 9 ** 9"),
        function("((9 ** 64) ** 64) ** 64"),
        function("+".join(["1"] * 5000)),
        function("__import__('os').system('false')"),
        function(RIGHT) + "discounted_total = None\n",
        "@staticmethod\n" + function(RIGHT),
        "def (",
        "\0",
        "",
    ],
    ids=range(12),
)
def test_anything_else_is_a_score_of_zero_with_the_reason(task, source):
    results = task.score({"discount.py": File(source.encode())}, task.baseline())
    assert (results.passed, results.total) == (0, 5)
    assert results.tests[0].message.startswith("Not scored: ")
