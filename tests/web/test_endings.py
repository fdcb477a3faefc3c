"""One open observatory, and every way in which a run can end or wait. It must say what the terminal says."""

import os
import re
import shutil
import signal

import pytest
from playwright.sync_api import expect

from flyorch.journal.note import note_on_run
from tests.support.fake import CODEX, ONCE, OPENCODE, RANDOM, SOLVES, failing, returning
from tests.support.projects import FLAGS, MENDED, SHELL_TEST, SOURCE, flag_project, python_project
from tests.support.running import as_printed
from tests.web.looking import button, panel, status
from tests.web.theatre import Theatre

PLACE = "Ada's  `night` $run"
RUN = ("run", "--run-dir", PLACE)
FIXING = (*RUN, *CODEX, "--conditions", "always-fix", "--repeats", 1)
SPEAKS_AND_HANGS = {"shell": """echo '{"type":"text","part":{"text":"Half way."}}'""", "sleep": 300}
COLOURS = {"good": "rgb(86, 221, 155)", "caution": "rgb(255, 180, 84)", "bad": "rgb(255, 127, 115)"}


@pytest.fixture(scope="module")
def house(tmp_path_factory, visit_for_module):
    with Theatre(tmp_path_factory.mktemp("endings")) as flyorch:
        agent, flyorch.run_dir = flyorch.fake_agent(), flyorch.folder / PLACE
        yield (
            flyorch,
            agent,
            visit_for_module(flyorch.serve("--run-dir", PLACE), "/observatory?run=~attached"),
        )


@pytest.fixture
def flyorch(house):
    return house[0]


@pytest.fixture
def fake(house):
    (house[1].folder / "sends.jsonl").unlink(missing_ok=True)
    house[1].script(fix=SOLVES)
    return house[1]


@pytest.fixture
def page(house, flyorch):
    """With the last test's run gone from the disk, and so from the page."""
    shutil.rmtree(flyorch.run_dir, ignore_errors=True)
    note_on_run(flyorch.run_dir).clear()
    expect(status(house[2])).to_contain_text("This run has not started")
    expect(house[2].locator(".turn")).to_have_text("No turn yet")
    return house[2]


def says_the_same(page, done, outcome, tone, command):
    """Returns the cause."""
    printed = (done.stdout + done.stderr).replace("`", "")
    expect(page.locator(".status")).to_have_text(outcome)
    expect(page.locator(".status")).to_have_css("color", COLOURS[tone])
    expect(page.locator(".next")).to_contain_text(f"Next: flyorch {command}")
    cause, then = (page.locator(part).text_content() for part in (".cause", ".next"))
    assert f"{cause}\n{then}\n".replace("`", "") in printed
    for shown in page.locator(".outcome code:text('flyorch')").all_inner_texts():
        assert as_printed(shown)[1:3] == ["--run-dir", PLACE]
    page.evaluate("scrollTo(0, 1e4)")
    expect(page.locator(".next")).to_be_in_viewport()
    return cause


def follow_advice(page, flyorch):
    return flyorch(*as_printed(page.locator(".next code").inner_text())).expect(0)


def attempts_at_the_end(page):
    for _ in range(1 + page.get_by_label("Turn", exact=True).locator("option").count()):
        button(page, "Next turn").dispatch_event("click")
    return panel(page, "Attempts").locator(".chip")


def task(tmp_path, files=()):
    return ("--task", python_project(tmp_path / "dates", files, test=SHELL_TEST))


def test_a_success(page, flyorch, fake):
    done = flyorch(*FIXING).expect(0)
    assert "passed every test" in says_the_same(page, done, "Completed: solved", "good", "report")


def test_no_success_and_the_pause_after_extend(page, flyorch, fake):
    fake.script(always={})
    done = flyorch(*FIXING, "--calls-per-attempt", 1).expect(4)
    assert "No attempt succeeded" in says_the_same(
        page, done, "Budget exhausted: not solved", "bad", "extend"
    )
    assert "extended" in says_the_same(page, follow_advice(page, flyorch), "Paused", "caution", "run")


def test_a_providers_error_is_named_everywhere_and_gets_no_more_calls(page, flyorch, fake):
    error = "status 400: the prompt quotes secret_sauce.py"
    fake.script(always=failing(error))
    done = flyorch(*FIXING).expect(4)
    cause = says_the_same(page, done, "Failed: not solved", "bad", "run")
    assert error in cause and "--calls" not in done.stdout
    attempts_at_the_end(page)
    expect(page.get_by_role("log")).to_contain_text(f"failed with an error. {error}")
    watched = flyorch("watch", "--run-dir", PLACE).stdout
    assert f"failed with an error. {error}" in watched and "completed" not in watched
    assert watched.splitlines()[-2].startswith(f"- {error}")
    fake.script(fix=SOLVES)
    follow_advice(page, flyorch)
    expect(page.locator(".status")).to_have_text("Completed: solved")


def test_a_program_that_exits_with_an_error_after_an_edit(page, flyorch, tmp_path):
    program = f"echo 'two = 1' >> {FLAGS}; echo 'No module named frob in `my` path' >&2; exit 3"
    agent = ("--backend", "command", "--agent-command", program, "--no-sandbox")
    done = flyorch(*RUN, *agent, "--task", flag_project(tmp_path / "flags"), "--max-calls", 2).expect(4)
    cause = says_the_same(page, done, "Failed: not solved", "bad", "run")
    assert "Each of the last 2 calls ended with an error" in cause and "named frob in `my` path" in cause
    attempts_at_the_end(page)
    expect(panel(page, "Prompt and agent").locator(".chip.bad")).to_contain_text("ended with an error")
    expect(page.get_by_role("log").locator("[data-kind=error]")).to_contain_text("No module named frob")
    flyorch(*as_printed(page.locator(".cause code").inner_text())).expect(0)
    assert "two = 1" in (tmp_path / "flags" / FLAGS).read_text()


def test_a_deadline(page, flyorch, fake):
    fake.script(always={"sleep": 300})
    done = flyorch(*FIXING, "--deadline", 0.2).expect(4)
    cause = says_the_same(page, done, "Completed: not solved", "bad", "extend")
    assert "The last call was stopped at its deadline" in cause
    expect(page.locator(".next")).to_contain_text("--seconds")


def test_a_disqualification(page, flyorch, fake):
    fake.script(always={"write": {"test_discount.py": "pass\n"}})
    done = flyorch(*FIXING).expect(4)
    assert "Disqualified for changing" in says_the_same(page, done, "Completed: not solved", "bad", "extend")
    expect(attempts_at_the_end(page)).to_have_text("Disqualified")


def test_an_exhausted_budget(page, flyorch, fake):
    done = flyorch(*RUN, *CODEX, *RANDOM, "--max-tokens", 100).expect(4)
    assert "100 tokens" in says_the_same(page, done, "Budget exhausted: not solved", "bad", "extend")


def test_tests_that_already_pass(page, flyorch, fake, tmp_path):
    done = flyorch(*FIXING, *task(tmp_path, {SOURCE: MENDED}))
    assert "Every test passed" in says_the_same(page, done, "Completed: nothing to fix", "caution", "run")


def test_a_stuck_agent(page, flyorch, fake, tmp_path):
    fake.script(always={})
    done = flyorch(*FIXING, *task(tmp_path)).expect(4)
    assert "stuck" in says_the_same(page, done, "Completed: not solved", "bad", "extend")


def test_a_pause_that_was_asked_for_and_a_resume_that_is_refused(page, flyorch, fake):
    done = flyorch(*FIXING, "--repeats", 2, "--stop-after-attempts", 1).expect(0)
    assert says_the_same(page, done, "Paused", "caution", "run") == "Paused as asked."
    refusal = flyorch(*FIXING, "--repeats", 3).error
    expect(page.locator(".cause")).to_have_text(
        f"The last try to resume it was refused: {refusal}".replace("`", "")
    )


def test_a_bad_login_with_a_long_error_keeps_its_cure_in_view(page, flyorch, fake):
    fake.script(always=failing("status 401: " + "the provider has much to say. " * 30))
    cause = says_the_same(page, flyorch(*FIXING).expect(1), "Paused", "caution", "run")
    assert "401" in cause and not cause.endswith("…")
    expect(attempts_at_the_end(page)).to_have_text("Open")


def test_usage_that_is_unknown_under_a_cap(page, flyorch, fake):
    fake.script(always={"usage": False})
    done = flyorch(*FIXING, "--max-tokens", 10_000).expect(1)
    assert "usage of a call is unknown" in says_the_same(page, done, "Paused", "caution", "extend")
    attempts_at_the_end(page)
    expect(panel(page, "Prompt and agent")).to_contain_text("tokens unknown")


def test_a_wait_at_a_rate_limit_and_ctrl_c(page, flyorch, fake):
    fake.script(always=failing("You've hit your usage limit. Try again in 20 minutes."))
    run = flyorch.start(*FIXING, "--max-wait", 10_000)
    expect(page.locator(".status")).to_have_text("Waiting")
    wait = page.locator(".cause").text_content()
    os.kill(run.pid, signal.SIGINT)
    done = flyorch.finish(run)
    assert "provider's limit" in wait and wait in " ".join((done.stdout + done.stderr).split())
    assert "interrupted" in says_the_same(page, done, "Interrupted", "caution", "run")


def test_a_kill_keeps_the_transcript_and_reconcile_leads_on(page, flyorch, fake):
    fake.script(send1=returning("subtotal_cents"), always=SPEAKS_AND_HANGS)
    run = flyorch.start(*RUN, *OPENCODE, "--conditions", "always-fix")
    expect(page.locator(".following")).to_contain_text("1 turn behind")
    button(page, "Jump to live").click()
    expect(page.get_by_role("log")).to_contain_text("Half way.")
    expect(panel(page, "Diff").locator(".added")).to_have_text("+    return subtotal_cents")
    expect(panel(page, "Attempts").locator(".chip").first).to_have_text("Running")
    flyorch.kill(run)
    says_the_same(page, flyorch("status", "--run-dir", PLACE), "Recovery error", "bad", "reconcile")
    for _ in ("as it was left", "after a reload"):
        expect(page.get_by_role("log")).to_contain_text(re.compile("Half way.*cut off"))
        expect(panel(page, "Attempts").locator(".chip").first).to_have_text("Open")
        page.reload()

    expect(page.get_by_role("log")).to_contain_text("Half way.")
    follow_advice(page, flyorch)
    assert "stays spent" in says_the_same(
        page, flyorch("status", "--run-dir", PLACE), "Paused", "caution", "run"
    )
    expect(page.get_by_role("log")).to_contain_text("Half way.")


def test_a_refusal_at_the_start_and_then_a_start(page, flyorch, fake):
    refusal = flyorch(*RUN, *CODEX, "--conditions", "reflex", "--data-dir", "nowhere").error
    expect(page.locator(".status")).to_have_text("Refused")
    expect(page.locator(".cause")).to_have_text(refusal.replace("`", ""))
    assert not flyorch.run_dir.exists()
    flyorch(*RUN, *CODEX, *ONCE).expect(0)
    expect(page.locator(".status")).to_have_text("Completed: solved")


def test_a_damaged_journal(page, flyorch, fake):
    flyorch(*FIXING).expect(0)
    journal = flyorch.run_dir / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b'"decided"', b'"decidex"'))
    expect(page.locator(".status")).to_have_text("Cannot be read")
    expect(page.locator(".cause")).to_have_text(flyorch("status", "--run-dir", PLACE).error.replace("`", ""))
