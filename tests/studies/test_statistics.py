import numpy as np
import pytest
from scipy import stats

from benchmarks.false_alarms import false_alarms
from flyorch.studies.comparisons import SeedMeans, compare
from flyorch.studies.statistics import corrected, paired, rate_interval, saving, seeds_needed


@pytest.mark.parametrize(("seeds", "tasks", "arms"), [(2, 1, 2), (5, 2, 2), (10, 12, 2), (10, 12, 4)])
def test_identical_arms_are_rarely_called_different(seeds, tasks, arms):
    trials = 600
    # Fails if the count is more than a true rate of 5% gives once in a hundred times.
    assert false_alarms(seeds, tasks, arms, trials) * trials <= stats.binom.ppf(0.99, trials, 0.05)


def test_a_real_difference_is_found_with_its_direction_and_size():
    generator = np.random.default_rng(0)
    base, solved = generator.uniform(3, 4, 10), generator.uniform(0.4, 0.6, 10)
    arms = {
        "slow": SeedMeans(base, solved),
        "fast": SeedMeans(0.7 * base + generator.normal(0, 0.05, 10), solved),
    }
    better, worse = compare(arms, [("fast", "slow"), ("slow", "fast")], 0.05, 0.25, 5)

    assert (better.calls.finding, worse.calls.finding) == ("better", "worse")
    assert better.success_rate.finding == "no_difference_shown"
    assert better.calls_saved_interval[0] < 0.3 < better.calls_saved_interval[1] < 0.33
    reference = stats.ttest_rel(arms["fast"].calls, base)
    assert better.calls.interval == pytest.approx(tuple(reference.confidence_interval()))
    assert better.calls.effect_size == pytest.approx(reference.statistic / 10**0.5)
    assert better.calls.corrected_p_value == pytest.approx(2 * reference.pvalue)


def test_the_interval_of_a_saving_covers_the_truth():
    generator = np.random.default_rng(1)
    covered = 0
    for _ in range(1000):
        hardness = generator.normal(0, 0.4, 10)
        low, high = saving(*(mean + hardness + generator.normal(0, 0.3, 10) for mean in (2.7, 3.6)), 5)[1]
        covered += low < 0.25 < high
    assert 925 < covered < 975


def test_the_intervals_of_a_saving_and_of_the_difference_agree_about_zero():
    generator = np.random.default_rng(2)
    for seeds in [2, 3, 10] * 100:
        first, second = generator.uniform(1, 3, seeds), generator.uniform(2, 4, seeds)
        (low, high), (least, most) = saving(first, second, 5)[1], paired(first, second).interval
        assert (low < 0 < high) == (least < 0 < most) or (low, high) == (-4, 0.8)


def test_the_correction_is_holms_with_half_for_the_primary():
    assert corrected([0.04]) == [0.04]
    assert corrected([0.02, 0.03]) == pytest.approx([0.04, 0.04])
    assert corrected([0.01, 0.5, 0.02, 0.3]) == pytest.approx([0.02, 0.6, 0.06, 0.6])
    assert corrected([0.9, 0.001, 0.02, 0.3]) == pytest.approx([1, 0.006, 0.1, 1])


def test_no_interval_holds_what_cannot_be():
    arms = {
        "weak": SeedMeans(np.array([5, 5, 3.0]), np.array([0, 0, 0.5])),
        "strong": SeedMeans(np.array([1, 1, 2.0]), np.ones(3)),
    }
    (found,) = compare(arms, [("weak", "strong")], 0.05, 0.25, 5)
    solving = stats.ttest_rel(arms["weak"].success, arms["strong"].success).confidence_interval()
    assert solving.low < -1 and found.success_rate.interval == pytest.approx((-1, solving.high))
    assert found.calls.interval[1] == 4


def test_seeds_that_agree_exactly_are_not_taken_for_certainty():
    assert paired(np.array([1 / 3, 2 / 3]), np.array([4 / 3, 5 / 3])).p_value == 0.5
    assert paired(np.ones(10), np.ones(10)).p_value == 1
    assert paired(np.ones(10), np.zeros(10)).interval is None
    assert saving(np.array([1.0, 4.0]), np.array([3.0, 1.0]), 5)[1] == (-4, 0.8)
    assert rate_interval(np.ones(10), 10, 10) == pytest.approx((0.7225, 1), abs=1e-4)


@pytest.mark.parametrize(("successes", "attempts"), [(0, 2), (1, 2), (7, 24), (287, 288), (288, 288)])
def test_the_narrowest_interval_of_a_rate_is_wilsons(successes, attempts):
    wilson = stats.binomtest(successes, attempts).proportion_ci(0.95, "wilson")
    assert rate_interval(np.full(2, successes / attempts), successes, attempts) == pytest.approx(wilson)


def test_seeds_needed_agree_with_the_textbook():
    # A paired t test at 5% with 80% power, for Cohen's small, medium and large effects.
    assert [seeds_needed(size, 1, 0.05) for size in (0.2, 0.5, 0.8)] == [199, 34, 15]
    assert seeds_needed(100, 1, 0.05) == 2
    assert seeds_needed(1, 0, 0.05) is None
