import re

from playwright.sync_api import expect

from tests.server.stage import SAID_PLAINLY, puppet_run, started, turns_of
from tests.support.running import wait_until
from tests.web.looking import button, drawn, lit_pixels, panel, pixels, stat


def test_live_from_before_the_run_through_a_dropped_connection_to_its_end(
    visit, serve, small_brain_dir, tmp_path
):
    server = serve("--run-dir", "run")
    page = visit(server, "/observatory", webgl=True)
    changes = []
    page.on("request", lambda request: request.method == "GET" or changes.append(request.url))
    expect(page.get_by_text("This run has not started")).to_be_visible()

    cue, activity = tmp_path / "cue", page.locator(".activity")
    with started(
        *puppet_run("run", small_brain_dir, "frozen"), cwd=tmp_path, puppet=True, PUPPET_CUE=cue
    ) as run:
        expect(page.get_by_role("log")).to_contain_text("Working on it.")  # while the agent is still at work
        expect(page.locator(".status")).to_have_text("Live")
        expect(activity).to_contain_text(re.compile(r"500 ms into the choice window · \d+ (s|min) old"))
        wait_until(lambda: lit_pixels(page) > 0)

        page.evaluate("new Promise((done) => setTimeout(done, 2000))")  # the playhead reaches the live edge
        server.process.kill()
        expect(activity).to_have_text("Cleared: the connection dropped.")
        wait_until(lambda: lit_pixels(page) == 0)
        button(page, "Pause").click()
        cue.touch()
        run.communicate()

    serve("--run-dir", "run", "--port", server.base_url.port)
    expect(page.locator(".status")).to_have_text("Run completed")
    expect(page.get_by_role("log")).to_contain_text("Finished.")
    assert page.get_by_role("log").inner_text().count("Working on it.") == 1
    button(page, "Jump to the end").click()
    expect(activity).to_have_text("No job is running.")
    wait_until(lambda: lit_pixels(page) == 0)
    expect(panel(page, "Attempts").locator("abbr")).to_have_count(len(turns_of(tmp_path / "run")))
    assert changes == []


def test_a_finished_run_shows_its_last_turn_with_the_agents_text_as_text(visit, served, recorded):
    page = visit(served, "/observatory")
    last = turns_of(recorded)[-1]
    expect(page.locator(".turn")).to_have_text(f"random-1 · turn {last.number}")
    expect(page.locator(".masthead")).to_contain_text("synthetic")
    expect(page.locator(".masthead")).to_contain_text("model puppet/show")
    expect(page.get_by_role("log")).to_contain_text(SAID_PLAINLY)
    expect(panel(page, "Raster")).to_contain_text("No brain made this choice")
    expect(panel(page, "Diff").locator(".added")).to_contain_text("// 100")
    expect(panel(page, "Tests").locator("li.good")).to_have_count(5)
    expect(panel(page, "Feedback and memory")).to_contain_text("Reward")
    expect(panel(page, "Nervous system")).to_contain_text("needs WebGL")
    assert page.title() == "Observatory · flyorch" and page.locator("main img, main script").count() == 0


def test_the_lab_runs_one_decision_and_cancels_another(visit, served):
    page = visit(served, "/observatory")
    button(page, "Lab").click()
    page.get_by_label("What the eye sees").select_option(label="Light")
    with page.expect_response("**/api/lab/decide"):
        button(page, "Run one decision").click()
    decision = wait_until(lambda: served.backlog("~lab")[0][-1]["turn"]["decision"])
    expect(panel(page, "Choice")).to_contain_text(f"{decision['window']['total_spikes']:,} simulated spikes")
    expect(stat(panel(page, "Readout"), "Gate spikes")).to_have_text(str(decision["readout"]["gate_spikes"]))
    expect(page.locator(".activity")).to_have_text("No job is running.")

    # Clicked from inside the page, so that a busy machine cannot let the decision finish first.
    button(page, "Cancel").evaluate(
        "cancel => new MutationObserver(() => cancel.click()).observe(cancel, { attributes: true })"
    )
    button(page, "Run one decision").click()
    expect(page.get_by_text(re.compile(r"Cancelled after \d+ ms"))).to_be_visible()
    expect(panel(page, "Choice")).to_contain_text("No choice was made")


def test_missing_data_is_said_with_its_cure(visit, serve):
    page = visit(serve("--lab", "--data-dir", "brain"), "/observatory")
    expect(page.locator(".notice code")).to_have_text("flyorch prepare --data-dir brain")
    expect(button(page, "Run one decision")).to_be_disabled()
    page = visit(serve(), "/observatory")
    expect(page.get_by_text("flyorch demo")).to_be_visible()
    expect(page.get_by_role("link", name="Lab", exact=True)).to_have_count(0)


def test_clicking_the_cloud_names_a_neuron(visit, served, small_brain):
    page = visit(served, "/observatory", webgl=True)
    cloud = drawn(page, "cloud")
    image = pixels(cloud).sum(axis=2)
    image[: len(image) // 4] = image[-len(image) // 4 :] = 0  # clear of the captions
    y, x = divmod(int(image.argmax()), image.shape[1])
    cloud.click(position={"x": x, "y": y})
    kind, number = re.match(r"(.*) id (\d+)", page.locator(".neuron").inner_text()).groups()
    neuron = int(small_brain.cells.ids.searchsorted(int(number)))
    assert small_brain.cells.describe(neuron)["type"] == kind and small_brain.cells.placed[neuron]
