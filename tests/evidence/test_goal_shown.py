"""One run takes every step of a goal. The pages, `watch` and the exports tell each, and keep its secrets."""

import csv
import io
import json

import tomlkit

from tests.evidence.test_report import holding, report
from tests.runner.test_goal import CODE, FITTED, OLD, RUNNER, TESTS, WRONG, writes
from tests.server.stage import serving
from tests.support.fake import CODEX
from tests.support.made_up import made_up
from tests.support.projects import write_files

SECRET = "ghp_" + made_up("goal", 36)
PRIVATE = ("my-goal", "my-dispute", "my-answer", "my-notes", "my-case", "my-harder", "my-check", "my-easy")


def said(name):
    return f"{name} {SECRET}"


def test_each_step_is_told_and_nothing_private_is(flyorch, fake, tmp_path):
    old, proposed = OLD + "it('old', 4, 4 5)\n", OLD + "it('old', 5, 4 5)\n"
    case = f"it('my-case.{SECRET}', 2, 1 2)\n"
    task = {"test": RUNNER, "challenge": True, "checks": {"my-check": f"echo {SECRET}"}}
    project = write_files(
        tmp_path / "project", {CODE: WRONG, TESTS: old, "flyorch.toml": tomlkit.dumps(task)}
    )
    fake.script(
        send1=writes(tests=old + "it('my-easy', 1, 1)\n"),
        send2=writes(tests=old + case),
        send3=writes(FITTED, proposed + case, say=said("DISPUTE: my-dispute")),
        send4=writes(tests=proposed + case + f"it('my-harder.{SECRET}', 3, 1 2 3)\n"),
        send5={"say": said("my-notes")},
    )
    flags = ("--task", project, "--goal", said("my-goal"), "--conditions", "random", "--max-calls", 5)
    flyorch.run(*CODEX, *flags).expect(5)
    assert "Needs a decision" in flyorch("watch", "--run-dir", flyorch.run_dir).stdout
    with serving(tmp_path, "--run-dir", flyorch.run_dir) as server:
        status = server.backlog()[2]
        assert status["outcome"] == "Needs a decision"
        assert status["message"] == "Needs a decision: the agent disputes a test."
        flyorch.on_run("decide", "accept", "--note", said("my-answer")).expect(0)
        moments, _, status = server.backlog()
        assert status["outcome"] == "Completed: solved, but review the patch"
        turns = {moment["turn"]["number"]: moment["turn"] for moment in moments if moment["turn"]}
        sent = [turn["send"]["lines"] for turn in turns.values() if turn["send"]]
        lines = [server.get(f"/api/runs/~attached/{address}?masked=1").json() for address in sent]
        assert [word for word in (*PRIVATE, SECRET) if word in json.dumps([moments, status, lines])] == []

        refused, proof, dispute, challenge, free, _ = turns.values()
        before, after = (
            server.get(f"/api/runs/~attached/{proof[when]['tests']}").json() for when in ("before", "after")
        )
    assert [refused["after"][key] for key in ("passed", "total", "unproven")] == [2, 2, True]
    assert [test["name"] for test in before["tests"]] == ["one", "old", "(the check my-check)"]
    assert "my-easy passes already" in before["note"]
    assert [test["name"][:7] for test in after["tests"] if test["frozen"]] == ["my-case"]
    assert (dispute["remarks"][-1], dispute["after"]["passed"]) == ("The user accepted the agent's claim.", 3)
    assert "a challenge" in challenge["remarks"][0]
    assert free["send"] is None and "no call" in free["remarks"][0]

    flyorch.on_run("apply", "--reviewed").expect(0)
    files = report(flyorch, tmp_path / "public")
    assert {word: holding(files, word) for word in (*PRIVATE, SECRET) if holding(files, word)} == {}
    assert "was applied, after the user's review" in files["pilot.md"].decode().replace("\\", "")
    facts = json.loads(files["pilot.json"])
    assert (facts["needs_review"], facts["applied"]) == (True, "random-1")
    rows = list(csv.DictReader(io.StringIO(files["turns.csv"].decode())))
    columns = ("instruction", "sent", "call", "total", "claim")
    assert [[row[name] for name in columns] for row in rows[:5]] == [
        ["test", "test", "1", "2", ""],
        ["test", "test", "2", "3", ""],
        ["fix", "fix", "3", "3", "dispute"],
        ["fix", "test", "4", "4", ""],
        ["test", "", "", "4", ""],
    ]

    files = report(flyorch, tmp_path / "with source", "--with-source")
    assert [word for word in (*PRIVATE, SECRET) if not holding(files, word)] == [SECRET]
    assert all(
        word in files["pilot.md"].decode().replace("\\", "") for word in ("my-case", "my-check: passed")
    )
