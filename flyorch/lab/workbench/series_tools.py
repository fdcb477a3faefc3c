"""Running trials: one, a sweep, repeats, or a search for the best value."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from pydantic import Field

from flyneural import Cancelled
from flyneural.model import TRIAL_VERSION
from flyorch.lab.results import ToolError, invalid, one_of, rounded
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.bench import OnBench, Workbench
from flyorch.lab.workbench.bench_tools import chart_facts, chart_page, labels, on_bench, on_slider, short
from flyorch.lab.workbench.charts import Chart, cost, point_of, spelled
from flyorch.lab.workbench.experiments import Parameter, Settings
from flyorch.lab.workbench.records import SeriesBegan, SeriesEnded, Tried
from flyorch.lab.workbench.views import BenchTrial, Goal
from flyorch.text import counted

Judge = Callable[[float], float]
MOST_IN_A_SERIES = 50
SERIES_RULES = "Cancelling keeps the finished trials. In assignment mode it needs the person's hypothesis."


class TrialInput(OnBench):
    seed: int | None = Field(None, ge=0, le=10**9, description="The first trial's. Default: a new one.")

    def first_seed(self, bench: Workbench) -> int:
        return len(bench.every_trial) + 1 if self.seed is None else self.seed


def _require_allowance(bench: Workbench, trials: int) -> None:
    if trials > (left := bench.space.trials_left):
        cure = "The assignment sets this limit." if bench.space.assignment else "The person can renew it."
        message = f"This needs {counted(trials, 'trial')}, with {left} of {bench.space.allowance} left."
        raise ToolError("trial_cap", message, hint=f"Nothing was run. Ask for fewer. {cure}")


def _try(call: Call[Workbench], settings: Settings, seed: int, series: int | None = None) -> BenchTrial:
    """Run and record one trial. The call must be `working`."""
    experiment = call.part.experiment
    facts = experiment.observe(call.lab.brain, settings := experiment.notable(settings), seed)._asdict()
    facts |= {"series": series, "settings": settings, "seed": seed, "trial_version": TRIAL_VERSION}
    record = Tried(experiment=experiment.name, **facts)
    call.commit(record, "" if series else f"ran trial {len(call.part.every_trial) + 1}: {spelled(settings)}")
    return call.part.every_trial[-1]


@on_bench("Run a trial")
def run_trial(call: Call[Workbench], given: TrialInput) -> JsonObject:
    """Runs one exploratory trial with the sliders as they are, and gives its measurements."""
    _require_allowance(call.part, 1)
    with call.working(1):
        trial = _try(call, call.part.settings, given.first_seed(call.part))
    result = labels(call.part, trial.settings) | {"trial": trial.number, "seed": trial.seed}
    result |= {"trials_left": call.part.space.trials_left, "ran_away": trial.ran_away}
    result |= {"choice": trial.outcome} if trial.outcome else {}
    return result | {"parameters": short(trial.settings), "measurements": short(trial.readings)}


@contextmanager
def _series(call: Call[Workbench], **facts: Any) -> Iterator[Callable[[float, int], float | None]]:
    """Yield a function that reads y at an x and a seed. Cancelling leaves the block, and keeps the trials."""
    bench, number = call.part, len(call.part.series) + 1
    if call.actor == "agent" and bench.space.assignment_mode and not bench.has_hypothesis:
        message = "In assignment mode the person writes a hypothesis for this experiment first."
        hint = "Nothing was run. Ask them to write one in the notebook. Until then you may run single trials."
        raise ToolError("hypothesis_required", message, hint=hint)
    began = SeriesBegan(experiment=bench.experiment.name, **facts)
    _require_allowance(bench, began.planned)
    call.commit(began, f"began series {number}: {began.kind} of {began.x}, up to {began.planned} trials")
    trials = bench.charts[bench.series[number].chart].trials

    def read(value: float, seed: int) -> float | None:
        if call.cancelled():
            raise Cancelled
        trial = _try(call, bench.settings | {began.x: value}, seed, number)
        call.progress(len(trials))
        return trial.readings[began.y]

    try:
        with call.working(began.planned):
            yield read
    except Cancelled:
        summary = f"kept {len(trials)} trials when the {call.canceller} cancelled series {number}"
        call.commit(SeriesEnded(series=number, cancelled=True, cancelled_by=call.stop.by), summary)
    else:
        call.commit(SeriesEnded(series=number, cancelled=False), "")


def _ended(call: Call[Workbench]) -> tuple[Chart, JsonObject]:
    """Return the latest series' chart, and how it ended."""
    series = call.part.series[len(call.part.series)]
    facts = {"series": series.number, "status": series.ending, "trials_left": call.part.space.trials_left}
    by = {"cancelled_by": call.canceller} if series.ending == "cancelled" else {}
    return call.part.charts[series.chart], facts | by


def _needs_variation(bench: Workbench) -> str | None:
    if bench.space.open and not bench.experiment.varies(bench.settings):
        return "Every trial of this experiment is the same. Set error_pct above 0, or open another."
    return bench.needs_experiment()


def spaced(parameter: Parameter, start: float, stop: float, count: int) -> list[float]:
    """Return even steps on the slider. Those that fall on the same place count once."""
    return list(dict.fromkeys(parameter.snap(float(value)) for value in np.linspace(start, stop, count)))


def search(parameter: Parameter, low: float, high: float, trials: int, judge: Judge) -> None:
    """Scan the range, then halve the gaps beside the best place. Of equals, the lowest is best.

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


class SeriesInput(TrialInput):
    measurement: str | None = Field(None, max_length=64, description="Default: the experiment's first.")


class RangeInput(SeriesInput):
    parameter: str | None = Field(None, max_length=64, description="Default: the experiment's first.")
    low: float | None = Field(None, description="Default: the slider's lower end.")
    high: float | None = Field(None, description="Default: the slider's upper end.")

    def axes(self, bench: Workbench) -> tuple[Parameter, float, float, str]:
        x = one_of(bench.experiment.sweepable, self.parameter, "parameter")
        low = x.low if self.low is None else on_slider(x, self.low, "low")
        high = x.high if self.high is None else on_slider(x, self.high, "high")
        if high <= low:
            raise invalid("high", "high must be at least one step above low.", f"up to {x.high:g}")
        return x, low, high, one_of(bench.experiment.measured, self.measurement, "measurement").name


class SweepInput(RangeInput):
    steps: int = Field(10, ge=2, le=MOST_IN_A_SERIES, description="Evenly spaced values, with both ends.")
    repeats: int = Field(1, ge=1, le=MOST_IN_A_SERIES // 2, description="Trials at each, for error bars.")


@on_bench("Sweep a parameter", rules=SERIES_RULES)
def sweep_parameter(call: Call[Workbench], given: SweepInput) -> JsonObject:
    """Runs up to 50 exploratory trials along one parameter, with the others as on the sliders, and charts one
    measurement. get_results with that chart gives any further rows.
    """
    x, low, high, y = given.axes(call.part)
    if given.repeats > 1 and (reason := _needs_variation(call.part)):
        raise invalid("repeats", "Repeats would show nothing.", "1", reason)
    if given.steps * given.repeats > MOST_IN_A_SERIES:
        message = f"A sweep runs {MOST_IN_A_SERIES} trials at most, not {given.steps * given.repeats}."
        raise invalid("repeats", message, f"1 to {MOST_IN_A_SERIES // given.steps}, with {given.steps} steps")
    # Pass after pass, so that a cancelled sweep covers as much of the range as it can.
    values = spaced(x, low, high, given.steps) * given.repeats
    with _series(call, kind="sweep", planned=len(values), x=x.name, y=y) as read:
        for seed, value in enumerate(values, given.first_seed(call.part)):
            read(value, seed)
    chart, facts = _ended(call)
    return chart_page(call.part, chart, 0, **facts)


class RepeatsInput(SeriesInput):
    count: int = Field(10, ge=2, le=MOST_IN_A_SERIES, description="Trials, each with the next seed.")


@on_bench("Repeat a trial", rules=SERIES_RULES, unavailable=_needs_variation)
def run_repeats(call: Call[Workbench], given: RepeatsInput) -> JsonObject:
    """Repeats the trial with new seeds, gives each measurement's mean, standard deviation and standard error,
    and charts one with error bars.
    """
    bench, first, x = call.part, given.first_seed(call.part), call.part.experiment.sliders[0].name
    y = one_of(bench.experiment.measured, given.measurement, "measurement").name
    with _series(call, kind="repeats", planned=given.count, x=x, y=y) as read:
        for seed in range(first, first + given.count):
            read(bench.settings[x], seed)
    (chart, facts), statistics = _ended(call), {}
    for name in bench.experiment.measured:
        point = point_of(0, [trial.readings[name] for trial in chart.trials])
        error = rounded(point.deviation and point.deviation / len(point.readings) ** 0.5)
        statistics[name] = [rounded(point.mean, 7), point.deviation, error, len(point.readings)]
    facts |= {"held": short(bench.settings), "columns": ["mean", "deviation", "standard_error", "readings"]}
    return chart_facts(bench, chart) | facts | {"statistics": statistics}


class OptimizeInput(RangeInput):
    goal: Goal = Field(description="What to do with the measurement.")
    target: float | None = Field(None, ge=-1e9, le=1e9, description="The value, for the goal target.")
    trials: int = Field(20, ge=5, le=MOST_IN_A_SERIES, description="The most to use. All share one seed.")


@on_bench("Optimise a parameter", rules=SERIES_RULES)
def optimize_parameter(call: Call[Workbench], given: OptimizeInput) -> JsonObject:
    """Searches one parameter for a measurement's maximum, minimum or target: a coarse scan, then halving
    beside the best value. It can miss a narrow peak. Gives the best that it tried, of equals the lowest, and
    does not move the sliders.
    """
    (x, low, high, y), seed = given.axes(call.part), given.first_seed(call.part)
    if (given.goal == "target") != (given.target is not None):
        raise invalid("target", "A target goes with the goal target.", "a number, with that goal only")
    aim = given.model_dump(include={"goal", "target"})
    with _series(call, kind="optimization", planned=given.trials, x=x.name, y=y, **aim) as read:
        search(x, low, high, given.trials, lambda value: cost(read(value, seed), **aim))
    chart, facts = _ended(call)
    best = chart.best(**aim)
    facts |= {"seed": seed, "best": best and short({x.name: chart.place(best), y: best.readings[y]})}
    return chart_facts(call.part, chart) | facts
