"""A queue lands a tested commit for each goal, under one budget, and goes on past those that it cannot."""

import json
import os
import re
import signal
from datetime import datetime

import pytest

import flyorch as api
from tests.support.agents import SHELL_AGENT
from tests.support.model import Shell
from tests.support.plans import CASES, SHARED, adding, case, subjects
from tests.support.projects import git, write_files
from tests.support.running import contents, wait_until

OUTPUT_TOKENS = 20
IDLE = {"say": "I see no way."}


def statuses(done):
    return [item["status"] for item in done.json["items"]]


def refusal(status, message):
    error = {"name": "APIError", "data": {"message": message, "statusCode": status}}
    return {"lines": [json.dumps({"type": "error", "error": error})], "exit": 1}


def commit_all(project):
    git(project, "add", ".")
    git(project, "commit", "-m", "more")


def once_there_is(path):
    return f"until [ -e '{path}' ]; do sleep 0.02; done"


def test_each_goal_becomes_a_commit_and_nothing_of_the_users_changes(queue, flyorch, fake, project):
    plan = "# Night\nUse tabs.\n\n- [ ] ant\n  with six legs\n- [x] old\n- [ ] bee\n"
    write_files(project, {CASES: case("base") + case("broken"), "plan.md": plan})
    commit_all(project)
    write_files(project, {"src/mine.sh": "ant=1\n"})
    before = {path: file for path, file in contents(project).items() if not path.startswith(".git/")}
    fake.script(
        **{"1": adding("ant", r"sed -i 's/\[ \]/[x]/' plan.md"), "2": adding("bee"), "3": adding("cat")}
    )
    assert [item["goal"] for item in flyorch(*queue("", "--dry-run")).json["items"]] == [
        "ant\nwith six legs",
        "bee",
    ]
    done = flyorch(*queue("", "--notify", f"cat >> {fake.folder}/told; exit 3")).expect(0)
    assert "lacks your uncommitted src/mine.sh" in done.stderr
    assert "--notify command exited with code 3" in done.stderr
    assert json.loads((fake.folder / "told").read_text()) == done.json
    assert (subjects(project), done.json["items"][1]["excused"]) == (["ant", "bee"], ["broken"])
    assert git(project, "diff", "--name-only", "main", "night").decode().split() == [
        "src/ant.sh",
        "src/bee.sh",
        CASES,
    ]
    assert before.items() <= contents(project).items()
    assert git(project, "status", "--porcelain") == b"?? src/mine.sh\n"
    first, second = (send["prompt"] for send in fake.sends)
    assert ("Goal: ant\nwith six legs" in first, "bee" in first) == (True, False)
    assert "Use tabs.\nThese items are done:\n- ant\n" in second

    write_files(project, {"plan.md": plan.replace("- [ ] ant", "- [ ] cat\n- [ ] ant")})
    assert statuses(flyorch("queue", "--json").expect(0)) == ["landed"] * 3
    assert len((fake.folder / "told").read_text().splitlines()) == 2
    assert statuses(flyorch(*queue("", "--fresh")).expect(0)) == ["landed"] * 3
    assert (subjects(project), len(fake.sends)) == (["ant", "bee", "cat"], 3)


def test_what_cannot_land_waits_for_the_user_and_the_rest_goes_on(queue, flyorch, fake, project):
    risky = adding("bee", "mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml")
    fake.script(**{"1": IDLE, "2": risky, "3": {"say": "BLOCKED: which cat?"}, "4": adding("dog")})
    done = flyorch(*queue("ant bee cat dog", "--notify", f"cat >> {fake.folder}/told")).expect(5)
    assert statuses(done) == ["failed", "needs_review", "needs_decision", "landed"]
    _, review, asking, _ = done.json["items"]
    assert ("ci.yml" in review["reason"], asking["reason"]) == (True, "BLOCKED: which cat?")
    assert "+bee=1" in (project / review["patch"]).read_text() == flyorch("diff", "--item", 2).stdout
    assert len((fake.folder / "told").read_text().splitlines()) == 3
    shown = flyorch("status").expect(0).stdout
    assert (
        "Item 3, needs decision: cat\n  BLOCKED: which cat?" in shown,
        "1 of 4 items landed" in shown,
    ) == (True, True)
    assert "--item" in flyorch("decide", "accept").error
    assert "draws on the budget" in flyorch("extend", "--run-dir", asking["run_dir"], "--calls", 9).error
    assert "draws on the budget" in flyorch("decide", "refuse", "--run-dir", asking["run_dir"]).error

    fake.script(**{"1": adding("ant"), "3": adding("cat")})
    flyorch("say", "--item", 1, "Ants are in src.").expect(0)
    flyorch("decide", "refuse", "--item", 3, "--note", "The black one.").expect(5)
    assert [send["prompt"].split("The user says: ")[1].split("\n")[0] for send in fake.sends[-2:]] == [
        "Ants are in src.",
        "The black one.",
    ]
    sends = len(fake.sends)
    flyorch("decide", "accept").expect(0)
    assert (subjects(project), len(fake.sends)) == (["dog", "ant", "cat", "bee"], sends)
    assert flyorch("verify", "--json").json["verdict"] == "IDENTICAL"

    report = project / flyorch("report", "--json").expect(0).json["output_dir"]
    assert not [
        name for name, content in contents(report).items() if b"which cat" in content or b"dog" in content
    ]
    assert json.loads((report / "queue.json").read_text())["models"][0]["calls"] == sends
    assert "title" not in (report / "items.csv").read_text()
    flyorch("report", "--with-source").expect(0)
    assert "| 2 | landed |" in (text := (report / "queue.md").read_text())
    assert "| bee |" in text
    assert flyorch("verify", "--run-dir", report, "--json").json["verdict"] == "PARTIAL"
    assert " dog\n" in flyorch("report", "--pull-request").stdout
    git(project, "branch", "--force", "night", "night~1")
    assert flyorch("verify", "--json").json["attempt"] == "item 2"
    assert "no longer on the branch" in flyorch(*queue("")).expect(5).json["items"][1]["reason"]
    flyorch("decide", "refuse").expect(4)
    assert "Nothing is left" in flyorch("extend", "--calls", 1).error
    (project / review["run_dir"] / "journal.jsonl").unlink()
    assert flyorch("verify", "--json").json["verdict"] == "CORRUPT"


def test_no_item_starves_the_rest_and_the_calls_are_a_total(queue, flyorch, fake, project):
    hog = {"shell": f"echo hog=$CALL >> {SHARED}"}
    fake.script(**{"1": hog, "2": adding("bee"), "3": adding("cat")})
    done = flyorch(*queue("ant bee cat", "--max-calls", 6)).expect(4)
    assert [send["run"] for send in fake.sends] == ["1", "1", "2", "3", "1", "1"]
    assert (done.json["status"], statuses(done)) == (
        "budget_exhausted",
        ["out_of_budget", "landed", "landed"],
    )
    assert (flyorch(*queue("", "--max-calls", 6)).expect(4).json["calls_used"], len(fake.sends)) == (6, 6)
    fake.script(always=adding("ant"))
    flyorch("extend", "--calls", 1).expect(0)
    assert flyorch(*queue("", "--max-calls", 6)).expect(0).json["calls_used"] == 7
    assert b"hog=1:1" not in git(project, "show", "night~1:" + SHARED)


@pytest.mark.parametrize("lifting", [(), ("--max-cost", "none"), ("--max-tokens", 9999)])
def test_a_model_with_no_price_takes_over_from_one_under_the_default_cap(queue, flyorch, fake, lifting):
    fake.script(**{"1": IDLE, "1:4": adding("ant")})
    assert statuses(flyorch(*queue("ant", "--price-input", 1, "--price-output", 1)).expect(4)) == ["failed"]
    done = flyorch(*queue("", "--model", "unpriced", *lifting)).expect(0)
    assert [model["calls"] for model in done.json["models"]] == [3, 1]
    assert flyorch("verify", "--json").json["verdict"] == "IDENTICAL"


def test_money_is_a_total_too(queue, flyorch, fake):
    fake.script(**{"1": {"shell": f"echo hog=$CALL >> {SHARED}"}, "2": adding("bee"), "3": adding("cat")})
    dollar_a_call = ("--price-input", 10_000, "--price-output", 0)
    done = flyorch(*queue("ant bee cat", *dollar_a_call, "--max-cost", 6, "--jobs", 3)).expect(4).json
    assert [(item["status"], item["cost"]) for item in done["items"]] == [
        ("out_of_budget", 4),
        ("landed", 1),
        ("landed", 1),
    ]
    assert (done["cost"], done["reason"], "extend --cost 6" in done["next"]) == (6, "cost", True)


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_small_cap_finishes_some_items_and_is_passed_by_one_request_at_most(queue, flyorch, model, jobs):
    def agent(prompt):
        word = prompt.partition("Goal: ")[2].split()[0]
        return [Shell("true"), Shell(adding(word)["shell"]), "Done."]

    model.script = agent
    metered = (*model.flags("command"), "--agent-command", SHELL_AGENT, "--sandbox")
    dollar_a_request = ("--price-input", 0, "--price-output", 1e6 / OUTPUT_TOKENS)
    done = flyorch(
        *queue("a1 a2 a3 a4 a5 a6 a7 a8", *metered, *dollar_a_request, "--max-cost", 6.5, "--jobs", jobs)
    )
    assert done.expect(4).json["cost"] == len(model.requests) == 7
    assert jobs > 1 or statuses(done)[:2] == ["landed"] * 2


def test_a_call_that_the_cap_overtakes_before_its_first_request_costs_nothing(
    queue, flyorch, model, tmp_path
):
    first, second, asked = (tmp_path / name for name in ("first", "second", "asked"))
    model.script = lambda prompt: asked.touch() or ["Done."]
    late = f"touch '{second}'; {once_there_is(asked)}; sleep 1"
    agent = f"if mkdir '{first}'; then {once_there_is(second)}; else {late}; fi; {SHELL_AGENT}"
    flags = (*model.flags("command"), "--agent-command", agent, "--jobs", 2, "--max-cost", 0.5)
    done = flyorch(*queue("a1 a2", *flags, "--price-input", 0, "--price-output", 1e6 / OUTPUT_TOKENS))
    assert (done.json["calls_used"], done.json["cost"], done.json["reason"]) == (2, 1, "cost")


def test_a_patch_with_no_test_of_its_goal_and_one_that_missed_a_note_wait_for_the_user(
    queue, flyorch, fake, project
):
    write_files(project, {CASES: case("base") + case("ant")})
    commit_all(project)
    turns = {
        "1": {"shell": f"echo ant=1 > {SHARED}; echo base=1 >> {SHARED}"},
        "2": adding("bee", once_there_is(fake.folder / "go")),
    }
    fake.script(**turns, always=adding("bee"))
    running = flyorch.start(*queue("mend bee", "--calls-per-attempt", 1))
    wait_until(lambda: fake.sends[1:])
    flyorch("say", "--item", 2, "With wings.").expect(0)
    wait_until(lambda: not any((project / "runs/queue-night/inbox").iterdir()))
    (fake.folder / "go").touch()
    first, second = (item["reason"] for item in flyorch.finish(running).expect(5).json["items"])
    assert ("It mends ant" in first, "your note came after" in second) == (True, True)
    flyorch("decide", "accept", "--item", 1).expect(5)
    flyorch("decide", "refuse", "--note", "Again.").expect(0)
    assert (subjects(project), "With wings." in fake.sends[2]["prompt"]) == (["mend", "bee"], True)
    assert flyorch("verify", "--json").json["verdict"] == "IDENTICAL"


def test_the_fly_gets_to_a_goal_that_no_test_can_show(queue, flyorch, fake, project, small_brain_dir):
    fake.script(fix={"write": {"CHANGES.md": "# News\n"}}, test=IDLE)
    done = flyorch(*queue("rename", "--conditions", "reflex", "--data-dir", small_brain_dir)).expect(5)
    assert "Its patch breaks no test." in done.json["items"][0]["reason"]
    flyorch("decide", "accept").expect(0)
    assert git(project, "show", "night:CHANGES.md") == b"# News\n"


def test_another_model_or_agent_takes_over_the_items_that_have_begun(queue, flyorch, fake, project):
    fake.script(
        **{"1": IDLE, "1:4": adding("ant"), "2": refusal(401, "Invalid API key"), "2.2": adding("bee")}
    )
    assert statuses(flyorch(*queue("ant bee")).expect(1)) == ["failed", "pending"]
    assert statuses(flyorch(*queue("", "--then-model", "big")).expect(1)) == ["landed", "pending"]
    assert "big" in " ".join(fake.sends[4]["argv"])
    git(project, "merge", "night")
    write_files(project, {"src/mine.sh": "mine=1\n"})
    commit_all(project)
    flyorch(*queue("", "--backend", "codex")).expect(0)
    assert (fake.sends[-1]["argv"][0], subjects(project)) == ("exec", ["bee"])
    assert git(project, "rev-parse", "night~1") == git(project, "rev-parse", "main")


def test_jobs_work_at_once_and_no_commit_breaks_a_test(queue, flyorch, fake, project):
    def after(*landed):
        return "; ".join(
            f"until git -C '{project}' cat-file -e night:src/{word}.sh; do sleep 0.05; done 2>/dev/null"
            for word in landed
        )

    def noting(word):
        return f"printf '\\n## Unreleased\\n\\n- {word}\\n' >> CHANGES.md"

    all_began = f"until [ $(wc -l < {fake.folder}/sends.jsonl) -ge 4 ]; do sleep 0.02; done"
    forbids_wasps = f'printf %s "{case("!wasp", "calm")}" >> {CASES}'
    turns = {
        "1": adding("ant", f"echo base=ant > {SHARED}; {noting('ant')}; {forbids_wasps}; {all_began}"),
        "2": adding("bee", f"{noting('bee')}; {after('ant')}"),
        "3": adding("cat", f"echo base=cat > {SHARED}; {after('bee')}"),
        "4": adding("dog", f"echo wasp=1 >> src/dog.sh; {after('cat')}"),
    }
    fake.script(**turns, **{"3.2": adding("cat"), "4.2": adding("dog")})
    flyorch(*queue("ant bee cat dog", "--jobs", 4)).expect(0)
    assert subjects(project) == ["ant", "bee", "cat", "dog"]
    prompts = {send["run"]: send["prompt"] for send in fake.sends}
    assert sorted(prompts) == ["1", "2", "3", "3.2", "4", "4.2"]
    assert f"conflicts with the branch in {SHARED}" in prompts["3.2"]
    assert ("fails calm: wanted !wasp" in prompts["4.2"], "+wasp=1" in prompts["4.2"]) == (True, True)
    assert git(project, "show", "night:CHANGES.md") == b"# Changes\n\n## Unreleased\n\n- ant\n- bee\n"


def test_a_test_that_an_earlier_item_mended_may_not_break_again(queue, flyorch, fake, project):
    write_files(project, {CASES: case("base") + case("!wasp", "calm"), "src/nest.sh": "wasp=1\n"})
    commit_all(project)
    landed = f"until git -C '{project}' cat-file -e night:src/ant.sh; do sleep 0.05; done 2>/dev/null"
    began = f"until [ $(wc -l < {fake.folder}/sends.jsonl) -ge 2 ]; do sleep 0.02; done"
    turns = {
        "1": adding("ant", f"rm src/nest.sh; {began}"),
        "2": adding("bee", f"echo wasp=2 >> src/bee.sh; {landed}"),
    }
    fake.script(**turns, always=adding("bee"))
    flyorch(*queue("ant bee", "--jobs", 2)).expect(0)
    assert git(project, "show", "night:src/bee.sh") == b"bee=1\n"


def test_tests_that_begin_to_fail_in_the_night_are_not_excused(queue, flyorch, fake, project, tmp_path):
    task = project / "flyorch.toml"
    task.write_text(task.read_text().replace("cat src/*", f"cat src/* {tmp_path}/service"))
    write_files(project, {CASES: case("base") + case("database")})
    commit_all(project)
    (tmp_path / "service").write_text("database")
    hook = project / ".git/hooks/reference-transaction"
    write_files(
        hook.parent,
        {hook.name: f"#!/bin/sh\ngit cat-file -e night:src/ant.sh && : > {tmp_path}/service\nexit 0"},
    )
    hook.chmod(0o755)
    fake.script(always=adding("ant"))
    done = flyorch(*queue("ant bee")).expect(1)
    assert (statuses(done), "now fail: database" in done.json["message"]) == (["landed", "pending"], True)


def test_a_bad_login_pauses_all_and_costs_no_item_its_calls(queue, flyorch, fake):
    fake.script(always=refusal(401, "Invalid API key"))
    done = flyorch(*queue("ant bee", "--calls-per-attempt", 1)).expect(1)
    assert (done.json["reason"], statuses(done), len(fake.sends)) == ("login", ["pending"] * 2, 1)
    fake.script(**{"1": adding("ant"), "2": adding("bee")})
    flyorch(*queue("")).expect(0)


def test_a_rate_limit_that_one_meets_makes_all_wait(queue, flyorch, fake, project):
    limit = refusal(429, "Rate limit reached. Please try again in 2s.")
    began = f"until [ $(wc -l < {fake.folder}/sends.jsonl) -ge 2 ]; do sleep 0.02; done"
    refused = "until grep -q rate_limit '%s'; do sleep 0.02; done" % (
        project / "runs/queue-night/queue.jsonl"
    )
    fake.script(
        **{
            "1:1": limit | {"shell": began},
            "2:1": {"shell": refused},
            "1": adding("ant"),
            "2": adding("bee"),
            "3": adding("cat"),
        }
    )
    flyorch(*queue("ant bee cat", "--jobs", 2)).expect(0)
    lines = map(json.loads, (project / "runs/queue-night/queue.jsonl").read_text().splitlines())
    (until,) = (
        datetime.fromisoformat(line["until"]).timestamp() for line in lines if line["type"] == "waiting"
    )
    assert [send["time"] >= until for send in fake.sends] == [False, False, True, True, True]


def test_a_failing_agent_does_not_use_up_the_plan(queue, flyorch, fake):
    fake.script(always=refusal(400, "No such parameter"))
    done = flyorch(*queue("a b c d e", "--calls-per-attempt", 1)).expect(1)
    assert (statuses(done), "No such parameter" in done.json["message"]) == (
        ["failed"] * 3 + ["pending"] * 2,
        True,
    )


@pytest.mark.parametrize("how", ["pause", "ctrl-c"])
def test_a_pause_loses_nothing_and_a_note_reaches_the_next_prompt(queue, flyorch, fake, project, how):
    fake.script(**{"1": adding("ant", once_there_is(fake.folder / "go")), "2": adding("bee")})
    running = flyorch.start(*queue("ant bee"))
    wait_until(lambda: fake.sends)
    assert statuses(flyorch("status", "--json")) == ["working", "pending"]
    assert "already writing" in flyorch(*queue("")).error
    flyorch("say", "Bees sting.").expect(0)
    if how == "pause":
        flyorch("pause").expect(0)
    else:
        os.killpg(running.pid, signal.SIGINT)
    wait_until(lambda: not any((project / "runs/queue-night/inbox").iterdir()))
    (fake.folder / "go").touch()
    done = flyorch.finish(running).expect(1 if how == "pause" else 130)
    assert (statuses(done), len(fake.sends)) == (["landed", "pending"], 1)
    flyorch(*done.json["next"].split()[1:]).expect(0)
    assert "The user says: Bees sting." in fake.sends[1]["prompt"]


@pytest.mark.parametrize(
    "point", ["branch.move.before", "branch.move.after", "journal.answered.before", "journal.begun.after"]
)
def test_a_kill_lands_no_item_twice(queue, flyorch, fake, project, point):
    fake.script(**{"1": adding("ant"), "2": adding("bee")})
    assert flyorch(*queue("ant bee"), FLYORCH_FAULT=point).code == -signal.SIGKILL
    assert flyorch("status", "--json").json["status"] == "interrupted"
    assert re.search(r"^ *1 +interrupted ", flyorch("status").stdout, re.MULTILINE)
    assert flyorch(*queue("")).expect(0).json["calls_used"] == 2
    assert (subjects(project), len(fake.sends)) == (["ant", "bee"], 2)
    assert flyorch("verify", "--json").json["verdict"] == "IDENTICAL"


def test_what_cannot_work_is_refused_before_anything_is_written(queue, flyorch, project):
    assert "is checked out" in flyorch(*queue("ant", "--branch", "main")).error
    assert "language model" in flyorch("queue", "plan.md").error
    assert "no plan at" in flyorch("queue", "nope.md").error
    assert "--jobs" in flyorch(*queue("", "--jobs", 99)).expect(2).stderr
    assert not (project / "runs").exists()


def test_the_python_api(fake, flyorch, project, monkeypatch):
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", flyorch.env["PATH"])
    fake.script(**{"1": adding("ant"), "2": adding("bee")})
    (project / "plan.md").write_text("## ant\n## bee\n")
    queue = api.Queue(
        "plan.md", backend="opencode", model="fake-1", base_url="http://127.0.0.1:9/v1", sandbox=False
    )
    first = queue.execute(lambda event: event.type == "settled" and queue.stop())
    assert (first.status, first.succeeded, first.branch) == ("interrupted", False, "flyorch-plan")
    assert queue.execute().succeeded
    assert subjects(project, "flyorch-plan") == ["ant", "bee"]
    with pytest.raises(api.InvalidSetting, match="goal"):
        api.Queue("plan.md", goal="x")
