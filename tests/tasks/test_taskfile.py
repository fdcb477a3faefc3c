import unicodedata

import pytest

from flyorch.errors import FlyorchError
from flyorch.tasks.rules import Editable
from flyorch.tasks.taskfile import read_task_file
from tests.support.projects import python_project, write_files

TASK = '''name = "dätes"
workspace = "mön projet"
editable = ["src/**/*.py"]
test = "pytest --junitxml={junit}"
goal = """Two
lines."""

[instructions]
fix = "Mend it."
'''


def read(tmp_path, content):
    return read_task_file(write_files(tmp_path, {"task.toml": content}) / "task.toml")


@pytest.mark.parametrize(
    "content",
    [
        TASK.encode("utf-8-sig"),
        TASK.encode("utf-16"),
        TASK.encode("cp1252"),
        TASK.replace("\n", "\r\n"),
        TASK.replace("\n", "\r"),
        TASK.replace('["src/**/*.py"]', r"'.\src\**\*.py'"),
        "format = 1\ntimeout = 30\n" + TASK.replace('"mön projet"', '"./mön projet/"'),
    ],
    ids=["BOM", "UTF-16", "Windows-1252", "CRLF", "CR", "Windows path", "defaults spelled out"],
)
def test_another_spelling_gives_the_same_task(tmp_path, content):
    task = read(tmp_path, content)
    assert task == read(tmp_path, TASK)
    assert (task.workspace, task.goal) == (str(tmp_path / "mön projet"), "Two\nlines.")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (TASK.replace("editable", "editible"), "unknown key, `editible`. Did you mean `editable`"),
        (TASK + 'repair = "x"', "`instructions.repair`"),
        (TASK + "timeout = 5", "Move it above"),
        (TASK.replace("test =", "#"), "has no `test`"),
        (TASK.replace("{junit}", "{JUnit}"), "has {JUnit}, which is not filled in"),
        (TASK.replace("mön projet", "~code/app"), "there is no user code.*write ~/code/app"),
        ("rules = 1\n" + TASK, "unknown key, `rules`"),
        (TASK.replace("src/**", "../**"), "`editable`.*inside the workspace"),
        (TASK.replace("src/**", "[z-a]"), "not a valid pattern"),
        ("timeout = 0\n" + TASK, "`timeout`"),
        ("format = 2\n" + TASK, "format 2"),
        (TASK.replace('"dätes"', "\u201cdates\u201d"), "not valid TOML.*line 1"),
        ("#" * 300_000, "too big"),
    ],
    ids=lambda value: value if len(value) < 60 else "",
)
def test_a_bad_file_gets_a_message_that_names_the_problem(tmp_path, content, words):
    with pytest.raises(FlyorchError, match=words):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"editable": ["src", "lib/*.py"]}, r"'lib/\*\.py' matches no file"),
        ({"editable": ["secret.env"]}, "ignored files and untracked secrets are left out"),
        ({"editable": ["tests/*.py"]}, "matches only tests"),
        ({"workspace": "absent"}, "absent is not a folder"),
    ],
)
def test_a_task_that_does_not_fit_its_project_is_refused(root, open_project, keys, words):
    with pytest.raises(FlyorchError, match=words):
        open_project(python_project(root, **keys))


@pytest.mark.parametrize(
    ("patterns", "path", "allowed"),
    [
        (["src/**/*.py"], "src/a.py", True),
        (["src/**/*.py"], "src/a/b/c.py", True),
        (["src/**/*.py"], "other/src/a.py", False),
        (["*.py"], "sub/a.py", False),
        (["src", "!src/generated"], "src/generated/a.py", False),
        (["**/*.py"], "pkg/tests/helper.py", False),
        (["pkg/tests/helper.py"], "pkg/tests/helper.py", True),
        (["pages/[id].js"], "pages/[id].js", True),
        (["é/*.py"], unicodedata.normalize("NFD", "é/a.py"), True),
    ],
)
def test_patterns(patterns, path, allowed):
    assert Editable(patterns).allows(path) == allowed
