import csv
import hashlib
import json
import shutil
from pathlib import Path

import jsonschema
import pytest
import rfc8785

from flyorch.journal.chain import GENESIS
from flyorch.journal.run import RunReader
from flyorch.runner.selectors import starting_memory
from flyorch.runner.stops import Interrupted
from flyorch.selectors.memory import read_memory
from flyorch.studies import lane
from flyorch.studies.journal import StudyReader
from flyorch.studies.report import schema_files
from flyorch.studies.results import all_attempts
from tests.released.files import EARLIER, answer
from tests.support.fake import CODEX, OPENCODE, SOLVES
from tests.support.projects import (
    BUGGY,
    MENDED,
    MENDS,
    PYTHON_FILES,
    SHELL_TEST,
    SOURCE,
    write_files,
    write_task,
)
from tests.support.running import contents

DOCS = Path(__file__).parents[2] / "docs"
STUDY = ("study", "--study-dir", "study", "--first-seed", 5001, "--json")
DISCOUNT = (*STUDY, *OPENCODE, "--task", "discount")


def attempts_in(folder):
    return all_attempts(StudyReader(folder).catch_up())


def test_a_study_from_plan_to_publication(flyorch, small_brain_dir, tmp_path):
    brain, folder = ("--data-dir", small_brain_dir), tmp_path / "study"
    flags = (
        "--arms",
        "random,readout,blind",
        "--seeds",
        2,
        "--tasks",
        2,
        "--train-tasks",
        2,
        "--max-calls",
        48,
    )
    done = flyorch(*STUDY, *brain, *flags).expect(0)
    result, attempts = done.json, attempts_in(folder)
    assert f"Plan {result['plan_sha256'][:16]}" in done.stderr and "16 of 16" in done.stderr
    assert (result["status"], result["finding"]) == ("completed", "no_difference_shown")
    assert [(one["first"], one["second"]) for one in result["comparisons"] if one["primary"]] == [
        ("readout", "random")
    ]
    assert "synthetic" in result["caveat"] and "flies or language models" in result["caveat"]
    for arm in result["arms"]:
        scored = [one for one in attempts if (one.arm, one.phase) == (arm["name"], "scored")]
        calls = [one.calls if one.status == "success" else 3 for one in scored]
        assert (arm["attempts"], arm["mean_calls"]) == (4, sum(calls) / 4)
        assert (
            arm["success_rate"]
            == arm["solved_by_call"][-1]
            == [one.status for one in scored].count("success") / 4
        )
    chance, learner, blind = result["arms"]
    assert chance["input_dependence"] == blind["input_dependence"] == 0
    assert [len(arm["learning_curve"]) for arm in (chance, learner)] == [0, 2]

    # Scored runs start from the trained memory, and leave it alone.
    memory = read_memory(folder / "memories/readout.5001.flymem")
    runs = [RunReader(path).catch_up() for path in sorted((folder / "runs/readout.5001").iterdir())]
    assert [(starting_memory(run) == memory, run.state.started.setup.learning) for run in runs] == [
        *[(True, False)] * 2,
        *[(False, True)] * 2,
    ]
    before = contents(folder)
    assert flyorch(*STUDY).expect(0).json == result
    assert "--seeds was 2, now 3" in flyorch(*STUDY, "--seeds", 3).error
    assert contents(folder) == before
    assert flyorch("verify", "--study-dir", folder, *brain, "--json").expect(0).json["verdict"] == "IDENTICAL"
    assert flyorch("verify", "--study-dir", folder, "--json").expect(1).json["verdict"] == "PARTIAL"

    flyorch("report", "--study-dir", folder, "--output-dir", "report").expect(0)
    report = contents(tmp_path / "report")
    assert {"index.html", "figures/learning.svg", "CITATION.cff", "player/index.html"} < report.keys()
    assert not any(str(tmp_path).encode() in content for content in report.values())
    assert b"The best with no brain, random, needed" in report["study.md"]
    assert report["study.md"].decode().split("\n\n")[1] == result["caveat"]
    rows = list(csv.DictReader(report["attempts.csv"].decode().splitlines()))
    assert [row["name"] for row in rows] == [one.name for one in attempts]
    for name, schema in schema_files().items():
        assert (DOCS / name).read_bytes() == schema, "run: python -m flyorch.studies.report docs/schemas"
    whole, line = map(json.loads, schema_files().values())
    jsonschema.validate(json.loads(report["study.json"]), whole)
    for text in report["study.jsonl"].splitlines():
        jsonschema.validate(json.loads(text), line)
    flyorch("verify", "--run-dir", "report/run.flyrec", *brain).expect(0)
    assert "published copy" in flyorch("study", "--study-dir", "report").error


def test_users_tasks_are_pinned_and_an_outage_pauses_the_study(flyorch, fake, tmp_path):
    roots = [write_files(tmp_path / name, PYTHON_FILES) for name in ("one", "two")]
    tasks = [
        word
        for n, root in enumerate(roots)
        for word in ("--task", write_task(root, name=f"=dates{n}", test=SHELL_TEST))
    ]
    fake.script(
        fix=MENDS,
        send1={"lines": ['{"type":"turn.failed","error":{"message":"401 Unauthorized"}}'], "exit": 1},
    )
    paused = flyorch(*STUDY, *CODEX, *tasks, "--arms", "always-fix,rule", "--seeds", 1)
    assert (paused.json["status"], paused.json["comparisons"], len(fake.sends)) == ("paused", [], 1)
    assert "login" in paused.error

    (roots[1] / SOURCE).write_text(MENDED)
    (roots[0] / SOURCE).write_text(BUGGY + "raise SystemExit\n")
    result = flyorch(*STUDY).expect(0).json
    attempts = attempts_in(tmp_path / "study")
    assert [(one.baseline_passed, one.calls, one.disturbed) for one in attempts] == [
        (1, 2, True),
        *[(1, 1, False)] * 3,
    ]
    assert (result["tasks_left_out"], [arm["attempts"] for arm in result["arms"]]) == (1, [1, 1])

    answer(flyorch("report", "--study-dir", "study", "--json"), "report a study")
    report = contents(tmp_path / "study/report")
    assert b",'=dates0," in report["attempts.csv"]
    assert not any(b"is_leap" in content or str(tmp_path).encode() in content for content in report.values())


def test_an_attempt_that_fails_early_is_not_cheap_and_keeps_to_its_share(flyorch, fake):
    fake.script(fix=SOLVES, send1={"write": {"test_discount.py": ""}})
    result = flyorch(*DISCOUNT, "--arms", "rule,always-fix", "--seeds", 1).expect(0).json
    assert [(arm["success_rate"], arm["mean_calls"]) for arm in result["arms"]] == [(0, 5), (1, 1)]
    assert result["calls_used"] == 2

    fake.script(always={})
    flags = ("--study-dir", "capped", "--arms", "rule,random", "--seeds", 2, "--max-tokens", 960)
    result = flyorch(*DISCOUNT, *flags).expect(4).json
    assert (result["tokens"], result["calls_used"], len(fake.sends)) == (960, 8, 10)


def test_overshot_shares_cannot_add_up_past_the_total(flyorch, fake):
    fake.script(always={})
    done = flyorch(*DISCOUNT, "--arms", "rule,random", "--seeds", 3, "--max-tokens", 200)
    assert "have used 240 tokens, and the limit is 200" in done.error
    assert (done.json["status"], done.json["calls_used"], len(fake.sends)) == ("paused", 2, 2)
    assert "have used 240 tokens" in flyorch(*STUDY).error and len(fake.sends) == 2


def test_a_late_attempt_gets_only_what_the_earlier_ones_have_left(flyorch, fake):
    fake.script(always={})  # each call uses 120 tokens, and each share is 250
    result = flyorch(*DISCOUNT, "--arms", "rule,random", "--seeds", 1, "--max-tokens", 500).expect(4).json
    assert (result["status"], result["tokens"]) == ("completed", 360 + 240)


@pytest.mark.parametrize("turn", [SOLVES, {}], ids=["in the last send", "in an earlier one"])
def test_unknown_usage_under_a_cap_pauses_until_it_is_accepted(flyorch, fake, turn):
    fake.script(send1={**turn, "usage": False}, fix=SOLVES)
    flags = (*DISCOUNT, "--arms", "always-fix,rule", "--seeds", 1, "--max-tokens", 10_000)
    for _ in range(2):
        assert "--accept-unknown-usage" in flyorch(*flags).error and len(fake.sends) == 1
    result = flyorch(*flags, "--accept-unknown-usage").expect(0).json
    assert (result["tokens"], result["tasks_left_out"], result["calls_used"]) == (None, 0, len(fake.sends))


def test_failed_sends_are_no_arms_fault_and_do_not_use_up_the_plan(flyorch, fake):
    fake.script(always={"lines": [], "stderr": "status 503", "exit": 1})
    flags = (*DISCOUNT, "--arms", "always-fix,rule", "--seeds", 3)
    assert "3 calls in a row failed" in flyorch(*flags).error and len(fake.sends) == 3
    fake.script(fix=SOLVES)
    result = flyorch(*flags).expect(0).json
    assert (result["tasks_left_out"], result["seeds_analysed"], len(fake.sends)) == (2, [5003], 6)


def test_a_run_that_was_removed_or_extended_is_not_paid_for(flyorch, fake, tmp_path):
    fake.script(always={})
    flags = (*DISCOUNT, "--arms", "rule", "--seeds", 1, "--tasks", 3, "--max-calls", 6)
    flyorch(*flags, FLYORCH_FAULT="journal.answered.after:3")
    first, second = sorted((tmp_path / "study/runs/rule.5001").iterdir())
    aside = first.rename(tmp_path / "aside")
    assert "would be paid for again" in flyorch(*flags).error

    aside.rename(first)
    flyorch("extend", "--run-dir", second, "--calls", 10).expect(0)
    result = flyorch(*flags).expect(4).json
    assert (result["tasks_left_out"], result["calls_used"], len(fake.sends)) == (1, 5, 5)


def test_a_pause_lets_a_send_under_way_end(tmp_path, monkeypatch):
    monkeypatch.setattr(lane, "LOOK_EVERY_SECONDS", 0)
    study = lane.Presence(tmp_path)
    worker = lane.Absence(study.path, grace_seconds=-1)
    worker.check()
    study.pause()
    with pytest.raises(Interrupted):
        worker.check()
    assert not worker.is_set()
    study.close()
    assert worker.is_set()


def test_a_refused_study_leaves_nothing(flyorch, fake, tmp_path):
    passing = write_task(write_files(tmp_path / "dates", PYTHON_FILES | {SOURCE: MENDED}), test=SHELL_TEST)
    for flags, cause in (
        (("--arms", "rule", "--task", passing), "already passes"),
        (("--arms", "frozen", "--data-dir", "mistyped"), "No brain is prepared"),
        (("--arms", "rule", *CODEX, "--max-cost", 5), "--max-cost needs prices"),
        (("--study-dir", "dates"), "holds no study"),
    ):
        assert cause in flyorch(*STUDY, *flags).error
    for flags in (
        ("--arms", "rule,nobody"),
        ("--workers", 2, "--scheduler", "x"),
        ("--effect", "nan"),
        ("--seeds", 0),
    ):
        flyorch(*STUDY, *flags).expect(2)
    assert not (tmp_path / "study").exists()
    assert "There is no study" in flyorch("report", "--study-dir", "study").error


@pytest.mark.parametrize("fault", ["journal.lane_ended.torn", "journal.study_planned.torn"])
def test_a_crash_outside_a_send_changes_no_result(flyorch, fake, tmp_path, fault):
    flags = (*DISCOUNT, "--arms", "random,rule", "--seeds", 1)
    assert flyorch(*flags, FLYORCH_FAULT=fault).code == -9
    result = flyorch(*flags).expect(0).json
    assert (result["tasks_left_out"], len(fake.sends)) == (0, result["calls_used"])
    assert result["arms"] == flyorch(*flags, "--study-dir", "whole").expect(0).json["arms"]


def rewrite(journal, name, change):
    """Change one field wherever it stands, and make the chain whole again, in the journal's own format."""
    previous, lines = GENESIS, []
    for fields in map(json.loads, journal.read_bytes().splitlines()):
        del fields["hash"]
        body = rfc8785.dumps(
            fields | {"previous": previous} | ({name: change(fields[name])} if name in fields else {})
        )
        previous = hashlib.sha256(body).hexdigest()
        lines.append(b'{"hash":"%s",%s\n' % (previous.encode(), body[1:]))
    journal.write_bytes(b"".join(lines))


def test_a_study_of_format_1_opens_and_changes_to_it_are_found(flyorch, tmp_path):
    def verdict(change):
        shutil.rmtree(folder := tmp_path / "study", ignore_errors=True)
        shutil.unpack_archive(EARLIER / "study.tar.xz", folder, filter="data")
        change(folder)
        return flyorch("verify", "--study-dir", folder, "--json").json["verdict"]

    def with_field(name, change):
        return lambda folder: rewrite(folder / "study.jsonl", name, change)

    assert verdict(lambda folder: None) == "IDENTICAL"
    assert flyorch("study", "--study-dir", "study", "--json").expect(0).json["attempts_ended"] == 3
    assert "is a study" in flyorch("status", "--run-dir", "study").error
    flattered = with_field("attempts", lambda rows: [row | {"calls": 0} for row in rows])
    assert verdict(flattered) == "DIVERGED"
    assert verdict(with_field("probe_choices", lambda made: made[1:])) == "DIVERGED"
    assert verdict(with_field("plan", lambda plan: plan | {"alpha": 0.5})) == "CORRUPT"
    assert verdict(lambda folder: shutil.rmtree(folder / "runs/random.5001")) == "CORRUPT"


def test_the_published_results_follow_from_their_journal(flyorch, tmp_path):
    folder = shutil.copytree(DOCS / "results/study", tmp_path / "published")
    found = flyorch("verify", "--study-dir", folder, "--json").expect(1).json
    assert found["verdict"] == "PARTIAL" and "computed again" in found["checked"][-1]

    results = json.loads((folder / "study.json").read_text())
    results["comparisons"][0]["calls_saved"] += 0.01
    (folder / "study.json").write_text(json.dumps(results))
    assert flyorch("verify", "--study-dir", folder, "--json").expect(1).json["verdict"] == "DIVERGED"
