"""What the lab stores and publishes: its journal, its bundles and its reference."""

import errno
import json
import shutil
from pathlib import Path

import jsonschema
import pytest
import rfc8785

from flyorch.errors import FlyorchError, NewerFormat
from flyorch.journal import chain, log
from flyorch.lab.circuit import inquiry, trial_tools
from flyorch.lab.circuit.bundle import Bundle, lineage_of
from flyorch.lab.lab import LAB_FORMAT, LabOpened
from flyorch.lab.reference import reference_files
from flyorch.lab.registry import open_lab
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.verify import verify_lab_file
from flyorch.lab.views import LabBrain
from flyorch.server.lab_host import LabHost
from tests.lab.inquiries import ACTIVATION, CHOICE, RETREAT, in_process, ok, refusal
from tests.lab.test_circuits import tiny_brain
from tests.released.files import EARLIER

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def lab(tmp_path, small_brain):
    with in_process(tmp_path / "lab", small_brain) as workflow:
        yield workflow


@pytest.fixture
def verify(tmp_path, small_brain_dir):
    def check(content, brains=(small_brain_dir,)):
        (tmp_path / "given.json").write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
        return verify_lab_file(tmp_path / "given.json", brains, lambda done, total: None)

    return check


@pytest.fixture
def stored():
    return json.loads((EARLIER / "evidence.json").read_bytes())


def test_the_reference_and_the_schema_are_current():
    for name, content in reference_files().items():
        assert (DOCS / name).read_bytes() == content, "run: python -m flyorch.lab.reference docs"


def test_bundles_are_canonical_and_the_inquiry_drops_no_trial(lab, verify):
    lab.analysed()
    lab.approved()
    lab.analysed(RETREAT)
    ok(lab.do("compare_fly_trials"))
    schema = json.loads((DOCS / "schemas/lab-evidence.schema.json").read_text())
    for scope, trials in (("experiment", ["trial-3"]), ("inquiry", ["trial-1", "trial-2", "trial-3"])):
        content = Path(lab.save(scope)["file"]).read_bytes()
        bundle = json.loads(content)
        jsonschema.Draft202012Validator(schema).validate(bundle)
        assert rfc8785.dumps(bundle) == content
        assert [trial["id"] for trial in bundle["trials"]] == trials
        assert verify(content).verdict == "IDENTICAL"
    links = {link["id"]: link for link in bundle["lineage"]}
    step, ancestry = "comparison-1", []
    while links[step]["parents"]:
        ancestry.append(step := links[step]["parents"][0])
    assert ancestry == [
        "trial-1/analysis",
        "trial-1/runs",
        "trial-1/approval",
        "trial-1",
        "hypothesis-1",
        "discovery-1",
    ]
    assert "trial-2/approval" in links and "trial-2/runs" not in links
    assert len(bundle["labels"]) == 5
    assert {link["provenance"] for link in links.values()} == set(bundle["labels"]) - {"connectome_inferred"}


def test_format_1_still_opens_and_verifies(tmp_path, small_brain, verify, stored):
    assert verify(stored).verdict == "IDENTICAL"
    missing = verify(stored, [tmp_path])
    assert missing.verdict == "PARTIAL" and "prepare --standin" in missing.skipped[-1]
    shutil.copy(EARLIER / "lab.jsonl", tmp_path)
    with in_process(tmp_path, small_brain) as lab:
        assert lab.save()["sha256"] == stored["sha256"]


def rehashed(bundle):
    """As someone would leave it who edited it with care."""
    trial = bundle["trials"][0]
    trial["protocol_sha256"] = canonical_sha256(trial["protocol"])
    if trial["approval"]:
        trial["approval"]["protocol_sha256"] = trial["protocol_sha256"]
    read = Bundle.model_validate(bundle)
    links = lineage_of(read.discoveries, read.hypotheses, read.trials, read.comparisons, read.screens or ())
    bundle["lineage"] = [link.model_dump() for link in links]
    del bundle["sha256"]
    return bundle | {"sha256": canonical_sha256(bundle)}


@pytest.mark.parametrize(
    ("place", "value", "verdict", "problem"),
    [
        ("trials.0.runs.2.values.latency", 1.0, "DIVERGED", "perturbed arm"),
        ("trials.0.runs.0.spike_sha256", "0" * 64, "DIVERGED", "spike_sha256"),
        ("trials.0.analysis.outcome", "supported", "DIVERGED", "analysis"),
        ("trials.0.protocol.seeds.0", 7, "DIVERGED", "cells, seeds or rule"),
        ("trials.0.protocol.arms.1.stimulated.0", 10**9, "DIVERGED", "cells, seeds or rule"),
        ("comparisons.0.trials.0.outcome", "supported", "DIVERGED", "comparison-1"),
        ("discoveries.0.candidates.0.paths.0.steps.0.synapses", 1, "DIVERGED", "paths"),
        ("discoveries.0.provenance", "connectome_inferred", "CORRUPT", "provenance"),
        ("trials.0.protocol.rule.0", "Supported if it feels right.", "DIVERGED", "cells, seeds or rule"),
        ("hypotheses.0.finding.id", "sugar_activation", "CORRUPT", "no measured finding"),
        ("hypotheses.0.discovery", "discovery-9", "CORRUPT", "a search that"),
        ("comparisons.0.id", "trial-1", "CORRUPT", "same id"),
        ("trials.0.approval", None, "CORRUPT", "without an approval"),
        ("trials.0.runs", [], "CORRUPT", "0 of its 9 runs"),
    ],
)
def test_an_edited_bundle_is_found_out(verify, stored, place, value, verdict, problem):
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    inner = stored
    for step in steps:
        inner = inner[step]
    inner[last] = value
    assert verify(stored).problem == "the bundle does not match its hash"
    found = verify(rehashed(stored))
    assert found.verdict == verdict and problem in found.problem


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bundle_that_an_editor_saved_again_still_verifies(verify, stored, encoding):
    assert verify(json.dumps(stored, indent=2).replace("\n", "\r\n").encode(encoding)).verdict == "IDENTICAL"


def test_files_that_are_no_bundle(verify, stored):
    assert "twice" in verify(b'{"question":"Shown first.",' + json.dumps(stored).encode()[1:]).problem
    relabelled = [stored["hypotheses"][0] | {"provenance": "measured"}]
    assert "agent_hypothesized" in verify(stored | {"hypotheses": relabelled}).problem
    assert verify((EARLIER / "evidence.json").read_bytes()[:-9]).verdict == "CORRUPT"
    assert verify(stored | {"trials": 3}).verdict == "CORRUPT"
    with pytest.raises(NewerFormat):
        verify(stored | {"format": 3})
    with pytest.raises(FlyorchError, match="not a lab's bundle"):
        verify([])


def test_a_lab_that_cannot_open_says_why_and_is_left_alone(tmp_path, small_brain, small_brain_dir):
    brain, journal = LabBrain.of(small_brain.info), tmp_path / "lab.jsonl"
    other = brain.model_copy(update={"sha256": "0" * 64})
    first = {"previous": chain.GENESIS, "id": "lab-1"}
    for content, problem in (
        (chain.encode_line(LabOpened(**first, brain=brain, lab_format=LAB_FORMAT + 1)), "Upgrade flyorch"),
        (chain.encode_line(LabOpened(**first, brain=other)), "another brain"),
        ((EARLIER / "lab.jsonl").read_bytes().replace(b"DNp01", b"DNp02", 1), "does not match its hash"),
    ):
        journal.write_bytes(content)
        with pytest.raises(FlyorchError, match=problem):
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
            assert ok(lab.agent.call("inspect_lab_state"))["person_changes"] == ["approved trial-1"]
        ok(lab.run())
        before = lab.inquiry.view()
    with (tmp_path / "lab.jsonl").open("ab") as journal:
        journal.write(b'{"hash":"ab')
    with in_process(tmp_path, small_brain) as lab:
        assert lab.inquiry.view() == before
        ok(lab.do("analyze_fly_behavior"))


def test_results_stay_short_however_much_is_written_and_no_change_goes_untold(lab):
    long = '"\\' * 250
    lab.designed(
        ACTIVATION | {"claim": long[:400], "falsification": long[:400], "limitations": [long[:300]] * 4}
    )
    for number in range(40):
        ok(lab.act("ask_question", question=long))
        ok(lab.act("set_follow_up_budget", runs=number))
    ok(lab.act("reject_trial", note=long))
    told = []
    while changes := lab.agent.call("inspect_lab_state")["person_changes"]:
        told += changes
    assert told == [row["did"] for row in reversed(lab.rows("activity")) if row["by"] == "person"]
    assert len(told) == 81
    assert lab.rows("messages")[0] == {"question": {"untrusted_text": long}}
    assert len(lab.rows("hypothesis")) == 8
    assert refusal(lab.do("design_stimulation_trial", **{long[:200] + end: 1 for end in "abc"}))[1]


def test_a_new_question_is_the_next_thing_once_the_approved_trial_is_saved(lab):
    ok(lab.act("ask_question", question="How does it escape?"))
    lab.approved()
    ok(lab.act("ask_question", question="How does it back away?"))
    assert lab.next["name"] == "run_fly_simulation"
    ok(lab.run())
    for name in ("analyze_fly_behavior", "compare_fly_trials"):
        ok(lab.do(name))
    assert json.loads(Path(lab.save()["file"]).read_bytes())["question"] == "How does it escape?"
    assert lab.inquiry.current.comparison.follow_up and lab.next["name"] == "find_fly_circuits"
    lab.drafted(RETREAT)
    assert lab.next["name"] == "design_stimulation_trial"


def test_an_approval_does_not_outlive_the_engine_that_it_names(lab, monkeypatch):
    lab.approved()
    monkeypatch.setattr(inquiry, "ENGINE_VERSION", inquiry.ENGINE_VERSION + 1)
    assert refusal(lab.run()) == ("out_of_order", None)
    assert lab.next["name"] == "design_stimulation_trial"


def test_a_bug_in_a_tool_is_a_value_and_leaves_the_lab_idle(lab, monkeypatch, caplog):
    lab.approved()
    with monkeypatch.context() as patch:
        patch.setattr(trial_tools, "run_trial", lambda *arguments: 1 / 0)
        assert refusal(lab.run()) == ("failed", None)
    assert "ZeroDivisionError" in caplog.text and ok(lab.run())["complete"]


def test_a_full_lab_on_a_brain_with_no_spare_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(inquiry, "MOST_OF_EACH", 1)
    with in_process(tmp_path / "lab", tiny_brain(tmp_path, [], [])) as lab:
        ok(lab.do("find_fly_circuits", query="readout"))
        assert refusal(lab.do("find_fly_circuits", query="readout")) == ("limit", None)
        ok(lab.do("draft_fly_hypothesis", **CHOICE | {"target": "out"}))
        assert refusal(lab.do("design_stimulation_trial")) == ("no_sham", "side")
