"""The backend plug-in of the manual, installed through a real entry point."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.stage import serving
from tests.support.agents import PLUG_IN as SOURCE
from tests.support.agents import install_plug_ins
from tests.support.running import processes_inside, wait_until

ACME = ("--backend", "acme", "--model", "anvil")
ONE_FIX = ("--conditions", "always-fix", "--repeats", 1)
PROGRAM = """#!/bin/sh
echo '{"type": "text", "text": "Mending it."}'
echo '{"type": "usage", "in": 70, "out": 7}'
[ -z "$ACME_HANGS" ] || sleep 300
cat >discount.py <<END
def discounted_total(subtotal, percent):
    return subtotal * (100 - percent) // 100
END
echo '{"type": "done"}'
"""
MODULES = {
    "acme": SOURCE.replace("checks=", 'login_variables=["ACME_HANGS"], checks='),
    "free": SOURCE.replace('checks={"acme": find_acme}', 'model="none", reports_cost="always"'),
    "exits": "raise SystemExit(3)",
    "cautious": "from flyorch.agents.plugin import Caution\nraise Caution('It is untested.')",
    "no_kind": "KIND = 1",
    "bad_create": SOURCE.replace("self.provider = provider", "1 / 0"),
    "bad_check": SOURCE.replace("return plugin.BackendInfo(", "return dict("),
    "bad_doctor": SOURCE.replace('{"acme": find_acme}', '{"bad_doctor": lambda: 1 / 0}'),
    "bad_command": SOURCE.replace("return request.command", "request.command"),
    "bad_parse": SOURCE.replace('line["out"]', 'line["output"]'),
    "bad_event": SOURCE.replace("plugin.Finished()", '"finished"'),
}


@pytest.fixture
def installed(flyorch):
    """The variables with which `flyorch` finds the plug-ins and the program."""
    files = {f"{name}_backend.py": source for name, source in MODULES.items()} | {"bin/acme": PROGRAM}
    return install_plug_ins(flyorch, files, [*MODULES, "missing", "local"])


def test_a_plug_in_mends_a_task_and_its_run_verifies_without_it(flyorch, installed):
    assert "needs prices" in flyorch.run(*ACME, *ONE_FIX, "--max-cost", 1).error
    result = flyorch.run(*ACME, *ONE_FIX).expect(0).json
    assert ([attempt["status"] for attempt in result["attempts"]], result["tokens"]) == (["success"], 77)
    assert flyorch.reader.state.started.backend.label == "Acme, model anvil"

    del flyorch.env["PYTHONPATH"]
    assert flyorch.on_run("verify").expect(0).json["verdict"] == "IDENTICAL"
    assert "'acme' is not one of" in flyorch.run(*ACME).expect(2).stderr


def test_a_plug_in_says_which_flags_it_takes_and_cannot_take_another_name(flyorch, installed):
    assert "Name one with --model" in flyorch.run("--backend", "acme", *ONE_FIX).error
    assert "free backend has no model" in flyorch.run("--backend", "free", "--model", "m", *ONE_FIX).error
    flyorch.run("--backend", "free", *ONE_FIX, "--max-cost", 1).expect(0)
    assert flyorch.reader.state.started.backend.name == "free"


def test_a_plug_in_serves_a_study_which_needs_a_budget_when_large(flyorch, installed):
    flags = (*ACME, "--arms", "always-fix", "--task", "discount", "--json")
    assert "Give it a budget" in flyorch("study", *flags, "--seeds", 50).error
    (arm,) = flyorch("study", *flags, "--seeds", 1).expect(0).json["arms"]
    assert arm["choices"] == {"investigate": 0, "fix": 1, "test": 0}
    flyorch("verify", "--study-dir", "runs/study").expect(0)


def test_reconcile_reads_the_usage_that_a_plug_in_left_behind(flyorch, installed):
    runner = flyorch.start_run(*ACME, *ONE_FIX, ACME_HANGS="1")
    wait_until(lambda: ["sleep", "300"] in [found["cmdline"] for found in processes_inside(flyorch.run_dir)])
    os.killpg(runner.pid, signal.SIGKILL)
    flyorch.finish(runner)
    assert "Install that plug-in" in flyorch.on_run("reconcile", PYTHONPATH="").error
    flyorch.on_run("reconcile").expect(0)
    (record,) = flyorch.records("reconciled")
    assert (record.usage.tokens, record.usage.complete) == (77, False)


def test_the_workstation_sends_to_a_plug_in(installed, tmp_path):
    (tmp_path / "shop").mkdir()
    with serving(tmp_path, *ACME, "--workspace", "shop", **installed) as server:
        server.change("/api/desk/sends", id="send-number-1", prompt="Mend it")
        wait_until(lambda: server.get("/api/desk").json()["last_send"]["state"] != "running")
        assert server.get("/api/desk").json()["last_send"]["state"] == "completed"
        assert "Mending it." in server.get("/api/desk/sends/send-number-1/lines").text
    assert (tmp_path / "shop/discount.py").exists()


def test_doctor_lists_plug_ins_and_fails_only_for_the_chosen_one(flyorch, installed, fake, small_brain_dir):
    def examine(code, *flags):
        done = flyorch("doctor", "--data-dir", small_brain_dir, "--json", *flags).expect(code)
        return {check["name"]: (check["status"], check["message"]) for check in done.json["checks"]}

    checks = examine(0, *ACME)
    for name, status, words in [
        ("acme", "ok", "bin/acme"),
        ("free", "ok", "Acme, model"),
        ("backend", "ok", "Acme, model anvil"),
        ("missing", "warning", "failed in its import"),
        ("exits", "warning", "SystemExit"),
        ("no_kind", "warning", "Point it at a BackendKind"),
        ("cautious", "warning", "It is untested."),
        ("bad_doctor", "warning", "ZeroDivisionError"),
    ]:
        assert checks[name][0] == status
        assert words in checks[name][1]
    assert "local" not in checks
    assert examine(1, "--backend", "missing")["missing"][0] == "failed"


@pytest.mark.parametrize(
    ("name", "step"), [("missing", "its import"), ("bad_create", "create"), ("bad_check", "check")]
)
def test_a_plug_in_that_cannot_start_is_refused(flyorch, installed, name, step):
    assert f"{name} failed in {step}" in flyorch.run("--backend", name, "--model", "m", *ONE_FIX).error
    assert not flyorch.run_dir.exists()


@pytest.mark.parametrize(
    ("name", "step", "calls"),
    [("bad_command", "command", 0), ("bad_parse", "parse", 1), ("bad_event", "parse", 1)],
)
def test_a_mistake_pauses_the_run_until_it_is_repaired(flyorch, installed, name, step, calls):
    flags = ("--backend", name, "--model", "m", *ONE_FIX)
    result = flyorch.run(*flags).expect(1).json
    assert (result["status"], result["calls_used"]) == ("paused", calls)
    assert f"{name} failed in {step}" in result["message"]

    Path(installed["PYTHONPATH"], f"{name}_backend.py").write_text(SOURCE)
    assert flyorch.run(*flags).expect(0).json["calls_used"] == calls + 1


def test_help_imports_no_backend():
    code = "import json, sys, flyorch.cli.app; print(json.dumps(list(sys.modules)))"
    modules = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert "flyorch.cli.options" in modules
    assert not [name for name in modules if name.startswith("flyorch.agents")]
