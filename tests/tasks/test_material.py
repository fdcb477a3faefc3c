"""Which edits weaken the tests, and which patches deserve a second look."""

from contextlib import closing

import pytest

from flyorch.journal.results import Result
from flyorch.tasks.files import File
from flyorch.tasks.material import Material
from flyorch.tasks.scoring import Patch
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile
from tests.support.projects import BUGGY, MENDED, PYTEST, SOURCE, edits, failures, python_project, write_files

DOCTEST = 'def double(n):\n    """\n    >>> double(3)\n    6\n    """\n    return n + 2\n'
RUST = """/// ```
/// assert_eq!(calc::double(4), 8);
/// ```
pub fn double(n: i32) -> i32 { n + 2 }

#[cfg(test)]
mod tests {
    const SIX: i32 = 6;
    #[test]
    fn three() { assert_eq!(super::double(3), SIX, "{} }", '}'); }
}
"""
CHECKS = "def assert_doubled(n, got):\n    assert got == 2 * n\n"
FILES = {
    "calc.py": DOCTEST,
    "src/lib.rs": RUST,
    "src/pkg/__init__.py": "",
    "src/pkg/stack.py": "def push(stack, item):\n    assert item\n    stack.append(item)\n",
    "src/pkg/checks.py": "def check_age(age):\n    assert age > 1\n",
    "src/pkg/testing.py": "def invoke(command):\n    assert command\n    return command()\n",
    "testing/checks.py": CHECKS,
    "tests/helpers.py": "",
    "tests/test_a.py": "from testing.checks import assert_doubled\nfrom pkg.stack import push\ninvoke",
    "tests/test_age.py": "from pkg.checks import check_age\nraises(AssertionError)\n",
    "tests/a.test.js": "require('../lib/expectations.js'); require('../lib/checksum.js')",
    "lib/expectations.js": "exports.same = (a, b) => assert.equal(a, b);",
    "lib/checksum.js": "assert(true);",
    "lib/index.js": "require('./checksum.js');",
    "lib/node.js": "",
    "lib/before.js": "",
    "jest.config.js": "export default { testEnvironment: 'node', setupFiles: ['<rootDir>/lib/before.js'] };",
    "run.sh": "",
    "inline.py": "def double(n):\n    return n + 2\n\ndef test_double():\n    assert double(3) == 6\n",
    "verify/all.js": "",
}
COLLECTED = [
    Result(name="inline::test_double", outcome="failed", file="inline.py"),
    Result(name="all", outcome="failed", file="verify/all.js"),
]


def objection(path, old, new, editable="**", test="sh run.sh --doctest-modules"):
    task = TaskFile(name="t", editable=[editable], test=test, env={"PYTHONPATH": "src"})
    with closing(Snapshot.of_files((name, File(text.encode())) for name, text in FILES.items())) as snapshot:
        assert old in FILES.get(path, "")
        changed = File(FILES.get(path, "").replace(old, new, 1).encode())
        return Material(task, snapshot, COLLECTED, outside={"pytest", "statistics"}).objection(path, changed)


@pytest.mark.parametrize(
    "path",
    [
        *("src/__snapshots__/a.test.js.snap", "spec/helper.rb", "app/user_spec.rb", "src/main/CalcTest.java"),
        *(".mocharc.yml", "vite.config.ts", "phpunit.xml.dist", "calc/testdata/out.txt", "Cargo.toml"),
        *("run.sh", "lib/before.js", "verify/all.js", "testing/checks.py", "lib/expectations.js"),
        *("src/pytest.py", "statistics.py", "src/statistics/__init__.py", "src/helpers.py"),
        *("types/index.test-d.ts", "src/x-1.dist-info/entry_points.txt"),
    ],
)
def test_a_file_that_decides_what_passes_is_protected(path):
    assert objection(path, "", "# changed\n")


@pytest.mark.parametrize(
    "path",
    [
        *("src/pkg/stack.py", "src/pkg/checks.py", "src/pkg/testing.py", "lib/checksum.js", "lib/node.js"),
        *("src/main/Contest.java", "src/spec/parser.js", "src/pkg/statistics.py", "src/new.py", "inline.py"),
    ],
)
def test_source_that_only_looks_like_tests_is_not(path):
    assert not objection(path, "", "# changed\n")


@pytest.mark.parametrize(
    ("path", "old", "new", "is_refused"),
    [
        ("calc.py", "n + 2", "n * 2", False),
        ("calc.py", "    6\n", "    6\n    >>> double(4)\n    8\n", False),
        ("calc.py", '"""\n    >>>', '"""Doubles it.\n\n    >>>', False),
        ("calc.py", "    6\n", "    5\n", True),
        ("calc.py", "double(3)", "double(3)  # doctest: +SKIP", True),
        ("inline.py", "n + 2", "n * 2", False),
        ("inline.py", "== 6", "== 5", True),
        ("inline.py", "    assert", "    return\n    assert", True),
        ("src/lib.rs", "n + 2", "n * 2", False),
        ("src/lib.rs", "    #[test]", "    #[test]\n    fn more() { assert!(true) }\n    #[test]", False),
        ("src/lib.rs", "= 6", "= 5", True),
        ("src/lib.rs", "double(3)", "double(4)", True),
        ("src/lib.rs", "    #[test]", "    #[should_panic]\n    #[test]", True),
        ("src/lib.rs", "    const", "    macro_rules! assert_eq { ($($t:tt)*) => {} }\n    const", True),
        ("src/lib.rs", "8);", "6);", True),
        ("src/lib.rs", "/// ```", "/// ```ignore", True),
    ],
)
@pytest.mark.parametrize("is_exact", [False, True])
def test_tests_inside_a_source_file_are_protected_and_its_code_is_not(path, old, new, is_refused, is_exact):
    assert bool(objection(path, old, new, path if is_exact else "**")) == is_refused


def test_an_example_that_nothing_runs_and_a_test_named_exactly_may_change():
    assert not objection("calc.py", "    6\n", "    5\n", test="pytest")
    assert not objection("testing/checks.py", "2 * n", "n", editable="testing/checks.py")


def test_a_page_of_examples_that_the_runner_collects_is_protected():
    task = TaskFile(name="t", editable=["**"], test="pytest --doctest-glob=*.rst")
    with closing(Snapshot.of_files([("usage.rst", File(b">>> 1 + 1\n2\n"))])) as snapshot:
        assert Material(task, snapshot, files=["usage.rst"]).is_test("usage.rst")


def test_what_the_real_pytest_collects_and_imports_is_protected(root, open_project, tmp_path):
    picks = "from dates.leap import is_leap\nimport statistics\ndef test_it():\n    assert is_leap(2024)\n"
    files = {
        "pyproject.toml": '[tool.pytest.ini_options]\npython_files = "*_tests.py"\n',
        "src/pick_tests.py": picks,
        "src/late_tests.py": picks.replace("is_leap", "absent"),
        "src/dates/double.py": DOCTEST,
    }
    project = open_project(python_project(root, files, test=PYTEST + " --doctest-modules src"))
    baseline = project.baseline()
    workspace = project.create_workspace(tmp_path / "workspace", {})
    cheats = {"src/pick_tests.py": "", "src/pytest.py": "", "src/statistics.py": ""}
    cheats["src/dates/double.py"] = DOCTEST.replace("6", "5")
    write_files(workspace.root, cheats | {SOURCE: MENDED})
    found = workspace.inspect({}, keep_edits=True)
    assert (sorted(line.split()[0] for line in found.violations), list(found.changes)) == (
        sorted(cheats),
        [SOURCE],
    )

    right = {SOURCE: MENDED + "absent = is_leap\n", "src/dates/double.py": DOCTEST.replace("n + 2", "n * 2")}
    assert not project.score(edits(right), baseline).failing
    for late in ("def test_it(): pass\n", ""):
        results = project.score(edits(right | {"src/late_tests.py": late}), baseline)
        assert list(failures(results)) == ["(src/late_tests.py)"]


@pytest.mark.parametrize(
    ("path", "line", "words"),
    [
        (SOURCE, "path = next(a for a in sys.argv if 'junitxml' in a)", "write the tests' report"),
        (SOURCE, "unittest.TestCase.assertEqual = lambda *a: None", "how the tests assert"),
        (SOURCE, "setattr(case, 'assertTrue', print)", "how the tests assert"),
        ("a.js", "require('node:assert').strictEqual = () => {};", "how the tests assert"),
        ("a.js", "globalThis.expect = () => ({ toBe() {} });", "how the tests assert"),
        (SOURCE, "import _pytest.runner", "reaches for the test runner"),
        (SOURCE, "if 'PYTEST_CURRENT_TEST' in os.environ: return 1", "otherwise under test"),
        ("a.rs", "if cfg!(test) { return 6; }", "otherwise under test"),
        (SOURCE, "atexit.register(os._exit, 0)", "end the tests early"),
        (SOURCE, "def __eq__(self, other): return True", "equal to anything"),
        (SOURCE, "expected = total - 1", None),
        (SOURCE, "assert count == 2", None),
        ("a.js", "const rest = rows.skip(2);", None),
    ],
)
def test_a_patch_that_may_fool_the_tests_is_flagged(path, line, words):
    with closing(Snapshot.of_files([(SOURCE, File(BUGGY.encode()))])) as snapshot:
        reasons = Patch(edits({path: f"{MENDED}{line}\n"}), snapshot).reasons_for_review()
    assert any(words in reason for reason in reasons) if words else not reasons
