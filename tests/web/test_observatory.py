import re
import shutil

from playwright.sync_api import expect

from flyorch.server.catalog import BUNDLED_RUN
from tests.server.stage import SAID_PLAINLY, puppet_run, turns_of
from tests.support.running import as_printed, wait_until
from tests.web.looking import button, lit_pixels, panel, stat, status


def choose_turn(page, index):
    page.get_by_label("Turn", exact=True).select_option(index=index)


def test_live_through_a_dropped_connection_to_a_server_that_ends_with_its_run(
    visit, theatre, small_brain_dir, tmp_path
):
    theatre.put_on_path()
    server = theatre.serve("--run-dir", "run")
    page = visit(server, "/observatory", webgl=True, size=(600, 600))
    changes = []
    page.on("request", lambda request: request.method == "GET" or changes.append(request.url))
    expect(page.get_by_text("This run has not started")).to_be_visible()

    cue, activity = tmp_path / "cue", page.locator(".activity")
    run = theatre.start(*puppet_run("run", small_brain_dir, "frozen,random"), LC_PUPPET_CUE=str(cue))
    expect(page.get_by_role("log")).to_contain_text("Working on it.")  # while the agent is still at work
    expect(page.locator(".status")).to_have_text("Live")
    expect(activity).to_contain_text(re.compile(r"500 ms into the choice window · \d+ (s|min) old"))
    wait_until(lambda: lit_pixels(page) > 0)

    theatre.kill(server.process)
    expect(page.locator(".status")).to_have_text("Disconnected")
    expect(activity).to_have_text("Cleared: the connection dropped.")
    wait_until(lambda: lit_pixels(page) == 0)
    button(page, "Pause").click()
    server = theatre.serve_again(server, "--run-dir", "run")
    expect(page.locator(".status")).to_have_text("Live")
    cue.touch()
    theatre.finish(run)
    expect(page.locator(".status")).to_have_text("Completed: solved")
    expect(page.get_by_role("log")).to_contain_text("Finished.")
    assert page.get_by_role("log").inner_text().count("Working on it.") == 1

    # As when `demo` ends, with the page many turns behind. It has fetched them, and says what happened.
    turns = turns_of(tmp_path / "run")
    last_tests = turns[-1].evaluated.score.results.split("/")[1].split(".")[0]
    page.wait_for_function(
        "key => performance.getEntries().some(one => one.name.includes(key))", arg=last_tests
    )
    theatre.kill(server.process)
    expect(status(page)).to_contain_text("Completed: solvedDisconnected")
    expect(page.locator(".gone code")).to_have_text(
        f"flyorch serve --run-dir run --port {server.base_url.port}"
    )
    button(page, "Play").click()
    choose_turn(page, 1)
    expect(activity).to_contain_text(re.compile(r"^[1-4]\d0 ms into the choice window"))
    button(page, "Jump to the end").click()
    expect(panel(page, "Tests").locator("li.good")).to_have_count(5)
    expect(panel(page, "Attempts").locator("abbr")).to_have_count(len(turns))
    assert changes == []


def test_a_finished_run_shows_its_last_turn_and_steps_to_any_other(visit, served, recorded):
    page = visit(served, "/observatory")
    turns = turns_of(recorded)
    expect(page.locator(".turn")).to_have_text(f"random-1 · turn {turns[-1].number}")
    expect(page.locator(".masthead")).to_contain_text("synthetic")
    expect(page.locator(".masthead")).to_contain_text("model puppet/show")
    expect(page.get_by_role("log")).to_contain_text(SAID_PLAINLY)
    expect(panel(page, "Prompt and agent")).to_contain_text("15 tokens")
    expect(panel(page, "Budget")).to_contain_text("Not metered")
    expect(panel(page, "Raster")).to_contain_text("No brain made this choice")
    expect(panel(page, "Diff").locator(".added")).to_contain_text("// 100")
    expect(panel(page, "Tests").locator("li.good")).to_have_count(5)
    expect(panel(page, "Feedback and memory")).to_contain_text("Reward")
    expect(panel(page, "Nervous system")).to_contain_text("needs WebGL")
    assert page.title() == "Observatory · flyorch" and page.locator("main img, main script").count() == 0

    choose_turn(page, 1)
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 2")
    button(page, "Previous turn").click()
    expect(page.locator(".turn")).to_have_text("adaptive-1 · turn 1")
    expect(panel(page, "Tests").locator("li")).to_have_class(["bad"] * 4 + ["good"])

    button(page, "Pause").click()
    for pick in (
        lambda: choose_turn(page, 1),
        button(page, "Previous turn").click,
        button(page, "Next turn").click,
    ):
        before = page.locator(".turn").inner_text()
        pick()
        expect(page.locator(".turn")).not_to_have_text(before)
        assert "after this turn" in panel(page, "Tests").inner_text()
        expect(page.get_by_role("log")).to_contain_text("Finished.")


def test_the_lab_keeps_each_decision_beside_its_input_and_cancels_one(visit, served):
    page = visit(served, "/observatory")
    button(page, "Lab").click()
    page.get_by_label("Input", exact=True).select_option("light")
    with page.expect_response("**/api/lab/decide"):
        button(page, "Run one decision").click()
    decision = wait_until(lambda: served.backlog("~lab")[0][-1]["turn"]["decision"])
    page.reload()
    expect(panel(page, "Choice")).to_contain_text(f"{decision['window']['total_spikes']:,} simulated spikes")
    expect(stat(panel(page, "Readout"), "Gate spikes")).to_have_text(str(decision["readout"]["gate_spikes"]))
    expect(page.get_by_label("Input", exact=True)).to_have_value("light")
    expect(page.locator(".turn")).to_contain_text("Eye: light")
    expect(page.locator(".activity")).to_have_text("Nothing more is simulated, so no cell is lit.")

    # Clicked from inside the page, so that a busy machine cannot let the decision finish first.
    button(page, "Cancel").evaluate(
        "cancel => new MutationObserver(() => cancel.click()).observe(cancel, { attributes: true })"
    )
    button(page, "Run one decision").click()
    expect(page.get_by_text(re.compile(r"Cancelled after \d+ ms"))).to_be_visible()
    page.reload()
    expect(panel(page, "Choice")).to_contain_text("No choice was made")

    page.get_by_label("Input", exact=True).select_option("broke")
    button(page, "Run one decision").click()
    inputs = panel(page, "Inputs of this decision")
    expect(inputs.locator("dd")).to_have_text(["1", "5", "Fix", "3", "4 of 5"])
    expect(inputs.locator("code")).to_contain_text(
        "--passed 1 --total 5 --last fix --previous 3 --calls-left 4"
    )
    expect(panel(page, "Circuit")).to_contain_text("LPLC2+LC4 excites DNp01")


def test_an_open_page_follows_whatever_its_server_is_started_on(visit, theatre, recorded, tmp_path):
    for name, run in {"first": recorded, "second": BUNDLED_RUN}.items():
        shutil.copytree(run, tmp_path / "runs" / name)
    server = theatre.serve()
    page = visit(server, "/observatory")
    expect(page.get_by_text("flyorch demo")).to_be_visible()
    expect(page.get_by_role("link", name="Lab", exact=True)).to_have_count(0)
    server = theatre.serve_again(server, "--run-dir", "runs/first")
    expect(page.locator(".masthead")).to_contain_text("puppet/show")
    theatre.serve_again(server, "--run-dir", "runs/second", "--lab", "--data-dir", "brain")
    expect(page.locator(".masthead")).to_contain_text("not a language model")

    button(page, "Lab").click()
    expect(status(page).locator("code")).to_have_text("flyorch prepare --data-dir brain")
    expect(button(page, "Run one decision")).to_be_disabled()


def test_a_server_comes_back_by_the_commands_on_its_pages(
    visit, theatre, recorded, small_brain_dir, tmp_path
):
    theatre.put_on_path()
    (tmp_path / "shop").mkdir()
    (tmp_path / "Ada's  `brain`").symlink_to(small_brain_dir)
    flags = ["--run-dir", str(recorded), "--data-dir", "Ada's  `brain`", "--opencode", "--workspace", "shop"]
    flags += ["--model", "puppet/show", "--max-calls", "0", "--no-sandbox"]
    server = theatre.serve(*flags)
    page, port = visit(server, "/study"), ["--port", str(server.base_url.port)]
    assert as_printed(page.locator(".notice code").inner_text()) == [
        "serve",
        "--study-dir",
        "DIR",
        *flags[2:],
        *port,
    ]
    page.goto(server.address + "/studies")
    expect(page.get_by_role("heading")).to_have_text("There is nothing to show here")

    page.goto(server.address + "/lab")
    with_lab = as_printed(page.locator(".notice code").inner_text())
    server = theatre.serve_again(server, *with_lab[1:], "--lab-dir", "my lab")
    expect(page.get_by_text("Brain: synthetic")).to_be_visible()
    page.wait_for_function("performance.getEntries().some(one => one.name.endsWith('commands'))")
    theatre.kill(server.process)
    again = as_printed(page.locator(".gone code").inner_text())
    assert again == ["serve", *flags[:4], "--lab", "--lab-dir", "my lab", *flags[4:], *port]
    server = theatre.serve_again(server, *again[1:])
    expect(page.locator(".gone")).to_have_count(0)

    # The overlay gets a page of its own, as this one asks for the commands again at any moment now.
    asked = []
    overlay = visit(
        server, "/overlay", before=lambda page: page.on("request", lambda one: asked.append(one.url))
    )
    expect(overlay.get_by_text("Brain: synthetic")).to_be_visible()
    assert asked and not any(url.endswith("commands") for url in asked)


def test_a_seventh_tab_loads_and_follows_a_call_that_is_under_way(visit, theatre, tmp_path):
    theatre.put_on_path()
    cue = tmp_path / "cue"
    run = theatre.start(*puppet_run("run", "none", "always-fix"), LC_PUPPET_CUE=str(cue))
    first = visit(theatre.serve("--run-dir", "run"), "/observatory", size=(400, 300))
    # Tabs of one browser share its connections, and here also one process, which starts faster.
    for _ in range(6):
        with first.expect_popup() as opened:
            first.evaluate("open(location.href)")
    for tab in first.context.pages:
        expect(tab.get_by_role("log")).to_contain_text("Working on it.")
    cue.touch()
    theatre.finish(run)
    expect(opened.value.locator(".status")).to_have_text("Completed: solved")
    expect(opened.value.get_by_role("log")).to_contain_text("Finished.")
