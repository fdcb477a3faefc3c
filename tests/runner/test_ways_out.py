"""A run does not trap its user: projects move, settings are corrected, and kills leave nothing for good."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.runner.test_work import BUSY, SOLVES, follow, only, start_slow_call, verdict
from tests.support.fake import CODEX, failing
from tests.support.projects import FLAG_NAMES, FLAG_TEST, FLAGS, flag_project, flags_on, git, write_files
from tests.support.running import Flyorch, wait_until

BAD_LOGIN = failing("status 401")


def test_a_mistyped_model_is_corrected_in_the_same_run(work, flyorch, fake, project):
    fake.script(send1=failing("no model named fake-1"), send2=SOLVES)
    assert work().expect(1).json["reason"] == "unknown_model"
    done = flyorch.run("--model", "fake-2").expect(0)
    assert (done.json["backend"]["model"], "fake-2" in fake.sends[1]["argv"]) == ("fake-2", True)
    assert [record.changed for record in flyorch.records("run_resumed")] == [["model"]]
    assert "fake-2" in flyorch.on_run("verify").json["backend"]


def test_an_experiment_keeps_a_model_that_has_answered(work, flyorch, fake):
    fake.script(send1=BAD_LOGIN, send2=BUSY, send3=BAD_LOGIN)
    work("--strict").expect(1)
    flyorch.run("--model", "fake-2").expect(1)
    assert "--model was fake-2, now fake-3" in flyorch.run("--model", "fake-3").error


def test_a_change_to_the_scoring_needs_a_fresh_start_which_loses_nothing(work, flyorch, fake, project):
    fake.script(send1=BAD_LOGIN, send2=BAD_LOGIN, always=SOLVES)
    work("--max-tokens", 9000).expect(1)
    assert "`editable` in the task file" in (error := work(editable=["src"]).error)
    assert "--fresh" in error
    assert "keeps the `editable`" in flyorch.run().expect(1).stderr
    journal = (flyorch.run_dir / "journal.jsonl").read_bytes()

    work("--fresh", test="exit 127").expect(1)
    assert (flyorch.run_dir / "journal.jsonl").read_bytes() == journal
    flag_project(project, editable=["src"])
    done = flyorch.run("--fresh").expect(0)
    assert done.json["calls_used"] == 1
    assert {"scope": "run", "measure": "tokens", "amount": 9000} in done.json["limits"]
    assert (flyorch.folder / "run.old-1/journal.jsonl").read_bytes() == journal


def test_a_fresh_start_waits_for_reconcile(work, flyorch, fake, project):
    runner = start_slow_call(flyorch, fake, project)
    assert "in use" in work("--fresh").error or "another" in work("--fresh").error.lower()
    os.kill(runner.pid, signal.SIGKILL)
    flyorch.finish(runner)
    assert "flyorch reconcile" in work("--fresh").error


@pytest.mark.parametrize(
    "adding",
    [
        ("run", "--max-tokens", 200),
        ("extend", "--tokens", 80),
        ("run", "--max-cost", 0.0001, "--price-input", 1, "--price-output", 1),
    ],
)
@pytest.mark.parametrize("policy", [(), ("--strict",)])
def test_a_cap_can_be_added_to_a_paused_run(work, flyorch, fake, adding, policy):
    fake.script(send2=BAD_LOGIN, always=BUSY)
    work(*policy).expect(1)
    flyorch.on_run(*adding)
    done = flyorch.run().expect(4).json
    assert (done["status"], done["calls_used"]) == ("budget_exhausted", 3)


def test_a_higher_cap_names_the_grant_that_gives_it(work, flyorch, fake):
    fake.script(always=BUSY)
    work("--max-calls", 1).expect(4)
    assert f"`flyorch extend --run-dir {flyorch.run_dir} --calls 2`" in work("--max-calls", 3).error
    flyorch.on_run("extend", "--calls", 2).expect(0)
    assert work("--max-calls", 3).expect(4).json["calls_used"] == 3


def test_a_run_that_had_nothing_to_do_can_start_again(work, flyorch, fake, project):
    fake.script(always=SOLVES)
    idle = work(test="true").expect(4).json
    flag_project(project)
    assert only(follow(flyorch, idle).expect(0))["calls"] == 1


@pytest.fixture
def inside(flyorch, fake, project):
    """A project with a history and a linked environment that names its path, and a way to run inside it."""
    write_files(
        project, {".gitignore": ".venv\n", ".venv/pyvenv.cfg": "", ".venv/bin/root": f"echo '{project}'"}
    )
    checks = 'git log --format=%s | grep -q first && [ "$(sh .venv/bin/root)" = "$PWD" ] || exit 127\n'
    flag_project(project, link=[".venv"], test=checks + FLAG_TEST)
    for arguments in (("init",), ("add", "."), ("commit", "-m", "first")):
        git(project, *arguments)
    return ("run", *CODEX, "--task", ".", "--json")


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_a_project_that_moved_resumes_and_gets_the_patch(flyorch, fake, project, inside, move):
    fake.script(send1=BAD_LOGIN, always=SOLVES)
    flyorch(*inside, cwd=project).expect(1)
    move(project, moved := project.with_name("try"))
    assert only(flyorch(*inside, cwd=moved).expect(0))["calls"] == 2
    assert flyorch("verify", "--rescore", "--json", cwd=moved).json["verdict"] == "IDENTICAL"
    assert flyorch("apply", "--json", cwd=moved).expect(0).json["workspace"] == str(moved)
    assert not project.exists() or (project / FLAGS).read_text() == flags_on("one")


def test_apply_changes_the_copy_that_the_run_is_in(flyorch, fake, project, inside):
    fake.script(always=SOLVES)
    flyorch(*inside, cwd=project).expect(0)
    shutil.copytree(project, copy := project.with_name("try"))
    flyorch("apply", cwd=copy).expect(0)
    assert [(root / FLAGS).read_text() for root in (project, copy)] == [
        flags_on("one"),
        flags_on(*FLAG_NAMES),
    ]


def test_a_run_outside_its_project_follows_a_move_and_does_not_guess_between_copies(
    work, flyorch, fake, project
):
    fake.script(send1=BAD_LOGIN, always=SOLVES)
    work().expect(1)
    project.rename(moved := project.with_name("moved"))
    flyorch.run("--task", moved).expect(0)
    shutil.copytree(moved, project)
    assert "another copy" in flyorch("apply", "--run-dir", flyorch.run_dir, cwd=project).error
    assert (flyorch.on_run("apply").expect(0).json["workspace"], verdict(flyorch)) == (
        str(moved),
        "IDENTICAL",
    )


def test_a_project_that_moved_after_a_kill_keeps_the_edit(flyorch, fake, project, inside):
    fake.script(send1={**SOLVES, "shell": f"touch {fake.folder}/ready", "sleep": 300}, always=SOLVES)
    runner = flyorch.start(*inside, cwd=project)
    wait_until((fake.folder / "ready").exists)
    os.kill(runner.pid, signal.SIGKILL)
    flyorch.finish(runner)
    project.rename(moved := project.with_name("moved"))
    flyorch.run(*CODEX, "--task", flag_project(project)).expect(0)  # which clears what deleted runs have left
    flyorch("reconcile", cwd=moved).expect(0)
    assert only(flyorch(*inside, cwd=moved).expect(0))["calls"] == 1


def test_the_next_command_clears_what_a_kill_left(fake, flyorch, project, tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    with Flyorch(tmp_path) as program:  # not forked, as a process looks for TMPDIR once
        program.env = flyorch.env | {"TMPDIR": str(scratch)}
        runner = start_slow_call(program, fake, project)
        program.on_run("status").expect(0)
        assert list(scratch.glob(f"*/scoring/*/{FLAGS}"))
        runner.kill()
        program.finish(runner)
        program.on_run("reconcile").expect(0)
    assert list(scratch.iterdir()) == []

    flyorch.run().expect(0)
    dying = "import os, pathlib; pathlib.Path.replace = lambda *_: os._exit(9); "
    dying += "from flyorch.cli.app import main; main()"
    subprocess.run([sys.executable, "-c", dying, "apply", "--run-dir", flyorch.run_dir], check=False)
    assert list(project.glob(".flyorch-*"))
    flyorch.on_run("apply").expect(0)
    assert list(project.glob(".flyorch-*")) == []
