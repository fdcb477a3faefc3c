"""What only the real OpenCode and Codex are tested for, against a scripted model on loopback."""

import os
import signal
import socket
from datetime import UTC, datetime, timedelta

import pytest

from flyorch.agents.codex import CODEX
from flyorch.agents.opencode import OPENCODE
from flyorch.journal.endings import local_time
from flyorch.runner.answers import read_details, read_transcript
from flyorch.tasks.files import remove
from tests.support.fake import ONCE, RANDOM
from tests.support.forked import ForkedFlyorch
from tests.support.model import MODEL, Cut, Edit, Shell, Status, Tool, competent
from tests.support.projects import FLAGS, SOURCE, flag_project, git, python_project
from tests.support.running import Flyorch, processes_inside, wait_until

both = pytest.mark.parametrize("backend", ["opencode", "codex"])
KEY = "sk-planted-0123456789abcdef"
ONE_CALL = (*ONCE, "--max-calls", "1")
FIXES = ("--conditions", "always-fix", "--repeats", 1)
# Long enough for a loaded machine to start the CLI and get its first answer.
SILENT_SECONDS = {"opencode": 20, "codex": 10}


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


def answers(flyorch):
    return flyorch.records("answered")


def transcript(flyorch, number=-1):
    return read_transcript(flyorch.reader.store, answers(flyorch)[number])


@both
def test_the_full_size_brain_drives_the_agent_from_one_test_to_five(tmp_path, model, standin_dir, backend):
    """Just as a user has it: no fork, and OpenCode without the tests' settings for its compiler."""
    path = [folder for folder in os.get_exec_path() if not folder.startswith(str(tmp_path.parent))]
    flags = ("--conditions", "adaptive", "--repeats", "1", "--data-dir", standin_dir)
    with Flyorch(tmp_path) as flyorch:
        result = flyorch.run(*model.flags(backend), *flags, PATH=os.pathsep.join(path)).expect(0).json
    attempt = result["attempts"][0]
    assert (attempt["baseline_passed"], attempt["passed"], attempt["status"]) == (1, 5, "success")
    assert result["brain"]["neurons"] == 166_700
    assert result["backend"]["cli_version"] == {"codex": CODEX, "opencode": OPENCODE}[backend].tested_version
    assert len(model.prompts) == result["calls_used"]
    assert {request["key"] for request in model.requests} == {None}


@both
def test_a_session_is_resumed_metered_and_kept_apart_from_its_surroundings(flyorch, model, backend, tmp_path):
    home = tmp_path / "home"
    for planted in (
        "AGENTS.md",
        "home/.codex/AGENTS.md",
        "home/.config/opencode/AGENTS.md",
        "home/.claude/CLAUDE.md",
    ):
        (tmp_path / planted).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / planted).write_text("PLANTED-CONTEXT")
    (tmp_path / ".git").mkdir()
    model.script = lambda prompt: (
        [Shell("env; pwd"), "Ran."] if prompt.startswith("Run") else competent(prompt)
    )

    flags = (*model.flags(backend), *ONCE, "--api-key-env", "MY_KEY", "--no-sandbox")  # which hides them all
    result = flyorch.run(*flags, MY_KEY=KEY, HOME=str(home), OTHER_SECRET="another-secret").expect(0).json

    first, second, third = model.prompts
    assert first.startswith("Run the tests and report the result.\n\nYou may edit only discount.py.")
    assert second == "Run the tests and report the result."
    assert third == "Fix the discount function while preserving the tests."
    assert "You may edit only discount.py" in model.requests[-1]["raw"]
    assert len({read_details(flyorch.reader.store, answer).session.id for answer in answers(flyorch)}) == 1
    # Codex reports a running total and OpenCode a figure a step. Both make two requests a turn here.
    assert [(a.usage.input, a.usage.cached, a.usage.output) for a in answers(flyorch)] == [(120, 80, 40)] * 3
    assert (result["tokens"], result["cost"]) == (720, None)
    assert {request["key"] for request in model.requests} == {f"Bearer {KEY}"}
    assert "random-1/workspace" in next(
        entry.output for entry in transcript(flyorch, 0) if entry.kind == "tool"
    )
    for leak in ("PLANTED-CONTEXT", KEY, "another-secret"):
        assert not any(leak in request["raw"] for request in model.requests)


@both
def test_a_goal_is_proved_by_test_and_met_by_fix(flyorch, model, backend, tmp_path, small_brain_dir):
    proof = Shell("echo 'def test_goal(): assert is_leap(2024)' >> tests/test_leap.py")
    fix = Shell(f"sed -i 's/100 ==/100 !=/' {SOURCE}")
    model.script = lambda prompt: [proof if prompt.startswith("Write") else fix, "Done."]
    old = {"tests/test_leap.py": "from dates.leap import is_leap\ndef test_old(): assert not is_leap(2023)\n"}
    flags = ("--task", python_project(tmp_path / "project", old), "--data-dir", small_brain_dir)
    done = flyorch.run(*model.flags(backend), *flags, "--goal", "2024 is a leap year").expect(0).json
    assert [record.instruction.value for record in flyorch.records("decided")] == ["test", "fix"]
    assert [test["name"] for test in done["attempts"][0]["goal_tests"]] == ["tests.test_leap::test_goal"]


def test_opencode_cannot_write_outside_the_workspace_with_its_own_tools(flyorch, model, tmp_path):
    git(tmp_path, "init")  # without a Git root of its own, the workspace would extend to this one
    outside = tmp_path / "outside.txt"
    write = Tool("write", {"filePath": str(outside), "content": "x"})
    model.always(write, "Tried.")
    flyorch.run(*model.flags("opencode"), *FIXES, "--max-calls", 1).expect(4)
    assert transcript(flyorch)[0].failed
    assert not outside.exists()


def test_under_codex_a_test_can_open_a_loopback_socket_and_write_a_cache(flyorch, model):
    talk = (
        "import socket; s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"
    )
    model.always(Shell(f'python3 -c "{talk}" && mkdir "$XDG_CACHE_HOME/go-build" "$HOME/go"'), "Ran.")
    flyorch.run(*model.flags("codex"), *ONE_CALL).expect(4)
    assert [entry.failed for entry in transcript(flyorch) if entry.kind == "tool"] == [False]


def test_doctor_says_when_the_agent_would_see_failures_that_scoring_does_not(
    flyorch, small_brain_dir, tmp_path
):
    files = {"tests/test_it.py": f"def test_cache(): open('{tmp_path}/cache', 'w')\n"}
    task = python_project(tmp_path / "project", files, sandbox=False)
    flags = ("--backend", "codex", "--task", task, "--data-dir", small_brain_dir, "--json")
    found = flyorch("doctor", *flags).json["checks"][-1]
    assert (found["name"], found["status"]) == ("agent's tests", "warning")
    assert "test_cache" in found["message"]


@both
def test_a_background_job_and_a_failing_command_do_not_outlive_a_normal_turn(flyorch, model, backend):
    model.always(
        Shell("nohup sleep 300 >/dev/null 2>&1 &"), Shell("echo failing; exit 3"), "a\u2028b\u0085c \u00e9"
    )
    flyorch.run(*model.flags(backend), *ONE_CALL).expect(4)
    assert answers(flyorch)[0].outcome == "completed"
    assert [entry.output for entry in transcript(flyorch) if entry.failed] == ["failing\n"]
    assert transcript(flyorch)[-1].text == "a\u2028bc \u00e9"
    assert not processes_inside(flyorch.run_dir)


@both
def test_a_two_megabyte_answer_arrives_whole(flyorch, model, backend):
    model.always("x" * 2_000_000)
    flyorch.run(*model.flags(backend), *ONE_CALL).expect(4)
    assert answers(flyorch)[0].outcome == "completed"
    assert b"x" * 2_000_000 in flyorch.reader.store.read(answers(flyorch)[0].output)


@both
def test_a_signal_stops_the_agent_and_its_shell_and_leaves_no_violation(flyorch, model, backend):
    model.always(Shell("sleep 300"))
    runner = flyorch.start_run(*model.flags(backend), *ONCE)
    wait_until(lambda: ["sleep", "300"] in [found["cmdline"] for found in processes_inside(flyorch.run_dir)])
    runner.terminate()
    result = flyorch.finish(runner).expect(143).json
    assert (result["calls_used"], result["attempts"][0]["status"], result["tokens"]) == (1, "abandoned", 120)
    assert not processes_inside(flyorch.run_dir)


@both
def test_a_rate_limit_that_outlasts_the_agents_own_retries_pauses_after_one_call(flyorch, model, backend):
    model.always(Status(429, retry_after=0))
    result = flyorch.run(*model.flags(backend), *RANDOM).expect(1).json
    assert (result["status"], result["reason"], result["calls_used"]) == ("paused", "rate_limit", 1)


def test_codex_says_when_a_usage_limit_resets_and_when_credit_is_gone(flyorch, model, tmp_path):
    flags = (*model.flags("codex"), "--task", flag_project(tmp_path / "project"), "--max-wait", 60)
    reset = datetime.now(UTC).replace(second=30, microsecond=0) + timedelta(days=3)
    limit = {"type": "usage_limit_reached", "plan_type": "pro", "resets_at": int(reset.timestamp())}
    model.always(Status(429, error=limit))
    assert local_time(reset) in flyorch.run(*flags).expect(1).json["message"]
    model.always(Status(429, error={"type": "insufficient_quota", "code": "insufficient_quota"}))
    assert flyorch.run().expect(1).json["reason"] == "no_credit"


@both
def test_work_keeps_the_edit_of_a_failed_call_and_goes_on_in_a_new_session(flyorch, model, backend, tmp_path):
    def script(prompt):
        if "1 of 4 tests pass" in prompt:
            return [Shell(f"echo 'two = 1' >> {FLAGS}"), Status(400)]
        return [Shell(f"printf 'three = 1\\nfour = 1\\n' >> {FLAGS}"), "Done."]

    model.script = script
    flyorch.run(*model.flags(backend), "--task", flag_project(tmp_path / "project")).expect(0)
    assert [answer.outcome for answer in answers(flyorch)] == ["failed", "completed"]
    assert "1 of 4 tests pass" not in model.requests[-1]["raw"]


@both
def test_a_refused_connection_pauses(flyorch, backend):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        flags = (
            "--backend",
            backend,
            "--model",
            MODEL,
            "--base-url",
            f"http://127.0.0.1:{closed.getsockname()[1]}/v1",
        )
        result = flyorch.run(*flags, *RANDOM, "--deadline", SILENT_SECONDS[backend]).expect(1).json
    assert (result["reason"], result["calls_used"]) == ("unreachable", 1)


@both
def test_an_unknown_model_pauses_and_no_other_is_tried(flyorch, model, backend):
    result = (
        flyorch.run("--backend", backend, "--model", "nope", "--base-url", model.url, *RANDOM).expect(1).json
    )
    assert (result["reason"], result["calls_used"]) == ("unknown_model", 1)
    assert {request["body"]["model"] for request in model.requests} == {"nope"}


@both
@pytest.mark.parametrize(
    ("step", "tokens"), [(Status(500, retry_after=0), 0), (Cut(), None)], ids=["500", "cut"]
)
def test_a_passing_failure_ends_only_its_attempt(flyorch, model, backend, step, tokens):
    model.always(step)
    result = flyorch.run(*model.flags(backend), *ONCE).expect(4).json
    assert (result["attempts"][0]["status"], result["calls_used"], result["tokens"]) == ("failed", 1, tokens)
    assert answers(flyorch)[0].outcome == "failed"
    assert len(model.requests) < 50  # OpenCode alone would go on for ever


@both
def test_an_edit_before_a_failure_is_undone_and_the_run_goes_on_after_the_cure(flyorch, model, backend):
    model.always(Edit(), Status(401))
    flyorch.run(*model.flags(backend), *FIXES).expect(1)
    failed = answers(flyorch)[-1]
    assert (failed.cause, failed.undone_files, failed.changes) == ("login", 1, None)

    model.script = competent
    result = flyorch.run().expect(0).json
    assert (result["calls_used"], result["attempts"][0]["status"]) == (2, "success")
    # Codex counts the failed turn's request in the next completed turn, and OpenCode in its own.
    assert result["tokens_at_least"] == 3 * 120


@both
def test_a_step_limit_stops_a_runaway(flyorch, model, backend):
    model.always(Shell("sleep 0.3"))
    flyorch.run(*model.flags(backend), *ONCE, "--max-steps", "2").expect(4)
    assert (answers(flyorch)[0].outcome, answers(flyorch)[0].cause) == ("stopped", "steps")


@both
def test_a_session_that_the_cli_has_lost_fails_the_attempt(flyorch, model, backend):
    model.always("Nothing.")
    flyorch.run(*model.flags(backend), *ONCE, FLYORCH_FAULT="journal.committed.after").expect(-signal.SIGKILL)
    for store in ("codex", "data"):
        remove(flyorch.run_dir / ".work/random-1/home" / store)
    flyorch.run().expect(4)
    assert (answers(flyorch)[1].outcome, answers(flyorch)[1].cause) == ("failed", "session_lost")
    assert len(model.prompts) == 1


@both
def test_a_moved_run_starts_a_new_session_instead_of_hanging(flyorch, model, backend, tmp_path):
    model.always("Nothing.")
    flyorch.run(*model.flags(backend), *FIXES, FLYORCH_FAULT="journal.committed.after").expect(
        -signal.SIGKILL
    )
    flyorch.run_dir = flyorch.run_dir.rename(tmp_path / "déplacé ici")
    model.script = competent
    assert flyorch.run().expect(0).json["calls_used"] == 2
    assert "You may edit only" in model.prompts[-1]
