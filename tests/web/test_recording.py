import base64
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import flyorch
from tests.server.stage import MARKUP, SECRET, turns_of
from tests.support.running import wait_until
from tests.web.looking import button, choice_bins, drawn, panel, pixels, stat

# The browser's own decoders are the judges of whether a saved clip plays.
INSPECT_CLIP = """async (encoded) => {
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const video = document.createElement("video");
  video.src = URL.createObjectURL(new Blob([bytes]));
  await new Promise((resolve, reject) => Object.assign(video, { onloadeddata: resolve, onerror: reject }));
  const audio = await new OfflineAudioContext(1, 1, 44100).decodeAudioData(bytes.slice().buffer);
  const peak = audio.getChannelData(0).reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  return { width: video.videoWidth, height: video.videoHeight, peak };
}"""


def test_every_panel_shows_the_linked_bin_of_the_linked_turn(visit, served, recorded, small_brain):
    turn = turns_of(recorded)[1]
    bins, cells = choice_bins(recorded, turn)[:25], small_brain.cells
    page = visit(served, f"/recording#at={turn.observed.seq}+1220")
    unplaced, lit = np.bincount(cells.placed[bins[-1].neurons], minlength=2)
    expect(page.locator(".activity")).to_contain_text("250 ms into the choice window")
    expect(page.locator(".activity")).to_contain_text(f"{lit:,} lit in this bin, and {unplaced:,} unplaced")
    expect(panel(page, "Choice")).to_contain_text("The brain is looking")
    frame = np.asarray(Image.open(recorded / turn.observed.frame).convert("RGB"))
    wait_until(lambda: (pixels(panel(page, "Input frame").locator("canvas")) == frame).all())

    counts = np.zeros((len(bins), len(cells.ids)), int)
    for row, spikes in zip(counts, bins, strict=True):
        row[spikes.neurons] = spikes.counts
    expect(stat(panel(page, "Readout"), "Gate spikes")).to_have_text(
        str(counts[:, cells.roles["gate"]].sum())
    )
    rows = [
        n for group in served.get("/api/runs/~attached/anatomy").json()["raster"] for n in group["neurons"]
    ]
    opacity = pixels(panel(page, "Raster").locator("canvas"), "RGBA")[..., 3]
    ticks = opacity[2::4, 3::8] == 255
    assert (ticks[:, :25] == (counts[:, rows].T > 0)).all() and not ticks[:, 25:].any()

    busiest = int(counts.sum(axis=0).argmax())
    page.get_by_role("searchbox").fill(str(cells.ids[busiest]))
    expect(page.get_by_text("1 found")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".neuron")).to_contain_text(cells.describe(busiest)["type"])
    expect(page.locator(".neuron")).to_contain_text(f"{counts[:, busiest].sum()} spikes in 250 ms")


def test_the_transport_works_by_keyboard_and_links_to_any_moment(visit, served, recorded):
    turns = turns_of(recorded)
    page = visit(served, "/recording#at=0")
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 1")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 2")
    page.get_by_role("slider", name="Position").focus()
    for _ in range(9):
        page.keyboard.press("ArrowRight")  # 4.5 s on, which is 1 s into the typing
    expect(page.locator(".typed")).to_have_text(re.compile("^.{8}$"))
    typed = page.locator(".typed").inner_text()
    button(page, "Copy link").click()
    expect(page).to_have_url(re.compile(rf"#at={turns[1].reserved.seq}\+1000$"))
    expect(visit(served, page.url.removeprefix(served.address)).locator(".typed")).to_have_text(typed)

    page.keyboard.press("j")
    expect(page.locator(".activity")).to_contain_text("10 ms")
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("slider", name="Position").focus()
    for key in "l" * (len(turns) - 3) + "k":
        page.keyboard.press(key)
    expect(page.locator(".turn")).to_have_text(f"random-1 · turn {turns[-1].number}")
    expect(button(page, "Play")).to_be_visible()  # it stops at the end


def test_it_lists_runs_and_shows_a_gap_where_telemetry_is_missing(visit, serve, recorded, tmp_path):
    run_dir = shutil.copytree(recorded, tmp_path / "runs" / "né <b>& #1")
    turn = turns_of(run_dir)[0]
    for name in (turn.decided.window.spikes, turn.observed.frame, turn.answered.transcript):
        (run_dir / name).unlink()
    page = visit(serve(), f"/recording#at={turn.answered.seq}")
    expect(page.get_by_label("Recording").locator("option")).to_have_text(["né <b>& #1", "Bundled recording"])
    for title, gap in [
        ("Raster", "no spike file"),
        ("Input frame", "no frame"),
        ("Prompt and agent", "no transcript"),
    ]:
        expect(panel(page, title)).to_contain_text(gap)
    expect(page.locator(".activity")).to_contain_text("no spike file")
    expect(panel(page, "Choice")).to_contain_text(turn.decided.instruction.label)
    page.get_by_label("Recording").select_option(label="Bundled recording")
    expect(page.locator(".masthead")).to_contain_text("not a language model")


def test_with_no_runs_and_no_brain_it_plays_the_bundled_recording(visit, serve, tmp_path):
    page = visit(serve(FLYORCH_CACHE_DIR=tmp_path / "empty"), "/recording")
    expect(page.locator(".masthead")).to_contain_text("synthetic")
    expect(page.locator(".typed.typing")).to_be_visible()
    expect(page.locator(".activity")).to_contain_text("lit in this bin")
    button(page, "Save clip").click()
    expect(page.locator(".notice")).to_contain_text("needs WebGL")


def test_a_clip_is_a_video_with_the_key_sounds(visit, served, recorded):
    page = visit(served, f"/recording#at={turns_of(recorded)[0].reserved.seq}", webgl=True, size=(600, 700))
    drawn(page, "desk").wait_for()
    page.get_by_label("Speed").select_option("2")
    with page.expect_download() as saved:
        button(page, "Save clip").click()
    assert saved.value.suggested_filename.startswith("flyorch-adaptive-1-turn-1.")
    encoded = base64.b64encode(saved.value.path().read_bytes()).decode()
    page.goto("about:blank")
    clip = page.evaluate(INSPECT_CLIP, encoded)
    assert (clip["width"], clip["height"]) == (1280, 720) and clip["peak"] > 0.1


def test_the_overlay_is_16_by_9_read_only_and_never_receives_a_secret(visit, served):
    asked = []
    page = visit(
        served, "/overlay", size=(900, 700), before=lambda page: page.on("requestfinished", asked.append)
    )
    expect(page.locator(".overlay")).to_contain_text("synthetic")
    expect(page.get_by_role("log")).to_contain_text(f"{MARKUP} red in [path]/cart.py with [secret]")
    box = page.locator(".overlay").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(16 / 9, abs=0.01)
    assert page.locator("button, input, textarea, select, a").count() == 0
    assert {request.method for request in asked} == {"GET"} and not any(
        "token" in request.url for request in asked
    )
    received = b"".join(request.response().body() for request in asked if "/api/" in request.url)
    assert SECRET.encode() not in received and b"/home/ada" not in received


@pytest.mark.parametrize("path", ["/", "/observatory", "/recording", "/overlay"])
def test_nothing_spills_sideways_on_a_phone(visit, served, path):
    page = visit(served, path, size=(360, 740))
    expect(page.get_by_text("Brain: synthetic")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_with_reduced_motion_nothing_moves_until_asked(visit, served):
    page = visit(served, "/recording", webgl=True, reduced_motion="reduce", size=(600, 700))
    desk = drawn(page, "desk")
    expect(page.locator(".activity")).to_contain_text("10 ms into")
    before = pixels(desk)
    frames = int(desk.get_attribute("data-frames"))
    for height in (720, 700):  # each new size draws it afresh, some time later
        page.set_viewport_size({"width": 600 + height - 700, "height": height})
        wait_until(lambda seen=frames: int(desk.get_attribute("data-frames")) > seen)
        frames = int(desk.get_attribute("data-frames"))
    wait_until(lambda: np.array_equal(pixels(desk), before))
    expect(button(page, "Play")).to_be_visible()


def test_a_reflex_turn_shows_its_senses_and_the_race_of_its_outputs(visit, serve, small_brain_dir, tmp_path):
    flyorch.Run(
        conditions=["reflex"], repeats=1, data_dir=small_brain_dir, run_dir=tmp_path / "run"
    ).execute()
    (turn,) = turns_of(tmp_path / "run")
    chase, escape, _ = turn.decided.reflexes
    page = visit(serve("--run-dir", "run"), "/observatory")
    expect(panel(page, "Senses")).to_contain_text("our mapping")
    expect(panel(page, "Senses").locator(".sense.fix")).to_contain_text(f"{chase.stimulus_hz:g} Hz")
    expect(stat(panel(page, "Reflexes"), "DNa02 L")).to_have_text(f"{round(chase.output_hz, 1):g} Hz")
    expect(stat(panel(page, "Reflexes"), "DNp01")).to_have_text(f"{round(escape.output_hz, 1):g} Hz")
    heights = {
        name: panel(page, "Reflexes").locator(f".trace.{name}").evaluate("path => path.getBBox().height")
        for name in ("fix", "investigate")
    }
    assert heights["fix"] > heights["investigate"]
