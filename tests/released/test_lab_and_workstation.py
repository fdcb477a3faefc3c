"""The release's lab, workbench and workstation journals and its evidence, through today's server."""

import hashlib
import shutil

import pytest

from flyorch import verify
from tests.lab.inquiries import in_process
from tests.released.files import EARLIER, WRITTEN, answer, unpack
from tests.support.running import wait_until


def test_a_bundle_verifies(flyorch, brain):
    done = flyorch("verify", "--run-dir", WRITTEN / "evidence.json", *brain, "--json")
    assert answer(done, "verify a bundle")["verdict"] == "IDENTICAL"


@pytest.mark.parametrize("release", [WRITTEN, EARLIER])
def test_a_lab_opens_under_a_generated_claim_and_saves_evidence(
    release, tmp_path, small_brain, small_brain_dir
):
    shutil.copy(release / "lab.jsonl", tmp_path)
    with in_process(tmp_path, small_brain) as lab:
        (row,), notes = lab.rows("trials"), lab.rows("messages")
        assert row["claim"].startswith("Activating DNp01 at 50 Hz from 50 to 150 ms increases the response")
        assert notes[-1] == {
            "hypothesis_note": {"untrusted_text": "It makes the fly jump. No jump. A model."}
        }
        for path in (release / "evidence.json", lab.save()):
            assert verify(path, data_dir=small_brain_dir).verdict == "IDENTICAL"
        lab.do("design_stimulation_trial", replicates=7)
        assert lab.follow("save_fly_evidence")["outcome"] == "supported"


def test_an_inquiry_with_edits_a_withdrawal_and_a_report_opens_whole(tmp_path, small_brain, small_brain_dir):
    unpack("inquiry", tmp_path)
    assert verify(tmp_path / "report-1.zip", data_dir=small_brain_dir).verdict == "PARTIAL"
    with in_process(tmp_path, small_brain) as lab:
        assert [row["status"] for row in lab.rows("trials")] == ["outdated", *["inconclusive"] * 3]
        for path in (tmp_path / "evidence.json", lab.save("inquiry"), lab.export("export_report")):
            assert verify(path, data_dir=small_brain_dir).verdict == "IDENTICAL"
        retry = {
            "operation_id": "released-run",
            "protocol_sha256": lab.inquiry.trials["trial-2"].protocol_sha256,
        }
        assert lab.do("run_fly_simulation", lab_id=lab.lab.id, expected_revision=1, **retry)["replayed"]


@pytest.mark.parametrize("release", [WRITTEN, EARLIER])
def test_a_workbench_opens_and_never_plots_two_engines_together(release, tmp_path, small_brain):
    shutil.copy(release / "workbench.jsonl", tmp_path / "lab.jsonl")
    with in_process(tmp_path, small_brain) as lab:
        view = lab.bench
        assert (view.open, view.settings["duration_ms"], view.assignment_mode) == ("escape", 30, True)
        assert [trial.settings["stimulus_hz"] for trial in view.trials] == [40, 70, 100]
        assert [chart.fit.model for chart in view.charts] == ["linear"]
        assert [entry.status for entry in view.notebook] == ["written", "edited"]
        assert (view.files[0].file, view.trials_left) == ("report-1.zip", 500)
        lab.act("sweep_parameter", steps=2)
        assert lab.act("plot_results")["trials"] == 2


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
