"""Trials and series of them: within the caps, each journaled as it ends, and where a series tries next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np

from flyorch.lab.results import ToolError
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.apparatus import Parameter, Settings
from flyorch.lab.workbench.bench import TRIAL_ALLOWANCE, Workbench
from flyorch.lab.workbench.charts import Chart, spelled
from flyorch.lab.workbench.experiments import observe
from flyorch.lab.workbench.records import SeriesBegan, SeriesEnded, SeriesKind, Tried
from flyorch.lab.workbench.views import BenchTrial
from flyorch.text import counted

Goal = Literal["maximize", "minimize", "target"]


class Stopped(Exception):
    """The call was cancelled between two trials."""


def require_allowance(bench: Workbench, trials: int) -> None:
    if trials > bench.trials_left:
        raise ToolError(
            "trial_cap",
            f"This needs {counted(trials, 'trial')}, with {bench.trials_left} of {TRIAL_ALLOWANCE} left.",
            allowed=f"up to {counted(bench.trials_left, 'trial')}",
            hint="Nothing was run. Ask for fewer, or ask the person to renew the allowance on the page.",
        )


def first_seed(bench: Workbench, given: int | None) -> int:
    """By default a trial's seed is its number, so that no two share one."""
    return len(bench.every_trial) + 1 if given is None else given


def try_once(call: Call[Workbench], settings: Settings, seed: int, series: int | None = None) -> BenchTrial:
    """Only while the call is working."""
    experiment = call.part.experiment
    seen = observe(experiment, call.lab.simulation, settings, seed)
    record = Tried(
        experiment=experiment.name,
        series=series,
        settings=dict(settings),
        seed=seed,
        readings=seen.readings,
        outcome=seen.outcome,
        trace=seen.trace,
    )
    call.commit(record, "" if series else f"ran trial {len(call.part.every_trial) + 1}: {spelled(settings)}")
    return call.part.every_trial[-1]


@dataclass
class Series:
    call: Call[Workbench]
    number: int
    chart: Chart

    def try_at(self, value: float, seed: int) -> BenchTrial:
        if self.call.cancelled():
            raise Stopped
        trial = try_once(self.call, self.call.part.settings | {self.chart.x: value}, seed, self.number)
        self.call.progress(len(self.chart.trials), spelled({self.chart.x: value}))
        return trial

    @property
    def facts(self) -> JsonObject:
        bench = self.call.part
        status = bench.series[self.number].ending
        by = {"cancelled_by": self.call.cancelled_by or "server"} if status == "cancelled" else {}
        return {"series": self.number, "status": status, **by, "trials_left": bench.trials_left}


@contextmanager
def series_of(call: Call[Workbench], kind: SeriesKind, planned: int, x: str, y: str) -> Iterator[Series]:
    """Cancelling leaves the block early, with the finished trials kept."""
    bench, number = call.part, len(call.part.series) + 1
    if call.actor == "agent" and bench.assignment_mode and not bench.has_hypothesis:
        raise ToolError(
            "hypothesis_required",
            "In assignment mode the person writes a hypothesis for this experiment first.",
            hint="Nothing was run. Ask them what they expect, and to write it in the notebook on the page. "
            "Until then you may run single trials.",
        )
    require_allowance(bench, planned)
    what = {
        "sweep": f"a sweep of {x}",
        "repeats": "repeats",
        "optimization": f"a search of {x} for the best {y}",
    }
    call.commit(
        SeriesBegan(experiment=bench.experiment.name, kind=kind, planned=planned, x=x, y=y),
        f"began series {number}: {what[kind]}, up to {planned} trials",
    )
    series = Series(call, number, bench.charts[bench.series[number].chart])
    try:
        with call.working(planned):
            yield series
    except Stopped:
        by = call.cancelled_by
        kept = f"kept {len(series.chart.trials)} of {planned} trials"
        call.commit(
            SeriesEnded(series=number, cancelled=True, cancelled_by=by),
            f"{kept} when the {by or 'server'} cancelled series {number}",
        )
    else:
        call.commit(SeriesEnded(series=number, cancelled=False), "")


def cost(reading: float | None, goal: Goal, target: float | None) -> float:
    if reading is None:
        return np.inf
    return {"maximize": -reading, "minimize": reading, "target": abs(reading - (target or 0))}[goal]


def spaced(parameter: Parameter, start: float, stop: float, count: int) -> list[float]:
    """Even steps on the slider. Those that fall on the same place count once."""
    return list(dict.fromkeys(parameter.snap(float(value)) for value in np.linspace(start, stop, count)))


def search(
    parameter: Parameter, low: float, high: float, trials: int, judge: Callable[[float], float]
) -> None:
    """Scans the range, then halves the gaps beside the best place. Of equals, the lowest is best.

    Spike counts are flat in places, can have several peaks and can be missing, and each of these stops or
    misleads SciPy's scalar minimisers.
    """
    costs = {value: judge(value) for value in spaced(parameter, low, high, max(3, trials * 2 // 5))}
    while len(costs) < trials:
        places = sorted(costs)
        best = min(places, key=costs.__getitem__)
        index = places.index(best)
        neighbours = sorted(places[max(index - 1, 0) : index + 2], key=lambda place: -abs(place - best))
        middles = (parameter.snap((best + neighbour) / 2) for neighbour in neighbours)
        value = next((middle for middle in middles if middle not in costs), None)
        if value is None:
            return
        costs[value] = judge(value)
