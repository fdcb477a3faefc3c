"""Scores with the real pytest and the real `node --test`."""

import pytest

from flyorch.errors import FlyorchError
from flyorch.tasks.files import File
from flyorch.tasks.task import CannotScore
from tests.support.projects import (
    BUGGY,
    MENDED,
    NODE,
    NODE_FILES,
    PYTEST,
    SOURCE,
    install_editable,
    python_project,
    write_files,
    write_task,
)
from tests.support.running import contents

NODE_MENDED = "module.exports = (n) => n * require('two');\n"


def scores(project, path, *sources):
    baseline = project.baseline()
    results = [baseline, *(project.score({path: File(source.encode())}, baseline) for source in sources)]
    return [(result.passed, result.total) for result in results]


def node_project(root, files=()):
    return write_task(
        write_files(root, NODE_FILES | dict(files)), editable=["lib"], test=NODE, link=["node_modules"]
    )


def test_pytest_scores_and_what_cannot_pass_for_a_fix(root, open_project):
    skips = "import pytest\ndef is_leap(year):\n    return False if year == 2023 else pytest.skip()\n"
    leaves = "import pytest\ndef is_leap(year):\n    return False if year == 2023 else pytest.exit('', 0)\n"
    crashes = "import os\nos._exit(0)\n"
    fails_at_exit = MENDED + "import atexit, os\natexit.register(os._exit, 9)\n"
    project = open_project(python_project(root))
    found = scores(project, SOURCE, MENDED, BUGGY, "def (", skips, leaves, crashes, fails_at_exit)
    assert found == [(1, 3), (3, 3), (1, 3), (0, 3), (1, 3), (1, 3), (0, 3), (3, 4)]


def test_node_scores(root, open_project):
    found = scores(open_project(node_project(root)), "lib/double.js", NODE_MENDED, "(((", "process.exit(0)")
    assert found == [(1, 2), (2, 2), (0, 2), (0, 2)]


def test_a_baseline_that_cannot_be_collected_gives_way_to_its_tests(root, open_project):
    python = open_project(python_project(root / "python", {SOURCE: "def ("}))
    hides = "import pytest\npytest.skip(allow_module_level=True)\n"
    assert scores(python, SOURCE, hides, BUGGY, MENDED) == [(0, 1), (0, 1), (1, 3), (3, 3)]
    node = open_project(node_project(root / "node", {"lib/double.js": "((("}))
    assert scores(node, "lib/double.js", "process.exit(0)", NODE_MENDED) == [(0, 1), (0, 1), (2, 2)]


def test_a_broken_file_does_not_hide_the_other_tests_from_the_baseline(root, open_project):
    other = {
        "src/other.py": "def f(): pass\n",
        "tests/test_other.py": "import other\ndef test_f(): other.f()\n",
    }
    project = open_project(python_project(root, {SOURCE: "def (", **other}))
    changes = {SOURCE: File(MENDED.encode()), "src/other.py": File(b"from pytest import skip as f\n")}
    result = project.score(changes, project.baseline())
    assert (result.passed, result.total) == (3, 4)


def test_a_bug_that_keeps_conftest_from_loading_can_be_attempted(root, open_project):
    project = open_project(python_project(root, {SOURCE: "def (", "conftest.py": "import dates.leap"}))
    assert scores(project, SOURCE, "def ((", MENDED) == [(0, 1), (0, 1), (3, 3)]


def test_a_node_todo_and_a_random_test_name_do_not_stand_in_the_way(root, open_project):
    more = "const { test } = require('node:test');\ntest('later', { todo: true }, () => { throw 1; });\n"
    task = node_project(root, {"test/more.test.js": more + "test(`id ${Math.random()}`, () => {});\n"})
    assert scores(open_project(task), "lib/double.js", NODE_MENDED) == [(2, 3), (3, 3)]


def test_a_pass_without_an_edit_is_no_success(root, open_project, tmp_path):
    flaky = (
        f"const fs = require('fs');\nmodule.exports = (n) => fs.existsSync('{tmp_path}/up') ? n * 2 : 0;\n"
    )
    project = open_project(node_project(root, {"lib/double.js": flaky}))
    baseline = project.baseline()
    (tmp_path / "up").touch()
    with pytest.raises(CannotScore, match="flaky"):
        project.score({}, baseline)


def test_a_failing_teardown_does_not_count_its_test_twice(root, open_project):
    conftest = "import pytest\n@pytest.fixture(autouse=True)\ndef check():\n    yield\n"
    conftest += "    from dates.leap import is_leap\n"
    project = open_project(python_project(root, {"conftest.py": conftest + "    assert is_leap(2024)\n"}))
    assert scores(project, SOURCE, MENDED) == [(0, 3), (3, 3)]


def test_a_hang_that_an_edit_causes_is_a_score_and_a_slow_baseline_is_not(root, open_project):
    report = "<testsuite><testcase name='a'><failure/></testcase></testsuite>"
    command = f'. ./code.sh && echo "{report}" > {{junit}}'
    task = write_task(write_files(root, {"code.sh": "true"}), editable="code.sh", test=command, timeout=2)
    project = open_project(task)
    result = project.score({"code.sh": File(b"sleep 300")}, project.baseline())
    assert (result.passed, result.total) == (0, 1)
    assert "deadline" in result.note
    with pytest.raises(CannotScore, match="Raise `timeout`"):
        open_project(
            write_task(root, editable="code.sh", test="sleep 300 {junit}; sleep 300", timeout=0.2)
        ).baseline()


def test_what_one_evaluation_writes_does_not_reach_the_next(root, open_project):
    plants = (
        "open('conftest.py', 'w').write('import dates.leap as m; m.is_leap = lambda y: y == 2024')\n"
        "open('tests/test_leap.py', 'a').write('def test_fourth(): pass')\n"
    )
    assert scores(open_project(python_project(root)), SOURCE, BUGGY + plants, BUGGY)[-1] == (1, 3)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-program {junit}", "code 127.*not found"),
        ("true {junit}", "wrote no JUnit XML"),
        ("echo '<a' > {junit}", "cannot be read"),
        (PYTEST + " -k nothing", "ran no tests"),
    ],
)
def test_a_command_that_gives_no_tests_is_an_infrastructure_failure(root, open_project, command, words):
    with pytest.raises(CannotScore, match=words):
        open_project(python_project(root, test=command)).baseline()


@pytest.mark.parametrize("layout", ["src", "mapped"])
def test_a_linked_environment_imports_the_copy_and_the_original_is_untouched(root, open_project, layout):
    # A package under another name makes setuptools install an import hook in place of a plain path.
    mapped = '[tool.setuptools]\npackages = ["dates"]\npackage-dir = {dates = "src/code"}\n'
    task = python_project(root, link=[".venv"], env={}, test="check --junitxml={junit}")
    with (root / "pyproject.toml").open("a") as file:
        file.write(
            '[project.scripts]\ncheck = "pytest:console_main"\n' + (mapped if layout == "mapped" else "")
        )
    package = (root / "src/dates").rename(root / "src/code") if layout == "mapped" else root / "src/dates"
    install_editable(root, root / ".venv")
    before = contents(root)
    assert scores(open_project(task), f"src/{package.name}/leap.py", MENDED) == [(1, 3), (3, 3)]
    assert contents(root) == before


def test_an_outside_environment_that_imports_the_original_is_refused_until_env_cures_it(
    root, open_project, tmp_path
):
    python_project(root)
    install_editable(root, tmp_path / "outside")
    command, before = f"{tmp_path}/outside/bin/{PYTEST}", contents(root / "src")
    with pytest.raises(CannotScore, match=r"import .*leap\.py from the original.*PYTHONPATH"):
        open_project(write_task(root, test=command, env={})).baseline()
    assert contents(root / "src") == before
    cured = write_task(root, test=command, env={"PYTHONPATH": "{workspace}/src"})
    assert scores(open_project(cured), SOURCE, MENDED) == [(1, 3), (3, 3)]


def test_setup_runs_once_a_copy_and_its_products_stay(root, open_project, tmp_path):
    setup = f"mkdir made && echo 1 > made/flag && echo run >> {tmp_path}/log"
    project = open_project(python_project(root, setup=setup, test=f"test -f made/flag && {PYTEST}"))
    assert scores(project, SOURCE, MENDED) == [(1, 3), (3, 3)]
    assert (tmp_path / "log").read_text() == "run\n"
    assert not (root / "made").exists()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"setup": "cp -r src built", "env": {"PYTHONPATH": "built"}},
            "do not see the copy's editable files",
        ),
        ({"editable": ["README.md"]}, "do not see the copy's editable files"),
        ({"setup": "echo broken; exit 3"}, "`setup` exited with code 3: broken"),
        ({"setup": f"echo >> {SOURCE}"}, "`setup` rewrites src/dates/leap.py"),
        ({"link": ["absent"]}, "`link` names absent"),
    ],
)
def test_a_task_that_could_not_be_solved_is_refused(root, open_project, keys, words):
    with pytest.raises(FlyorchError, match=words):
        open_project(python_project(root, **keys)).baseline()


def test_a_workspace_package_in_node_modules_is_the_copys(root, open_project):
    task = node_project(
        root, {"test/double.test.js": NODE_FILES["test/double.test.js"].replace("../lib", "mine")}
    )
    (root / "node_modules/mine").symlink_to(root / "lib")
    assert scores(open_project(task), "lib/double.js", NODE_MENDED) == [(1, 2), (2, 2)]
