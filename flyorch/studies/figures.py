"""The figures of a study's report."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from flyorch.evidence.chart import GREY, PALETTE, legend
from flyorch.evidence.outline import Chart
from flyorch.studies.results import StudyResults

FINDINGS = {"better": PALETTE[2], "worse": PALETTE[5], "no_difference_shown": GREY}
DASHES = ("-", "--", ":")


def charts_of(results: StudyResults) -> list[Chart]:
    charts = [
        Chart("calls", "derived", partial(_calls, results), _inches(len(results.arms))),
        Chart("comparisons", "derived", partial(_comparisons, results), _inches(len(results.comparisons))),
        Chart("learning", "derived", partial(_learning, results)),
        Chart("solved", "derived", partial(_solved, results)),
    ]
    return charts if results.seeds_analysed else []


def _inches(rows: int) -> float:
    return 1.6 + 0.26 * rows


def _calls(results: StudyResults, axes: Axes) -> str:
    arms = sorted(results.arms, key=lambda arm: arm.mean_calls or 0)
    for row, arm in enumerate(arms):
        apart = np.linspace(-0.25, 0.25, len(arm.calls_by_seed) + 2)[1:-1]  # equal seeds would overlap
        axes.plot(arm.calls_by_seed, row + apart, ".", color="#bbbbbb", markersize=4)
        if arm.calls_interval:
            axes.plot(arm.calls_interval, [row, row], color=PALETTE[0], linewidth=2.5)
        axes.plot([arm.mean_calls or 0], [row], "o", color=PALETTE[0])
    axes.set_yticks(range(len(arms)), [arm.name for arm in arms], fontsize=9)
    axes.set(
        ylim=(len(arms) - 0.5, -0.5),
        xlim=(0.9, results.share.calls + 0.1),
        xlabel=f"calls; unsolved counts as {results.share.calls}; 95% interval; a grey dot for each seed",
    )
    return "Calls to success on scored tasks"


def _comparisons(results: StudyResults, axes: Axes) -> str | None:
    if not results.comparisons:
        return None
    axes.axvline(0, color="#cccccc", linewidth=1)
    for finding, colour in FINDINGS.items():
        rows = [(row, one) for row, one in enumerate(results.comparisons) if one.calls.finding == finding]
        for row, one in rows:
            if one.calls_saved_interval:
                axes.plot(one.calls_saved_interval, [row, row], color=colour, linewidth=2.5)
        if rows:
            saved, places = [one.calls_saved for _, one in rows], [row for row, _ in rows]
            axes.plot(saved, places, "o", color=colour, label=finding.replace("_", " "))
    names = [f"{one.first} : {one.second}" for one in results.comparisons]
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.get_yticklabels()[0].set_fontweight("bold")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel="calls saved by the first selector; 95% interval")
    legend(axes)
    return "Paired comparisons, the primary one first"


def _nudge(number: int, count: int) -> float:
    """Return a small part of a step, as equal selectors would hide each other."""
    return 0.3 * (number - (count - 1) / 2) / count


def _learning(results: StudyResults, axes: Axes) -> str | None:
    learners = [arm for arm in results.arms if arm.learning_curve]
    for number, arm in enumerate(learners):
        colour, points = PALETTE[number % len(PALETTE)], arm.learning_curve
        nudge = _nudge(number, len(learners)) * results.train_tasks / len(points)
        middles = [(point.first_position + point.last_position) / 2 + nudge for point in points]
        axes.plot(
            middles, [point.mean_calls for point in points], "o-", markersize=4, color=colour, label=arm.name
        )
        low, high = zip(*(point.interval or (point.mean_calls,) * 2 for point in points), strict=True)
        axes.fill_between(middles, low, high, color=colour, alpha=0.12, linewidth=0)
    if not learners:
        return None
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="training attempt, in blocks; 95% intervals", ylabel="calls to success")
    legend(axes)
    return "Learning curves, exploration included"


def _solved(results: StudyResults, axes: Axes) -> str:
    for number, arm in enumerate(results.arms):
        dashes, colour = DASHES[number // len(PALETTE) % len(DASHES)], PALETTE[number % len(PALETTE)]
        shares = [0, *arm.solved_by_call]
        calls = np.arange(len(shares)) + _nudge(number, len(results.arms))
        axes.plot(calls, shares, dashes, marker="o", markersize=3, color=colour, label=arm.name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel="calls", ylabel="scored tasks solved", ylim=(-0.02, 1.02))
    legend(axes)
    return "Tasks solved by each call"
