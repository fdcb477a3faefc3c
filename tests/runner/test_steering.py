"""A run moves on to a stronger model, takes notes, pauses between calls, and tells of its end."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.support.fake import CODEX
from tests.support.projects import FLAG_NAMES, flag_project, turning_on
from tests.support.running import wait_until

SOLVES, DOLLAR_A_CALL = turning_on(*FLAG_NAMES), ("--price-input", 10_000, "--price-output", 0)


def models(fake):
    return [send["argv"][send["argv"].index("--model") + 1] for send in fake.sends]


def test_after_three_fixes_with_no_gain_the_next_model_gets_the_notes_and_the_best_patch(work, flyorch, fake):
    worse = {f"send{number}": turning_on("one", f"try{number}", say="No luck.") for number in (2, 3, 4)}
    seeing = {"shell": f"cp src/flags.py {fake.folder}/seen"}
    fake.script(send1=turning_on("one", "two"), **worse, send5=seeing, always=SOLVES)
    done = work(*DOLLAR_A_CALL, "--then-model", "big=30000,0", "--max-cost", 50).expect(0).json
    assert models(fake) == ["fake-1"] * 4 + ["big"] * 2
    assert (fake.folder / "seen").read_text() == "one = 1\ntwo = 1\n"
    assert all(said in fake.sends[4]["prompt"] for said in ("Goal:", "No luck.", "take over", "put back"))
    assert [(one["model"], one["calls"], one["cost"]) for one in done["models"]] == [
        ("fake-1", 4, 4),
        ("big", 2, 6),
    ]
    calls = [(one.model, one.prices.input) for one in flyorch.records("reserved")]
    assert calls[3:5] == [("fake-1", 10_000), ("big", 30_000)]
    flyorch.on_run("report").expect(0)
    assert "| big | 2 | 240 | \\$6.00 |" in (flyorch.run_dir / "report/pilot.md").read_text()
    assert flyorch.on_run("verify").json["verdict"] == "IDENTICAL"


def test_the_task_file_names_later_models_and_a_resume_stays_with_the_latest(work, flyorch, fake, project):
    fake.script(always={"say": "Hm."})
    flag_project(project, then_model=["big", "huge"])
    assert (
        flyorch.run(*CODEX, "--task", project, FLYORCH_FAULT="journal.model_changed.after").code
        == -signal.SIGKILL
    )
    assert work().expect(4).json["reason"] == "stuck"
    assert models(fake) == ["fake-1"] * 3 + ["big"] * 3 + ["huge"] * 3


def test_a_later_model_with_no_price_is_refused_under_a_cost_cap(work, fake):
    assert (
        "--then-model big=INPUT,OUTPUT" in work(*DOLLAR_A_CALL, "--max-cost", 5, "--then-model", "big").error
    )
    assert "INPUT,OUTPUT" in work("--then-model", "big=3").expect(2).stderr
    assert "only the flag" in work(then_model="big=0,0").error
    assert not fake.sends


@pytest.mark.parametrize("news", ["--model", "--then-model", "say"])
def test_a_stuck_run_goes_on_with_what_it_has_left_once_there_is_news(work, flyorch, fake, news):
    fake.script(always={"say": "Hm."}, send4=SOLVES)
    assert work("--max-calls", 20, *DOLLAR_A_CALL).expect(4).json["reason"] == "stuck"
    assert flyorch.run().expect(4).json["calls_used"] == 3
    if news == "say":
        flyorch.on_run("say", "Look at the flags.", FLYORCH_FAULT="journal.told.after").expect(
            -signal.SIGKILL
        )
    done = flyorch.run(*([] if news == "say" else [news, "big"])).expect(0).json
    assert (models(fake)[-1], "Look at" in fake.sends[-1]["prompt"]) == (
        ("fake-1", True) if news == "say" else ("big", False)
    )
    assert len(flyorch.records("told")) == (news == "say")
    # The first model's prices say nothing about another.
    assert done["cost"] == (4 if news == "say" else None)


def test_repeats_end_at_a_success(work, fake):
    fake.script(always=SOLVES)
    done = work("--repeats", 3).expect(0).json
    assert (done["calls_used"], done["reason"], len(done["pending"])) == (1, "succeeded", 2)


@pytest.mark.parametrize("how", ["pause", "ctrl-c"])
def test_a_live_run_takes_a_note_and_stops_after_its_call(flyorch, fake, project, how):
    waiting = f"until [ -e {fake.folder}/go ]; do sleep 0.02; done"
    fake.script(send1=turning_on("one", "two", shell=waiting), always=SOLVES)
    notify = ("--notify", f"cat > {fake.folder}/told")
    running = flyorch.start_run(*CODEX, "--task", flag_project(project), *notify)
    wait_until(lambda: fake.sends)
    flyorch.on_run("say", "It is in the\x1b[2J tokenizer.").expect(0)
    if how == "pause":
        assert flyorch.on_run("pause").json["pausing"]
    else:
        os.killpg(running.pid, signal.SIGINT)
        wait_until(lambda: "Ctrl-C again" in Path(running.output.name, "stderr").read_text())
    (fake.folder / "go").touch()
    done = flyorch.finish(running).expect(0 if how == "pause" else 130).json
    assert (done["calls_used"], done["attempts"][0]["passed"], done["tokens"]) == (1, 2, 120)
    assert json.loads((fake.folder / "told").read_text()) == done
    assert not flyorch.on_run("pause").json["pausing"]
    flyorch.run().expect(0)
    assert "The user says: It is in the tokenizer.\n" in fake.sends[1]["prompt"]
    assert len(flyorch.records("told")) == 1
    assert "is done" in flyorch.on_run("say", "More.").error


def test_an_error_is_notified_too(work, fake):
    work("--notify", f"cat > {fake.folder}/told", test="exit 127").expect(1)
    assert json.loads((fake.folder / "told").read_text())["status"] == "error"
