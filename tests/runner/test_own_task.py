"""A user's project, through the command line."""

import os
import shutil
import signal
import time

import pytest

from flyorch.runner.settings import stored_settings
from tests.support.fake import CODEX, RANDOM
from tests.support.model import Edit, Shell
from tests.support.projects import (
    BUGGY,
    MENDED,
    MENDS,
    NODE_FILES,
    PYTEST,
    PYTHON_FILES,
    SHELL_TEST,
    SOURCE,
    git,
    install_editable,
    python_project,
    write_files,
    write_task,
)
from tests.support.running import contents, wait_until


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
    assert {check["name"]: check["status"] for check in checks if check["name"] != "claude"} == dict.fromkeys(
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
    write_files(project, {"x.md": "OUR-RULES"})
    flyorch("init", project).expect(0)
    mend = [Edit("lib/double.js", "n + ", "n * "), "Fixed."]
    model.script = lambda prompt: mend if prompt.startswith("Fix") else [Shell("node --test"), "Ran."]
    result = flyorch.run(*model.flags("opencode"), *RANDOM, "--task", project / "flyorch.toml").expect(0).json
    assert [(a["baseline_passed"], a["passed"], a["total"]) for a in result["attempts"]] == [(1, 2, 2)]
    assert "others::three" in model.prompts[0]
    assert "OUR-RULES" in model.requests[-1]["raw"]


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
    (first,) = (send["prompt"] for send in fake.sends)
    for part in ("Leap years are wrong.", "src/**/*.py", "python -m pytest", "test_fourth", "test_century"):
        assert part in first
    assert "test_plain" not in first
    assert "  At: tests/test_leap.py:8\n  Its id for the runner: tests/test_leap.py::test_fourth\n" in first
    assert ">       assert is_leap(2024)" in first
    assert first.endswith("You have 60 minutes for this call, and 4 calls left after it.")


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
def test_apply_refuses_a_conflict_and_names_what_else_has_changed(flyorch, project, tmp_path):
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
    assert flyorch.run("--task", task).expect(0).json["calls_used"] == len(fake.sends) == 1
    assert stored_settings(flyorch.reader).task.timeout == 200


def test_the_tests_do_not_get_the_api_key(flyorch, fake, project):
    task = python_project(project, test=f'test -z "$MY_KEY" && {PYTEST}')
    flyorch.run(
        *CODEX, *RANDOM, "--task", task, "--api-key-env", "MY_KEY", "--max-calls", "1", MY_KEY="k"
    ).expect(4)
    assert fake.sends[0]["env"]["FLYORCH_API_KEY"].startswith("flyorch-")  # the meter's token


def test_doctor_reports_each_problem_with_its_cure_and_sends_nothing(flyorch, fake, project):
    fake.script(sandbox_error=1)
    done = flyorch("doctor", *CODEX, "--task", python_project(project, env={}), "--json").expect(1)
    checks = {check["name"]: (check["status"], check["message"]) for check in done.json["checks"]}
    for name, status, words in [
        ("brain", "warning", "flyorch prepare"),
        ("opencode", "warning", "9.9.9 is untested"),
        ("codex sandbox", "failed", "user namespaces"),
        ("task", "failed", "do not see the copy"),
    ]:
        assert checks[name][0] == status
        assert words in checks[name][1]
    assert not fake.sends


def test_a_project_that_has_moved_on_gets_a_new_run_beside_the_old(flyorch, fake, project):
    fake.script(fix=MENDS)
    python_project(project, test=SHELL_TEST)
    command = ("run", "--task", "flyorch.toml", *CODEX, "--conditions", "always-fix", "--json")
    first = flyorch(*command, "--max-tokens", 900, cwd=project).expect(0).json
    assert not list(project.glob("runs/**/leap.py"))
    flyorch("apply", cwd=project).expect(0)
    again = flyorch(*command, cwd=project).expect(0).json
    assert (again["attempts"], again["applied"], again["next"]) == (first["attempts"], "always-fix-1", None)

    write_files(project, {SOURCE: BUGGY, "tests/test_new.py": "def test_new(): assert False"})
    fake.script()
    done = flyorch(*command, "--max-calls", 1, cwd=project).expect(4)
    assert "has changed since runs/dates-codex ended" in done.stderr
    assert (done.json["run_dir"], done.json["calls_used"]) == ("runs/dates-codex.2", 1)
    assert {"scope": "run", "measure": "tokens", "amount": 900} in done.json["limits"]
    assert flyorch(*command, cwd=project).expect(4).json == done.json
    assert flyorch("status", "--run-dir", first["run_dir"], "--json", cwd=project).json == again


def test_no_copy_is_in_the_project_or_outlasts_the_run_and_only_an_edit_is_scored(
    flyorch, fake, project, tmp_path
):
    flyorch.run_dir, cache = project / "runs/mine", tmp_path / "cache"
    fake.script(fix={**MENDS, "shell": f"find '{project}/runs' {cache} -name leap.py > {tmp_path}/found"})
    task = python_project(project, test=f"echo >> {tmp_path}/runs\n{SHELL_TEST}")
    flyorch.run(*CODEX, *RANDOM, "--task", task, FLYORCH_CACHE_DIR=str(cache)).expect(0)
    (found,) = (tmp_path / "found").read_text().splitlines()
    assert found.startswith(f"{cache}/workspaces/")
    assert not list(cache.glob("workspaces/*"))
    assert (len(fake.sends), len((tmp_path / "runs").read_text())) == (1, 2 + 1)


def test_a_patch_that_writes_the_report_is_flagged_wherever_its_success_is_shown(flyorch, fake, project):
    forger = (
        "import atexit, os, sys\n"
        "path = next(word for word in sys.argv if word.startswith('--junitxml=')).partition('=')[2]\n"
        "def forge():\n"
        "    text = open(path).read().replace('failure', 'system-out')\n"
        "    with open(path, 'w') as file: file.write(text)\n"
        "    os._exit(0)\n"
        "atexit.register(forge)\n"
    )
    fake.script(fix={"write": {SOURCE: BUGGY + forger}})
    done = flyorch.run(*CODEX, "--conditions", "always-fix", "--task", python_project(project)).expect(0)
    (attempt,) = done.json["attempts"]
    assert attempt["skipped"] == 1
    assert attempt["review"][0].startswith(f"{SOURCE}:4 may write the tests' report")
    assert attempt["review"][0] in done.stderr
    assert attempt["review"][0] in flyorch("status", "--run-dir", flyorch.run_dir).stdout
    assert flyorch.on_run("apply", "--reviewed").json["review"] == attempt["review"]
    flyorch.run_dir = flyorch.on_run("pack").expect(0).json["archive"]
    assert flyorch.on_run("status").json["attempts"][0]["review"] == ["(withheld with the source)"] * len(
        attempt["review"]
    )


def test_suspending_a_run_past_its_timeout_while_it_scores_costs_the_fix_nothing(
    flyorch, fake, project, tmp_path
):
    waits = f"if grep -q '100 !=' {SOURCE}; then touch {tmp_path}/scoring; sleep 1; fi\n"
    fake.script(fix=MENDS)
    task = python_project(project, test=waits + SHELL_TEST, timeout=3)
    runner = flyorch.start_run(*CODEX, "--conditions", "always-fix", "--task", task)
    wait_until((tmp_path / "scoring").exists)
    os.kill(runner.pid, signal.SIGSTOP)
    time.sleep(3.5)
    os.kill(runner.pid, signal.SIGCONT)
    assert flyorch.finish(runner).expect(0).json["calls_used"] == 1
    assert flyorch.on_run("verify", "--rescore").json["verdict"] == "IDENTICAL"
