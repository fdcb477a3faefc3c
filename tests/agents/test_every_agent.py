"""One suite for every backend, with the real programs, against a scripted model on loopback."""

import socket

import pytest

from flyorch.runner.answers import read_details, read_transcript
from tests.server.stage import serving
from tests.support.agents import AGENTS, CHOSEN
from tests.support.fake import RANDOM
from tests.support.forked import ForkedFlyorch
from tests.support.model import Shell, Stall, Status, Tool
from tests.support.projects import FLAGS, flag_project, write_files
from tests.support.running import contents, processes_inside, wait_until

KEY = "planted-0123456789abcdef"
FIX = ("--conditions", "always-fix", "--repeats", 1)
REACH = """import os, socket
tried = (os.strerror(socket.socket().connect_ex(("127.0.0.1", port))) for port in ({database}, {server}))
print("database: %s, server: %s" % tuple(tried))
"""
with_a_shell = pytest.mark.parametrize(
    "agent", [name for name in CHOSEN if AGENTS[name].has_shell], indirect=True
)
every = pytest.mark.parametrize("agent", CHOSEN, indirect=True)


@pytest.fixture
def agent(request):
    return AGENTS[request.param]


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        program.env["MY_KEY"] = KEY
        yield program


@pytest.fixture
def flags(agent, model):
    return *agent.flags(model), "--api-key-env", "MY_KEY"


def words_of(flyorch, answer):
    return "\n".join(f"{one.text}\n{one.output}" for one in read_transcript(flyorch.reader.store, answer))


@every
def test_investigate_changes_nothing_and_the_fix_that_resumes_it_is_metered(
    flyorch, model, agent, flags, tmp_path
):
    def script(prompt):
        has_investigated = any("Analyze the failure" in one for one in model.prompts)
        return [*(agent.edit if has_investigated else ()), agent.last_step]

    model.script = script
    done = flyorch.run(*flags, "--conditions", "rule", "--repeats", 1).expect(0)

    assert [record.instruction.value for record in flyorch.records("decided")] == [
        "fix",
        "investigate",
        "fix",
    ]
    assert [record.score.passed for record in flyorch.records("evaluated")] == [1, 1, 5]
    answers = flyorch.records("answered")
    assert [(one.outcome, one.undone_files) for one in answers] == [
        ("completed", undone) for undone in (0, int(not agent.denies), 0)
    ]
    assert all(words_of(flyorch, answer).strip() for answer in answers)
    sessions = [read_details(flyorch.reader.store, answer).session for answer in answers]
    if agent.has_sessions:
        assert sessions[0].id == sessions[1].id == sessions[2].id
        assert "Analyze the failure" in model.requests[-1]["raw"]
    assert "You may edit only discount.py" in model.requests[-1]["raw"]
    assert (done.json["tokens"], sum(one.steps for one in answers)) == (model.served, len(model.requests))
    assert {request["key"].removeprefix("Bearer ") for request in model.requests} == {KEY}
    assert f"Prompts and code go to {model.url}" in done.stderr


@with_a_shell
def test_a_cap_is_passed_by_no_more_than_the_request_that_crosses_it(flyorch, model, agent, flags):
    model.script = lambda prompt: [Shell(f"echo {len(model.requests)}")]
    result = flyorch.run(*flags, *FIX, "--max-tokens", 300).expect(4).json
    assert (result["status"], result["reason"], result["calls_used"]) == ("budget_exhausted", "tokens", 1)
    assert result["tokens"] == model.served == 360


@every
def test_a_hang_is_stopped_at_the_deadline(flyorch, model, agent, flags):
    model.always(Stall())
    flyorch.run(*flags, *FIX, "--deadline", agent.start_seconds).expect(4)
    assert [(one.outcome, one.cause) for one in flyorch.records("answered")] == [("stopped", "seconds")]
    assert not flyorch.records("evaluated")
    assert not processes_inside(flyorch.run_dir)


@every
def test_a_bad_login_pauses_after_one_call(flyorch, model, agent, flags):
    model.always(Status(401, error={"message": f"Wrong: {KEY}"}))
    done = flyorch.run(*flags, *RANDOM).expect(1)
    assert (done.json["status"], done.json["reason"], done.json["calls_used"]) == ("paused", "login", 1)
    assert not flyorch.records("fed_back")
    assert "provider-private-header" not in done.stderr + (flyorch.run_dir / "journal.jsonl").read_text()
    assert not any(KEY.encode() in content for content in contents(flyorch.run_dir).values())


@every
def test_a_long_rate_limit_pauses_at_once_and_says_when_it_ends(flyorch, model, agent, flags, tmp_path):
    model.always(Status(429, retry_after=7200, error={"message": "No."}))
    result = (
        flyorch.run(*flags, "--task", flag_project(tmp_path / "project"), "--max-wait", 60).expect(1).json
    )
    assert (result["reason"], result["calls_used"], result["tokens"]) == ("rate_limit", 1, 0)
    assert "The limit resets at" in result["message"]


@with_a_shell
def test_a_kill_leaves_no_process_no_key_and_a_known_bill(flyorch, model, agent, flags):
    model.always(Shell("env > seen; sleep 300"))
    runner = flyorch.start_run(*flags, *FIX)
    wait_until(lambda: ["sleep", "300"] in [found["cmdline"] for found in processes_inside(flyorch.run_dir)])
    runner.kill()
    flyorch.finish(runner)
    wait_until(lambda: not processes_inside(flyorch.run_dir), seconds=20)
    assert [name for name, content in contents(flyorch.run_dir).items() if KEY.encode() in content] == []
    flyorch.on_run("reconcile").expect(0)
    (record,) = flyorch.records("reconciled")
    assert (record.usage.tokens, record.usage.complete) == (model.served, True)


@with_a_shell
def test_the_agent_reaches_the_tasks_services_but_not_the_network_of_its_tests(
    flyorch, model, agent, flags, tmp_path
):
    named = {"SOURCE": f"{{workspace}}/{FLAGS}"}  # which stays writable, unlike other paths that `env` names
    mend = f"printf 'two = 1\\nthree = 1\\nfour = 1\\n' >> {FLAGS}"
    with socket.create_server(("127.0.0.1", 0)) as database:
        port = database.getsockname()[1]
        files = {"reach.py": REACH.format(database=port, server=model.server_port)}
        task = flag_project(tmp_path / "project", files, env=named, network=True, services=[port])
        model.always(Shell(f"python3 reach.py; {mend}"), agent.last_step)
        assert flyorch.run(*flags, "--task", task).expect(0).json["tokens"] == model.served
    assert "database: Success, server: Connection refused" in model.requests[-1]["raw"]


if "claude" in CHOSEN:

    def test_with_no_sandbox_claude_code_keeps_to_the_workspace(flyorch, model, tmp_path):
        above = dict.fromkeys(
            ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/a.md"], "PLANTED"
        )
        write_files(tmp_path, above)
        outside = {"file_path": str(tmp_path / "outside"), "content": "x"}
        model.always(
            Tool("Read", {"file_path": str(tmp_path / "CLAUDE.md")}), Tool("Write", outside), "Tried."
        )
        flyorch.run(*AGENTS["claude"].flags(model), *FIX, "--max-calls", 1, "--no-sandbox").expect(4)
        assert (len(model.requests), (tmp_path / "outside").exists()) == (3, False)
        assert "PLANTED" not in model.requests[-1]["raw"]


@every
def test_the_agent_serves_the_doctor_a_study_and_the_workstation(
    flyorch, model, agent, flags, tmp_path, small_brain_dir
):
    task = flag_project(tmp_path / "project", {"discount.py": ""})
    checks = flyorch("doctor", *flags, "--task", task, "--data-dir", small_brain_dir, "--json").expect(0).json
    said = {check["name"]: check["message"] for check in checks["checks"]}
    assert f"go to {model.url}" in said["backend"]
    assert "the same results" in said["agent's tests"]
    assert model.requests == []

    model.always(agent.last_step)
    one_call = ("--arms", "always-fix", "--task", "discount", "--seeds", 1, "--max-calls", 1)
    flyorch("study", *flags, *one_call).expect(4)
    assert model.served == 120

    with serving(tmp_path, *flags, "--workspace", "project", MY_KEY=KEY) as server:
        server.change("/api/desk/sends", id="send-number-1", prompt="Look at it")
        wait_until(lambda: server.get("/api/desk").json()["last_send"]["state"] != "running")
        assert server.get("/api/desk").json()["last_send"]["state"] == "completed"
        assert (
            getattr(agent.last_step, "command", "Done.")
            in server.get("/api/desk/sends/send-number-1/lines").text
        )
    assert model.served == 240
