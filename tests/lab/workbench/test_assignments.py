"""Assignments, each of which owns its work, and their hand-ins."""

import json

import pytest

from flyorch.lab.evidence import read_hand_in
from flyorch.lab.workbench import report
from tests.lab.inquiries import in_process, ok, refusal


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    monkeypatch.setattr(report, "chart_svg", lambda chart, labels: b"<svg/>")


def handed_in(lab):
    return read_hand_in(lab.export().read_bytes())


def test_each_assignment_owns_its_trials_charts_entries_and_hand_ins(lab, verified):
    first, second = lab.assignment(), lab.assignment(title="Again", settings={"drive_mv": 2})
    ok(lab.sit(first))
    lab.act("sweep_parameter", steps=8)
    lab.act("fit_model")
    lab.act("notebook_add_entry", kind="answer", question=1, text="20 ms.")
    before = handed_in(lab).work

    ok(lab.sit(second, "Grace Hopper"))
    bench = lab.bench
    assert (bench.trials, bench.charts, bench.notebook, bench.trials_left) == ([], [], [], 12)
    assert [file.kind for file in bench.files] == ["assignment"] * 2 and bench.settings["drive_mv"] == 2
    lab.act("sweep_parameter", steps=12)
    assert refusal(lab.person.call("notebook_correct_entry", entry=1, text="A.")) == (
        "invalid_input",
        "entry",
    )
    lab.act("reset_experiment", clear_results=True)
    lab.act("close_assignment")
    assert (lab.bench.open, lab.bench.trials_left, lab.bench.assignment_mode) == (None, 500, False)
    lab.do("open_experiment", experiment="membrane")
    lab.do("sweep_parameter", steps=5)

    ok(lab.sit(first))
    assert (lab.bench.trials_left, lab.bench.settings["drive_mv"]) == (4, 5)
    assert lab.bench.files[-1].file == "hand-in-ada-lovelace-1.zip"
    after = handed_in(lab)
    assert (after.work.trials, after.work.charts, after.work.entries) == (
        before.trials,
        before.charts,
        before.entries,
    )
    assert before.charts[0].fit.model == "exponential"
    assert after.summary == [
        "No agent changed anything in the lab.",
        "The rules were never turned off.",
        "Outside the assignment, its experiment had 17 trials, 5 of them by an agent.",
    ]
    path = lab.export()
    assert (
        "8 of 12 allowed trials" in path.with_suffix(".md").read_text()
        and verified(path).verdict == "IDENTICAL"
    )


def test_the_limits_hold_and_no_way_round_them_goes_unsaid(lab):
    ok(lab.sit(content := lab.assignment(most_trials=6)))
    assert refusal(lab.agent.call("sweep_parameter", steps=2)) == ("hypothesis_required", None)
    assert refusal(lab.person.call("sweep_parameter", steps=7)) == ("trial_cap", None)
    assert refusal(lab.person.call("renew_trials")) == ("assignment_rule", None)
    assert refusal(lab.person.call("open_experiment", experiment="looming")) == (
        "assignment_rule",
        "experiment",
    )
    assert refusal(lab.agent.call("notebook_add_entry", kind="answer", question=1, text="A.")) == (
        "person_only",
        None,
    )
    assert lab.do("assignment_read")["rows"][-1] == {"question": 2, "text": {"untrusted_text": "Why?"}}
    lab.act("notebook_add_entry", kind="hypothesis", text="20 ms.")
    lab.do("sweep_parameter", steps=2)
    assert lab.do("notebook_add_entry", kind="conclusion", text="It is 2.")["status"] == "proposed"
    lab.act("review_conclusion", entry=2, verdict="edited", text="It is 20.")
    lab.act("set_assignment_mode", on=False)
    lab.do("run_trial")
    lab.export()

    ok(lab.sit(content, "Somebody Else"))
    assert (lab.bench.trials_left, [file.kind for file in lab.bench.files]) == (3, ["assignment"])
    agent, rules, names = (found := handed_in(lab)).summary
    assert agent == "An agent took 3 actions. It made 3 of 3 trials, 1 of 1 charts, 1 of 2 entries."
    assert rules.startswith("The rules were turned off 1 time") and rules.endswith(
        "1 trial, 1 of them by an agent."
    )
    assert names == "It was also opened under the name Ada Lovelace."
    assert (found.work.entries[1].text, found.work.entries[1].proposed_text) == ("It is 20.", "It is 2.")
    ok(lab.sit(lab.assignment(agent="none")))
    assert refusal(lab.agent.call("run_trial")) == ("assignment_rule", None)


def test_an_assignment_on_any_cells_and_constants_opens_in_another_lab(lab, tmp_path, small_brain, verified):
    name = lab.act("open_experiment", setup={"stimulus": "LC4", "readout": "DNp01"})["experiment"]
    content = lab.assignment(experiment=name, settings={"weight_scale": 2, "duration_ms": 50})
    with in_process(tmp_path / "student", small_brain) as student:
        assert ok(student.sit(content))["experiment"] == name
        assert student.act("sweep_parameter", parameter="delay_ms", steps=3)["held"]["weight_scale"] == 2
        path, before = student.export(), student.bench
    with in_process(tmp_path / "student", small_brain) as student:
        assert student.bench == before and verified(path).verdict == "IDENTICAL"


@pytest.mark.parametrize(
    ("student", "name"),
    [
        ("李明", "李明"),
        ("Анна Иванова", "анна-иванова"),
        ("अनु शर्मा", "अनु-शर्मा"),
        ("../Zoë", "zoë"),
        ("🪰", "student"),
    ],
)
def test_a_name_in_any_script_names_its_file(lab, verified, student, name):
    ok(lab.sit(lab.assignment(title=student), student))
    lab.act("run_trial")
    assert (path := lab.export()).name == f"hand-in-{name}-1.zip" and verified(path).verdict == "IDENTICAL"
    assert name == "student" or name in lab.bench.files[0].file


def test_an_assignment_opens_in_any_spelling_and_a_wrong_file_changes_nothing(lab):
    fields = json.loads(content := lab.assignment())
    before = lab.lab.revision
    for wrong, said in (
        (b"\xff", "not an assignment"),
        ({**fields, "format": 3}, "later release"),
        ({**fields, "most_trials": 0}, "most_trials must be a whole number from 1 to 500"),
        ({**fields, "settings": {"drive_mv": 99}}, "outside the range"),
        ({**fields, "setup": {"stimulus": "LC44", "readout": "MN9"}}, "no type or alias 'LC44'"),
    ):
        error = lab.sit(wrong if isinstance(wrong, bytes) else json.dumps(wrong).encode())["error"]
        assert said in error["message"]
    assert lab.lab.revision == before
    spellings = (
        content,
        content.replace(b"\n", b"\r\n"),
        *(json.dumps(fields).encode(e) for e in ("utf-16", "utf-8-sig")),
    )
    assert len({ok(lab.sit(one))["fingerprint"] for one in spellings}) == 1
