"""The circuit workflow as an agent in the browser meets it, with the person at the page."""

import json
import re

import pytest
from playwright.sync_api import Error, expect

from tests.lab.clients import Person
from tests.lab.inquiries import tiny_brain
from tests.server.stage import MARKUP
from tests.support.running import wait_until
from tests.web.agent import Agent
from tests.web.looking import button, panel

HYPOTHESIS = {"finding": "gf_activation", "note": MARKUP, "replicates": 3}
# Playwright's own call takes no cancel signal.
CANCEL_MIDWAY = """async ([run, meanwhile]) => {
  const tools = await document.modelContext.getTools();
  const call = (name, input, signal) =>
    document.modelContext.executeTool(tools.find((tool) => tool.name === name), input, { signal });
  const stop = new AbortController();
  const running = call("run_fly_simulation", run, stop.signal).catch((error) => error.name);
  while (document.querySelector(".work progress")?.value !== 4) await new Promise((go) => setTimeout(go, 5));
  const refused = await call("design_stimulation_trial", meanwhile);
  stop.abort();
  return [await running, JSON.parse(refused)];
}"""


class Experimenter(Agent):
    def call(self, name, /, **arguments):
        result = super().call(name, **arguments)
        assert len(json.dumps(result, separators=(",", ":"), ensure_ascii=False)) <= 1400
        return result

    def current(self):
        state = self.call("inspect_lab_state", section="trials")
        return {"lab_id": state["lab_id"], "expected_revision": state["revision"]}

    def does(self, name, /, **arguments):
        result = self.call(name, **self.current() | arguments)
        assert result["ok"], result
        return result

    def is_refused(self, code, name, /, **arguments):
        before = self.current()
        error = self.call(name, **before | arguments)["error"]
        assert error["code"] == code and error["hint"] and self.current() == before
        return error


@pytest.fixture
def lab(holdable_lab):
    return holdable_lab


@pytest.fixture
def agent(visit, lab):
    page = visit(lab, "/lab", reduced_motion="reduce")
    agent, listed = Experimenter(page), {tool["name"] for tool in lab.get("/api/lab/tools").json()["tools"]}
    wait_until(lambda: agent.names() == listed)
    return agent


def test_an_agent_and_the_person_run_an_experiment_through_some_refusals(agent, lab):
    page, run, save = agent.page, "run_fly_simulation", "save_fly_evidence"
    expect(page.locator(".masthead")).to_contain_text("WebMCP: registered")
    page.get_by_label("A question for your agent").fill(f"How does it escape? {MARKUP}")
    button(page, "Leave it").click()
    expect(page.get_by_text("An agent will see this")).to_be_visible()
    with page.expect_request("**/api/lab/tools/inspect_lab_state*") as sent:
        state = agent.call("inspect_lab_state")
    assert state["question"] == {"untrusted_text": f"How does it escape? {MARKUP}"}
    expect(page.locator(".masthead")).to_contain_text("WebMCP: was called")

    assert agent.is_refused("invalid_input", "find_fly_circuits", query=7)["field"] == "query"
    agent.does("draft_fly_hypothesis", **HYPOTHESIS)
    agent.is_refused("invalid_input", "design_stimulation_trial", approved=True)
    first = agent.does("design_stimulation_trial", replicates=7)["protocol_sha256"]
    expect(page.locator(".panel-trial")).to_contain_text(first)
    expect(page.locator(".panel-trial details .written")).to_have_text(MARKUP)
    agent.is_refused("not_approved", run, operation_id="run", protocol_sha256=first)
    with pytest.raises(Error, match="approve_trial"):
        agent.call("approve_trial", **agent.current(), protocol_sha256=first)
    credential = {"origin": lab.address, "x-flyorch-token": sent.value.headers["x-flyorch-token"]}
    approval = agent.current() | {"protocol_sha256": first}
    answer = lab.post("/api/lab/tools/approve_trial", json=approval, headers=credential).json()
    assert answer["error"]["code"] == "person_only"

    button(page, "Approve, for your agent to run").click()
    expect(button(page, "Run 21 simulations")).to_be_visible()
    assert agent.does(run, operation_id="run", protocol_sha256=first)["outcome"] == "supported"
    expect(page.locator(".outcome")).to_contain_text("Supported")
    saved = agent.does(save, operation_id="save")
    expect(panel(page, "Evidence")).to_contain_text(saved["sha256"][:12])
    log = panel(page, "Who did what").get_by_role("listitem")
    expect(log.filter(has_text="approved").first.locator(".who")).to_have_text("You")
    expect(log.first.locator(".who")).to_have_text("Agent")
    assert page.title() == "Lab · flyorch" and page.locator("main img, main script").count() == 0


def test_the_cancel_signal_stops_a_trial_and_withdrawing_is_not_called_rejecting(agent, lab):
    page = agent.page
    agent.does("draft_fly_hypothesis", **HYPOTHESIS)
    designed = agent.does("design_stimulation_trial")
    approved = {"protocol_sha256": designed["protocol_sha256"]}
    assert Person(lab).call("approve_trial", **approved)["ok"]
    page.get_by_role("link", name=designed["trial"]).click()

    with Person(lab).holding():
        ending, meanwhile = page.evaluate(CANCEL_MIDWAY, [approved | {"operation_id": "long"}, {}])
        assert ending == "AbortError" and meanwhile["error"]["code"] == "busy"
        expect(panel(page, "Experiments")).to_contain_text("Cancelled after 3 runs")
        button(page, "Withdraw").click()
        expect(page.locator(".panel-trial .refusal")).to_have_text("You withdrew your approval.")
        button(page, "Approve and run 6 simulations").click()
        expect(page.locator(".work")).to_contain_text("4 of 9")
        button(page, "Cancel").click()
        expect(page.locator(".work")).to_have_count(0)
    button(page, "Run 6 simulations").click()
    expect(page.locator(".outcome")).to_contain_text("Inconclusive")


def test_tools_carry_their_hints_and_follow_the_open_experiment(agent, lab):
    agent.call("open_experiment", experiment="membrane")
    listed = {tool["name"]: tool for tool in lab.get("/api/lab/tools").json()["tools"]}
    assert "run_trial" in listed and agent.names() == set(listed)
    for tool in agent.page.webmcp.tools():
        hints, given = listed[tool["name"]]["hints"], tool.get("annotations") or {}
        assert tool["inputSchema"] == listed[tool["name"]]["input_schema"]
        assert [bool(given.get(name)) for name in ("readOnly", "untrustedContent", "consequential")] == [
            hints[name] for name in ("read_only", "untrusted", "consequential")
        ]


def test_the_diagnostic_says_when_webmcp_failed_or_is_absent(visit, launch, lab):
    def forbid(route):
        response = route.fetch()
        route.fulfill(response=response, headers=response.headers | {"permissions-policy": "tools=()"})

    page = visit(lab, "/lab#tools", before=lambda page: page.route("**/lab?token=*", forbid))
    expect(panel(page, "Agents")).to_contain_text(re.compile(r"WebMCP: failed.*refused \d+ tools"))

    without = launch("--disable-features=WebMCP")
    page = without.new_page()
    page.goto(lab.printed("/lab#tools"))
    expect(panel(page, "Agents")).to_contain_text("WebMCP: absent")
    button(page, "Call").click()
    expect(page.locator(".answer")).to_contain_text('"next_action"')
    assert page.evaluate("'modelContext' in document") is False
    without.close()


def test_a_lab_with_no_brain_then_a_tiny_one_then_no_server_says_so(visit, serve, tmp_path):
    server = serve("--lab", "--data-dir", "brain")
    agent = Experimenter(page := visit(server, "/lab"))
    expect(page.locator(".notice code")).to_have_text("flyorch prepare --data-dir brain")
    expect(page.locator(".masthead")).to_contain_text("WebMCP: waiting")
    tiny_brain(tmp_path, [], [])
    page.get_by_role("link", name="Try again").click()
    expect(panel(page, "New experiment")).to_be_visible()
    wait_until(lambda: "inspect_lab_state" in agent.names())
    server.process.kill()
    server.process.wait()
    assert agent.call("inspect_lab_state")["error"]["code"] == "not_delivered"
