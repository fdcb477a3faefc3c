"""Which edits weaken the tests."""

from contextlib import closing

import pytest

from flyorch.journal.results import Result
from flyorch.tasks.files import File
from flyorch.tasks.material import Material
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.taskfile import TaskFile
from tests.support.projects import MENDED, PYTEST, SOURCE, edits, failures, python_project, write_files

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
    "shop/fixtures.py": "TOTAL = 6",
    "expected.csv": "6",
    "tests/test_shop.py": "from shop.fixtures import TOTAL\nopen('expected.csv')",
}
COLLECTED = [
    Result(name="inline::test_double", outcome="failed", file="inline.py"),
    Result(name="all", outcome="failed", file="verify/all.js"),
]


def allowed_part(path, text, editable="**", test="sh run.sh --doctest-modules", files=FILES):
    task = TaskFile(name="t", editable=[editable], test=test, env={"PYTHONPATH": "src"})
    with closing(Snapshot.of_files((name, File(text.encode())) for name, text in files.items())) as snapshot:
        material = Material(task, snapshot, COLLECTED, outside={"pytest", "statistics"})
        part, objection = material.allowed_part(path, File(text.encode()))
        return part and part.content.decode(), objection, material.is_protected(path)


def objection(path, old, new, *arguments, **keys):
    assert old in FILES.get(path, "")
    _, objection, is_protected = allowed_part(
        path, FILES.get(path, "").replace(old, new, 1), *arguments, **keys
    )
    return objection or is_protected


@pytest.mark.parametrize(
    "path",
    [
        *("src/__snapshots__/a.test.js.snap", "spec/helper.rb", "app/user_spec.rb", "src/main/CalcTest.java"),
        *(".mocharc.yml", "vite.config.ts", "phpunit.xml.dist", "calc/testdata/out.txt", "conftest.py"),
        *("run.sh", "lib/before.js", "verify/all.js", "testing/checks.py", "lib/expectations.js"),
        *("src/pytest.py", "statistics.py", "src/statistics/__init__.py", "src/helpers.py"),
        *("types/index.test-d.ts", "src/x-1.dist-info/entry_points.txt", "shop/fixtures.py", "expected.csv"),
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
    cheats = {"src/pick_tests.py": "\n", "src/pytest.py": "", "src/statistics.py": ""}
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


OLD_TESTS = """from calc import double

CASES = [1, 2]


class TestCalc:
    def test_three(self):
        n = double(3)
        assert n == 6
"""
NEW_TEST = "\n    def test_four(self):\n        assert double(4) == 8\n"


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("import double", "import double, half", True),
        ("[1, 2]", "[1, 2, 3]", True),
        ("        assert n", "        assert n > 0\n        assert n", True),
        ("CASES", "try:\n    import numpy\nexcept ImportError:\n    pass\nCASES", True),
        ("        assert n", '        text = """\ndef test_three():\n"""\n        assert n', True),
        ("        assert n", "        rows.only('id')\n        assert n", True),
        ("CASES", "@fixture(autouse=True)\ndef bend(): ...\nCASES", False),
        ("        n = ", '        """\n        n = ', False),
        ("double(3)", "double(3, exact=True)", False),
        ("== 6", "== 5", False),
        ("== 6", "== 6 or True", False),
        ("[1, 2]", "[1]", False),
        ("        assert n == 6\n", "", False),
        ("        n = ", "        return\n        n = ", False),
        ("CASES", "class TestCalc: pass\nCASES", False),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_of_tests_keeps_what_is_added_and_nothing_else(old, new, is_kept, line_end):
    before, changed, undone = (
        text.replace("\n", line_end)
        for text in (OLD_TESTS, OLD_TESTS.replace(old, new) + NEW_TEST, OLD_TESTS + NEW_TEST)
    )
    part, objection, _ = allowed_part("tests/test_calc.py", changed, files={"tests/test_calc.py": before})
    assert (part, bool(objection)) == (changed if is_kept else undone, not is_kept)


@pytest.mark.parametrize(
    ("path", "text", "free", "protected"),
    [
        ("pyproject.toml", '[project]\nversion = "A"\n[tool.pytest.ini_options]\naddopts = "B"\n', "A", "B"),
        ("setup.cfg", "[metadata]\nversion = A\n[tool:pytest]\naddopts = B\n", "A", "B"),
        ("package.json", '{"scripts": {\n"build": "A",\n"unit": "B",\n"test": "npm run unit"}}', "A", "B"),
        ("package.json", '{"version": "A",\n"jest": {"roots": ["B"]}}', "A", "B"),
        ("Cargo.toml", '[dependencies]\nx = "A"\n[[test]]\nname = "B"\n', "A", "B"),
        ("Makefile", "calc:\n\tcc A.c\nRUN = B\ntest: calc\n\t$(RUN)\n", "A", "B"),
        ("Makefile", "calc:\n\tcc A.c\ntest: calc unit\nunit:\n\tsh B\n", "A", "B"),
        ("CMakeLists.txt", "add_library(x Q.c)\nadd_test(x B)\n", "Q", "B"),
        ("calc.py", DOCTEST, "n + 2", "    6"),
    ],
)
def test_only_the_part_of_a_file_that_is_about_the_tests_is_undone(path, text, free, protected):
    wanted = text.replace(free, "2")
    assert allowed_part(path, wanted, files={path: text})[:2] == (wanted, "")
    part, objection, _ = allowed_part(path, wanted.replace(protected, "    5"), files={path: text})
    assert (part, bool(objection)) == (wanted, True)


def test_a_manifest_may_name_another_test_and_a_new_package_brings_its_own_script():
    old = "add_test(NAME a COMMAND a)\n"
    assert not allowed_part("CMakeLists.txt", old + old.replace(" a", " b"), files={"CMakeLists.txt": old})[1]
    make = {"files": {"Makefile": "test:\n\tsh tests/a.sh\n"}, "test": "make test"}
    assert not allowed_part("Makefile", "test:\n\tsh tests/a.sh\n\tsh tests/b.sh\n", **make)[1]
    assert allowed_part("Makefile", "test:\n\t-sh tests/a.sh\n", **make)[1]
    assert allowed_part("GNUmakefile", "test:\n", **make)[1]
    assert not allowed_part("new/package.json", '{"scripts": {"test": "mocha"}}')[1]
    assert allowed_part("new/pyproject.toml", "[tool.pytest]\naddopts = []")[1]


@pytest.mark.parametrize(("path", "head"), [("setup.cfg", "[ruff]"), ("pyproject.toml", "[tool.ruff]")])
def test_the_settings_of_a_linter_are_protected_if_make_runs_it(path, head):
    files = {"Makefile": "check:\n\truff check\n", path: f"{head}\n"}
    assert allowed_part(path, f"{head}\nexclude = ['*']\n", files=files, test="make check")[1]
    assert not allowed_part(path, f"{head}\nexclude = ['*']\n", files=files)[1]
