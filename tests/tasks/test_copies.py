"""A copy behaves as the project does: its Git history and its environment."""

from contextlib import closing

import pytest

from flyorch.errors import FlyorchError, Stopped
from flyorch.tasks import workspace
from flyorch.tasks.project import project_snapshot
from flyorch.tasks.suite import Suite
from flyorch.tasks.taskfile import read_task_file
from tests.support.projects import edits, git, python_project, write_files, write_task
from tests.support.running import contents


def output_of(project, changes=()):
    run = project.suite.run(edits(dict(changes)))
    assert run.ended.succeeded, run.output
    return run.output


def shell_task(root, test, **keys):
    return write_task(
        write_files(root, {"code.sh": "", ".gitignore": "node_modules"}),
        editable="code.sh",
        test=test,
        **keys,
    )


def with_past(top):
    git(top, "init", "--initial-branch", "trunk")
    git(write_files(top, {"elsewhere.txt": ""}), "add", ".")
    git(top, "commit", "-m", "first")
    git(top, "tag", "--annotate", "v1.2", "-m", "release")
    git(top, "commit", "--allow-empty", "-m", "second")


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize("folder", ["", "packages/inner"])
def test_git_tells_the_tests_what_it_tells_the_user(root, open_project, folder, sandbox):
    questions = "git log --format=%s; git describe --dirty; git branch; git ls-files; git show v1.2:./code.sh"
    task = shell_task(
        root / folder,
        f'{questions}; git rev-parse --show-prefix; basename "$PWD"; git tag made',
        sandbox=sandbox,
    )
    with_past(root)
    git(write_files(root / folder, {"staged.txt": "", "untracked.txt": ""}), "add", "staged.txt")
    before = contents(root)
    project = open_project(task)
    told = output_of(project)
    assert told.startswith("second\nfirst\nv1.2-1-g")
    assert output_of(project) == told  # the tag that the first run made is gone
    assert project.suite.run_in_project().output == told
    assert contents(root) == before


def test_an_agents_git_diff_shows_only_its_own_edits(root, open_project, tmp_path):
    task = shell_task(root, "true")
    with_past(root)
    write_files(root, {"elsewhere.txt": "uncommitted"})
    copy = write_files(
        open_project(task).create_workspace(tmp_path / "workspace", {}).root, {"code.sh": "edit"}
    )
    assert git(copy, "diff", "--name-only") == b"code.sh\n"


def test_a_hooks_variables_do_not_turn_the_tests_on_the_users_repository(root, open_project, monkeypatch):
    task = shell_task(root, "git tag made && git tag")
    with_past(root)
    with monkeypatch.context() as hook:
        hook.setenv("GIT_DIR", str(root / ".git"))
        hook.setenv("GIT_INDEX_FILE", str(root / ".git/index"))
        assert output_of(open_project(task)) == "made\nv1.2\n"
    assert git(root, "tag") == b"v1.2\n"


@pytest.mark.parametrize("spelling", ["$PATH", "${PATH}"])
def test_the_linked_tools_stay_on_a_path_that_env_extends(root, open_project, spelling):
    write_files(root, {"node_modules/.bin/tool": "#!/bin/sh\necho found $KEPT"})
    (root / "node_modules/.bin/tool").chmod(0o755)
    env = {"PATH": f"/nowhere:{spelling}", "KEPT": "$PATH_OF_NOTHING"}
    assert (
        output_of(open_project(shell_task(root, "tool", link="node_modules", env=env)))
        == "found $PATH_OF_NOTHING\n"
    )


def test_names_that_differ_only_in_case_are_refused_only_on_a_disk_that_merges_them(
    root, open_project, monkeypatch
):
    task = shell_task(write_files(root, {"Docs/a": "", "docs/b": ""}), "ls Docs docs")
    assert output_of(open_project(task)).split() == ["Docs:", "a", "docs:", "b"]
    monkeypatch.setattr(workspace, "ignores_case", lambda folder: True)
    with pytest.raises(FlyorchError, match="Docs and docs differ only in case"):
        output_of(open_project(task))


def test_cancelling_ends_the_tests_and_gives_no_score(root, tmp_path):
    task = read_task_file(python_project(root, test="touch started; sleep 300"))
    with closing(project_snapshot(task)) as snapshot, pytest.raises(Stopped):
        Suite(task, snapshot, tmp_path / "scratch", lambda: any(tmp_path.glob("scratch/*/*/started"))).run({})
