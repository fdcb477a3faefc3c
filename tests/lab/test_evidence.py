"""The one format of evidence, and what `verify` makes of a file that somebody has edited."""

import json
import zipfile

import pytest
import rfc8785

from flyorch import verify
from flyorch.errors import FlyorchError
from flyorch.lab.stored import canonical_sha256
from tests.lab.inquiries import JUMP, LOOMING, in_process
from tests.released.files import SECOND


@pytest.fixture(scope="module")
def saved(tmp_path_factory, small_brain):
    """An inquiry with a trial, a screen and a rejected design, and a report, all by an agent."""
    with in_process(tmp_path_factory.mktemp("lab"), small_brain) as lab:
        lab.decided(LOOMING, window_ms=60)
        lab.do("design_cell_screen", top=2, replicates=3)
        lab.follow("save_fly_evidence")
        lab.designed()
        lab.act("reject_trial")
        lab.do("open_experiment", setup={"stimulus": "LC4", "readout": "DNp01"})
        lab.do("sweep_parameter", steps=4)
        lab.do("fit_model", model="linear")
        report = lab.export("export_report")
        return {"bundle": lab.save("inquiry"), "report": report.with_suffix(".json"), "zip": report}


def test_a_bundle_and_a_report_have_one_format_and_name_the_agent(saved, verified):
    bundle, report = (json.loads(saved[name].read_bytes()) for name in ("bundle", "report"))
    assert bundle.keys() == report.keys() and (bundle["kind"], bundle["format"]) == (report["kind"], 3)
    assert saved["bundle"].read_bytes() == rfc8785.dumps(bundle)
    assert [trial["id"] for trial in bundle["trials"]] == ["trial-1", "screen-1", "trial-2"]
    found = verified(saved["bundle"])
    assert (found.verdict, found.checked[1]) == (
        "IDENTICAL",
        "28 runs of 2 trials, and 1 screen, simulated again",
    )
    assert found.backend.endswith(
        "drafted trial-1, trial-2; designed trial-1, screen-1, trial-2; ran trial-1, screen-1"
    )
    for path in (saved["zip"], saved["report"], saved["report"].with_suffix(".md"), saved["zip"].parent):
        assert (verified(path).verdict, "4 of 4 trials" in verified(path).backend) == ("IDENTICAL", True)


def test_a_bundle_that_the_person_made_alone_names_no_agent(lab, verified):
    lab.agent = lab.person
    lab.decided(JUMP, replicates=3)
    assert verified(lab.save()).backend.startswith("none")


def edited(fields, place, value):
    """Change one value, and make every hash match again, as a forger would."""
    *parents, last = (int(step) if step.isdigit() else step for step in place.split("."))
    inner = fields
    for step in parents:
        inner = inner[step]
    inner[last] = value
    for trial in fields.get("trials", ()) if place.startswith("trials.0.protocol.") else ():
        trial["protocol_sha256"] = canonical_sha256(trial["protocol"])
        trial["approval"] = trial["approval"] and trial["approval"] | {
            "protocol_sha256": trial["protocol_sha256"]
        }
    del fields["sha256"]
    return json.dumps(fields | {"sha256": canonical_sha256(fields)})


@pytest.mark.parametrize(
    ("source", "place", "value", "verdict", "problem"),
    [
        ("bundle", "trials.0.claim", "It makes the fly feed.", "CORRUPT", "another claim"),
        ("bundle", "trials.0.analysis.outcome", "falsified", "CORRUPT", "analysis does not follow"),
        ("bundle", "trials.0.approval", None, "CORRUPT", "without an approval"),
        ("bundle", "trials.1.protocol.design.seed", 5, "CORRUPT", "does not match its hash"),
        ("bundle", "trials.0.protocol.design.seed", 5, "DIVERGED", "intact arm, run 1: another values"),
        ("bundle", "trials.0.protocol.arms.2.silenced", [], "DIVERGED", "cells do not follow"),
        ("bundle", "trials.0.protocol.arms", [], "CORRUPT", "analysis does not follow"),
        ("bundle", "trials.0.protocol.hypothesis", None, "CORRUPT", "lacks a part"),
        ("bundle", "trials.0.protocol.trial_version", 99, "PARTIAL", None),
        ("bundle", "trials.0.runs.0.spikes_sha256", "0", "DIVERGED", "another spikes_sha256"),
        ("bundle", "trials.0.runs", "none", "CORRUPT", "trials.0.runs is not as the lab writes it"),
        ("bundle", "trials.1.hits.effects.0.change_hz", 9.0, "DIVERGED", "other effects"),
        ("bundle", "trials.0.robustness", [], "DIVERGED", "robustness"),
        ("bundle", "trials", [], "CORRUPT", "no analysed trial"),
        ("report", "work.trials.1.readings.readout_rate", 1.0, "DIVERGED", "trial 2 gives other readings"),
        ("report", "work.trials.1.settings.duration_ms", 1e9, "DIVERGED", "outside the range"),
        ("report", "work.setups", {}, "DIVERGED", "could not have run"),
        ("report", "work.charts.0.points.1.mean", 1.0, "DIVERGED", "does not follow from its trials"),
        ("report", "work.charts.0.fit.coefficients", [1.0, 9.0], "DIVERGED", "another fit"),
        ("report", "brain.label", "FlyWire", "DIVERGED", "mislabels its brain"),
        ("released", "trials.0.analysis.outcome", "falsified", "CORRUPT", "analysis does not follow"),
        ("released", "trials.0.runs.0.values.wing_recruitment", 1, "DIVERGED", "another values"),
        ("released", "trials.0.runs.0.total_spikes", 1, "DIVERGED", "another spikes_sha256"),
    ],
)
def test_an_edited_file_is_found_out(saved, verified, tmp_path, source, place, value, verdict, problem):
    fields = json.loads(saved.get(source, SECOND / "evidence-experiment.json").read_bytes())
    (tmp_path / "edited.json").write_text(edited(fields, place, value))
    found = verified(tmp_path / "edited.json")
    assert found.verdict == verdict and (problem or "") in (found.problem or "")


def test_a_file_that_was_saved_or_zipped_again_verifies_and_an_edited_text_does_not(
    saved, verified, tmp_path
):
    text = json.dumps(json.loads(saved["bundle"].read_bytes()), indent=2).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "again.json").write_bytes(text.encode(encoding))
        assert verified(tmp_path / "again.json").verdict == "IDENTICAL"
    for old, new, verdict in ((b"\n", b"\r\n", "IDENTICAL"), (b"An agent took", b"Nobody took", "CORRUPT")):
        with zipfile.ZipFile(saved["zip"]) as source, zipfile.ZipFile(tmp_path / "again.zip", "w") as again:
            for name in source.namelist():
                again.writestr(f"folder/{name}", source.read(name).replace(old, new))
        assert verified(tmp_path / "again.zip").verdict == verdict


def test_files_that_are_no_evidence_and_a_brain_that_is_missing(saved, verified, tmp_path):
    path, content = tmp_path / "file.json", saved["bundle"].read_bytes()
    for broken in (content[:-9], content.replace(b"supported", b"falsified"), b'{"a":1,"a":2}'):
        path.write_bytes(broken)
        assert verified(path).verdict == "CORRUPT"
    for other, cure in (
        (b"[]", "not a lab's evidence"),
        ((SECOND / "assignment.json").read_bytes(), "is an assignment"),
        (content.replace(b'"format":3', b'"format":4'), "Upgrade flyorch"),
    ):
        path.write_bytes(other)
        with pytest.raises(FlyorchError, match=cure):
            verified(path)
    assert verify(saved["bundle"], data_dir=tmp_path).verdict == "PARTIAL"
