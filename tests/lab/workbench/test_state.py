"""The workbench's tools, and what it keeps."""

import pytest

import flyneural
from flyorch.lab import tool
from flyorch.lab.registry import list_tools
from flyorch.lab.workbench import notebook_tools, report
from tests.lab.inquiries import in_process, refusal

CELLS = {"stimulus": "LPLC2,LC4", "silence": "LC4", "readout": "DNp01"}


@pytest.mark.parametrize(
    ("parameter", "value", "keywords"),
    [
        ("stimulus_hz", 40, {"hertz": 40}),
        ("weight_scale", 0.5, {"weight_scale": 0.5}),
        ("threshold_mv", -42, {"constants": {"threshold_mv": -42}}),
        ("min_synapses", 4, {"min_synapses": 4}),
        ("pulse_hz", 50, {"pulse_hz": 50, "pulse_ms": 5}),
        ("onset_ms", 50, {"onset": 50, "milliseconds": 350, "window": (50, 350)}),
        ("tail_ms", 100, {"duration": 300, "milliseconds": 400}),
        ("silence_onset_ms", 150, {"silence_onset": 150}),
        ("silence_duration_ms", 150, {"silence_duration": 150}),
    ],
)
def test_any_protocol_value_or_constant_is_swept_as_stimulate_runs_it(
    lab, small_brain, parameter, value, keywords
):
    lab.do("open_experiment", setup=CELLS)
    swept = lab.do("sweep_parameter", parameter=parameter, low=value, steps=2, seed=7)
    usual = {"silence": "LC4", "readout": "DNp01", "milliseconds": 300, "trials": 1, "seed": 7}
    by_hand = flyneural.stimulate(small_brain, "LPLC2,LC4", **usual | keywords).last.readout_hz[0]
    assert swept["rows"][0] == [value, pytest.approx(by_hand, abs=0.01)] and by_hand > 0


def test_every_slider_runs_at_both_its_ends(lab, small_brain):
    lab.do("open_experiment", setup=CELLS | {"stimulus": "LPLC2:L"})
    experiment = lab.bench.experiments[-1]
    assert set(flyneural.model.CONSTANTS) < set(experiment.sweepable)
    for one in experiment.sliders:
        for end in (one.low, one.snap(one.high)):
            readings = experiment.observe(small_brain, {"duration_ms": 5, one.name: end}, 1).readings
            assert readings.keys() == experiment.measured.keys()


def test_a_sweep_a_fit_repeats_and_a_search_end_in_a_report_that_verifies(lab, verified):
    assert refusal(lab.agent.call("run_trial")) == ("unavailable", None)
    lab.do("open_experiment", experiment="membrane")
    assert "run_repeats" not in {one.name for one in list_tools(lab.lab).tools}
    lab.do("sweep_parameter", high=100, steps=6)
    assert lab.do("fit_model")["equation"] == "voltage_mv = -5 * exp(-0.05 * time_ms) + 5"
    lab.do("open_experiment", setup=CELLS)
    assert lab.act("set_parameters", parameters={"duration_ms": 100.4})["rounded"] == ["duration_ms"]
    mean, deviation, error, count = lab.do("run_repeats", count=4)["statistics"]["readout_rate"]
    assert (mean > deviation > 0, error, count) == (True, pytest.approx(deviation / 2, rel=1e-3), 4)
    best = lab.do("optimize_parameter", parameter="weight_scale", goal="target", target=60, trials=12)["best"]
    assert best["readout_rate"] == pytest.approx(60, abs=6) and 0.2 < best["weight_scale"] < 1
    text = (path := lab.export("export_report")).with_suffix(".md").read_text()
    assert "For the target 60, the best was trial" in text and "LPLC2,LC4 to DNp01, with LC4 silenced" in text
    assert verified(path).verdict == "IDENTICAL" and not lab.bench.files[0].outdated
    lab.do("run_trial")
    assert lab.bench.files[0].outdated


def test_a_sweep_says_in_how_many_trials_activity_ran_away(lab, verified):
    lab.do("open_experiment", setup={"stimulus": "LPLC2,LC4", "readout": "DNp01"})
    lab.do("set_parameters", parameters={"duration_ms": 40})
    assert not lab.do("run_trial")["ran_away"] and "ran_away" not in lab.do("plot_results")
    wild = {"weight_scale": 3, "synapse_mv": 0.8, "gaba_sign": 1, "glutamate_sign": 1}
    lab.do("set_parameters", parameters=wild)
    assert lab.do("sweep_parameter", steps=2)["ran_away"] == 1
    assert "Activity ran away in 1" in lab.bench.charts[-1].caption
    assert verified(lab.export("export_report")).verdict == "IDENTICAL"


def test_a_plot_never_mixes_trials_that_differ_in_another_slider_and_counts_a_seed_once(lab):
    lab.do("open_experiment", setup=CELLS)
    for rate, scale, seed in ((20, 1, 1), (40, 1, 2), (40, 1, 2), (60, 0.5, 3)):
        lab.do("set_parameters", parameters={"stimulus_hz": rate, "weight_scale": scale, "duration_ms": 30})
        lab.do("run_trial", seed=seed)
    plotted = lab.do("plot_results")
    assert (plotted["trials"], [row[0] for row in plotted["rows"]]) == (2, [20, 40])
    assert refusal(lab.agent.call("fit_model")) == ("cannot_fit", "model")
    table = lab.do("get_results")
    assert [row[table["columns"].index("weight_scale")] for row in table["rows"]] == [1, 1, 1, 0.5]


def test_bad_input_and_the_caps_change_nothing(lab):
    lab.do("open_experiment", experiment="membrane")
    lab.act("run_trial")
    before = lab.lab.revision
    for name, given, refused in (
        ("open_experiment", {}, ("invalid_input", "experiment")),
        ("open_experiment", {"experiment": "cells-0"}, ("invalid_input", "experiment")),
        ("open_experiment", {"setup": CELLS | {"readout": "DNp999"}}, ("invalid_input", "readout")),
        ("set_parameters", {"parameters": {"drive_mv": 7}}, ("invalid_input", "parameters.drive_mv")),
        ("set_parameters", {"parameters": {"rate": 7}}, ("invalid_input", "parameters.rate")),
        ("sweep_parameter", {"low": 9, "high": 9}, ("invalid_input", "high")),
        ("sweep_parameter", {"repeats": 2}, ("invalid_input", "repeats")),
        ("optimize_parameter", {"goal": "target"}, ("invalid_input", "target")),
        ("run_trial", {"experiment": "looming"}, ("wrong_experiment", "experiment")),
        ("reset_experiment", {"clear_results": True}, ("person_only", "clear_results")),
        ("notebook_add_entry", {"kind": "note", "text": "A.", "chart": 9}, ("invalid_input", "chart")),
        ("renew_trials", {}, ("person_only", None)),
    ):
        assert refusal(lab.agent.call(name, **given)) == refused
    assert lab.lab.revision == before
    lab.act("reset_experiment", clear_results=True)
    assert (lab.bench.trials, lab.bench.trials_left, lab.act("renew_trials")["trials_left"]) == ([], 499, 500)


def test_a_cancelled_series_keeps_its_trials_and_a_cancelled_export_offers_nothing(lab, monkeypatch):
    lab.do("open_experiment", experiment="membrane")
    monkeypatch.setattr(report, "chart_svg", lambda chart, labels: b"")
    monkeypatch.setattr(tool.Call, "progress", lambda call, done: call.stop.set())
    swept = lab.do("sweep_parameter")
    assert (swept["status"], swept["trials"], lab.bench.series.ending) == ("cancelled", 1, "cancelled")
    assert refusal(lab.agent.call("export_report")) == ("cancelled", None) and lab.bench.files == []


def test_constants_that_do_not_go_together_are_refused_in_the_models_words(lab):
    lab.do("open_experiment", setup=CELLS)
    lab.do("set_parameters", parameters={"threshold_mv": -50, "rest_mv": -47})
    assert "must be above `rest_mv`" in lab.agent.call("run_trial")["error"]["message"]
    assert lab.bench.trials_left == 500


def test_a_crash_after_any_record_keeps_the_finished_trials(lab, tmp_path, small_brain):
    lab.do("open_experiment", setup=CELLS)
    lab.do("sweep_parameter", parameter="duration_ms", high=20, steps=3)
    lines = (lab.lab.folder / "lab.jsonl").read_text().splitlines(keepends=True)
    for count in range(1, len(lines)):
        kept = "".join(lines[:count])
        (tmp_path / "lab.jsonl").write_text(kept + lines[count][:20])
        with in_process(tmp_path, small_brain) as again:
            assert again.bench.trial_count == kept.count("bench_tried")


def test_the_report_keeps_a_cited_chart_and_counts_those_it_leaves_out(lab, monkeypatch):
    monkeypatch.setattr(report, "chart_svg", lambda chart, labels: b"")
    lab.do("open_experiment", experiment="membrane")
    for _ in range(14):
        lab.do("sweep_parameter", steps=2)
    lab.act("notebook_add_entry", kind="note", text="# <img src=x>", chart=1)
    text = lab.export("export_report").with_suffix(".md").read_text()
    assert "Chart 1:" in text and "Chart 2:" not in text and "leaves out 1 chart" in text
    assert r"> \# \<img src=x\>" in text


def test_a_correction_keeps_the_history_and_the_author(lab, monkeypatch):
    lab.act("notebook_add_entry", kind="hypothesis", text="It falls.")
    lab.do("notebook_add_entry", kind="note", text='"' * 800)
    assert refusal(lab.agent.call("notebook_correct_entry", entry=1, text="No.")) == ("not_yours", "entry")
    assert refusal(lab.person.call("notebook_correct_entry", entry=2, text="No.")) == ("not_yours", "entry")
    lab.act("notebook_correct_entry", entry=1, text="It rises.")
    lab.act("notebook_correct_entry", entry=2, experiment="looming")
    mine, theirs = lab.bench.notebook
    assert [one.text for one in (*mine.history, mine)] == ["It falls.", "It rises."]
    assert (theirs.actor, theirs.experiment, theirs.history[0].changed_by) == (
        "agent",
        "looming",
        "the person",
    )
    assert lab.do("notebook_read", start=1)["entries"][0]["text"]["untrusted_text"].startswith('"""')
    monkeypatch.setitem(notebook_tools.MOST_ENTRIES, "agent", 2)
    assert refusal(lab.agent.call("notebook_add_entry", kind="note", text="A.")) == ("notebook_full", None)
