"""Today's lab opens the journals, evidence, assignment and hand-in that release 78d6599 wrote."""

import json

import pytest

from flyorch import verify
from flyorch.lab.circuit.replay import replay
from flyorch.lab.evidence import read_hand_in
from tests.lab.inquiries import LOOMING, in_process, ok
from tests.released.files import SECOND, unpack

FINGERPRINT = "b71ac54f2108"
CONDUCT = [
    "An agent took 2 actions. It made 5 of 6 trials, 1 of 1 charts, 0 of 2 entries.",
    "The rules were turned off 1 time (UTC): 2026-12-31 22:19:12, for 1 trial, 0 of them by an agent.",
]


@pytest.fixture
def replayed(small_brain_dir):
    def checks(path):
        found = verify(path, data_dir=small_brain_dir)
        assert found.verdict == "IDENTICAL", found.problem
        return found.checked

    return checks


@pytest.mark.parametrize(
    ("name", "runs"),
    [
        ("evidence-experiment.json", "18 runs of 1 trial"),
        ("evidence-inquiry.json", "66 runs of 2 trials, and 1 screen"),
        ("evidence-circuits.json", "84 runs of 5 trials, and 1 screen"),
        ("report-presets.zip", "4 trials"),
    ],
)
def test_evidence_of_every_kind_of_trial_verifies(replayed, name, runs):
    assert f"{runs}, simulated again" in replayed(SECOND / name)


def test_a_lab_with_a_screen_keeps_its_results_and_goes_on(tmp_path, small_brain, replayed):
    stored = json.loads((SECOND / "evidence-inquiry.json").read_bytes())
    with in_process(unpack("lab", tmp_path, SECOND), small_brain) as lab:
        statuses = [(row["id"], row["status"]) for row in lab.rows("trials")]
        assert statuses == [("trial-1", "supported"), ("screen-1", "1 hit"), ("trial-2", "supported")]
        for old in stored["trials"]:
            trial = lab.inquiry.trials[old["id"]]
            assert (trial.released, trial.approval.model_dump()) == (old["protocol"], old["approval"])
            assert [one.model_dump() for one in trial.analysis.contrasts] == old["analysis"]["contrasts"]
            assert "wings" in {phase.name for phase in replay(small_brain, trial, trial.runs[-1]).phases}
        assert len(lab.inquiry.files) == 2
        assert lab.decided(LOOMING)["trial"] == "trial-3"
        lab.do("compare_fly_trials")
        lab.do("confirm_screen_hit", trial="screen-1", hit=lab.rows("hits", trial="screen-1")[0]["name"])
        assert "94 runs of 4 trials, and 1 screen, simulated again" in replayed(lab.save("inquiry"))


def test_a_workbench_keeps_its_trials_and_corrections_and_goes_on(tmp_path, small_brain, replayed):
    unpack("lab", tmp_path, SECOND)
    assert "9 trials, simulated again" in replayed(tmp_path / "files/report-1.zip")
    with in_process(tmp_path, small_brain) as lab:
        bench = lab.bench
        assert (bench.open, bench.settings["silenced_pct"], bench.trials_left) == ("looming", 50, 491)
        assert [trial.readings["rate_hz"] for trial in bench.trials[:4]] == [0, 100, 141.67, 165]
        assert [chart.fit and chart.fit.model for chart in bench.charts] == ["linear", None]
        assert (bench.series.kind, bench.series.best.readings["rate_hz"]) == ("optimization", 165)
        (entry,) = bench.notebook
        assert [one.text for one in (*entry.history, entry)] == [
            "The rate falls.",
            "The rate follows the slider.",
        ]

        assert ok(lab.person.call("run_trial"))["trial"] == 10
        report = lab.export("export_report")
    assert report.name == "report-2.zip" and "10 trials, simulated again" in replayed(report)


def test_a_hand_in_is_read_and_replays(replayed):
    hand_in = read_hand_in((SECOND / "hand-in.zip").read_bytes())
    assert (hand_in.fingerprint, hand_in.work.names) == (FINGERPRINT, ["Ada Lovelace"])
    assert hand_in.summary == CONDUCT
    assert [entry.text for entry in hand_in.work.entries] == ["About 20 ms.", "20 ms."]
    assert "6 trials, simulated again" in replayed(SECOND / "hand-in.zip")


def test_a_student_opens_the_assignment_again_and_goes_on(tmp_path, small_brain, replayed):
    with in_process(unpack("student-lab", tmp_path, SECOND), small_brain) as lab:
        assert lab.bench.summary == CONDUCT
        opened = ok(lab.sit((SECOND / "assignment.json").read_bytes()))
        assert (opened["fingerprint"], lab.bench.trials_left) == (FINGERPRINT, 6)
        ok(lab.person.call("notebook_add_entry", kind="answer", question=2, text="No."))
        path = lab.export()
    entries = read_hand_in(path.read_bytes()).work.entries
    assert [(entry.question, entry.text) for entry in entries[1:]] == [(1, "20 ms."), (2, "No.")]
    assert "6 trials, simulated again" in replayed(path)
