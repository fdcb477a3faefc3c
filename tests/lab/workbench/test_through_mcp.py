"""The workbench through the MCP SDK's client and `flyorch mcp`."""

from contextlib import closing

import pytest

from flyorch.lab.registry import open_lab
from tests.lab.clients import HOLDABLE, Person, agent_of
from tests.lab.workbench.workflow import Workflow
from tests.server.stage import serving

pytestmark = pytest.mark.slow


def test_the_whole_workbench_and_a_kill(tmp_path, small_brain_dir, small_brain):
    flags = ["--lab", "--lab-dir", tmp_path / "lab", "--data-dir", small_brain_dir]
    with serving(tmp_path, *flags, **HOLDABLE) as server, agent_of(server) as agent:
        person = Person(server)
        flow = Workflow(agent, person)
        assert "open_experiment" in flow.refused("unavailable", "run_trial")["hint"]
        flow.walk()
        assert "notifications/tools/list_changed" in agent.notices
        assert "error_pct" in flow.refused("unavailable", "run_repeats")["hint"]
        flow.refused("person_only", "set_assignment_mode", on=False)
        flow.refused("person_only", "review_conclusion", entry=1, verdict="accepted")
        flow.refused("person_only", "renew_trials")

        flow.do("open_experiment", experiment="brightness")
        parameter = agent.tools()["sweep_parameter"].input_schema["properties"]["parameter"]
        assert parameter["enum"] == ["brightness", "centre_pct", "width_pct"]
        with person.holding():
            agent.cancel_midway("sweep_parameter", steps=50)
            person.wait_until_idle()
        before = person.view("workbench")
        assert (before["series"]["actor"], before["series"]["ending"]) == ("agent", "cancelled")
        assert flow.do("get_results", chart=before["series"]["chart"])["total"] == 1
        summary = person.view("lab")["activity"][-1]["summary"]
        assert summary.startswith("kept 1 of 50 trials when the agent cancelled")
        server.process.kill()
        server.process.wait()

    with closing(open_lab(tmp_path / "lab", small_brain)) as reopened:
        assert reopened.parts["workbench"].view().model_dump(mode="json") == before
