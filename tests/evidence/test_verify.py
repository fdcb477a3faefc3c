import hashlib

import pytest

from flyneural import Bin, decode_bins
from flyneural.container import encode_ascending
from flyorch.instructions import Instruction
from flyorch.runner.selectors import shown_in
from flyorch.selectors.seeing.frame import draw_frame, encode_png
from flyorch.selectors.selector import seal
from tests.support.fake import CODEX, RANDOM, SOLVES
from tests.support.projects import MENDS, PYTEST, python_project
from tests.support.running import contents, rewrite_journal


@pytest.fixture
def verify(flyorch, small_brain_dir):
    def verified(*flags, brain=True):
        done = flyorch.on_run("verify", *flags, *(("--data-dir", small_brain_dir) if brain else ()))
        return done.expect(0 if done.json["verdict"] == "IDENTICAL" else 1).json

    return verified


def forge(flyorch, kind, attempt, turn, change):
    """Changes one record and rebuilds the chain, as a careful forger would."""
    records = flyorch.records()
    (target,) = (r for r in records if r.type == kind and (r.attempt, r.turn) == (attempt, turn))
    records[target.seq] = target.model_copy(update=change(target))
    rewrite_journal(flyorch.run_dir, records)


def place(result):
    return tuple(result[key] for key in ("verdict", "attempt", "turn", "window", "bin"))


def test_a_whole_run_is_identical_and_nothing_is_written(flyorch, pilot, verify):
    before, result = contents(pilot), verify()
    decisions = flyorch.records("decided")
    windows = 2 * sum(record.window is not None for record in decisions)
    assert (result["verdict"], result["skipped"]) == ("IDENTICAL", [])
    assert f"{len(decisions)} decisions and {windows} windows, made again" in result["checked"]
    assert f"{len(decisions) + 1} scores, from the stored patches" in result["checked"]
    assert contents(pilot) == before


def test_without_the_runs_brain_it_is_partial_and_says_what_it_skipped(flyorch, pilot, verify, standin_dir):
    for result in (verify(brain=False), verify("--data-dir", standin_dir, brain=False)):
        assert result["verdict"] == "PARTIAL"
        assert "spikes and choices" in result["skipped"][0]
    assert flyorch("verify", "--run-dir", pilot).stdout.startswith("PARTIAL\n  brain    synthetic")


@pytest.mark.parametrize("attempt", ["adaptive-2", "random-2"])
def test_a_forged_choice_with_a_new_seal_and_a_rebuilt_chain_is_diverged(flyorch, pilot, verify, attempt):
    def other_choice(decided):
        run = flyorch.reader
        (forged,) = (one for one in run.state.attempts if one.name == attempt)
        spikes = decided.window and decided.window.spike_sha256
        return {
            "instruction": Instruction.TEST,
            "seal": seal(shown_in(run.store, forged.turns[0]), spikes, Instruction.TEST, None),
        }

    forge(flyorch, "decided", attempt, 1, other_choice)
    assert place(verify()) == ("DIVERGED", attempt, 1, "choice", None)


def test_a_forged_choice_under_its_old_seal_shows_even_without_the_brain(flyorch, pilot, verify):
    forge(flyorch, "decided", "frozen-1", 1, lambda decided: {"instruction": Instruction.TEST})
    assert place(verify(brain=False))[:3] == ("DIVERGED", "frozen-1", 1)


@pytest.mark.parametrize(("kind", "window"), [("decided", "choice"), ("fed_back", "feedback")])
def test_one_forged_spike_is_found_with_its_bin(flyorch, pilot, verify, small_brain_dir, kind, window):
    def one_spike_fewer(record):
        store = flyorch.reader.store
        bins = decode_bins(store.read(record.window.spikes))
        bins[17] = Bin(encode_ascending(bins[17].neurons.repeat(bins[17].counts)[1:]))
        content = b"".join(spike_bin.encode() for spike_bin in bins)
        forged = {
            "spikes": store.put_public("spikes", content),
            "spike_sha256": hashlib.sha256(content).hexdigest(),
        }
        return {"window": record.window.model_copy(update=forged)}

    forge(flyorch, kind, "frozen-2", 2, one_spike_fewer)
    assert place(verify()) == ("DIVERGED", "frozen-2", 2, window, 17)
    said = flyorch("verify", "--run-dir", pilot, "--data-dir", small_brain_dir).stdout
    assert said.startswith(f"DIVERGED at frozen-2, turn 2, {window} window, bin 17")


@pytest.mark.parametrize(
    ("kind", "change", "words"),
    [
        ("fed_back", lambda store, record: {"reward": -1}, "the reward"),
        (
            "fed_back",
            lambda store, record: {"window": record.window.model_copy(update={"changed_edges": 1})},
            "memory",
        ),
        ("decided", lambda store, record: {"forecast": 0.99}, "forecast"),
        ("observed", lambda store, record: {"calls_left": 1}, "counts"),
        (
            "observed",
            lambda store, record: {
                "frame": store.put_public("frame.png", encode_png(draw_frame(4, 5, None, 1, 5)))
            },
            "the frame",
        ),
    ],
    ids=["reward", "memory", "forecast", "counts", "frame"],
)
def test_other_forgeries(flyorch, pilot, verify, kind, change, words):
    forge(flyorch, kind, "adaptive-1", 2, lambda record: change(flyorch.reader.store, record))
    result = verify()
    assert place(result)[:3] == ("DIVERGED", "adaptive-1", 2)
    assert words in result["problem"]


@pytest.mark.parametrize(
    "relabel", [None, {"name": "malecns-v1.0", "label": "MaleCNS v1.0", "synthetic": False}]
)
def test_a_brain_that_is_relabelled_or_left_out_is_diverged(flyorch, pilot, verify, relabel):
    started, *rest = flyorch.records()
    brain = relabel and started.brain.model_copy(update=relabel)
    rewrite_journal(pilot, [started.model_copy(update={"brain": brain}), *rest])
    result = verify()
    assert result["verdict"] == "DIVERGED"
    assert "brain" in result["problem"]


def test_a_score_that_the_patch_does_not_earn_is_diverged(flyorch, pilot, verify):
    def weaker(answered):
        store = flyorch.reader.store
        return {"patch": store.put_private("patch", store.read(answered.patch).replace(b"// 100", b"// 101"))}

    forge(flyorch, "answered", "random-1", 3, weaker)
    (pilot / "patches/random-1.patch").unlink()
    assert verify()["problem"] == "the patch scores 2/5, and the journal has 5/5"


@pytest.mark.parametrize(
    "pattern", ["journal.jsonl", "public/*.spikes", "private/*.output", "checkpoints/*", "patches/*"]
)
def test_a_changed_file_is_corrupt_and_is_named(pilot, verify, pattern):
    path = min(pilot.glob(pattern))
    content = path.read_bytes()
    path.write_bytes(content[:-9] + bytes([content[-9] ^ 1]) + content[-8:])
    result = verify()
    assert result["verdict"] == "CORRUPT"
    assert path.name in result["problem"]


def test_a_missing_file_or_a_lost_end_is_corrupt(flyorch, pilot, verify):
    next(pilot.glob("public/*.anatomy")).unlink()
    assert "anatomy is missing" in verify()["problem"]
    rewrite_journal(pilot, flyorch.records()[:10])
    assert "ends before call 2" in verify()["problem"]
    rewrite_journal(pilot, [])
    assert "empty" in verify()["problem"]


def test_a_run_with_crashes_failures_and_an_extension_replays_and_no_agent_is_called(
    flyorch, fake, verify, small_brain_dir
):
    bad_login = {"lines": ['{"type":"turn.failed","error":{"message":"status 401"}}'], "exit": 1}
    fake.script(send2=bad_login, send7=SOLVES, send8=SOLVES)
    flags = (*CODEX, "--conditions", "adaptive", "--repeats", "1", "--data-dir", small_brain_dir)
    flyorch.run(*flags).expect(1)
    flyorch.run(FLYORCH_FAULT="journal.fed_back.after").expect(-9)
    flyorch.run(FLYORCH_FAULT="journal.answered.before").expect(-9)
    flyorch.on_run("reconcile").expect(0)
    flyorch.on_run("extend", "--calls", "4").expect(0)
    flyorch.run()
    sends = len(fake.sends)
    assert (verify()["verdict"], len(fake.sends)) == ("IDENTICAL", sends)


def test_a_users_task_is_scored_again_only_when_asked(flyorch, fake, verify, tmp_path):
    fake.script(fix=MENDS)
    task = python_project(tmp_path / "project", test=f"touch {tmp_path}/ran; {PYTEST}")
    flyorch.run(*CODEX, *RANDOM, "--task", task).expect(0)
    (tmp_path / "ran").unlink()
    result = verify()
    assert (result["verdict"], (tmp_path / "ran").exists()) == ("IDENTICAL", False)
    assert "--rescore" in result["skipped"][0]
    assert "4 scores, from the stored patches" in verify("--rescore")["checked"]
    assert (tmp_path / "ran").exists()


def test_a_missing_run_is_an_error_and_no_verdict(flyorch):
    assert "no run in" in flyorch.on_run("verify").error
