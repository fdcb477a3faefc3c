"""What the workbench keeps, with no server in between."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from flyneural import load_brain
from flyorch.lab.registry import call_tool, open_lab
from flyorch.lab.results import MOST_CHARACTERS, encode
from flyorch.lab.tool import Stop
from flyorch.lab.workbench import bench, notebook_tools, svg
from flyorch.lab.workbench.experiments import EXPERIMENTS
from tests.lab.inquiries import Direct, ok, refusal
from tests.neural.networks import Network
from tests.released.files import EARLIER

STORED = EARLIER / "workbench.jsonl"


@pytest.fixture
def lab(tmp_path, small_brain):
    with closing(open_lab(tmp_path, small_brain)) as lab:
        yield lab


def do(lab, name, stop=None, **arguments):
    result = call_tool(lab, name, json.dumps(arguments).encode(), "agent", stop=stop)
    assert result["ok"] and len(encode(result)) <= MOST_CHARACTERS, result
    return result


def view_of(folder, brain):
    with closing(open_lab(folder, brain)) as lab:
        return lab.parts["workbench"].view()


def test_a_stored_lab_opens(tmp_path, small_brain):
    shutil.copy(STORED, tmp_path / "lab.jsonl")
    view = view_of(tmp_path, small_brain)

    assert (view.open, view.settings["duration_ms"], view.assignment_mode) == ("escape", 30, True)
    assert [trial.settings["stimulus_hz"] for trial in view.trials] == [40, 70, 100]
    assert [(chart.number, chart.fit.model) for chart in view.charts] == [(2, "linear")]
    assert [(one.actor, one.status) for one in view.notebook] == [("person", "written"), ("agent", "edited")]
    assert (view.report.archive, view.trials_left, view.series.ending) == ("report-1.zip", 500, "completed")


def test_a_crash_after_any_record_keeps_the_finished_trials(tmp_path, small_brain):
    lines = STORED.read_text().splitlines(keepends=True)
    for count in range(1, len(lines)):
        kept = "".join(lines[:count])
        (tmp_path / "lab.jsonl").write_text(kept + lines[count][:20])
        view = view_of(tmp_path, small_brain)
        assert view.trial_count == kept.count("bench_tried")
        assert bool(view.series and view.series.ending) == ("bench_series_ended" in kept)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("sweep_parameter", {}), ("run_repeats", {}), ("optimize_parameter", {"goal": "minimize"})],
)
def test_a_series_cancelled_before_its_first_trial_leaves_nothing(lab, name, arguments):
    stop = Stop()
    stop.set()
    do(lab, "open_experiment", experiment="escape")
    result = do(lab, name, stop, **arguments)
    assert (result["status"], result["trials"], result["trials_left"]) == ("cancelled", 0, 500)
    assert lab.parts["workbench"].view().charts == []


def test_a_plot_never_mixes_trials_that_differ_in_another_slider(lab):
    do(lab, "open_experiment", experiment="membrane")
    first = do(lab, "sweep_parameter", steps=4)
    do(lab, "set_parameters", parameters={"drive_mv": -2})
    do(lab, "sweep_parameter", steps=5)
    do(lab, "set_parameters", parameters={"drive_mv": 1})
    do(lab, "run_trial")

    latest, earlier = do(lab, "plot_results"), do(lab, "plot_results", chart=first["chart"])
    assert (latest["trials"], latest["held"]["drive_mv"]) == (5, -2)
    assert (earlier["trials"], earlier["held"]["drive_mv"]) == (4, 5)
    assert [row[0] for row in do(lab, "plot_results", x="drive_mv")["rows"]] == [-2, 5]


def test_a_plot_takes_the_latest_axes_and_counts_a_replayed_seed_once(lab):
    do(lab, "open_experiment", experiment="membrane")
    for _ in range(2):
        do(lab, "sweep_parameter", parameter="drive_mv", measurement="peak_mv", steps=3, seed=5)
    plot = do(lab, "plot_results")
    assert (plot["columns"], plot["trials"]) == (["drive_mv", "peak_mv"], 3)


def test_the_report_keeps_a_cited_chart_and_counts_those_it_leaves_out(lab, monkeypatch):
    monkeypatch.setattr(svg, "chart_svg", lambda chart, labels: b"")  # other tests draw
    do(lab, "open_experiment", experiment="membrane")
    do(
        lab,
        "notebook_add_entry",
        kind="note",
        text="See.",
        chart=do(lab, "sweep_parameter", steps=2)["chart"],
    )
    do(lab, "reset_experiment", clear_results=True)
    for _ in range(14):
        do(lab, "sweep_parameter", steps=2)
    report = do(lab, "export_report")

    assert (report["charts"], report["charts_left_out"]) == (13, 2)
    markdown = Path(report["path"]).read_text()
    assert "(report-1-chart-1.svg)" in markdown and "leaves out 2 charts" in markdown


def test_the_longest_results_are_short_and_lose_nothing(lab):
    for name in EXPERIMENTS:
        do(lab, "open_experiment", experiment=name)
        do(lab, "set_parameters", parameters={"error_pct": 19.5})
        do(lab, "run_repeats", count=3, seed=10**9)
        assert do(lab, "get_results")["total"] == 3
    do(lab, "open_experiment", experiment="membrane")
    do(lab, "set_parameters", parameters={"drive_mv": -9.9})
    do(lab, "sweep_parameter", steps=50)
    page = do(lab, "get_results", chart=do(lab, "fit_model")["chart"])
    rest = do(lab, "get_results", chart=page["chart"], start=len(page["rows"]) - 1)
    assert len(page["rows"]) - 1 + len(rest["rows"]) == page["total"] == 50

    text = 'A "quoted" line, with é and 🪰.\n' * 25 + "x" * 25
    do(lab, "notebook_add_entry", kind="observation", text=text, chart=page["chart"])
    assert len(text) == 800 and do(lab, "notebook_read")["entries"][0]["text"] == {"untrusted_text": text}


def test_the_caps_and_a_brain_without_the_escape_circuit(tmp_path, monkeypatch):
    monkeypatch.setattr(bench, "TRIAL_ALLOWANCE", 5)
    monkeypatch.setattr(notebook_tools, "MOST_ENTRIES", notebook_tools.KEPT_FOR_THE_PERSON + 1)
    Network().compile(tmp_path / "brain")
    with closing(open_lab(tmp_path / "lab", load_brain(tmp_path / "brain"))) as lab:
        agent, person = Direct(lab, "agent"), Direct(lab, "person")
        error = agent.call("open_experiment", experiment="escape")["error"]
        assert "DNp01" in error["message"] and error["allowed"] == "one of membrane, firing_rate, brightness"
        do(lab, "open_experiment", experiment="membrane")
        do(lab, "sweep_parameter", steps=3)
        assert agent.call("sweep_parameter", steps=3)["error"]["allowed"] == "up to 2 trials"
        assert do(lab, "sweep_parameter", steps=2)["trials_left"] == 0
        assert do(lab, "reset_experiment", clear_results=True)["cleared_trials"] == 5
        assert refusal(agent.call("run_trial")) == ("trial_cap", None)
        assert ok(person.call("renew_trials"))["trials_left"] == 5

        do(lab, "notebook_add_entry", kind="note", text="One.")
        assert refusal(agent.call("notebook_add_entry", kind="note", text="Two.")) == ("notebook_full", None)
        assert ok(person.call("notebook_add_entry", kind="note", text="Two."))["entry"] == 2


def test_what_is_meant_for_one_experiment_never_reaches_another(lab):
    agent, person = Direct(lab, "agent"), Direct(lab, "person")
    ok(person.call("set_assignment_mode", on=True))
    do(lab, "open_experiment", experiment="firing_rate")
    ok(person.call("notebook_add_entry", kind="hypothesis", text="It charges.", experiment="membrane"))
    assert refusal(agent.call("sweep_parameter")) == ("hypothesis_required", None)
    for name, given in (
        ("set_parameters", {"parameters": {"drive_mv": 2}}),
        ("reset_experiment", {"clear_results": True}),
        ("run_trial", {}),
        ("sweep_parameter", {}),
    ):
        assert refusal(person.call(name, experiment="membrane", **given)) == (
            "wrong_experiment",
            "experiment",
        )

    ok(person.call("notebook_correct_entry", entry=1, experiment="firing_rate"))
    do(lab, "sweep_parameter", steps=2)
    ok(person.call("notebook_correct_entry", entry=1, experiment="general"))
    assert refusal(agent.call("sweep_parameter")) == ("hypothesis_required", None)


def test_a_correction_keeps_the_history_and_the_author(lab):
    agent, person = Direct(lab, "agent"), Direct(lab, "person")
    ok(person.call("notebook_add_entry", kind="note", text="It is 10 ms."))
    do(lab, "notebook_add_entry", kind="note", text="It is 20 ms.")
    ok(person.call("set_assignment_mode", on=True))
    for caller, given in (
        (agent, {"entry": 1, "experiment": "escape"}),
        (person, {"entry": 2, "text": "No."}),
    ):
        assert refusal(caller.call("notebook_correct_entry", **given)) == ("not_yours", "entry")
    assert do(lab, "notebook_correct_entry", entry=2, kind="conclusion")["status"] == "proposed"
    assert refusal(agent.call("notebook_correct_entry", entry=2, kind="note")) == ("invalid_input", "kind")
    ok(person.call("review_conclusion", entry=2, verdict="accepted"))
    assert refusal(agent.call("notebook_correct_entry", entry=2, text="It is 5.")) == ("not_yours", "entry")

    ok(person.call("notebook_correct_entry", entry=1, text="It is 20 ms."))
    ok(person.call("notebook_correct_entry", entry=1, experiment="membrane"))
    entry = lab.parts["workbench"].notebook[1]
    assert [(one.text, one.experiment) for one in (*entry.history, entry)] == [
        ("It is 10 ms.", None),
        ("It is 20 ms.", None),
        ("It is 20 ms.", "membrane"),
    ]
    assert "> It is 10 ms." in Path(do(lab, "export_report")["path"]).read_text()
