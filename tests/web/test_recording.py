import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.server.stage import MARKUP, SECRET, turns_of
from tests.support.fake import ONCE, OPENCODE
from tests.support.running import wait_until
from tests.web.looking import button, choice_bins, go_to, into_window, panel, pixels, stat


def test_every_panel_shows_the_linked_bin_of_the_linked_turn(visit, served, recorded, small_brain):
    turn = turns_of(recorded)[1]
    bins, cells = choice_bins(recorded, turn)[:25], small_brain.cells
    page = visit(served, "/recording#at=0")
    into_window(page, turn, 1220)
    unplaced, lit = np.bincount(cells.placed[bins[-1].neurons], minlength=2)
    expect(page.locator(".activity")).to_contain_text("250 ms into the choice window")
    expect(page.locator(".activity")).to_contain_text(
        f"{lit:,} lit in this bin, and {unplaced:,} placed by us"
    )
    expect(panel(page, "Choice")).to_contain_text("A few output cells will pick")
    frame = np.asarray(Image.open(recorded / turn.observed.frame).convert("RGB"))
    wait_until(lambda: (pixels(panel(page, "Input frame").locator("canvas")) == frame).all())

    counts = np.zeros((len(bins), len(cells.ids)), int)
    for row, spikes in zip(counts, bins, strict=True):
        row[spikes.neurons] = spikes.counts
    expect(stat(panel(page, "Readout"), "Gate spikes")).to_have_text(
        str(counts[:, cells.roles["gate"]].sum())
    )
    groups = served.get("/api/runs/~attached/anatomy").json()["raster"]
    rows = [neuron for group in groups for neuron in group["neurons"]]
    ticks, first = np.zeros((50, len(rows)), int), 0
    for band, group in zip(panel(page, "Raster").locator("path").all(), groups, strict=True):
        for time, row in re.findall(r"M([\d.]+) (\d+)", band.get_attribute("d")):
            ticks[int(float(time) // 10), first + int(row)] += 1
        first += len(group["neurons"])
    assert (ticks[:25] == counts[:, rows]).all() and not ticks[25:].any()

    busiest, search = int(counts.sum(axis=0).argmax()), page.get_by_role("searchbox")
    search.fill(str(cells.ids[busiest]))
    expect(page.get_by_text("1 found")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".card")).to_contain_text(cells.describe(busiest)["type"])
    spikes = f"{counts[:, busiest].sum()} spikes in 250 ms of the choice window of turn 2"
    expect(page.locator(".card")).to_contain_text(spikes)

    search.fill("lplc2 r")
    matches = page.locator(".finder li button")
    right = cells.select("LPLC2", "R")
    assert len(right) > 1
    expect(matches).to_have_text([f"LPLC2, right {number}" for number in cells.ids[right]])
    matches.last.click()
    expect(page.locator(".card")).to_contain_text(f"LPLC2, rightid {cells.ids[right[-1]]}")
    expect(search).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".card")).to_have_count(0)
    expect(search).to_be_focused()
    search.fill("1")
    expect(matches).to_have_count(100)
    page.locator(".finder ul").evaluate("list => { list.scrollTop = list.scrollHeight }")
    expect(matches).to_have_count(200)


def test_the_transport_works_by_keyboard_and_links_to_any_moment(visit, served, recorded):
    turns = turns_of(recorded)
    page = visit(served, "/recording#at=0")
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 1")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 2")
    page.get_by_role("slider", name="Position").focus()
    go_to(page, turns[1].reserved)
    expect(page.locator(".said")).to_contain_text("The fly types")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".typed")).to_have_text(re.compile("^.{8}$"))
    typed = page.locator(".typed").inner_text()
    button(page, "Copy link").click()
    expect(page).to_have_url(re.compile(rf"#at={turns[1].reserved.seq}\+1000$"))
    link = page.url
    page.goto(link.partition("#")[0] + "#at=9999")
    expect(page.locator(".notice.caution")).to_contain_text("past the end")
    page.goto(link.replace("id=", "id=0"))
    expect(page.locator(".notice")).to_contain_text("made for another run")
    page.goto(link.replace("+", "%2B"))
    expect(page.locator(".typed")).to_have_text(typed)

    page.keyboard.press("j")
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 1")
    expect(page.locator(".said")).to_contain_text("1 of 5 tests pass")  # while paused, with its results
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("slider", name="Position").focus()
    for key in "l" * (len(turns) - 2) + " ":
        page.keyboard.press(key)
    expect(page.locator(".turn")).to_have_text(f"random-1 · turn {turns[-1].number}")
    expect(button(page, "Play")).to_be_visible()  # it stops at the end


def test_it_lists_runs_and_shows_a_gap_where_telemetry_is_missing(visit, theatre, recorded, tmp_path):
    run_dir = shutil.copytree(recorded, tmp_path / "runs" / "né <b>& #1")
    turn = turns_of(run_dir)[0]
    for name in (turn.decided.window.spikes, turn.observed.frame, turn.answered.transcript):
        (run_dir / name).unlink()
    page = visit(
        theatre.serve(FLYORCH_CACHE_DIR=str(tmp_path / "empty")), f"/recording#at={turn.answered.seq}"
    )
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
    expect(page.locator(".masthead")).to_contain_text("synthetic")
    expect(page.locator(".activity")).to_contain_text("lit in this bin")
    button(page, "Save clip").click()
    expect(page.locator(".notice")).to_contain_text("needs WebGL")


def test_the_overlay_is_16_by_9_read_only_and_never_receives_a_secret(visit, served):
    asked, sent = [], []

    def listen(page):
        page.on("requestfinished", asked.append)
        page.on("request", lambda request: sent.append(request.url))

    page = visit(served, "/overlay", size=(900, 700), before=listen)
    expect(page.locator(".overlay")).to_contain_text("synthetic")
    expect(page.get_by_role("log")).to_contain_text(f"{MARKUP} red in [path]/cart.py with [secret]")
    box = page.locator(".overlay").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(16 / 9, abs=0.01)
    assert page.locator("button, input, textarea, select, a").count() == 0
    assert {request.method for request in asked} == {"GET"} and not any(
        "token" in request.url for request in asked
    )
    received = b"".join(request.response().body() for request in asked if "/api/" in request.url)
    assert not any("unmasked" in address for address in sent)
    assert SECRET.encode() not in received and b"/home/ada" not in received


def test_the_overlay_ends_on_the_cause_and_names_no_folder_or_command(visit, theatre, tmp_path):
    said = "See ../../clients/acme, ../lib/x.js and vscode://file/srv/acme/cart.py:3"
    events = [{"type": "text", "part": {"text": said}}, {"type": "step_finish", "part": {"reason": "stop"}}]
    theatre.fake_agent().script(always={"lines": list(map(json.dumps, events))})
    run = ("--run-dir", "clients/acme/shop/runs/live")
    theatre("run", *run, *OPENCODE, *ONCE).expect(4)
    page = visit(theatre.serve(*run), "/overlay", size=(1280, 720))
    expect(page.locator(".ending")).to_have_text(re.compile("No attempt succeeded.$"))
    expect(page.get_by_role("log")).to_contain_text("See [path], ../lib/x.js and [path]/cart.py:3")
    assert not re.search("acme|--run-dir", page.content())


def test_the_overlay_keeps_the_ending_to_itself_while_it_plays_earlier_turns(
    visit, theatre, recorded, tmp_path
):
    run_dir = shutil.copytree(recorded, tmp_path / "run")
    whole = (recorded / "journal.jsonl").read_bytes().splitlines(keepends=True)
    (run_dir / "journal.jsonl").write_bytes(whole[0])
    page = visit(theatre.serve("--run-dir", run_dir), "/overlay")
    expect(page.locator(".status")).to_be_visible()
    with (run_dir / "journal.jsonl").open("ab") as journal:
        journal.writelines(whole[1:])
    expect(page.locator(".credits")).to_contain_text("Replay")
    expect(page.locator(".situation")).to_contain_text("The work began with 4 of 5 tests failing.")
    assert not re.search(
        "(?i)solved|completed|passed every|behind|5/5", page.locator(".overlay").inner_text()
    )
