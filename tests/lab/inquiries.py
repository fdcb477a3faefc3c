"""Takes the lab through its steps, for any agent and person that have `call`."""

import base64
import json
import secrets
from contextlib import closing, contextmanager
from pathlib import Path

import flyneural
from flyneural.prepare import import_connectome
from flyorch.lab.registry import call_tool, open_lab
from flyorch.lab.results import encode

JUMP = {"finding": "gf_activation"}
LOOMING = {"target": "LC4", "perturbation": "silence", "stimulus": "LPLC2,LC4", "readout": "DNp01"}
TASK = {"title": "The time constant", "teacher": "Dr Okafor", "task": "Find it.", "experiment": "membrane"}
TASK |= {"most_trials": 12, "agent": "after_hypothesis", "questions": ["What is it?", "Why?"]}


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
    def next(self):
        return self.person.call("inspect_lab_state")["next_action"]

    def do(self, name, /, **arguments):
        return ok(self.agent.call(name, **arguments))

    def act(self, name, /, **arguments):
        return ok(self.person.call(name, **arguments))

    def rows(self, section, **arguments):
        rows, start = [], 0
        while start is not None:
            page = self.do("inspect_lab_state", section=section, start=start, **arguments)
            rows, start = rows + page["rows"], page["next_start"]
        assert len(rows) == page["total"]
        return rows

    def follow(self, until):
        """Takes each next action as it is given, and gives the last result."""
        while (step := self.next)["name"] != until:
            result = (self.act if step["by"] == "person" else self.do)(step["name"], **step["input"])
        return result

    def designed(self, claim=JUMP, **design):
        self.do("draft_fly_hypothesis", **claim)
        result = self.do("design_stimulation_trial", **{"replicates": 3} | design)
        self.hash = result["protocol_sha256"]
        return result

    def approved(self, claim=JUMP, **design):
        self.designed(claim, **design)
        self.act("approve_trial", protocol_sha256=self.hash)

    def run(self, **arguments):
        usual = {"operation_id": secrets.token_hex(4), "protocol_sha256": self.hash}
        return self.agent.call("run_fly_simulation", **usual | arguments)

    def decided(self, claim=JUMP, **design):
        self.approved(claim, **{"replicates": 7} | design)
        return ok(self.run())

    def save(self, scope="experiment", **arguments):
        saved = self.do("save_fly_evidence", operation_id=secrets.token_hex(4), scope=scope, **arguments)
        return Path(saved["file"])

    def assignment(self, **changes):
        """The bytes of the file that a teacher saves."""
        name = self.act("save_assignment", assignment=TASK | changes)["file"]
        return (self.lab.folder / "files" / name).read_bytes()

    def sit(self, content, student="Ada Lovelace"):
        return self.person.call("open_assignment", file=base64.b64encode(content).decode(), student=student)

    def export(self, tool="export_hand_in"):
        return Path(self.act(tool)["path"]).with_suffix(".zip")

    @property
    def bench(self):
        return self.lab.parts["workbench"].view()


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
        workflow.lab, workflow.inquiry = lab, lab.parts["circuit"]
        yield workflow


def tiny_brain(folder, types, edges):
    """A left and a right cell of each type, wired side by side, with ids as small as their indices.

    Those that begin with DN are descending.
    """
    types = ["eye", "out", "gate", *types]
    cells = [
        f"{2 * number + half + 1},{name},{side},{'descending' if name[:2] == 'DN' else 'central'}"
        for number, name in enumerate(types)
        for half, side in enumerate("LR")
    ]
    rows = [
        f"{2 * types.index(pre) + half},{2 * types.index(post) + half},{weight}"
        for pre, post, weight in [("eye", "out", 200), *edges]
        for half in (1, 2)
    ]
    (folder / "cells.csv").write_text("\n".join(["id,type,side,superclass", *cells]))
    (folder / "edges.csv").write_text("\n".join(["pre,post,weight", *rows]))
    (folder / "tiny.toml").write_text(
        'name = "tiny"\n[eye]\nreceptors = [{ cells = "eye" }]\n[readout]\ncells = "out"\ngate = "gate"\n'
        '[signs]\ninhibitory = "gate"\n'
    )
    import_connectome(*(folder / name for name in ("cells.csv", "edges.csv", "tiny.toml", "brain")))
    return flyneural.load_brain(folder / "brain")
