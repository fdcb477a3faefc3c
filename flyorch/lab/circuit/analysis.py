"""A protocol's claim, the rule that decides it, and trials summed up and compared. Nothing here runs."""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from typing import Literal

from flyneural.cell_names import describe_cells
from flyneural.intervals import share_interval, t_interval
from flyorch.lab.circuit import views
from flyorch.lab.circuit.catalogue import READOUT
from flyorch.lab.circuit.metrics import METRICS, SHARE, window_of

Obstacle = Literal["stimulus_silenced", "cut_off", "no_room"]
OBSTACLES: dict[Obstacle, str] = {
    "stimulus_silenced": "Every driven cell was silenced, which only takes the stimulus away.",
    "cut_off": "The window cut off too many runs before they could respond in full.",
    "no_room": "The sham arm's own response leaves no room for a change of that size.",
}


def analyse(protocol: views.TrialProtocol, runs: Sequence[views.TrialRun]) -> views.TrialAnalysis:
    primary, arms = protocol.hypothesis.primary_metric, [arm.name for arm in protocol.arms]
    metrics = [
        views.MetricSummary.of(
            METRICS[name],
            id=name,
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
    return views.TrialAnalysis(metrics=metrics, contrasts=[sham, *controls], outcome=outcome, reason=reason)


def _values(arm: views.ArmName, metric: views.MetricId, runs: Sequence[views.TrialRun]) -> dict[int, float]:
    return {run.seed: value for run in runs if run.arm == arm and (value := run.values[metric]) is not None}


def _summary(arm: views.ArmName, metric: views.MetricId, runs: Sequence[views.TrialRun]) -> views.ArmSummary:
    values = list(_values(arm, metric, runs).values())
    return views.ArmSummary(
        arm=arm,
        mean=round(fmean(values), 4) if values else None,
        deviation=round(stdev(values), 4) if len(values) > 1 else None,
        n=len(values),
        censored=sum(run.arm == arm and run.response == "censored" for run in runs),
    )


def _minus(first: dict[int, float], second: dict[int, float]) -> dict[int, float]:
    return {seed: value - second[seed] for seed, value in first.items() if seed in second}


def _contrast(
    against: views.ArmName, metric: views.MetricId, runs: Sequence[views.TrialRun]
) -> views.Contrast:
    def effect(arm: views.ArmName, control: views.ArmName) -> dict[int, float]:
        return _minus(_values(arm, metric, runs), _values(control, metric, runs))

    if against == "shuffled":
        differences = list(_minus(effect("perturbed", "sham"), effect("shuffled", "shuffled_sham")).values())
    else:
        differences = list(effect("perturbed", against).values())
    mean = round(fmean(differences), 4) if differences else None
    low = high = None
    if len(differences) >= views.FEWEST_SEEDS:
        if METRICS[metric].unit == SHARE and max(map(abs, differences)) <= 1:
            interval = share_interval(differences)
        else:
            interval = t_interval(fmean(differences), stdev(differences), len(differences))
        low, high = (round(end, 4) for end in interval)
    return views.Contrast(against=against, pairs=len(differences), difference=mean, low=low, high=high)


def claim_of(hypothesis: views.Hypothesis, design: views.TrialDesign | None = None) -> str:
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


def decision_rule(hypothesis: views.Hypothesis, shuffled: bool = False) -> list[str]:
    """Word the rule for each outcome. Stored protocols hold these words, so other words are a new format."""
    metric, unit = hypothesis.primary_metric, METRICS[hypothesis.primary_metric].unit
    effect = f"{hypothesis.minimum_effect:g}" if unit == SHARE else f"{hypothesis.minimum_effect:g} {unit}"
    return [
        f"Supported if mean {metric} {hypothesis.direction}s by {effect} or more against the sham, with the "
        "95% intervals against sham and control both clear of 0.",
        f"Falsified if the interval against the sham rules out {effect}.",
        f"Inconclusive otherwise, and always with under {views.ENOUGH_PAIRS} pairs, over a quarter of an arm "
        "cut off, no room in the sham for that change, or every driven cell silenced.",
        *["Support also needs the interval of the effect minus that in shuffled wiring clear of 0."]
        * shuffled,
    ]


def obstacle(protocol: views.TrialProtocol, runs: Sequence[views.TrialRun]) -> Obstacle | None:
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
    protocol: views.TrialProtocol,
    runs: Sequence[views.TrialRun],
    sham: views.Contrast,
    controls: Sequence[views.Contrast],
) -> tuple[views.Outcome, str]:
    hypothesis = protocol.hypothesis
    if found := obstacle(protocol, runs):
        return "inconclusive", OBSTACLES[found]
    if sham.pairs < views.ENOUGH_PAIRS or sham.difference is None or sham.low is None or sham.high is None:
        return "inconclusive", f"Deciding needs {views.ENOUGH_PAIRS} pairs of runs, not {sham.pairs}."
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


def compared(trial: views.Trial) -> views.ComparedTrial:
    assert trial.analysis
    hypothesis, design = trial.protocol.hypothesis, trial.protocol.design
    driven = any(arm.stimulated for arm in trial.protocol.arms)
    return views.ComparedTrial(
        trial=trial.id,
        circuit=hypothesis.circuit,
        label=f"{hypothesis.perturbation} {design.side} {describe_cells(hypothesis.target)}"
        + (f", driving {describe_cells(hypothesis.stimulus)}" if hypothesis.stimulus else "")
        + (f", {design.rate_hz:g} Hz for {design.duration_ms} ms" if driven else ""),
        metric=hypothesis.primary_metric,
        unit=METRICS[hypothesis.primary_metric].unit,
        contrast=trial.analysis.contrasts[0],
        outcome=trial.analysis.outcome,
        readout=hypothesis.readout and describe_cells(hypothesis.readout),
    )


def remark(rows: Sequence[views.ComparedTrial], own: views.ComparedTrial) -> str:
    """Compare the rows that measure what `own` does. Effects are ranked only if they go the same way."""
    measured = own.metric + (f" of {own.readout}" if own.readout else "")
    alike = [
        row
        for row in rows
        if (row.circuit, row.metric, row.readout) == (own.circuit, own.metric, own.readout)
    ]
    effects = {row.trial: row.contrast.difference or 0 for row in alike if row.contrast.low is not None}
    if len(effects) < 2:
        return f"No other trial here has an effect on {measured} in this circuit to set beside it."
    highest, lowest = max(effects, key=effects.__getitem__), min(effects, key=effects.__getitem__)
    opposed = effects[highest] > 0 > effects[lowest]
    first, second = (
        (highest, lowest) if opposed else sorted(effects, key=lambda name: -abs(effects[name]))[:2]
    )
    if effects[first] == effects[second]:
        return f"{first} and {second} have the same effect on {measured}."
    pair = [row.contrast for row in alike if row.trial in (first, second)]
    overlap = max(one.low or 0 for one in pair) <= min(one.high or 0 for one in pair)
    both = f"{first} {effects[first]:+.3g}, {second} {effects[second]:+.3g}"
    if opposed:
        intervals = "though their intervals overlap" if overlap else "and their intervals are apart"
        return f"The effects on {measured} go in opposite directions ({both}), {intervals}."
    if overlap:
        return f"The two strongest effects on {measured} ({both}) have intervals that overlap."
    return f"{first} has the largest effect on {measured} ({both}); its interval is clear of {second}'s."


def propose(
    trial: views.Trial, trials: Sequence[views.Trial], budget: int
) -> tuple[views.FollowUp | None, str]:
    """Return the first idea that has not been run and fits the budget, or why there is none."""
    protocol, arms = trial.protocol, len(trial.protocol.arms)
    tested = {"circuit", "target", "perturbation", "stimulus", "readout"}
    tried = [
        other.protocol.design
        for other in trials
        if other.complete
        and other.protocol.hypothesis.model_dump(include=tested)
        == protocol.hypothesis.model_dump(include=tested)
    ]
    affordable, needed = min(views.MOST_SEEDS, budget // arms), []
    for reason, changes in _ideas(trial):
        design = protocol.design.model_copy(update=changes)
        more_seeds = "replicates" in changes
        if any(old.model_copy(update={"replicates": design.replicates}) == design for old in tried):
            continue
        fewest = max(views.ENOUGH_PAIRS, protocol.design.replicates + 1 if more_seeds else 0)
        if affordable >= fewest:
            design = design.model_copy(update={"replicates": min(max(design.replicates, fewest), affordable)})
            return views.FollowUp(
                trial=trial.id, reason=reason, runs=design.replicates * arms, design=design
            ), ""
        needed.append(fewest * arms)
    if needed:
        return None, f"No follow-up fits the person's budget of {budget} runs; one would need {min(needed)}."
    return None, "No follow-up is left to propose for this hypothesis."


def _ideas(trial: views.Trial) -> Iterator[tuple[str, dict[str, object]]]:
    assert trial.analysis
    protocol, outcome = trial.protocol, trial.analysis.outcome
    design, hypothesis = protocol.design, protocol.hypothesis
    # A circuit that still fires with no stimulus would be cut off by any window.
    censored = {run.arm for run in trial.runs if run.response == "censored"}
    if censored and "baseline" not in censored and design.window_ms < views.LONGEST_MS:
        longer = min(views.LONGEST_MS, design.window_ms + 100)
        yield "The window cut responses off. A longer one would see them end.", {"window_ms": longer}
    in_the_way = obstacle(protocol, trial.runs)
    if outcome == "inconclusive" and not in_the_way and design.replicates < views.MOST_SEEDS:
        more = {"replicates": min(views.MOST_SEEDS, 2 * design.replicates), "seed": (design.seed + 1) % 10**9}
        yield "The runs were too few to decide. More seeds, all new, may do it.", dict(more)
    if hypothesis.circuit != READOUT.id and in_the_way != "stimulus_silenced":
        if outcome == "supported" and hypothesis.perturbation == "activate":
            if design.rate_hz / 4 >= views.LOWEST_HZ:
                yield "Does a quarter of the rate still do it?", {"rate_hz": design.rate_hz / 4}
        elif design.rate_hz < views.HIGHEST_HZ:
            question = "get round the silenced cells" if outcome == "supported" else "show the effect"
            yield (
                f"Does a stronger stimulus {question}?",
                {"rate_hz": min(views.HIGHEST_HZ, 2.0 * design.rate_hz)},
            )
    if hypothesis.primary_metric == "left_right_bias":
        return  # its direction belongs to one side
    sides = next(group.sides for group in protocol.groups if group.name == describe_cells(hypothesis.target))
    for side in ("left", "right"):
        if side[0].upper() in sides and len(set(sides)) > 1:
            yield f"What does the {side} side do alone?", {"side": side}
