import threading
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

from flyneural.progress import ignore_progress
from flyorch.runner.stops import Interruption
from flyorch.studies.journal import StudyReader, StudyWriter
from flyorch.studies.lane import Options
from flyorch.studies.results import all_attempts, results_of
from flyorch.studies.workers import conduct
from tests.support.fake import CODEX, failing
from tests.web.looking import button, panel, stat, status

PLAN = ("--arms", "pixels,random", "--seeds", 2, "--first-seed", 5001, "--tasks", 1, "--train-tasks", 2)
STUDY = ("study", "--study-dir", "study")


def wait_for_workers(folder, interruption):
    study = StudyWriter(folder)
    try:
        conduct(
            study, SimpleNamespace(places=lambda: 0), Options(0, False), interruption, ignore_progress, print
        )
    finally:
        study.close()


def test_the_page_follows_a_study_through_each_ending_and_links_each_attempt(theatre, visit, tmp_path):
    theatre.fake_agent().script(send2=failing("status 401"), always={})
    paused = theatre(*STUDY, *PLAN, *CODEX, "--calls-per-attempt", 1).expect(1)
    server = theatre.serve("--study-dir", "study")
    page = visit(server, "/study")
    expect(page.locator(".status")).to_have_text("Paused")
    expect(page.locator(".cause")).to_have_text(paused.stderr.partition("Error: ")[2].replace("`", ""))
    expect(page.locator(".next code")).to_have_text("flyorch study --study-dir study")
    expect(stat(panel(page, "Verdict"), "Calls")).to_have_text("2")
    expect(stat(panel(page, "Verdict"), "Attempts")).to_have_text("1 of 8")
    assert (
        "paused; 1 of 8 attempts, 2 calls" in paused.stdout
        and "flyorch study --study-dir study" in paused.stdout
    )

    interruption = Interruption()
    waiting = threading.Thread(target=wait_for_workers, args=(tmp_path / "study", interruption))
    waiting.start()
    try:
        expect(status(page)).to_contain_text("WaitingThe scheduler has no workers")
    finally:
        interruption.asked = True
        waiting.join()

    theatre(*STUDY, FLYORCH_FAULT="journal.lane_ended.after:2")
    expect(stat(panel(page, "Verdict"), "Seeds")).to_have_text("1 of 2")
    expect(status(page)).to_contain_text("InterruptedThe study was interrupted.Next: flyorch study")
    expect(panel(page, "Verdict")).to_contain_text("No verdict yet")

    theatre(*STUDY).expect(4)
    study = StudyReader(tmp_path / "study").catch_up()
    expect(page.locator(".status.bad")).to_have_text("Completed: nothing solved")
    expect(page.locator(".next code")).to_have_text("flyorch report --study-dir study")
    expect(panel(page, "Verdict")).to_contain_text(results_of(study, "completed").verdict)
    expect(panel(page, "Selectors").get_by_role("row")).to_have_count(3)
    for said in ("pixels against random primary", "Success rate, first minus second", "0.0 points"):
        expect(panel(page, "Comparisons")).to_contain_text(said)
    curve = panel(page, "Learning curves").get_by_role("img")
    points = curve.locator("circle").evaluate_all("all => all.map(one => one.getAttribute('cx'))")
    assert points and points == curve.locator(".block").evaluate_all(
        "all => all.map(one => one.getAttribute('x'))"
    )

    attempts = panel(page, "Attempts")
    attempts.get_by_label("Seed").select_option("5002")
    expect(attempts.get_by_role("link", name="random.5002.scored-1")).to_be_visible()
    button(attempts, "Training").click()
    attempts.get_by_role("link", name="pixels.5002.training-2").click()
    (wanted,) = [one for one in all_attempts(study) if one.name == "pixels.5002.training-2"]
    expect(page.get_by_text(wanted.task)).to_be_visible()
    expect(page.get_by_label("Recording", exact=True)).to_have_value("~study.pixels.5002.training-2")
    page.go_back()
    expect(attempts.get_by_role("link", name="pixels.5002.training-2")).to_be_visible()

    for name in ("pixels.5002.training-3", "..", "pixels.5002...%2F..%2Fscored-1"):
        assert server.get(f"/api/runs/~study.{name}/moments").status_code == 404
    assert server.get("/api/study/seeds/7").status_code == 404
    theatre.kill(server.process)
    expect(status(page)).to_contain_text(f"flyorch serve --study-dir study --port {server.base_url.port}")
    theatre.serve_again(server)
    expect(page.get_by_role("heading", name="This server has no study")).to_be_visible()


def test_the_published_study_shows_its_policy_and_synapses_one_below_the_other(theatre, visit):
    page = visit(theatre.serve("--study-dir", Path(__file__).parents[2] / "docs/results/mushroom"), "/study")
    policy, synapses = panel(page, "The learned policy"), panel(page, "The synapses that changed")
    row = policy.get_by_role("row").filter(has_text="A Fix that broke more").first
    expect(row).to_contain_text("TestTest ✓ 9 of 12")
    expect(synapses).to_contain_text("MBON11punishment1,775")
    above, below = policy.bounding_box(), synapses.bounding_box()
    assert (above["x"], above["width"]) == (below["x"], below["width"])
    assert above["y"] < below["y"]
