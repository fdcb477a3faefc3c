import json
import os
import shutil
import signal
from types import SimpleNamespace

import psutil
import pytest

from flyorch import Run
from flyorch.errors import FlyorchError
from tests.support.agents import SHELL_AGENT
from tests.support.fake import CODEX, ONCE, OPENCODE, RANDOM, SOLVES, returning
from tests.support.model import MODEL, Raw
from tests.support.projects import MENDS, PYTEST, SOURCE, flag_project, python_project
from tests.support.running import processes_inside, wait_until

WHOLE = {"Content-Type": "application/json"}
PRICES = ("--price-input", "1000", "--price-output", "5000")  # a fake step then costs $0.20


def test_a_token_cap_stops_between_turns_survives_resume_and_can_be_extended(flyorch, fake):
    for flags in ((*CODEX, *ONCE, "--max-tokens", "200"), ()):
        result = flyorch.run(*flags).expect(4).json
        assert (result["status"], result["reason"], result["tokens"]) == ("budget_exhausted", "tokens", 240)
    assert "still be at its limit of 210 tokens" in flyorch.on_run("extend", "--tokens", "10").error
    assert "needs prices" in flyorch.on_run("extend", "--cost", "1").error
    flyorch.on_run("extend", "--tokens", "1000").expect(0)
    assert flyorch.run().expect(4).json["calls_used"] == len(fake.sends) == 5


def test_a_cost_cap_counts_the_prices_given(flyorch, fake):
    result = flyorch.run(*CODEX, *RANDOM, *PRICES, "--max-cost", "0.6").expect(0).json
    assert (result["reason"], result["cost"], len(fake.sends)) == ("cost", 0.6, 3)


def test_a_cost_cap_counts_the_cost_reported_and_stops_a_turn_in_flight(flyorch, fake):
    fake.script(always={"cost": 0.25, "steps": 100, "step_seconds": 1})
    result = (
        flyorch.run(
            "--backend", "opencode", "--model", "fake/fake", "--no-sandbox", *ONCE, "--max-cost", "0.5"
        )
        .expect(4)
        .json
    )
    assert (result["status"], result["cost"], result["cost_at_least"]) == ("budget_exhausted", None, 0.5)
    assert not processes_inside(flyorch.run_dir)
    flyorch.on_run("extend", "--cost", "1").expect(0)


@pytest.mark.parametrize("flags", [(*CODEX, "--max-tokens", "9999"), (*OPENCODE, *PRICES, "--max-cost", "9")])
def test_unknown_usage_under_a_cap_pauses_until_it_is_accepted(flyorch, fake, flags):
    fake.script(send1={"usage": False}, fix=SOLVES)
    for _ in range(2):
        result = flyorch.run(*flags, *ONCE).expect(1).json
        assert (result["status"], result["reason"], result["tokens"]) == ("paused", "unknown_usage", None)
    assert len(fake.sends) == 1
    assert "tokens unknown; cost unknown" in flyorch("status", "--run-dir", flyorch.run_dir).stdout
    assert "--accept-unknown-usage" in flyorch.on_run("extend", "--calls", "1").error
    flyorch.on_run("extend", "--accept-unknown-usage").expect(0)
    assert flyorch.run().expect(0).json["calls_used"] == 3


def test_a_reported_cost_of_zero_is_unknown_and_not_free(flyorch, fake):
    result = (
        flyorch.run("--backend", "opencode", "--model", "fake/fake", "--no-sandbox", *ONCE, "--max-cost", "1")
        .expect(1)
        .json
    )
    assert (result["reason"], result["tokens"], result["cost"]) == ("unknown_usage", 120, None)


def test_unknown_usage_under_the_default_cap_is_shown_and_stops_nothing(flyorch, fake):
    fake.script(send1={"usage": False}, fix=SOLVES)
    result = flyorch.run(*OPENCODE, *ONCE).expect(0).json
    assert (result["tokens"], result["tokens_at_least"]) == (None, 240)


@pytest.mark.parametrize(
    ("turn", "flags", "cause"),
    [
        ({"steps": 1000, "step_seconds": 0.05}, ("--max-steps", "3"), "steps"),
        ({"shell": "yes"}, ("--max-output-mb", "1"), "output_bytes"),
        ({"shell": "yes >&2"}, ("--max-output-mb", "1"), "output_bytes"),
        ({"sleep": 300}, ("--deadline", "0.5"), "seconds"),
    ],
)
def test_a_turn_limit_stops_the_agent_and_ends_the_attempt(flyorch, fake, turn, flags, cause):
    fake.script(always=turn)
    assert flyorch.run(*OPENCODE, *ONCE, *flags).expect(4).json["attempts"][0]["status"] == "failed"
    (answer,) = flyorch.records("answered")
    assert (answer.outcome, answer.cause) == ("stopped", cause)
    assert len(flyorch.reader.store.read(answer.output)) < 1_100_000


def test_a_timed_out_agent_is_dead_before_its_edits_are_scored(flyorch, fake, tmp_path):
    keeps_editing = f"(trap '' TERM; while :; do touch {tmp_path}/alive {SOURCE}; sleep 0.01; done) &"
    fake.script(fix={**MENDS, "shell": keeps_editing, "sleep": 300})
    only_if_dead = f"rm -f {tmp_path}/alive; sleep 0.2; test ! -e {tmp_path}/alive && {PYTEST}"
    task = python_project(tmp_path / "project", test=only_if_dead)
    done = flyorch.run(*CODEX, *ONCE, "--task", task, "--deadline", "3").expect(0)
    assert flyorch.records("answered")[-1].cause == "seconds"
    assert "longer than --deadline" in done.stderr


def test_an_agent_is_frozen_while_its_runner_is_suspended(flyorch, fake):
    fake.script(send1={"steps": 10_000, "step_seconds": 0.05})
    runner = flyorch.start_run(*OPENCODE, *ONCE, "--max-steps", "60")
    agent = psutil.Process(wait_until(lambda: fake.sends)[0]["pid"])
    os.kill(runner.pid, signal.SIGSTOP)
    wait_until(lambda: agent.status() == psutil.STATUS_STOPPED)
    os.kill(runner.pid, signal.SIGCONT)
    flyorch.finish(runner).expect(4)
    assert flyorch.records("answered")[0].cause == "steps"


def test_the_edits_of_a_stopped_turn_are_scored(flyorch, fake):
    fake.script(fix={**SOLVES, "steps": 1000, "step_seconds": 0.05})
    assert flyorch.run(*OPENCODE, *ONCE, "--max-steps", "2").expect(0).json["attempts"][0]["passed"] == 5


def test_extend_goes_on_from_the_best_patch_and_not_the_last(flyorch, fake):
    starts_from_best = "grep -q 'return subtotal_cents$' discount.py || rm test_discount.py"
    fake.script(
        send3=returning("subtotal_cents"), send4=returning("1"), send6={"shell": starts_from_best}, fix=SOLVES
    )
    flyorch.run(*CODEX, *ONCE).expect(4)
    assert "limit of 5 calls" in flyorch.on_run("extend").error

    granted = flyorch.on_run("extend", "--calls", "3", "--seconds", "60").expect(0).json["continuation"]
    assert (granted["from_attempt"], granted["from_turn"], granted["calls"]) == ("random-1", 3, 3)
    flyorch.on_run("extend", "--calls", "1").expect(0)
    assert len(fake.sends) == 5

    result = flyorch.run(*CODEX, *ONCE).expect(0).json
    assert [(a["baseline_passed"], a["passed"], a["calls"]) for a in result["attempts"]] == [
        (1, 0, 5),
        (2, 5, 4),
    ]
    assert {"scope": "turn", "measure": "seconds", "amount": 360} in result["limits"]
    assert (
        "-    return subtotal_cents - discount_percent"
        in (flyorch.run_dir / "patches/random-2.patch").read_text()
    )
    assert "has succeeded" in flyorch.on_run("extend", "--calls", "1").error


def test_extend_lets_the_rest_of_a_pilot_run_with_its_own_limits(flyorch, fake):
    flyorch.run(*CODEX, *RANDOM, "--max-calls", "3").expect(0)
    assert flyorch.on_run("extend", "--calls", "20").expect(0).json["continuation"] is None
    fake.script()
    assert [attempt["calls"] for attempt in flyorch.run().expect(0).json["attempts"]] == [3, 5]


def test_a_nearly_full_disk_is_refused_before_the_run_and_pauses_before_a_send(tmp_path, monkeypatch):
    free = [10**6]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free[0]))
    run = Run(conditions=["random"], run_dir=tmp_path / "run")
    with pytest.raises(FlyorchError, match="is full"):
        run.execute()

    def fill(event):
        free[0] = 10**6 if event.type == "decided" else free[0]

    free[0] = 10**9
    result = run.execute(fill)
    assert (result.status, result.calls_used) == ("paused", 0)


def repeater(model):
    """An agent whose every request is billed 2.5 million tokens, or $6.50 on gpt-4o."""
    usage = {"prompt_tokens": 2_466_667, "completion_tokens": 33_333}
    model.models.add("gpt-4o")
    model.always(
        Raw(
            json.dumps({"choices": [{"message": {"content": "Hm."}}], "usage": usage}).encode(), headers=WHOLE
        )
    )
    return "--backend", "command", "--agent-command", SHELL_AGENT, "--base-url", model.url


@pytest.mark.parametrize(("name", "cap", "calls"), [("gpt-4o", "$10.00", 2), (MODEL, "10,000,000 tokens", 4)])
def test_a_paid_agent_has_a_cap_with_no_flags(flyorch, model, name, cap, calls):
    done = flyorch.run(*repeater(model), "--model", name, *ONCE).expect(4)
    assert f"The cap is {cap} in all, by default" in done.stderr.partition("turn 1")[0]
    assert (len(model.requests), done.json["status"]) == (calls, "budget_exhausted")
    assert f"The default limit of {cap} in all is reached" in done.json["message"]


def test_the_default_cap_grows_with_extend_and_gives_way_to_the_users_word(flyorch, model):
    flags = (*repeater(model), "--model", "gpt-4o", "--conditions", "always-fix", "--repeats", 9)
    flyorch.run(*flags).expect(4)
    for more, resumed_with, served in ((10, (), 4), (1, ("--max-cost", 38), 6)):
        flyorch.on_run("extend", "--cost", more).expect(0)
        flyorch.run(*resumed_with).expect(4)
        assert len(model.requests) == served
    assert "began with other settings" in flyorch.run("--max-cost", "none").error

    lifted = flyorch.run("--fresh", "--repeats", 1, "--max-cost", "None").expect(4)
    assert (lifted.json["cost"], "only calls and time" in lifted.stderr) == (pytest.approx(32.5), True)
    assert "dollars, or none" in flyorch.run("--max-cost", "lots").expect(2).stderr


def test_replies_with_no_usage_use_up_a_cap_without_a_pause(flyorch, model):
    flags = (*repeater(model), "--model", MODEL, *ONCE, "--max-tokens", 50_000)
    model.always(Raw(b'{"choices": [{"message": {"content": "Hm."}}]}', headers=WHOLE))
    result = flyorch.run(*flags).expect(4).json
    assert (result["reason"], result["tokens"], len(model.requests)) == ("tokens", None, 2)
    assert "counting estimates" in result["message"]


def test_a_request_for_an_unpriced_model_pauses_the_run_until_it_has_prices(flyorch, model):
    flags = (*repeater(model), "--agent-command", SHELL_AGENT.replace("{model}", MODEL), "--model", "gpt-4o")
    result = flyorch.run(*flags, *ONCE, "--max-cost", 0.1).expect(1).json
    assert (result["reason"], result["cost"], model.requests) == ("unpriced", 0, [])
    assert "--price-input" in result["message"]
    assert flyorch.run(*PRICES).expect(4).json["reason"] == "cost"


def test_an_agent_whose_usage_cannot_be_known_is_bound_by_calls_and_time(flyorch, tmp_path):
    flags = ("--backend", "command", "--agent-command", "date +%N >> src/flags.py")
    done = flyorch.run(*flags, "--task", flag_project(tmp_path / "project")).expect(4)
    assert "usage cannot be known, so only calls and time bound" in done.stderr.partition("turn 1")[0]
    assert done.json["calls_used"] == 5
    assert {"scope": "turn", "measure": "seconds", "amount": 3600} in done.json["limits"]


def test_a_study_divides_the_default_cap(flyorch, model):
    flags = (*repeater(model), "--model", "gpt-4o", "--arms", "always-fix", "--tasks", 1)
    assert "too little for each of 201" in flyorch("study", *flags, "--seeds", 201, "--max-calls", 999).error
    done = flyorch("study", *flags, "--seeds", 2).expect(4)
    assert "5 calls and $5.00 each" in done.stderr
    assert "The cap is $10.00 in all, by default" in done.stderr
    assert len(model.requests) == 2
