"""A user's project, through the command line."""

import shutil

import pytest

from tests.support.fake import CODEX, RANDOM
from tests.support.model import Edit, Shell
from tests.support.projects import (
    BUGGY,
    MENDED,
    MENDS,
    NODE_FILES,
    PYTEST,
    PYTHON_FILES,
    SOURCE,
    git,
    install_editable,
    python_project,
    write_files,
    write_task,
)
from tests.support.running import contents


@pytest.fixture
def project(tmp_path):
    return tmp_path / "mön projet"


@pytest.fixture
def solved(flyorch, fake, project):
    fake.script(
        fix={"write": {SOURCE: MENDED, "src/dates/new/extra.py": "X = 1"}, "shell": "rm src/dates/old.py"}
    )
    task = python_project(project, {"src/dates/old.py": "old = 1\n"}, goal="Leap years are wrong.")
    flyorch.run(*CODEX, *RANDOM, "--task", task).expect(0)


def test_from_init_to_apply_on_an_editable_install(flyorch, project, small_brain_dir):
    write_files(project, PYTHON_FILES)
    install_editable(project, project / ".venv")
    git(project, "init")
    git(project, "add", ".")
    git(project, "commit", "-m", "start")
    flyorch("init", cwd=project).expect(0)
    assert "exists already" in flyorch("init", cwd=project).error
    before = contents(project)
    checks = flyorch("doctor", "--data-dir", small_brain_dir, "--json", cwd=project).expect(0).json["checks"]
    assert {check["name"]: check["status"] for check in checks} == dict.fromkeys(
        ["git", "brain", "opencode", "codex", "codex sandbox", "task"], "ok"
    )

    flags = ("--task", "flyorch.toml", "--data-dir", small_brain_dir, "--json")
    (attempt,) = flyorch("run", *flags, cwd=project).expect(0).json["attempts"]
    assert [attempt[key] for key in ("condition", "baseline_passed", "passed", "total")] == [
        "reflex",
        1,
        3,
        3,
    ]
    assert {
        name: content for name, content in contents(project).items() if not name.startswith("runs/")
    } == before
    assert git(project, "status", "--short") == b"?? flyorch.toml\n"

    flyorch("apply", cwd=project).expect(0)
    assert git(project, "status", "--short") == b" M src/dates/leap.py\n?? flyorch.toml\n"
    assert (project / SOURCE).read_text() == MENDED


def test_node_from_init_with_the_real_opencode(flyorch, model, project):
    write_files(
        project, NODE_FILES | {"opencode.json": '{"permission": {"edit": "deny"}, "instructions": ["x.md"]}'}
    )
    write_files(project, {"x.md": "PLANTED-CONFIG"})
    flyorch("init", project).expect(0)
    mend = [Edit("lib/double.js", "n + ", "n * "), "Fixed."]
    model.script = lambda prompt: mend if prompt.startswith("Fix") else [Shell("node --test"), "Ran."]
    result = flyorch.run(*model.flags("opencode"), *RANDOM, "--task", project / "flyorch.toml").expect(0).json
    assert [(a["baseline_passed"], a["passed"], a["total"]) for a in result["attempts"]] == [(1, 2, 2)]
    assert "others::three" in model.prompts[0]
    assert "PLANTED-CONFIG" not in model.requests[-1]["raw"]


def test_the_real_codex_runs_the_tests_in_the_copied_environment(flyorch, model, project):
    configured = {".codex/config.toml": 'developer_instructions = "PLANTED-CONFIG"'}
    task = python_project(project, configured, link=[".venv"], env={})
    install_editable(project, project / ".venv")
    mend = [Edit(SOURCE, BUGGY.splitlines()[1], MENDED.splitlines()[1]), Shell("python -m pytest"), "Fixed."]
    model.script = lambda prompt: mend if prompt.startswith("Fix") else ["Nothing."]
    flyorch.run(*model.flags("codex"), *RANDOM, "--task", task).expect(0)
    assert "3 passed" in model.requests[-1]["raw"]
    assert "PLANTED-CONFIG" not in model.requests[-1]["raw"]


@pytest.mark.usefixtures("solved")
def test_the_first_prompt_gives_the_goal_the_command_and_the_failing_tests(fake):
    first, _, third = (send["prompt"] for send in fake.sends)
    for part in ("Leap years are wrong.", "src/**/*.py", "python -m pytest", "test_fourth", "test_century"):
        assert part in first
    assert "test_plain" not in first
    assert third == "Fix the code while preserving the tests."


@pytest.mark.usefixtures("solved")
def test_git_apply_and_flyorch_apply_agree_and_applying_twice_is_harmless(flyorch, project, tmp_path):
    twin = shutil.copytree(project, tmp_path / "twin")
    git(twin, "apply", flyorch.run_dir / "patches/random-1.patch")
    (project / SOURCE).chmod(0o600)
    assert flyorch.on_run("apply").expect(0).json["files"] == [
        SOURCE,
        "src/dates/new/extra.py",
        "src/dates/old.py",
    ]
    assert contents(project) == contents(twin)
    assert (project / SOURCE).stat().st_mode & 0o777 == 0o600
    assert flyorch.on_run("apply").expect(0).json["files"] == []


@pytest.mark.usefixtures("solved")
def test_apply_refuses_changed_files_and_warns_of_others(flyorch, project, tmp_path):
    for changed in (SOURCE, "src/dates/old.py", "src/dates/new/extra.py"):
        twin = write_files(shutil.copytree(project, tmp_path / changed.replace("/", "-")), {changed: "mine"})
        before = contents(twin)
        assert f"{changed} changed after the run began" in flyorch.on_run("apply", "--workspace", twin).error
        assert contents(twin) == before
    (project / "README.md").write_text("newer")
    assert flyorch.on_run("apply").expect(0).json["others_changed"] == ["README.md"]


def test_apply_refuses_a_run_without_a_success(flyorch, fake, project):
    flyorch.run(*CODEX, *RANDOM, "--task", python_project(project), "--max-calls", "1").expect(4)
    assert "No attempt" in flyorch.on_run("apply").error


def test_a_baseline_that_passes_ends_the_run_before_any_call(flyorch, fake, project):
    result = flyorch.run(*CODEX, *RANDOM, "--task", python_project(project, {SOURCE: MENDED})).expect(4).json
    assert (result["status"], result["reason"], result["calls_used"]) == ("completed", "already_passing", 0)
    assert not fake.sends


def test_a_test_command_that_stops_working_pauses_without_feedback_and_loses_no_work(
    flyorch, fake, project, tmp_path
):
    runner = tmp_path / "runner"
    runner.write_text('#!/bin/sh\nexec "$@"\n')
    runner.chmod(0o755)
    fake.script(fix={**MENDS, "shell": f"chmod -x {runner}"})
    task = python_project(project, test=f"{runner} {PYTEST}")
    result = flyorch.run(*CODEX, *RANDOM, "--task", task).expect(1).json
    assert (result["status"], result["reason"]) == ("paused", "infrastructure_failure")
    assert len(flyorch.records("fed_back")) == 2

    write_task(project, test=PYTEST)
    assert "`test` in the task file" in flyorch.run("--task", task).error
    runner.chmod(0o755)
    (project / SOURCE).write_text("the user has moved on")
    write_task(project, test=f"{runner} {PYTEST}", timeout=200)
    assert flyorch.run("--task", task).expect(0).json["calls_used"] == len(fake.sends) == 3
    assert flyorch.reader.state.test_seconds == 200


def test_the_tests_do_not_get_the_api_key(flyorch, fake, project):
    task = python_project(project, test=f'test -z "$MY_KEY" && {PYTEST}')
    flyorch.run(
        *CODEX, *RANDOM, "--task", task, "--api-key-env", "MY_KEY", "--max-calls", "1", MY_KEY="k"
    ).expect(4)
    assert fake.sends[0]["env"]["FLYORCH_API_KEY"] == "k"


def test_doctor_reports_each_problem_with_its_cure_and_sends_nothing(flyorch, fake, project):
    fake.script(sandbox_error=1)
    done = flyorch("doctor", *CODEX, "--task", python_project(project, env={}), "--json").expect(1)
    checks = {check["name"]: (check["status"], check["message"]) for check in done.json["checks"]}
    for name, status, words in [
        ("brain", "failed", "flyorch prepare"),
        ("opencode", "warning", "9.9.9 is untested"),
        ("codex sandbox", "failed", "user namespaces"),
        ("task", "failed", "do not see the copy"),
    ]:
        assert checks[name][0] == status
        assert words in checks[name][1]
    assert not fake.sends
