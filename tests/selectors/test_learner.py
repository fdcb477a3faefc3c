from dataclasses import replace

import numpy as np
import pytest

from flyorch.selectors.memory import memory_of
from flyorch.selectors.seeing import learner
from flyorch.selectors.seeing.frame import sight_of
from flyorch.selectors.seeing.windows import WindowCache, descending_neurons
from tests.selectors.playing import (
    FIX,
    INVESTIGATE,
    TEST,
    after_investigating,
    choices,
    ignore,
    never,
    play,
    seen,
    selector,
)

CACHE = WindowCache(10**8)


def trained(name, brain, mends, attempts=40, seed=0):
    """Frozen, after training on tasks that start from 1, 2 or 4 of 5."""
    pupil = selector(name, brain, cache=CACHE)
    for number in range(attempts):
        play(pupil, mends, seed + number, passed=(1, 2, 4)[number % 3])
    return selector(name, brain, memory_of(pupil, name, brain.info.sha256), learning=False, cache=CACHE)


@pytest.mark.parametrize("name", ["readout", "pixels"])
def test_an_investigate_gets_credit_for_the_fix_that_it_made_work(name, small_brain):
    decisions = play(trained(name, small_brain, after_investigating), after_investigating, passed=3)
    assert choices(decisions) == [INVESTIGATE, FIX]
    assert decisions[0].forecast < 0.1 and decisions[1].forecast > 0.6


def test_it_has_no_favourite_but_learns_whatever_pays(small_brain):
    untrained = selector("readout", small_brain, learning=False, cache=CACHE)
    assert {play(untrained, bool, seed)[0].instruction for seed in range(30)} == {INVESTIGATE, FIX, TEST}

    def by_testing(made):
        return made[-1] == TEST

    assert choices(play(trained("readout", small_brain, by_testing, 20), by_testing, passed=3)) == [TEST]


def test_shuffled_results_teach_it_nothing(small_brain):
    pupils = [
        trained("readout-shuffled-reward", small_brain, after_investigating, 12, 100 * n) for n in range(4)
    ]
    assert sum(len(play(pupil, after_investigating, passed=3)) == 2 for pupil in pupils) <= 1


def test_the_readout_sees_only_descending_spikes(small_brain):
    cells = small_brain.cells
    assert {cells.describe(n)["superclass"] for n in descending_neurons(small_brain)} == {"descending_neuron"}

    pupil, truth = trained("readout", small_brain, after_investigating), sight_of(seen(2, INVESTIGATE, 4))
    decisions = []
    for observation in (truth, replace(truth, passed=0, last_instruction=None, calls_left=5), seen(2)):
        pupil.begin_attempt(0)
        decisions.append(pupil.decide(observation, ignore))
    assert decisions[0] == decisions[1]
    assert choices(decisions[1:]) == [FIX, INVESTIGATE]
    assert decisions[0].activity.changed_edges == 0


@pytest.mark.parametrize("name", ["readout", "pixels", "adaptive", "shuffled-reward"])
def test_a_frozen_learner_keeps_its_memory_as_it_is(name, small_brain):
    def content(chooser):
        return memory_of(chooser, name, None).checkpoint

    pupil = trained(name, small_brain, bool, attempts=3)
    before = content(pupil)
    play(pupil, after_investigating)
    assert content(pupil) == before != content(selector(name, small_brain))


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(learner, "MOST_TURNS", 7)
    pupil = selector("pixels")
    for seed in range(3):
        play(pupil, never, seed)
    turns = learner.CHECKPOINT.unpack(pupil.save())[1]["turns"].view(learner.TURN)
    assert np.array_equal(turns["continues"], [1, 0, 1, 1, 1, 1, 0])
