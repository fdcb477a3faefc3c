"""Runs and memories are replayed by today's selectors, so each must do exactly what it did when released."""

import hashlib
import json
from pathlib import Path

import pytest

from flyorch.selectors.registry import BUILT_IN
from flyorch.selectors.selector import Observation
from tests.selectors.playing import ignore, selector

# The selectors of commit 78d6599 gave these digests.
RELEASED = json.loads(Path(__file__).with_name("released_digests.json").read_text())
SCORES = {3: (1, 3, 2, 5), 4: (2, 2, 2)}


def history(chooser, observe=Observation):
    """Yield every choice, window and checkpoint of two attempts, and then the memory."""
    for seed, (passed, *scores) in SCORES.items():
        chooser.begin_attempt(seed)
        state = observe(passed, 5, None, 5, None)
        for score in scores:
            made = chooser.decide(state, ignore)
            reward = (score > state.passed) - (score < state.passed)
            state = observe(score, 5, made.instruction, state.calls_left - 1, state.passed)
            windows = made.activity, chooser.feed_back(state, reward, ignore)
            yield made.instruction.value, made.reason, made.forecast, chooser.save().hex()
            yield [one and (one.spike_sha256, one.weights_sha256) for one in windows]
    chooser.begin_attempt(0)
    yield chooser.save().hex()


def digest(steps):
    return hashlib.sha256(json.dumps(list(steps)).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", BUILT_IN)
def test_choices_spikes_checkpoints_and_memory_are_the_releases(name, small_brain):
    assert digest(history(selector(name, small_brain, wiring_seed=3))) == RELEASED[name]
