"""Every page fits each width from 320 px up, and works by keyboard."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.server.stage import turns_of
from tests.web.looking import button, field, go_to, panel
from tests.web.usable import faults_of

STUDY = Path(__file__).parents[2] / "docs/results/mushroom"


@pytest.mark.parametrize("path", ["/", "/observatory", "/overlay"])
def test_the_pages_of_a_run(visit, reflex_show, path):
    page = visit(reflex_show, path, size=(320, 640), reduced_motion="reduce")
    expect(page.get_by_text("Brain: synthetic")).to_be_in_viewport()
    assert faults_of(page) == []


def test_the_recording_with_each_selectors_panels(visit, reflex_show, reflex_run):
    page = visit(reflex_show, "/recording", size=(320, 640), reduced_motion="reduce")
    expect(button(page, "Play")).to_be_visible()  # with reduced motion, playback waits for it
    for turn in (turn for turn in turns_of(reflex_run) if turn.number == 1):
        go_to(page, turn.evaluated or turn.answered)
        expect(page.locator(".turn")).to_have_text(f"{turn.observed.attempt} · turn 1")
        assert faults_of(page, (320, 930)) == []
    page.evaluate("scrollTo(0, 2000)")
    expect(page.locator(".next")).to_be_in_viewport()
    for width in (320, 361, 601, 721, 740, 801, 930, 1181, 1440):
        page.set_viewport_size({"width": width, "height": 740})
        assert page.get_by_role("slider", name="Position").bounding_box()["width"] > 220
        assert page.locator(".transport").bounding_box()["height"] < 115, f"Three rows at {width} px"


def test_the_study_and_a_page_whose_subject_is_lacking(visit, theatre):
    server = theatre.serve("--study-dir", STUDY)
    for path, part in (("/study", ".try"), ("/lab", ".welcome"), ("/result", "main"), ("/", "textarea")):
        page = visit(server, path)
        page.locator(part).first.wait_for()
        assert faults_of(page) == [], path


def test_the_lab(visit, holdable_lab):
    page = visit(holdable_lab, "/lab", reduced_motion="reduce")
    button(page, "Activate LPLC2, read DNp01").wait_for()
    page.evaluate("document.querySelectorAll('details').forEach((one) => { one.open = true; })")
    assert faults_of(page) == []
    page = visit(holdable_lab, "/lab#workbench")
    page.locator(".bench-shelf button").first.click()
    field(page, "Steps").fill("3")
    button(page, "Run the series").click()
    expect(panel(page, "Chart")).to_contain_text("exploratory trials")
    assert faults_of(page) == []
    for tab in ("assignments", "tools"):
        page = visit(holdable_lab, f"/lab#{tab}")
        page.locator("main button").first.wait_for()
        assert faults_of(page) == [], tab
