"""Scores with the real pytest and the real `node --test`."""

import pytest

from flyorch.errors import FlyorchError
from flyorch.tasks.detect import draft_tasks
from flyorch.tasks.files import File
from flyorch.tasks.project import Project
from flyorch.tasks.task import CannotScore
from tests.support.projects import (
    BUGGY,
    MENDED,
    NODE,
    NODE_FILES,
    PYTEST,
    SOURCE,
    edits,
    failures,
    install_editable,
    python_project,
    tally,
    write_files,
    write_task,
)
from tests.support.running import contents

NODE_MENDED = "module.exports = (n) => n * require('two');\n"


def scores(project, path, *sources):
    baseline = project.proven_baseline()
    results = [baseline, *(project.score({path: File(source.encode())}, baseline) for source in sources)]
    return [(result.passed, result.total) for result in results]


def node_project(root, files=(), **keys):
    return write_task(
        write_files(root, NODE_FILES | dict(files)),
        editable=["lib"],
        test=NODE,
        link=["node_modules"],
        **keys,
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
    result = project.score(changes, project.proven_baseline())
    assert (result.passed, result.total) == (3, 5)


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
    project = open_project(node_project(root, {"lib/double.js": flaky}, sandbox=False))
    baseline = project.proven_baseline()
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
    result = project.score({"code.sh": File(b"sleep 300")}, project.proven_baseline())
    assert (result.passed, result.total) == (0, 1)
    assert "deadline" in result.note
    with pytest.raises(CannotScore, match="Raise `timeout`"):
        open_project(
            write_task(root, editable="code.sh", test="sleep 300 {junit}; sleep 300", timeout=0.2)
        ).proven_baseline()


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
        open_project(python_project(root, test=command)).proven_baseline()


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
        open_project(write_task(root, test=command, env={}, sandbox=False)).proven_baseline()
    with pytest.raises(
        CannotScore, match=r"(?s)No module named 'dates'.*PYTHONPATH"
    ):  # the original is hidden
        open_project(write_task(root, test=command, env={})).proven_baseline()
    assert contents(root / "src") == before
    cured = write_task(root, test=command, env={"PYTHONPATH": "{workspace}/src"})
    assert scores(open_project(cured), SOURCE, MENDED) == [(1, 3), (3, 3)]


def test_setup_runs_once_a_copy_and_its_products_stay(root, open_project, tmp_path):
    setup = f"mkdir made && echo 1 > made/flag && echo run >> {tmp_path}/log"
    project = open_project(
        python_project(root, setup=setup, test=f"test -f made/flag && {PYTEST}", sandbox=False)
    )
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
        open_project(python_project(root, **keys)).proven_baseline()


def test_a_workspace_package_in_node_modules_is_the_copys(root, open_project):
    task = node_project(
        root, {"test/double.test.js": NODE_FILES["test/double.test.js"].replace("../lib", "mine")}
    )
    (root / "node_modules/mine").symlink_to(root / "lib")
    assert scores(open_project(task), "lib/double.js", NODE_MENDED) == [(1, 2), (2, 2)]


UNWRITTEN = """import unittest
from dates.leap import is_leap

class Test(unittest.TestCase):
    def test_easy(self):
        self.assertFalse(is_leap(2023))

    def test_hard(self):
        for year in (1900, 2100):
            with self.subTest(year):
                self.assertFalse(is_leap(year))

    @unittest.skip("later")
    def test_later(self):
        pass
"""


@pytest.mark.parametrize("test", [PYTEST, "python -m unittest discover -s tests"], ids=["pytest", "unittest"])
def test_tests_that_did_not_load_at_the_baseline_cannot_be_skipped_or_left(root, open_project, test):
    project = open_project(python_project(root, {SOURCE: "", "tests/test_leap.py": UNWRITTEN}, test=test))
    baseline = project.proven_baseline()
    assert "ImportError: cannot import name 'is_leap'" in baseline.load_errors[0].message
    for dodge in ("raise unittest.SkipTest()", "os._exit(0)", "pytest.exit('', 0)", "return True"):
        source = f"import os, pytest, unittest\ndef is_leap(year):\n if year == 2023: return False\n {dodge}"
        assert project.score(edits({SOURCE: source}), baseline).failing, dodge
    mended = project.score(edits({SOURCE: MENDED}), baseline)
    assert (*tally(mended), len(mended.skipped)) == (2, 2, 1)


def test_an_id_that_the_code_computes_may_change_but_a_case_may_not_go(root, open_project):
    tests = "import pytest\nfrom dates.leap import *\n@pytest.mark.parametrize('v', VALUES)\n"
    tests += "def test_v(v): assert v > 1\n@pytest.mark.parametrize('v', OTHERS)\ndef test_w(v): pass\n"
    project = open_project(
        python_project(root, {SOURCE: "VALUES, OTHERS = [1, 5], [0]", "tests/test_leap.py": tests})
    )
    baseline = project.baseline()
    renamed = project.score(edits({SOURCE: "VALUES, OTHERS = [2, 5], [0]"}), baseline)
    assert tally(renamed) == (3, 3)
    assert "test_v[1] is now tests.test_leap::test_v[2]" in renamed.review[-1]
    dropped = project.score(edits({SOURCE: "VALUES, OTHERS = [5], [0, 1]"}), baseline)
    assert failures(dropped) == {"tests.test_leap::test_v[1]": "It did not run."}


def shell_project(root, tmp_path, other="true", **keys):
    """The test `target` wants code.sh to set right=1, and `other` runs that command. $n counts the runs."""
    script = f"""echo >> {tmp_path}/runs; n=$(wc -l < {tmp_path}/runs); . ./code.sh; failed=0
case_of() {{ echo "<testcase name='$1'>"; eval "$2" || {{ echo '<failure/>'; failed=1; }}
echo '</testcase>'; }}
{{ echo '<testsuite>'; case_of steady true; case_of target '[ "$right" = 1 ]'; case_of other '{other}'
echo '</testsuite>'; }} > "$1"; exit $failed
"""
    files = {"code.sh": "right=0", "tests/run.sh": script}
    keys |= {"test": "sh tests/run.sh {junit}", "sandbox": False}  # the count is outside the copy
    return write_task(write_files(root, files), editable="code.sh", **keys)


def runs(tmp_path):
    return len((tmp_path / "runs").read_text())


@pytest.mark.parametrize("parity", [0, 1])
def test_a_test_that_fails_every_other_time_is_named_and_not_blamed_on_the_edit(
    root, open_project, tmp_path, parity
):
    project = open_project(shell_project(root, tmp_path, f"[ $((n % 2)) = {parity} ]"))
    baseline = project.proven_baseline()
    assert (list(failures(baseline)), baseline.flaky) == (["target"], ["other"])
    for _ in range(2):
        results = project.score(edits({"code.sh": "right=1"}), baseline)
        assert (tally(results), results.flaky, results.review) == ((3, 3), ["other"], [])


def test_a_rerun_excuses_chance_but_neither_a_regression_nor_a_fix_that_works_at_times(
    root, open_project, tmp_path
):
    project = open_project(shell_project(root, tmp_path, '[ -z "$breaks" ]'))
    baseline = project.baseline()
    once = project.score(edits({"code.sh": f"right=1; [ $n != {runs(tmp_path) + 1} ] || breaks=1"}), baseline)
    assert (tally(once), once.flaky) == ((3, 3), ["other"])
    assert "now fail at times: other" in once.review[0]
    assert list(failures(project.score(edits({"code.sh": "right=1; breaks=1"}), baseline))) == ["other"]
    racy = f"if [ $n = {runs(tmp_path) + 1} ]; then breaks=1; else right=1; fi"
    assert list(failures(project.score(edits({"code.sh": racy}), baseline))) == ["target"]


def test_the_proof_is_kept_until_its_inputs_change_and_a_resume_runs_the_tests_once(
    root, open_project, tmp_path
):
    task = shell_project(write_files(root, {".gitignore": "data", "data/a": ""}), tmp_path, link=["data"])

    def runs_for(step):
        (tmp_path / "runs").write_text("")
        step(open_project(task))
        return runs(tmp_path)

    baseline = open_project(task).baseline()
    assert runs_for(lambda project: project.resume(baseline, scores_next=False)) == 1
    assert [runs_for(Project.proven_baseline) for _ in range(2)] == [2, 1]
    assert runs_for(lambda project: project.resume(baseline, scores_next=False)) == 1
    assert runs_for(lambda project: project.resume(baseline, scores_next=True)) == 0
    for changed in ("code.sh", "data/a"):
        write_files(root, {changed: "right=2"})
        assert runs_for(Project.proven_baseline) == 2


def test_a_command_with_no_report_is_scored_by_its_exit_code(root, open_project):
    files = {"Makefile": "test:\n\tcc -o check calc.c tests/check.c && ./check\n", "calc.c": "int two = 3;"}
    files["tests/check.c"] = "#include <assert.h>\nextern int two;\nint main() { assert(two == 2); }"
    project = open_project(draft_tasks(write_files(root, files))[0])
    assert scores(project, "calc.c", "int two = 2;", "int two = 4;", "(") == [(0, 1), (1, 1), (0, 1), (0, 1)]
    assert "only its exit code" in project.cautions()[0]


@pytest.mark.parametrize(
    "keys",
    [
        {"test": "sh tests/run.sh {junit}"},
        {"test": "sh tests/run.sh a/target/reports", "reports": ["**/target/reports"]},
    ],
)
def test_a_folder_of_reports_is_read_without_those_that_an_earlier_run_left(root, open_project, keys):
    script = """. ./code.sh; mkdir -p "$1"; echo notes > "$1/A.txt"
echo '<testsuite><testcase classname="A" name="a"/></testsuite>' > "$1/TEST-A.xml"
echo "<testsuite><testcase classname='B' name='b'>$problem</testcase></testsuite>" > "$1/TEST-B.xml"
"""
    stale = {
        "a/target/reports/TEST-Gone.xml": "<testsuite><testcase name='gone'><error/></testcase></testsuite>"
    }
    write_files(root, {"tests/run.sh": script, "code.sh": "problem='<failure/>'", **stale})
    assert scores(open_project(write_task(root, editable="code.sh", **keys)), "code.sh", "") == [
        (1, 2),
        (2, 2),
    ]
