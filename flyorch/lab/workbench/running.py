"""Runs trials within the caps, and journals each as it ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flyorch.lab.results import ToolError
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.apparatus import Settings
from flyorch.lab.workbench.charts import Chart, spelled
from flyorch.lab.workbench.experiments import observe
from flyorch.lab.workbench.part import TRIAL_ALLOWANCE, Workbench
from flyorch.lab.workbench.records import SeriesBegan, SeriesEnded, SeriesKind, Tried
from flyorch.lab.workbench.views import BenchTrial
from flyorch.text import counted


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
