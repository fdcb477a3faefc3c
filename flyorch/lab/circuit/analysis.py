"""Sums up a trial's runs, and decides its hypothesis by a rule that was fixed before them."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev

from flyorch.lab.circuit.metrics import METRICS, SHARE, window_of
from flyorch.lab.circuit.views import (
    ENOUGH_PAIRS,
    FEWEST_SEEDS,
    ArmName,
    ArmSummary,
    Contrast,
    Hypothesis,
    MetricId,
    MetricSummary,
    Outcome,
    TrialAnalysis,
    TrialProtocol,
    TrialRun,
)

NORMAL_975 = 1.959964


def decision_rule(hypothesis: Hypothesis) -> str:
    metric, effect = hypothesis.primary_metric, hypothesis.minimum_effect
    return (
        f"Supported if {metric} {hypothesis.direction}s by {effect:g} or more against the sham, with the 95% "
        f"intervals against sham and control both clear of 0. Falsified if the interval rules out {effect:g}."
    )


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
    outcome, reason = _decide(protocol, runs, sham, control)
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
        interval = _share_interval if METRICS[metric].unit == SHARE else _t_interval
        low, high = (round(end, 4) for end in interval(differences))
    return Contrast(against=against, pairs=len(differences), difference=mean, low=low, high=high)


def _t_interval(differences: list[float]) -> tuple[float, float]:
    from scipy.special import stdtrit

    count, mean = len(differences), fmean(differences)
    half = float(stdtrit(count - 1, 0.975)) * stdev(differences) / math.sqrt(count)
    return mean - half, mean + half


def _share_interval(differences: list[float]) -> tuple[float, float]:
    """Agresti and Min's, with two pairs added: a t interval has no width when all pairs agree."""
    count, mean = len(differences) + 2, fmean(differences)
    centre = math.fsum(differences) / count
    variance = (math.fsum(value * value for value in differences) + 1) / count - centre * centre
    half = NORMAL_975 * math.sqrt(variance / count)
    return max(-1, min(mean, centre - half)), min(1, max(mean, centre + half))


def cut_off(protocol: TrialProtocol, runs: Sequence[TrialRun]) -> bool:
    """Whether over a quarter of an arm's runs ended with the circuit firing and no response yet."""
    arms = [run.arm for run in runs if run.response == "censored" and run.values["latency"] is None]
    return any(4 * arms.count(arm) > len(protocol.seeds) for arm in ("sham", "perturbed"))


def _decide(
    protocol: TrialProtocol, runs: Sequence[TrialRun], sham: Contrast, control: Contrast
) -> tuple[Outcome, str]:
    hypothesis = protocol.hypothesis
    if cut_off(protocol, runs):
        return "inconclusive", "The window cut off too many runs before they could respond."
    if sham.pairs < ENOUGH_PAIRS or sham.difference is None or sham.low is None or sham.high is None:
        metric = hypothesis.primary_metric
        return (
            "inconclusive",
            f"Deciding needs {ENOUGH_PAIRS} pairs of runs with a {metric}, not {sham.pairs}.",
        )
    sign, wanted = 1 if hypothesis.direction == "increase" else -1, hypothesis.minimum_effect
    claim = f"{'an' if sign > 0 else 'a'} {hypothesis.direction} of {wanted:g}"
    if max(sign * sham.low, sign * sham.high) < wanted:
        return "falsified", f"The 95% interval against the sham rules out {claim}."
    if sign * sham.difference < wanted or min(sign * sham.low, sign * sham.high) <= 0:
        return "inconclusive", f"The runs neither show nor rule out {claim} against the sham."
    if control.low is None or control.high is None or min(sign * control.low, sign * control.high) <= 0:
        return (
            "inconclusive",
            f"The effect holds against the sham, but not against the {control.against} arm.",
        )
    return "supported", f"There is {claim} or more against the sham, and both intervals are clear of 0."
