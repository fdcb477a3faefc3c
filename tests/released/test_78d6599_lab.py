"""Today's lab opens the journals, evidence, assignment and hand-in that release 78d6599 wrote."""

import base64
import json
from pathlib import Path

import pytest

from flyorch import verify
from flyorch.lab.workbench.report_file import read_hand_in
from tests.lab.inquiries import in_process, ok
from tests.released.files import SECOND, unpack

FINGERPRINT = "b71ac54f2108"
CONDUCT = [
    "An agent took 2 actions. It ran 5 of 6 trials, made 1 fit, and wrote 0 of the notebook's 2 entries.",
    "The rules were off 1 time (UTC): from 2026-12-31 22:19:12 to 2026-12-31 22:19:12. "
    "Meanwhile the lab ran 1 trial, 0 of them by an agent.",
]


def bench_of(lab):
    return lab.person.lab.parts["workbench"].view()


@pytest.fixture
def replayed(small_brain_dir):
    def checks(path):
        found = verify(path, data_dir=small_brain_dir)
        assert found.verdict == "IDENTICAL", found.problem
        return found.checked

    return checks


@pytest.mark.parametrize(
    ("scope", "runs"),
    [
        ("experiment", "18 runs of 1 trial"),
        ("inquiry", "66 runs of 2 trials, and 1 screen"),
    ],
)
def test_a_bundle_verifies(replayed, scope, runs):
    bundle = json.loads((path := SECOND / f"evidence-{scope}.json").read_bytes())
    assert (bundle["scope"], bundle["format"]) == (scope, 2)
    assert f"{runs}, simulated again" in replayed(path)


def test_a_lab_with_a_screen_saves_the_same_evidence_and_goes_on(tmp_path, small_brain):
    with in_process(unpack("lab", tmp_path, SECOND), small_brain) as lab:
        assert [(row["trial"], row["status"]) for row in lab.rows("trials")] == [
            ("trial-1", "supported"),
            ("screen-1", "1 hit"),
            ("trial-2", "supported"),
        ]
        (stored,) = tmp_path.glob("files/evidence-inquiry-*.json")
        stored.unlink()
        assert (
            Path(lab.save("inquiry")["file"]).read_bytes() == (SECOND / "evidence-inquiry.json").read_bytes()
        )
        result = lab.analysed(replicates=6)
        assert (result["trial"], result["outcome"]) == ("trial-3", "supported")


def test_a_workbench_keeps_its_trials_and_corrections_and_goes_on(tmp_path, small_brain, replayed):
    unpack("lab", tmp_path, SECOND)
    assert "9 trials, simulated again" in replayed(tmp_path / "files/report-1.zip")
    with in_process(tmp_path, small_brain) as lab:
        bench = bench_of(lab)
        assert (bench.open, bench.settings["silenced_pct"], bench.trials_left) == ("looming", 50, 491)
        assert [trial.readings["rate_hz"] for trial in bench.trials[:4]] == [0, 100, 141.67, 165]
        assert [chart.fit and chart.fit.model for chart in bench.charts] == ["linear", None]
        assert (bench.series.kind, bench.series.best.x, bench.series.best.y) == ("optimization", 200, 165)
        (entry,) = bench.notebook
        assert [one.text for one in (*entry.history, entry)] == [
            "The rate falls.",
            "The rate follows the slider.",
        ]

        assert ok(lab.person.call("run_trial"))["trial"] == 10
        report = Path(ok(lab.person.call("export_report"))["path"])
    assert report.name == "report-2.md" and "10 trials, simulated again" in replayed(report)


def test_a_hand_in_is_read_and_replays(replayed):
    hand_in = read_hand_in((SECOND / "hand-in.zip").read_bytes())
    assert (hand_in.fingerprint, hand_in.conduct.names) == (FINGERPRINT, ["Ada Lovelace"])
    assert hand_in.summary == CONDUCT
    assert [entry.text for entry in hand_in.conduct.entries] == ["About 20 ms.", "20 ms."]
    assert "6 trials, simulated again" in replayed(SECOND / "hand-in.zip")


def test_a_student_opens_the_assignment_again_and_goes_on(tmp_path, small_brain, replayed):
    file = base64.b64encode((SECOND / "assignment.json").read_bytes()).decode()
    with in_process(unpack("student-lab", tmp_path, SECOND), small_brain) as lab:
        assert bench_of(lab).assignment.conduct == CONDUCT
        opened = ok(lab.person.call("open_assignment", file=file, student="Ada Lovelace"))
        assert (opened["fingerprint"], bench_of(lab).trials_left) == (FINGERPRINT, 6)
        ok(lab.person.call("notebook_add_entry", kind="answer", question=2, text="No."))
        path = Path(ok(lab.person.call("export_hand_in"))["path"]).with_suffix(".zip")
    entries = read_hand_in(path.read_bytes()).conduct.entries
    assert [(entry.question, entry.text) for entry in entries[1:]] == [(1, "20 ms."), (2, "No.")]
    assert "6 trials, simulated again" in replayed(path)
