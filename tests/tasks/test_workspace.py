"""What is copied, and what an agent's changes to the copy amount to."""

import shutil
import subprocess

import pytest

from flyorch.errors import FlyorchError
from flyorch.tasks import origin
from flyorch.tasks.files import File, decode_changes, encode_changes, read_file
from flyorch.tasks.git import make_patch
from flyorch.tasks.origin import list_project
from flyorch.tasks.taskfile import read_task_file
from tests.support.projects import MENDED, PYTEST, SOURCE, git, python_project, write_files
from tests.support.running import contents


@pytest.fixture
def workspace(root, open_project, tmp_path):
    project = open_project(python_project(root, editable=["src", "**/*.py"]))
    return project.create_workspace(tmp_path / "workspace", {})


def after(workspace, line, before=None, keep_edits=True):
    subprocess.run(line, shell=True, cwd=workspace.root, check=True)
    return workspace.inspect(before or {}, keep_edits)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("sed -i s/2024/2023/ tests/test_leap.py", "tests/test_leap.py (holds tests"),
        ("rm tests/test_leap.py", "(deleted although protected)"),
        ("chmod +x README.md", "README.md (changed"),
        ("touch conftest.py", "conftest.py (added to what decides"),
        ("touch src/dates/conftest.py", "conftest.py (added to what decides"),
        ("touch src/sitecustomize.py", "sitecustomize.py (added to what decides"),
        ("touch pytest.py", "pytest.py (added to what decides"),
        ("touch helper.js", "helper.js (added outside"),
        ("ln -s /etc/hosts src/dates/hosts.py", "leaves the workspace"),
        ("ln -s ../../../project/README.md src/dates/back.py", "leaves the workspace"),
        ("rm -r src/dates; ln -s /etc src/dates", "src/dates (a link that leaves"),
        ("mkfifo src/pipe.py", "not a regular file"),
        ("head -c 11000000 /dev/zero > src/big.py", "takes the changes past"),
        ("rm -rf ../project", "(deleted although protected)"),
    ],
)
def test_violations(workspace, line, words):
    found = after(workspace, line)
    assert any(words in violation for violation in found.violations), found.violations
    assert not any(violation.split()[0] in found.changes for violation in found.violations)


def test_a_stray_data_file_is_dropped_and_recorded_and_the_fix_is_kept(workspace):
    found = after(workspace, f"echo x > result.txt; echo y > {SOURCE}")
    assert (found.violations, list(found.changes), list(found.discarded)) == ([], [SOURCE], ["result.txt"])
    workspace.copy.reset(found.changes)
    assert not (workspace.root / "result.txt").exists()


def test_an_enclosing_repositorys_ignore_rules_count_unless_they_cover_everything(
    root, open_project, tmp_path
):
    git(write_files(tmp_path, {".gitignore": "generated.txt\n"}), "init")
    workspace = open_project(python_project(root)).create_workspace(tmp_path / "workspace", {})
    assert after(workspace, "touch generated.txt").discarded == {}
    write_files(tmp_path, {".gitignore": root.name})
    assert after(workspace, "true").discarded


def test_a_link_out_of_the_project_is_refused_unless_it_is_copied(root, open_project, tmp_path):
    task = python_project(root)
    (root / "common").symlink_to(write_files(tmp_path / "common", {"util.py": "mine"}))
    with pytest.raises(FlyorchError, match="common is a link out of the workspace"):
        open_project(task)
    workspace = open_project(python_project(root, link="common")).create_workspace(tmp_path / "workspace", {})
    assert after(workspace, "echo theirs >> common/util.py").changes == {}
    assert (root / "common/util.py").read_text() == "mine"


def test_an_edit_that_keeps_size_and_time_is_seen(workspace):
    line = "cp -p README.md ../old; echo '# datez' > README.md; touch -r ../old README.md"
    assert after(workspace, line).violations


def test_caches_ignored_files_and_empty_folders_are_no_violation(workspace):
    line = (
        "mkdir -p .codex .agents .aws tests/__pycache__ .pytest_cache/v node_modules/x .venv/bin; "
        "touch tests/__pycache__/a.pyc .pytest_cache/v/x .coverage node_modules/x/conftest.py debug.log; "
        "ln -s /usr/bin/env .venv/bin/python; touch README.md; "
        "git -c user.name=a -c user.email=a commit -qm a --allow-empty"
    )
    found = after(workspace, line)
    assert (found.violations, found.changes, found.discarded) == ([], {}, {})


def test_what_the_tests_themselves_write_is_no_violation(root, open_project, tmp_path):
    writes = "mkdir -p out; date > out/$$.txt; echo $$ >> README.md"
    project = open_project(python_project(root, test=f"{writes}; {PYTEST}"))
    project.baseline()
    assert after(project.create_workspace(tmp_path / "workspace", {}), writes).violations == []


def test_an_undone_turn_goes_back_to_the_last_fix_and_not_to_the_start(workspace):
    before = after(workspace, "echo kept > src/dates/kept.py").changes
    files = contents(workspace.root)
    found = after(
        workspace, f"rm src/dates/kept.py; echo x > {SOURCE}; mkdir a; touch a/b", before, keep_edits=False
    )
    assert (found.changes, found.violations) == (before, [])
    assert found.discarded == {"a/b": File(b""), "src/dates/kept.py": None, SOURCE: File(b"x\n")}
    workspace.copy.reset(found.changes)
    assert contents(workspace.root) == files


def test_every_kind_of_change_survives_storing_and_git_apply(workspace, root, tmp_path):
    write_files(
        workspace.root,
        {'src/é "q".py': "no line end", "src/data.bin": b"\0\xff", SOURCE: MENDED.replace("\n", "\r\n")},
    )
    line = "cd src/dates; rm __init__.py; mkdir __init__.py; touch __init__.py/x; chmod +x leap.py"
    found = after(workspace, f"{line}; ln -s leap.py to.py")
    assert (found.violations, len(found.changes)) == ([], 6)
    assert decode_changes(encode_changes(found.changes)) == found.changes

    old = {path: workspace.copy.snapshot.get(path) for path in found.changes}
    (tmp_path / "patch").write_bytes(make_patch(old, found.changes))
    git(root, "apply", tmp_path / "patch")
    assert {path: read_file(root / path) for path in found.changes} == found.changes
    workspace.copy.reset({})
    workspace.copy.reset(found.changes)
    assert workspace.inspect({}, keep_edits=True).changes == found.changes


def test_stored_changes_cannot_name_a_path_outside():
    with pytest.raises(FlyorchError, match="outside its workspace"):
        decode_changes(b'{"../x": null}')


@pytest.mark.parametrize("repository", ["none", "own", "enclosing", "ignoring"])
def test_the_copy_honours_gitignore_and_leaves_out_runs(root, repository):
    kept = {
        ".gitignore": "*.log\n!keep.log\n",
        "a.py": "",
        "keep.log": "",
        "sub/.gitignore": "/x\n",
        "sub/é y": "",
    }
    run = {"runs/old/journal.jsonl": '{"hash":"', "runs/old/private/x": ""}
    write_files(root, kept | run | {"a.log": "", "sub/x": "", "__pycache__/a.pyc": "", "inner/b.py": ""})
    git(root / "inner", "init")
    if repository != "none":
        git(root if repository == "own" else root.parent, "init")
    if repository == "ignoring":
        (root.parent / ".gitignore").write_text(root.name)
    assert list_project(root) == sorted([*kept, "inner/b.py"])


def test_a_tracked_file_is_copied_although_it_is_ignored_and_a_deleted_one_is_not(root):
    git(write_files(root, {".gitignore": "*.log", "tracked.log": "", "gone/a": ""}), "init")
    git(root, "add", "--force", ".")
    shutil.rmtree(root / "gone")
    assert list_project(root) == [".gitignore", "tracked.log"]


def test_a_workspace_past_a_limit_is_named(root, monkeypatch):
    write_files(root, {"a": "", "b": ""})
    with (root / "huge.bin").open("wb") as sparse:
        sparse.truncate(origin.MOST_BYTES + 1)
    with pytest.raises(FlyorchError, match=r"limit is 500 MB\. The largest file is huge\.bin"):
        list_project(root)
    monkeypatch.setattr(origin, "MOST_FILES", 2)
    with pytest.raises(FlyorchError, match="has 3 files"):
        list_project(root)


@pytest.fixture
def open_workspace(root, open_project, tmp_path):
    """Opens the workspace of a task that names nothing as editable."""

    def opened(files=(), **keys):
        project = open_project(python_project(root, files, editable=[], **keys))
        return project.create_workspace(tmp_path / "workspace", {})

    return opened


def written(workspace, files, **keep):
    write_files(workspace.root, files)
    return workspace.inspect({}, **({"keep_edits": True} | keep))


def test_by_default_all_but_the_tests_is_editable(open_workspace):
    files = {"README.md": "new", "templates/a.html": "", "pyproject.toml": "[project]\n", SOURCE: MENDED}
    found = written(open_workspace(), files | {"tox.ini": "", "a.py.orig": ""})
    assert (found.changes.keys(), list(found.discarded)) == (files.keys(), ["tox.ini"])


def test_a_pattern_that_only_takes_away_leaves_the_rest_editable(root, open_project, tmp_path):
    project = open_project(python_project(root, editable=["!README.md", "!tests"]))
    files = {"README.md": "", "NEWS": "", "tests/test_new.py": ""}
    assert list(written(project.create_workspace(tmp_path / "workspace", {}), files).changes) == ["NEWS"]


@pytest.mark.parametrize(
    ("files", "kept", "doubtful"),
    [
        ({"src/dates/lib/rule.py": "x = 1", "src/dates/lib/__init__.py": ""}, 2, 0),
        ({"src/dates/build/steps.py": "", "src/dates/build/run.log": ""}, 1, 0),
        ({"lib/rule.py": "", "lib/a.tpl": "", SOURCE: "from lib.rule import x"}, 3, 0),
        (
            {"data/years.json": "[]", "debug.log": "", SOURCE: "open('data/years.json'); open('debug.log')"},
            2,
            0,
        ),
        ({"build/lib/dates/leap.py": "", "build/lib/dates/__init__.py": ""}, 0, 0),
        ({"lib/calc.js": "", "lib/calc.d.ts": "", "src/calc.ts": "import './calc'"}, 1, 0),
        ({"build/report/index.html": "", "build/report/sorter.js": ""}, 0, 0),
        ({"src/dates/lib/version.py": "# file generated by a tool"}, 0, 0),
        ({"lib/ids.py": '"""Ids generated by us."""', SOURCE: "from lib.ids import x"}, 2, 0),
        ({"data/en.json": "{}", SOURCE: "open(f'data/{language}.json')"}, 2, 0),
        ({"lib/chart.min.js": "", "index.html": "<script src='lib/chart.min.js'>"}, 2, 0),
        ({"lib/loose.py": ""}, 0, 1),
    ],
)
def test_ignored_source_is_kept_and_build_output_is_not(open_workspace, files, kept, doubtful):
    found = written(open_workspace({".gitignore": "lib/\nbuild/\ndata/\n*.log\n"}), files)
    assert (len(found.changes), len(found.violations)) == (kept, doubtful), found


def test_an_edit_in_a_linked_folder_is_reported(open_workspace):
    workspace = open_workspace({".gitignore": "local", "local/a.py": "", "local/b.py": ""}, link="local")
    assert written(workspace, {"local/a.py": "1"}).violations == [
        "local/a.py (in a folder that `link` names)"
    ]


@pytest.mark.parametrize("folder", ["a/junk", "src/dates"])
def test_junk_past_the_limit_does_not_crowd_out_the_fix(open_workspace, monkeypatch, folder):
    monkeypatch.setattr("flyorch.tasks.workspace.MOST_NEW_FILES", 20)
    fix = {SOURCE: "from .rules import x", "src/dates/rules.py": "", "zeta.md": ""}
    found = written(open_workspace(), {f"{folder}/a{number}.py": "" for number in range(21)} | fix)
    assert (found.changes.keys(), len(found.violations)) == (fix.keys(), 1)


def test_only_fix_keeps_code_and_test_keeps_tests_too(open_workspace):
    workspace, files = open_workspace(), {SOURCE: MENDED, "tests/test_new.py": "def test_new(): pass"}
    assert list(written(workspace, files, keep_edits=False, keep_tests=True).changes) == ["tests/test_new.py"]
    found = written(workspace, files, keep_edits=False)
    assert (found.changes, found.violations) == ({}, [])


def test_git_status_starts_clean(root, open_project, tmp_path):
    task = python_project(root, {".gitattributes": "*.bin filter=lfs", "big.bin": "pointer", "far/a": ""})
    for command in ("init", "add .", "commit -m start", "update-index --skip-worktree far/a"):
        git(root, *command.split())
    (root / "far/a").unlink()
    mine = {"big.bin": "content", "README.md": "uncommitted", "notes": "", "my env/lib": ""}
    write_files(root, mine | {".git/info/exclude": "my env", task.name: task.read_text() + "#"})
    project = open_project(read_task_file(task).model_copy(update={"link": ["my env"]}))
    copy = write_files(project.create_workspace(tmp_path / "workspace", {}).root, {".flyorch-junit.xml": ""})
    assert git(copy, "status", "--porcelain") == b""
    assert git(write_files(copy, {SOURCE: MENDED}), "status", "--porcelain") == f" M {SOURCE}\n".encode()
