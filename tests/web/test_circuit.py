"""A run by reflex on a brain with no positions, played with no brain: the circuit, the body and clips."""

import re

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from flyneural.active_circuit import ActiveCircuit
from tests.server.stage import turns_of
from tests.support.running import wait_until
from tests.web.looking import (
    NAMELESS_RENDERER,
    button,
    choice_bins,
    drawn,
    go_to,
    into_window,
    lit_pixels,
    panel,
    pixels,
    stat,
)

LEAD, BIN = 1540, 70  # of a reflex's window on the page, in milliseconds


@pytest.fixture(scope="module")
def turns(reflex_run):
    found = turns_of(reflex_run)
    assert [turn.decided.reason for turn in found[:2]] == ["chase_reflex", "escape_reflex"]
    return found


def at_bin(page, turn, number):
    into_window(page, turn, LEAD + number * BIN + 10)
    expect(page.locator(".activity")).to_contain_text(f"{10 * number + 10} ms into")


def test_the_panels_follow_each_turns_selector(visit, reflex_show, reflex_run, turns):
    page = visit(reflex_show, "/recording#at=0", size=(1200, 800))
    turn, canvas = turns[1], panel(page, "Circuit").locator("canvas")
    circuit = ActiveCircuit.decode((reflex_run / turn.decided.circuit).read_bytes())
    names = [node.name for node in circuit.nodes]

    def flashes():
        return int((pixels(canvas, "RGBA").min(axis=2) > 238).sum())

    at_bin(page, turns[0], 30)
    expect(page.locator(".gesture")).to_contain_text("trigger a left turn (DNa02)")
    pathways = reflex_show.get("/api/runs/~attached/anatomy").json()["pathways"]
    assert [(one["sight"], one["side"]) for one in pathways] == [("target", 1), ("looming", 0), ("path", 0)]
    go_to(page, turn.observed)
    situation = (
        "The last Fix broke 1 test, leaving 5 of 5 tests failing. "
        "By our mapping, the fly senses a looming threat and a target."
    )
    expect(page.locator(".situation")).to_have_text(situation)
    expect(panel(page, "Circuit").get_by_role("listitem")).to_contain_text(
        [f"{names[link.target]}, by {link.synapses:,} synapse" for link in circuit.links]
    )
    wait_until(lambda: pixels(canvas).any() and flashes() == 0)
    at_bin(page, turn, 30)
    wait_until(lambda: flashes() > 100)
    expect(page.locator(".gesture")).to_contain_text("trigger a startle (DNp01)")
    giant_fibre = circuit.nodes[names.index("DNp01")].cells
    spikes = sum(
        one.counts[np.isin(one.neurons, giant_fibre)].sum() for one in choice_bins(reflex_run, turn)[:31]
    )
    share = 2 * spikes / len(giant_fibre) / pathways[1]["ceiling_hz"]
    expect(stat(panel(page, "Reflexes"), "DNp01")).to_have_text(f"{share:.0%}")
    chase, escape, _ = turn.decided.reflexes
    expect(panel(page, "Senses").locator(".sense.fix")).to_contain_text(f"{chase.stimulus_hz:g} Hz")
    expect(panel(page, "Raster").get_by_role("listitem")).to_contain_text(names[:6])
    expect(panel(page, "Nervous system")).to_contain_text("Schematic")
    expect(panel(page, "Nervous system")).to_contain_text("by side, class and connection")
    page.emulate_media(reduced_motion="reduce")
    at_bin(page, turn, 31)
    wait_until(lambda: flashes() == 0)
    go_to(page, turn.decided)
    won = f"escape reflex won, at {escape.share:.0%} of its top rate, against {chase.share:.0%} for chase"
    expect(page.locator(".said")).to_contain_text(won)
    go_to(page, turn.evaluated)
    expect(page.locator(".said")).to_contain_text("0 of 5 tests pass")
    expect(page.locator(".situation")).to_have_text(situation)

    weighing, seeing, drawing = (
        next(one for one in turns if name in one.observed.attempt)
        for name in ("mushroom", "frozen", "random")
    )
    into_window(page, weighing, 15 * 110)
    expect(page.locator(".said")).to_contain_text("Weighing the instructions")
    first = weighing.decided.candidates[0]
    expect(panel(page, "Values").locator(".meter")).to_contain_text(
        [f"{first.value:.2f}{first.approach_spikes} spikes to approach", "not weighed yet", "not weighed yet"]
    )
    codes = ActiveCircuit.decode((reflex_run / weighing.decided.circuit).read_bytes()).nodes[:3]
    expect(panel(page, "Kenyon codes")).to_contain_text(", ".join(str(len(code.cells)) for code in codes))
    expect(panel(page, "Circuit")).to_contain_text("Fix's code excites Approach")
    expect(panel(page, "Synapses")).to_contain_text("No lesson yet")
    taught = weighing.fed_back
    go_to(page, taught, 10_000)
    expect(panel(page, "Dopamine")).to_contain_text(f"{abs(taught.window.lesson):.2f} too")
    expect(stat(panel(page, "Dopamine"), "reward spikes")).not_to_have_text("0")
    assert sum(down + up for down, up, _ in taught.synapses) == taught.window.changed_edges > 0
    expect(page.locator(".compartment")).to_contain_text(
        [f"{down + up:,} of {every:,}" for down, up, every in taught.synapses]
    )

    go_to(page, seeing.observed)
    expect(page.locator(".situation")).to_contain_text("The fly is shown that as a picture")
    expect(panel(page, "Raster").get_by_role("listitem").first).to_have_text("eye")
    expect(panel(page, "Circuit")).to_contain_text("frozen stimulates no cells")
    go_to(page, drawing.observed)
    expect(page.locator(".situation")).to_contain_text("senses nothing, as the selector is random")
    expect(panel(page, "Task state").locator(".meter")).to_have_text(
        ["Tests that pass1 of 5", "Calls left3 of 3", "Last instructionnone yet"]
    )
    fetched = page.evaluate("performance.getEntries().map(({ name }) => name)")
    assert not any(address.endswith("/null") for address in fetched)


@pytest.fixture(scope="module")
def scene(visit_for_module, reflex_show):
    """Shaders take long to compile in software, so one page does for everything in 3D."""
    page = visit_for_module(
        reflex_show,
        "/recording#at=0",
        webgl=True,
        size=(420, 760),
        reduced_motion="reduce",
    )
    drawn(page, "desk").wait_for()
    return page


def look(page):
    """The height of the fly's eye, and the areas of the looming shape's dark and of a struck key's glow."""
    red, green, blue = pixels(drawn(page, "desk")).transpose(2, 0, 1)
    rows, _ = np.nonzero((red > 150) & (green < 50) & (blue < 60))
    assert len(rows) > 30
    dark, glow = red + green + blue < 3, (green > red + 40) & (blue > 190)
    return 1 - rows.mean() / len(red), dark[: len(red) // 2].sum(), glow[len(red) * 3 // 5 :].sum()


def test_the_fly_holds_still_if_asked_and_otherwise_startles_and_types(scene, turns):
    eye, dark, glow = look(scene)
    assert dark < 100 and glow < 10
    at_bin(scene, turns[1], 30)
    wait_until(lambda: look(scene)[1] > 1000)
    assert look(scene)[0] == pytest.approx(eye, abs=0.002)

    scene.emulate_media(reduced_motion="no-preference")
    at_bin(scene, turns[1], 31)
    wait_until(lambda: look(scene)[0] > eye + 0.08)
    go_to(scene, turns[2].reserved, 480)  # the space after Fix
    wait_until(lambda: look(scene)[2] > 15)
    assert look(scene)[0] == pytest.approx(eye, abs=0.04)


def test_the_schematic_lights_up_and_a_click_on_it_names_a_neuron(scene, turns, small_brain):
    scene.emulate_media(reduced_motion="reduce")
    at_bin(scene, turns[1], 30)
    panel(scene, "Nervous system").evaluate("panel => panel.scrollIntoView({ block: 'center' })")
    wait_until(lambda: lit_pixels(scene) > 0)
    image = pixels(drawn(scene, "cloud"))
    y, x = divmod(int((image[..., 0] - image[..., 2]).argmax()), image.shape[1])
    drawn(scene, "cloud").click(position={"x": x, "y": y}, force=True)
    number = scene.locator(".card .muted").inner_text().split()[1]
    neuron = small_brain.cells.describe(int(small_brain.cells.ids.searchsorted(int(number))))
    expect(scene.locator(".card strong")).to_have_text(neuron["type"])


def test_a_graphics_card_gets_the_whole_model_in_the_same_place(visit, reflex_show, scene, turns):
    scene.emulate_media(reduced_motion="reduce")
    drawn(scene, "desk").evaluate("desk => desk.scrollIntoView()")
    go_to(scene, turns[0].evaluated)
    wait_until(lambda: look(scene)[2] < 10)
    options = {"webgl": True, "size": (420, 400), "reduced_motion": "reduce"}
    page = visit(
        reflex_show, "/recording", before=lambda page: page.add_init_script(NAMELESS_RENDERER), **options
    )
    assert look(page)[0] == pytest.approx(look(scene)[0], abs=0.01)
    models = "performance.getEntries().flatMap(({ name }) => name.match(/fly[^/]*glb$/) ?? [])"
    assert (page.evaluate(models), scene.evaluate(models)) == (["fly.glb"], ["fly-light.glb"])


def test_a_double_click_saves_an_upright_clip_of_as_many_frames_as_were_drawn(scene, turns):
    go_to(scene, turns[0].evaluated)
    expect(scene.locator(".turn")).to_contain_text("turn 1")
    button(scene, "Save clip").dblclick(force=True)
    expect(scene.locator(".transport .notice")).to_have_text(re.compile("Drawing the clip: [1-9]"))
    with scene.expect_download() as saved:
        button(scene, "Stop and save").dispatch_event("click")
    assert saved.value.suggested_filename == "flyorch-reflex-1-turn-1.mp4"
    with av.open(saved.value.path()) as clip:
        frames = list(clip.decode(video=0))
        assert clip.streams.audio[0].duration and (frames[0].width, frames[0].height) == (720, 1280)
        assert [frame.time for frame in frames] == pytest.approx(np.arange(len(frames)) / 30, abs=1e-4)
    assert len(frames) > 5
