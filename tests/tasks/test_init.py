"""What `init` drafts, and how it and `doctor` make a copy agree with the project."""

import json
import tomllib

import pytest

from flyorch.errors import FlyorchError
from flyorch.tasks.detect import as_toml, draft_tasks
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import read_task_file, write_links
from tests.support.projects import MENDED, SOURCE, python_project, write_files, write_task
from tests.support.running import contents


def drafts(root, files):
    return draft_tasks(write_files(root, files if isinstance(files, dict) else dict.fromkeys(files, "")))


def test_a_draft_leaves_everything_editable(root):
    (task,) = drafts(root, ["app.py", "setup.py", "pkg/a.py", "docs/conf.py", "test_app.py"])
    assert (task.editable, task.link, task.env) == ([], [], {})


def test_a_draft_has_the_checks_that_are_set_up_and_installed(root):
    files = dict.fromkeys(["a.py", "test_a.py", ".venv/pyvenv.cfg", ".venv/bin/ruff", ".venv/bin/mypy"], "")
    files["pyproject.toml"] = '[tool.ruff]\nfix = true\n[tool.mypy]\nstrict = true\nfiles = ["a.py"]\n'
    task = drafts(root, files)[0]
    assert task.checks == {"ruff": "ruff check --no-fix .", "mypy": "mypy"}
    assert read_task_file(write_files(root, {"t.toml": as_toml(task, ".")}) / "t.toml") == task


@pytest.mark.parametrize(
    ("scripts", "checks"),
    [
        ({"lint": "node style.js", "typecheck": "tsc", "pretest": "npm run lint"}, ["typecheck"]),
        ({"lint": "run-s lint:*", "lint:js": "node style.js --fix"}, []),
        ({"lint": "no-such-linter ."}, []),
    ],
)
def test_a_script_is_no_check_if_the_tests_run_it_or_it_rewrites_files_or_cannot_run(root, scripts, checks):
    files = dict.fromkeys(["a.js", "test/a.js", "node_modules/a"], "")
    manifest = json.dumps({"scripts": {"test": "node --test", **scripts}})
    assert list(drafts(root, files | {"package.json": manifest})[0].checks) == checks


def test_a_project_with_no_tests_is_told_so(root):
    with pytest.raises(FlyorchError, match="Found no tests"):
        drafts(root, ["main.go"])


@pytest.mark.parametrize(
    ("files", "test"),
    [
        (["go.mod", "a.go", "a_test.go", "vendor/x/b.go"], "go test -json -count=1 ./..."),
        (
            {"go.work": "use (\n\t./a\n)\nuse ./b", "a/a.go": ""},
            "go test -json -count=1 ./a/... ./b/...",
        ),
        (["Cargo.toml", "crates/a/src/lib.rs"], "cargo test --workspace --no-fail-fast"),
        (["pom.xml", "mvnw", "src/main/A.java"], "./mvnw --batch-mode --fail-at-end test"),
        (
            ["build.gradle.kts", "src/main/A.kt"],
            "gradle --no-daemon --console=plain --continue cleanTest test",
        ),
        ({"Makefile": "check: all", "a.c": ""}, "make check"),
    ],
)
def test_other_languages(root, files, test):
    assert drafts(root, files)[0].test == test


def test_a_python_workspace_and_its_task_file(root):
    files = ["packages/a/pyproject.toml", "packages/a/src/a/x.py", "packages/b/setup.py", "packages/b/b/y.py"]
    (task,) = drafts(root, [*files, "packages/a/tests/test_x.py"])
    assert task.env == {"PYTHONPATH": "{workspace}/packages/a/src:{workspace}/packages/b"}
    task = task.model_copy(update={"test": 'a "b" \\\nc'})
    assert read_task_file(write_files(root, {"t.toml": as_toml(task, ".")}) / "t.toml") == task


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_adding_links_keeps_the_rest_of_a_task_file(tmp_path, encoding):
    text = 'editable = "a"  # mine\r\ntest = "é"\r\n\r\n[env]\r\nA = "1"\r\n'
    (path := tmp_path / "t.toml").write_bytes(text.encode(encoding))
    write_links(path, ["b"])
    assert path.read_bytes().decode(encoding).replace('link = ["b"]\r\n', "") == text
    assert read_task_file(path).link == ["b"]


def test_a_task_file_in_ascii_takes_a_link_in_utf_8(tmp_path):
    (path := tmp_path / "t.toml").write_text('editable = "a"\ntest = "b"\n' + "# A comment.\n" * 2000)
    write_links(path, ["é", "数"])
    assert '["é", "数"]' in path.read_text("utf-8")


# As with a C extension and a generated version, which the tests need, among files that they do not.
BUILT = {
    ".gitignore": "_speedups.py\n_version.py\n*.log\nbuild/\n",
    "src/dates/__init__.py": "from ._version import version\n",
    "src/dates/_version.py": "version = 1\n",
    "src/dates/_speedups.py": "works = False\n",
    "build/lib/old.py": "",
    "debug.log": "",
    "tests/test_fast.py": "import pytest\ndef test_it(): assert pytest.importorskip('dates._speedups').works",
    SOURCE: MENDED,
}
NEEDED = ["src/dates/_speedups.py", "src/dates/_version.py"]


def task_check(flyorch, root):
    return flyorch("doctor", "--json", cwd=root).json["checks"][-1]


def test_init_links_the_ignored_files_that_the_tests_need(flyorch, root):
    python_project(root, BUILT).unlink()
    (root / "secret.env").unlink()
    before = contents(root)
    result = flyorch("init", root, "--json", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1").expect(0).json
    assert (result["passed"], result["total"], result["warnings"]) == (3, 4, [])
    written = contents(root)
    task = tomllib.loads(written.pop("flyorch.toml").decode())
    assert (task["link"], task["sandbox"], written) == (NEEDED, True, before)


def test_a_run_refuses_a_copy_that_skips_for_want_of_a_built_file_and_doctor_links_it(
    flyorch, root, open_project
):
    task = python_project(root, BUILT, link=NEEDED[1:])
    with pytest.raises(
        CannotScore, match=r"lacks the ignored src/dates/_speedups\.py\. Run `flyorch doctor`"
    ):
        open_project(task).proven_baseline()
    check = task_check(flyorch, root)
    assert check["status"] == "ok"
    assert "3 of 4 tests pass (1 skipped)" in check["message"]
    assert sorted(read_task_file(task).link) == NEEDED


def test_a_difference_that_no_ignored_file_explains_fails_doctor(flyorch, root, tmp_path):
    write_files(tmp_path, {"beside.txt": ""})
    python_project(root, {"tests/test_beside.py": "def test_beside(): open('../beside.txt').close()"})
    assert (
        f"The tests miss {tmp_path}/beside.txt, outside the project" in task_check(flyorch, root)["message"]
    )
    write_task(root, sandbox=False)
    check = task_check(flyorch, root)
    assert check["status"] == "failed"
    assert "tests.test_beside::test_beside (passed in the project, failed in the copy)" in check["message"]


def test_init_falls_back_on_the_next_draft_and_says_why_none_works(flyorch, root):
    files = {
        "package.json": '{"scripts": {"test": "no-such-linter && node --test"}}',
        "a.js": "",
        "test/a.js": "",
    }
    assert flyorch("init", write_files(root / "a", files), "--json").expect(0).json["total"] == 1
    assert read_task_file(root / "a/flyorch.toml").test.startswith("node --test")
    write_files(root / "b", files | {"package.json": '{"scripts": {"test": "vitest"}}'})
    (warning,) = flyorch("init", root / "b", "--json").expect(0).json["warnings"]
    assert "vitest: not found\nInstall the project's dependencies" in warning


def test_ignored_files_of_one_name_are_linked_together_but_for_those_that_may_hold_secrets(flyorch, root):
    messages = {f"locale/{language}/dates.mo": "" for language in ("de", "fr", "it")}
    test = "from pathlib import Path\ndef test_it(): Path('locale/de/dates.mo').stat(), Path('a/.env').stat()"
    files = {".gitignore": "*.mo\n*.env\n", "a/.env": "", "b/.env": "", "tests/test_files.py": test}
    tracked = {path.rpartition("/")[0] + "/kept": "" for path in ("a/.env", "b/.env", *messages)}
    python_project(root, files | messages | tracked).unlink()
    flyorch("init", root, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1").expect(0)
    assert sorted(read_task_file(root / "flyorch.toml").link) == ["a/.env", *messages]
