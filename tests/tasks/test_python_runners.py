"""pytest, unittest, Django and CTest: how they are started, and what is read, whatever wraps them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from flyorch.tasks.detect import draft_tasks
from flyorch.tasks.runners.registry import cure_for_lack, read_run
from flyorch.tasks.runners.runner import Call
from tests.support.projects import PYTEST, edits, failures, tally, write_files, write_task

UNITTEST = "python -m unittest discover -s tests"
SUBTESTS = """import unittest
from steps import STEPS

class Test(unittest.TestCase):
    def check(self, name):
        for step in STEPS.get(name, name):
            with self.subTest(step):
                if step == "s":
                    self.skipTest("not here")
                self.assertEqual(step, "p")

    def test_fs(self): self.check("fs")
    def test_ps(self): self.check("ps")
    def test_sf(self): self.check("sf")
    def test_sp(self): self.check("sp")

    def test_whole(self):
        self.check("p")
        self.skipTest("all of it")

    @unittest.expectedFailure
    def test_known(self): self.fail()

    @unittest.expectedFailure
    def test_surprise(self): pass
"""
ONE_OF_TWO = """import unittest
from calc import double

class Test(unittest.TestCase):
    def test_a_three(self): self.assertEqual(double(3), 6)
    def test_b_two(self): self.assertEqual(double(2), 4)
"""
CALC = {"src/calc.py": "def double(n): return n + 2\n", "tests/test_calc.py": ONE_OF_TWO}


@pytest.fixture
def run(root, open_project):
    def results(files, test, **keys):
        task = write_task(write_files(root, files), test=test, editable=[], **keys)
        return open_project(task).suite.run({}).results

    return results


def drafts(root, files):
    return draft_tasks(write_files(root, files))


def outcomes(results):
    return {test.name.rpartition("::")[2]: test.outcome for test in results.tests}


@pytest.mark.parametrize("test", [f"{PYTEST} -x", "pytest --disable-plugin-autoload --sw", f"{UNITTEST} -f"])
def test_a_skipped_subtest_decides_nothing_and_a_failure_hides_nothing(run, test):
    found = outcomes(run({"src/steps.py": "STEPS = {}", "tests/test_it.py": SUBTESTS}, test))
    mixed = {"test_fs": "failed", "test_ps": "passed", "test_sf": "failed", "test_sp": "passed"}
    others = {"test_whole": "skipped", "test_known": "skipped", "test_surprise": "failed"}
    assert found == mixed | others | {f"{name}[skipped subtest]": "skipped" for name in mixed}


def test_an_edit_that_makes_one_more_subtest_skip_is_noticed(root, open_project):
    files = {"src/steps.py": "STEPS = {}", "tests/test_it.py": SUBTESTS.rpartition("    @")[0]}
    project = open_project(write_task(write_files(root, files), test=UNITTEST))
    baseline = project.baseline()
    mended = project.score(edits({"src/steps.py": "STEPS = dict(fs='ps', sf='sp')"}), baseline)
    assert tally(mended) == (4, 4) and "skipped" not in str(mended.review)
    dodged = project.score(edits({"src/steps.py": "STEPS = dict(fs='ss', sf='sp')"}), baseline)
    assert "test_fs[skipped subtest] (2)" in dodged.review[-1]


# Like tox, it starts the tests with variables of its own choice.
CLEANING = f"import os, subprocess\nsubprocess.run({UNITTEST.split()}, env={{'PATH': os.environ['PATH']}})"


@pytest.mark.parametrize(
    ("files", "test"),
    [
        ({}, f"PYTHONPATH='src' {UNITTEST}"),
        ({}, "python -S -m unittest discover -s tests"),
        ({"Makefile": f"test:\n\tPYTHONPATH=src {UNITTEST}\n"}, "make test"),
        (
            {"Makefile": f"export PYTHONPATH := src\ntest:\n\t@pytest --version --help\n\t{UNITTEST}\n"},
            "make",
        ),
        ({"tox/__init__.py": "", "tox/__main__.py": CLEANING}, "python -m tox"),
    ],
)
def test_a_wrapper_hides_no_test(run, files, test):
    assert outcomes(run(CALC | files, test)) == {"test_a_three": "failed", "test_b_two": "passed"}


@pytest.mark.parametrize(
    ("test", "alone"),
    [(PYTEST, "tests/test_calc.py::Test::test_a_three"), (UNITTEST, "test_calc.Test.test_a_three")],
)
def test_a_failure_says_where_it_is_and_how_to_run_it_alone(run, test, alone):
    (failure,) = run(CALC | {"src/calc.py": "def double(n):\n    return 4 // (3 - n)"}, test).failing
    assert (failure.id, failure.place) == (alone, "src/calc.py:2")
    assert "    return 4 // (3 - n)\n" in failure.detail and "unittest/case.py" not in failure.detail


@pytest.mark.parametrize(
    ("name", "file", "alone", "line"),
    [
        ("go-wrong.txt", "calc/calc_test.go", "example.test/m/calc -run '^TestDouble$'", 10),
        ("cargo-wrong.txt", "tests/outside.rs", "-- --exact ", 1),
        ("ctest-wrong.xml", "t.c", "-R '^doubles$'", 2),
    ],
)
def test_so_does_a_failure_in_a_compiled_language(root, name, file, alone, line):
    write_files(root, {"go.mod": "module example.test/m", file: ""})
    text = (Path(__file__).parent / "captured" / name).read_text().replace("/project/", f"{root}/")
    reports = [write_files(root, {name: text}) / name] if name.endswith(".xml") else []
    tests = read_run(Call(root, "", {}, root, bool(reports), None), reports, text)
    assert any(test.id.startswith(alone) and test.place == f"{file}:{line}" and test.detail for test in tests)


NESTING = """import io, subprocess, sys, unittest, sitecustomize

def test_outer(tmp_path):
    assert sitecustomize.IS_THEIRS
    (tmp_path / "test_inner.py").write_text("import unittest\\nclass T(unittest.TestCase): test_in = None")
    subprocess.run([sys.executable, "-m", "unittest"], cwd=tmp_path)
    unittest.TestSuite([unittest.FunctionTestCase(lambda: 1 / 0)])(unittest.TestResult())
"""


def test_the_tests_own_runs_are_not_counted_and_their_sitecustomize_is_loaded(run):
    files = {"src/sitecustomize.py": "IS_THEIRS = True", "tests/test_it.py": NESTING}
    assert outcomes(run(files, "pytest --disable-plugin-autoload")) == {"test_outer": "passed"}


def test_a_runner_that_ends_early_under_a_wrapper_has_failed(run):
    results = run(CALC | {"src/calc.py": "import os\ndef double(n): os._exit(0)"}, f"{UNITTEST}; true")
    assert [test.name for test in results.load_errors] == ["(running the tests)"]


SITE = {
    "site/manage.py": (
        "import os, sys\nfrom django.core.management import execute_from_command_line\n"
        "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')\nexecute_from_command_line(sys.argv)\n"
    ),
    "site/settings.py": "SECRET_KEY = 'x'\nINSTALLED_APPS = ['calc']\n",
    "site/calc/__init__.py": "def double(n): return n +\n",
    "site/calc/tests.py": ONE_OF_TWO.replace(
        "import unittest", "from django import test as unittest"
    ).replace("TestCase", "SimpleTestCase"),
}


def test_a_django_site_is_scored_test_by_test_once_it_loads(root, open_project):
    task = drafts(root, SITE)[0]
    assert task.test == "cd site && python manage.py test"
    suite = open_project(task.model_copy(update={"test": f"{task.test} --failfast"})).suite
    assert "SyntaxError" in suite.run_untouched().results.load_errors[0].message
    results = suite.run(edits({"site/calc/__init__.py": CALC["src/calc.py"]})).results
    assert (tally(results), failures(results)) == (
        (1, 2),
        {"calc.tests.Test::test_a_three": "AssertionError: 5 != 6"},
    )


APP = {"app/models.py": "", "tests/test_app.py": "from django.test import TestCase", "tests/conf.py": ""}


@pytest.mark.parametrize(
    ("files", "test"),
    [
        (
            {"tox.ini": "commands = coverage run -m django test --settings=tests.conf {posargs:tests}"},
            "python -m django test --settings=tests.conf tests",
        ),
        (
            {"tox.ini": "setenv =\n  DJANGO_SETTINGS_MODULE = tests.conf\ncommands = pytest"},
            "python -m pytest --junitxml={junit}",
        ),
        (
            {"justfile": "up:\n  x --settings=app.models\ntest:\n  pytest --ds tests.conf"},
            "python -m pytest --junitxml={junit}",
        ),
        (
            {"runtests.py": "environ['DJANGO_SETTINGS_MODULE'] = 'tests.conf'", "example/manage.py": ""},
            "python runtests.py",
        ),
    ],
)
def test_a_django_app_is_started_as_it_says(root, files, test):
    found = drafts(root, APP | files)
    assert (found[0].test, found[0].env) == (test, {"DJANGO_SETTINGS_MODULE": "tests.conf"})
    assert not any("unittest" in task.test or "manage" in task.test for task in found)


def test_wrappers_come_first_and_their_environments_outlast_them(root, tmp_path, monkeypatch):
    outside = write_files(tmp_path / "environment", {"pyvenv.cfg": ""})
    tools = write_files(tmp_path / "tools", {"poetry": f"#!/bin/sh\necho {outside}", "tox": ""})
    for tool in tools.iterdir():
        tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}:{os.environ['PATH']}")
    files = {"Makefile": "test: unit\n\nunit:\n\t$(PYTEST)", "poetry.lock": "", "tox.ini": "[testenv]"}
    files |= {"tests/test_it.py": "", ".tox/py312/pyvenv.cfg": "", ".tox/pylint/pyvenv.cfg": ""}
    assert [
        (task.test.split()[0], task.env.get("VIRTUAL_ENV", task.link)) for task in drafts(root, files)
    ] == [
        ("make", str(outside)),
        ("tox", [".tox/py312"]),
        ("poetry", str(outside)),
        ("python", str(outside)),
        ("python", [".tox/py312"]),
    ]


def test_uv_runs_the_tests_in_a_copy_with_no_network(root, open_project):
    manifest = '[project]\nname = "calc"\nversion = "1"\ndependencies = ["not-installed"]'
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    task = drafts(root, CALC | {"pyproject.toml": manifest, "uv.lock": ""})[1]
    assert task.test == f"uv run {UNITTEST}"
    assert tally(open_project(task).suite.run({}).results) == (1, 2)


@pytest.mark.parametrize(
    ("said", "cure"),
    [
        ("Requested setting DEBUG, but settings are not configured.", "Name the settings"),
        ("in check_apps_ready\nAppRegistryNotReady: Apps aren't loaded yet.", "Start the tests through"),
        ("in populate\nAppRegistryNotReady: Apps aren't loaded yet.", ""),
        ("ImproperlyConfigured: Error loading psycopg2 or psycopg module", "Install the database's"),
        ("fixture 'mocker' not found", "Install the pytest plug-in"),
        ("fixture 'basket' not found", ""),
        ("pytest: error: unrecognized arguments: --cov\n  inifile: tox.ini", "Install the pytest plug-in"),
        ("shop: error: unrecognized arguments: --new", ""),
        ("PytestConfigWarning: Unknown config option: timeout", ""),
        ("sh: 1: cmake: not found", "Install CMake"),
        ("CMake Error at Find.cmake:230 (message):\n  Could NOT find ZLIB", "Install that library"),
    ],
)
def test_only_what_no_edit_would_mend_has_a_cure(said, cure):
    found = cure_for_lack(said, "")
    assert found.startswith(cure) if cure else not found


LISTS = """cmake_minimum_required(VERSION 3.21)
project(calc C)
option(CALC_BUILD_TESTS "" OFF)
enable_testing()
if(CALC_BUILD_TESTS)
  add_executable(check tests/check.c calc.c)
  add_test(two check 2)
  add_test(three check 3)
endif()
"""
C_FILES = {
    "CMakeLists.txt": LISTS,
    "calc.c": "int twice(int n) { return n + 2; }\n",
    "tests/check.c": "int twice(int);\nint main(int c, char **v) "
    "{ int n = *v[1] - 48; return twice(n) != 2 * n; }",
    "tests/generate.py": "",
    "third_party/tool/test_tool.py": "def test_it(): pass",
}


def test_ctest_never_scores_an_earlier_build(root, open_project):
    (task,) = drafts(root, C_FILES)
    suite = open_project(task).suite
    assert outcomes(suite.run(edits({"calc.c": "int twice(int n) { return 2 * n; }"})).results) == {
        "two": "passed",
        "three": "passed",
    }
    (built := suite.copy.root / ".flyorch-build/mark").touch()
    assert tally(suite.run(edits({"calc.c": "int twice("})).results) == (0, 1)
    assert tally(suite.run({}).results) == (1, 2)
    assert built.exists()
    unbuilt = edits({"CMakeLists.txt": LISTS.replace("add_executable", "# add_executable")})
    assert tally(suite.run(unbuilt).results) == (0, 2)
