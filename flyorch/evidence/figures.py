"""The figures of a run's report."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from flyneural import decode_anatomy, decode_bins
from flyneural.model import BIN_MILLISECONDS, CHOICE_THRESHOLD_HZ
from flyorch.evidence.chart import GREY, PALETTE, legend
from flyorch.evidence.facts import RunFacts
from flyorch.evidence.outline import Chart
from flyorch.evidence.raster import raster_groups
from flyorch.instructions import Instruction
from flyorch.journal.records import Choice
from flyorch.journal.run import RunReader
from flyorch.runner.selectors import pinned_parts

COLOURS = {Instruction.INVESTIGATE: "#e69f00", Instruction.FIX: "#0072b2", Instruction.TEST: "#cc79a7"}
MARKERS = {Instruction.INVESTIGATE: "o", Instruction.FIX: "^", Instruction.TEST: "v"}
MOST_NAMED_ATTEMPTS = 12


def charts_of(facts: RunFacts, run: RunReader) -> list[Chart]:
    charts = [
        Chart("raster", "simulation_predicted", lambda axes: _raster(axes, run)),
        Chart("readout", "simulation_predicted", lambda axes: _readout(axes, facts)),
        Chart("reflexes", "simulation_predicted", lambda axes: _reflexes(axes, facts)),
        Chart("tests", "measured", lambda axes: _tests(axes, facts)),
        Chart("calls", "derived", lambda axes: _calls(axes, facts)),
        Chart("calibration", "derived", lambda axes: _calibration(axes, facts)),
    ]
    if facts.policy == "work":  # its reader wants the result first
        charts.sort(key=lambda chart: chart.name != "tests")
    return charts


def _raster(axes: Axes, run: RunReader) -> str | None:
    decisions = (turn.decided for attempt in run.state.attempts for turn in attempt.turns if turn.decided)
    decided = next((one for one in decisions if one.window), None)
    if decided is None or decided.window is None or run.state.started.anatomy is None:
        return None
    cells = decode_anatomy(run.store.read(run.state.started.anatomy))
    groups = raster_groups(cells, pinned_parts(run).reflexes)
    bins, top, middles = decode_bins(run.store.read(decided.window.spikes)), 0, []
    for number, neurons in enumerate(groups.values()):
        steps, rows = np.argwhere([np.isin(neurons, spike_bin.neurons) for spike_bin in bins]).T
        times = (steps + 0.5) * BIN_MILLISECONDS
        axes.plot(times, top + rows, "s", markersize=1.6, color=PALETTE[number % len(PALETTE)])
        axes.axhline(top - 0.5, color="#dddddd", linewidth=0.6)
        middles.append(top + (len(neurons) - 1) / 2)
        top += len(neurons)
    axes.set_yticks(middles, list(groups), fontsize=9)
    axes.set(xlim=(0, decided.window.milliseconds), ylim=(top, -1), xlabel="simulated time (ms)")
    return f"{top} fixed neurons by 10 ms bin: {decided.attempt}, turn {decided.turn}"


def _choices(axes: Axes, facts: RunFacts, part: str) -> list[Choice]:
    """List the decisions that have this part, and mark on the axis where each attempt's begin."""
    choices: list[Choice] = []
    starts: dict[str, int] = {}
    for attempt in facts.attempts:
        for turn in attempt.turns:
            if turn.decision and getattr(turn.decision, part):
                starts.setdefault(attempt.name, len(choices))
                choices.append(turn.decision)
    if len(starts) <= MOST_NAMED_ATTEMPTS:
        axes.set_xticks(list(starts.values()), list(starts), ha="right", fontsize=9, rotation=25)
    return choices


def _readout(axes: Axes, facts: RunFacts) -> str | None:
    made = _choices(axes, facts, "readout")
    points = [(one.instruction, one.readout.right_hz - one.readout.left_hz) for one in made if one.readout]
    if not points:
        return None
    threshold = CHOICE_THRESHOLD_HZ
    axes.axhspan(-threshold, threshold, color="#dddddd", label=f"within {threshold} Hz")
    for instruction in Instruction:
        if chosen := [(place, hertz) for place, (one, hertz) in enumerate(points) if one == instruction]:
            places, rates = zip(*chosen, strict=True)
            axes.plot(
                places, rates, MARKERS[instruction], color=COLOURS[instruction], label=instruction.label
            )
    axes.set(xlabel="turns with a brain, in order", ylabel="right minus left (Hz)")
    legend(axes)
    return "The readout against its thresholds"


def _reflexes(axes: Axes, facts: RunFacts) -> str | None:
    if not (turns := [one.reflexes or [] for one in _choices(axes, facts, "reflexes")]):
        return None
    width = 0.8 / len(facts.pathways)
    for number, pathway in enumerate(facts.pathways):
        shares = [100 * sum(one.share for one in answers if one.name == pathway.name) for answers in turns]
        places, colour = np.arange(len(turns)) + number * width, COLOURS[pathway.instruction]
        label = f"{pathway.name}: {pathway.instruction.label}"
        axes.bar(places, shares, width, align="edge", color=colour, label=label)
    axes.set(
        xlabel="turns with reflexes, in order",
        ylabel="output rate (% of its ceiling)",
        xlim=(-0.2, len(turns)),
    )
    legend(axes)
    return "The reflexes in each turn. The strongest is the instruction"


def _tests(axes: Axes, facts: RunFacts) -> str | None:
    if not facts.calls_used:
        return None
    names = [condition.name for condition in facts.conditions]
    for number, attempt in enumerate(facts.attempts):
        scores = [(turn.turn, turn.passed) for turn in attempt.turns if turn.passed is not None]
        turns, passed = np.array([(0, attempt.baseline_passed), *scores]).T
        nudge = 0.25 * (number / len(facts.attempts) - 0.4)  # equal attempts would hide each other
        is_first = all(earlier.condition != attempt.condition for earlier in facts.attempts[:number])
        colour = PALETTE[names.index(attempt.condition) % len(PALETTE)]
        label = attempt.condition if is_first else ""
        axes.plot(turns + nudge, passed, "o-", markersize=4, color=colour, label=label)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    most = max(attempt.total for attempt in facts.attempts)
    axes.set(
        xlabel="turn (0 is the baseline)", ylabel=f"tests passing, of {most}", ylim=(-most / 30, most * 1.05)
    )
    legend(axes)
    return "Tests by turn, a line for each attempt"


def _calls(axes: Axes, facts: RunFacts) -> str | None:
    if not facts.calls_used:
        return None
    conditions = [condition for condition in facts.conditions if condition.attempts]
    colours = [PALETTE[facts.conditions.index(condition) % len(PALETTE)] for condition in conditions]
    bars = axes.barh([c.name for c in conditions], [c.calls for c in conditions], 0.55, color=colours)
    axes.bar_label(bars, [f"{c.successes} of {c.attempts} solved" for c in conditions], padding=6, fontsize=9)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="calls, over all of a selector's attempts", ylim=(len(conditions) - 0.4, -0.6))
    axes.margins(x=0.2)
    return "Calls by selector"


def _calibration(axes: Axes, facts: RunFacts) -> str | None:
    graded = facts.calibration
    if not graded.turns:
        return None
    axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, label="perfect")
    filled = [(b.mean_forecast or 0, b.share_raised or 0, b.turns) for b in graded.buckets if b.turns]
    axes.plot([x for x, _, _ in filled], [y for _, y, _ in filled], "o", color=PALETTE[0], label="bucket")
    for forecast, share, turns in filled:
        axes.annotate(
            f"n = {turns}", (forecast, share), xytext=(9, -3), textcoords="offset points", fontsize=9
        )
    for bucket in graded.buckets[1:]:
        axes.axvline(bucket.low, color="#dddddd", linewidth=0.8)
    axes.set(xlabel="mean forecast that a turn raises the passing count", ylabel="share of turns that did")
    legend(axes)
    return (
        f"Calibration: Brier score {graded.brier:.3f}, against {graded.base_rate_brier:.3f} for the base rate"
    )
