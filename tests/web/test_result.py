"""The page on which a user decides on a run, a race or a queue."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from flyorch.journal.run import RunReader
from tests.server.stage import MARKUP, SECRET, Served
from tests.support.fake import OPENCODE
from tests.support.plans import CASES, SHARED, adding, case, subjects, word_project
from tests.support.projects import git, write_files
from tests.support.running import wait_until
from tests.web.looking import button, field, panel, status, tab_to
from tests.web.test_published import file_host
from tests.web.theatre import Theatre
from tests.web.usable import faults_of

__all__ = ["file_host"]

WORKFLOW = "mkdir -p .github/workflows; printf '# Mine\\non: push\\n' > .github/workflows/ci.yml"
SPRAWLING = f"""{WORKFLOW}; seq 7000 > data.txt; rm OLD.md; sed -i 1s/base/bass/g {CASES}
echo '{MARKUP} key={SECRET}' >> CHANGES.md"""
DISPUTING = {
    "write": {SHARED: "bass=1\n", CASES: case("bass")},
    "say": "DISPUTE: base is misspelt.",
}
IDLE = {"say": "I see no way."}


@pytest.fixture
def shop(tmp_path):
    """Gives flyorch in a project of the user's, and its scripted agent."""
    with Theatre(tmp_path) as flyorch:
        flyorch.agent = flyorch.fake_agent()
        flyorch.folder = word_project(tmp_path / "my shop", {"OLD.md": "old\n"}, checks={"lint": "true"})
        yield flyorch


def news(page):
    return page.get_by_role("status", name="Last command")


def decision(page):
    return panel(page, "Your decision")


def test_a_patch_is_read_and_taken(shop, visit, file_host, tmp_path):
    project = shop.folder
    write_files(project, {CASES: case("base") + case("!bug")})
    git(project, "commit", "-am", "two")
    shop.agent.script(always=adding("ant", SPRAWLING, say=f"Added it. {MARKUP}", cost=0.25))
    shop("run", "--goal", f"Add an ant.\n\n{MARKUP}", "--run-dir", "runs/ant", *OPENCODE).expect(0)
    server = shop.serve("--run-dir", "runs/ant")

    page = visit(server, "/observatory", token=False)
    expect(page).to_have_url(re.compile("/result"))
    expect(status(page)).to_contain_text(re.compile("but review the patch.*got worse.Next: flyorch apply"))
    assert server.backlog("ant")[0][-1]["attempt"]["needs_review"]
    expect(panel(page, "Goal")).to_contain_text(f"Add an ant.{MARKUP}")
    expect(panel(page, "The agent's last word, in turn 1")).to_contain_text(MARKUP)
    expect(panel(page, "Cost by model").locator("td")).to_have_text(["fake-1", "1", "120", "$0.25"])
    rows = panel(page, "Tests and checks").locator("tbody tr")
    expect(rows).to_have_text(
        [re.compile("^ant goal test.*failedpassed$"), re.compile("^lint passedpassed$")]
    )
    patch = panel(page, "The patch")
    expect(patch.locator(".files li")).to_have_text(
        [
            ".github/workflows/ci.ymlnew+2 \u22120",
            "CHANGES.md+1 \u22120",
            "OLD.mddeleted+0 \u22121",
            "src/ant.shnew+1 \u22120",
            f"{CASES}+1 \u22120",
            "data.txtnew+7,000 \u22120",
        ]
    )
    expect(patch).to_contain_text(MARKUP)
    expect(patch.locator(".flagged .hljs-attr")).to_have_text("on:")
    expect(patch.locator(".flagged")).to_contain_text("on: push")
    expect(patch.locator(".flagged + tr")).to_contain_text("would take effect by itself")
    expect(patch).not_to_contain_text("7000")
    patch.get_by_role("link", name="data.txt").click()
    expect(patch).to_contain_text("7000")
    decision(page).get_by_role("link", name="was undone").click()
    expect(panel(page, "Undone in turn 1").locator(".reason")).to_be_focused()
    expect(panel(page, "Undone in turn 1").locator(".flagged")).to_contain_text("it('bass'")
    with page.expect_download() as download:
        patch.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == shop("diff").stdout
    field(page, "I have read the reasons for review").check()
    expect(button(page, "Apply to my files")).to_be_disabled()
    page.get_by_role("link", name="Observatory").click()
    expect(panel(page, "Choice")).to_be_visible()

    page = visit(server, "/result", size=(320, 640))
    page.locator(".flagged").first.wait_for()
    assert faults_of(page) == []
    write_files(project, {"OLD.md": "mine\n"})
    expect(decision(page)).to_contain_text(
        "It no longer applies, as it conflicts with later changes to OLD.md"
    )
    expect(button(page, "Apply to my files")).to_have_count(0)
    git(project, "checkout", "OLD.md")
    expect(button(page, "Apply to my files")).to_be_disabled()
    tab_to(page, field(page, "I have read the reasons for review")).press("Space")
    tab_to(page, field(page, "Name of the new branch")).type("main\n")
    expect(news(page)).to_contain_text("The branch main exists already.")
    field(page, "Name of the new branch").fill("ants")
    button(page, "Make the branch").click()
    expect(decision(page)).to_contain_text("It was committed on the branch ants at")
    assert (subjects(project, "ants"), git(project, "status", "--porcelain")) == (["Add an ant."], b"")
    button(page, "Apply to my files").click()
    expect(decision(page)).to_contain_text(re.compile("It was applied at .* It is in your files."))
    git(project, "add", ".")
    assert git(project, "diff", "--cached", "ants") == b""
    assert [one.reviewed for one in RunReader(project / "runs/ant").records() if one.type == "applied"] == [
        True
    ] * 2
    git(project, "reset", "--hard")
    expect(decision(page)).to_contain_text("It is not in your files now")

    for flags in ([], ["--with-source"]):
        shutil.rmtree(site := tmp_path / "some/where", ignore_errors=True)
        shop("report", "--output-dir", site, *flags).expect(0)
        page = visit(file_host, "player/result.html")
        expect(panel(page, "The patch")).to_contain_text("key=" if flags else "It was withheld")
        expect(page.get_by_role("button")).to_have_count(0)
        published = b"".join(path.read_bytes() for path in (site / "player/run").rglob("*.bin")).decode(
            errors="replace"
        )
        assert [word in published for word in (SECRET, "my shop", "Add an ant")] == [
            False,
            False,
            bool(flags),
        ]


def test_an_unsolved_run_shows_what_apply_takes_and_goes_on_from_the_page(shop, visit):
    halfway = {"write": {"src/ant.sh": "ant=1\n"}, "say": "One of two."}
    breaking = {"write": {SHARED: "\n"}, "say": "Oops."}
    gate = shop.agent.folder / "gate"
    waiting = {"shell": f"until [ -e '{gate}' ]; do sleep 0.02; done"}
    shop.agent.script(
        send1=halfway, send2=breaking, send3=waiting, always={"write": {"src/bee.sh": "bee=1\n"}}
    )
    write_files(shop.folder, {CASES: case("base") + case("ant") + case("bee")})
    shutil.rmtree(shop.folder / ".git")
    shop("run", "--max-calls", 2, *OPENCODE).expect(4)
    server = shop.serve()
    page = visit(server, "/result")
    expect(status(page)).to_contain_text("not solved")
    expect(panel(page, "The patch")).to_contain_text(re.compile("turn 1 .*Later edits did worse"))
    expect(panel(page, "The patch").locator("summary")).to_have_text([re.compile("^src/ant.sh")])
    expect(panel(page, "Tests and checks")).to_contain_text("1/3 pass without the patch, and 2/3 with it.")
    expect(panel(page, "The agent on this patch, in turn 1")).to_contain_text("One of two.")
    expect(button(page, "Make the branch")).to_have_count(0)
    button(page, "Apply the unfinished patch").click()
    expect(decision(page)).to_contain_text("It is in your files.")

    field(page, "Note for the agent").fill("--help: think of bees")
    page.reload()
    button(page, "Add the note").click()
    expect(field(page, "Note for the agent")).to_have_value("")
    expect(field(page, "More calls")).to_have_value("5")
    button(page, "Extend the budget").click()
    button(page, "Resume the work").click()
    wait_until(lambda: len(shop.agent.sends) == 3)
    assert "--help: think of bees" in shop.agent.sends[2]["prompt"]
    button(page, "Pause after this call").click()
    expect(news(page)).to_contain_text("makes no further call")
    gate.touch()
    expect(status(page)).to_contain_text("Paused as asked.")
    assert len(shop.agent.sends) == 3

    button(page, "Resume the work").click()
    expect(status(page)).to_contain_text(re.compile("Completed: solved(?! and applied).*Next: flyorch apply"))
    field(page, "Attempt").select_option(index=0)
    expect(status(page)).to_contain_text("always-fix-1: not solved")
    expect(panel(page, "The patch").locator("summary")).to_have_count(1)


def test_a_watcher_is_led_to_a_dispute_and_decides_it(shop, visit):
    gate = shop.agent.folder / "gate"
    shop.agent.script(always=DISPUTING | {"shell": f"until [ -e '{gate}' ]; do sleep 0.02; done"})
    server = shop.serve("--run-dir", "runs/bass")
    running = shop.start("run", "--goal", "Spell it bass.", "--run-dir", "runs/bass", *OPENCODE)
    page = visit(server, "/observatory")
    expect(status(page)).to_contain_text("Live")
    gate.touch()
    shop.finish(running).expect(5)
    expect(panel(page, "Disputed in turn 1")).to_contain_text(
        re.compile("base is misspelt.*it\\('bass'", re.DOTALL)
    )
    orders = "/api/work/bass/orders"
    assert (
        server.post(orders, json={"action": "accept"}, headers={"origin": server.address}).status_code == 403
    )
    assert (
        server.change(
            orders,
            action="accept",
            id=server.get("/api/work/bass/result").json()["id"],
            mark="of another claim",
        ).status_code
        == 409
    )
    button(page, "Accept the change").click()
    expect(status(page)).to_contain_text("Completed: solved")
    expect(panel(page, "Disputed in turn 1")).to_contain_text("The change was accepted.")
    expect(panel(page, "The patch")).to_contain_text("bass=1")


def test_a_queue_has_a_board_and_its_items_are_decided_there(shop, visit):
    project = shop.folder
    write_files(project, {"plan.md": f"- [ ] ant\n- [ ] bee\n- [ ] {MARKUP}\n- [ ] bass\n"})
    shop.agent.script(
        **{
            "1": adding("ant", cost=0.5),
            "2": adding("bee", f"{WORKFLOW}; echo legs=6 >> src/ant.sh"),
            "3": IDLE,
            "4": DISPUTING,
        }
    )
    shop("queue", "plan.md", "--branch", "night", "--calls-per-attempt", 2, *OPENCODE).expect(5)
    server = shop.serve("--run-dir", "runs/queue-night")
    board = visit(server, "/")
    waiting = panel(board, "Waiting for you").get_by_role("listitem")
    expect(waiting.locator(".chip")).to_have_text(["Needs review", "Needs decision", "Failed"])
    expect(status(board)).to_contain_text("Accept or refuse each item that waits.Next: flyorch decide")
    expect(waiting.last).to_contain_text(MARKUP)
    commit = git(project, "rev-parse", "--short=8", "night").decode().strip()
    expect(panel(board, "Done")).to_contain_text(f"ant{commit}1 call, cost $0.50Landed")

    page = visit(server, "/result?run=queue-night~2")
    expect(status(page)).to_have_text("Item 2: needs review")
    expect(panel(page, "The patch").locator(".flagged")).to_contain_text("on: push")
    expect(decision(page)).to_contain_text("It is not on the branch night yet, and needs no merge.")
    expect(button(page, "Make the branch")).to_have_count(0)
    button(page, "Land it on the branch").click()
    expect(decision(page)).to_contain_text("It has landed on the branch night as")
    expect(waiting).to_have_count(2)
    assert subjects(project) == ["ant", "bee"]

    # An answer is about the attempt that waits, and about no other.
    shop.agent.script(**{"3": adding("cat", WORKFLOW)})
    overlay = visit(server, "/overlay")
    expect(overlay.locator(".status")).to_have_text("Needs a decision")
    shop("extend", "--calls", 1).expect(0)
    shop("queue").expect(5)
    expect(overlay.locator(".turn")).to_contain_text("always-fix-2")
    overlay.close()
    waits = server.get("/api/work/queue-night~3/result").json()
    other = server.get("/api/work/queue-night~3/results/always-fix-1").json()["result"]
    assert ("accept" in waits["result"]["can"], other["can"]) == (True, [])
    order = {"action": "accept", "id": waits["id"], "attempt": other["attempt"], "mark": other["mark"]}
    assert server.change("/api/work/queue-night~3/orders", **order).status_code == 409
    link = page.url.removeprefix(server.address)

    # Its link names the run by its id too, and so works under any server that lists the run.
    page.get_by_role("link", name="Recording").click()
    expect(field(page, "Recording").locator(":checked")).to_have_text("queue-night, item 2")
    identity = server.backlog("queue-night~2")[0][0]["run"]["id"]
    shutil.move(project / "runs/queue-night", project / "runs/kept")
    server = shop.serve()
    expect(status(visit(server, link))).to_have_text("Item 2: landed")
    page = visit(server, f"/recording?run=~attached&id={identity}")
    expect(field(page, "Recording").locator(":checked")).to_have_text("kept, item 2")


def test_a_queue_serves_its_own_board_while_it_works(shop, visit):
    gate = shop.agent.folder / "gate"
    write_files(shop.folder, {"plan.md": "- [ ] ant\n- [ ] bee\n"})
    shop.agent.script(
        **{"1": adding("ant"), "2": adding("bee", f"until [ -e '{gate}' ]; do sleep 0.02; done")}
    )
    queue = shop.start("queue", "plan.md", "--serve", "--port", 0, *OPENCODE)
    printed = Path(queue.output.name, "stderr")
    wait_until(lambda: "?token=" in printed.read_text())
    with Served(
        None, "Page " + re.search(r"http\S+", printed.read_text())[0].replace("result", "")
    ) as server:
        board = visit(server, "/result")
        expect(board.get_by_role("listitem").locator(".chip")).to_have_text(["Working", "Landed"])
        assert faults_of(board) == []
    board.close()
    gate.touch()
    shop.finish(queue).expect(0)


def test_a_race_shows_its_winner_and_keeps_the_others_apart(shop, visit):
    began = shop.agent.folder / "began"
    losing = {"shell": f"echo half=1 >> {SHARED}; touch '{began}'", "sleep": 300}
    shop.agent.script(**{"1": losing, "2": adding("ant", f"until [ -e '{began}' ]; do sleep 0.02; done")})
    shop("run", "--goal", "Add an ant.", "--race", 2, *OPENCODE).expect(0)
    page = visit(shop.serve(), "/result")
    expect(panel(page, "Done").locator(".chip")).to_have_text(["Stopped", "Won"])
    button(page, "Apply to my files").click()
    expect(decision(page)).to_contain_text("It is in your files.")
    assert (shop.folder / "src/ant.sh").exists()
    panel(page, "Done").get_by_role("link").first.click()
    expect(status(page)).to_contain_text("stopped")
    expect(panel(page, "The patch")).to_contain_text("half=1")
    expect(button(page, "Apply to my files")).to_have_count(0)


def test_work_that_a_page_started_ends_after_its_call_when_the_server_stops(shop):
    gate, run_dir = shop.agent.folder / "gate", shop.folder / "runs/ant"
    shop.agent.script(send1=IDLE, always={"shell": f"until [ -e '{gate}' ]; do sleep 0.02; done"})
    shop("run", "--goal", "Add an ant.", "--run-dir", run_dir, "--max-calls", 1, *OPENCODE).expect(4)
    shop("extend", "--calls", 5).expect(0)
    server = shop.serve()
    order = {"action": "resume", "id": server.get("/api/work/ant/result").json()["id"]}
    answers = [server.change("/api/work/ant/orders", **order | more) for more in ({"id": "old"}, {}, {})]
    assert [answer.status_code for answer in answers] == [409, 200, 409]
    wait_until(lambda: len(shop.agent.sends) == 2)
    server.process.terminate()
    shop.finish(server.process)
    gate.touch()
    wait_until(lambda: RunReader(run_dir).status() != "running")
    assert [answer.outcome for answer in RunReader(run_dir).catch_up().state.answers] == ["completed"] * 2
