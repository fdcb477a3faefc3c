"""What a trial tests, and what it gives, against the library's own `stimulate` and `screen`."""

import numpy as np
import pytest

import flyneural
from flyorch.lab.circuit.replay import replay
from flyorch.lab.trial import MEASURES, Response, Spikes
from tests.lab.inquiries import JUMP, LOOMING, in_process, ok, refusal, tiny_brain


def means(result, metric="readout_rate"):
    return next(row[metric] for row in result["means"] if metric in row)


def phases(lab, arm="perturbed"):
    trial = lab.inquiry.current
    played = replay(lab.lab.brain, trial, [run for run in trial.runs if run.arm == arm][1])
    return played, {phase.name: phase for phase in played.phases}


def test_no_words_decide_anything_or_stand_beside_a_verdict(lab):
    words = "Does activating LC4 make the fly feed on the left side at 20 Hz?"
    lab.act("ask_question", question=words)
    before = lab.lab.revision
    found = lab.do("find_fly_circuits", query=words)
    assert (found["cells"], found["matched"], lab.lab.revision) == (["LC4"], True, before)
    assert set(lab.next["input"]) == {"lab_id", "expected_revision"}

    plain, noted = lab.decided(LOOMING), lab.decided(LOOMING | {"note": words})
    assert noted | {"trial": "", "revision": 0} == plain | {"trial": "", "revision": 0}
    assert noted["claim"].startswith("Silencing LC4 decreases the rate of DNp01 by at least")
    assert [row.claim for row in lab.inquiry.view().experiments] == [noted["claim"]] * 2
    assert "feed" not in str(lab.rows("trials") + lab.rows("protocol"))
    assert {"hypothesis_note": {"untrusted_text": words}} in lab.rows("messages")


def test_a_claimed_increase_is_tested_as_an_increase(lab):
    result = lab.decided(LOOMING | {"direction": "increase"})
    assert (result["outcome"], "increases the rate of DNp01" in result["claim"]) == ("falsified", True)


def test_a_size_that_only_the_mean_reaches_is_not_supported(lab):
    lab.decided(LOOMING)
    effect = lab.inquiry.trial(None).analysis.contrasts[0]
    assert (
        lab.decided(LOOMING | {"minimum_effect": -(effect.difference + effect.high) / 2})["outcome"]
        == "inconclusive"
    )


def test_a_readout_that_was_asked_for_is_the_one_that_is_read(lab):
    result = lab.decided({"target": "LC4", "perturbation": "activate", "readout": "MN9"})
    assert (result["outcome"], means(result)["perturbed"]) == ("falsified", 0)
    assert "the rate of MN9" in result["claim"]


@pytest.mark.parametrize(
    ("given", "keywords", "said"),
    [
        ({"side": "left", "rate_hz": 20}, {"side": "L", "hertz": 20}, "Activating left LPLC2 at 20 Hz incr"),
        (
            {"onset_ms": 40, "duration_ms": 100, "pulse_hz": 20, "pulse_ms": 30},
            {"onset": 40, "duration": 100, "pulse_hz": 20, "pulse_ms": 30, "window": (40, 300)},
            "in pulses of 30 ms at 20 Hz from 40 to 140 ms",
        ),
        (
            {"constants": {"weight_scale": 0.6, "threshold_mv": -47}, "min_synapses": 2},
            {"weight_scale": 0.6, "constants": {"threshold_mv": -47}, "min_synapses": 2},
            "with threshold_mv = -47, weight_scale = 0.6, min_synapses = 2.",
        ),
    ],
)
def test_a_trial_runs_what_its_claim_says_as_stimulate_does(lab, small_brain, given, keywords, said):
    result = lab.decided({"target": "LPLC2", "perturbation": "activate", "readout": "DNp01"} | given)
    usual = {"readout": "DNp01", "milliseconds": 300, "trials": 7, "seed": 1}
    by_hand = flyneural.stimulate(small_brain, "LPLC2", **usual | keywords).last.readout_hz
    rates = [run["values"]["readout_rate"] for run in lab.rows("runs") if run["arm"] == "perturbed"]
    assert rates == pytest.approx(by_hand, abs=1e-3) and by_hand.mean() > 0
    assert said in result["claim"]


def test_silencing_has_its_own_window(lab):
    whole = lab.decided(LOOMING)
    part = lab.decided(LOOMING, silence_onset_ms=100, silence_duration_ms=100)
    assert part["claim"].startswith("Silencing LC4 from 100 to 200 ms decreases")
    assert means(whole)["perturbed"] < means(part)["perturbed"] < means(part)["sham"]
    (target,) = (group for group in phases(lab)[0].groups if group.role == "target")
    times = np.concatenate(target.spikes_ms)
    assert times.min() < 100 < 200 < times.max() and not ((times >= 100) & (times < 200)).any()


def test_every_preset_is_cited_and_supported_on_the_stand_in(lab):
    presets = {name: one for name, one in lab.inquiry.presets.items() if one.draft}
    assert len({one.circuit for one in presets.values()}) == 4
    for name, preset in presets.items():
        assert lab.decided({"finding": name})["outcome"] == "supported", name
        assert lab.inquiry.current.protocol.hypothesis.finding == preset.finding


def test_a_preset_is_the_same_trial_as_its_fields_and_another_claim_loses_the_citation(lab):
    runs = [
        (lab.decided(claim), lab.rows("runs"))[1]
        for claim in (JUMP, lab.inquiry.presets["gf_activation"].draft)
    ]
    assert runs[0] == runs[1]
    assert lab.do("draft_fly_hypothesis", **JUMP, rate_hz=20)["cites"] == "von Reyn 2014"
    for change in ({"readout": "MN9"}, {"direction": "decrease"}, {"target": "MDN"}, {"side": "left"}):
        assert lab.do("draft_fly_hypothesis", **JUMP | change)["cites"] == "no citation"
    lab.designed(side="left")
    assert lab.inquiry.current.protocol.hypothesis.finding is None


def test_a_pilot_fills_in_what_is_left_out_and_says_so(lab):
    drafted = lab.do("draft_fly_hypothesis", target="LC4", perturbation="silence")
    assert "decreases the rate of DNp01" in drafted["claim"] and "while driving LPLC2,LC4" in drafted["claim"]
    assert "readout and direction and size" in drafted["cautions"][0]
    assert lab.follow("save_fly_evidence")["outcome"] == "supported"


@pytest.mark.parametrize(
    ("change", "refused"),
    [
        ({"readout": "LC4:L"}, ("cannot_test", "readout")),
        ({"stimulus": "LC4:L"}, ("cannot_test", "stimulus")),
        ({"perturbation": "activate"}, ("cannot_test", "stimulus")),
        ({"target": "LB3c", "stimulus": None}, ("cannot_test", "stimulus")),
        ({"target": "LB3c", "readout": None}, ("cannot_test", "readout")),
        ({"target": "LC44"}, ("invalid_input", "target")),
        ({"target": "LC4:R", "side": "left"}, ("invalid_input", "side")),
        ({"perturbation": None}, ("invalid_input", "perturbation")),
        ({"primary_metric": "latency"}, ("invalid_input", "direction")),
        ({"primary_metric": "recruitment", "minimum_effect": 30}, ("invalid_input", "minimum_effect")),
        ({"constants": {"threshold_mv": -60}}, ("invalid_input", "constants")),
        ({"constants": {"treshold": 1}}, ("invalid_input", "constants")),
        ({"onset_ms": 300}, ("invalid_input", "onset_ms")),
        ({"duration_ms": 300, "window_ms": 200}, ("invalid_input", "duration_ms")),
        ({"rate_hz": 0}, ("invalid_input", "rate_hz")),
        ({"finding": "gf_motor_paths"}, ("invalid_input", "finding")),
    ],
)
def test_a_draft_that_could_show_nothing_is_refused(lab, change, refused):
    assert refusal(lab.agent.call("draft_fly_hypothesis", **LOOMING | change)) == refused
    assert lab.lab.revision == 0


def test_a_trial_that_could_not_have_shown_otherwise_decides_nothing(lab):
    reasons = {
        "6 pairs": lab.decided(replicates=5),
        "cut off": lab.decided(duration_ms=2, window_ms=52, rate_hz=300),
        "no room": lab.decided(LOOMING | {"readout": "MN9"}),
    }
    for reason, result in reasons.items():
        assert (result["outcome"], reason in result["reason"]) == ("inconclusive", True)
    follow_ups = [
        lab.do("compare_fly_trials", trial=one["trial"])["proposed_follow_up"] for one in reasons.values()
    ]
    assert (follow_ups[0]["changes"], follow_ups[1]["changes"]["window_ms"]) == (
        {"replicates": 10, "seed": 2},
        152,
    )
    lab.act("set_follow_up_budget", runs=17)
    assert lab.do("compare_fly_trials", trial="trial-1")["proposed_follow_up"] is None


def test_the_metrics_of_made_up_spikes():
    spikes = Spikes.of(np.array([100, 600, 700, 650, 900]), np.array([1, 1, 1, 2, 9]))
    response = Response(spikes, [1, 2, 3, 4], "LRRM", 50, 150)
    assert {name: measure(response) for name, measure in MEASURES.items()} == {
        "readout_rate": 7.5,
        "response_probability": 1,
        "latency": 10,
        "recruitment": 0.5,
        "left_right_bias": -15,
        "spikes": 3,
    }


def test_shams_are_like_their_targets_and_apart_from_the_circuit(lab, small_brain):
    lab.designed({"finding": "mdn_activation"})
    protocol, cells = lab.inquiry.current.protocol, small_brain.cells
    shams, targets = (protocol.arm(name).stimulated for name in ("sham", "perturbed"))
    for codes in (cells.side_codes, cells.superclass_codes, cells.transmitter_codes):
        assert sorted(codes[shams]) == sorted(codes[targets])
    circuit, edges = targets + protocol.group("readout").neurons, small_brain.edge_table()
    pre, post, synapses = (edges[name].to_numpy() for name in ("pre", "post", "synapses"))
    assert not np.isin([*pre[np.isin(post, circuit)], *post[np.isin(pre, circuit)], *circuit], shams).any()
    sent = [synapses[np.isin(pre, neurons)].sum() for neurons in (shams, targets)]
    assert f"{sent[0]:,} output synapses against the target's {sent[1]:,}" in protocol.sham


def test_shuffled_wiring_is_a_further_control(lab):
    result = lab.decided(shuffled=True)
    assert [one["against"] for one in result["contrasts"]] == ["sham", "baseline", "shuffled"]
    assert (result["outcome"], means(result, "response_probability")["shuffled"]) == ("supported", 0)


def test_a_screen_counts_what_it_can_test_and_its_hits_are_confirmed_on_another_seed(lab, small_brain):
    planned = lab.do("design_cell_screen", stimulus="LPLC2,LC4", readout="DNp01", top=150, replicates=4)
    settings = {"readout": "DNp01", "by": "type", "top": 150, "milliseconds": 300, "trials": 4, "seed": 1}
    effects = flyneural.screen(small_brain, "LPLC2,LC4", **settings).effects
    assert planned["claim"].startswith(f"Of the {len(effects)} most active types") and len(effects) < 20
    assert planned["runs"] == 4 * (len(effects) + 1)
    lab.hash = planned["protocol_sha256"]
    assert refusal(lab.run()) == ("not_approved", None)
    assert lab.follow("save_fly_evidence")["claim"] == planned["claim"]
    rows = lab.rows("hits")
    assert [(row["name"], row["change_hz"]) for row in rows] == [
        (e.name, round(e.change_hz, 4)) for e in effects
    ]

    assert refusal(lab.agent.call("confirm_screen_hit", hit="MN9")) == ("invalid_input", "hit")
    lab.follow("approve_trial")
    confirming = lab.inquiry.current
    assert (confirming.follows, confirming.protocol.design.seed) == ("screen-1", 2)
    assert confirming.claim.startswith(f"Silencing {rows[0]['name']} decreases")
    assert lab.follow("save_fly_evidence")["outcome"] == "supported"
    assert "DNp01 when silenced, while driving LPLC2,LC4" in lab.do("design_cell_screen")["claim"]
    quiet = lab.agent.call("design_cell_screen", stimulus="MN9", readout="DNp01")
    assert refusal(quiet) == ("cannot_test", "stimulus")


def test_the_robustness_table_begins_with_the_verdicts_effect_and_is_evidence(lab, verified):
    lab.approved(LOOMING, window_ms=100)
    assert refusal(lab.agent.call("check_robustness")) == ("out_of_order", None)
    effect = ok(lab.run())["contrasts"][0]["difference"]
    lab.do("check_robustness")
    rows = {row["variant"]: row for row in lab.rows("robustness")}
    assert rows["as run"]["change_hz"] == pytest.approx(effect, abs=1e-3)
    assert rows["10 or more synapses"]["change_hz"] == 0 > rows["weight scale 1.3"]["change_hz"]
    assert b"weight scale 1.3" in (path := lab.save()).read_bytes() and verified(path).verdict == "IDENTICAL"


def test_effects_are_ranked_only_if_they_can_be_told_apart_and_any_number_can_be_compared(lab):
    looming = {"target": "LPLC2", "perturbation": "activate", "readout": "DNp01", "window_ms": 100}
    lab.decided(LOOMING, window_ms=100)
    for seed in range(8):
        lab.decided(looming, seed=seed, replicates=3)
    lab.decided(looming, rate_hz=25)
    lab.decided()

    def note(trial, *others):
        return lab.do("compare_fly_trials", trial=f"trial-{trial}", trials=[f"trial-{n}" for n in others])[
            "note"
        ]

    assert "overlap" in note(2, *range(1, 12))
    assert "opposite directions" in note(2, 1)
    assert note(10, 2).startswith("Of trial-2 (+") and "apart" in note(10, 2)
    assert note(11, 1, 2).startswith("No other trial")


def test_any_trial_whose_readout_has_a_gesture_is_acted_out(lab):
    lab.decided(LOOMING, replicates=3)
    played, moves = phases(lab)
    assert list(moves) == ["stance", "preparation", "jump", "wings", "airborne", "recovery"]
    (jumpers,) = (group for group in played.groups if group.name == "TTMn")
    assert played.embodied and moves["jump"].start_ms == min(np.concatenate(jumpers.spikes_ms))
    assert list(phases(lab, "baseline")[1]) == ["stance"]
    lab.decided({"finding": "mdn_one_side"}, replicates=3)
    assert phases(lab)[1]["walking_backward"].turn > 0.5
    lab.decided({"finding": "sugar_activation"}, replicates=3)
    assert not phases(lab)[0].embodied


def test_a_brain_with_small_ids_and_no_nerve_cord_is_read_at_its_descending_neurons(tmp_path):
    edges = [("LC4", "DNp01", 300), ("LC9", "DNp09", 300), ("LC10", "DNa02", 300)]
    types = [name for edge in edges for name in edge[:2]] + ["idle"]
    with in_process(tmp_path / "lab", tiny_brain(tmp_path, types, edges)) as lab:
        lacking = lab.agent.call("draft_fly_hypothesis", **JUMP)
        assert refusal(lacking) == ("cannot_test", "finding") and "no TTMn" in lacking["error"]["message"]
        assert lab.do("find_fly_circuits", query="escape")["findings"][1]["lacking"] == ["TTMn"]
        for (sense, output, _), move in zip(edges, ("airborne", "walking", "turning"), strict=True):
            result = lab.decided({"target": sense, "perturbation": "activate", "side": "right"})
            assert (result["outcome"], f"the rate of {output}" in result["claim"]) == ("supported", True)
            assert phases(lab)[1][move].turn == 1
        assert "no nerve cord" in lab.inquiry.current.protocol.cautions[0]
        lab.do("draft_fly_hypothesis", target="LC4,LC9,LC10,idle", perturbation="activate")
        assert refusal(lab.agent.call("design_stimulation_trial")) == ("no_sham", "side")


def test_a_pilot_that_finds_no_readout_says_what_it_saw_and_its_cure_works(tmp_path):
    with in_process(tmp_path / "lab", tiny_brain(tmp_path, ["a", "b", "c", "d"], [("a", "b", 27)])) as lab:
        weak = {"target": "a", "perturbation": "activate"}
        assert "The most was b, by" in lab.agent.call("draft_fly_hypothesis", **weak)["error"]["message"]
        assert "the rate of b" in lab.do("draft_fly_hypothesis", **weak, rate_hz=300)["claim"]
        silent = lab.agent.call("draft_fly_hypothesis", target="c", perturbation="silence")["error"]
        assert "silent at rest" in silent["message"] and "activate it" in silent["hint"]


def test_results_give_the_weight_scale_however_long_the_label_is(tmp_path, small_brain):
    wordy = flyneural.Brain({**small_brain.fields, "label": "long " * 30}, small_brain.arrays).scaled(0.6)
    with in_process(tmp_path / "lab", wordy) as lab:
        for result in (lab.do("inspect_lab_state"), lab.do("open_experiment", experiment="looming")):
            assert result["brain"].endswith("…, weight scale 0.6")


def test_activity_that_runs_away_is_said(lab):
    wild = {"constants": {"weight_scale": 20, "gaba_sign": 1, "glutamate_sign": 1}, "window_ms": 40}
    results = [lab.decided(LOOMING, replicates=3, **design) for design in ({}, wild)]
    assert [result["ran_away"] for result in results] == [False, True]


def test_the_searches_find_cells_and_findings(lab):
    found = lab.do("find_fly_circuits", query="Which neurons make the fly walk backward, as mdn does?")
    assert (found["cells"], found["findings"][0]["source"]) == (["MDN"], "Bidaye 2014")
    assert found["findings"][0]["preset"]["target"] == "MDN"
    assert [lab.do("find_fly_circuits", query="the weather")[key] for key in ("matched", "total")] == [
        False,
        10,
    ]
    cells = lab.do("find_cells", query="DNp01")
    assert cells["exact"] == {"cells": 2, "left": 1, "right": 1} and "LPLC2" in cells["rows"][0]["inputs"]
    assert lab.do("find_cells", query="giant fibre")["names"] == ["DNp01"]
    for query in ("DNa02 left", "left DNa02", "DNa02_L"):
        assert lab.do("find_cells", query=query)["exact"] == {"cells": 1, "left": 1, "right": 0}
    assert lab.do("find_cells", query="dna02:r")["names"] == ["DNa02:R"]
    assert "LPLC2" in lab.do("find_cells", query="LPCL2")["hint"]
