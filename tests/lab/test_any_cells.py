"""Questions, hypotheses and screens on cells of the asker's choice."""

import json
from pathlib import Path

import numpy as np
import pytest

import flyneural
import flyorch
from flyneural.brain import Notes, save_brain
from flyorch.lab.circuit.cells import NO_NERVE_CORD
from flyorch.lab.circuit.question import Reader
from flyorch.lab.tool import Stop
from tests.lab.inquiries import ACTIVATION, in_process, ok, refusal
from tests.lab.test_circuits import tiny_brain
from tests.lab.test_records import rehashed

LC4 = "What happens if I silence LC4?"


@pytest.fixture
def lab(tmp_path, small_brain):
    with in_process(tmp_path / "lab", small_brain) as workflow:
        yield workflow


@pytest.fixture(scope="module")
def head(tmp_path_factory):
    """A made-up brain with no nerve cord, in which MDN is an alias, as in FlyWire."""
    edges = [("LPLC2", "DNp01", 90), ("LC4", "DNp01", 90), ("LC4", "DNp02", 200), ("LAL1", "DNp50", 200)]
    edges += [("LAL1", "DNa02", 200)]
    types = [*dict.fromkeys(name for edge in edges for name in edge[:2]), *(f"spare{n}" for n in range(4))]
    return tiny_brain(tmp_path_factory.mktemp("head"), types, edges)


def asked(lab, question):
    ok(lab.act("ask_question", question=question))
    return ok(lab.do("find_fly_circuits", query=question))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (LC4, "silencing LC4"),
        ("what happens if i silence lc4", "silencing LC4"),
        ("SILENCE LC4 NOW", "silencing LC4"),
        ("Turn the LC4 cells off.", "silencing LC4"),
        ("What do LC4-silenced flies do?", "silencing LC4"),
        ("What if LC4 is knocked out?", "silencing LC4"),
        ("Can it escape without LC4?", "silencing LC4"),
        ("Is LC4 needed for escape?", "silencing LC4"),
        ("Silence LC4 but not LPLC2", "silencing LC4"),
        ("What if we block the giant fibre?", "silencing DNp01"),
        ("Stimulate left LC4 and LPLC2:R", "activating LC4:L,LPLC2:R"),
        ("Activation of Ti flexor MN", "activating Ti flexor MN"),
        ("What happens to DNp01 when LPLC2 is silenced?", "silencing LPLC2, reading DNp01"),
        ("Does silencing LC4 activate DNp11?", "silencing LC4, reading DNp11"),
        ("If I activate LC4, will DNp01 be silenced?", "activating LC4, reading DNp01"),
        ("Silence DNp01 while driving LC4: does TTMn fire?", "silencing DNp01, driving LC4, reading TTMn"),
        ("Does LC4 inhibit DNp01?", "LC4, with no verb that the lab knows, reading DNp01"),
        ("Which cells matter for TTMn?", "which cells matter, reading TTMn"),
        (
            "Which neurons are needed for TTMn when I drive LC4?",
            "which cells matter, driving LC4, reading TTMn",
        ),
        ("What drives an escape in the fly?", ""),
        ("What is needed for feeding?", ""),
    ],
)
def test_a_question_keeps_its_cells_and_its_verb(small_brain, question, said):
    reading = Reader(small_brain).read(question)
    assert (reading.said, reading.problem) == (said, None)


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ("What happens to escape if I silence LC44?", "no type called LC44. Near matches: LC4"),
        ("What if I overexpress LC4?", "cannot “overexpress”"),
        ("Silence the mushroom body during escape", "no cells to silence"),
        ("What happens if I silence LB3c?", "no other cells that make LB3c fire"),
        ("Which cells matter for love?", "needs cells to read"),
    ],
)
def test_what_cannot_be_tested_is_said_and_nothing_else_is_offered(lab, question, why):
    assert why in asked(lab, question)["cannot_test"]
    assert lab.rows("suggestions") == [] and why in lab.next["why"]


def test_a_question_on_lc4_gets_a_trial_on_lc4_that_stimulate_gives_too(lab, small_brain, small_brain_dir):
    assert asked(lab, LC4)["read_as"] == "silencing LC4"
    assert ok(lab.agent.call("draft_fly_hypothesis", **lab.next["input"]))["cites"] == "no citation"
    result = lab.follow("compare_fly_trials")
    assert result["claim"].startswith("Silencing LC4 decreases the rate of DNp01 by at least")
    assert result["outcome"] == "supported"
    for run, silenced in zip(lab.trial.runs[1:4:2], (None, "LC4"), strict=True):
        design = {"milliseconds": 300, "trials": 1, "seed": run.seed, "silence": silenced, "readout": "DNp01"}
        by_hand = flyneural.stimulate(small_brain, "LPLC2,LC4", **design).last.readout_hz[0]
        assert run.values["readout_rate"] == pytest.approx(by_hand, abs=1e-3)

    path = Path(lab.save()["file"])
    bundle = json.loads(path.read_bytes())
    assert (bundle["format"], bundle["question"]) == (2, LC4)
    assert flyorch.verify(path, data_dir=small_brain_dir).verdict == "IDENTICAL"
    bundle["trials"][0]["protocol"]["claim"] = "Silencing LPLC2 stops the escape."
    path.write_text(json.dumps(rehashed(bundle)))
    assert flyorch.verify(path, data_dir=small_brain_dir).verdict == "DIVERGED"


def test_rewording_a_claim_gets_no_verdict_and_a_swap_is_said(lab):
    asked(lab, LC4)
    reworded = "Silencing LC4 stops the escape."
    drafted = ok(lab.do("draft_fly_hypothesis", **ACTIVATION | {"claim": reworded}))
    assert drafted["departure"] == "This does not answer the person's question. It asks about silencing LC4."
    result = lab.follow("compare_fly_trials")
    assert result["claim"] == "Activating DNp01 at 50 Hz increases the response probability by at least 0.3."
    assert result["departure"] == lab.trial.protocol.cautions[0] == drafted["departure"]
    bundle = json.loads(Path(lab.save()["file"]).read_bytes())
    (stored,) = bundle["hypotheses"]
    assert (bundle["question"], stored["note"]) == (None, reworded) and "LC4" not in stored["claim"]

    for target, verb, departs in (
        ("LC4", "activate", True),
        ("LC4:L", "silence", True),
        ("LC4", "silence", False),
    ):
        assert (
            "departure" in ok(lab.do("draft_fly_hypothesis", target=target, perturbation=verb))
        ) == departs


def test_with_no_verb_the_lab_chooses_none(lab):
    found = asked(lab, "What does LC4 do?")
    assert [one["perturbation"] for one in lab.rows("suggestions")] == ["activate", "silence"]
    assert "no verb" in found["read_as"] and "perturbation" not in lab.next["input"]


def test_a_draft_that_could_show_nothing_is_refused_or_warned_of(lab):
    def draft(**given):
        return lab.do("draft_fly_hypothesis", **{"target": "LC4", "perturbation": "silence"} | given)

    assert refusal(draft(stimulus="LC4:L")) == ("cannot_test", "stimulus")
    assert refusal(draft(readout="LC4,DNp01")) == ("cannot_test", "readout")
    assert refusal(draft(perturbation="activate", stimulus="LC4,LPLC2")) == ("cannot_test", "stimulus")
    assert refusal(draft(readout="DNp01:L", primary_metric="left_right_bias")) == (
        "invalid_input",
        "primary_metric",
    )
    assert refusal(draft(readout="DNp01", finding="gf_silencing")) == ("invalid_input", "finding")
    assert "Near matches: LC4" in draft(target="LC44")["error"]["message"]
    (stop := Stop()).set()
    assert refusal(draft(stop=stop)) == ("cancelled", None) and lab.place["expected_revision"] == 0

    assert "no room" in ok(draft(stimulus="LB3c", readout="DNp01"))["cautions"][0]
    assert refusal(lab.do("design_stimulation_trial", onset_ms=50)) == ("invalid_input", "onset_ms")
    ok(lab.do("design_stimulation_trial", window_ms=500))
    assert lab.trial.protocol.design.duration_ms == 500
    assert ok(draft(target="DNp01", readout="TTMn"))["cites"]["source"] == "von Reyn 2014"


def test_the_longest_names_keep_every_result_short(lab, small_brain):
    ids = [
        ",".join(map(str, small_brain.cells.ids[small_brain.select(name)])) for name in ("LC4", "LPLC2", "CB")
    ]
    cells = {
        part: text[:1900].rpartition(",")[0]
        for part, text in zip(("target", "stimulus", "readout"), ids, strict=True)
    }
    asked(lab, f"Activate {' '.join(ids[0].split(',')[:10])} " + "and why " * 40)
    ok(lab.do("draft_fly_hypothesis", perturbation="silence", note='"' * 400, **cells))
    ok(lab.do("design_stimulation_trial", replicates=3, window_ms=50, shuffled=True))
    lab.follow("save_fly_evidence")
    sections = ("hypothesis", "protocol", "metrics", "runs", "comparison", "trials")
    assert all(map(lab.rows, sections)) and ok(lab.agent.call("find_cells", query=cells["target"]))["exact"]
    ok(lab.do("design_cell_screen"))
    assert lab.rows("protocol") and lab.next["name"] == "approve_trial"


def test_shuffled_wiring_is_a_control_for_any_cells_and_for_a_circuit(lab, small_brain):
    ok(lab.do("draft_fly_hypothesis", target="LC4", perturbation="activate", readout="DNp01"))
    ok(lab.do("design_stimulation_trial", shuffled=True, replicates=6, seed=5))
    result = lab.follow("compare_fly_trials")
    run = lab.trial.runs[-1]
    design = {"milliseconds": 300, "trials": 1, "seed": run.seed, "readout": "DNp01"}
    by_hand = flyneural.stimulate(small_brain.shuffled(5), "LC4", **design).last.readout_hz[0]
    assert (run.arm, run.values["readout_rate"]) == ("shuffled", pytest.approx(by_hand, abs=1e-3))
    means = dict(zip(result["arms"], result["means"][0]["readout_rate"], strict=True))
    beyond = means["perturbed"] - means["sham"] - (means["shuffled"] - means["shuffled_sham"])
    assert result["perturbed_minus"]["shuffled"]["difference"] == pytest.approx(beyond, rel=0.01)
    assert result["outcome"] == "supported" and "shuffled wiring" in result["claim"]

    lab.approved(shuffled=True)
    responded = ok(lab.run())["runs_that_responded"]
    assert responded["perturbed"] == 3 > responded["shuffled"]


def test_a_screen_waits_for_approval_and_its_hits_are_confirmed_on_fresh_seeds(
    lab, small_brain, small_brain_dir
):
    question = "Which cells matter for TTMn?"
    asked(lab, question)
    designed = ok(
        lab.agent.call("design_cell_screen", **lab.next["input"], top=6, replicates=6, shuffled=True)
    )
    lab.hash = designed["protocol_sha256"]
    assert refusal(lab.run()) == ("not_approved", None)
    assert refusal(lab.do("confirm_screen_hit", hit="DNp01")) == ("out_of_order", None)
    ok(lab.act("approve_trial", protocol_sha256=lab.hash))

    class Midway(Stop):
        def is_set(self):
            return lab.agent.lab.work.done > 0

    assert lab.run(stop=Midway())["cancelled"]
    result = ok(lab.run())
    design = {"by": "type", "top": 6, "trials": 6, "milliseconds": 300, "seed": 1}
    by_hand = flyneural.screen(small_brain, "LPLC2,LC4", readout="TTMn", **design)
    assert [(row["name"], row["change_hz"], row["hit"]) for row in lab.rows("hits")] == [
        (one.name, pytest.approx(one.change_hz, rel=0.01), one.significant) for one in by_hand.effects
    ]
    assert result["hits"][0]["name"] == "DNp01" and result["shuffled_hz"] < result["control_hz"]
    lab.save()
    assert lab.next["input"]["hit"] == "DNp01"
    assert refusal(lab.do("confirm_screen_hit", hit="MN9")) == ("invalid_input", "hit")

    seeds = {1}
    for _ in range(2):
        ok(lab.do("confirm_screen_hit", trial="screen-1", hit="DNp01"))
        assert seeds.isdisjoint(lab.trial.protocol.seeds) and lab.next["name"] == "approve_trial"
        seeds.update(lab.trial.protocol.seeds)
    assert lab.follow("compare_fly_trials")["outcome"] == "supported"
    assert (lab.trial.follows, lab.inquiry.current.question.text) == ("screen-1", question)

    path = Path(lab.save("inquiry")["file"])
    assert flyorch.verify(path, data_dir=small_brain_dir).verdict == "IDENTICAL"
    bundle = json.loads(path.read_bytes())
    bundle["screens"][0]["analysis"]["effects"][-1]["hit"] ^= True
    path.write_text(json.dumps(rehashed(bundle)))
    assert flyorch.verify(path, data_dir=small_brain_dir).problem == "screen-1 gives other effects"


def test_a_screen_for_this_takes_the_experiments_cells_but_not_its_question(lab):
    asked(lab, LC4)
    lab.follow("approve_trial")
    ok(lab.do("design_cell_screen", trial="trial-1"))
    protocol = lab.inquiry.current.screen.protocol
    assert (protocol.design.stimulus, protocol.design.readout, protocol.question) == (
        "LPLC2,LC4",
        "DNp01",
        None,
    )
    assert asked(lab, "Which cells matter for this?")["suggestions"] == [
        {"stimulus": "LPLC2,LC4", "readout": "DNp01"}
    ]


def test_find_cells_gives_counts_sides_aliases_and_partners(tmp_path, head):
    with in_process(tmp_path, head) as lab:

        def find(query, **more):
            return ok(lab.agent.call("find_cells", query=query, **more))

        (row,) = find("MDN")["rows"]
        assert [row[key] for key in ("type", "cells", "left", "right", "aliases")] == [
            "DNp50",
            2,
            1,
            1,
            ["MDN"],
        ]
        assert (row["inputs"], find("LC4")["rows"][0]["outputs"]) == (
            {"LAL1": 400},
            {"DNp02": 400, "DNp01": 180},
        )
        assert find("LC4:L,LPLC2")["exact"] == {"cells": 3, "left": 2, "right": 1}
        assert find("giant fibre")["names"] == ["DNp01"] and "exact" not in find("dnp")
        first = find("dn")
        rest = find("dn", start=first["next_start"])
        assert [one["name"] for one in first["rows"] + rest["rows"]] == [
            "DNa02",
            "DNp01",
            "DNp02",
            "DNp50",
            "MDN",
        ]
        assert "Near matches: LC4" in find("LC5")["hint"] and "is not in this brain" in find("987654")["hint"]
        assert lab.place["expected_revision"] == 0


@pytest.mark.parametrize(
    ("question", "claim", "outcome"),
    [
        (
            "How does the fly escape?",
            "Activating LPLC2,LC4 at 100 Hz increases the rate of DNp01",
            "supported",
        ),
        ("How does it walk backward?", "Activating LAL1 at 100 Hz increases the rate of MDN", "supported"),
        (LC4, "Silencing LC4 decreases the rate of DNp01", "supported"),
        ("What if I silence MDN?", "Silencing MDN decreases the rate of DNa02", "falsified"),
    ],
)
def test_a_brain_with_no_nerve_cord_is_read_at_its_descending_neurons(
    tmp_path, head, question, claim, outcome
):
    with in_process(tmp_path, head) as lab:
        assert asked(lab, question)["missing"] == NO_NERVE_CORD
        result = lab.follow("compare_fly_trials")
        assert result["claim"].startswith(claim) and result["outcome"] == outcome
        cautions = lab.trial.protocol.cautions
        assert NO_NERVE_CORD in cautions and ("most of what it drives" in "".join(cautions)) == (
            "MDN" in question
        )
        replay = lab.inquiry.replayer.replay(lab.trial, len(lab.trial.runs) - 1)
        spikes = np.mean([len(cell.spikes_ms) for cell in replay.groups[-2].cells])
        assert spikes / 0.3 == pytest.approx(replay.run.values["readout_rate"], abs=1e-3)


def test_a_bundle_from_before_a_brain_had_aliases_still_verifies(tmp_path, head):
    save_brain(head, tmp_path)
    with in_process(tmp_path / "lab", head.with_notes(Notes())) as lab:
        asked(lab, LC4)
        lab.follow("compare_fly_trials")
        assert flyorch.verify(lab.save()["file"], data_dir=tmp_path).verdict == "IDENTICAL"
