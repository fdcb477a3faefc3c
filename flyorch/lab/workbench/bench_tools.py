"""Setting an experiment up and running it: one trial, a sweep, repeats, or a search for the best value."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from flyorch.lab.results import ToolError, invalid, refusal, rounded
from flyorch.lab.tool import BenchChange, Call, Input, tool
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench import checks
from flyorch.lab.workbench.apparatus import ExperimentName, Parameter, Settings
from flyorch.lab.workbench.bench import TRIAL_ALLOWANCE, OnBench, Workbench
from flyorch.lab.workbench.charts import Chart, cost, point_of, spelled
from flyorch.lab.workbench.checks import on_bench
from flyorch.lab.workbench.experiments import observe
from flyorch.lab.workbench.records import Adjusted, Goal, Renewed, SeriesBegan, SeriesEnded, SeriesKind, Tried
from flyorch.lab.workbench.result_tools import chart_facts, chart_page, labels, short
from flyorch.lab.workbench.views import BenchTrial
from flyorch.text import counted

MOST_IN_A_SERIES = 50
Seed = Annotated[
    int | None,
    Field(ge=0, le=1_000_000_000, description="The seed of the first trial's input and error."),
]
MeasurementName = Annotated[str | None, Field(max_length=64, description="Default: the experiment's first.")]
SERIES_RULES = "Cancelling keeps the finished trials. In assignment mode it needs the person's hypothesis."


class OpenInput(BenchChange):
    experiment: ExperimentName = Field(
        description="membrane: charging like an RC circuit. firing_rate: one neuron's rate against drive. "
        "brightness: light against the readout. escape: stimulus rate against escape. "
        "looming: the Giant Fiber's rate, with part of LC4 silenced."
    )


@tool("Open an experiment")
def open_experiment(call: Call[Workbench], given: OpenInput) -> JsonObject:
    """Start here for the notebook workbench. Opens one of five experiments on the spiking engine, gives its
    parameters and measurements, and registers the tools that apply to it, such as run_trial, sweep_parameter
    and fit_model. Its trials are exploratory and never approved evidence.
    """
    bench, name = call.part, given.experiment
    checks.require_cells(bench, name)
    if bench.sitting and name != (assigned := bench.sitting.assignment.experiment):
        message, hint = f"The open assignment is on {assigned}.", "To open another, the person closes it."
        raise ToolError("assignment_rule", message, field="experiment", allowed=assigned, hint=hint)
    if name != bench.open:
        call.commit(Adjusted(experiment=name, settings=bench.sliders[name]), f"opened the {name} experiment")
    experiment = bench.experiment
    return {
        **labels(bench, [bench.settings]),
        "lab_id": call.lab.id,
        "question": experiment.question,
        "method": experiment.method,
        "parameters": short(bench.settings),
        "ranges": {one.name: one.allowed for one in experiment.parameters.values()},
        "measurements": {one.name: one.meaning for one in experiment.measurements},
        "trials": len(bench.trials),
        "trials_left": bench.trials_left,
        "can_repeat": experiment.varies(bench.settings),
        "assignment_mode": bench.assignment_mode,
    }


class SetInput(OnBench):
    parameters: dict[str, float] = Field(
        min_length=1, description="New values by name. Each is rounded to its slider's step."
    )


@on_bench("Set parameters")
def set_parameters(call: Call[Workbench], given: SetInput) -> JsonObject:
    """Moves the open experiment's sliders, and runs nothing. error_pct adds seeded, synthetic measurement
    error, which also makes run_repeats apply to a deterministic experiment.
    """
    bench, changed = call.part, {}
    for name, asked in given.parameters.items():
        parameter = checks.one_of(bench.experiment.parameters, name, f"parameters.{name}")
        value = checks.on_slider(parameter, asked, f"parameters.{name}")
        if value != bench.settings[name]:
            changed[name] = value
    if changed:
        record = Adjusted(experiment=bench.experiment.name, settings=bench.settings | changed)
        call.commit(record, f"set {spelled(changed)}")
    return {
        "experiment": bench.open,
        "parameters": short(bench.settings),
        "rounded": [name for name, asked in given.parameters.items() if asked != bench.settings[name]],
        "can_repeat": bench.experiment.varies(bench.settings),
    }


class ResetInput(OnBench):
    clear_results: bool = Field(False, description="Also take its trials and charts off the bench.")


@on_bench("Reset the experiment")
def reset_experiment(call: Call[Workbench], given: ResetInput) -> JsonObject:
    """Puts the sliders back to their defaults. The notebook stays, and so do the results unless cleared."""
    bench, experiment = call.part, call.part.experiment
    cleared = len(bench.trials) if given.clear_results else 0
    makers = [made.actor for made in bench.trials] + [made.actor for made in bench.charts_of(bench.open)]
    if cleared and call.actor == "agent" and "person" in makers:
        message = "Some of these results are the person's, so only they can clear them."
        cure = "Leave clear_results out, or ask them."
        raise refusal("person_only", message, cure, field="clear_results", allowed="false")
    summary = f"reset the {experiment.name} experiment"
    if cleared:
        summary += f" and cleared its trials ({cleared})"
    settings = experiment.defaults | (bench.sitting.assignment.settings if bench.sitting else {})
    record = Adjusted(experiment=experiment.name, settings=settings, clears_results=bool(cleared))
    call.commit(record, summary)
    return {"experiment": bench.open, "parameters": short(bench.settings), "cleared_trials": cleared}


@tool("Renew the trial allowance", person_only=True)
def renew_trials(call: Call[Workbench], given: Input) -> JsonObject:
    """Fills the allowance of exploratory trials again."""
    if call.part.sitting:
        raise ToolError("assignment_rule", "The assignment sets the limit.", hint="Close it to go on.")
    call.commit(Renewed(), f"renewed the allowance of {TRIAL_ALLOWANCE} exploratory trials")
    return {"trials_left": call.part.trials_left}


class Stopped(Exception):
    """The call was cancelled between two trials."""


def require_allowance(bench: Workbench, trials: int) -> None:
    if trials > bench.trials_left:
        cure = "The assignment sets this limit." if bench.sitting else "The person can renew it on the page."
        raise ToolError(
            "trial_cap",
            f"This needs {counted(trials, 'trial')}, with {bench.trials_left} of {bench.allowance} left.",
            allowed=f"up to {counted(bench.trials_left, 'trial')}",
            hint=f"Nothing was run. Ask for fewer. {cure}",
        )


def first_seed(bench: Workbench, given: int | None) -> int:
    """By default a trial's seed is its number, so that no two share one."""
    return len(bench.every_trial) + 1 if given is None else given


def try_once(call: Call[Workbench], settings: Settings, seed: int, series: int | None = None) -> BenchTrial:
    """Run and record one trial. The call must be `working`."""
    experiment = call.part.experiment
    seen = observe(experiment, call.lab.simulation, settings, seed)
    record = Tried(
        experiment=experiment.name, series=series, settings=dict(settings), seed=seed, **vars(seen)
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
        by = {"cancelled_by": self.call.canceller} if status == "cancelled" else {}
        return {"series": self.number, "status": status, **by, "trials_left": bench.trials_left}


@contextmanager
def series_of(
    call: Call[Workbench], kind: SeriesKind, planned: int, x: str, y: str, **aim: Any
) -> Iterator[Series]:
    """Cancelling leaves the block early and keeps the finished trials. A search gives its goal and target."""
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
    began = SeriesBegan(experiment=bench.experiment.name, kind=kind, planned=planned, x=x, y=y, **aim)
    call.commit(began, f"began series {number}: {what[kind]}, up to {planned} trials")
    series = Series(call, number, bench.charts[bench.series[number].chart])
    try:
        with call.working(planned):
            yield series
    except Stopped:
        kept = f"kept {len(series.chart.trials)} of {planned} trials"
        ended = SeriesEnded(series=number, cancelled=True, cancelled_by=call.stop.by)
        call.commit(ended, f"{kept} when the {call.canceller} cancelled series {number}")
    else:
        call.commit(SeriesEnded(series=number, cancelled=False), "")


def spaced(parameter: Parameter, start: float, stop: float, count: int) -> list[float]:
    """Return even steps on the slider. Those that fall on the same place count once."""
    return list(dict.fromkeys(parameter.snap(float(value)) for value in np.linspace(start, stop, count)))


def search(
    parameter: Parameter, low: float, high: float, trials: int, judge: Callable[[float], float]
) -> None:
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


class TrialInput(OnBench):
    seed: Seed = None


@on_bench("Run a trial")
def run_trial(call: Call[Workbench], given: TrialInput) -> JsonObject:
    """Runs one exploratory trial with the sliders as they are, and gives its measurements."""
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
            raise invalid("high", "high must be at least one step above low.", parameter.allowed)
        return low, high


class SweepInput(RangeInput):
    steps: int = Field(10, ge=2, le=MOST_IN_A_SERIES, description="Evenly spaced values, with both ends.")
    repeats: int = Field(
        1,
        ge=1,
        le=MOST_IN_A_SERIES // 2,
        description=f"Trials at each value, for error bars. {MOST_IN_A_SERIES} trials in all at most.",
    )


@on_bench("Sweep a parameter", rules=SERIES_RULES)
def sweep_parameter(call: Call[Workbench], given: SweepInput) -> JsonObject:
    """Runs up to 50 exploratory trials along one parameter, with the others as on the sliders, and charts one
    measurement. get_results with that chart gives any further rows.
    """
    bench = call.part
    x, y = checks.slider(bench, given.parameter), checks.measurement(bench, given.measurement)
    values = spaced(x, *given.ends(x), given.steps)
    if given.repeats > 1 and (reason := checks.needs_variation(bench)):
        raise invalid("repeats", "Repeats would show nothing.", "1", reason)
    if given.steps * given.repeats > MOST_IN_A_SERIES:
        raise invalid(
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


@on_bench("Repeat a trial", rules=SERIES_RULES, unavailable=checks.needs_variation)
def run_repeats(call: Call[Workbench], given: RepeatsInput) -> JsonObject:
    """Repeats the trial with new seeds, gives each measurement's mean, standard deviation and standard error,
    and charts one with error bars.
    """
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


@on_bench("Optimise a parameter", rules=SERIES_RULES)
def optimize_parameter(call: Call[Workbench], given: OptimizeInput) -> JsonObject:
    """Searches one parameter for a measurement's maximum, minimum or target: a coarse scan, then halving
    beside the best value. It can miss a narrow peak.
    """
    bench, seed = call.part, first_seed(call.part, given.seed)
    x, y = checks.slider(bench, given.parameter), checks.measurement(bench, given.measurement)
    low, high = given.ends(x)
    if (given.goal == "target") != (given.target is not None):
        raise invalid("target", "A target goes with the goal target.", "a number, with that goal only")

    goal, target = given.goal, given.target
    with series_of(call, "optimization", given.trials, x.name, y.name, goal=goal, target=target) as series:
        search(
            x,
            low,
            high,
            given.trials,
            lambda at: cost(series.try_at(at, seed).readings[y.name], goal, target),
        )
    best = bench.series_view(series.number).best
    note = "The best of those tried, and of equals the lowest. The sliders were not moved."
    return {
        **labels(bench, [bench.settings]),
        **series.facts,
        **chart_facts(series.chart),
        "seed": seed,
        "best": best and short({x.name: best.x, y.name: best.y}),
        "note": note if best else f"No trial gave a {y.name}. Try another range.",
    }
