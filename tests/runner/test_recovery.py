import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from tests.support.fake import CODEX, ONCE, OPENCODE, RANDOM, SOLVES
from tests.support.running import (
    contents,
    is_running,
    processes_inside,
    rewrite_journal,
    stop_now,
    wait_until,
)

KILLED = -signal.SIGKILL
HANGS = {"shell": "(trap '' TERM; sleep 300 &) ; touch hanging", "sleep": 300}


def start_hanging(flyorch, fake, *flags, **turn):
    fake.script(send2={**HANGS, **turn}, fix=SOLVES)
    runner = flyorch.start_run(*flags)
    wait_until(lambda: list(flyorch.run_dir.glob(".work/*/workspace/hanging")))
    return runner


@pytest.mark.parametrize(
    ("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_signal_keeps_the_reservation_and_abandons_that_attempt_only(flyorch, fake, number, code):
    runner = start_hanging(flyorch, fake, *CODEX, *RANDOM)
    stop_now(runner, number)
    result = flyorch.finish(runner).expect(code).json
    assert (result["status"], result["calls_used"]) == ("interrupted", 2)
    assert not processes_inside(flyorch.run_dir)

    result = flyorch.run(*CODEX, *RANDOM).expect(0).json
    assert [(a["status"], a["calls"]) for a in result["attempts"]] == [("abandoned", 2), ("success", 4)]
    assert len(fake.sends) == 6


@pytest.mark.parametrize(
    ("helper", "when", "end"),
    [
        ("git", "init", "kill -INT $$"),
        ("git", "init", "exit 1"),
        ("git", "diff", "kill -INT $$"),  # with a call open
        ("codex", "--version", "kill -INT $$"),
    ],
)
def test_a_signal_that_ends_a_helper_too_is_an_interruption(flyorch, fake, tmp_path, helper, when, end):
    real, shims = shutil.which(helper, path=flyorch.env["PATH"]), tmp_path / "shims"
    shims.mkdir()
    (shims / helper).write_text(f"""#!/bin/sh
case " $* " in *" {when} "*) mkdir {shims}/once 2>/dev/null && kill -INT $(cat {shims}/pid) && {end};; esac
exec {real} "$@"
""")
    (shims / helper).chmod(0o755)
    flags = (*CODEX, "--conditions", "always-fix", "--repeats", "2")
    runner = flyorch.start_run(*flags, PATH=f"{shims}:{flyorch.env['PATH']}")
    (shims / "pid").write_text(str(runner.pid))
    flyorch.finish(runner).expect(130)
    flyorch.run(*flags).expect(0)


def test_a_kill_inside_a_send_needs_reconcile_and_is_never_sent_again(flyorch, fake):
    runner = start_hanging(flyorch, fake, *CODEX, *RANDOM)
    assert flyorch.on_run("status").expect(0).json["status"] == "running"
    assert "already writing" in flyorch.on_run("reconcile").error
    os.killpg(runner.pid, signal.SIGKILL)
    flyorch.finish(runner)
    wait_until(lambda: not processes_inside(flyorch.run_dir), seconds=20)

    assert flyorch.on_run("status").expect(0).json["status"] == "recovery_error"
    for _ in range(2):
        done = flyorch.run(*CODEX, *RANDOM).expect(3)
        assert done.json["status"] == "recovery_error"
        assert "flyorch reconcile" in done.stderr
    flyorch.on_run("extend", "--calls", "1").expect(3)
    assert flyorch.on_run("reconcile").expect(0).json["attempt"] == "random-1"
    assert flyorch.on_run("reconcile").expect(0).json == {"reconciled": False}
    assert len(fake.sends) == 2

    result = flyorch.run(*CODEX, *RANDOM).expect(0).json
    assert [(a["status"], a["calls"]) for a in result["attempts"]] == [("abandoned", 2), ("success", 4)]
    assert (result["tokens"], result["tokens_at_least"]) == (None, 5 * 120)


def test_reconcile_ends_an_agent_whose_guardian_died_too_and_counts_what_it_reported(flyorch, fake):
    runner = start_hanging(flyorch, fake, *OPENCODE, *RANDOM, steps=2)
    wait_until(lambda: (flyorch.run_dir / ".work/random-1/stdout").read_text().count("step_start") == 3)
    guardian = json.loads((flyorch.run_dir / "sends/2.json").read_text())["pid"]
    for pid, number in (
        (runner.pid, signal.SIGSTOP),
        (guardian, signal.SIGKILL),
        (runner.pid, signal.SIGKILL),
    ):
        os.kill(pid, number)
    flyorch.finish(runner)
    assert is_running(fake.sends[-1]["pid"])

    assert flyorch.on_run("reconcile").expect(0).json["processes_killed"] == 2
    assert not processes_inside(flyorch.run_dir)
    assert flyorch.on_run("status").json["tokens_at_least"] == 3 * 120


def test_reconcile_spares_a_stranger_that_has_the_same_pid(flyorch, fake):
    flyorch.run(*CODEX, *ONCE, FLYORCH_FAULT="journal.answered.before").expect(KILLED)
    marker = flyorch.run_dir / "sends/1.json"
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        marker.write_text(json.dumps({**json.loads(marker.read_text()), "pid": stranger.pid}))
        assert flyorch.on_run("reconcile").expect(0).json["processes_killed"] == 0
        assert psutil.Process(stranger.pid).status() != psutil.STATUS_ZOMBIE
        stranger.communicate(b"\n")
    assert stranger.returncode == 0


def test_a_torn_last_line_is_kept_aside_and_cut_off(flyorch, fake):
    flyorch.run(*CODEX, *RANDOM, "--stop-after-attempts", "1").expect(0)
    with (flyorch.run_dir / "journal.jsonl").open("ab") as journal:
        journal.write(b'{"hash":"12')
    before = contents(flyorch.run_dir)
    assert flyorch.on_run("status").expect(0).json["calls_used"] == 3
    assert contents(flyorch.run_dir) == before

    assert flyorch.run().expect(0).json["calls_used"] == 7
    assert flyorch.reader.store.read(flyorch.records("repaired")[0].torn_line) == b'{"hash":"12'


def test_a_journal_that_has_lost_its_end_does_not_repeat_a_send(flyorch, fake):
    flyorch.run(*CODEX, *ONCE, FLYORCH_FAULT="journal.answered.before:2").expect(KILLED)
    journal = flyorch.run_dir / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-30])
    assert flyorch.run().expect(3).json["calls_used"] == len(fake.sends) == 2

    journal.write_bytes(b"")
    assert "has no records" in flyorch.run(*CODEX, *ONCE).error
    assert (flyorch.run_dir / "private").exists()


@pytest.mark.parametrize(
    ("damage", "line"),
    [
        (lambda lines: [*lines[:4], lines[4].replace(b'"call":1', b'"call":2'), *lines[5:]], 5),
        (lambda lines: lines[:6] + lines[7:], 7),
        (lambda lines: [*lines[:2], lines[3], lines[2], *lines[4:]], 3),
        (lambda lines: [*lines[:2], b"\n", *lines[2:]], 3),
        (lambda lines: [*lines[:9], b"\0\0 nonsense\n"], 10),
    ],
    ids=["edited", "removed", "swapped", "blank", "whole last line"],
)
def test_damage_elsewhere_is_refused_with_its_line_and_nothing_is_overwritten(flyorch, fake, damage, line):
    flyorch.run(*CODEX, *RANDOM, "--stop-after-attempts", "1").expect(0)
    journal = flyorch.run_dir / "journal.jsonl"
    journal.write_bytes(b"".join(damage(journal.read_bytes().splitlines(keepends=True))))
    before = contents(flyorch.run_dir)
    for command in ("run", "status", "reconcile"):
        assert f"journal.jsonl, line {line}:" in flyorch.on_run(command).error
    assert contents(flyorch.run_dir) == before


@pytest.mark.parametrize("damage", ["missing", "flipped", "incompatible"])
def test_a_bad_checkpoint_is_refused_by_name_and_nothing_is_overwritten(
    flyorch, fake, small_brain_dir, damage
):
    flags = ("--conditions", "adaptive", "--data-dir", small_brain_dir, "--stop-after-attempts", "1")
    flyorch.run(*CODEX, *flags).expect(0)
    (checkpoint,) = (flyorch.run_dir / "checkpoints").iterdir()
    if damage == "missing":
        checkpoint.unlink()
    elif damage == "flipped":
        checkpoint.write_bytes(checkpoint.read_bytes()[:-1] + b"?")
    else:
        name = flyorch.reader.store.put_checkpoint(b"from another engine")
        swap = {"checkpoint": name}
        rewrite_journal(
            flyorch.run_dir,
            [r.model_copy(update=swap) if r.type == "committed" else r for r in flyorch.records()],
        )
        checkpoint = flyorch.run_dir / name
    before, sends = contents(flyorch.run_dir), len(fake.sends)
    assert checkpoint.name in flyorch.run().error
    assert (contents(flyorch.run_dir), len(fake.sends)) == (before, sends)


def test_a_decision_that_does_not_replay_is_not_sent(flyorch, fake):
    flyorch.run(*CODEX, *ONCE, FLYORCH_FAULT="journal.decided.after").expect(KILLED)
    *earlier, decided = flyorch.records()
    rewrite_journal(flyorch.run_dir, [*earlier, decided.model_copy(update={"seal": "0" * 64})])
    assert "does not replay" in flyorch.run().expect(1).json["message"]
    assert not fake.sends


def test_a_crash_just_after_a_bad_login_still_pauses(flyorch, fake):
    fake.script(always={"lines": ['{"type":"turn.failed","error":{"message":"status 401"}}'], "exit": 1})
    flyorch.run(*CODEX, *RANDOM, FLYORCH_FAULT="journal.answered.after").expect(KILLED)
    assert flyorch.run().expect(1).json["reason"] == "login"
    assert len(fake.sends) == 1
