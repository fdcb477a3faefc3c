"""The release's runs, archives, memories and task files, through today's command line."""

import shutil

import pytest

from flyorch.runner.settings import stored_settings
from flyorch.tasks.task import RULES
from tests.released.files import EARLIER, WRITTEN, answer, unpack
from tests.support.crashes import KILLED
from tests.support.fake import CODEX
from tests.support.projects import MENDED, MENDS, SOURCE


def statuses(result):
    return [attempt["status"] for attempt in result["attempts"]]


def verdict(flyorch, *flags):
    return flyorch.on_run("verify", *flags).expect(0).json["verdict"]


def test_an_ended_run_opens_and_gives_the_same_memories(flyorch, brain, tmp_path):
    journal = unpack("ended-run", flyorch.run_dir) / "journal.jsonl"
    before = journal.read_bytes()
    status = answer(flyorch.on_run("status"), "status")
    assert (status["status"], statuses(status)) == ("completed", ["success"] * 4)
    assert answer(flyorch.on_run("verify", *brain), "verify")["verdict"] == "IDENTICAL"
    assert flyorch.run(*brain).expect(0).json["attempts"] == status["attempts"]
    for name in ("adaptive", "readout"):
        saved = answer(flyorch.on_run("memory", "--condition", name, *brain), "memory")
        assert (tmp_path / saved["memory"]).read_bytes() == (WRITTEN / f"{name}.flymem").read_bytes()
    assert (tmp_path / answer(flyorch.on_run("pack"), "pack")["archive"]).is_file()
    assert journal.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "status", "attempts"), [("paused-run", "paused", 2), ("interrupted-run", "interrupted", 1)]
)
def test_a_stopped_run_resumes(flyorch, brain, name, status, attempts):
    """The interrupted one was killed in its second turn, halfway through a line of the journal."""
    journal = unpack(name, flyorch.run_dir) / "journal.jsonl"
    whole_lines = journal.read_bytes().rpartition(b"\n")[0]
    assert flyorch.on_run("status").expect(0).json["status"] == status
    assert statuses(answer(flyorch.run(*brain), "run")) == ["success"] * attempts
    assert journal.read_bytes().startswith(whole_lines)
    assert verdict(flyorch, *brain) == "IDENTICAL"


def test_an_open_send_is_reconciled(flyorch):
    unpack("open-send-run", flyorch.run_dir)
    assert flyorch.run().expect(3).json["status"] == "recovery_error"
    assert answer(flyorch.on_run("reconcile"), "reconcile")["reconciled"]
    answer(flyorch.on_run("extend", "--seconds", 1), "extend")
    assert statuses(flyorch.run().expect(0).json) == ["abandoned", "success"]
    assert verdict(flyorch) == "IDENTICAL"


def test_a_run_on_a_task_file_resumes_and_its_patch_applies(flyorch, fake, tmp_path):
    unpack("task-file-run", flyorch.run_dir)
    fake.script(fix=MENDS)
    for fault in ("journal.rescored.torn", "journal.rescored.after"):
        flyorch.run("--no-sandbox", FLYORCH_FAULT=fault).expect(KILLED)
    assert statuses(answer(flyorch.run("--no-sandbox"), "run on a task file")) == ["success"] * 2
    assert fake.sends[-1]["prompt"].startswith("Fix the leap year rule.")
    *_, rescored = flyorch.records("rescored")
    assert rescored.baseline == flyorch.reader.state.baseline != flyorch.reader.state.started.baseline
    assert stored_settings(flyorch.reader).rules == RULES
    assert verdict(flyorch, "--rescore") == "IDENTICAL"
    project = unpack("project", tmp_path / "project")
    answer(flyorch.on_run("apply", "--attempt", "random-1", "--workspace", project), "apply")
    assert (project / SOURCE).read_text() == MENDED


def test_a_task_file_starts_a_run(flyorch, fake, tmp_path):
    task = ("--task", unpack("project", tmp_path / "project") / "flyorch.toml")
    fake.script(fix=MENDS)
    result = flyorch.run(*task, *CODEX, "--conditions", "always-fix").expect(0).json
    assert (result["task"], statuses(result)) == ("dates", ["success"])
    assert "Leap years are wrong." in fake.sends[0]["prompt"]


def test_an_archive_opens(flyorch, brain):
    flyorch.run_dir = WRITTEN / "run.flyrec"
    assert statuses(flyorch.on_run("status").expect(0).json) == ["success"]
    assert verdict(flyorch, *brain) == "IDENTICAL"


@pytest.mark.parametrize("name", ["run", "run.flyrec"])
def test_an_earlier_run_opens(flyorch, brain, tmp_path, name):
    source = ("--run-dir", EARLIER / name, "--json")
    attempts = flyorch("status", *source).expect(0).json["attempts"]
    assert [(a["name"], a["status"], a["passed"]) for a in attempts] == [("adaptive-1", "success", 5)]
    assert flyorch("verify", *source, *brain).expect(0).json["verdict"] == "IDENTICAL"
    answer(flyorch("report", *source, "--output-dir", tmp_path / "report"), "report")


def test_an_earlier_paused_run_resumes(flyorch, brain):
    shutil.copytree(EARLIER / "run", flyorch.run_dir)
    assert statuses(flyorch.run(*brain).expect(0).json) == ["success"] * 2
    assert verdict(flyorch, *brain) == "IDENTICAL"


@pytest.mark.parametrize("name", ["adaptive", "readout", "pixels", "shuffled-reward"])
def test_a_run_starts_from_a_memory(flyorch, fake, brain, tmp_path, name):
    memory = WRITTEN / f"{name}.flymem"
    flags = ("--memory", memory, "--no-learning", "--repeats", 1)
    (attempt,) = flyorch.run(*CODEX, *brain, *flags).expect(0).json["attempts"]
    assert attempt["condition"] == name
    saved = flyorch.on_run("memory", *brain).expect(0).json
    assert (tmp_path / saved["memory"]).read_bytes() == memory.read_bytes()
