"""The workbench and assignments, as a person uses them."""

from playwright.sync_api import expect

from flyorch.lab.evidence import read_hand_in
from tests.lab.clients import Person
from tests.lab.inquiries import LOOMING, Workflow
from tests.server.stage import MARKUP
from tests.web.agent import Agent
from tests.web.looking import button, field, panel, stat, tab_to


def downloaded(page, link, folder):
    with page.expect_download() as download:
        link.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_trial_is_taken_to_the_workbench_and_swept_fitted_and_searched(visit, holdable_lab):
    steps = Workflow(Person(holdable_lab), Person(holdable_lab))
    steps.decided(LOOMING, side="left", rate_hz=80, window_ms=100, constants={"delay_ms": 2}, replicates=3)
    page = visit(holdable_lab, "/lab", reduced_motion="reduce")
    button(page, "Sweep it on the workbench").click()
    expect(button(page, "LPLC2,LC4 to DNp01, with LC4:L silenced")).to_have_attribute("aria-pressed", "true")
    expect(field(page, "Stimulus rate, typed")).to_have_value("80")
    expect(page.get_by_text("Protocol and constants")).to_contain_text("delay_ms 2")
    field(page, "Stimulus rate").press("ArrowRight")
    button(page, "Run a trial").click()
    expect(panel(page, "Latest trial")).to_contain_text("Stimulus rate 80.1 Hz")

    field(page, "Vary").select_option("weight_scale")
    field(page, "Steps").fill("5")
    button(page, "Run the series").click()
    expect(panel(page, "Chart")).to_contain_text("5 exploratory trials with")
    field(page, "Fit").select_option("linear")
    button(page, "Draw").click()
    expect(page.locator(".bench-fit code")).to_contain_text("· weight_scale")
    page.get_by_role("combobox", name="Series").select_option("optimize_parameter")
    field(page, "Most trials").fill("5")
    button(page, "Run the series").click()
    button(page, "Move the slider there").click()
    expect(page.get_by_text("Protocol and constants")).to_contain_text("weight_scale")

    # An entry stays with the experiment that it was begun on.
    field(page, "New entry").fill(MARKUP)
    page.get_by_role("switch", name="Assignment mode").click()
    expect(panel(page, "Notebook")).to_contain_text("proposals for you to review")
    agent = Agent(page)
    assert agent.call("open_experiment", experiment="membrane")["ok"]
    assert agent.call("notebook_add_entry", kind="conclusion", text="It rises.")["status"] == "proposed"
    button(page, "Accept").click()
    button(page, "Add").click()
    entries = field(page, "Entries").get_by_role("listitem")
    expect(entries).to_contain_text(["LPLC2,LC4 to DNp01", "Accepted"])
    expect(entries.first).to_contain_text(MARKUP)
    page.get_by_text("Or try any cells").click()
    field(page, "Cells to drive").fill("MDN")
    field(page, "Cells to read").fill("LBL40")
    button(page, "Open them").click()
    expect(button(page, "MDN to LBL40")).to_have_attribute("aria-pressed", "true")
    button(page, "Run a trial").click()
    expect(stat(panel(page, "Latest trial"), "Response probability (share)")).to_have_text("1")


def test_an_assignment_is_set_worked_by_keyboard_and_read_side_by_side(visit, holdable_lab, tmp_path):
    page = visit(holdable_lab, "/lab#assignments")
    setting, assignments = panel(page, "Set an assignment"), []
    for label, text in {"Teacher": "Dr Okafor", "Task": "Find it.", "Most trials": "30"}.items():
        field(setting, label).fill(text)
    field(page, "Experiment").select_option("membrane")
    field(page, "Questions, one on each line").fill("Why?\n" * 11)
    field(page, "Title").fill("First")
    button(page, "Save the assignment").click()
    expect(page.get_by_role("alert")).to_contain_text(
        "“Questions, one on each line” must be a list of up to 10"
    )
    field(page, "Questions, one on each line").fill("What is it?\nWhy?")
    for title in ("First", "Второе"):
        field(page, "Title").fill(title)
        button(page, "Save the assignment").click()
        expect(setting).to_contain_text(title.lower())
        page.reload()
        assignments.append(downloaded(page, setting.get_by_role("link", name=title), tmp_path))

    hand_ins, working = [], panel(page, "Assignment")
    for assignment, student in zip(assignments, ("Ada Lovelace", "李明"), strict=True):
        field(page, "Your name").fill(student)
        field(page, "The assignment's file").set_input_files(assignment)
        tab_to(page, button(page, "Open the assignment")).press("Enter")
        expect(working).to_contain_text(student)
        expect(working.get_by_role("link")).to_have_count(0)
        expect(panel(page, "Sliders")).to_contain_text("30 of 30")
        tab_to(page, field(page, "Your answer to question 1")).insert_text("20 ms.")
        tab_to(page, button(page, "Save answer 1")).press("Enter")
        tab_to(page, field(page, "Your answer to question 2")).insert_text(f"Unsaved, by {student}.")
        expect(working).to_contain_text("Answered")
        page.reload()
        button(page, "Run a trial").press("Enter")
        expect(panel(page, "Sliders")).to_contain_text("29 of 30")
        field(page, "New entry").fill("Also unsaved.")
        button(page, "Export the hand-in").press("Enter")
        hand_ins.append(downloaded(page, working.get_by_role("link"), tmp_path))
        texts = {entry.text for entry in read_hand_in(hand_ins[-1].read_bytes()).work.entries}
        assert texts == {"20 ms.", f"Unsaved, by {student}.", "Also unsaved."}
        page.reload()
        expect(working.get_by_role("link")).to_have_text(hand_ins[-1].name)
        button(page, "Close the assignment").click()
        expect(working).to_have_count(0)
        page.get_by_role("link", name="Assignments").click()

    assert hand_ins[1].name.startswith("hand-in-李明-")
    field(page, "Open hand-ins").set_input_files([*hand_ins, assignments[0]])
    expect(page.locator(".hand-ins h3")).to_have_text(["Ada Lovelace", "李明"])
    expect(panel(page, "Hand-ins")).to_contain_text("Unsaved, by 李明.")
    expect(page.get_by_role("alert")).to_contain_text("is an assignment")
