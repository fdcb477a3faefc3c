"""Reports, assignments and hand-ins, from the teacher's file to `flyorch verify`."""

import base64
import json
import shutil
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import flyorch
from flyorch.errors import FlyorchError, NewerFormat
from flyorch.lab.registry import open_lab
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Stop
from flyorch.lab.workbench import svg
from flyorch.lab.workbench.report_file import read_hand_in
from tests.lab.inquiries import Direct, ok, refusal

TASK = {
    "title": "The time constant",
    "teacher": "Dr Okafor",
    "task": "Find it.\nShow your fit.",
    "experiment": "membrane",
    "settings": {"drive_mv": 3},
    "most_trials": 12,
    "agent": "after_hypothesis",
    "questions": ["What is it?", "Does the drive change it?"],
}


class Desk:
    """One lab, with its person and their agent."""

    def __init__(self, lab):
        self.lab, self.bench = lab, lab.parts["workbench"]
        self.person, self.agent = Direct(lab, "person"), Direct(lab, "agent")

    def do(self, name, /, **arguments):
        return ok(self.person.call(name, **arguments))

    def set(self, **changes):
        saved = self.do("save_assignment", assignment=TASK | changes)
        return (self.lab.folder / "files" / saved["file"]).read_bytes()

    def open(self, content, student="Ada Lovelace"):
        return self.person.call("open_assignment", file=base64.b64encode(content).decode(), student=student)

    def export(self, name="export_hand_in"):
        return Path(self.do(name)["path"])


@pytest.fixture
def desks(tmp_path, small_brain, monkeypatch):
    monkeypatch.setattr(svg, "chart_svg", lambda chart, labels: b"<svg/>")  # other tests draw
    with ExitStack() as stack:
        yield lambda name: Desk(stack.enter_context(closing(open_lab(tmp_path / name, small_brain))))


@pytest.fixture
def desk(desks):
    return desks("student")


@pytest.fixture
def verify(small_brain_dir):
    return lambda path: flyorch.verify(path, data_dir=small_brain_dir)


def top(path):
    return path.read_text().split("\n## ")[0]


def test_a_hand_in_names_its_authors_and_what_the_agent_did_and_replays(desks, desk, verify):
    desk.do("open_experiment", experiment="membrane")
    ok(desk.agent.call("sweep_parameter", steps=2))
    desk.do("notebook_add_entry", kind="hypothesis", text="From before, and private.")
    ok(desk.open(desks("teacher").set()))
    assert (desk.bench.settings["drive_mv"], desk.bench.trials, desk.bench.trials_left) == (3, [], 12)
    assert ok(desk.agent.call("assignment_read"))["rows"][-1]["text"] == {
        "untrusted_text": TASK["questions"][1]
    }

    assert refusal(desk.agent.call("sweep_parameter", steps=5)) == ("hypothesis_required", None)
    desk.do("notebook_add_entry", kind="hypothesis", text="About 20 ms.")
    ok(desk.agent.call("sweep_parameter", steps=5))
    ok(desk.agent.call("fit_model"))
    desk.do("run_trial")
    answer = {"kind": "answer", "question": 1, "text": "20 ms."}
    assert refusal(desk.agent.call("notebook_add_entry", **answer)) == ("person_only", None)
    assert refusal(desk.person.call("notebook_add_entry", **answer | {"question": 3}))[1] == "question"
    desk.do("notebook_add_entry", **answer)

    path = desk.export()
    assert top(path).splitlines()[:5] == [
        "# Hand-in of Ada Lovelace: The time constant",
        "",
        "- An agent took 2 actions. It ran 5 of 6 trials, made 1 fit, "
        "and wrote 0 of the notebook's 2 entries.",
        "- The rules were never off after the assignment was opened.",
        "- Before the assignment was opened, this lab ran 2 trials of its experiment, 2 of them by an agent.",
    ]
    text = path.read_text()
    assert "no proof against a determined student" in top(path) and "> Find it.\\\n> Show your fit." in text
    assert "Answer (entry 3), by Ada Lovelace" in text and "Not answered." in text
    assert "private" not in text + path.with_suffix(".json").read_text()
    for suffix in (".zip", ".md", ".json"):
        found = verify(path.with_suffix(suffix))
        assert found.verdict == "IDENTICAL" and "6 trials, simulated again" in found.checked


def test_the_limits_hold_and_no_way_round_them_goes_unsaid(desks, desk, small_brain):
    task = desks("teacher").set(agent="none", most_trials=3)
    ok(desk.open(task))
    for name, given in (("run_trial", {}), ("notebook_add_entry", {"kind": "note", "text": "It is 20."})):
        assert refusal(desk.agent.call(name, **given)) == ("assignment_rule", None)
    assert refusal(desk.person.call("open_experiment", experiment="escape"))[0] == "assignment_rule"
    assert refusal(desk.person.call("renew_trials"))[0] == "assignment_rule"
    assert refusal(desk.person.call("sweep_parameter", steps=4))[0] == "trial_cap"

    desk.do("set_assignment_mode", on=False)
    ok(desk.agent.call("run_trial"))
    desk.do("set_assignment_mode", on=True)
    desk.do("run_trial")
    desk.do("reset_experiment", clear_results=True)
    assert "The rules were off 1 time" in top(desk.export())

    # Closing it, or opening an easier copy, and coming back under another name starts nothing afresh.
    desk.do("close_assignment")
    ok(desk.agent.call("run_trial"))
    ok(desk.open(task.replace(b'"most_trials": 3', b'"most_trials": 30')))
    desk.do("run_trial")
    ok(desk.open(task, "Ben"))
    assert refusal(desk.person.call("run_trial"))[0] == "trial_cap"
    text = desk.export().read_text()
    assert "off 2 times" in text and "Meanwhile the lab ran 3 trials, 2 of them by an agent." in text
    assert "1 other name: Ada Lovelace" in text and "4 of 3 allowed trials" in text

    shutil.copytree(desk.lab.folder, desk.lab.folder.with_name("reopened"))
    assert desks("reopened").bench.view() == desk.bench.view()


def test_an_assignment_opens_in_any_spelling_and_a_wrong_file_changes_nothing(desk):
    task = desk.set(task="Mesurez τ.")
    fields = json.loads(task)
    for content, problem in (
        (task[:-9], "not an assignment"),
        (b"PK\x03\x04\xff", "not an assignment"),
        (json.dumps(fields | {"format": 2}).encode(), "later release"),
        (json.dumps(fields | {"most_trials": 0}).encode(), "most_trials"),
        (json.dumps(fields | {"settings": {"drive_mv": 99}}).encode(), "outside the range"),
    ):
        assert problem in desk.open(content)["error"]["message"]
    assert refusal(desk.open(task, " ")) == ("invalid_input", "student") and desk.bench.revision == 0
    again = json.dumps(dict(reversed(fields.items())), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    spellings = [task, *(again.encode(encoding) for encoding in ("utf-8-sig", "utf-16"))]
    assert len({ok(desk.open(content))["fingerprint"] for content in spellings}) == 1


def test_a_hand_in_that_was_zipped_again_verifies_and_an_edited_one_does_not(desk, verify, tmp_path):
    ok(desk.open(desk.set()))
    desk.do("sweep_parameter", steps=4)
    desk.do("fit_model")
    path = desk.export()
    folder = tmp_path / "unzipped"
    zipfile.ZipFile(path.with_suffix(".zip")).extractall(folder)
    text, record = folder / path.name, folder / f"{path.stem}.json"
    text.write_bytes(text.read_bytes().replace(b"\n", b"\r\n"))
    again = Path(shutil.make_archive(str(tmp_path / "again"), "zip", tmp_path, "unzipped"))
    assert verify(again).verdict == verify(folder).verdict == "IDENTICAL"
    assert read_hand_in(again.read_bytes()).conduct.names == ["Ada Lovelace"]

    def edited(change, rehash=True):
        fields = json.loads(path.with_suffix(".json").read_bytes())
        change(fields)
        if rehash:
            fields["sha256"] = canonical_sha256({key: fields[key] for key in fields if key != "sha256"})
        record.write_text(json.dumps(fields))
        found = verify(record)
        return f"{found.verdict} {found.problem}"

    def trial(fields):
        return fields["conduct"]["trials"][1]

    assert edited(lambda fields: trial(fields)["readings"].update(peak_mv=1.0), False).startswith("CORRUPT")
    assert (
        edited(lambda fields: trial(fields)["readings"].update(peak_mv=1.0))
        == "DIVERGED trial 2: another peak_mv"
    )
    assert "no slider allows" in edited(lambda fields: trial(fields)["settings"].update(pulse_ms=1e9))
    assert "summary does not follow" in edited(lambda fields: trial(fields).update(actor="agent"))
    assert "DIVERGED chart" in edited(lambda fields: fields["charts"][0]["fit"]["coefficients"].reverse())
    with pytest.raises(NewerFormat):
        edited(lambda fields: fields.update(format=2))
    edited(lambda fields: None)
    text.write_text(text.read_text().replace("No agent", "An agent"))
    assert "has been edited" in verify(folder).problem
    again.write_bytes(again.read_bytes()[:-30])
    assert verify(again).verdict == "CORRUPT"
    with pytest.raises(FlyorchError, match="is an assignment"):
        verify(next(path.parent.glob("assignment-*")))


def test_a_report_verifies_and_one_with_no_record_is_not_called_corrupt(desk, verify, tmp_path):
    for name in desk.bench.catalogue:
        desk.do("open_experiment", experiment=name)
        desk.do("set_parameters", parameters={"error_pct": 5})
        desk.do("run_trial")
    path = desk.export("export_report")
    assert verify(path.with_suffix(".zip")).verdict == "IDENTICAL"
    with pytest.raises(FlyorchError, match="not a hand-in"):
        read_hand_in(path.with_suffix(".zip").read_bytes())
    with zipfile.ZipFile(tmp_path / "first-release.zip", "w") as archive:
        archive.write(path, path.name)
    for alone in (shutil.copy(path, tmp_path), archive.filename):
        found = verify(alone)
        assert found.verdict == "PARTIAL" and "export the report again" in found.skipped[0]


def test_a_cancelled_export_offers_nothing_and_a_change_marks_the_report(desk):
    desk.do("open_experiment", experiment="membrane")
    desk.do("sweep_parameter", steps=2)
    (stop := Stop()).set()
    assert refusal(desk.person.call("export_report", stop=stop)) == ("cancelled", None)
    assert desk.bench.view().report is None and not (desk.lab.folder / "files").exists()
    desk.export("export_report")
    assert not desk.bench.view().report.outdated
    desk.do("notebook_add_entry", kind="note", text="Later.")
    assert desk.bench.view().report.outdated


def test_the_report_gives_an_optimisations_goal_target_and_best_value(desk):
    desk.do("open_experiment", experiment="membrane")
    best = desk.do("optimize_parameter", goal="target", target=2.5, high=50)["best"]
    desk.do("optimize_parameter", goal="minimize", parameter="drive_mv", trials=5)
    text = desk.export("export_report").read_text()
    assert best["time_ms"] == 13.9 and "a search of time_ms for the target voltage_mv = 2.5" in text
    assert f"The best tried was time_ms = 13.9, which gave voltage_mv = {best['voltage_mv']}" in text
    assert "the minimum of voltage_mv" in text and "The best tried was drive_mv = -10," in text
