"""The lab through `flyorch mcp` and the SDK's client, on a real server."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from anyio import fail_after

from flyorch import verify
from flyorch.agents.backend import Request
from flyorch.agents.registry import create_backend
from flyorch.instructions import Instruction
from tests.lab.clients import HOLDABLE, Person, agent_of
from tests.lab.inquiries import JUMP, Workflow, ok, refusal
from tests.server.stage import PATIENCE, flyorch, serving
from tests.support.model import MODEL, Tool

pytestmark = pytest.mark.slow

PERSONS_OWN = ["approve_trial", "reject_trial", "ask_question", "set_follow_up_budget"]


@pytest.fixture(scope="module")
def lab(tmp_path_factory, small_brain_dir):
    with (
        serving(tmp_path_factory.mktemp("lab"), "--lab", "--data-dir", small_brain_dir, **HOLDABLE) as server,
        agent_of(server) as agent,
    ):
        yield Workflow(agent, Person(server))


def test_an_agent_that_follows_the_next_action_ends_with_evidence_that_verifies(lab, small_brain_dir):
    lab.act("ask_question", question="How does the fly escape?")
    found = lab.do("find_fly_circuits", query=lab.do("inspect_lab_state")["question"]["untrusted_text"])
    lab.do("draft_fly_hypothesis", finding=found["findings"][1]["finding"], **lab.next["input"])
    name = lab.follow("run_fly_simulation")["trial"]
    assert [lab.do("inspect_lab_state")["person_changes"] for _ in "12"] == [[f"approved {name}"], []]
    given = lab.next["input"]
    at_once = [lab.agent.portal.start_task_soon(lab.agent.calling, "run_fly_simulation", given) for _ in "12"]
    first, second = sorted((ok(call.result()) for call in at_once), key=len)
    assert (first["outcome"], first["synthetic"], second) == ("supported", True, first | {"replayed": True})

    server, path = lab.person.server, Path(lab.follow("design_stimulation_trial")["file"])
    assert lab.next["input"]["rate_hz"] < 50  # a follow-up, which is only proposed
    assert server.get(f"/api/lab/trials/{name}").json()["trial"]["by"] == "agent"
    assert server.get(f"/api/lab/trials/{name}/runs/35").json()["embodied"]
    assert server.get(f"/api/lab/files/{path.name}").content == path.read_bytes()
    for absent in (f"trials/{name}/runs/36", "trials/trial-999", "files/..%2Flab.jsonl", "files/%00"):
        assert server.get(f"/api/lab/{absent}").status_code == 404
    assert verify(path, data_dir=small_brain_dir).verdict == "IDENTICAL"


def test_the_tools_credential_cannot_act_as_the_person(lab):
    lab.designed()
    before, server = lab.next, lab.person.server
    assert lab.agent.names().isdisjoint(PERSONS_OWN)
    for name in PERSONS_OWN:
        assert refusal(lab.agent.call(name, protocol_sha256=lab.hash)) == ("person_only", None)
    headers = server.credentials_of("tools")
    for path in ("/api/lab/decide", "/api/desk/sends", "/api/archives"):
        assert server.post(path, headers=headers).status_code == 403
    assert server.post("/api/lab/tools/inspect_lab_state", headers=headers).json()["ok"]
    assert server.post("/api/lab/tools/find_cells", headers={"origin": server.address}).status_code == 403
    assert refusal(lab.run()) == ("not_approved", None)
    assert refusal(lab.agent.call("find_fly_circuits", query="x" * 100_000)) == ("invalid_input", "input")
    assert refusal(lab.agent.call("no such/tool")) == ("unknown_tool", None)
    assert lab.next == before


def test_cancelling_keeps_the_finished_arms(lab):
    lab.approved()
    given = lab.next["input"]
    with lab.person.holding():
        lab.agent.cancel_midway("run_fly_simulation", **given)
        lab.person.wait_until_idle()
    retry = lab.do("run_fly_simulation", **given)
    assert [retry[key] for key in ("replayed", "runs", "cancelled_by")] == [True, 3, "agent"]
    assert lab.follow("save_fly_evidence")["runs"] == 9


def test_the_persons_work_makes_the_lab_busy_and_only_they_can_cancel_it(lab):
    lab.approved()
    server, given = lab.person.server, lab.next["input"]
    with ThreadPoolExecutor(1) as pool, lab.person.holding():
        running = pool.submit(lab.person.call, "run_fly_simulation", **given)
        cancel = f"/api/lab/calls/{lab.person.held_work()['call']}/cancel"
        assert refusal(lab.agent.call("draft_fly_hypothesis", **JUMP)) == ("busy", None)
        assert server.post(cancel, headers=server.credentials_of("tools")).status_code == 403
        assert server.change(cancel).status_code == 202
        assert running.result()["cancelled_by"] == "person"


def test_the_lab_and_the_agents_connection_outlive_a_kill(tmp_path, small_brain_dir):
    flags = ("--lab", "--lab-dir", tmp_path / "lab", "--data-dir", small_brain_dir)
    with serving(tmp_path, *flags) as first, agent_of(first, mode="auto") as agent:
        lab, port = Workflow(agent, Person(first)), first.address.rpartition(":")[2]
        lab.act("set_follow_up_budget", runs=20)
        before = lab.person.view("circuit")
        first.process.kill()
        first.process.wait()
        assert refusal(agent.call("inspect_lab_state")) == ("lab_unreachable", None)

        with serving(tmp_path, *flags, "--port", port) as second:
            lab.person = Person(second)
            assert lab.person.view("circuit") == before
            assert lab.do("inspect_lab_state")["person_changes"] == ["set the follow-up budget to 20 runs"]

            async def hear_of_new_tools():
                async with agent.client.listen(tools_list_changed=True) as changes:
                    lab.act("open_experiment", experiment="membrane")
                    with fail_after(PATIENCE):
                        await anext(aiter(changes))

            assert "run_trial" not in agent.names()
            agent.portal.call(hear_of_new_tools)
            assert (
                "drive_mv" in agent.tools()["sweep_parameter"].input_schema["properties"]["parameter"]["enum"]
            )


def test_mcp_says_when_there_is_no_lab(tmp_path):
    with serving(tmp_path) as server:
        assert server.get("/lab").status_code == 404
        ended = flyorch("mcp", "--port", server.address.rpartition(":")[2])
    assert (ended.returncode, ended.stdout) == (1, "")
    assert re.fullmatch(r"Error: No lab answers.*flyorch serve --lab.*\n", ended.stderr)


@pytest.mark.parametrize("backend", ["opencode", "codex"])
def test_a_real_agent_set_up_as_the_manual_says_reaches_the_tools(lab, model, tmp_path, backend):
    manual = (Path(__file__).parents[2] / "docs/lab.md").read_text()
    settings = re.search(rf"```{'toml' if backend == 'codex' else 'json'}\n(.*?)```", manual, re.DOTALL)[1]
    port = lab.person.server.address.rpartition(":")[2]
    settings = re.sub(r'"mcp"(?=[,\]])', f'"mcp", "--port", "{port}"', settings)
    assert port in settings

    # The runner's command, with its private home, but reading the user's settings.
    request = Request("Use the lab.", Instruction.INVESTIGATE, tmp_path, tmp_path / "home", PATIENCE)
    command = create_backend(backend, MODEL, model.url).command(request)
    argv, env = [word for word in command.argv if word != "--ignore-user-config"], dict(command.env)
    if backend == "codex":
        env["FLYORCH_API_KEY"] = "unused"  # in a run, the meter gives it
        Path(env["CODEX_HOME"], "config.toml").write_text(settings)
    else:
        Path(env["XDG_CONFIG_HOME"], "opencode/opencode.json").write_text(settings)
        env["OPENCODE_CONFIG_CONTENT"] = json.dumps(
            json.loads(env["OPENCODE_CONFIG_CONTENT"]) | {"permission": {}}
        )

    ok(lab.person.call("open_experiment", experiment="firing_rate"))
    lab.approved()
    steps = {
        "run_fly_simulation": lab.next["input"],
        "open_experiment": {"experiment": "membrane"},
        "run_trial": {},
    }
    named = {"namespace": "mcp__flyorch"} if backend == "codex" else {}
    model.always(
        *(Tool(name if named else f"flyorch_{name}", given, **named) for name, given in steps.items()),
        "Done.",
    )
    seen = len(lab.rows("activity"))
    done = subprocess.run(
        argv, input=command.stdin, env=env, cwd=tmp_path, capture_output=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr

    activity = lab.person.view("lab")["activity"][seen - len(lab.rows("activity")) :]
    assert {(entry["actor"], entry["action"]) for entry in activity} == {("agent", name) for name in steps}
    assert "simulation_predicted" in model.requests[-1]["raw"]
