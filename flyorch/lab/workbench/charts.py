"""Which trials belong on one chart, the points and curves that they give, and the chart as SVG."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from flyorch.lab.views import Actor
from flyorch.lab.workbench.experiments import ERROR, Experiment, Measurement, Parameter, Settings
from flyorch.lab.workbench.fits import Fit, figure
from flyorch.lab.workbench.views import BenchChart, BenchPoint, BenchTrial, Goal
from flyorch.text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CURVE_POINTS = 121


@dataclass
class Chart:
    number: int
    actor: Actor
    experiment: Experiment
    x: str
    y: str
    trials: list[BenchTrial]
    fit: Fit | None = None

    @property
    def ran_away(self) -> int:
        return sum(trial.ran_away for trial in self.trials)

    def place(self, trial: BenchTrial) -> float:
        return trial.settings.get(self.x, self.experiment.parameters[self.x].default)

    def held(self, trial: BenchTrial) -> dict[str, float]:
        return {name: value for name, value in trial.settings.items() if name != self.x}

    def comparable(self) -> list[BenchTrial]:
        """Return the latest group of trials that differ in `x` alone, or else those like the latest trial."""
        groups: dict[object, list[BenchTrial]] = defaultdict(list)
        # The same settings and seed give the same trial again, which must not pass for a repeat.
        once = {(frozenset(trial.settings.items()), trial.seed): trial for trial in self.trials}
        for trial in sorted(once.values(), key=lambda trial: trial.number):
            engine = self.experiment.setup and trial.trial_version
            groups[engine, frozenset(self.held(trial).items())].append(trial)
        return max(groups.values(), key=lambda group: (len({*map(self.place, group)}) > 1, group[-1].number))

    def points(self) -> list[BenchPoint]:
        places = sorted({*map(self.place, self.trials)})
        read = [(self.place(trial), trial.readings[self.y]) for trial in self.trials]
        return [point_of(place, [y for x, y in read if x == place]) for place in places]

    def best(self, goal: Goal, target: float | None) -> BenchTrial | None:
        """Return the best trial for the goal. A tie goes to the lowest x."""
        read = sorted((trial for trial in self.trials if trial.readings[self.y] is not None), key=self.place)
        return min(read, key=lambda trial: cost(trial.readings[self.y], goal, target), default=None)

    def view(self) -> BenchChart:
        """Describe the chart for the page. It must have a trial."""
        x, y = self.experiment.parameters[self.x], self.experiment.measured[self.y]
        points, held = self.points(), self.held(self.trials[0])
        places = np.linspace(points[0].x, points[-1].x, CURVE_POINTS if len(points) > 1 else 0)
        in_theory = [self.experiment.closed_form({**held, self.x: place}).get(self.y) for place in places]
        # A fit says nothing about places where there was no reading.
        read = [point.x for point in points if point.readings]
        fitted_at = np.linspace(read[0], read[-1], CURVE_POINTS) if self.fit else places[:0]
        error, missing = held.pop(ERROR.name), sum(point.missing for point in points)
        return BenchChart.of(
            self,
            experiment=self.experiment.name,
            title=f"{y.label} against {x.label[0].lower()}{x.label[1:]}",
            caption=f"{counted(len(self.trials), 'exploratory trial')} with {spelled(held)}."
            + f" {missing} gave no reading." * bool(missing)
            + f" Activity ran away in {self.ran_away}, and outlasted the input." * bool(self.ran_away)
            + " Bars are one standard deviation." * any(point.deviation for point in points)
            + f" Synthetic measurement error of {error:g}% was added to all but counts." * bool(error),
            x=x,
            y=y,
            trials=[trial.number for trial in self.trials],
            points=points,
            fitted=_curve(fitted_at, self.fit.predict(fitted_at)) if self.fit else [],
            closed_form=_curve(places, in_theory),
        )


def cost(reading: float | None, goal: Goal, target: float | None) -> float:
    if reading is None:
        return np.inf
    return {"maximize": -reading, "minimize": reading, "target": abs(reading - (target or 0))}[goal]


def point_of(x: float, values: Sequence[float | None]) -> BenchPoint:
    readings = [value for value in values if value is not None]
    mean = figure(statistics.fmean(readings), 7) if readings else None
    deviation = figure(statistics.stdev(readings), 4) if len(readings) > 1 else None
    return BenchPoint(x=x, readings=readings, missing=values.count(None), mean=mean, deviation=deviation)


def trial_table(experiment: Experiment, trials: Sequence[BenchTrial]) -> list[list[str | float | None]]:
    """Return the columns' names and then a row for each trial, with its choice if any trial made one."""
    moved = [name for name in experiment.parameters if any(name in one.settings for one in trials)]
    names = [*moved, *experiment.measured]
    table: list[list[str | float | None]] = [["trial", "by", "series", "seed", *names, "choice"]]
    for one in trials:
        numbers = experiment.all_of(one.settings) | one.readings
        table.append([one.number, one.actor, one.series, one.seed, *map(numbers.get, names), one.outcome])
    return table if any(one.outcome for one in trials) else [row[:-1] for row in table]


def spelled(settings: Settings) -> str:
    return ", ".join(f"{name} = {value:g}" for name, value in settings.items())


def _curve(xs: Iterable[float], ys: Iterable[float | None]) -> list[list[float]]:
    return [[figure(x, 7), figure(y, 7)] for x, y in zip(xs, ys, strict=True) if y is not None]


def axis_label(quantity: Parameter | Measurement) -> str:
    return f"{quantity.label} ({quantity.unit})" if quantity.unit else quantity.label


def chart_svg(chart: BenchChart, labels: str) -> bytes:
    """Draw the chart with its labels inside, in case it travels alone."""
    from flyorch.evidence.chart import GREY, PALETTE, draw_svg, legend  # matplotlib is slow to import

    def draw(axes: "Axes") -> str:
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
            on_axis = axes.get_xaxis_transform()
            axes.plot(unread, [0.02] * len(unread), "x", color=GREY, transform=on_axis, label="no reading")
        axes.set(xlabel=axis_label(chart.x), ylabel=axis_label(chart.y))
        legend(axes)
        return f"Chart {chart.number}: {chart.title}"

    drawn = draw_svg(draw, [chart.caption, labels], 4.4)
    assert drawn
    return drawn[1]
