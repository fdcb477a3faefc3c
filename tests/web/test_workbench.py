"""The workbench in Chromium: an agent through native WebMCP, and a person with no agent."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.lab.clients import Person
from tests.lab.workbench.workflow import HOSTILE
from tests.server.stage import MARKUP
from tests.web.agent import Agent
from tests.web.looking import button, panel, stat


@pytest.fixture
def server(holdable_lab):
    return holdable_lab


@pytest.fixture
def page(visit, server):
    page = visit(server, "/lab#workbench", size=(1300, 900))
    expect(page.get_by_text("WebMCP: registered")).to_be_visible()
    return page


def fill(scope, fields):
    for label, value in fields.items():
        control = scope.get_by_label(label, exact=True)
        if isinstance(value, str):
            control.select_option(label=value)
        else:
            control.fill(str(value))


def test_a_person_does_it_all_on_the_page(page, server):
    sliders, series, latest, chart, trials, notebook = (
        panel(page, title) for title in ("Sliders", "Series", "Latest trial", "Chart", "Trials", "Notebook")
    )
    button(page, "Membrane charging").click()
    fill(sliders, {"Drive, typed": 99})
    sliders.get_by_label("Drive, typed").press("Enter")
    expect(sliders.get_by_role("alert")).to_contain_text("-10 to 6.9 mV")
    expect(sliders.get_by_label("Drive, typed")).to_have_value("5")
    fill(sliders, {"Drive": 4})
    button(page, "Run a trial").click()  # at once, while the slider's move is still waiting to be sent
    expect(stat(latest, "Voltage (mV)")).to_have_text("2.5285")

    fill(series, {"To (ms)": 100, "Steps": 51})
    button(page, "Run the sweep").click()
    expect(series.get_by_role("alert")).to_contain_text("2 to 50")
    fill(series, {"Steps": 9})
    button(page, "Run the sweep").click()
    expect(chart.locator("circle.mean")).to_have_count(9)
    fill(chart, {"Fit": "Best of all"})
    button(page, "Draw").click()
    expect(chart.locator(".bench-fit code")).to_have_text("voltage_mv = -4 · exp(-0.05 · time_ms) + 4")
    expect(stat(chart, "R²")).to_have_text("1")
    fill(chart, {"Plot": "Time constant", "Fit": "No fit"})
    button(page, "Draw").click()
    expect(chart.get_by_role("img", name="Time constant against time")).to_be_visible()
    fill(chart, {"Chart": "2: Voltage against time, exponential"})
    expect(stat(chart, "Model")).to_have_text("Exponential")

    button(page, "Optimise").click()
    fill(series, {"To (ms)": 50, "Goal": "A target", "Target": 2})
    button(page, "Run the search").click()
    button(page, "Move the slider there").click()
    expect(sliders.get_by_label("Time, typed")).to_have_value("13.9")
    button(page, "Repeats").click()
    expect(button(page, "Run the repeats")).to_be_disabled()
    fill(sliders, {"Synthetic measurement error": 10})
    button(page, "Run the repeats").click()
    expect(stat(chart, "Readings")).to_have_text("10 of 10")
    expect(chart.locator(".error-bar")).to_have_count(1)
    expect(chart).to_contain_text("Synthetic measurement error of 10%")

    page.get_by_role("switch", name="Assignment mode").click()
    expect(notebook).to_contain_text("until you write a hypothesis")
    notebook.get_by_label("New entry").fill(HOSTILE)
    button(page, "Add").click()
    expect(notebook).not_to_contain_text("until you write a hypothesis")
    entries = notebook.get_by_role("listitem")
    for number, verdict in enumerate(("Accept", "Edit", "Reject"), 2):
        Agent(page).call("notebook_add_entry", kind="conclusion", text=HOSTILE)
        expect(entries).to_have_count(number)
        button(entries.first, verdict).click()
        if verdict == "Edit":
            notebook.get_by_label("Your wording").fill("In my words.")
            button(page, "Save the edit").click()
    page.get_by_text("Rejected", exact=True).wait_for()
    page.reload()
    expect(entries).to_contain_text(
        ["Rejected", "EditedMembrane chargingIn my words.", "Accepted", "YouHypothesis"]
    )
    assert entries.last.locator("p").text_content() == HOSTILE
    assert notebook.locator("img, script, a").count() == 0

    button(page, "Export the report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="report-1.zip").click()
    assert {"report-1.md", "report-1-chart-2.svg"} <= set(zipfile.ZipFile(download.value.path()).namelist())
    expect(panel(page, "Report")).not_to_contain_text("Out of date")
    button(page, "Run a trial").click()
    expect(panel(page, "Report")).to_contain_text("Out of date")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    button(page, "Clear the results").click()
    button(page, "Clear them").click()
    expect(trials).to_have_count(0)
    expect(sliders.get_by_label("Drive, typed")).to_have_value("5")

    button(page, "Brightness against the readout").click()
    expect(button(page, "Brightness against the readout")).to_have_attribute("aria-pressed", "true")
    # An agent opens another experiment while a note is being typed.
    notebook.get_by_label("New entry").fill("Brighter is Fix.")
    Agent(page).call("open_experiment", experiment="firing_rate")
    expect(button(page, "Rate against drive")).to_have_attribute("aria-pressed", "true")
    button(page, "Add").click()
    expect(entries.first).to_contain_text("Brightness against the readoutBrighter is Fix.")
    assert Agent(page).call("sweep_parameter")["error"]["code"] == "hypothesis_required"
    entries.first.get_by_text("Correct or move").click()
    notebook.get_by_label("Corrected wording").fill("More drive, more spikes.")
    fill(notebook, {"Move to": "Rate against drive"})
    button(page, "Save the change").click()
    entries.first.get_by_text("Changed 1 time").click()
    expect(entries.first.locator("blockquote")).to_contain_text("Brighter is Fix.")

    button(page, "Brightness against the readout").click()
    fill(series, {"From (sRGB)": 200, "Steps": 50})
    with Person(server).holding():
        button(page, "Run the sweep").click()
        expect(page.locator(".work")).to_contain_text("1 of 50")
        button(page, "Cancel").click()
        expect(trials).to_contain_text("Cancelled:")
    expect(trials).to_contain_text("1 of 50 kept")
    expect(chart.locator("circle.mean")).to_have_count(1)
    choice = Person(server).view("workbench")["trials"][0]["outcome"]
    expect(trials.locator("tr :nth-child(3):is(th, td)")).to_have_text(["Choice", choice.capitalize()])


def test_an_assignment_is_set_worked_by_keyboard_and_read_side_by_side(visit, server, tmp_path):
    page = visit(server, "/lab#assignments", size=(1300, 900))

    def download(link):
        with page.expect_download() as started:
            page.get_by_role("link", name=link).press("Enter")
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    page.get_by_label("Title").focus()
    for text in ("Rates", "Dr Okafor", f"Find the threshold.\n{MARKUP}", "Where is it?\nWhy?"):
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    page.keyboard.type("Rate")
    page.get_by_label("Most trials").fill("3")
    page.keyboard.press("Enter")
    assignment, hand_ins = download("assignment-rates"), []

    for name in ("Ada", "Ben"):
        page.get_by_role("link", name="Assignments").press("Enter")
        page.get_by_label("The assignment's file").set_input_files(assignment)
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        expect(panel(page, "Assignment")).to_contain_text(name)
        if name == "Ada":
            expect(panel(page, "Sliders")).to_contain_text("3 of 3")
            button(page, "Run a trial").press("Enter")
            page.get_by_label("Your answer to question 1").fill(MARKUP)
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
            expect(panel(page, "Assignment").get_by_label("Entries")).to_contain_text(f"AdaAnswer{MARKUP}")
        else:
            for state in ("false", "true"):
                page.get_by_role("switch").press("Space")
                expect(page.get_by_role("switch")).to_have_attribute("aria-checked", state)
        expect(button(page, "Export the hand-in")).to_be_enabled()
        button(page, "Export the hand-in").press("Enter")
        hand_ins.append(download(f"hand-in-{name.lower()}"))

    page.get_by_role("link", name="Assignments").press("Enter")
    page.get_by_label("Open hand-ins").set_input_files([*hand_ins, assignment])
    table = panel(page, "Hand-ins")
    expect(table.get_by_role("alert")).to_contain_text("no report or hand-in")
    expect(table.locator("thead h3")).to_have_text(["Ada", "Ben"])
    expect(table.locator("tbody tr").first.locator("td")).to_contain_text(["never off", "were off 1 time"])
    expect(table.get_by_role("row").filter(has_text="Where is it?")).to_contain_text(MARKUP)
    assert page.locator("main img, main script").count() == 0
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert Person(server).call("close_assignment")["ok"]
