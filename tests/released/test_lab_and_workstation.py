"""The release's lab, workbench and workstation journals and its evidence, through today's server."""

import hashlib
import json
import shutil
from pathlib import Path

from flyorch import verify
from tests.lab.clients import Person
from tests.lab.inquiries import in_process, ok
from tests.released.files import WRITTEN, answer, unpack
from tests.support.running import wait_until


def lab_flags(journal, folder):
    folder.mkdir()
    shutil.copy(WRITTEN / journal, folder / "lab.jsonl")
    return "--lab", "--lab-dir", folder


def test_a_bundle_verifies(flyorch, brain):
    done = flyorch("verify", "--run-dir", WRITTEN / "evidence.json", *brain, "--json")
    assert answer(done, "verify a bundle")["verdict"] == "IDENTICAL"


def test_a_lab_opens_and_saves_the_same_evidence(serve, brain, tmp_path):
    person = Person(serve(*lab_flags("lab.jsonl", tmp_path / "lab"), *brain))
    state = person.call("inspect_lab_state")
    place = {"lab_id": state["lab_id"], "expected_revision": state["revision"]}
    saved = person.call("save_fly_evidence", operation_id="once-more", **place)
    assert saved["sha256"] == json.loads((WRITTEN / "evidence.json").read_bytes())["sha256"]


def test_an_inquiry_with_edits_a_withdrawal_and_a_report_opens_whole(tmp_path, small_brain, small_brain_dir):
    unpack("inquiry", tmp_path)
    assert verify(tmp_path / "evidence.json", data_dir=small_brain_dir).verdict == "IDENTICAL"
    assert verify(tmp_path / "report-1.zip", data_dir=small_brain_dir).verdict == "PARTIAL"
    with in_process(tmp_path, small_brain) as lab:
        stored, again = (
            json.loads(Path(path).read_bytes())
            for path in (tmp_path / "evidence.json", lab.save("inquiry")["file"])
        )
        assert {name for name in stored if stored[name] != again[name]} == {"question", "sha256"}
        assert [row["status"] for row in lab.rows("trials")] == [
            "not approved",
            "inconclusive",
            "run",
            "inconclusive",
        ]
        swapped = lab.inquiry.view("trial-2")
        assert swapped.claim.startswith("Activating DNp01") and "silencing LC4" in swapped.departure
        stored_at = lab.agent.lab.operations["released-run"].revision
        retry = {"operation_id": "released-run", "protocol_sha256": swapped.trial.protocol_sha256}
        assert lab.do("run_fly_simulation", expected_revision=stored_at, **retry)["replayed"]
        assert ok(lab.do("analyze_fly_behavior", trial="trial-3"))["outcome"] == "inconclusive"
        assert "a goal that was not recorded" in Path(ok(lab.agent.call("export_report"))["path"]).read_text()


def test_a_workbench_opens_and_goes_on(serve, brain, tmp_path):
    person = Person(serve(*lab_flags("workbench.jsonl", tmp_path / "lab"), *brain))
    view = person.view("workbench")
    assert (view["open"], view["settings"]["duration_ms"], view["assignment_mode"]) == ("escape", 30, True)
    assert [trial["settings"]["stimulus_hz"] for trial in view["trials"]] == [40, 70, 100]
    assert [chart["fit"]["model"] for chart in view["charts"]] == ["linear"]
    assert [entry["status"] for entry in view["notebook"]] == ["written", "edited"]
    assert person.call("notebook_add_entry", kind="observation", text="It opens.")["entry"] == 3


def test_a_workstation_keeps_its_cap_and_its_sends(serve, tmp_path):
    (workspace := tmp_path / "shop").mkdir()
    name = hashlib.sha256(bytes(workspace.resolve())).hexdigest()[:16]
    unpack("workstation", tmp_path / "state/flyorch/workstations" / name)
    server = serve("--opencode", "--workspace", workspace, "--model", "puppet/show", puppet=True)
    desk = server.get("/api/desk").json()
    assert (desk["calls_used"], desk["max_calls"], desk["last_send"]["prompt"]) == (1, 3, "Hello")
    assert desk["undoable"] is None and " tokens in all" in desk["spent"]
    assert server.get("/api/desk/sends/released-send/lines").json()["lines"][-1]["text"] == "Finished."

    for send_id in ("released-send", "a-later-send"):
        assert server.change("/api/desk/sends", id=send_id, prompt="Again").status_code == 202
    wait_until(lambda: server.get("/api/desk").json()["last_send"]["state"] == "completed")
    assert server.get("/api/desk").json()["calls_used"] == 2
