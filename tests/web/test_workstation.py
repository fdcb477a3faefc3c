import json
import re

from playwright.sync_api import expect

from tests.server.stage import MARKUP, puppet_run, turns_of
from tests.support.model import Shell
from tests.support.running import is_running
from tests.web.looking import button, choice_bins, panel, stat, status
from tests.web.theatre import WITH_PUPPET

ANSWER = "I left you a note."
CHARACTERS = ["F", "e\u0301", " ", "👩‍👩‍👧", "🇵🇹", "<", "b", ">", "!"]
# The page's clock moves only when the test says so, and every tap that starts is noted.
INSTRUMENTS = """{
  window.now = 0;
  performance.now = () => window.now;
  window.taps = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when, offset, length) {
    taps.push({ pitch: this.playbackRate.value, loaded: !!this.buffer });
    start.call(this, when, offset, length);
  };
  const { connect } = AudioNode.prototype;
  AudioNode.prototype.connect = function (target) {
    if (target instanceof AudioDestinationNode) window.speaker = this;
    return connect.call(this, target);
  };
}"""


def instrumented(page):
    page.add_init_script(INSTRUMENTS)


def play(page, prompt):
    page.get_by_label("Prompt").fill(prompt)
    button(page, "Play").click()


def expect_typed(page, at, count):
    page.evaluate("at => { window.now = at }", at)
    page.wait_for_function(
        "text => document.querySelector('.typed').textContent === text", arg="".join(CHARACTERS[:count])
    )


def test_practice_types_one_whole_character_every_120_ms_pauses_and_sends_nothing(visit, served):
    page = visit(served, "/", before=instrumented)
    button(page, "Practice").click()
    expect(page.get_by_text("Practice: nothing is sent")).to_be_visible()
    expect(page.get_by_text("Brain: not running")).to_be_visible()
    asked = []
    page.on("request", lambda request: asked.append(request.method))
    play(page, "".join(CHARACTERS))
    for at, count in [
        (120, 1),
        (240, 2),
        (479, 3),
        (480, 4),
        (600, 5),
        (1080, 9),
    ]:  # one jump is a slow frame
        expect_typed(page, at, count)
    expect(page.get_by_role("log")).to_contain_text("nothing was sent")

    taps = page.evaluate("taps")
    assert len(taps) == len(CHARACTERS) and all(tap["loaded"] for tap in taps)
    assert len({tap["pitch"] for tap in taps}) > 5 and all(0.959 < tap["pitch"] < 1.041 for tap in taps)
    assert "POST" not in asked

    page.evaluate("window.now = 0")
    play(page, "".join(CHARACTERS))
    expect_typed(page, 250, 2)
    button(page, "Pause").click()
    page.evaluate("window.now = 60_000")
    button(page, "Play").click()
    expect_typed(page, 60_110, 3)

    assert page.evaluate("speaker.gain.value") == 1
    button(page, "Sound on").click()
    assert page.evaluate("speaker.gain.value") == 0
    button(page, "Cancel").click()
    page.evaluate("window.now = 120_000")
    expect(page.locator(".stage")).to_have_text("Cancelled")
    expect_typed(page, 120_000, 3)
    page.get_by_label("Prompt").fill("🪰" * 2001)
    expect(button(page, "Play")).to_be_disabled()
    page.get_by_label("Prompt").fill("👩‍👩‍👧" * 2000)
    expect(button(page, "Play")).to_be_enabled()


def test_play_sends_one_prompt_to_the_real_opencode_and_undo_takes_it_back(visit, theatre, model, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "old.txt").write_text("old")
    model.always(Shell("echo made > note.txt; rm old.txt"), ANSWER)
    agent = ("--opencode", "--workspace", "shop", *model.flags("opencode")[2:])
    server = theatre.serve(*agent, "--max-calls", 1)
    page = visit(server, "/")
    page.get_by_label("Prompt").fill("Héllo 🪰")
    button(page, "Play").dblclick()
    expect(page.locator(".stage")).to_have_text("Done · 1 of 1 calls used")
    expect(page.get_by_role("log")).to_contain_text(ANSWER)
    expect(page.locator(".spent")).to_have_text(re.compile(r"tokens [1-9][\d,]*; cost"))
    page.reload()
    expect(page.get_by_role("log")).to_contain_text(ANSWER)
    expect(button(page, "Play")).to_be_disabled()
    assert model.prompts == ["Héllo 🪰"]
    assert (tmp_path / "shop" / "note.txt").read_text() == "made\n"

    changes = panel(page, "Changes")
    expect(changes.get_by_role("listitem")).to_have_text(["added note.txt", "deleted old.txt"])
    expect(changes.get_by_text("old.txt")).to_be_in_viewport()
    (tmp_path / "shop" / "note.txt").write_text("mine")
    button(page, "Undo").click()
    expect(changes).to_contain_text("Nothing was undone, because these have changed since: note.txt.")
    assert not (tmp_path / "shop" / "old.txt").exists()
    button(page, "Undo only the others").click()
    expect(page.locator(".stage")).to_have_text("Undone · 1 of 1 calls used")
    expect(changes).to_have_count(0)
    assert [path.read_text() for path in sorted((tmp_path / "shop").iterdir())] == ["mine", "old"]


def test_cancel_a_reload_and_a_server_that_goes_and_comes_back(visit, theatre, tmp_path):
    (tmp_path / "shop").mkdir()
    theatre.put_on_path()
    log = tmp_path / "received"
    puppet = {"LC_PUPPET_LOG": str(log), "LC_PUPPET_CUE": "never", "LC_PUPPET_SAYS": MARKUP}
    server = theatre.serve(*WITH_PUPPET, "--max-calls", 2, **puppet)
    page = visit(server, "/")
    for leave in (button(page, "Cancel").click, page.reload):
        play(page, "This one is never finished. " * 20)
        expect(page.locator(".typed")).to_contain_text("Th")
        leave()
    expect(page.get_by_label("Prompt")).to_have_value("This one is never finished. " * 20)
    play(page, "Go")
    expect(page.get_by_role("log")).to_contain_text(MARKUP)
    page.reload()
    expect(page.locator(".stage")).to_have_text("Working · 1 of 2 calls used")
    button(page, "Cancel").click()
    expect(page.locator(".stage")).to_contain_text("Cancelled")
    sent = json.loads(log.read_text())
    assert sent["prompt"] == "Go" and not is_running(sent["pid"])

    play(page, "On")
    expect(page.locator(".stage")).to_have_text("Working · 2 of 2 calls used")
    theatre.kill(server.process)
    expect(page.locator(".stage")).to_contain_text("Disconnected")
    expect(status(page)).to_contain_text("The server has stopped")
    button(page, "Cancel").click()
    expect(page.get_by_role("log")).to_contain_text("cannot be reached")
    expect(page.get_by_text("Every call is spent")).to_be_visible()
    theatre.serve_again(server, *WITH_PUPPET, "--max-calls", 3)
    expect(page.get_by_role("log")).to_contain_text("The server stopped during this call")
    expect(page.locator(".stage")).to_have_text("Failed · 2 of 3 calls used")
    expect(button(page, "Play")).to_be_enabled()
    expect(page.get_by_text(re.compile("Every call is spent|cannot be reached|has stopped"))).to_have_count(0)


def test_the_fly_follows_a_run_at_its_own_pace_and_can_jump_ahead(visit, theatre, small_brain_dir, tmp_path):
    theatre.put_on_path()
    page = visit(theatre.serve("--run-dir", "run"), "/", before=instrumented)
    expect(page.get_by_text("Waiting for the run")).to_be_visible()
    button(page, "Pause").click()
    theatre(*puppet_run("run", small_brain_dir, "frozen,adaptive")).expect(0)
    turns = turns_of(tmp_path / "run")
    hud = panel(page, "Brain")
    expect(page.get_by_text(f"{len(turns) - 1} turn")).to_be_visible()  # the run did not wait for the page
    expect(hud).to_contain_text("Paused")

    button(page, "Play").click()
    page.wait_for_function("() => (window.now += 50) && document.querySelector('.typing')?.textContent")
    expect(hud).to_contain_text("Waiting")
    last = choice_bins(tmp_path / "run", turns[0])[-1]
    expect(stat(hud, "active per bin")).to_have_text(f"{len(last.neurons):,}")
    expect(stat(hud, "simulated spikes/s")).to_have_text(f"{last.total_spikes * 100:,}")
    expect(hud.get_by_role("figure", name="96 neurons")).to_be_visible()

    button(page, "Jump to the end").click()
    expect(page.locator(".turn")).to_have_text(f"adaptive-1 · turn {turns[-1].number}")
    expect(page.get_by_text("behind")).to_have_count(0)
