"""The reflex selector, on a made-up brain with FlyWire's files and on the synthetic stand-in."""

import csv
import hashlib
import itertools
import json
import shutil

import pytest

from benchmarks import reflex_in_work as benchmark
from flyneural import decode_bins, load_brain
from flyneural.brain import Brain, Notes, save_brain
from flyneural.prepare import import_folder
from flyorch.agents.temperaments import TEMPERAMENTS
from flyorch.evidence.verify import verify_run
from flyorch.journal.run import RunReader
from flyorch.runner.selectors import pinned_parts
from flyorch.selectors.kind import Parts, SelectorOptions
from flyorch.selectors.probe import hearing_of
from flyorch.selectors.reflex import in_work
from flyorch.selectors.seeing import frame
from flyorch.selectors.selector import Observation
from tests.neural.flywire import PROJECTIONS, write_codex, write_shiu
from tests.selectors.playing import FIX, INVESTIGATE, TEST, ignore, selector
from tests.support.fake import CODEX, SOLVES, failing, returning
from tests.support.forked import ForkedFlyorch
from tests.support.projects import MENDS, SHELL_TEST, flag_project, python_project, turning_on
from tests.support.running import rewrite_journal

REFLEX = ("--conditions", "reflex", "--repeats", 1)


@pytest.fixture
def flyorch(tmp_path):
    with ForkedFlyorch(tmp_path) as program:
        yield program


def made_up(folder, without=()):
    return import_folder(write_codex(folder / "codex", without), folder)


@pytest.fixture(scope="module")
def brain_dir(tmp_path_factory):
    made_up(folder := tmp_path_factory.mktemp("made-up"))
    return folder


@pytest.fixture(params=["made-up", "stand-in"])
def brain(request, brain_dir, small_brain):
    return load_brain(brain_dir) if request.param == "made-up" else small_brain


def decide(chooser, passed, total, previous=None, last=None, calls_left=4):
    return chooser.decide(Observation(passed, total, last, calls_left, previous), ignore)


@pytest.mark.parametrize(
    ("state", "instruction", "reason"),
    [
        ((1, 5), FIX, "chase_reflex"),
        ((699, 700), FIX, "chase_reflex"),
        ((3, 5, 1, FIX), FIX, "chase_reflex"),
        ((1, 5, 1, INVESTIGATE), FIX, "chase_reflex"),
        ((1, 5, 4, TEST), FIX, "chase_reflex"),  # a flaky test, not a Fix
        ((1, 5, None, FIX), FIX, "chase_reflex"),  # the last call failed, and has no score
        ((0, 5, 4, FIX), INVESTIGATE, "escape_reflex"),
        ((698, 700, 699, FIX), INVESTIGATE, "escape_reflex"),
        ((1, 5, 1, FIX), TEST, "walk_reflex"),
        ((5, 5), TEST, "walk_reflex"),
    ],
)
def test_each_state_sets_off_its_reflex(brain, state, instruction, reason):
    decision = decide(selector("reflex", brain), *state)
    assert (decision.instruction, decision.reason) == (instruction, reason)


@pytest.mark.parametrize(
    ("history", "state", "instruction"),
    [
        ("", {"passed": 0, "total": 1, "wants": "proof", "calls_left": 2}, TEST),
        ("tested", {"wants": "proof"}, TEST),  # its tests were refused
        ("tested tested", {"wants": "proof", "calls_left": 3}, FIX),  # as for a change to the docs
        ("tested tested", {"wants": "proof", "calls_left": 18}, FIX),
        ("", {"wants": "proof", "calls_left": 1}, FIX),  # which is asked for the tests too
        ("cut_short", {"wants": "proof"}, FIX),
        ("tested", {}, FIX),
        ("gained stalled", {}, FIX),
        ("gained broke", {}, INVESTIGATE),
        ("stalled stalled", {"passed": 0, "calls_left": 2}, INVESTIGATE),
        ("stalled stalled", {"calls_left": 1}, FIX),
        ("stalled stalled cut_short", {}, FIX),
        ("cut_short", {"passed": 5, "wants": "challenge", "calls_left": 1}, TEST),
    ],
)
def test_each_state_of_work_sets_off_its_reflex(brain, history, state, instruction):
    seen = Observation(**{"passed": 4, "total": 5, **state}, history=tuple(history.split()))
    assert selector("reflex", brain, is_work=True).decide(seen, ignore).instruction == instruction


def test_in_work_the_reflexes_earn_their_calls(brain):
    reflex = benchmark.policy_of("reflex", SelectorOptions(brain, parts=Parts(in_work(brain.reflexes))))
    assert benchmark.calls_made(reflex, ("stalled",) * 7, has_goal=True) == "TFFIFFFIFFF"
    assert benchmark.count_within_bounds(reflex) == "3,280 of 3,280"
    for name in ("stubborn", "careful"):
        agent, first = TEMPERAMENTS[name].in_work(), benchmark.start(5, has_goal=False)
        assert (
            benchmark.prospect(agent, reflex, first)[0] < benchmark.prospect(agent, lambda _: FIX, first)[0]
        )


def test_a_reflex_that_the_user_has_mapped_stays_so_in_work(small_brain):
    chase, escape, walk = small_brain.reflexes.pathways
    own = [
        escape.model_copy(update={"strength": {"regressed": 1.0}}),
        walk.model_copy(update={"name": "turn"}),
    ]
    first, *others = in_work(small_brain.reflexes.model_copy(update={"pathways": [chase, *own]})).pathways
    assert "cut_short" in first.strength and others == own


def test_a_brain_is_probed_with_the_mapping_that_the_run_will_use(tmp_path):
    options = SelectorOptions(made_up(tmp_path, ["DNp01"]), is_work=True)
    assert hearing_of("reflex", options, thorough=True).choices == [FIX, TEST]


def test_work_counts_broken_tests_one_by_one_and_pins_its_mapping(flyorch, fake, brain_dir, tmp_path):
    """The first Fix gains nothing, the second is cut short, and the third gains but breaks a test."""
    fake.script(
        send2=failing("The stream ended."),
        send3=turning_on("two", "three", "four"),
        send5=turning_on("one", "two", "three", "four"),
    )
    flyorch.run(*CODEX, *REFLEX, "--task", flag_project(tmp_path / "flags"), "--data-dir", brain_dir).expect(
        0
    )
    assert [one.instruction for one in flyorch.records("decided")] == [FIX, FIX, FIX, INVESTIGATE, FIX]
    assert "two in a row" in pinned_parts(RunReader(flyorch.run_dir).catch_up()).reflexes.pathways[1].meaning
    verified = flyorch.on_run("verify", "--data-dir", brain_dir).expect(0).json
    assert verified["verdict"] == "IDENTICAL"
    assert "that its reflexes are those calibrated on this brain" in verified["checked"]


def test_the_first_and_the_last_call_can_always_edit(brain):
    chooser = selector("reflex", brain)
    for total in (1, 3, 1000):
        counts = sorted({0, total // 2, total - 1})
        for passed, calls_left in itertools.product(counts, (1, 5, 100)):
            assert decide(chooser, passed, total, calls_left=calls_left).instruction == FIX
        for passed, previous, last in itertools.product(counts, counts, (FIX, TEST)):
            assert decide(chooser, passed, total, previous, last, calls_left=1).instruction == FIX


def test_strengths_are_graded_so_that_reflexes_compete(brain):
    chooser = selector("reflex", brain)
    doses = [decide(chooser, passed, 10).reflexes[0].stimulus_hz for passed in (9, 5, 0)]
    assert doses == sorted(set(doses))
    early, late = (decide(chooser, 0, 5, 0, FIX, calls_left) for calls_left in (4, 2))
    assert (early.instruction, late.instruction) == (TEST, FIX)
    assert all(one.reflexes[0].share and one.reflexes[2].share for one in (early, late))


def test_the_rates_are_those_of_the_output_cells_in_the_recorded_spikes(brain):
    decision = decide(selector("reflex", brain), 1, 5, 4, FIX)
    bins = decode_bins(decision.activity.bins)
    outputs = (brain.select("DNa02", "L"), brain.select("DNp01"), brain.select("DNp09"))
    for answer, cells in zip(decision.reflexes, outputs, strict=True):
        spikes = sum(
            n for one in bins for cell, n in zip(one.neurons, one.counts, strict=True) if cell in cells
        )
        assert answer.output_hz == 2 * spikes / len(cells)


def test_without_its_edges_a_reflex_is_gone(tmp_path):
    broken = (1, 5, 4, FIX)
    decision = decide(selector("reflex", made_up(tmp_path / "one", ["DNp01"])), *broken)
    assert (
        decision.instruction == FIX
        and decision.reflexes[1].stimulus_hz
        and not decision.reflexes[1].output_hz
    )
    decision = decide(selector("reflex", made_up(tmp_path / "all", ["DNp01", "AOTU025"])), *broken)
    assert (decision.instruction, decision.reason) == (INVESTIGATE, "no_reflex")


def test_calibration_evens_out_a_stronger_pathway(brain_dir, tmp_path, monkeypatch):
    monkeypatch.setitem(PROJECTIONS, ("LC9", "DNp09"), 300)
    usual, strong = (
        decide(selector("reflex", one), 1, 5, 1, FIX, 2) for one in (load_brain(brain_dir), made_up(tmp_path))
    )
    assert strong.reflexes[2].stimulus_hz < usual.reflexes[2].stimulus_hz * 0.7
    assert strong.instruction == usual.instruction == FIX


def test_the_controls_lose_the_state_or_the_wiring(small_brain):
    blind, shuffled = (selector(name, small_brain) for name in ("reflex-blind", "reflex-shuffled"))
    states = [(1, 5), (0, 5, 4, FIX), (1, 5, 1, FIX)]
    assert len({decide(blind, *state).activity.spike_sha256 for state in states}) == 1
    for state in states:
        real, control = decide(selector("reflex", small_brain), *state), decide(shuffled, *state)
        assert [one.stimulus_hz for one in real.reflexes] == [one.stimulus_hz for one in control.reflexes]
        assert real.activity.spike_sha256 != control.activity.spike_sha256


def test_observe_shows_one_decision(flyorch, brain_dir):
    flags = ("observe", "--selector", "reflex", "--data-dir", brain_dir, "--passed", 2, "--total", 5)
    shown = flyorch(*flags, "--previous", 4, "--json").expect(0).json
    assert (shown["action"], shown["reason"]) == ("investigate", "escape_reflex")
    assert [(one["output"], one["output_hz"] > 0) for one in shown["reflexes"]] == [
        ("DNa02 L", True),
        ("DNp01", True),
        ("DNp09", False),
    ]
    assert (
        flyorch(*flags, "--previous", 4, "--calls-left", 1).expect(0).stdout.startswith("Fix (chase_reflex)")
    )
    assert flyorch(*flags, "--history", "stalled,stalled").stdout.startswith("Investigate (escape_reflex)")
    assert "is not a list out of" in flyorch(*flags, "--history", "stuck").expect(2).stderr
    flyorch(*flags, "--previous", 6).expect(2)
    flyorch(*flags[:5], "--input", "dark").expect(2)


@pytest.fixture
def eventful(flyorch, fake, brain_dir, tmp_path):
    """A Fix that breaks a test, an Investigate, a Fix that changes nothing, then the right one."""
    fake.script(send1=returning("-1"), send4=SOLVES)
    shutil.copytree(brain_dir, tmp_path / "brain")
    done = flyorch.run(*CODEX, *REFLEX, "--data-dir", "brain").expect(0)
    assert "may waste calls" not in done.stderr
    return flyorch


def test_a_run_holds_its_stimuli_verifies_and_reports(eventful, tmp_path):
    decided = eventful.records("decided")
    assert [one.instruction for one in decided] == [FIX, INVESTIGATE, FIX, FIX]
    assert [[answer.stimulus_hz > 0 for answer in one.reflexes] for one in decided] == [
        [True, False, False],
        [True, True, False],
        [True, False, False],
        [True, False, True],
    ]
    eventful("report", "--run-dir", "run", "--output-dir", "report").expect(0)
    for place in ("run", "report/run.flyrec"):
        verified = eventful("verify", "--run-dir", place, "--data-dir", "brain", "--json").expect(0).json
        assert verified["verdict"] == "IDENTICAL"
    report = (tmp_path / "report/pilot.md").read_text()
    assert "is our choice" in report and "figures/reflexes.svg" in report and "320x180" not in report
    with (tmp_path / "report/turns.csv").open() as file:
        rates = [float(row["escape_output_hz"]) for row in csv.DictReader(file)]
    assert rates == [one.reflexes[1].output_hz for one in decided]


def test_a_changed_stimulus_is_found_even_without_the_brain(eventful):
    records = eventful.records()
    at = next(number for number, record in enumerate(records) if record.type == "decided")
    first, *others = records[at].reflexes
    changed = [first.model_copy(update={"stimulus_hz": 1.0}), *others]
    records[at] = records[at].model_copy(update={"reflexes": changed})
    rewrite_journal(eventful.run_dir, records)
    for folder in ("brain", "nowhere"):
        assert eventful.on_run("verify", "--data-dir", folder).json["verdict"] == "DIVERGED"


def test_a_run_keeps_the_reflexes_that_it_began_with(flyorch, brain_dir, tmp_path):
    brain = load_brain(brain_dir)
    shutil.copytree(brain_dir, tmp_path / "brain")
    flyorch.run("--conditions", "reflex", "--data-dir", "brain", "--stop-after-attempts", 1).expect(0)
    timid = [one.model_copy(update={"instruction": "test"}) for one in brain.reflexes.pathways]
    notes = Notes(reflexes=brain.reflexes.model_copy(update={"pathways": timid}))
    save_brain(brain.with_notes(notes), tmp_path / "brain")
    assert [one["status"] for one in flyorch.run().expect(0).json["attempts"]] == ["success"] * 2
    verified = flyorch.on_run("verify", "--data-dir", "brain").expect(0).json
    assert "the run's own were used" in verified["skipped"][0]


def test_the_drawing_stays_as_it_is_and_only_a_selector_that_looks_has_it(flyorch):
    pictures = [frame.draw_frame(*state) for state in ((1, 5, None, 5, 5), (700, 715, FIX, 2, 30))]
    assert hashlib.sha256(b"".join(map(bytes, pictures))).hexdigest()[:16] == "ca705eda0cccd8ee"

    flyorch.run("--conditions", "always-fix,pixels", "--repeats", 1)
    shown = [*flyorch.records("observed"), *flyorch.records("fed_back")]
    assert {(one.attempt, bool(one.frame)) for one in shown} == {("always-fix-1", False), ("pixels-1", True)}
    assert verify_run(flyorch.run_dir, [], False, lambda done, total: None).verdict == "IDENTICAL"


def test_a_deaf_selector_draws_a_warning_before_the_first_call(flyorch, fake, brain_dir, tmp_path):
    flags = (*CODEX, "--repeats", 1, "--max-calls", 1)
    said = flyorch.run(*flags, "--conditions", "adaptive", "--data-dir", brain_dir).stderr
    assert (
        said.index("adaptive gives the same choice")
        < said.index("`--conditions reflex`")
        < said.index("turn 1")
    )
    made_up(tmp_path / "lame", ["AOTU025"])
    said = flyorch("run", *flags, "--conditions", "reflex", "--data-dir", "lame").stderr
    assert "reflex never picks Fix" in said and "`--conditions rule`" in said


def test_a_run_says_what_its_brain_lacks(flyorch, fake, small_brain, tmp_path):
    flyorch("prepare", "--from", write_shiu(tmp_path / "shiu"), "--data-dir", "bare").expect(0)
    assert (
        "needs the brain's eye and readout"
        in flyorch.run(*CODEX, "--conditions", "frozen", "--data-dir", "bare").error
    )
    assert "--profile flywire" in flyorch.run(*CODEX, *REFLEX, "--data-dir", "bare").error
    assert (
        "needs the brain's reflexes" in flyorch("study", "--arms", "reflex,rule", "--data-dir", "bare").error
    )
    save_brain(Brain(small_brain.fields, small_brain.arrays), tmp_path / "bare")
    assert "flyorch prepare --standin" in flyorch.run(*CODEX, *REFLEX, "--data-dir", "bare").error
    assert not fake.sends and not flyorch.run_dir.exists()


def test_probe_gives_a_verdict_for_each_selector(flyorch, brain_dir, tmp_path):
    report = flyorch("probe", "--data-dir", brain_dir, "--json", "--output-dir", "out").expect(0).json
    hears = {one["selector"]: one["hears"] for one in report["selectors"]}
    assert [hears[name] for name in ("reflex", "reflex-blind", "adaptive", "readout")] == [True] + [False] * 3
    assert [curve["responses_hz"] for curve in report["pathways"]] == [
        reflex.responses_hz for reflex in load_brain(brain_dir).reflexes.pathways
    ]
    assert all(curve["shuffled_hz"] != curve["responses_hz"] for curve in report["pathways"])
    reached = {one["group"] for one in report["light"] if one["changed"]}
    assert reached == {"sensory", "optic"}
    assert "on shuffled wiring" in (tmp_path / "out/probe.txt").read_text()
    assert "Choose one of reflex" in flyorch("probe", "--data-dir", brain_dir, "--selector", "frozen").error


@pytest.mark.parametrize(
    ("keys", "flags", "attempts"),
    [
        ({}, (), ["reflex-1"]),
        ({"conditions": "Reflex, always-fix"}, (), ["reflex-1", "always-fix-1"]),
        ({"conditions": ["reflex"]}, ("--conditions", "rule"), ["rule-1"]),
    ],
)
def test_a_task_file_may_name_its_conditions(flyorch, fake, small_brain_dir, tmp_path, keys, flags, attempts):
    fake.script(fix=MENDS)
    task = python_project(tmp_path / "project", test=SHELL_TEST, **keys)
    done = flyorch.run(*CODEX, "--task", task, "--data-dir", small_brain_dir, *flags).expect(0)
    assert [attempt["name"] for attempt in done.json["attempts"]] == attempts


def test_a_mistyped_condition_in_a_task_file_gets_near_matches(flyorch, tmp_path):
    task = python_project(tmp_path / "project", conditions=["reflexes"])
    assert "Near matches: reflex" in flyorch.run("--task", task).error


@pytest.mark.parametrize("backend", ["codex", "opencode"])
def test_reflexes_direct_the_real_agents(flyorch, model, brain_dir, backend):
    (attempt,) = (
        flyorch.run(*model.flags(backend), *REFLEX, "--data-dir", brain_dir).expect(0).json["attempts"]
    )
    assert (attempt["passed"], attempt["calls"]) == (5, 1)
    assert flyorch.on_run("verify", "--data-dir", brain_dir).expect(0).json["verdict"] == "IDENTICAL"


def test_a_study_pins_the_reflexes_and_verifies(flyorch, brain_dir, tmp_path):
    flags = (
        "--arms",
        "reflex,reflex-blind",
        "--seeds",
        1,
        "--task",
        "discount",
        "--data-dir",
        brain_dir,
        "--json",
    )
    results = flyorch("study", *flags).expect(0).json
    assert [arm["input_dependence"] > 0 for arm in results["arms"]] == [True, False]
    assert any("is our choice" in limit for limit in results["limits"])
    planned = json.loads((tmp_path / "runs/study/study.jsonl").read_text().splitlines()[0])
    assert planned["plan"]["parts"]["reflexes"] == load_brain(brain_dir).reflexes.sha256
    flyorch("verify", "--study-dir", "runs/study", "--data-dir", brain_dir).expect(0)
