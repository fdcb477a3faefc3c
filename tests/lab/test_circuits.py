"""The science: results follow from spikes and wiring, on the stand-in and on brains that lack things."""

import numpy as np
import pytest
from scipy import stats

import flyneural
from flyneural.intervals import share_interval
from flyneural.prepare import import_connectome
from flyorch.lab.circuit.metrics import Spikes, read_run
from flyorch.lab.tool import Stop
from tests.lab.inquiries import ACTIVATION, CHOICE, RETREAT, SILENCING, hypothesis, in_process, ok, refusal


@pytest.fixture
def lab(tmp_path, small_brain):
    with in_process(tmp_path / "lab", small_brain) as workflow:
        yield workflow


def means(result):
    return {
        name: dict(zip(result["arms"], row[name], strict=True))
        for row in result["means"]
        for name in row
        if name != "unit"
    }


def phases(lab, index=-1):
    trial = lab.trial
    found = lab.inquiry.replayer.replay(trial, index % len(trial.runs)).phases
    assert [phase.start_ms for phase in found] == [0, *(phase.end_ms for phase in found[:-1])]
    return found


def test_a_run_is_what_the_library_gives_by_hand(lab, small_brain):
    lab.analysed(side="left", rate_hz=80, onset_ms=20, duration_ms=60, window_ms=120)
    trial, simulation = lab.trial, flyneural.Simulation(small_brain)
    assert [(run.arm, run.seed) for run in trial.runs] == [
        (arm, seed) for seed in trial.protocol.seeds for arm in ("baseline", "sham", "perturbed")
    ]
    run, fiber = trial.runs[-1], small_brain.select("DNp01", "L")
    before = simulation.run(20)
    simulation.poisson(fiber, 80, run.seed)
    during = simulation.run(60, spike_times=True)
    simulation.release()
    counts = before.counts + during.counts + simulation.run(40).counts
    jumps = [row["time_ms"] for row in during.spike_table().to_pylist() if row["type"] == "TTMn"]
    left, right = (counts[small_brain.select(["TTMn", "DLMn*"], side)].mean() * 10 for side in "LR")
    assert run.total_spikes == counts.sum()
    assert run.values == pytest.approx(
        {
            "response_probability": 1,
            "latency": jumps[0],
            "leg_recruitment": 0.5,
            "wing_recruitment": 0.5,
            "firing_order": 1,
            "left_right_bias": right - left,
        },
        abs=1e-4,
    )


def test_metrics_of_made_up_spikes(lab, small_brain):
    lab.designed()
    fiber, leg, wing = (small_brain.select(name, "R")[0] for name in ("DNp01", "TTMn", "DLMn*"))

    def read(*spikes):
        times, neurons = np.array(spikes, np.int64).reshape(-1, 2).T
        return read_run(lab.trial.protocol, Spikes(times * 10, neurons), None)

    response, values, order = read((10, leg), (60, fiber), (70, wing), (80, leg))
    assert (response, order) == ("complete", ["DNp01", "DLMn*", "TTMn"])
    assert (values["latency"], values["firing_order"], values["wing_recruitment"]) == (20, 0, 0.1)
    assert values["left_right_bias"] == round(2 / 6 / 0.2, 4)
    kinds = [read(*spikes) for spikes in ([], [(60, fiber)], [(245, fiber)], [(60, leg), (240, wing)])]
    assert [(kind, values["latency"]) for kind, values, _ in kinds] == [
        ("none", None),
        ("none", None),
        ("censored", None),
        ("censored", 10),
    ]


def test_silencing_the_giant_fiber_stops_the_jump_but_not_the_slow_path(lab):
    result = lab.analysed(SILENCING, rate_hz=150, replicates=6)
    assert result["outcome"] == "supported"
    assert means(result)["leg_recruitment"] == {"baseline": 0, "intact": 1, "sham": 1, "perturbed": 0}
    assert means(result)["latency"]["perturbed"] > 2 * means(result)["latency"]["sham"]
    assert [phase.name for phase in phases(lab)] == ["stance", "wings", "recovery", "stance"]
    assert [phase.name for phase in phases(lab, 0)] == ["stance"]


def test_mdn_walks_backward_and_one_side_biases_it(lab):
    result = lab.analysed(RETREAT, replicates=6)
    drives = [run.values["backward_drive"] for run in lab.trial.runs if run.arm == "perturbed"]
    interval = stats.ttest_1samp(drives, 0).confidence_interval()
    assert result["perturbed_minus"]["sham"]["interval_95"] == pytest.approx(interval, rel=1e-3)
    assert result["outcome"] == "supported"

    turning = RETREAT | {
        "finding": "mdn_one_side",
        "primary_metric": "left_right_bias",
        "direction": "decrease",
    }
    assert lab.analysed(turning, replicates=6)["outcome"] == "supported"
    (walk,) = (phase for phase in phases(lab) if phase.name == "walking_backward")
    assert (lab.trial.protocol.design.side, walk.turn < 0) == ("left", True)
    assert refusal(lab.do("design_stimulation_trial", side="both")) == ("invalid_input", "side")
    assert lab.analysed(turning, side="right", replicates=6)["outcome"] == "falsified"


def test_a_trial_that_could_not_have_shown_otherwise_decides_nothing(lab):
    def undecided(claim, why, **design):
        result = lab.analysed(claim, replicates=6, **design)
        assert result["outcome"] == "inconclusive" and why in result["reason"]
        return ok(lab.do("compare_fly_trials"))["proposed_follow_up"]["design"]

    brief = {"onset_ms": 0, "duration_ms": 10, "window_ms": 10}
    wings = ACTIVATION | {"primary_metric": "wing_recruitment", "minimum_effect": 0.9}
    assert undecided(wings, "cut off", rate_hz=300, **brief)["window_ms"] > 10
    assert undecided(SILENCING, "cut off", rate_hz=20, **brief)["window_ms"] > 10
    assert undecided(SILENCING, "no room", rate_hz=1)["rate_hz"] > 1
    itself = RETREAT | {"finding": "mdn_silencing", "perturbation": "silence", "direction": "decrease"}
    assert undecided(itself, "takes the stimulus away", side="both")["side"] == "left"
    assert "driven itself" in lab.trial.protocol.cautions[-1]


@pytest.mark.parametrize("query", ["escape", "moonwalk", "sugar"])
def test_the_usual_design_decides_every_suggested_finding(lab, query):
    ok(lab.do("find_fly_circuits", query=query))
    for suggestion in lab.rows("suggestions"):
        del suggestion["why"]
        ok(lab.do("draft_fly_hypothesis", **suggestion))
        result = lab.follow("compare_fly_trials")
        assert result["outcome"] != "inconclusive", result
        if suggestion["finding"] == "mdn_silencing":
            assert result["claim"].startswith("Silencing left MDN") and result["outcome"] == "supported"


@pytest.mark.parametrize("pairs", [6, 12, 24])
def test_a_shares_interval_holds_the_truth_when_the_sham_never_responds(pairs):
    low, high = np.transpose([share_interval([1] * hits + [0] * (pairs - hits)) for hits in range(pairs + 1)])
    for truth in np.linspace(0.01, 0.99, 99):
        holding = np.flatnonzero((low <= truth) & (truth <= high))
        assert stats.binom.pmf(holding, pairs, truth).sum() > 0.9


def test_sugar_reaches_the_feeding_neuron(lab):
    sugar = hypothesis(
        "sugar_feeding", "sugar_activation", "LB3c", "activate", "response_probability", "increase"
    )
    assert means(lab.analysed(sugar))["response_probability"] == {"baseline": 0, "sham": 0, "perturbed": 1}


def test_which_silencing_changes_the_choice(lab):
    def choices(arm):
        return [run.choice for run in lab.trial.runs if run.arm == arm]

    for side, lost in (("right", "fix"), ("left", "test")):
        result = lab.analysed(CHOICE, side=side, replicates=6, seed=2)
        assert lost in choices("intact") and lost not in choices("perturbed")
        assert choices("sham") == choices("intact")
        assert (
            sum(result["choices_moved"].values())
            == round(6 * means(result)["choice_change"]["perturbed"])
            > 0
        )
    assert len(ok(lab.do("compare_fly_trials"))["against_sham"]) == 2
    lab.analysed(CHOICE | {"finding": "gate_silencing", "target": "DNpe017"})
    assert set(choices("perturbed")) == {"investigate"} != set(choices("intact"))
    assert refusal(lab.do("design_stimulation_trial", window_ms=200)) == ("invalid_input", "window_ms")


def test_shams_are_like_their_targets_and_apart_from_the_circuit(lab, small_brain):
    lab.designed(RETREAT)
    protocol = lab.trial.protocol
    shams, targets = (arm.stimulated for arm in protocol.arms[1:])

    def traits(cells):
        described = map(small_brain.cells.describe, cells)
        return sorted((cell["side"], cell["superclass"], cell["transmitter"]) for cell in described)

    circuit = [neuron for group in protocol.groups[:-1] for neuron in group.neurons]
    assert traits(shams) == traits(targets) and len(set(shams) - set(circuit)) == 4
    assert not np.isin(small_brain.edge_table(shams)["post"], circuit).any()
    assert not np.isin(small_brain.edge_table(circuit)["post"], shams).any()
    assert protocol.sham.sham_synapses == np.sum(small_brain.edge_table(shams)["synapses"].to_numpy())


def test_a_follow_up_fits_the_budget_and_answers_what_went_wrong(lab):
    def proposal(budget):
        ok(lab.act("set_follow_up_budget", runs=budget))
        return ok(lab.do("compare_fly_trials"))["proposed_follow_up"]

    assert lab.analysed(onset_ms=0, duration_ms=10, window_ms=10, rate_hz=20, replicates=12)["censored_runs"][
        -1
    ]
    assert proposal(120)["design"]["window_ms"] > 10
    assert lab.analysed()["outcome"] == "inconclusive"  # three of three is too few
    assert proposal(0) is None and proposal(17) is None
    assert proposal(120)["runs"] == 18
    assert lab.analysed(replicates=5)["outcome"] == "inconclusive"
    assert [proposal(budget)["runs"] for budget in (120, 20)] == [30, 18]
    lab.save()
    first, given = lab.trial.id, lab.next["input"]
    ok(lab.agent.call("design_stimulation_trial", **given))
    assert (lab.trial.follows, lab.next["name"]) == (first, "approve_trial")


def test_a_cancelled_trial_goes_on_to_the_same_runs(lab):
    class AfterFour(Stop):
        def is_set(self):
            return lab.agent.lab.work.done == 4

    lab.analysed()
    whole = lab.trial.runs
    lab.approved()
    cancelled = lab.run(operation_id="again", stop=AfterFour())
    assert (cancelled["cancelled"], cancelled["runs"]) == (True, 4)
    assert ok(lab.run())["complete"]
    assert lab.trial.runs == whole


def tiny_brain(folder, types, edges):
    """A left and a right cell of each type, wired side by side. Those that begin with DN are descending."""
    types = ["eye", "out", "gate", *types]
    cells = [
        f"{2 * number + half + 1},{name},{side},{'descending' if name[:2] == 'DN' else 'central'}"
        for number, name in enumerate(types)
        for half, side in enumerate("LR")
    ]
    rows = [
        f"{2 * types.index(pre) + half},{2 * types.index(post) + half},{weight}"
        for pre, post, weight in [("eye", "out", 200), *edges]
        for half in (1, 2)
    ]
    (folder / "cells.csv").write_text("\n".join(["id,type,side,superclass", *cells]))
    (folder / "edges.csv").write_text("\n".join(["pre,post,weight", *rows]))
    aliases = '[aliases]\nMDN = "DNp50"\n' * ("DNp50" in types)
    (folder / "tiny.toml").write_text(
        'name = "tiny"\n[eye]\nreceptors = [{ cells = "eye" }]\n[readout]\ncells = "out"\ngate = "gate"\n'
        '[signs]\ninhibitory = "gate"\n' + aliases
    )
    import_connectome(*(folder / name for name in ("cells.csv", "edges.csv", "tiny.toml", "brain")))
    return flyneural.load_brain(folder / "brain")


def test_an_imported_brain_gets_its_own_paths_gaps_and_outcome(tmp_path):
    edges = [("LC16", "DNp01", 300), ("DNp01", "TTMn", 2), ("DNp01", "via", 30), ("via", "TTMn", 30)]
    brain = tiny_brain(tmp_path, ["LC16", "DNp01", "via", "TTMn", "PSI", "other"], edges)
    with in_process(tmp_path / "lab", brain) as lab:
        assert (
            "lacks its cells"
            in ok(lab.do("find_fly_circuits", query="MDN"))["rejected"]["mdn_backward_walking"]
        )
        found = ok(lab.do("find_fly_circuits", query="escape"))
        assert (found["provenance"], found["synthetic"]) == ("connectome_inferred", False)
        assert found["gaps"] == [f"no cells of type {name}" for name in ("LPLC2", "LC4", "DLMn*")]
        assert found["paths"] == ["LC16 -(600)-> DNp01", "DNp01 -(30)-> via -(30)-> TTMn"]
        wings = ACTIVATION | {"primary_metric": "wing_recruitment"}
        assert refusal(lab.do("draft_fly_hypothesis", **wings)) == ("invalid_input", "primary_metric")

        # The published finding does not help wiring that is too weak.
        assert lab.analysed(replicates=12)["outcome"] == "falsified"
        assert [phase.name for phase in phases(lab)] == ["stance", "preparation", "recovery", "stance"]
        lab.designed(SILENCING)
        assert lab.trial.protocol.arms[1].stimulated == brain.select("LC16").tolist()
