"""One trial, a sweep, repeats, and a search for the best value."""

import math
from typing import Annotated

from pydantic import Field

from flyorch.lab.inputs import BenchChange
from flyorch.lab.results import rounded
from flyorch.lab.tool import Call
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench import checks
from flyorch.lab.workbench.apparatus import Parameter
from flyorch.lab.workbench.bench import Workbench
from flyorch.lab.workbench.charts import point_of
from flyorch.lab.workbench.result_tools import chart_facts, chart_page, labels, short
from flyorch.lab.workbench.series import (
    Goal,
    cost,
    first_seed,
    require_allowance,
    search,
    series_of,
    spaced,
    try_once,
)

MOST_IN_A_SERIES = 50
Seed = Annotated[
    int | None,
    Field(ge=0, le=1_000_000_000, description="Of the first trial's random input and measurement error."),
]
MeasurementName = Annotated[str | None, Field(max_length=64, description="Default: the experiment's first.")]


class TrialInput(BenchChange):
    seed: Seed = None


def run_trial(call: Call[Workbench], given: TrialInput) -> JsonObject:
    bench = call.part
    require_allowance(bench, 1)
    with call.working(1):
        trial = try_once(call, bench.settings, first_seed(bench, given.seed))
    return {
        **labels(bench, [trial.settings]),
        "trial": trial.number,
        "seed": trial.seed,
        "parameters": short(trial.settings),
        "measurements": short(trial.readings),
        **({"choice": trial.outcome} if trial.outcome else {}),
        "trials_left": bench.trials_left,
    }


class RangeInput(TrialInput):
    parameter: str | None = Field(None, max_length=64, description="Default: the experiment's first.")
    low: float | None = Field(None, description="Default: the slider's lower end.")
    high: float | None = Field(None, description="Default: the slider's upper end.")
    measurement: MeasurementName = None

    def ends(self, parameter: Parameter) -> tuple[float, float]:
        low = parameter.low if self.low is None else checks.on_slider(parameter, self.low, "low")
        high = parameter.high if self.high is None else checks.on_slider(parameter, self.high, "high")
        if high <= low:
            raise checks.invalid("high", "high must be at least one step above low.", parameter.allowed)
        return low, high


class SweepInput(RangeInput):
    steps: int = Field(10, ge=2, le=MOST_IN_A_SERIES, description="Evenly spaced values, with both ends.")
    repeats: int = Field(
        1,
        ge=1,
        le=MOST_IN_A_SERIES // 2,
        description=f"Trials at each value, for error bars. {MOST_IN_A_SERIES} trials in all at most.",
    )


def sweep_parameter(call: Call[Workbench], given: SweepInput) -> JsonObject:
    bench = call.part
    x, y = checks.slider(bench, given.parameter), checks.measurement(bench, given.measurement)
    values = spaced(x, *given.ends(x), given.steps)
    if given.repeats > 1 and (reason := checks.needs_variation(bench)):
        raise checks.invalid("repeats", "Repeats would show nothing.", "1", reason)
    if given.steps * given.repeats > MOST_IN_A_SERIES:
        raise checks.invalid(
            "repeats",
            f"A sweep runs {MOST_IN_A_SERIES} trials at most, not {given.steps * given.repeats}.",
            f"1 to {MOST_IN_A_SERIES // given.steps}, with {given.steps} steps",
        )
    # Pass after pass, so that a cancelled sweep covers as much of the range as it can.
    with series_of(call, "sweep", len(values) * given.repeats, x.name, y.name) as series:
        for seed, value in enumerate(values * given.repeats, first_seed(bench, given.seed)):
            series.try_at(value, seed)
    return chart_page(bench, series.chart, 0, **series.facts)


class RepeatsInput(TrialInput):
    count: int = Field(10, ge=2, le=MOST_IN_A_SERIES, description="Trials, each with the next seed.")
    measurement: MeasurementName = None


def run_repeats(call: Call[Workbench], given: RepeatsInput) -> JsonObject:
    bench, seed = call.part, first_seed(call.part, given.seed)
    x, y = checks.slider(bench, None), checks.measurement(bench, given.measurement)
    with series_of(call, "repeats", given.count, x.name, y.name) as series:
        for offset in range(given.count):
            series.try_at(bench.settings[x.name], seed + offset)
    trials, statistics = series.chart.trials, {}
    for name in bench.experiment.measured if trials else ():
        point = point_of(trials, x.name, name)
        statistics[name] = {
            "mean": rounded(point.mean, 7),
            "deviation": rounded(point.deviation),
            "standard_error": rounded(point.deviation and point.deviation / math.sqrt(len(point.readings))),
            "readings": len(point.readings),
        }
    facts = labels(bench, [bench.settings]) | series.facts | chart_facts(series.chart)
    return facts | {"held": short(bench.settings), "statistics": statistics}


class OptimizeInput(RangeInput):
    goal: Goal = Field(description="What to do with the measurement.")
    target: float | None = Field(
        None, ge=-1e9, le=1e9, description="The value to approach, for the goal target."
    )
    trials: int = Field(20, ge=5, le=MOST_IN_A_SERIES, description="The most to use. All share one seed.")


def optimize_parameter(call: Call[Workbench], given: OptimizeInput) -> JsonObject:
    bench, seed = call.part, first_seed(call.part, given.seed)
    x, y = checks.slider(bench, given.parameter), checks.measurement(bench, given.measurement)
    low, high = given.ends(x)
    if (given.goal == "target") != (given.target is not None):
        raise checks.invalid("target", "A target goes with the goal target.", "a number, with that goal only")

    def judged(reading: float | None) -> float:
        return cost(reading, given.goal, given.target)

    with series_of(call, "optimization", given.trials, x.name, y.name) as series:
        search(x, low, high, given.trials, lambda value: judged(series.try_at(value, seed).readings[y.name]))
    read = [trial for trial in series.chart.trials if trial.readings[y.name] is not None]
    best = min(read, key=lambda trial: (judged(trial.readings[y.name]), trial.settings[x.name]), default=None)
    note = "The best of those tried, and of equals the lowest. The sliders were not moved."
    return {
        **labels(bench, [bench.settings]),
        **series.facts,
        **chart_facts(series.chart),
        "seed": seed,
        "best": best and short({x.name: best.settings[x.name], y.name: best.readings[y.name]}),
        "note": note if best else f"No trial gave a {y.name}. Try another range.",
    }
