"""Which trials belong on one chart, and the points and curves that they give."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from flyorch.lab.views import Actor
from flyorch.lab.workbench.apparatus import ERROR, Experiment, Settings, figure
from flyorch.lab.workbench.fits import Fit
from flyorch.lab.workbench.records import Goal
from flyorch.lab.workbench.views import BenchBest, BenchChart, BenchPoint, BenchTrial
from flyorch.text import counted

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

    def view(self) -> BenchChart:
        """Describe the chart for the page. It must have a trial."""
        x, y = self.experiment.parameters[self.x], self.experiment.measured[self.y]
        points, settings = points_of(self.trials, self.x, self.y), self.trials[0].settings
        places = np.linspace(points[0].x, points[-1].x, CURVE_POINTS if len(points) > 1 else 0)
        in_theory = [self.experiment.closed_form({**settings, self.x: place}).get(self.y) for place in places]
        # A fit says nothing about places where there was no reading.
        read = [point.x for point in points if point.readings]
        fitted_at = np.linspace(read[0], read[-1], CURVE_POINTS) if self.fit else places[:0]
        return BenchChart.of(
            self,
            experiment=self.experiment.name,
            title=f"{y.label} against {x.label[0].lower()}{x.label[1:]}",
            caption=_caption(self.trials, points, held(settings, self.x)),
            x=x,
            y=y,
            trials=[trial.number for trial in self.trials],
            points=points,
            fitted=_curve(fitted_at, self.fit.predict(fitted_at)) if self.fit else [],
            closed_form=_curve(places, in_theory),
        )

    def best(self, goal: Goal, target: float | None) -> BenchBest | None:
        """Return the best trial for the goal. A tie goes to the lowest x."""
        read = [
            BenchBest(trial=trial.number, x=trial.settings[self.x], y=reading)
            for trial in self.trials
            if (reading := trial.readings[self.y]) is not None
        ]
        return min(read, key=lambda one: (cost(one.y, goal, target), one.x), default=None)

    def repeats(self, earlier: "Chart") -> bool:
        """Whether it shows all that the earlier chart does."""
        same = (self.x, self.y, self.trials) == (earlier.x, earlier.y, earlier.trials)
        return same and earlier.fit in (None, self.fit)


def cost(reading: float | None, goal: Goal, target: float | None) -> float:
    if reading is None:
        return np.inf
    return {"maximize": -reading, "minimize": reading, "target": abs(reading - (target or 0))}[goal]


def distinct(charts: Iterable[Chart], most: int | None = None) -> list[Chart]:
    """Return the latest charts that have something of their own to show, oldest first."""
    kept: list[Chart] = []
    for chart in reversed(list(charts)):
        if len(kept) != most and not any(later.repeats(chart) for later in kept):
            kept.append(chart)
    return kept[::-1]


def held(settings: Settings, x: str) -> dict[str, float]:
    return {name: value for name, value in settings.items() if name != x}


def comparable(trials: Sequence[BenchTrial], x: str) -> list[BenchTrial]:
    """Return the latest group of trials that differ in `x` alone, or else those like the latest trial."""
    groups: dict[object, list[BenchTrial]] = defaultdict(list)
    # The same settings and seed give the same trial again, which must not pass for a repeat.
    once = {(frozenset(trial.settings.items()), trial.seed): trial for trial in trials}
    for trial in sorted(once.values(), key=lambda trial: trial.number):
        groups[frozenset(held(trial.settings, x).items())].append(trial)
    return max(groups.values(), key=lambda group: (len({t.settings[x] for t in group}) > 1, group[-1].number))


def point_of(trials: Sequence[BenchTrial], x: str, y: str) -> BenchPoint:
    readings = [reading for trial in trials if (reading := trial.readings[y]) is not None]
    return BenchPoint(
        x=trials[0].settings[x],
        readings=readings,
        missing=len(trials) - len(readings),
        mean=figure(statistics.fmean(readings), 7) if readings else None,
        deviation=figure(statistics.stdev(readings), 4) if len(readings) > 1 else None,
    )


def points_of(trials: Sequence[BenchTrial], x: str, y: str) -> list[BenchPoint]:
    places: dict[float, list[BenchTrial]] = defaultdict(list)
    for trial in trials:
        places[trial.settings[x]].append(trial)
    return [point_of(places[place], x, y) for place in sorted(places)]


def trial_table(
    experiment: Experiment, trials: Sequence[BenchTrial], written: Callable[[float | None], object]
) -> list[list[Any]]:
    """Return the columns' names and then a row for each trial, with its choice if any trial made one."""
    names = [*experiment.parameters, *experiment.measured]
    table: list[list[Any]] = [["trial", "by", "series", "seed", *names, "choice"]]
    for one in trials:
        numbers = [written((one.settings | one.readings)[name]) for name in names]
        table.append([one.number, one.actor, one.series, one.seed, *numbers, one.outcome])
    return table if any(one.outcome for one in trials) else [row[:-1] for row in table]


def spelled(settings: Settings) -> str:
    return ", ".join(f"{name} = {value:g}" for name, value in settings.items())


def _curve(xs: Iterable[float], ys: Iterable[float | None]) -> list[list[float]]:
    return [[figure(x, 7), figure(y, 7)] for x, y in zip(xs, ys, strict=True) if y is not None]


def _caption(trials: Sequence[BenchTrial], points: Sequence[BenchPoint], others: dict[str, float]) -> str:
    error = others.pop(ERROR.name)
    sentences = [f"{counted(len(trials), 'exploratory trial')} with {spelled(others)}."]
    if missing := sum(point.missing for point in points):
        sentences.append(f"{missing} gave no reading.")
    if any(point.deviation for point in points):
        sentences.append("Bars are one standard deviation.")
    if error:
        sentences.append(f"Synthetic measurement error of {error:g}% was added to all but counts.")
    return " ".join(sentences)
