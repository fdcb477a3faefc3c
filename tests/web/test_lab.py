"""The lab's Circuits and Tools tabs, as a person uses them."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.lab.clients import Person
from tests.lab.inquiries import JUMP, LOOMING, Workflow
from tests.web.agent import Agent
from tests.web.looking import button, drawn, field, panel, pixels, tab_to

QUESTION = "Does activating LC4 make the fly feed?"
WIDEST = "all => Math.max(...all.map((one) => one.getBoundingClientRect().right))"


@pytest.fixture
def lab(holdable_lab):
    return holdable_lab


@pytest.fixture
def steps(lab):
    return Workflow(Person(lab), Person(lab))


def test_a_claim_is_made_decided_screened_and_saved_by_keyboard(visit, lab):
    page = visit(lab, "/lab", reduced_motion="reduce")
    trial, claim = page.locator(".panel-trial"), page.locator(".claim")
    tab_to(page, field(page, "What to do")).type("S")
    tab_to(page, field(page, "Target")).type("LC4")
    expect(field(page, "Cells for the target")).to_contain_text("left and")
    tab_to(page, field(page, "Side of the target")).type("L")
    tab_to(page, field(page, "Input rate (Hz)")).type("60")
    tab_to(page, field(page, "Your note, which gets no verdict")).insert_text(QUESTION)
    tab_to(page, button(page, "Design it")).press("Enter")
    expect(claim).to_have_text(re.compile("Silencing left LC4 decreases the rate of DNp01 .* at 60 Hz"))
    expect(claim).to_be_focused()
    tab_to(page, button(page, "Approve and run 48 simulations")).press("Enter")
    expect(page.locator(".outcome")).to_contain_text("Supported")
    expect(claim).to_be_focused()
    assert "feed" not in page.locator(".findings").inner_text()

    tab_to(page, button(page, "Save the evidence")).press("Enter")
    with page.expect_download() as download:
        tab_to(page, panel(page, "Evidence").get_by_role("link").first).press("Enter")
    assert json.loads(download.value.path().read_bytes())["trials"][0]["claim"] == claim.inner_text()
    page.reload()
    expect(panel(page, "Evidence")).to_contain_text(download.value.suggested_filename)

    tab_to(page, button(page, "Which cells matter for this?")).press("Enter")
    expect(claim).to_contain_text("most active types")
    count = int(re.search(r"\d+", claim.inner_text())[0])
    tab_to(page, button(page, f"Approve and run {12 * (count + 1)} simulations")).press("Enter")
    expect(field(page, "Effects of silencing").get_by_role("listitem")).to_have_count(count)
    expect(trial).to_contain_text(f"It took {12 * (count + 1)} simulations")
    tab_to(page, button(page, "Confirm LC4")).press("Enter")
    expect(claim).to_contain_text("Silencing LC4 decreases")
    tab_to(page, field(page, "What should change?")).insert_text("Not now.")
    page.keyboard.press("Enter")
    expect(trial).to_contain_text("You rejected this design. Your note: Not now.")


def test_nothing_typed_is_lost_to_an_agent_an_edit_a_preset_or_a_reload(visit, lab):
    page = visit(lab, "/lab", reduced_motion="reduce")
    typed = {
        "Target": "LC4",
        "By at least": "7",
        "Your note, which gets no verdict": QUESTION,
        "Readout": "MN9",
    }

    def expect_it_all():
        for label, text in (typed | {"Direction": "decrease"}).items():
            expect(field(page, label)).to_have_value(text)

    field(page, "Direction").select_option("decrease")
    for label, text in typed.items():
        field(page, label).fill(text)
    expect(page.locator(".masthead")).to_contain_text("WebMCP: registered")
    agent = Agent(page)
    assert agent.call("find_fly_circuits", query="escape")["ok"]
    assert agent.call("draft_fly_hypothesis", **JUMP)["ok"]
    expect(page.locator(".panel-trial .eyebrow")).to_have_text(
        agent.call("design_stimulation_trial")["trial"]
    )
    expect(field(page, "Readout")).to_be_focused()
    expect_it_all()
    page.reload()
    expect_it_all()

    button(page, "Activate LPLC2, read DNp01").click()
    button(page, "Activate DNp01, read TTMn").click()
    expect(field(page, "Readout")).to_have_value("TTMn")
    field(page, "Input rate (Hz)").fill("900")
    button(page, "Design it").click()
    expect(page.get_by_role("alert")).to_have_text("“Input rate (Hz)” must be a number from 0 to 300.")
    field(page, "Input rate (Hz)").fill("80")
    button(page, "Design it").click()
    expect(page.locator(".claim")).to_contain_text("Activating DNp01 at 80 Hz from 50 to 150 ms")
    expect(page.locator(".panel-trial .cited")).to_contain_text("von Reyn 2014")
    button(page, "Bring back the form as it was").click()
    expect_it_all()

    page.get_by_text("Search for cells and findings").click()
    field(page, "Cells or a behaviour").fill("What makes it walk backward?")
    button(page, "Search").click()
    expect(panel(page, "New experiment")).to_contain_text("Bidaye 2014")
    expect_it_all()


def test_on_a_phone_verdicts_fit_a_comparison_is_in_sight_and_the_open_experiment_stays(visit, lab, steps):
    first, second = (steps.decided(LOOMING, window_ms=60, rate_hz=rate)["trial"] for rate in (100, 200))
    page = visit(lab, f"/lab#{first}", size=(360, 640), reduced_motion="reduce")
    button(page, "How robust is it?").click()
    expect(page.get_by_role("list", name="Robustness")).to_contain_text("Weight scale 0.7")
    verdicts = page.locator(".outcome *, .experiments .chip, .effects span, .panel-trial button")
    assert verdicts.evaluate_all(WIDEST) <= 360 == page.evaluate("document.documentElement.scrollWidth")

    for name in (first, second):
        field(page, f"Compare {name}").check()
    button(page, "Compare the ticked").click()
    comparison = page.get_by_role("dialog", name="Comparison")
    expect(comparison).to_be_in_viewport(ratio=1)
    expect(comparison.get_by_role("listitem")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(comparison).to_be_hidden()

    page.get_by_role("link", name="Tools", exact=True).click()
    button(page, "find_cells").click()
    field(page, "query").fill("DNp01")
    button(page, "Call").click()
    expect(page.locator(".answer")).to_contain_text('"cells": 2')
    page.get_by_role("link", name="Circuits").click()
    expect(page.locator(".panel-trial .eyebrow")).to_have_text(first)
    assert page.url.endswith(f"#{first}")


def test_the_fly_acts_out_a_trial_on_any_cells_beside_its_spikes(visit, lab, steps):
    name = steps.decided(LOOMING, replicates=3, window_ms=100)["trial"]
    replay = lab.get(f"/api/lab/trials/{name}/runs/9").json()
    page = visit(lab, "/lab", webgl=True, size=(940, 700), reduced_motion="reduce")
    raster, arena = panel(page, "Raster"), drawn(page, "arena")
    phases = raster.get_by_label("Phases").get_by_role("button")
    expect(phases).to_have_text(["Stance", "Preparation", "Jump", "Wings", "Airborne", "Recovery"])
    for group in replay["groups"]:
        ticks = raster.get_by_label(re.compile(f"^{re.escape(group['name'])}:")).locator("path")
        assert ticks.get_attribute("d").count("M") == sum(map(len, group["spikes_ms"]))

    def eye_height(phase):
        frames = arena.get_attribute("data-frames")
        phases.get_by_text(phase).first.click()
        expect(arena).not_to_have_attribute("data-frames", frames)
        image = pixels(arena)
        rows, _ = np.nonzero((image[..., 0] > 120) & (image[..., 1] < 30))
        return 1 - rows.mean() / len(image)

    panel(page, "The fly").scroll_into_view_if_needed()
    assert eye_height("Preparation") < eye_height("Airborne") - 0.04
    expect(page.locator(".wiring [data-lit]")).not_to_have_attribute("data-lit", "0")
    button(page, "Baseline").click()
    expect(phases).to_have_text(["Stance"])
