from fractions import Fraction

import pytest

from flyneural import Simulation, read_out
from flyorch.selectors.registry import BUILT_IN
from flyorch.selectors.seeing.frame import plain_sight, sight_of
from flyorch.selectors.seeing.neural import NEUTRAL_GREYS
from flyorch.selectors.seeing.windows import WindowCache
from tests.selectors.playing import FIX, INVESTIGATE, choices, ignore, never, play, seen, selector


def spikes(decisions):
    return [decision.activity.spike_sha256 for decision in decisions]


def test_the_fixed_policies():
    assert choices(play(selector("always-fix"), never)) == [FIX] * 5
    assert choices(play(selector("rule"), never)) == [FIX, INVESTIGATE, FIX, INVESTIGATE, FIX]

    rule = selector("rule")
    rule.feed_back(seen(3, FIX, 4), 1, ignore)
    assert rule.decide(seen(3, FIX, 4), ignore).instruction == FIX
    rule.feed_back(seen(3, FIX, 1), 0, ignore)
    assert rule.decide(seen(3, FIX, 1), ignore).instruction == FIX


def test_blind_fires_the_same_spikes_whatever_the_task(small_brain):
    def two_tasks(name):
        return [spikes(play(selector(name, small_brain), never, passed=passed)) for passed in (0, 4)]

    assert len({*map(tuple, two_tasks("blind"))}) == 1
    assert len({*map(tuple, two_tasks("frozen"))}) == 2


def test_shuffled_runs_the_brain_shuffled_with_the_wiring_seed(small_brain):
    first = play(selector("shuffled", small_brain, wiring_seed=3), never)[0]
    assert (
        first.activity.spike_sha256
        == Simulation(small_brain.shuffled(3)).run(500, sight_of(seen(1)).frame).spike_sha256
    )
    assert spikes([first]) != spikes(play(selector("frozen", small_brain), never)[:1])


def test_centered_takes_off_the_bias_on_neutral_frames(small_brain):
    reads = [
        read_out(small_brain, Simulation(small_brain).run(500, plain_sight(level).frame))
        for level in NEUTRAL_GREYS
    ]
    centered = selector("centered", small_brain)
    assert centered.bias_hz == pytest.approx(sum(r.right_hz - r.left_hz for r in reads) / len(reads))

    plain = selector("frozen", small_brain).decide(seen(3), ignore)
    lead = Fraction(plain.readout.right_hz - plain.readout.left_hz)
    for bias, expected in ((lead - 2, "fix"), (lead, "investigate"), (lead + 2, "test")):
        centered.bias_hz = bias
        centered.begin_attempt(0)
        decision = centered.decide(seen(3), ignore)
        assert (decision.instruction, decision.activity) == (expected, plain.activity)


def test_shuffled_reward_is_taught_with_earlier_rewards_and_not_this_one(small_brain):
    def weights(name, *rewards):
        chooser = selector(name, small_brain)
        return [chooser.feed_back(seen(4), reward, ignore).weights_sha256 for reward in rewards]

    assert weights("shuffled-reward", 1, -1) == weights("adaptive", 0, 1) != weights("adaptive", 1, -1)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_selector_goes_on_from_its_checkpoint_as_if_nothing_happened(name, small_brain):
    first = selector(name, small_brain)
    play(first, lambda made: len(made) == 2)
    first.begin_attempt(7)
    first.decide(seen(1), ignore)
    first.feed_back(seen(2, FIX, 4), 1, ignore)
    second = selector(name, small_brain)
    second.restore(first.save())

    turns = [
        (one.decide(seen(2, FIX, 4), ignore), one.feed_back(seen(1, FIX, 3), -1, ignore), one.save())
        for one in (first, second)
    ]
    assert turns[0] == turns[1]


@pytest.mark.parametrize("name", ["frozen", "adaptive", "readout", "centered"])
def test_cached_windows_change_nothing(name, small_brain, monkeypatch):
    def history(cache):
        chooser, bins = selector(name, small_brain, cache=cache), []
        played = [play(chooser, lambda made: len(made) == 2, passed=passed) for passed in (1, 3, 1)]
        return played, chooser.decide(seen(2), bins.append), bins, chooser.save()

    roomy, tight = WindowCache(10**9), WindowCache(400_000)
    assert history(None) == history(roomy) == history(tight) == history(tight)
    assert 0 < tight.size <= 400_000 < roomy.size

    expected = history(None)
    monkeypatch.setattr(Simulation, "run", None)
    assert history(roomy) == expected
