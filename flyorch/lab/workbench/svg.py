"""A chart as SVG, for the report. It carries its labels inside, in case it travels alone."""

import numpy as np
from matplotlib.axes import Axes

from flyorch.evidence.chart import GREY, PALETTE, draw_svg, legend
from flyorch.lab.workbench.views import BenchChart


def chart_svg(chart: BenchChart, labels: str) -> bytes:
    drawn = draw_svg(lambda axes: _draw(axes, chart), [chart.caption, labels], 4.4)
    assert drawn
    return drawn[1]


def _draw(axes: Axes, chart: BenchChart) -> str:
    if chart.closed_form:
        axes.plot(*np.transpose(chart.closed_form), "--", color=GREY, linewidth=1, label="closed form")
    if chart.fit:
        axes.plot(*np.transpose(chart.fitted), color=PALETTE[1], label=f"{chart.fit.model} fit")
    if repeated := [(p.x, reading) for p in chart.points if p.deviation for reading in p.readings]:
        axes.plot(*np.transpose(repeated), ".", color=PALETTE[4], alpha=0.5, label="one trial")
    if read := [(p.x, p.mean, p.deviation or np.nan) for p in chart.points if p.mean is not None]:
        x, means, deviations = np.transpose(read)
        bars, label = (deviations, "mean") if repeated else (None, "simulated")
        axes.errorbar(x, means, bars, fmt="o", markersize=4.5, capsize=3, color=PALETTE[0], label=label)
    if unread := [point.x for point in chart.points if point.mean is None]:
        along_the_axis = axes.get_xaxis_transform()
        axes.plot(unread, [0.02] * len(unread), "x", color=GREY, transform=along_the_axis, label="no reading")
    if chart.y.is_count:
        axes.axhline(0, color="#dddddd", linewidth=0.8, zorder=0)
    if len(chart.points) == 1:
        axes.set_xticks([chart.points[0].x])
    axes.set(xlabel=chart.x.axis, ylabel=chart.y.axis)
    legend(axes)
    return f"Chart {chart.number}: {chart.title}"
