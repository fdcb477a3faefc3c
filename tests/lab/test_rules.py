"""The rules that hold for every caller: revisions, order, approval, retries, limits and the journal."""

import errno
import re
from pathlib import Path

import pytest

from flyorch.errors import FlyorchError
from flyorch.journal import chain, log
from flyorch.lab import tool
from flyorch.lab.circuit import inquiry, runs
from flyorch.lab.lab import JOURNAL_FORMAT, LabOpened
from flyorch.lab.reference import reference_files
from flyorch.lab.registry import REGISTRY, open_lab
from flyorch.lab.views import LabBrain
from flyorch.server.lab_host import LabHost
from tests.lab.inquiries import JUMP, LOOMING, TASK, in_process, ok, refusal
from tests.released.files import EARLIER


def test_the_reference_and_the_schema_are_current():
    for name, content in reference_files().items():
        assert (Path(__file__).parents[2] / "docs" / name).read_bytes() == content, name


def test_one_revision_serves_both_halves_and_only_a_tools_own_half_makes_it_stale(lab):
    drafted = lab.do("draft_fly_hypothesis", **JUMP)["revision"]
    opened = lab.act("open_experiment", experiment="membrane", expected_revision=drafted)["revision"]
    designed = lab.do("design_stimulation_trial", expected_revision=drafted)["revision"]
    assert drafted < opened < designed == lab.do("get_results")["revision"]
    lab.act("set_parameters", parameters={"drive_mv": 1}, expected_revision=opened)
    before = lab.lab.revision
    for name, seen in (("design_stimulation_trial", drafted), ("run_trial", designed), ("run_trial", 99)):
        assert refusal(lab.agent.call(name, expected_revision=seen)) == (
            "stale_revision",
            "expected_revision",
        )
        assert refusal(lab.agent.call(name, lab_id="lab-other")) == ("wrong_lab", "lab_id")
    assert lab.lab.revision == before
    changes = [one for _, one in REGISTRY.values() if not (one.read_only or one.person_only)]
    assert all(issubclass(one.input, tool.Change) for one in changes)


def test_steps_out_of_order_are_refused_and_each_design_needs_its_own_approval(lab):
    lab.hash, early = "0" * 64, ("out_of_order", None)
    assert refusal(lab.agent.call("design_stimulation_trial")) == refusal(lab.run()) == early
    lab.approved()
    for name in ("analyze_fly_behavior", "compare_fly_trials"):
        assert refusal(lab.agent.call(name)) == early
    assert refusal(lab.agent.call("save_fly_evidence", operation_id="early")) == early
    first, lab.hash = lab.hash, lab.do("design_stimulation_trial", seed=2)["protocol_sha256"]
    assert refusal(lab.run()) == ("not_approved", None)
    wrong = ("wrong_protocol", "protocol_sha256")
    assert refusal(lab.run(protocol_sha256=first)) == wrong
    assert refusal(lab.person.call("approve_trial", protocol_sha256=first)) == wrong
    assert refusal(lab.agent.call("approve_trial", protocol_sha256=lab.hash)) == ("person_only", None)
    lab.do("draft_fly_hypothesis", **LOOMING)
    assert ok(lab.run(trial="trial-1", protocol_sha256=first)) | {"revision": 0} == (
        lab.do("analyze_fly_behavior", trial="trial-1") | {"revision": 0}
    )
    assert refusal(lab.run(trial="trial-1", protocol_sha256=first)) == early
    assert refusal(lab.person.call("reject_trial", trial="trial-1")) == early


def test_withdrawing_is_not_rejecting_and_a_cancelled_trial_goes_on_to_the_same_runs(lab, monkeypatch):
    lab.decided(replicates=3)
    whole = lab.rows("runs")
    lab.designed()
    lab.act("reject_trial", note="<b>No.\x1b[31m")
    state = lab.do("inspect_lab_state")
    assert (state["trial"]["status"], state["rejection_note"]) == ("rejected", {"untrusted_text": "<b>No."})
    lab.act("approve_trial", protocol_sha256=lab.hash)
    with monkeypatch.context() as patch:
        patch.setattr(tool.Call, "progress", lambda call, done: done > 3 and call.stop.set())
        assert [ok(lab.run())[key] for key in ("runs", "cancelled")] == [3, True]
    lab.act("reject_trial")
    state = lab.do("inspect_lab_state")
    assert state["trial"]["status"] == "withdrawn after 3 runs" and "withdrew" in state["next_action"]["why"]
    assert refusal(lab.run()) == ("not_approved", None)
    lab.act("approve_trial", protocol_sha256=lab.hash)
    assert ok(lab.run())["complete"] and lab.rows("runs") == whole


def test_a_retry_gets_the_stored_result_and_reuse_is_refused(lab):
    lab.approved()
    given, reused = lab.next["input"], ("operation_reused", "operation_id")
    ran = lab.do("run_fly_simulation", **given)
    saved = lab.do("save_fly_evidence", operation_id="kept")
    assert lab.do("run_fly_simulation", **given) == ran | {"replayed": True}
    assert lab.do("save_fly_evidence", operation_id="kept") == saved | {"replayed": True}
    assert refusal(lab.agent.call("save_fly_evidence", operation_id="kept", scope="inquiry")) == reused
    lab.decided(replicates=3)  # its saving has the same input, and must not pass for done
    assert refusal(lab.agent.call("save_fly_evidence", operation_id="kept")) == reused


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("design_stimulation_trial", {"rate_hz": 301}, "rate_hz must be a number from 0 to 300."),
        ("design_stimulation_trial", {"replicates": True}, "replicates must be a whole number from 3 to 30."),
        ("design_stimulation_trial", {"side": "up"}, "side must be one of left, right, both."),
        ("design_stimulation_trial", {"actor": "agent"}, "actor is not a field here."),
        ("draft_fly_hypothesis", {"constants": {"a": "b"}}, "constants.a must be a number."),
        ("draft_fly_hypothesis", {"note": " \x07"}, "note is empty."),
        ("ask_question", {"question": "x" * 501}, "question must be text of up to 500 characters."),
        ("ask_question", {}, "question is missing."),
        ("open_experiment", {"setup": {"stimulus": "LC4"}}, "setup.readout is missing."),
        (
            "save_assignment",
            {"assignment": TASK | {"questions": ["Why?"] * 11}},
            "assignment.questions must be a list of up to 10 items, each text of up to 400 characters.",
        ),
    ],
)
def test_a_limit_is_said_in_the_labs_own_words(lab, name, given, message):
    assert lab.person.call(name, **given)["error"]["message"] == message


def test_results_stay_short_however_much_is_written_and_no_change_goes_untold(lab, small_brain):
    ids = ",".join(map(str, small_brain.cells.ids[small_brain.select("LPLC2")[:60]]))
    constants = dict.fromkeys(("weight_scale", "acetylcholine_sign", "dopamine_sign", "profile_signs"), 1)
    claim = LOOMING | {"stimulus": f"{ids},LC4", "readout": "DNp01," * 30, "note": '"' * 800}
    lab.decided(claim | {"constants": constants, "pulse_hz": 10, "pulse_ms": 80}, shuffled=True, onset_ms=10)
    for number in range(30):
        lab.act("ask_question", question='"' * 500)
        lab.act("set_follow_up_budget", runs=number)
    for section in ("messages", "protocol", "metrics", "runs", "trials", "activity"):
        assert lab.rows(section)
    lab.do("compare_fly_trials")
    told = []
    while changes := lab.do("inspect_lab_state")["person_changes"]:
        told += changes
    assert len(told) == 61


def test_a_new_question_is_the_next_thing_once_the_approved_trial_is_saved(lab):
    lab.approved()
    lab.act("ask_question", question="And then?")
    assert "file" in lab.follow("draft_fly_hypothesis") and "question" in lab.next["why"]


def test_an_approval_does_not_outlive_the_engine_that_it_names(lab, monkeypatch):
    lab.approved()
    monkeypatch.setattr(inquiry, "TRIAL_VERSION", 99)
    assert refusal(lab.run()) == ("out_of_order", None) and lab.rows("trials")[0]["status"] == "outdated"


def test_a_bug_a_full_lab_and_a_blocked_folder_are_values_that_leave_the_lab_idle(lab, monkeypatch, caplog):
    lab.approved()
    with monkeypatch.context() as patch:
        patch.setattr(runs, "run_arm", lambda *arguments, **control: 1 / 0)
        assert refusal(lab.run()) == ("failed", None)
    assert "ZeroDivisionError" in caplog.text and ok(lab.run())["complete"]
    (blocked := lab.lab.folder / "files").touch()
    assert refusal(lab.agent.call("save_fly_evidence", operation_id="disk")) == ("storage", None)
    blocked.unlink()
    assert "replayed" not in lab.do("save_fly_evidence", operation_id="disk")
    monkeypatch.setattr(inquiry, "MOST_OF_EACH", 1)
    assert refusal(lab.agent.call("design_stimulation_trial")) == ("limit", None)


def test_a_lab_that_cannot_open_says_why_and_is_left_alone(tmp_path, small_brain, small_brain_dir):
    brain, journal = LabBrain.of(small_brain.info), tmp_path / "lab.jsonl"
    first = {"previous": chain.GENESIS, "id": "lab-1"}
    for content, problem in (
        (chain.encode_line(LabOpened(**first, brain=brain, format=JOURNAL_FORMAT + 1)), "Upgrade flyorch"),
        (chain.encode_line(LabOpened(**first, brain=brain.but(sha256="0" * 64))), "another brain"),
        ((EARLIER / "lab.jsonl").read_bytes().replace(b"DNp01", b"DNp02", 1), "does not match its hash"),
    ):
        journal.write_bytes(content)
        with pytest.raises(FlyorchError, match=re.escape(problem)):
            LabHost(small_brain_dir, tmp_path)
        assert journal.read_bytes() == content
    journal.unlink()
    (tmp_path / "files").mkdir()
    with pytest.raises(FlyorchError, match="new --lab-dir"):
        open_lab(tmp_path, small_brain)


def test_a_failed_or_torn_write_loses_nothing(tmp_path, small_brain, monkeypatch):
    def full(name):
        if name.endswith(".torn"):
            raise OSError(errno.ENOSPC, "No space left on device")

    with in_process(tmp_path, small_brain) as lab:
        lab.approved()
        with monkeypatch.context() as patch:
            patch.setattr(log, "fault_point", full)
            assert refusal(lab.run()) == ("storage", None)
            assert lab.do("inspect_lab_state")["person_changes"] == ["approved trial-1"]
        ok(lab.run())
        lab.save()
        before = lab.inquiry.view(), lab.inquiry.trials
    with (tmp_path / "lab.jsonl").open("ab") as journal:
        journal.write(b'{"hash":"ab')
    with in_process(tmp_path, small_brain) as lab:
        assert (lab.inquiry.view(), lab.inquiry.trials) == before
        lab.designed()
