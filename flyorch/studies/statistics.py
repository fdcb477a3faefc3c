"""Inference from one number for each seed. Turns and tasks within a seed are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from flyneural.intervals import Interval, ratio_interval, t_interval, wilson_interval

POWER = 0.8
MOST_SEEDS_NEEDED = 1_000_000
NO_SPREAD = 1e-12

Values = NDArray[np.float64]


def spread(values: Values) -> float:
    """Return the standard deviation, without the dust that rounding leaves on equal values."""
    deviation = float(values.std(ddof=1)) if len(values) > 1 else 0.0
    return deviation if deviation > NO_SPREAD else 0.0


def _around(centre: float, values: Values) -> Interval | None:
    """Seeds that all agree give no estimate of the spread, which is not the same as certainty."""
    deviation = spread(values)
    return t_interval(centre, deviation, len(values)) if deviation else None


def mean_interval(values: Values, least: float, most: float) -> Interval | None:
    return within(_around(float(values.mean()), values), least, most)


def within(interval: Interval | None, least: float, most: float) -> Interval | None:
    """Leave out what cannot be. The rest holds the truth just as often, and still agrees with its test."""
    return interval and (max(least, interval[0]), min(most, interval[1]))


def rate_interval(rates: Values, successes: int, attempts: int) -> Interval | None:
    """Return an interval at least as wide as for independent attempts, so that ten of ten is not certain."""
    least, most = wilson_interval(successes, attempts)
    low, high = mean_interval(rates, 0, 1) or (1, 0)
    return (min(low, least), max(high, most)) if len(rates) > 1 else None


@dataclass(frozen=True)
class Paired:
    difference: float
    interval: Interval | None
    deviation: float
    p_value: float


def paired(first: Values, second: Values) -> Paired:
    differences = first - second
    mean, deviation = float(differences.mean()), spread(differences)
    if deviation:
        # The paired t test. `stats.ttest_rel` gives the same, too slowly to simulate thousands of studies.
        p_value = 2 * float(special.stdtr(len(first) - 1, -abs(mean) / deviation * len(first) ** 0.5))
    else:  # a t test would be certain after two equal seeds, so the sign test speaks
        p_value = min(1.0, 2.0 ** (1 - len(differences))) if abs(mean) > NO_SPREAD else 1.0
    return Paired(mean, _around(mean, differences), deviation, p_value)


def share_closed(first: Values, second: Values) -> tuple[float, Interval | None]:
    """Return the share by which the first mean is below the second, and its interval if it has bounds."""
    ratio = float(first.mean() / second.mean())
    interval = ratio_interval(first, second) if spread(first - ratio * second) else None
    return 1 - ratio, interval and (1 - interval[1], 1 - interval[0])


def saving(first: Values, second: Values, allowed: int) -> tuple[float, Interval | None]:
    """Return the share of calls saved, and its interval within the bounds that the allowance sets."""
    saved, interval = share_closed(first, second)
    possible = (1 - allowed, 1 - 1 / allowed)
    return saved, within(interval or possible, *possible) if spread(first - (1 - saved) * second) else None


def corrected(p_values: Sequence[float]) -> list[float]:
    """Return Holm's correction, weighted so that the first test has half of the error rate to itself."""
    weights = np.ones(len(p_values))
    weights[:1] = max(1, len(p_values) - 1)
    scaled = np.asarray(p_values) / weights
    order = np.argsort(scaled, kind="stable")
    still_open = np.cumsum(weights[order][::-1])[::-1]
    result = np.empty(len(p_values))
    result[order] = np.minimum(1, np.maximum.accumulate(scaled[order] * still_open))
    return [float(value) for value in result]


def seeds_needed(effect: float, deviation: float, alpha: float) -> int | None:
    """Return the fewest seeds with which the paired t test finds `effect` with probability POWER."""
    if not deviation:
        return None
    # The normal approximation asks for too few, so the search goes up from it.
    seeds = max(2, int(((special.ndtri(1 - alpha / 2) + special.ndtri(POWER)) * deviation / effect) ** 2))
    while seeds <= MOST_SEEDS_NEEDED:
        critical = special.stdtrit(seeds - 1, 1 - alpha / 2)
        missed = special.nctdtr(seeds - 1, effect / deviation * seeds**0.5, critical)
        if not missed > 1 - POWER:  # far out in the tail, SciPy gives NaN for what is 0
            return seeds
        seeds += 1
    return None
