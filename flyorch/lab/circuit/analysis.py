"""The claim that a protocol makes, the rule that decides it, and the summing up of the runs by that rule."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Literal

from flyneural.cell_names import describe_cells
from flyneural.intervals import share_interval, t_interval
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
    TrialDesign,
    TrialProtocol,
    TrialRun,
)

Obstacle = Literal["stimulus_silenced", "cut_off", "no_room"]
OBSTACLES: dict[Obstacle, str] = {
    "stimulus_silenced": "Every driven cell was silenced, which only takes the stimulus away.",
    "cut_off": "The window cut off too many runs before they could respond in full.",
    "no_room": "The sham arm's own response leaves no room for a change of that size.",
}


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
    controls = [_contrast("intact" if "intact" in arms else "baseline", primary, runs)]
    controls += [_contrast("shuffled", primary, runs)] if "shuffled" in arms else []
    outcome, reason = decide(protocol, runs, sham, controls)
    return TrialAnalysis(metrics=metrics, contrasts=[sham, *controls], outcome=outcome, reason=reason)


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


def _minus(first: dict[int, float], second: dict[int, float]) -> dict[int, float]:
    return {seed: value - second[seed] for seed, value in first.items() if seed in second}


def _contrast(against: ArmName, metric: MetricId, runs: Sequence[TrialRun]) -> Contrast:
    def effect(arm: ArmName, control: ArmName) -> dict[int, float]:
        return _minus(_values(arm, metric, runs), _values(control, metric, runs))

    if against == "shuffled":
        differences = list(_minus(effect("perturbed", "sham"), effect("shuffled", "shuffled_sham")).values())
    else:
        differences = list(effect("perturbed", against).values())
    mean = round(fmean(differences), 4) if differences else None
    low = high = None
    if len(differences) >= FEWEST_SEEDS:
        if METRICS[metric].unit == SHARE and max(map(abs, differences)) <= 1:
            interval = share_interval(differences)
        else:
            interval = t_interval(fmean(differences), stdev(differences), len(differences))
        low, high = (round(end, 4) for end in interval)
    return Contrast(against=against, pairs=len(differences), difference=mean, low=low, high=high)


def claim_of(hypothesis: Hypothesis, design: TrialDesign | None = None) -> str:
    """Word the claim to be decided. Stored protocols hold these words, so other words are a new format."""
    metric, activates = METRICS[hypothesis.primary_metric], hypothesis.perturbation == "activate"
    side = f"{design.side} " if design and design.side != "both" else ""
    rate = f" at {design.rate_hz:g} Hz" if design else ""
    cells = side + describe_cells(hypothesis.target)
    measured = metric.title.lower() + (
        f" of {describe_cells(hypothesis.readout)}" if hypothesis.readout else ""
    )
    return (
        (f"Activating {cells}{rate}" if activates else f"Silencing {cells}")
        + f" {hypothesis.direction}s the {measured} by at least {hypothesis.minimum_effect:g}"
        + ("" if metric.unit == SHARE else f" {metric.unit}")
        + (", and by more than in shuffled wiring" if design and design.shuffled else "")
        + (f", while driving {describe_cells(hypothesis.stimulus)}{rate}" if hypothesis.stimulus else "")
        + "."
    )


def decision_rule(hypothesis: Hypothesis, shuffled: bool = False) -> list[str]:
    """Word the rule for each outcome. Stored protocols hold these words, so other words are a new format."""
    metric, unit = hypothesis.primary_metric, METRICS[hypothesis.primary_metric].unit
    effect = f"{hypothesis.minimum_effect:g}" if unit == SHARE else f"{hypothesis.minimum_effect:g} {unit}"
    return [
        f"Supported if mean {metric} {hypothesis.direction}s by {effect} or more against the sham, with the "
        "95% intervals against sham and control both clear of 0.",
        f"Falsified if the interval against the sham rules out {effect}.",
        f"Inconclusive otherwise, and always with under {ENOUGH_PAIRS} pairs, over a quarter of an arm cut "
        "off, no room in the sham for that change, or every driven cell silenced.",
        *["Support also needs the interval of the effect minus that in shuffled wiring clear of 0."]
        * shuffled,
    ]


def obstacle(protocol: TrialProtocol, runs: Sequence[TrialRun]) -> Obstacle | None:
    """Return why these runs would have come out the same whether or not the hypothesis is true."""
    hypothesis, perturbed = protocol.hypothesis, next(arm for arm in protocol.arms if arm.name == "perturbed")
    metric, wanted = hypothesis.primary_metric, hypothesis.minimum_effect
    is_share = METRICS[metric].unit == SHARE
    if perturbed.stimulated and set(perturbed.stimulated) <= set(perturbed.silenced):
        return "stimulus_silenced"
    # A share below 1 could still have risen. A rate is defined by its window.
    unfinished = [
        run.arm
        for run in runs
        if run.response == "censored"
        and (run.values["latency"] is None or (is_share and run.values[metric] != 1))
    ]
    if any(4 * unfinished.count(arm) > len(protocol.seeds) for arm in ("sham", "perturbed")):
        return "cut_off"
    sham = round(fmean(run.values[metric] or 0 for run in runs if run.arm == "sham"), 4)
    if hypothesis.direction == "increase":
        return "no_room" if is_share and round(1 - sham, 4) < wanted else None
    return "no_room" if metric != "left_right_bias" and sham < wanted else None


def decide(
    protocol: TrialProtocol, runs: Sequence[TrialRun], sham: Contrast, controls: Sequence[Contrast]
) -> tuple[Outcome, str]:
    hypothesis = protocol.hypothesis
    if found := obstacle(protocol, runs):
        return "inconclusive", OBSTACLES[found]
    if sham.pairs < ENOUGH_PAIRS or sham.difference is None or sham.low is None or sham.high is None:
        return "inconclusive", f"Deciding needs {ENOUGH_PAIRS} pairs of runs, not {sham.pairs}."
    sign = 1 if hypothesis.direction == "increase" else -1
    wanted = hypothesis.minimum_effect
    claim = f"{'an' if sign > 0 else 'a'} {hypothesis.direction} of {wanted:g}"
    if max(sign * sham.low, sign * sham.high) < wanted:
        return "falsified", f"The 95% interval against the sham rules out {claim}."
    if sign * sham.difference < wanted or min(sign * sham.low, sign * sham.high) <= 0:
        return "inconclusive", f"The runs neither show nor rule out {claim} against the sham."
    for control in controls:
        if control.low is None or control.high is None or min(sign * control.low, sign * control.high) <= 0:
            return "inconclusive", f"The effect holds against the sham, but not the {control.against} arm."
    intervals = "both" if len(controls) == 1 else "all"
    return (
        "supported",
        f"The runs average {claim} or more against the sham; {intervals} intervals are clear of 0.",
    )
