"""The local agent on bugs that it has never been told about."""

import shlex
import sys
from contextlib import closing

import pytest

from flyorch.agents.backend import Request
from flyorch.agents.send import Send
from flyorch.agents.stand_ins import Local
from flyorch.instructions import Instruction
from flyorch.tasks.exam.paper import question, task_names
from flyorch.tasks.exam.task import ExamTask, exam_snapshot
from tests.support.projects import write_files
from tests.support.running import contents, processes_inside

pytestmark = pytest.mark.slow

PYTHON = shlex.quote(sys.executable)
PYTEST, UNITTEST = f"{PYTHON} -m pytest --disable-plugin-autoload", f"{PYTHON} -m unittest"


class Bench:
    def __init__(self, folder, source, checks, command=UNITTEST):
        tests = "".join(
            f"    def test_{n}(self):\n        assert {check}\n" for n, check in enumerate(checks)
        )
        header = "import unittest\nfrom code_under_test import *\nclass Test(unittest.TestCase):\n"
        self.root = write_files(
            folder / "workspace", {"code_under_test.py": source, "test_it.py": header + tests}
        )
        self.folder, self.command = folder, command

    def do(self, instruction, seconds=240):
        home, entries = self.folder / "home", []
        request = Request(
            "",
            Instruction(instruction),
            self.root,
            home,
            seconds,
            None,
            {},
            self.command,
            60,
            ["code_under_test.py"],
        )
        reply = Send(Local(), self.folder, {}, on_entry=entries.append).run(request)
        assert (reply.verdict.outcome, reply.usage.complete) == ("completed", True), reply.verdict
        assert not processes_inside(self.folder)
        return entries[-1].text

    @property
    def source(self):
        return (self.root / "code_under_test.py").read_bytes().decode()


@pytest.mark.parametrize(
    ("right", "old", "new", "checks"),
    [
        ("def f(n):\n    return n >= 18\n", ">=", ">", ["f(18)", "not f(17)", "f(40)"]),
        ("def f(n):\n    return list(range(n + 1))\n", "n + 1", "n", ["f(0) == [0]", "f(2) == [0, 1, 2]"]),
        ("def f(a, b):\n    return [min(a, b)]\n", "min", "max", ["f(1, 2) == [1]", "f(4, 3) == [3]"]),
        ("def f(s):\n    return s.upper()\n", "upper", "lower", ["f('aB') == 'AB'"]),
        (
            "def f(n):\n    out = []\n    while n > 0:\n"
            "        out.append(n)\n        n -= 1\n    return out\n",
            "n -= 1",
            "n -= 2",
            ["f(0) == []", "f(3) == [3, 2, 1]"],
        ),
        (
            "\ufeff# é\r\ndef f(w, h):\r\n    'é'; return w * h // 2  # area\r\n",
            "w * h // 2",
            "w + h",
            ["f(3, 7) == 10", "f(10, 4) == 20", "f(9, 9) == 40"],
        ),
    ],
    ids=["comparison", "boundary", "function", "method", "among endless loops", "new formula, BOM and CRLF"],
)
def test_fix_restores_the_program(tmp_path, right, old, new, checks):
    bench = Bench(tmp_path, right.replace(old, new), checks)
    assert f"{len(checks)} of {len(checks)} tests pass" in bench.do("fix")
    assert bench.source == right


@pytest.mark.parametrize(
    "command", [PYTEST, f"cd . && PYTHONPATH=. {PYTEST} -x -p xdist -n 2", f"{UNITTEST} test_it"]
)
def test_two_kinds_of_runner_and_any_other_command(tmp_path, command):
    bench = Bench(
        tmp_path, "def f(a, b):\n    return [a - b]\n", ["f(2, 3) == [5]", "f(1, 0) == [1]"], command
    )
    bench.do("fix")
    assert "a + b" in bench.source


def test_a_fractional_formula_under_pytest(tmp_path):
    checks = [
        f"f({p}, {r}) == pytest.approx({p * (1 + r / 100)})" for p, r in ((200, 10), (49.5, 7), (10, 0))
    ]
    bench = Bench(tmp_path, "import pytest\ndef f(price, rate):\n    return price + rate\n", checks, PYTEST)
    assert "3 of 3" in bench.do("fix")


def test_two_bugs_in_one_turn_and_the_same_way_twice(tmp_path):
    source = "def f(a):\n    return a > 1\ndef g(a):\n    return [a - 1]\n"
    checks = ["f(1) and f(5) and not f(0)", "g(1) == [2] and g(5) == [6]"]
    first, second = (Bench(tmp_path / name, source, checks) for name in "ab")
    assert first.do("fix") == second.do("fix")
    assert first.source == second.source == "def f(a):\n    return a >= 1\ndef g(a):\n    return [a + 1]\n"


def test_investigate_edits_nothing_and_brings_a_far_bug_within_one_turn(tmp_path):
    decoys = "".join(f"def decoy{n}(a, b):\n    return [a + b * {n} - 2]\n" for n in range(15))
    source = decoys + "def inner(a):\n    return a < 3\ndef outer(a):\n    return inner(a)\n"
    checks = ["outer(3) and outer(0) and not outer(4)", "decoy0(1, 1) == [-1]"]
    blind, informed = (Bench(tmp_path / name, source, checks) for name in "ab")
    assert blind.do("fix").startswith("Tried 300 edits and kept 0.")
    assert blind.source == source

    before = contents(informed.root)
    assert informed.do("test") == "1 of 2 tests pass."
    assert "1.00  code_under_test.py:32  return a < 3" in informed.do("investigate")
    assert contents(informed.root) == before
    assert "kept 1. 2 of 2" in informed.do("fix")
    # Without that, later turns take up the search where it stopped.
    assert any("2 of 2" in blind.do("fix") for _ in range(3))


def test_a_slow_suite_ends_within_the_deadline_with_no_edit_left_on_trial(tmp_path):
    source = "import time\ndef f(a, b):\n    time.sleep(0.7)\n    return [a + b * 2 - 7]\n"
    bench = Bench(tmp_path, source, ["f(1, 2) == 'never'"])
    assert "deadline" in bench.do("fix", seconds=6)
    assert bench.source == source


@pytest.mark.parametrize("program", ["primes", "shop"], ids=["with endless loops", "with formulas"])
def test_a_built_in_task_goes_the_same_way_as_with_a_fork_for_each_trial(tmp_path, program):
    name = next(name for name in task_names("a", 12) if question(name).program.name == program)

    def turns(folder, forked):
        with closing(exam_snapshot(name)) as snapshot:
            space = ExamTask(name, snapshot).create_workspace(folder / "workspace", {})
            tests = ({} if forked else space.environment, space.test_command, 60, space.editable_files)
            for instruction in (Instruction.INVESTIGATE, Instruction.FIX):
                send = Send(Local(), folder, {})
                send.run(Request("", instruction, space.root, folder / "home", 240, None, *tests))
                yield send.stdout.read_text(), contents(folder / "home"), space.inspect({}, True).changes

    inside = list(turns(tmp_path / "inside", forked=False))
    assert inside == list(turns(tmp_path / "forked", forked=True))
    assert inside[-1][-1], "no edit was kept"


def test_what_one_trial_does_to_its_process_never_reaches_the_next(tmp_path):
    source = "import sys\nsys.loads = getattr(sys, 'loads', '') + 'x'\ndef f(a):\n    return [a - 1]\n"
    bench = Bench(tmp_path, source, ["f(1) == [2] and sys.loads == 'x'", "f(5) == [6]"])
    assert "2 of 2" in bench.do("fix")
