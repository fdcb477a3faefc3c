"""Every confidence interval that a screen, a study or the lab reports.

SciPy is imported where it is used, as it is slow to import and a lab opens long before it analyses.
"""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
NORMAL_975 = 1.959964  # stored analyses are checked against figures made with just these digits

Interval = tuple[float, float]


def t_critical(count: int, intervals: int = 1) -> float:
    """Return Student's t for a sample, widened by Bonferroni's rule so that `intervals` hold together."""
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - (1 - CONFIDENCE) / (2 * intervals)))


def t_interval(mean: float, deviation: float, count: int) -> Interval:
    """Return the interval of a mean. `deviation` is that of the sample, so `count` is at least 2."""
    reach = t_critical(count) * deviation / count**0.5
    return mean - reach, mean + reach


def wilson_interval(successes: int, attempts: int) -> Interval:
    """Return Wilson's interval of a rate. `scipy.stats` has it too, and takes a second to import."""
    from scipy.special import ndtri

    z = float(ndtri((1 + CONFIDENCE) / 2))
    centre = (successes + z**2 / 2) / (attempts + z**2)
    reach = z * (successes * (attempts - successes) / attempts + z**2 / 4) ** 0.5 / (attempts + z**2)
    return centre - reach if successes else 0.0, centre + reach if successes < attempts else 1.0


def share_interval(differences: Sequence[float]) -> Interval:
    """Return Bonett and Price's interval of paired differences between shares.

    It adds a gain and a loss, because a t interval has no width when all the pairs agree.
    """
    count, mean = len(differences) + 2, fmean(differences)
    centre = math.fsum(differences) / count
    variance = (math.fsum(value * value for value in differences) + 2) / count - centre * centre
    half = NORMAL_975 * math.sqrt(variance / count)
    return max(-1, min(mean, centre - half)), min(1, max(mean, centre + half))


def ratio_interval(first: NDArray[np.float64], second: NDArray[np.float64]) -> Interval | None:
    """Return Fieller's interval of the ratio of two paired means, or None if it has no bounds.

    That is every ratio which a paired t test would accept, so it holds 1 just when the difference's holds 0.
    """
    means = np.array([first.mean(), second.mean()])
    terms = np.outer(means, means) - t_critical(len(first)) ** 2 * np.cov(first, second) / len(first)
    if terms[1, 1] <= 0:
        return None
    low, high = sorted(np.roots([terms[1, 1], -2 * terms[0, 1], terms[0, 0]]).real)
    return float(low), float(high)
