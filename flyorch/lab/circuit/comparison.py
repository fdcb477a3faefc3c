"""Sets analysed trials side by side, and proposes at most one follow-up. Nothing here runs anything."""

from collections.abc import Iterator, Sequence

from flyneural.cell_names import describe_cells
from flyorch.lab.circuit.analysis import obstacle
from flyorch.lab.circuit.catalogue import READOUT
from flyorch.lab.circuit.metrics import METRICS
from flyorch.lab.circuit.views import (
    ENOUGH_PAIRS,
    HIGHEST_HZ,
    LONGEST_MS,
    LOWEST_HZ,
    MOST_SEEDS,
    ComparedTrial,
    FollowUp,
    Trial,
)


def compared(trial: Trial) -> ComparedTrial:
    assert trial.analysis
    hypothesis, design = trial.protocol.hypothesis, trial.protocol.design
    driven = any(arm.stimulated for arm in trial.protocol.arms)
    return ComparedTrial(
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


def remark(rows: Sequence[ComparedTrial], own: ComparedTrial) -> str:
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


def propose(trial: Trial, trials: Sequence[Trial], budget: int) -> tuple[FollowUp | None, str]:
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
    affordable, needed = min(MOST_SEEDS, budget // arms), []
    for reason, changes in _ideas(trial):
        design = protocol.design.model_copy(update=changes)
        more_seeds = "replicates" in changes
        if any(old.model_copy(update={"replicates": design.replicates}) == design for old in tried):
            continue
        fewest = max(ENOUGH_PAIRS, protocol.design.replicates + 1 if more_seeds else 0)
        if affordable >= fewest:
            design = design.model_copy(update={"replicates": min(max(design.replicates, fewest), affordable)})
            return FollowUp(trial=trial.id, reason=reason, runs=design.replicates * arms, design=design), ""
        needed.append(fewest * arms)
    if needed:
        return None, f"No follow-up fits the person's budget of {budget} runs; one would need {min(needed)}."
    return None, "No follow-up is left to propose for this hypothesis."


def _ideas(trial: Trial) -> Iterator[tuple[str, dict[str, object]]]:
    assert trial.analysis
    protocol, outcome = trial.protocol, trial.analysis.outcome
    design, hypothesis = protocol.design, protocol.hypothesis
    # A circuit that still fires with no stimulus would be cut off by any window.
    censored = {run.arm for run in trial.runs if run.response == "censored"}
    if censored and "baseline" not in censored and design.window_ms < LONGEST_MS:
        longer = min(LONGEST_MS, design.window_ms + 100)
        yield "The window cut responses off. A longer one would see them end.", {"window_ms": longer}
    in_the_way = obstacle(protocol, trial.runs)
    if outcome == "inconclusive" and not in_the_way and design.replicates < MOST_SEEDS:
        more = {"replicates": min(MOST_SEEDS, 2 * design.replicates), "seed": (design.seed + 1) % 10**9}
        yield "The runs were too few to decide. More seeds, all new, may do it.", dict(more)
    if hypothesis.circuit != READOUT.id and in_the_way != "stimulus_silenced":
        if outcome == "supported" and hypothesis.perturbation == "activate":
            if design.rate_hz / 4 >= LOWEST_HZ:
                yield "Does a quarter of the rate still do it?", {"rate_hz": design.rate_hz / 4}
        elif design.rate_hz < HIGHEST_HZ:
            question = "get round the silenced cells" if outcome == "supported" else "show the effect"
            yield f"Does a stronger stimulus {question}?", {"rate_hz": min(HIGHEST_HZ, 2.0 * design.rate_hz)}
    if hypothesis.primary_metric == "left_right_bias":
        return  # its direction belongs to one side
    sides = next(group.sides for group in protocol.groups if group.name == describe_cells(hypothesis.target))
    for side in ("left", "right"):
        if side[0].upper() in sides and len(set(sides)) > 1:
            yield f"What does the {side} side do alone?", {"side": side}
