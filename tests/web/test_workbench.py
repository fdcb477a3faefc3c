"""The workbench in Chromium: an agent through native WebMCP, and a person with no agent."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.lab.clients import HOLDABLE, Person
from tests.lab.workbench.workflow import HOSTILE, Workflow, use_up
from tests.web.agent import Agent
from tests.web.looking import button, panel, stat


@pytest.fixture
def open_bench(serve, visit, tmp_path):
    def start(brain_dir):
        server = serve("--lab", "--lab-dir", tmp_path / "lab", "--data-dir", brain_dir, **HOLDABLE)
        page = visit(server, "/lab#workbench", size=(1300, 900))
        expect(page.get_by_text("WebMCP: registered")).to_be_visible()
        return server, page

    return start


def fill(scope, fields):
    for label, value in fields.items():
        control = scope.get_by_label(label, exact=True)
        if isinstance(value, str):
            control.select_option(label=value)
        else:
            control.fill(str(value))


def test_an_agent_does_it_all_through_native_webmcp(open_bench, small_brain_dir):
    server, page = open_bench(small_brain_dir)
    Workflow(Agent(page), Person(server)).walk()
    expect(panel(page, "Trials")).to_contain_text("You")
    expect(panel(page, "Notebook")).to_contain_text("The agent had written: Faster.")


def test_the_caps_and_a_brain_without_the_escape_circuit(open_bench, tmp_path):
    server, page = open_bench(use_up(tmp_path))
    Workflow(Agent(page), Person(server)).meet_the_limits()
    button(page, "Renew the allowance").click()
    expect(panel(page, "Sliders")).to_contain_text("500 of 500")
    expect(button(page, "Stimulus rate against escape")).to_be_disabled()
    expect(button(page, "Stimulus rate against escape")).to_contain_text("This brain has no LPLC2")


def test_a_person_does_it_all_on_the_page(open_bench, small_brain_dir):
    server, page = open_bench(small_brain_dir)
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
    expect(entries).to_contain_text(["Rejected", "EditedIn my words.", "Accepted", "YouHypothesis"])
    assert entries.last.locator("p").text_content() == HOSTILE
    assert notebook.locator("img, script, a").count() == 0

    button(page, "Export the report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="report-1.zip").click()
    assert {"report-1.md", "report-1-chart-2.svg"} <= set(zipfile.ZipFile(download.value.path()).namelist())
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    button(page, "Clear the results").click()
    button(page, "Clear them").click()
    expect(trials).to_have_count(0)
    expect(sliders.get_by_label("Drive, typed")).to_have_value("5")

    button(page, "Brightness against the readout").click()
    fill(series, {"From (sRGB)": 200, "Steps": 50})
    with Person(server).holding():
        button(page, "Run the sweep").click()
        expect(page.locator(".work")).to_contain_text("1 of 50")
        button(page, "Cancel").click()
        expect(trials).to_contain_text("Cancelled:")
    expect(trials).to_contain_text("1 of 50 kept")
    expect(chart.locator("circle.mean")).to_have_count(1)
