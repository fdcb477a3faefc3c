"""Student's t interval for a mean, which studies and the lab both report."""

CONFIDENCE = 0.95


def t_critical(count: int) -> float:
    from scipy.special import stdtrit  # slow to import, and a lab opens long before it analyses

    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))


def t_interval(mean: float, deviation: float, count: int) -> tuple[float, float]:
    """`deviation` is the sample's standard deviation, so `count` is at least 2."""
    reach = t_critical(count) * deviation / count**0.5
    return mean - reach, mean + reach
