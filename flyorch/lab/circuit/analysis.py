"""Sums up a trial's runs: the means of each arm, and paired differences with their intervals."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

from flyorch.lab.circuit.metrics import METRICS, SHARE, window_of
from flyorch.lab.circuit.rule import decide
from flyorch.lab.circuit.views import (
    FEWEST_SEEDS,
    ArmName,
    ArmSummary,
    Contrast,
    MetricId,
    MetricSummary,
    TrialAnalysis,
    TrialProtocol,
    TrialRun,
)

NORMAL_975 = 1.959964


def analyse(protocol: TrialProtocol, runs: Sequence[TrialRun]) -> TrialAnalysis:
    primary, arms = protocol.hypothesis.primary_metric, [arm.name for arm in protocol.arms]
    metrics = [
        MetricSummary(
            id=name,
            title=METRICS[name].title,
            formula=METRICS[name].formula,
            unit=METRICS[name].unit,
            window_ms=window_of(protocol),
            arms=[_summary(arm, name, runs) for arm in arms],
        )
        for name in sorted(METRICS, key=lambda name: name != primary)
        if name in runs[0].values
    ]
    sham = _contrast("sham", primary, runs)
    control = _contrast("intact" if "intact" in arms else "baseline", primary, runs)
    outcome, reason = decide(protocol, runs, sham, control)
    return TrialAnalysis(metrics=metrics, contrasts=[sham, control], outcome=outcome, reason=reason)


def _values(arm: ArmName, metric: MetricId, runs: Sequence[TrialRun]) -> dict[int, float]:
    return {run.seed: value for run in runs if run.arm == arm and (value := run.values[metric]) is not None}


def _summary(arm: ArmName, metric: MetricId, runs: Sequence[TrialRun]) -> ArmSummary:
    values = list(_values(arm, metric, runs).values())
    return ArmSummary(
        arm=arm,
        mean=round(fmean(values), 4) if values else None,
        deviation=round(stdev(values), 4) if len(values) > 1 else None,
        n=len(values),
        censored=sum(run.arm == arm and run.response == "censored" for run in runs),
    )


def _contrast(against: ArmName, metric: MetricId, runs: Sequence[TrialRun]) -> Contrast:
    perturbed, other = _values("perturbed", metric, runs), _values(against, metric, runs)
    differences = [value - other[seed] for seed, value in perturbed.items() if seed in other]
    mean = round(fmean(differences), 4) if differences else None
    low = high = None
    if len(differences) >= FEWEST_SEEDS:
        interval = share_interval if METRICS[metric].unit == SHARE else _t_interval
        low, high = (round(end, 4) for end in interval(differences))
    return Contrast(against=against, pairs=len(differences), difference=mean, low=low, high=high)


def _t_interval(differences: list[float]) -> tuple[float, float]:
    from scipy.special import stdtrit

    count, mean = len(differences), fmean(differences)
    half = float(stdtrit(count - 1, 0.975)) * stdev(differences) / math.sqrt(count)
    return mean - half, mean + half


def share_interval(differences: list[float]) -> tuple[float, float]:
    """Bonett and Price's, which adds a gain and a loss: a t interval has no width when all pairs agree."""
    count, mean = len(differences) + 2, fmean(differences)
    centre = math.fsum(differences) / count
    variance = (math.fsum(value * value for value in differences) + 2) / count - centre * centre
    half = NORMAL_975 * math.sqrt(variance / count)
    return max(-1, min(mean, centre - half)), min(1, max(mean, centre + half))
