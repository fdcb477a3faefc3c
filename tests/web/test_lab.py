"""The lab's page, used by a person with no agent."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.lab.clients import Person
from tests.lab.inquiries import Workflow, ok
from tests.server.stage import MARKUP, serving
from tests.web.looking import button, drawn, panel, pixels


@pytest.fixture(scope="module")
def lab(tmp_path_factory, small_brain_dir):
    with serving(tmp_path_factory.mktemp("lab"), "--lab", "--data-dir", small_brain_dir) as server:
        yield server


def open_step(page, title):
    panel(page, "Experiment").locator("summary").get_by_text(title, exact=True).click()


def run_trial(server, **hypothesis):
    person = Person(server)

    def change(name, **arguments):
        state = person.view("circuit")
        result = person.call(name, lab_id=state["lab_id"], expected_revision=state["revision"], **arguments)
        assert result["ok"], result
        return result

    change("find_fly_circuits", query=hypothesis["target"])
    expected = {"perturbation": "activate", "primary_metric": "response_probability", "direction": "increase"}
    written = {"claim": "It moves.", "falsification": "It does not.", "limitations": ["Synthetic."]}
    change("draft_fly_hypothesis", minimum_effect=0.3, **expected, **written, **hypothesis)
    approved = change("design_stimulation_trial", replicates=3)["protocol_sha256"]
    change("approve_trial", protocol_sha256=approved)
    trial = change("run_fly_simulation", operation_id=approved, protocol_sha256=approved)["trial"]
    return server.get(f"/api/lab/trials/{trial}/runs/2").json()


def test_a_person_runs_an_experiment_alone_through_a_reload_and_a_restart(visit, serve, small_brain_dir):
    flags = ("--lab", "--data-dir", small_brain_dir)
    server = serve(*flags)
    page = visit(server, "/observatory", size=(1280, 900), reduced_motion="reduce")
    page.get_by_role("link", name="Lab", exact=True).click()
    page.get_by_label("What do you want to know").fill(f"How does the fly escape? {MARKUP}")
    button(page, "Find circuits").click()
    candidates = panel(page, "Candidate circuits")
    expect(candidates.locator("summary").first).to_contain_text("Rank 1Giant Fiber escape")
    expect(candidates.locator("li.rejected")).to_have_count(3)
    expect(candidates.locator(".path").filter(has_text="TTMn").first).to_be_visible()
    expect(candidates).to_contain_text("Synthetic")
    assert "connectome_inferred" not in page.content()

    suggestions = page.get_by_label("Suggestions").get_by_role("button")
    suggestions.filter(has_text="Silence DNp01").click()
    expect(page.get_by_label("Direction")).to_have_value("decrease")
    suggestions.filter(has_text="Activate DNp01").click()
    page.get_by_label("Your note").fill(MARKUP)
    page.get_by_label("Smallest effect").fill("30")
    button(page, "Save hypothesis").click()
    expect(page.get_by_role("alert")).to_contain_text("Allowed: above 0 to 1")
    page.get_by_label("Smallest effect").fill("0.3")
    button(page, "Save hypothesis").click()
    button(page, "Design trial").click()
    page.get_by_label("Note for your agent").fill(MARKUP)
    button(page, "Reject").click()
    expect(page.get_by_text(f"You rejected this design. Your note: {MARKUP}")).to_be_visible()
    page.get_by_label("Runs per arm").fill("6")
    button(page, "Design trial").click()
    expect(button(page, "Approve 18 runs")).to_be_visible()

    page.reload()
    expect(page.locator(".claim")).to_contain_text(
        "Activating DNp01 at 50 Hz increases the response probability"
    )
    expect(page.locator(".note")).to_contain_text(MARKUP)
    shown, rule = page.locator(".hash code").inner_text(), page.locator(".rule li").all_inner_texts()
    button(page, "Approve 18 runs").click()
    expect(button(page, "Run the trial")).to_be_visible()
    server.process.kill()
    expect(page.locator(".masthead")).to_contain_text("Disconnected")
    button(page, "Run the trial").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    server = serve(*flags, "--port", server.base_url.port)
    expect(page.locator(".masthead")).not_to_contain_text("Disconnected")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Run the trial").click()
    button(page, "Analyse the spikes").click()

    expect(panel(page, "Results")).to_contain_text("Supported")
    trial = Person(server).view("circuit")["trial"]
    assert trial["approval"]["protocol_sha256"] == shown and trial["protocol"]["rule"] == rule
    for metric in trial["analysis"]["metrics"]:
        card = panel(page, "Results").get_by_label(metric["title"])
        expect(card).to_contain_text(f"{metric['formula']}Unit: {metric['unit']}. Window: 50 to 250 ms.")
    expect(panel(page, "Results").get_by_label("Latency").locator(".baseline")).to_contain_text("null")
    latencies = panel(page, "Runs").locator("td:nth-child(5)").all_inner_texts()
    assert latencies == [
        "\N{EN DASH}" if run["response"] == "none" else f"{run['values']['latency']:g}"
        for run in trial["runs"]
    ]

    page.get_by_label("Budget for a follow-up").fill("18")
    button(page, "Set budget").click()
    expect(page.get_by_text("now 18 runs")).to_be_visible()
    button(page, "Compare trials").click()
    expect(panel(page, "Comparison")).to_contain_text("of 18 runs")
    button(page, "Design the follow-up").click()
    expect(button(page, "Approve 18 runs")).to_be_visible()
    expect(panel(page, "Runs")).to_have_count(0)
    open_step(page, "Evidence")
    button(page, "Save the whole inquiry").click()
    expect(page.locator(".bundles a")).to_have_count(1)
    expect(page.locator(".workflow > li").last).not_to_have_class("done")

    page.get_by_role("link", name="trial-2").click()
    page.reload()
    expect(panel(page, "Results")).to_contain_text("Supported")
    button(page, "Save this experiment").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="evidence-experiment").click()
    bundle = json.loads(download.value.path().read_bytes())
    assert [saved["protocol_sha256"] for saved in bundle["trials"]] == [shown]
    assert set(panel(page, "Who did what").locator(".who").all_inner_texts()) == {"You"}
    assert page.title() == "Lab · flyorch" and page.locator("main img, main script").count() == 0
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_question_on_any_cell_is_answered_screened_and_compared_by_keyboard(visit, lab):
    page = visit(lab, "/lab", size=(1280, 900), reduced_motion="reduce")

    def press(name, key="Enter"):
        control = button(page, name) if isinstance(name, str) else name
        expect(control).to_be_enabled()
        control.press(key)

    def tab_to(name):
        """From the step that has just opened, which must have taken the focus."""
        expect(button(page, name)).to_be_enabled()
        expect(page.locator(".workflow > li > [open] > summary")).to_be_focused()
        for _ in range(12):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == name:
                return page.keyboard.press("Enter")
        raise AssertionError(f"the keyboard does not reach {name}")

    def ask(question, how="Find circuits"):
        page.get_by_label("What do you want to know").fill(question)
        press(how)

    def decide(runs, run="Run the trial"):
        tab_to(f"Approve {runs} runs")
        tab_to(run)

    ask("What if I overexpress LC4?")
    expect(
        panel(page, "Experiment").get_by_text("The lab cannot test this as it was asked").first
    ).to_be_visible()
    ask("What happens if I silence LC4?", "Leave it for your agent")
    expect(page.get_by_text("Saved. An agent will see this question")).to_be_visible()
    press("Find circuits")
    expect(page.get_by_label("What to do")).to_have_value("silence")
    expect(page.get_by_label("Target", exact=True)).to_have_value("LC4")
    expect(page.get_by_label("Cells for the target")).to_contain_text("126 cells")
    page.get_by_label("Readout", exact=True).fill("giant fibre")
    press("DNp01")
    expect(page.get_by_label("Cells for the readout")).to_contain_text("1 left and 1 right")
    press("Save hypothesis")
    tab_to("Design trial")
    decide(48)
    expect(button(page, "Analyse the spikes")).to_be_visible()

    search = Workflow(Person(lab), Person(lab))
    ok(search.do("find_fly_circuits", query="sugar"))
    expect(button(page, "Analyse the spikes")).to_have_count(0)
    press(panel(page, "Experiments").get_by_role("link", name="trial-1"))
    tab_to("Analyse the spikes")
    expect(panel(page, "Results")).to_contain_text(
        re.compile("Silencing LC4 .* DNp01.*No citation.*Supported")
    )
    expect(panel(page, "Raster").get_by_label("DNp01:")).to_be_visible()

    press("Which cells matter for this?")
    decide(252, "Run the screen")
    press("Confirm LPLC2")
    decide(48)
    tab_to("Analyse the spikes")
    expect(panel(page, "Results")).to_contain_text(re.compile("Silencing LPLC2 .*Supported"))
    for name in ("trial-2", "trial-1"):
        press(page.get_by_label(f"Compare {name}"), "Space")
    press("Compare the ticked")
    expect(panel(page, "Comparison")).to_contain_text("trial-2 has the largest effect")
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.goto(f"{lab.address}/lab#trial-99")
    expect(page.locator(".notice")).to_contain_text("no such experiment")


def test_the_fly_acts_out_the_selected_run_beside_its_spikes(visit, lab):
    replay = run_trial(lab, circuit="giant_fiber_escape", finding="gf_activation", target="DNp01")
    page = visit(lab, "/lab", webgl=True, size=(940, 700), reduced_motion="reduce")
    raster, arena = panel(page, "Raster"), drawn(page, "arena")
    phases = raster.get_by_label("Phases").get_by_role("button")
    expect(phases).to_have_text(["Stance", "Preparation", "Jump", "Wings", "Airborne", "Recovery", "Stance"])
    expect(raster).to_contain_text(replay["label"])
    for group in replay["groups"]:
        ticks = raster.get_by_label(f"{group['name']}:").locator("path").get_attribute("d")
        assert ticks.count("M") == sum(len(cell["spikes_ms"]) for cell in group["cells"])

    def eye_height(phase):
        frames = arena.get_attribute("data-frames")
        phases.get_by_text(phase).first.click()
        expect(arena).not_to_have_attribute("data-frames", frames)
        image = pixels(arena)
        rows, _ = np.nonzero((image[..., 0] > 120) & (image[..., 1] < 30))
        return 1 - rows.mean() / len(image)

    stance, crouched = eye_height("Stance"), eye_height("Preparation")
    expect(page.locator(".wiring [data-lit]")).not_to_have_attribute("data-lit", "0")
    assert crouched < stance < eye_height("Airborne") - 0.04
    button(page, "Sham").click()
    expect(phases).to_have_text(["Stance"])

    run_trial(lab, circuit="mdn_backward_walking", finding="mdn_activation", target="MDN")
    phases.get_by_text("Walking backward").click()
    expect(panel(page, "The fly")).to_contain_text("spiked after MDN")


def test_the_tools_panel_calls_a_tool_from_its_schema(visit, lab):
    page = visit(lab, "/lab#tools")
    button(page, "find_fly_circuits").click()
    button(page, "Call").click()
    expect(page.locator(".answer")).to_contain_text('"field": "query"')
    for query, circuit in (("escape", "giant_fiber_escape"), ("moonwalk", "mdn_backward_walking")):
        page.get_by_label("query").fill(query)
        button(page, "Call").click()
        expect(page.locator(".answer")).to_contain_text(f'"circuit": "{circuit}"')
        expect(panel(page, "Who did what").get_by_role("listitem").first).to_contain_text(circuit)
