"""Sums a trial's runs up, decides its claim, and sets it beside other trials. Nothing here simulates."""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from flyneural.intervals import share_interval, t_interval
from flyorch.lab.circuit import views
from flyorch.lab.circuit.claims import ENOUGH_PAIRS, size_of
from flyorch.lab.results import rounded
from flyorch.lab.trial import FEWEST_RUNS, HIGHEST_HZ, LONGEST_MS, MOST_RUNS, SHARE, Metric
from flyorch.lab.views import JsonObject

CUT_OFF = "The window cut off too many runs before they could respond in full."


def _hypothesis(trial: views.Trial) -> views.Hypothesis:
    assert trial.protocol.hypothesis, "a screen is not analysed or compared"
    return trial.protocol.hypothesis


def analyse(trial: views.Trial) -> views.Analysis:
    primary, runs, arms = _hypothesis(trial).metric, trial.runs, [arm.name for arm in trial.protocol.arms]
    sham = _contrast("sham", primary, runs)
    controls = [_contrast("intact" if "intact" in arms else "baseline", primary, runs)]
    controls += [_contrast("shuffled", primary, runs)] if "shuffled" in arms else []
    outcome, reason = _decide(trial, sham, *controls)
    return views.Analysis(contrasts=[sham, *controls], outcome=outcome, reason=reason)


def _values(arm: views.ArmName, metric: Metric, runs: Sequence[views.Run]) -> dict[int, float]:
    own = (run for run in runs if run.arm == arm)
    return {run.pair: value for run in own if (value := run.values[metric.id]) is not None}


def arm_means(trial: views.Trial) -> Iterator[tuple[Metric, dict[str, float | None]]]:
    """Yield each metric that the runs have, the primary one first, with its mean in each arm."""
    for metric in sorted(trial.protocol.metrics, key=lambda metric: metric != _hypothesis(trial).metric):
        if metric.id in trial.runs[0].values:
            arms = {arm.name: _values(arm.name, metric, trial.runs).values() for arm in trial.protocol.arms}
            yield metric, {name: rounded(fmean(values)) if values else None for name, values in arms.items()}


def _minus(first: dict[int, float], second: dict[int, float]) -> dict[int, float]:
    return {pair: value - second[pair] for pair, value in first.items() if pair in second}


def _contrast(against: views.ArmName, metric: Metric, runs: Sequence[views.Run]) -> views.Contrast:
    def effect(arm: views.ArmName, control: views.ArmName) -> dict[int, float]:
        return _minus(_values(arm, metric, runs), _values(control, metric, runs))

    if against == "shuffled":
        differences = list(_minus(effect("perturbed", "sham"), effect("shuffled", "shuffled_sham")).values())
    else:
        differences = list(effect("perturbed", against).values())
    mean = round(fmean(differences), 4) if differences else None
    low = high = None
    if len(differences) >= FEWEST_RUNS:
        if metric.unit == SHARE and max(map(abs, differences)) <= 1:
            interval = share_interval(differences)
        else:
            interval = t_interval(fmean(differences), stdev(differences), len(differences))
        low, high = (round(end, 4) for end in interval)
    return views.Contrast(against=against, pairs=len(differences), difference=mean, low=low, high=high)


def _obstacle(trial: views.Trial) -> str | None:
    """Return why these runs would have come out the same whether or not the hypothesis is true."""
    hypothesis, perturbed = _hypothesis(trial), trial.protocol.arm("perturbed")
    metric, wanted = hypothesis.metric.id, hypothesis.minimum_effect
    is_share = hypothesis.metric.unit == SHARE
    if perturbed.stimulated and set(perturbed.stimulated) <= set(perturbed.silenced):
        return "Every driven cell was silenced, which only takes the stimulus away."
    # A share below 1 could still have risen. A rate is defined by its window.
    unfinished = [
        run.arm
        for run in trial.runs
        if run.censored and (run.values["latency"] is None or (is_share and run.values[metric] != 1))
    ]
    if any(4 * unfinished.count(arm) > trial.protocol.design.replicates for arm in ("sham", "perturbed")):
        return CUT_OFF
    sham = round(fmean(run.values[metric] or 0 for run in trial.runs if run.arm == "sham"), 4)
    if hypothesis.direction == "increase":
        no_room = is_share and round(1 - sham, 4) < wanted
    else:
        no_room = metric != "left_right_bias" and sham < wanted
    return "The sham arm's own response leaves no room for a change of that size." if no_room else None


def _decide(trial: views.Trial, sham: views.Contrast, *controls: views.Contrast) -> tuple[views.Outcome, str]:
    hypothesis = _hypothesis(trial)
    if found := _obstacle(trial):
        return "inconclusive", found
    if sham.pairs < ENOUGH_PAIRS or sham.difference is None or sham.low is None or sham.high is None:
        return "inconclusive", f"Deciding needs {ENOUGH_PAIRS} pairs of runs, not {sham.pairs}."
    sign = 1 if hypothesis.direction == "increase" else -1
    wanted = hypothesis.minimum_effect
    claim = f"{'an' if sign > 0 else 'a'} {hypothesis.direction} of {size_of(hypothesis)}"
    if max(sign * sham.low, sign * sham.high) < wanted:
        return "falsified", f"The 95% interval against the sham rules out {claim}."
    least = min(sign * sham.low, sign * sham.high)
    # A released trial was approved with a rule that asked this size only of the mean.
    if least <= 0 or (sign * sham.difference if trial.released else least) < wanted:
        return "inconclusive", f"The runs neither show nor rule out {claim} against the sham."
    for control in controls:
        if control.low is None or control.high is None or min(sign * control.low, sign * control.high) <= 0:
            return "inconclusive", f"The effect holds against the sham, but not the {control.against} arm."
    return "supported", f"The runs show {claim} or more against the sham, and no interval holds 0."


def remark(trials: Sequence[views.Trial], own: views.Trial) -> str:
    """Compare the two largest effects on what `own` measures, ranking them only if they can be told apart."""
    measured = _hypothesis(own).metric, _hypothesis(own).readout
    alike = [one for one in trials if (_hypothesis(one).metric, _hypothesis(one).readout) == measured]
    effects = [(one.id, one.analysis.contrasts[0]) for one in alike if one.analysis]
    effects.sort(key=lambda effect: -abs(effect[1].difference or 0))
    ranked = [(name, contrast) for name, contrast in effects if contrast.low is not None]
    if len(ranked) < 2:
        return f"No other trial here measures what {own.id} does."
    (first, larger), (second, smaller) = ranked[:2]
    both = f"{first} ({larger.difference:+.3g}) and {second} ({smaller.difference:+.3g})"
    if max(larger.low or 0, smaller.low or 0) <= min(larger.high or 0, smaller.high or 0):
        return f"The largest effects, of {both}, have intervals that overlap."
    if (larger.difference or 0) * (smaller.difference or 0) < 0:
        return f"The largest effects, of {both}, go in opposite directions."
    return f"Of {both}, the first has the larger effect, and their intervals are apart."


def propose(trial: views.Trial, trials: Sequence[views.Trial], budget: int) -> views.FollowUp | None:
    """Return the first idea that has not been run and fits the budget."""
    design, arms = trial.protocol.design, len(trial.protocol.arms)
    same = [one for one in trials if one.complete and one.protocol.hypothesis == trial.protocol.hypothesis]
    for reason, changes in _ideas(trial):
        wanted = changes.get("replicates", max(design.replicates, ENOUGH_PAIRS))
        fewest = max(ENOUGH_PAIRS, design.replicates + 1 if "replicates" in changes else 0)
        changes["replicates"] = count = min(wanted, MOST_RUNS, budget // arms)
        tried = (one.protocol.design.but(replicates=count) for one in same)
        if count >= fewest and design.but(**changes) not in tried:
            return views.FollowUp(reason=reason, runs=count * arms, changes=changes)
    return None


def _ideas(trial: views.Trial) -> Iterator[tuple[str, JsonObject]]:
    assert trial.analysis
    design, hypothesis, outcome = trial.protocol.design, _hypothesis(trial), trial.analysis.outcome
    if (in_the_way := _obstacle(trial)) == CUT_OFF and design.window_ms + 100 <= LONGEST_MS:
        yield "The window cut responses off. A longer one may not.", {"window_ms": design.window_ms + 100}
    if outcome == "inconclusive" and not in_the_way:
        more = {"replicates": 2 * design.replicates, "seed": design.seed + 1}
        yield "The runs were too few to decide. More of them, all new, may do it.", more
    if outcome == "supported" and hypothesis.perturbation == "activate":
        yield "Does a quarter of the rate still do it?", {"rate_hz": design.rate_hz / 4}
    elif design.rate_hz < HIGHEST_HZ:
        question = "get round the silenced cells" if outcome == "supported" else "show the effect"
        yield f"Does a stronger stimulus {question}?", {"rate_hz": min(HIGHEST_HZ, 2.0 * design.rate_hz)}
    # The direction of a bias belongs to one side.
    if hypothesis.metric.id != "left_right_bias" and {*"LR"} <= {*trial.protocol.group("target").sides}:
        for side in ("left", "right"):
            yield f"What does the {side} side do alone?", {"side": side}
