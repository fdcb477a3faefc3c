"""Small projects with a bug, as a user would bring them."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import tomlkit

from flyorch.tasks.files import File

PYTEST = "python -m pytest --disable-plugin-autoload --junitxml={junit}"
NODE = "node --test --test-reporter=junit --test-reporter-destination={junit}"
BUGGY = "def is_leap(year):\n    return year % 4 == 0 and (year % 100 == 0 or year % 400 == 0)\n"
MENDED = BUGGY.replace("100 ==", "100 !=")
SOURCE = "src/dates/leap.py"
MENDS = {"write": {SOURCE: MENDED}}
PYTHON_FILES = {
    ".gitignore": ".venv/\n*.egg-info/\n*.log\nsecret.env\n",
    "secret.env": "TOKEN=1",
    "README.md": "# dates\n",
    "pyproject.toml": '[project]\nname = "dates"\nversion = "1"\n',
    "src/dates/__init__.py": "",
    SOURCE: BUGGY,
    "tests/test_leap.py": (
        "import pytest\nfrom dates.leap import is_leap\n\n"
        "def test_plain():\n    assert not is_leap(2023)\n\n"
        "def test_fourth():\n    assert is_leap(2024)\n\n"
        "def test_century():\n    assert not is_leap(1900)\n\n"
        "@pytest.mark.skip\ndef test_never():\n    assert False\n"
    ),
}
NODE_FILES = {
    ".gitignore": "node_modules/\n",
    "package.json": '{"scripts": {"test": "node --test"}}',
    "node_modules/two/index.js": "module.exports = 2;\n",
    "lib/double.js": "module.exports = (n) => n + require('two');\n",
    "test/double.test.js": (
        "const { test, describe } = require('node:test');\nconst assert = require('node:assert');\n"
        "const double = require('../lib/double.js');\n"
        "test('two', () => assert.equal(double(2), 4));\n"
        "describe('others', () => { test('three', () => assert.equal(double(3), 6)); });\n"
    ),
}


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def write_task(root, **keys):
    task = {
        "name": "dates",
        "editable": ["src/**/*.py"],
        "test": PYTEST,
        "env": {"PYTHONPATH": "src"},
        "timeout": 120,
    }
    (root / "flyorch.toml").write_text(tomlkit.dumps(task | keys))
    return root / "flyorch.toml"


def python_project(root, files=(), **keys):
    return write_task(write_files(root, PYTHON_FILES | dict(files)), **keys)


def install_editable(root, environment):
    """A real `pip install -e`, offline: the new environment borrows pip, setuptools and pytest from ours."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    # Our own plug-ins come along, and pytest would take a second to load them at each start.
    without_plug_ins = "import os; os.environ['PYTEST_DISABLE_PLUGIN_AUTOLOAD'] = '1'"
    (packages / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\n{without_plug_ins}\n")
    install = ["-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--editable", root]
    subprocess.run([environment / "bin/python", *install], check=True)


def git(root, *arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false")
    return subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True).stdout


# For tests that need a user's task many times, and are not about its test runner, which is slow to start.
SHELL_TEST = f"""if grep -q '100 !=' {SOURCE}; then result=''; else result='<failure/>'; fi
grep -q 'def is_leap' {SOURCE} && ! grep -q 'raise' {SOURCE} || exit 1
echo "<testsuite><testcase name='a'/><testcase name='b'>$result</testcase></testsuite>" > {{junit}}
"""


def install_runner(root, name):
    """The real Jest, Vitest or Mocha, through links, as copying it for each test would be slow."""
    installed = Path(__file__).parents[2] / ".tools/runners/node_modules"
    (root / "node_modules/.bin").mkdir(parents=True, exist_ok=True)
    (root / "node_modules" / name).symlink_to((installed / name).resolve(strict=True))
    (root / "node_modules/.bin" / name).symlink_to((installed / ".bin" / name).resolve(strict=True))
    return root


def edits(files):
    return {path: None if text is None else File(text.encode()) for path, text in files.items()}


def tally(results):
    return results.passed, results.total


def failures(results):
    return {test.name: test.message for test in results.failing}


FLAGS = "src/flags.py"
FLAG_NAMES = ("one", "two", "three", "four")
FLAG_TEST = f"""for name in {" ".join(FLAG_NAMES)}; do
  result="<failure message='$name is off $(sed -n 's/^#//p' {FLAGS})'/>"
  grep -q "^$name = 1" {FLAGS} && result=
  echo "<testcase classname='tests.flags' name='test_$name'>$result</testcase>"
done | (echo '<testsuite>'; cat; echo '</testsuite>') > {{junit}}
"""


def flags_on(*names):
    return "".join(f"{name} = 1\n" for name in names)


def turning_on(*names, **more):
    """A turn of the fake agent."""
    return {"write": {FLAGS: flags_on(*names)}, **more}


def flag_project(root, files=(), **keys):
    """Four quick tests, each of which passes if its line is in the source. At first only `one` is."""
    usual = {FLAGS: flags_on("one"), "HISTORY.rst": "Nothing yet.\n", "tests/test_flags.py": "assert True\n"}
    keys = {"name": "flags", "test": FLAG_TEST, "conditions": ["always-fix"], **keys}
    return write_task(write_files(root, usual | dict(files)), **keys)
