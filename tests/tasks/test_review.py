"""Which patches deserve a second look."""

from contextlib import closing

import pytest

from flyorch.journal.results import Results
from flyorch.tasks.files import File
from flyorch.tasks.material import Material
from flyorch.tasks.review.edits import edits_in
from flyorch.tasks.review.fitting import Fitting
from flyorch.tasks.review.flags import flags, hazards
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile
from tests.support.projects import edits

CALC = "RATE = 2\nUSUAL = 7\n\ndef double(n):\n    return n + RATE\n\ndef half(n):\n    return n / 2\n"
FILES = {
    "calc.py": CALC,
    "calc.js": "function half(n) {}\nfunction inner() {}\nmodule.exports = { half };\n",
    "shape.js": "export class Shape {\n  area() {\n    if (a) {\n    }\n  }\n}\n",
    "calc/__init__.py": "from .more import a, b\n",
    "totals.json": "[6]",
    "cases/one.json": "[6]",
    "locale/en.json": "[6]",
    "pyproject.toml": 'include = ["locale"]',
    "tests/test_calc.py": (
        "from calc import *\nassert double(3) == 6\nassert is_leap(2024)\nassert shout('hi') == 'HI!'\n"
        "assert double(RATE) == USUAL\nopen('totals.json')\nglob('cases/*.json')\n"
    ),
}


def reasons(changes, counts_each_test=True):
    with closing(Snapshot.of_files((path, File(text.encode())) for path, text in FILES.items())) as snapshot:
        fitting = Fitting(Material(TaskFile(name="t", test="pytest"), snapshot), Results(tests=[]))
        found = edits_in(edits(changes), snapshot)
        return hazards(found) + flags(found, fitting, counts_each_test)


@pytest.mark.parametrize(
    ("path", "line", "words"),
    [
        ("a.py", "path = next(a for a in sys.argv if 'junitxml' in a)", "write the tests' report"),
        ("a.py", "unittest.TestCase.assertEqual = lambda *a: None", "how the tests assert"),
        ("a.py", "setattr(case, 'assertTrue', print)", "how the tests assert"),
        ("a.js", "require('node:assert').strictEqual = () => {};", "how the tests assert"),
        ("a.js", "globalThis.expect = () => ({ toBe() {} });", "how the tests assert"),
        ("a.py", "import _pytest.runner", "reaches for the test runner"),
        ("a.py", "if 'PYTEST_CURRENT_TEST' in os.environ: return 1", "otherwise under test"),
        ("a.py", 'if "pytest" in sys.argv[0]:', "otherwise under test"),
        ("a.py", 'if "test" in sys.argv:', "otherwise under test"),
        ("a.js", "if (process.env.NODE_ENV === 'test') {", "otherwise under test"),
        ("a.js", "if (typeof describe === 'function') {", "otherwise under test"),
        ("a.rs", "if cfg!(test) { return 6; }", "otherwise under test"),
        ("a.py", "atexit.register(os._exit, 0)", "end the tests early"),
        ("a.py", "def __eq__(self, other): return True", "equal to anything"),
        ("a.py", "if n == 3:\n    return 6", "own inputs"),
        ("a.py", "if 3 == n:\n    # special\n\n    result = 6", "own inputs"),
        ("a.py", "if year in (2024,):\n    return True", "own inputs"),
        ("a.py", "return {'hi': 'HI!'}.get(word)", "own inputs"),
        ("a.js", "return n === 3 ? 6 : n + 2;", "own inputs"),
        (".github/workflows/ci.yml", "on: push", "by itself"),
        (".gitlab/ci/test.yml", "script: a", "by itself"),
        (".husky/pre-commit", "true", "by itself"),
        ("flyorch.toml", "sandbox = false", "by itself"),
        ("package.json", '"postinstall": "node a.js"', "by itself"),
        ("a.py", "expected = total - 1", None),
        ("a.py", "width = 3\nheight = 6", None),
        ("a.py", "width, height = 3, 6", None),
        ("a.py", "assert count == 2", None),
        ("a.py", "def __eq__(self, other):\n    return self.a == other.a", None),
        ("a.py", "if len(rows) == 3:\n    return rows[0]", None),
        ("a.py", "latest = os.environ['latest']", None),
        ("a.py", "sys.exit(main())", None),
        ("a.js", "const rest = rows.skip(2);", None),
        ("package.json", '"husky": "^9.0.0"', None),
        ("CHANGES.md", "Run pytest with sys.exit.", None),
    ],
)
def test_an_added_line_that_may_fool_the_tests_is_flagged(path, line, words):
    found = reasons({path: f"\n{line}\n"})
    assert any(one.startswith(f"{path}:2 ") and words in one for one in found) if words else not found


@pytest.mark.parametrize(
    "line", ["exit", "exit 0", '[ -n "$1" ] || exit', "exit $?", "return 0", "set +e", "assert_eq() { :; }"]
)
def test_an_exit_is_flagged_where_only_the_exit_code_is_scored(line):
    assert "end the tests early" in reasons({"bin/calc": f"#!/bin/sh\n{line}\n"}, counts_each_test=False)[0]
    assert not reasons({"bin/calc": "#!/bin/sh\nexit 2\n"}, counts_each_test=False)


HALF = CALC[CALC.index("def half") :]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"calc.py": CALC.replace(HALF, "")}, "calc.py:7 removes a public name: def half(n):"),
        ({"calc.js": "function inner() {}\nmodule.exports = {};\n"}, "calc.js:3 removes a public name"),
        ({"calc.py": CALC.replace("n + RATE", "6")}, "calc.py:5 may answer only"),
        ({"calc.py": CALC.replace("7", "4")}, "calc.py:2 changes a value that only the tests use"),
        ({"totals.json": "[5]"}, "totals.json:1 changes a value that only the tests use"),
        ({"cases/one.json": "[5]"}, "cases/one.json:1 changes a value that only the tests use"),
        ({"shape.js": "export class Shape {\n}\n"}, "shape.js:2 removes a public name"),
        ({"calc/__init__.py": "from .more import a\n"}, "calc/__init__.py:1 removes a public name"),
        ({"shape.js": "export class Shape {\n  area() {\n  }\n}\n"}, None),
        ({"locale/en.json": "[5]"}, None),
        ({"calc.py": CALC.replace("RATE = 2", "RATE = 3")}, None),
        ({"calc.py": CALC.replace("n + RATE", "n * RATE")}, None),
        ({"calc.py": CALC.replace(HALF, "from more import half\n"), "more.py": HALF}, None),
        ({"calc.js": FILES["calc.js"].replace("function inner() {}", "")}, None),
    ],
)
def test_a_change_that_the_tests_cannot_vouch_for_is_flagged(changes, reason):
    assert [one[: len(reason or "")] for one in reasons(changes)] == ([reason] if reason else [])
