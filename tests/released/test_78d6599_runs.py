"""Today's command line opens the runs, the memory and the studies that release 78d6599 wrote."""

import csv

import pytest

from tests.released.files import SECOND, answer, unpack
from tests.support.agents import SHELL_AGENT
from tests.support.model import Shell
from tests.support.projects import FLAG_NAMES, FLAGS, flags_on
from tests.support.running import contents

STUDY = ("--study-dir", "study", "--json")
STUDY_ARMS = [("mushroom", 5, 0.5), ("reflex", 4, 0.5), ("always-fix", 3.5, 1)]
MEMORY = SECOND / "mushroom.flymem"


def attempts(result):
    return [(attempt["status"], attempt["calls"], attempt["passed"]) for attempt in result["attempts"]]


def arms(result):
    return [(arm["name"], arm["mean_calls"], arm["success_rate"]) for arm in result["arms"]]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def assert_same_table(path, released):
    """Today's table has every row and column that the release exported, and may have more columns."""
    expected = rows(SECOND / released)
    assert [{name: row[name] for name in expected[0]} for row in rows(path)] == expected


@pytest.fixture
def project(flyorch, tmp_path):
    """This project holds a paused run, and its task file has no `sandbox` key.

    The run has a metered agent and no cap. Its first call mended one test, the stream of its second was
    cut, and its third met a bad login.
    """
    project = unpack("paused-work", tmp_path / "project", SECOND)
    flyorch.run_dir = project / "runs/flags"
    return project


def test_paused_work_opens_with_its_unknown_usage_and_its_best_patch(flyorch, project):
    status = flyorch.on_run("status").expect(0).json
    assert (status["status"], status["reason"], status["policy"]) == ("paused", "login", "work")
    assert attempts(status) == [("running", 3, 2)]
    assert (status["tokens"], status["tokens_at_least"]) == (None, 360)
    assert flyorch("diff", "--run-dir", flyorch.run_dir).expect(0).stdout.endswith(" one = 1\n+two = 1\n")
    flyorch.on_run("apply", "--partial").expect(0)
    assert (project / FLAGS).read_text() == flags_on("one", "two")


def test_paused_work_resumes_in_the_sandbox_under_a_cap_and_applies(flyorch, model, project, tmp_path):
    """The server and the agent's program that the run names are gone, so it resumes with others."""
    before = (journal := flyorch.run_dir / "journal.jsonl").read_bytes()
    (outside := tmp_path / "outside.txt").write_text("Not for the agent.")
    mend = f"cat {FLAGS} {outside} 2>/dev/null; printf 'three = 1\\nfour = 1\\n' >> {FLAGS}"
    model.always(Shell(mend), "Done.")
    done = flyorch.run("--base-url", model.url, "--agent-command", SHELL_AGENT).expect(0)
    assert attempts(done.json) == [("success", 4, 4)]
    assert (done.json["tokens"], done.json["tokens_at_least"], model.served) == (None, 600, 240)
    assert journal.read_bytes().startswith(before)

    (prompt,) = model.prompts
    assert "Turn every flag on." in prompt and "2 of 4 tests pass." in prompt
    assert model.requests[-1]["body"]["messages"][-1]["content"] == flags_on("one", "two")
    # The default cap lies above what was spent, in which the cut call counts like the largest: 2 x 240.
    assert {"scope": "run", "measure": "tokens", "amount": 10_000_480} in done.json["limits"]

    assert answer(flyorch.on_run("verify", "--rescore"), "verify")["verdict"] == "IDENTICAL"
    archive = flyorch.on_run("pack", "--with-source").expect(0).json["archive"]
    assert flyorch("verify", "--run-dir", archive, "--json").expect(0).json["verdict"] == "IDENTICAL"
    answer(flyorch.on_run("apply"), "apply")
    assert (project / FLAGS).read_text() == flags_on(*FLAG_NAMES)


def test_paused_work_resumes_in_the_sandbox_without_its_task_file(flyorch, model, project, tmp_path):
    (project / "flyorch.toml").unlink()
    model.always(Shell(f"touch {tmp_path}/outside; printf 'three = 1\\nfour = 1\\n' >> {FLAGS}"), "Done.")
    flyorch.run("--base-url", model.url, "--agent-command", SHELL_AGENT).expect(0)
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize(
    ("name", "ended", "replayed"),
    [
        ("reflex", [("budget_exhausted", 5, 12), ("success", 1, 15)], "6 decisions and 6 windows"),
        (
            "mushroom",
            [("success", 3, 15), ("success", 1, 15), ("budget_exhausted", 5, 11)],
            "9 decisions and 18 windows",
        ),
    ],
    ids=["reflex", "mushroom"],
)
def test_a_run_replays_and_exports_the_same_turns(flyorch, brain, tmp_path, name, ended, replayed):
    journal = unpack(f"{name}-run", flyorch.run_dir, SECOND) / "journal.jsonl"
    before = journal.read_bytes()
    assert attempts(flyorch.run(*brain).expect(0).json) == ended
    found = flyorch.on_run("verify", *brain).expect(0).json
    assert found["verdict"] == "IDENTICAL" and f"{replayed}, made again" in found["checked"]
    flyorch.on_run("report", "--output-dir", "report").expect(0)
    assert_same_table(tmp_path / "report/turns.csv", f"{name}-turns.csv")
    assert journal.read_bytes() == before


def test_an_archive_replays_with_its_own_reflexes(flyorch, brain):
    flyorch.run_dir = SECOND / "reflex-run.flyrec"
    found = flyorch.on_run("verify", *brain).expect(0).json
    assert found["verdict"] == "IDENTICAL"
    assert "that its reflexes are those calibrated on this brain" in found["checked"]
    assert "6 decisions and 6 windows, made again" in found["checked"]


def test_a_mushroom_run_gives_the_same_memory(flyorch, brain, tmp_path):
    unpack("mushroom-run", flyorch.run_dir, SECOND)
    saved = answer(flyorch.on_run("memory", *brain), "memory")
    assert (tmp_path / saved["memory"]).read_bytes() == MEMORY.read_bytes()


def test_a_run_starts_from_a_mushroom_memory(flyorch, brain, tmp_path):
    flags = ("--backend", "simulated", "--memory", MEMORY, "--no-learning", "--repeats", 1)
    (attempt,) = flyorch.run(*flags, *brain).json["attempts"]
    assert attempt["condition"] == "mushroom"
    saved = flyorch.on_run("memory", *brain).expect(0).json
    assert (tmp_path / saved["memory"]).read_bytes() == MEMORY.read_bytes()


def test_a_packed_study_replays_and_exports_the_same_attempts(flyorch, brain, tmp_path):
    journal = unpack("finished-study", tmp_path / "study", SECOND) / "study.jsonl"
    before = journal.read_bytes()
    result = flyorch("study", *STUDY).expect(0).json
    assert (result["status"], result["calls_used"], arms(result)) == ("completed", 44, STUDY_ARMS)
    found = flyorch("verify", *STUDY, *brain).expect(0).json
    assert found["verdict"] == "IDENTICAL"
    assert "44 decisions, made again with the memories they led to" in found["checked"]
    flyorch("report", *STUDY, "--output-dir", "report").expect(0)
    assert_same_table(tmp_path / "report/attempts.csv", "study-attempts.csv")
    assert journal.read_bytes() == before


def test_a_stopped_study_resumes_and_ends_as_the_finished_one_did(flyorch, brain, tmp_path):
    """The study has the finished one's plan, and was killed as its seventh attempt of ten was ending."""
    study, finished = (
        unpack(name, tmp_path / folder, SECOND)
        for name, folder in (("stopped-study", "study"), ("finished-study", "finished"))
    )
    before = {
        path: path.read_bytes() for path in (study / "study.jsonl", *study.glob("runs/*/*/journal.jsonl"))
    }
    assert len(before) == 8
    result = flyorch("study", *STUDY, *brain).expect(0).json
    assert (result["status"], result["calls_used"], arms(result)) == ("completed", 44, STUDY_ARMS)
    assert (result["attempts_ended"], result["training_disturbed"], result["tasks_left_out"]) == (10, 0, 0)
    assert all(path.read_bytes().startswith(content) for path, content in before.items())
    assert contents(study / "memories") == contents(finished / "memories")
    assert flyorch("verify", *STUDY, *brain).expect(0).json["verdict"] == "IDENTICAL"
