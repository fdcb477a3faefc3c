import pytest
from playwright.sync_api import expect

from flyorch.studies.journal import StudyReader
from flyorch.studies.results import all_attempts, results_of
from tests.support.fake import OPENCODE
from tests.support.forked import ForkedFlyorch
from tests.web.looking import button, panel, stat

PLAN = ("--arms", "pixels,random", "--seeds", 2, "--first-seed", 5001, "--tasks", 1, "--train-tasks", 2)


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


def test_the_results_page_follows_a_study_and_links_each_attempt(flyorch, fake, serve, visit, tmp_path):
    fake.script(always={})
    flags = ("study", "--study-dir", "study", *PLAN, *OPENCODE, "--max-calls", 16)
    flyorch(*flags, FLYORCH_FAULT="journal.lane_ended.after:2")
    server = serve("--study-dir", "study")
    page = visit(server, "/study")
    expect(panel(page, "Verdict")).to_contain_text("No verdict yet")
    expect(stat(panel(page, "Verdict"), "Seeds")).to_have_text("1 of 2")

    flyorch(*flags).expect(4)
    study = StudyReader(tmp_path / "study").catch_up()
    expect(panel(page, "Verdict")).to_contain_text(results_of(study, "completed").verdict)
    expect(panel(page, "Arms").get_by_role("row")).to_have_count(3)
    expect(panel(page, "Comparisons")).to_contain_text("pixels against random primary")
    expect(panel(page, "Learning curves").get_by_role("img")).to_have_count(1)

    attempts = panel(page, "Attempts")
    attempts.get_by_label("Seed").select_option("5002")
    expect(attempts.get_by_role("link", name="random.5002.scored-1")).to_be_visible()
    button(attempts, "Training").click()
    attempts.get_by_role("link", name="pixels.5002.training-2").click()
    (wanted,) = [one for one in all_attempts(study) if one.name == "pixels.5002.training-2"]
    expect(page.get_by_text(wanted.task)).to_be_visible()
    expect(page.get_by_label("Recording", exact=True)).to_have_value("~study.pixels.5002.training-2")

    for name in ("pixels.5002.training-3", "..", "pixels.5002...%2F..%2Fscored-1"):
        assert server.get(f"/api/runs/~study.{name}/moments").status_code == 404
    assert server.get("/api/study/seeds/7").status_code == 404
