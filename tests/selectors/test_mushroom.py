"""The learners of situations, on the synthetic agent's chances and in real runs and studies."""

import json

import pytest

from flyneural import BrainError
from flyorch.agents.temperaments import TEMPERAMENTS, expected_calls
from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction, Situation
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.memory import memory_of
from flyorch.selectors.registry import create_selector
from flyorch.selectors.selector import Observation, observation_in
from tests.support.learning import CALLS, ignore, policy_of, train
from tests.support.running import rewrite_journal

FIRST = Situation("start", "start", CALLS)
SIMULATED = ("--backend", "simulated")


def trained(name, options, *lessons):
    learner = create_selector(name, options)
    for temperament, turns in lessons:
        train(learner, TEMPERAMENTS[temperament], 1, turns)
    return learner


def calls_of(name, options, *lessons):
    policy = policy_of(name, options, trained(name, options, *lessons))
    return expected_calls(TEMPERAMENTS[lessons[-1][0]], policy, CALLS)


def test_a_learner_that_likes_to_test_makes_one_free_test_at_most():
    memory = memory_of(trained("table", SelectorOptions(), ("methodical", 600)), "table", None)
    learner = create_selector("table", SelectorOptions(learning=False), memory)
    pasts = [((), None), (("free",), None), (("free",), "proof")]
    states = [Observation(1, 5, history=history, wants=wants) for history, wants in pasts]
    assert [learner.decide(seen, ignore).instruction == "test" for seen in states] == [True, False, True]


def test_a_challenge_teaches_nothing_as_it_is_made_whatever_was_picked():
    learner, passing = create_selector("table", SelectorOptions()), Observation(5, 5, wants="challenge")
    learner.decide(passing, ignore)
    learner.feed_back(passing, 0, ignore)
    assert learner.values.save() == ({"table": {}}, {})


@pytest.mark.slow
def test_credit_reaches_the_investigate_that_made_a_fix_work_but_not_without_dopamine(standin):
    options = SelectorOptions(standin)
    policy = policy_of("mushroom", options, trained("mushroom", options, ("careful", 100)))
    assert set(policy(FIRST)) == {Instruction.INVESTIGATE}
    assert set(policy(FIRST.after("investigated"))) == {Instruction.FIX}
    assert not trained("mushroom-no-dopamine", options, ("careful", 10)).values.body.changes.any()


def test_the_table_learns_each_temperament_and_learns_anew():
    assert calls_of("table", SelectorOptions(), ("stubborn", 300)) < 2.6
    assert calls_of("table", SelectorOptions(), ("methodical", 300)) < 3.4
    assert calls_of("table", SelectorOptions(), ("steady", 300), ("careful", 600)) < 2.6


def test_shuffled_rewards_teach_as_much_but_other_things(small_brain):
    options = SelectorOptions(small_brain)
    own, mixed = (
        trained(name, options, ("careful", 20)) for name in ("mushroom", "mushroom-shuffled-reward")
    )
    assert mixed.values.body.changes.any()
    assert (own.values.body.changes != mixed.values.body.changes).any()


def test_nothing_but_the_synapses_holds_what_was_learned(small_brain):
    options = SelectorOptions(small_brain, learning=False)
    learner = trained("mushroom", SelectorOptions(small_brain), ("careful", 20))

    def values(selector):
        return selector.decide(observation_in(FIRST, 3, 9), ignore).candidates

    fresh = create_selector("mushroom", options)
    naive, learned = values(fresh), values(learner)
    assert naive != learned
    fresh.values.body.restore(learner.values.body.changes, fresh.values.body.ages)
    assert values(fresh) == learned


@pytest.mark.parametrize("name", ["mushroom", "mushroom-shuffled", "table"])
def test_a_memory_keeps_its_codes_under_another_seed_and_a_frozen_one_stays(small_brain, name):
    learner = trained(name, SelectorOptions(small_brain, wiring_seed=1), ("careful", 8))
    memory = memory_of(learner, name, small_brain.info.sha256)
    frozen = create_selector(name, SelectorOptions(small_brain, learning=False, wiring_seed=2), memory)
    seen = observation_in(FIRST, 3, 9)
    assert frozen.decide(seen, ignore).candidates == learner.decide(seen, ignore).candidates
    train(frozen, TEMPERAMENTS["careful"], 2, 4)
    assert memory_of(frozen, name, small_brain.info.sha256) == memory


def test_another_learners_checkpoint_is_refused(small_brain):
    names = ("mushroom", "table", "readout")
    learners = [create_selector(name, SelectorOptions(small_brain)) for name in names]
    for learner in learners[:2]:
        for other in (one for one in learners if one is not learner):
            with pytest.raises((BrainError, FlyorchError), match="damaged"):
                learner.restore(other.save())


def test_a_run_resumes_verifies_and_gives_its_memory(flyorch, small_brain_dir):
    brain = ("--data-dir", small_brain_dir)
    flags = (*SIMULATED, *brain, "--conditions", "mushroom", "--repeats", 3)
    flyorch.run(*flags, FLYORCH_FAULT="journal.fed_back.after:2").expect(-9)
    assert flyorch.run().code in (0, 4)
    assert flyorch.reader.state.started.brain.engine_version == 2
    assert all(one.window.lesson is not None for one in flyorch.records("fed_back"))
    assert flyorch.on_run("verify", *brain).expect(0).json["verdict"] == "IDENTICAL"

    saved = flyorch.on_run("memory").expect(0).json["memory"]
    again = ("--run-dir", "again", *brain)
    assert flyorch("run", *again, *SIMULATED, "--memory", saved, "--no-learning").code in (0, 4)
    flyorch("report", "--run-dir", "again").expect(0)
    report = (flyorch.folder / "again/report/pilot.md").read_text()
    assert "| Values |" in report
    assert "used the synthetic agent" in report
    flyorch("verify", "--run-dir", "again/report/run.flyrec", *brain).expect(0)

    records = flyorch.records()
    place, decided = next((n, one) for n, one in enumerate(records) if one.type == "decided")
    flattered = [one.model_copy(update={"value": 1.0}) for one in decided.candidates]
    records[place] = decided.model_copy(update={"candidates": flattered})
    rewrite_journal(flyorch.run_dir, records)
    assert flyorch.on_run("verify", *brain).expect(1).json["verdict"] == "DIVERGED"


def test_a_study_shows_the_policy_beside_the_best_and_the_synapses(flyorch, small_brain_dir):
    place = ("--study-dir", "study", "--data-dir", small_brain_dir)
    size = ("--seeds", 2, "--tasks", 3, "--train-tasks", 2, "--model", "careful")
    arms = ("--arms", "table,mushroom,always-fix,optimal")
    results = flyorch("study", *SIMULATED, *arms, *size, *place, "--json").expect(0).json
    assert "synthetic agent" in results["caveat"]
    assert (results["comparisons"][0]["first"], results["comparisons"][0]["second"]) == (
        "mushroom",
        "always-fix",
    )
    calls, learning = {arm["name"]: arm["mean_calls"] for arm in results["arms"]}, results["learning"]
    for gap in learning["gaps"]:
        closed = (calls["always-fix"] - calls[gap["arm"]]) / (calls["always-fix"] - calls["optimal"])
        assert gap["share"] == pytest.approx(closed)
    assert [gap["arm"] for gap in learning["gaps"]] == ["table", "mushroom"]
    assert [row["best"] for row in learning["policy"][:2]] == [["investigate"], ["fix"]]
    assert [one["name"] for one in learning["synapses"]["mushroom"]] == ["MBON07", "MBON11"]
    assert flyorch("verify", *place, "--json").expect(0).json["verdict"] == "IDENTICAL"

    flyorch("report", "--study-dir", "study").expect(0)
    report = flyorch.folder / "study/report"
    assert json.loads((report / "study.json").read_text())["learning"] == learning
    assert "| The first turn | Investigate |" in (report / "study.md").read_text()
    prompts = list((flyorch.folder / "study/runs").glob("*/*/private/*.prompt.txt"))
    assert len({path.stat().st_ino for path in prompts}) < len(prompts) / 2
