"""Selectors through the command line: all of them in a run, saved memories, and plug-ins."""

import json
import re
from pathlib import Path

import pytest

from flyorch.selectors.memory import read_memory
from flyorch.selectors.registry import BUILT_IN
from tests.released.files import EARLIER
from tests.selectors.playing import FIX, choices, play, selector
from tests.support.fake import CODEX
from tests.support.forked import ForkedFlyorch
from tests.support.projects import MENDS, PYTHON_FILES, SHELL_TEST, write_files, write_task

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


def test_every_selector_runs_and_replays(flyorch, fake, small_brain_dir):
    brain = ("--data-dir", small_brain_dir)
    names = [name for name in BUILT_IN if name != "optimal"]
    result = flyorch.run(*CODEX, *brain, "--conditions", ",".join(names), "--repeats", 1).expect(0).json
    assert [attempt["condition"] for attempt in result["attempts"]] == names
    assert flyorch.on_run("verify", *brain).expect(0).json["verdict"] == "IDENTICAL"
    assert "--condition" in flyorch.on_run("memory").error


def test_a_saved_memory_serves_a_later_run_on_a_users_task(
    flyorch, fake, small_brain_dir, standin_dir, tmp_path
):
    brain = ("--data-dir", small_brain_dir)
    flyorch.run(*CODEX, *brain, "--conditions", "readout", "--repeats", 6).expect(0)
    saved = flyorch.on_run("memory").expect(0).json
    assert (saved["memory"], saved["selector"]) == ("readout.flymem", "readout")
    assert "exists" in flyorch.on_run("memory").error

    fake.script(fix=MENDS)
    task = write_task(write_files(tmp_path / "dates", PYTHON_FILES), test=SHELL_TEST)
    flyorch.run_dir = tmp_path / "later"
    later = (*CODEX, "--task", task, "--memory", "readout.flymem", "--no-learning")
    assert "another brain" in flyorch.run(*later, "--data-dir", standin_dir).error
    assert "belongs to the selector readout" in flyorch.run(*later, "--conditions", "pixels").error
    assert not flyorch.run_dir.exists()

    (attempt,) = flyorch.run(*later, *brain).expect(0).json["attempts"]
    assert (attempt["condition"], attempt["calls"]) == ("readout", 1)
    assert flyorch.records("decided")[0].reason == "highest_learned_value"
    assert flyorch.on_run("memory", "--output", "again.flymem").expect(0).json["sha256"] == saved["sha256"]
    assert "--memory" in flyorch.run("--memory", EARLIER / "pixels.flymem").error

    # The archive replays without the file.
    (tmp_path / "readout.flymem").unlink()
    archive = flyorch.on_run("pack").expect(0).json["archive"]
    flyorch("verify", "--run-dir", archive, *brain).expect(0)


def test_an_exam_can_be_sat_with_a_memory(flyorch):
    memory = EARLIER / "pixels.flymem"
    exam = flyorch("exam", "--seed", "development", "--tasks", 1, "--memory", memory, "--json").expect(0).json
    assert (exam["selector"], exam["memory_sha256"]) == ("pixels", read_memory(memory).sha256)
    assert exam["rows"][0]["turns"][0]["instruction"] == "fix"
    assert "--memory pixels.flymem" in exam["command"]


@pytest.mark.parametrize("name", ["pixels", "readout", "adaptive", "shuffled-reward"])
def test_memories_of_format_1_open(name, small_brain):
    memory = read_memory(EARLIER / f"{name}.flymem")
    first = play(selector(name, small_brain, memory, learning=False), bool)
    if name in ("pixels", "readout"):
        assert (choices(first), first[0].reason) == ([FIX], "highest_learned_value")
    else:
        assert first[0].activity.changed_edges > 0


def test_a_bad_memory_is_refused(flyorch, tmp_path):
    good = json.loads((EARLIER / "pixels.flymem").read_text())
    for content, cause in (
        ("not json", "is no memory"),
        (json.dumps(good | {"checkpoint": good["checkpoint"][:-40]}), "is damaged"),
        (json.dumps(good | {"flyorch_memory": 2}), "Upgrade flyorch"),
        (json.dumps(good | {"selector": "random"}), "no such learner"),
        (json.dumps(good | {"selector": "../nobody"}), "no selector called"),
    ):
        (tmp_path / "bad.flymem").write_text(content)
        assert cause in flyorch.run("--memory", "bad.flymem").error
    assert "There is no file" in flyorch.run("--memory", "missing.flymem").error
    assert not flyorch.run_dir.exists()


@pytest.mark.slow
def test_the_plug_in_of_the_manual(tmp_path):
    from tests.support.running import Flyorch  # a fork would not look at PYTHONPATH again

    (source,) = re.findall(r"```python\n(.*?)```", (DOCS / "selectors.md").read_text(), re.S)
    points = "alternate = alternate:KIND\nsure = sure:KIND\nbroken = missing:KIND\nrandom = missing:KIND\n"
    site = write_files(
        tmp_path / "site",
        {
            "alternate.py": source,
            "sure.py": source.replace("0.01", "2"),
            "alternate-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: alternate\nVersion: 1\n",
            "alternate-1.dist-info/entry_points.txt": f"[flyorch.selectors]\n{points}",
        },
    )
    with Flyorch(tmp_path) as flyorch:
        flyorch.env["PYTHONPATH"] = str(site)
        assert "broken failed in its import" in flyorch.run("--conditions", "broken").error
        assert "sure failed in decide" in flyorch.run("--conditions", "sure").expect(1).json["message"]
        flags = ("--arms", "alternate,random", "--seeds", 1, "--task", "discount", "--json")
        arm = flyorch("study", *flags).expect(0).json["arms"][0]
        assert (arm["name"], arm["choices"]) == ("alternate", {"investigate": 1, "fix": 1, "test": 0})
        flyorch("verify", "--study-dir", "runs/study").expect(0)

        del flyorch.env["PYTHONPATH"]
        assert "install that plug-in" in flyorch("verify", "--study-dir", "runs/study").error
