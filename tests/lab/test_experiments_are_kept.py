"""Every experiment has its own id, and nothing that happens to another changes it."""

import json
import shutil
from pathlib import Path

import pytest

import flyorch
from flyorch.lab.circuit.analysis import remark
from flyorch.lab.circuit.views import ComparedTrial, Contrast
from flyorch.lab.tool import Stop
from tests.lab.inquiries import QUESTION, RETREAT, hypothesis, in_process, ok, refusal
from tests.released.files import WRITTEN

SUGAR = hypothesis(
    "sugar_feeding", "sugar_activation", "LB3c", "activate", "response_probability", "increase"
)


@pytest.fixture
def lab(tmp_path, small_brain):
    with in_process(tmp_path / "lab", small_brain) as workflow:
        yield workflow


def bundle_in(saved):
    return json.loads(Path(saved["file"]).read_bytes())


def test_a_search_takes_neither_a_finished_trial_nor_an_approval_and_nor_does_a_restart(
    lab, small_brain, tmp_path
):
    lab.approved()
    ok(lab.run())
    lab.approved(RETREAT)
    ok(lab.do("find_fly_circuits", query="sugar"))
    shutil.copytree(tmp_path / "lab", tmp_path / "again")
    with in_process(tmp_path / "again", small_brain) as again:
        assert [(row["trial"], row["status"]) for row in again.rows("trials")] == [
            ("trial-1", "run"),
            ("trial-2", "approved"),
        ]
        assert all(again.inquiry.view(name) == lab.inquiry.view(name) for name in ("trial-1", "trial-2"))
        for name, tool in (("trial-1", "analyze_fly_behavior"), ("trial-2", "run_fly_simulation")):
            step = again.agent.call("inspect_lab_state", trial=name)["next_action"]
            assert step["name"] == tool and ok(again.agent.call(tool, **step["input"]))["trial"] == name
        assert len(again.rows("runs", trial="trial-1")) == 9
        assert again.next["name"] == "draft_fly_hypothesis"  # the search is still the current thing
        assert refusal(again.do("analyze_fly_behavior", trial="trial-3")) == ("invalid_input", "trial")


def test_each_bundle_carries_its_own_question(lab):
    ok(lab.act("ask_question", question=QUESTION))
    lab.analysed()
    ok(lab.do("find_fly_circuits", query="What does sugar do?"))
    ok(lab.do("draft_fly_hypothesis", **SUGAR))
    ok(lab.do("design_stimulation_trial", replicates=3))
    lab.follow("compare_fly_trials")
    sugar = lab.save()
    assert bundle_in(sugar)["question"] == "What does sugar do?"
    assert QUESTION not in Path(sugar["file"]).read_text()
    assert bundle_in(lab.save(trial="trial-1"))["question"] == QUESTION
    whole = bundle_in(lab.save("inquiry"))
    assert whole["question"] is None
    assert [one["question"]["by"] for one in whole["hypotheses"]] == ["person", "agent"]

    ok(lab.do("draft_fly_hypothesis", target="MDN", perturbation="activate"))
    assert lab.inquiry.current.question is None


def test_withdrawing_after_a_cancel_keeps_the_finished_runs(lab, small_brain_dir):
    class AfterFour(Stop):
        def is_set(self):
            return lab.agent.lab.work.done == 4

    lab.analysed()
    whole = lab.trial.runs
    lab.approved()
    lab.run(stop=AfterFour())
    ok(lab.act("reject_trial"))
    assert lab.trial.runs == whole[:4] and lab.rows("trials")[-1]["status"] == "withdrawn after 4 runs"
    assert refusal(lab.run()) == ("not_approved", None)
    assert flyorch.verify(lab.save("inquiry")["file"], data_dir=small_brain_dir).verdict == "IDENTICAL"
    ok(lab.act("approve_trial", protocol_sha256=lab.hash))
    ok(lab.run())
    assert lab.trial.runs == whole


def test_only_a_bundle_that_holds_its_result_is_an_experiments_evidence(lab):
    lab.analysed()
    lab.approved()
    lab.save("inquiry")
    assert lab.inquiry.view("trial-1").saved and not lab.inquiry.view().saved
    lab.follow("save_fly_evidence")
    assert lab.inquiry.view().saved is None


def test_a_trial_can_be_saved_after_its_follow_up_is_designed(lab):
    lab.analysed()
    ok(lab.do("design_stimulation_trial", **ok(lab.do("compare_fly_trials"))["proposed_follow_up"]["design"]))
    assert lab.trial.follows == "trial-1"
    (trial,) = bundle_in(lab.save(trial="trial-1"))["trials"]
    assert (trial["id"], len(trial["runs"]), lab.next["name"]) == ("trial-1", 9, "approve_trial")


@pytest.mark.parametrize(
    ("effects", "words"),
    [
        ([1, -1], "opposite directions (trial-1 +1, trial-2 -1), and their intervals are apart"),
        (
            [-0.1, 0.1, 0.05],
            "opposite directions (trial-2 +0.1, trial-1 -0.1), though their intervals overlap",
        ),
        ([1, 1], "trial-1 and trial-2 have the same effect"),
        ([1, 1.2], "have intervals that overlap"),
        ([-1, -3], "trial-2 has the largest effect"),
    ],
)
def test_effects_are_ranked_only_if_they_go_one_way_and_can_be_told_apart(effects, words):
    def row(number, effect, readout="DNp01"):
        contrast = Contrast(against="sham", pairs=12, difference=effect, low=effect - 0.3, high=effect + 0.3)
        same = {
            "circuit": "any_cells",
            "label": "",
            "metric": "readout_rate",
            "unit": "Hz",
            "outcome": "supported",
        }
        return ComparedTrial(trial=f"trial-{number}", contrast=contrast, readout=readout, **same)

    rows = [row(number, effect) for number, effect in enumerate(effects, 1)]
    assert words in remark([*rows, row(9, 50, "MN9")], rows[0])


def test_the_first_releases_trial_is_listed_with_a_generated_claim_and_goes_on(
    tmp_path, small_brain, small_brain_dir
):
    shutil.copy(WRITTEN / "lab.jsonl", tmp_path)
    with in_process(tmp_path, small_brain) as lab:
        view = lab.inquiry.view("trial-1")
        assert view.claim.startswith("Activating DNp01 at") and view.note == "It makes the fly jump."
        assert view.answers.text == QUESTION and view.saved
        ok(lab.do("design_stimulation_trial", trial="trial-1", replicates=3, seed=9))
        assert len(lab.follow("save_fly_evidence")["against_sham"]) == 2
        ok(lab.do("draft_fly_hypothesis", target="LC4", perturbation="silence"))
        assert flyorch.verify(lab.save("inquiry")["file"], data_dir=small_brain_dir).verdict == "IDENTICAL"
