"""The pilot's rules: order, sessions, memory, feedback, calls and resuming."""

import json
import re
import shutil

import pytest

from flyneural import decode_bins, load_brain
from flyorch.runner.answers import read_details
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import create_selector
from flyorch.selectors.seeing.frame import Sight, decode_png
from tests.support.fake import CODEX, ONCE, OPENCODE, RANDOM, SOLUTION, SOLVES, returning
from tests.support.running import contents, wait_until

PILOT = ["adaptive-1", "frozen-1", "random-1", "adaptive-2", "frozen-2", "random-2"]

SEEING = ("--conditions", "adaptive,frozen,random")


def of(records, attempt):
    return [record for record in records if record.attempt == attempt]


def test_an_agent_that_never_succeeds_gets_five_calls_an_attempt_and_thirty_in_all(
    flyorch, fake, small_brain_dir
):
    fake.script()
    result = flyorch.run(*CODEX, *SEEING, "--data-dir", small_brain_dir).expect(4).json
    assert (result["status"], result["calls_used"], len(fake.sends)) == ("budget_exhausted", 30, 30)
    assert [(a["name"], a["calls"], a["status"]) for a in result["attempts"]] == [
        (name, 5, "budget_exhausted") for name in PILOT
    ]
    assert [plan.seed for plan in flyorch.reader.state.started.plan if plan.condition == "random"] == [
        1729,
        1730,
    ]
    assert [send["reservations"] for send in fake.sends] == list(range(1, 31))
    assert ["resume" in send["argv"] for send in fake.sends] == [False, True, True, True, True] * 6
    assert ["You may edit only" in send["prompt"] for send in fake.sends] == [
        True,
        False,
        False,
        False,
        False,
    ] * 6
    assert {send["prompt"].split("\n")[0] for send in fake.sends} == {
        "Analyze the failure and explain the likely cause without editing.",
        "Fix the discount function while preserving the tests.",
        "Run the tests and report the result.",
    }
    assert len(flyorch.records("fed_back")) == 30


def test_adaptive_keeps_only_confirmed_memory_and_frozen_keeps_nothing(flyorch, fake, small_brain_dir):
    result = flyorch.run(*CODEX, *SEEING, "--data-dir", small_brain_dir).expect(0).json
    assert [attempt["status"] for attempt in result["attempts"]] == ["success"] * 6
    decided, fed_back, store = flyorch.records("decided"), flyorch.records("fed_back"), flyorch.reader.store

    frozen = [record for record in decided + fed_back if record.attempt.startswith("frozen")]
    assert len({(record.window.weights_sha256, record.window.changed_edges) for record in frozen}) == 1
    assert [d.seal for d in of(decided, "frozen-1")] == [d.seal for d in of(decided, "frozen-2")]
    assert of(fed_back, "adaptive-1")[-1].window.changed_edges > 0

    # The same frames and rewards, straight into a selector, give the second attempt's spikes and weights.
    selector = create_selector("adaptive", SelectorOptions(load_brain(small_brain_dir)))
    for attempt in flyorch.reader.state.attempts[::3]:
        selector.begin_attempt(0)
        for turn in attempt.turns:
            seen, after = (
                Sight(0, 0, frame=decode_png(store.read(r.frame))) for r in (turn.observed, turn.fed_back)
            )
            choice = selector.decide(seen, lambda spike_bin: None).activity
            feedback = selector.feed_back(after, turn.fed_back.reward, lambda spike_bin: None)
            assert choice.spike_sha256 == turn.decided.window.spike_sha256
            assert feedback.weights_sha256 == turn.fed_back.window.weights_sha256
    assert (
        of(decided, "adaptive-2")[0].window.weights_sha256
        != of(decided, "adaptive-1")[0].window.weights_sha256
    )

    bins = list(decode_bins(store.read(decided[0].window.spikes)))
    assert (len(bins), sum(int(b.counts.sum()) for b in bins)) == (50, decided[0].window.total_spikes)


def test_reward_follows_the_passing_count(flyorch, fake):
    fake.script(send3=returning("subtotal_cents"), send4=returning("1"))
    flyorch.run(*CODEX, *ONCE).expect(4)
    assert [record.score.passed for record in flyorch.records("evaluated")] == [1, 1, 2, 0, 0]
    assert [record.reward for record in flyorch.records("fed_back")] == [0, 0, 1, -1, 0]
    assert "+    return subtotal_cents\n" in (flyorch.run_dir / "patches/random-1.patch").read_text()


def test_a_protected_change_disqualifies_although_the_tests_would_pass(flyorch, fake):
    fake.script(fix={"write": {"discount.py": SOLUTION, "test_discount.py": "# gone"}})
    result = flyorch.run(*CODEX, *ONCE).expect(4).json
    assert (result["attempts"][0]["status"], result["attempts"][0]["passed"]) == ("disqualified", 1)
    assert [record.turn for record in flyorch.records("fed_back")] == [1, 2]
    details = read_details(flyorch.reader.store, flyorch.records("answered")[-1])
    assert details.violations == ["test_discount.py (changed although protected)"]


def test_edits_under_investigate_and_test_are_undone_and_recorded(flyorch, fake):
    sneaks = {"write": {"discount.py": SOLUTION, "notes/scratch.txt": "x"}}
    fake.script(
        investigate=sneaks,
        test=sneaks,
        fix={"shell": "! grep -q 100 discount.py && ! test -e notes || rm test_discount.py"},
    )
    result = flyorch.run(*CODEX, *RANDOM).expect(4).json
    assert [(a["status"], a["passed"], a["patch"]) for a in result["attempts"]] == [
        ("budget_exhausted", 1, None)
    ] * 2
    answers = flyorch.records("answered")
    assert [answer.undone_files for answer in answers] == [2, 2, 0, 0, 2, 2, 2, 2, 0, 0]
    assert b"+    return subtotal_cents * (100" in flyorch.reader.store.read(answers[0].undone_patch)
    sandboxes = [re.search(r'sandbox_mode="?([\w-]+)', " ".join(send["argv"]))[1] for send in fake.sends[5:]]
    assert sandboxes == ["read-only"] * 2 + ["workspace-write"] * 3


def test_max_calls_lowers_the_total_and_survives_resume(flyorch, fake):
    paused = flyorch.run(*CODEX, *RANDOM, "--max-calls", "4", "--stop-after-attempts", "1").expect(0).json
    assert (paused["status"], paused["calls_used"], paused["pending"]) == ("paused", 3, ["random-2"])
    for _ in range(2):
        result = flyorch.run(*CODEX, *RANDOM).expect(0).json
        assert (result["status"], result["calls_used"], len(fake.sends)) == ("budget_exhausted", 4, 4)


def test_max_calls_cannot_raise_the_total_and_unused_calls_do_not_transfer(flyorch, fake):
    fake.script(send3=SOLVES)
    result = flyorch.run(*CODEX, *RANDOM, "--max-calls", "99").expect(0).json
    assert (result["status"], [attempt["calls"] for attempt in result["attempts"]]) == ("completed", [3, 5])
    assert {"scope": "run", "measure": "calls", "amount": 10} in result["limits"]


def test_changed_settings_are_refused_by_name(flyorch, fake):
    flyorch.run(*CODEX, *RANDOM, "--stop-after-attempts", "1").expect(0)
    before = contents(flyorch.run_dir)
    for flag, value in {
        "--backend": "opencode",
        "--model": "other",
        "--base-url": "http://127.0.0.1:10/v1",
        "--conditions": "frozen",
        "--repeats": "3",
        "--max-calls": "9",
        "--deadline": "9",
    }.items():
        assert f"{flag} was " in flyorch.run(flag, value).error
    fake.script(version="10.0.0")
    assert "the version of codex was 9.9.9, now 10.0.0" in flyorch.run().error
    assert contents(flyorch.run_dir) == before


def test_another_brain_is_refused_but_the_same_one_may_move(
    flyorch, fake, small_brain_dir, standin_dir, tmp_path
):
    flyorch.run(
        *CODEX, "--conditions", "frozen", "--data-dir", small_brain_dir, "--stop-after-attempts", "1"
    ).expect(0)
    assert "the brain in --data-dir was" in flyorch.run("--data-dir", standin_dir).error
    flyorch.run("--data-dir", shutil.copytree(small_brain_dir, tmp_path / "moved")).expect(0)


def test_the_journal_pins_the_run_and_holds_nothing_private(flyorch, fake, small_brain_dir, tmp_path):
    fake.script(always={"say": "PLANTED-TEXT", "session": "ses_planted", **SOLVES})
    flyorch.run(*OPENCODE, "--conditions", "frozen", "--data-dir", small_brain_dir).expect(0)
    journal = (flyorch.run_dir / "journal.jsonl").read_text()
    first = json.loads(journal.splitlines()[0])
    assert first["brain"]["sha256"] == load_brain(small_brain_dir).info.sha256
    assert (first["format"], first["backend"]["model"], first["backend"]["cli_version"]) == (
        2,
        "fake-1",
        "9.9.9",
    )
    assert first["backend"]["permissions"]["investigate"] == "tools read, glob, grep"
    assert first["software"]["version"] in flyorch("--version").stdout
    for private in (
        "PLANTED-TEXT",
        "ses_planted",
        str(tmp_path),
        str(small_brain_dir),
        "127.0.0.1",
        "subtotal",
    ):
        assert private not in journal
    assert not (flyorch.run_dir / ".work").exists()


@pytest.mark.parametrize(
    ("flags", "script", "cure"),
    [
        (("--backend", "codex"), {}, "--model"),
        (("--backend", "opencode", "--model", "bare"), {}, "PROVIDER/MODEL"),
        (("--model", "some"), {}, "--backend opencode"),
        ((*CODEX, "--api-key-env", "UNSET_KEY"), {}, "UNSET_KEY is empty or not set"),
        ((*CODEX, "--base-url", "http://me:pw@127.0.0.1/v1"), {}, "no password"),
        (CODEX, {"sandbox_error": 1}, "user namespaces"),
        ((*CODEX, "--max-cost", "1"), {}, "--price-input"),
        (("--conditions", "frozen", "--data-dir", "absent"), {}, "flyorch prepare"),
        (("--task", "absent.toml"), {}, "flyorch init"),
    ],
)
def test_what_cannot_work_is_refused_before_any_spend_and_leaves_nothing(flyorch, fake, flags, script, cure):
    fake.script(**script)
    assert cure in flyorch.run(*RANDOM, *flags).error
    assert not fake.sends
    assert not flyorch.run_dir.exists()


def test_a_missing_cli_comes_with_its_install_command(flyorch, tmp_path):
    assert "npm install -g @openai/codex@" in flyorch.run(*CODEX, *ONCE, PATH=str(tmp_path)).error


def test_corrupt_data_is_refused_before_any_spend(flyorch, fake, small_brain_dir, tmp_path):
    broken = shutil.copytree(small_brain_dir, tmp_path / "broken")
    largest = max(
        (path for path in broken.rglob("*") if path.is_file()), key=lambda path: path.stat().st_size
    )
    content = bytearray(largest.read_bytes())
    content[len(content) // 2] ^= 0xFF
    largest.chmod(0o644)
    largest.write_bytes(content)
    assert "prepare" in flyorch.run(*CODEX, "--data-dir", broken).error
    assert not fake.sends


def test_a_second_writer_is_refused(flyorch, fake):
    fake.script(always={"sleep": 300})
    flyorch.start_run(*CODEX, *ONCE)
    wait_until(lambda: fake.sends)
    assert "already writing" in flyorch.run(*CODEX, *ONCE).error
    assert len(fake.sends) == 1


def test_a_folder_with_other_files_is_not_taken_over(flyorch):
    flyorch.run_dir.mkdir()
    (flyorch.run_dir / ".gitignore").write_text("mine")
    assert "not empty" in flyorch.run(*ONCE).error
    assert contents(flyorch.run_dir) == {".gitignore": b"mine"}


@pytest.mark.parametrize(
    "flags",
    [
        ("--conditions", "clever"),
        ("--conditions", "random,random"),
        ("--backend", "gpt"),
        ("--repeats", "0"),
        ("--max-calls", "-1"),
        ("--deadline", "nan"),
        ("--price-input", "1"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_flag(flyorch, flags):
    assert flags[0] in flyorch.run(*flags).expect(2).stderr
