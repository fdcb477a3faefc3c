"""Takes the circuit workflow through its steps, for any agent and person that have `call`."""

import json
import secrets
from contextlib import closing, contextmanager

from flyorch.lab.registry import call_tool, open_lab
from flyorch.lab.results import encode

QUESTION = "How does the fly coordinate legs and wings in a rapid escape?"
WORDS = {"claim": "It makes the fly jump.", "falsification": "No jump.", "limitations": ["A model."]}


def hypothesis(circuit, finding, target, perturbation, primary_metric, direction, minimum_effect=0.3):
    return {**locals(), **WORDS}


ACTIVATION = hypothesis(
    "giant_fiber_escape", "gf_activation", "DNp01", "activate", "response_probability", "increase"
)
SILENCING = hypothesis(
    "giant_fiber_escape", "gf_silencing", "DNp01", "silence", "leg_recruitment", "decrease"
)
RETREAT = hypothesis(
    "mdn_backward_walking", "mdn_activation", "MDN", "activate", "backward_drive", "increase", 2
)
CHOICE = hypothesis(
    "instruction_readout", "readout_silencing", "DNp20", "silence", "choice_change", "increase"
)


def ok(result):
    assert result["ok"], result
    return result


def refusal(result):
    """The code and the field."""
    assert not result["ok"] and result["error"]["message"] and result["error"]["hint"], result
    return result["error"]["code"], result["error"]["field"]


class Workflow:
    def __init__(self, agent, person):
        self.agent, self.person = agent, person

    @property
    def place(self):
        state = self.person.call("inspect_lab_state")
        return {"lab_id": state["lab_id"], "expected_revision": state["revision"]}

    @property
    def next(self):
        return self.person.call("inspect_lab_state")["next_action"]

    def do(self, name, /, **arguments):
        return self.agent.call(name, **self.place | arguments)

    def act(self, name, /, **arguments):
        return self.person.call(name, **self.place | arguments)

    def rows(self, section, **arguments):
        rows, start = [], 0
        while start is not None:
            page = ok(self.agent.call("inspect_lab_state", section=section, start=start, **arguments))
            rows, start = rows + page["rows"], page["next_start"]
        assert len(rows) == page["total"]
        return rows

    @property
    def trial(self):
        return self.inquiry.current.trial

    def follow(self, until):
        """Takes each next action as it is given, and gives the last result."""
        while (step := self.next)["name"] != until:
            result = ok(
                (self.person if step["by"] == "person" else self.agent).call(step["name"], **step["input"])
            )
        return result

    def drafted(self, claim=ACTIVATION):
        ok(self.do("find_fly_circuits", query=claim["target"]))
        ok(self.do("draft_fly_hypothesis", **claim))

    def designed(self, claim=ACTIVATION, **design):
        self.drafted(claim)
        self.hash = ok(self.do("design_stimulation_trial", **{"replicates": 3} | design))["protocol_sha256"]

    def approved(self, claim=ACTIVATION, **design):
        self.designed(claim, **design)
        ok(self.act("approve_trial", protocol_sha256=self.hash))

    def run(self, **arguments):
        usual = {"operation_id": secrets.token_hex(4), "protocol_sha256": self.hash}
        return self.do("run_fly_simulation", **usual | arguments)

    def analysed(self, claim=ACTIVATION, **design):
        self.approved(claim, **design)
        ok(self.run())
        return ok(self.do("analyze_fly_behavior"))

    def save(self, scope="experiment", **arguments):
        return ok(self.do("save_fly_evidence", operation_id=secrets.token_hex(4), scope=scope, **arguments))


class Direct:
    """Calls the registry with no server."""

    def __init__(self, lab, actor):
        self.lab, self.actor = lab, actor

    def call(self, name, /, stop=None, **arguments):
        text = encode(call_tool(self.lab, name, json.dumps(arguments).encode(), self.actor, stop=stop))
        assert len(text) <= 1400, text
        return json.loads(text)


@contextmanager
def in_process(folder, brain):
    with closing(open_lab(folder, brain)) as lab:
        workflow = Workflow(Direct(lab, "agent"), Direct(lab, "person"))
        workflow.inquiry = lab.parts["circuit"]
        yield workflow
