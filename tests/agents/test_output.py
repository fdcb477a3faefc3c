"""Recorded output of the real CLIs, and output that users of other versions report."""

import json
import os
from pathlib import Path

import pytest

from flyorch.agents import progress
from flyorch.agents.backend import Request, Session
from flyorch.agents.claude import Claude
from flyorch.agents.codex import Codex
from flyorch.agents.opencode import OpenCode
from flyorch.agents.provider import Provider
from flyorch.agents.send import CHUNK_BYTES, LONGEST_LINE_BYTES, Send
from flyorch.instructions import Instruction
from flyorch.journal.budget import Usage
from flyorch.process.supervisor import Command

TRANSCRIPTS = Path(__file__).with_name("transcripts")
BACKENDS = {"claude": Claude, "codex": Codex, "opencode": OpenCode}


def recorded(name):
    return (TRANSCRIPTS / f"{name}.jsonl").read_bytes()


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # with no settings for an agent

    def send(backend, output, then="exit 0", session=None, secret=None):
        (tmp_path / "recorded").write_bytes(output)
        agent = BACKENDS[backend](Provider("provider/model"))
        agent.secret = secret
        agent.command = lambda request: Command(
            ["sh", "-c", f"cat recorded; {then}"], tmp_path, os.environ, 60
        )
        send.entries = []
        send.last = Send(agent, tmp_path / "output", {}, on_entry=send.entries.append)
        return send.last.run(Request("prompt", Instruction.FIX, tmp_path, tmp_path, 60, session))

    return send


@pytest.mark.parametrize(
    ("name", "exit_code", "outcome", "cause", "tokens"),
    [
        ("claude-edit", 0, "completed", None, 360),
        ("claude-denied_edit", 0, "completed", None, 360),
        ("claude-resume", 0, "completed", None, 240),
        ("claude-max_turns", 1, "stopped", "steps", None),
        ("claude-max_budget", 1, "stopped", "cost", None),
        ("claude-http401", 1, "failed", "login", None),
        ("claude-http429", 1, "failed", "rate_limit", None),
        ("claude-unknown_model", 1, "failed", "unknown_model", None),
        ("claude-lost_session", 1, "failed", "session_lost", None),
        ("codex-edit", 0, "completed", None, 360),
        ("codex-denied_edit", 0, "completed", None, 360),
        ("codex-unfinished_command", 0, "completed", None, 240),
        ("codex-unicode", 0, "completed", None, 120),
        ("codex-cut", 1, "failed", "agent_error", None),
        ("codex-edit_then_401", 1, "failed", "login", None),
        ("codex-http401", 1, "failed", "login", None),
        ("codex-kill_SIGTERM", 1, "failed", "unfinished", None),
        ("codex-sandbox_broken", 0, "failed", "sandbox", 360),
        ("codex-unknown_model", 1, "failed", "unknown_model", None),
        ("opencode-edit", 0, "completed", None, 360),
        ("opencode-denied_edit", 0, "completed", None, 360),
        ("opencode-empty", 0, "completed", None, 120),
        ("opencode-resume", 0, "completed", None, 240),
        ("opencode-tool_exit3", 0, "completed", None, 240),
        ("opencode-unicode", 0, "completed", None, 120),
        ("opencode-denied_ask", 0, "failed", "unfinished", None),
        ("opencode-edit_then_401", 1, "failed", "login", None),
        ("opencode-http401", 1, "failed", "login", None),
        ("opencode-kill_SIGTERM", 143, "failed", "unfinished", None),
    ],
)
def test_recorded_output(replay, name, exit_code, outcome, cause, tokens):
    reply = replay(name.split("-")[0], recorded(name), f"exit {exit_code}")
    assert (reply.verdict.outcome, reply.verdict.cause) == (outcome, cause)
    assert (reply.usage.tokens if reply.usage.complete else None) == tokens
    assert (reply.session is not None) == (outcome == "completed")


def test_claude_codes_resumed_call_costs_only_its_own_part(replay):
    first = replay("claude", recorded("claude-edit"))
    second = replay("claude", recorded("claude-resume"), session=first.session)
    assert second.usage.cost == pytest.approx(first.usage.cost * 2 / 3)
    assert [(one.kind, one.text, one.failed) for one in replay.entries] == [
        ("tool", "echo failing; exit 3", True),
        ("message", "Ran.", False),
    ]


def test_claude_code_reports_what_it_had_spent_when_it_is_killed(replay):
    reply = replay("claude", b"".join(recorded("claude-edit").splitlines(keepends=True)[:-1]), "kill -9 $$")
    assert (reply.verdict.outcome, reply.usage.tokens, reply.usage.complete) == ("failed", 360, False)


def test_opencode_names_an_unconfigured_model_only_in_its_log(replay):
    log = (
        'level=ERROR run=1 message=failed error="ProviderModelNotFoundError: Model not found: a/b." cause="x"'
    )
    reply = replay("opencode", recorded("opencode-unknown_model"), f"echo '{log}' >&2; exit 1")
    assert reply.verdict.cause == "unknown_model"


def test_codex_usage_is_the_growth_of_the_running_total(replay):
    thread = json.loads(recorded("codex-usage_2_resumed").split(b"\n")[0])["thread_id"]
    assert replay("codex", recorded("codex-usage_1_failed"), "exit 1").usage == Usage()
    session = Session(id=thread, usage=Usage(input=60, cached=40, output=20), workspace="")
    reply = replay("codex", recorded("codex-usage_2_resumed"), session=session)
    assert reply.usage == Usage(input=120, cached=80, output=40, complete=True)
    assert reply.session.usage.tokens == 360


def test_a_resume_that_starts_another_thread_fails(replay):
    session = Session(id="not-a-uuid", usage=Usage(), workspace="")
    reply = replay("codex", recorded("codex-malformed_session"), session=session)
    assert (reply.verdict.cause, reply.session) == ("session_changed", session)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_process_that_lingers_after_its_final_event_is_killed_and_its_turn_kept(
    replay, backend, monkeypatch
):
    monkeypatch.setattr(progress, "LINGER_SECONDS", 0.1)
    reply = replay(backend, recorded(f"{backend}-edit"), "sleep 300")
    assert (reply.verdict.outcome, reply.usage.complete) == ("completed", True)
    assert "did not exit" in reply.verdict.message


def test_an_error_then_a_normal_stop_then_exit_1_is_completed_with_a_warning(replay):
    error = b'{"type":"error","error":{"name":"APIError","data":{"message":"overloaded"}}}\n'
    verdict = replay("opencode", error + recorded("opencode-edit"), "exit 1").verdict
    assert (verdict.outcome, verdict.message) == ("completed", "APIError: overloaded")


def test_a_normal_stop_then_an_unexplained_exit_1_is_failed(replay):
    assert replay("opencode", recorded("opencode-edit"), "exit 1").verdict.outcome == "failed"


def test_a_reconnect_notice_is_not_the_end(replay):
    first, *rest = recorded("codex-edit").splitlines(keepends=True)
    notice = b'{"type":"error","message":"Reconnecting... 1/5 (status 429)"}\n'
    assert replay("codex", b"".join([first, notice, *rest])).verdict.outcome == "completed"


def test_an_error_that_work_has_followed_does_not_name_the_failure(replay):
    output = b'{"type":"error","message":"status 429"}\n' + recorded("codex-kill_SIGTERM")
    assert replay("codex", output, "exit 1").verdict.cause == "unfinished"


@pytest.mark.parametrize("backend", BACKENDS)
def test_no_output_and_exit_0_is_failed_with_stderr_shown(replay, backend):
    verdict = replay(backend, b"", r"printf '\033[31mno luck\033[0m' >&2").verdict
    assert verdict.outcome == "failed"
    assert verdict.message.endswith("without finishing its turn. no luck")


def test_an_error_and_exit_0_is_failed(replay):
    assert replay("opencode", recorded("opencode-http401")).verdict.outcome == "failed"


def test_text_without_a_final_event_is_failed_and_its_usage_unknown(replay):
    reply = replay("opencode", b"".join(recorded("opencode-edit").splitlines(keepends=True)[:-1]))
    assert (reply.verdict.outcome, reply.usage.complete, reply.usage.tokens) == ("failed", False, 240)


@pytest.mark.parametrize("backend", BACKENDS)
def test_prose_blank_lines_and_strange_events_stay_in_the_raw_output_only(replay, backend):
    noise = (
        b'Update available!\n\n[1]\n{"type":"novel"}\n{"type":"tool_use","part":7}\n{broken\n\xff\n'
        + b'{"a":' * 9999
    )
    output = noise + b"\n" + recorded(f"{backend}-edit").replace(b"\n", b"\r\n\n").rstrip()
    reply = replay(backend, output)
    assert (reply.verdict.outcome, reply.usage.tokens) == ("completed", 360)
    assert b"".join(replay.last.raw_output()).startswith(output)


def test_a_line_too_long_to_hold_is_skipped_and_said(replay):
    huge = json.dumps({"type": "text", "part": {"text": "x" * LONGEST_LINE_BYTES}}).encode() + b"\n"
    assert replay("opencode", huge + recorded("opencode-edit")).verdict.outcome == "completed"
    assert "raw output only" in replay.entries[-1].text


def test_the_key_is_struck_from_entries_and_raw_output_even_across_chunks(replay):
    key = "sk-0123456789abcdef"
    padding = b"." * (CHUNK_BYTES - 5) + key.encode() + b"\n"
    replay("codex", padding + recorded("codex-edit").replace(b"Scripted", key.encode()), secret=key)
    assert replay.entries[-1].text == "[key withheld] edit finished."
    assert b"0123456789" not in b"".join(replay.last.raw_output())
