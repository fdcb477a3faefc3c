"""Setting an experiment up, and reading, plotting and fitting its results."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from pydantic import Field

from flyorch.lab.cells import neurons_named, short_label
from flyorch.lab.results import ToolError, invalid, one_of, page_of, refusal, rounded
from flyorch.lab.tool import Call, Change, Input, Paged, tool
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.bench import OnBench, Workbench
from flyorch.lab.workbench.charts import Chart, axis_label, spelled, trial_table
from flyorch.lab.workbench.experiments import ERROR, Experiment, Parameter, Settings, Setup, experiment_for
from flyorch.lab.workbench.fits import CannotFit, Model, fit, fit_all
from flyorch.lab.workbench.records import Adjusted, Charted, Renewed
from flyorch.lab.workbench.views import MOST_TRIALS
from flyorch.text import clip

EXPLORATORY = "exploratory, not approved evidence"
FIT_FACTS = {"model", "equation", "r_squared", "rmse"}


def _adapt(bench: Workbench, schema: JsonObject) -> None:
    """Name the open experiment's own parameters and measurements."""
    for name, field in schema["properties"].items() if bench.space.open else ():
        if name in ("parameter", "x"):
            field["enum"] = list(bench.experiment.sweepable)
        elif name in ("measurement", "y"):
            field["enum"] = list(bench.experiment.measured)
        elif name == "parameters":
            field |= {"additionalProperties": False, "properties": {}}
            for one in bench.experiment.sliders:
                limits = {"minimum": one.low, "maximum": one.high, "description": axis_label(one)}
                field["properties"][one.name] = {"type": "number", **limits}


on_bench = partial(tool, unavailable=Workbench.needs_experiment, adapt=_adapt)


def on_slider(parameter: Parameter, value: float, field: str) -> float:
    if not parameter.low <= value <= parameter.high:
        raise invalid(field, f"{value:.10g} is outside the range of {parameter.name}.", parameter.allowed)
    return parameter.snap(value)


def on_sliders(experiment: Experiment, settings: Settings, field: str) -> dict[str, float]:
    sliders = (one_of(experiment.parameters, name, f"{field}.{name}") for name in settings)
    return {one.name: on_slider(one, settings[one.name], f"{field}.{one.name}") for one in sliders}


def chosen_experiment(bench: Workbench, name: str | None, setup: Setup | None) -> Experiment:
    """Return the experiment on these cells or with this name, if the brain has all that it needs."""
    for field in ("stimulus", "silence", "readout"):
        if cells := setup and getattr(setup, field):
            neurons_named(bench.lab.brain, field, cells)
    found = experiment_for(bench.lab.brain, setup) if setup else one_of(bench.experiments, name, "experiment")
    if found.lacking:
        message = f"This brain has no {', '.join(found.lacking)}, which the {found.name} experiment needs."
        raise ToolError("missing_cells", message, field="experiment", hint="Use another, or another brain.")
    return found


def labels(bench: Workbench, settings: Settings, provenance: str = "simulation_predicted") -> JsonObject:
    error = {"measurement_error": "synthetic"} if settings.get(ERROR.name) else {}
    origin = {"label": EXPLORATORY, "provenance": provenance, "brain": short_label(bench.lab.brain)}
    return origin | {"experiment": bench.space.open} | error


def short(numbers: Mapping[str, float | None]) -> JsonObject:
    return {name: rounded(number, 7) for name, number in numbers.items()}


def chart_facts(bench: Workbench, chart: Chart, provenance: str = "simulation_predicted") -> JsonObject:
    held = chart.held(chart.trials[0]) if chart.trials else {}
    facts = {"chart": chart.number, "trials": len(chart.trials), "held": short(held)}
    return labels(bench, held, provenance) | facts | ({"ran_away": chart.ran_away} if chart.ran_away else {})


def chart_page(bench: Workbench, chart: Chart, start: int, /, **more: object) -> JsonObject:
    """Return a row for each point. Where none was repeated, the statistics are left out."""
    points, columns = chart.points(), [chart.x, chart.y]
    if len(points) < len(chart.trials):
        columns = [chart.x, f"mean {chart.y}", "deviation", "readings"]
    rows = [[rounded(one.x, 7), rounded(one.mean, 7), one.deviation, len(one.readings)] for one in points]
    facts = chart_facts(bench, chart) | more
    return page_of([row[: len(columns)] for row in rows], start, "rows", **facts, columns=columns)


class OpenInput(Change):
    experiment: str | None = Field(None, description="A preset, or the name of one that was opened before.")
    setup: Setup | None = Field(None, description="In place of an experiment: a trial on any cells.")


@tool("Open an experiment")
def open_experiment(call: Call[Workbench], given: OpenInput) -> JsonObject:
    """Start here for the notebook workbench. Opens the lab's trial on any cells, whose protocol values and
    constants are all parameters, or a preset: membrane (charging like an RC circuit), firing_rate (of one
    neuron), brightness (light against the readout), escape, or looming (with part of LC4 silenced).
    Registers the tools that apply to it, such as sweep_parameter. Its trials are exploratory.
    """
    if (given.experiment is None) == (given.setup is None):
        raise invalid("experiment", "Give either an experiment or a setup.")
    bench, experiment = call.part, chosen_experiment(call.part, given.experiment, given.setup)
    if (task := bench.space.assignment) and experiment.name != task.experiment:
        message, hint = "The open assignment is on another experiment.", "To open this, the person closes it."
        raise ToolError("assignment_rule", message, field="experiment", allowed=task.experiment, hint=hint)
    if experiment.name != bench.space.open:
        settings = bench.space.sliders.get(experiment.name, {})
        record = Adjusted(experiment=experiment.name, setup=given.setup, settings=settings)
        call.commit(record, f"opened the {experiment.name} experiment")
    return labels(bench, bench.settings) | {
        "about": clip(f"{experiment.title}. {experiment.method}", 200),
        "parameters": short(bench.settings),
        "ranges": {one.name: one.allowed for one in experiment.sliders if not one.advanced},
        "more_parameters": sum(one.advanced for one in experiment.sliders),
        "measurements": {one.name: one.meaning for one in experiment.measurements},
        "trials_left": bench.space.trials_left,
        "assignment_mode": bench.space.assignment_mode,
    }


class SetInput(OnBench):
    parameters: dict[str, float] = Field(min_length=1, description="By name. Each is rounded to its step.")


@on_bench("Set parameters")
def set_parameters(call: Call[Workbench], given: SetInput) -> JsonObject:
    """Moves the open experiment's sliders, and runs nothing. error_pct adds seeded, synthetic measurement
    error, which also makes run_repeats apply to a deterministic experiment.
    """
    bench, experiment = call.part, call.part.experiment
    asked, before = on_sliders(experiment, given.parameters, "parameters"), experiment.all_of(bench.settings)
    if changed := {name: value for name, value in asked.items() if value != before[name]}:
        record = Adjusted(experiment=experiment.name, settings=experiment.notable(before | changed))
        call.commit(record, f"set {spelled(changed)}")
    moved = [name for name, value in given.parameters.items() if value != asked[name]]
    return {"experiment": experiment.name, "parameters": short(bench.settings), "rounded": moved}


class ResetInput(OnBench):
    clear_results: bool = Field(False, description="Also take its trials and charts off the bench.")


@on_bench("Reset the experiment")
def reset_experiment(call: Call[Workbench], given: ResetInput) -> JsonObject:
    """Puts the sliders back to their defaults. The notebook stays, and so do the results unless cleared."""
    bench, space, name = call.part, call.part.space, call.part.experiment.name
    cleared = space.kept(name) if given.clear_results else []
    makers = [one.actor for one in cleared] + [one.actor for one in bench.charts_on(cleared).values()]
    if call.actor == "agent" and "person" in makers:
        message = "Some of these results are the person's, so only they can clear them."
        raise refusal("person_only", message, "Leave clear_results out, or ask them.", field="clear_results")
    settings = space.assignment.settings if space.assignment else {}
    summary = f"reset the {name} experiment" + f" and cleared its trials ({len(cleared)})" * bool(cleared)
    call.commit(Adjusted(experiment=name, settings=settings, clears_results=bool(cleared)), summary)
    return {"experiment": name, "parameters": short(bench.settings), "cleared_trials": len(cleared)}


@tool("Renew the trial allowance", person_only=True)
def renew_trials(call: Call[Workbench], given: Input) -> JsonObject:
    """Fills the allowance of exploratory trials again."""
    if call.part.space.assignment:
        raise ToolError("assignment_rule", "The assignment sets the limit.", hint="Close it to go on.")
    call.commit(Renewed(), f"renewed the allowance of {MOST_TRIALS} exploratory trials")
    return {"trials_left": call.part.space.trials_left}


class ResultsInput(Paged):
    chart: int | None = Field(None, description="Gives this chart's points and fit instead of the trials.")


@on_bench("Get results", read_only=True)
def get_results(call: Call[Workbench], given: ResultsInput) -> JsonObject:
    """Gives the open experiment's sliders and its trials, the person's too, oldest first and in pages; or one
    chart's points.
    """
    bench, trials = call.part, call.part.space.kept(call.part.space.open)
    if given.chart is not None:
        chart = one_of(bench.charts_on(trials), given.chart, "chart")
        fitted = chart.fit and chart.fit.model_dump(include=FIT_FACTS)
        return chart_page(bench, chart, given.start, by=chart.actor, fit=fitted)
    columns, *rows = trial_table(bench.experiment, trials)
    facts = labels(bench, {ERROR.name: any(trial.settings[ERROR.name] for trial in trials)})
    charts = [chart.number for chart in bench.latest_charts(bench.space.open)]
    facts |= {"parameters": short(bench.settings), "charts": charts, "columns": columns}
    return page_of(rows, given.start, "rows", **facts)


class PlotInput(OnBench):
    x: str | None = Field(None, max_length=64, description="A parameter. Default: the latest chart's.")
    y: str | None = Field(None, max_length=64, description="A measurement. Default: the latest chart's.")
    chart: int | None = Field(None, description="Its trials. Default: the latest that differ in x alone.")


def _chart_for(call: Call[Workbench], given: PlotInput) -> tuple[Chart, Charted]:
    bench, experiment = call.part, call.part.experiment
    if not (trials := bench.space.kept(experiment.name)):
        raise ToolError("no_results", "This experiment has no trials.", hint="Run a trial or a sweep first.")
    charts = bench.charts_on(trials)
    like = one_of(charts, given.chart, "chart") if given.chart else next(reversed(charts.values()), None)
    x = one_of(experiment.sweepable, given.x or (like.x if like else None), "x").name
    y = one_of(experiment.measured, given.y or (like.y if like else None), "y").name
    trials = like.trials if like and given.chart else trials
    chart = Chart(len(bench.charts) + 1, call.actor, experiment, x, y, trials)
    chart.trials = chart.comparable()
    if all(trial.readings[y] is None for trial in chart.trials):
        hint = "Choose another y, or run trials that give one."
        raise ToolError("no_results", f"None of these trials gave a {y}.", field="y", hint=hint)
    return chart, Charted(experiment=experiment.name, x=x, y=y, trials=[one.number for one in chart.trials])


@on_bench("Plot results")
def plot_results(call: Call[Workbench], given: PlotInput) -> JsonObject:
    """Charts a measurement against a parameter from trials already run, on the page and in the report.
    Repeated values get error bars.
    """
    chart, record = _chart_for(call, given)
    call.commit(record, f"plotted {chart.y} against {chart.x} as chart {chart.number}")
    return chart_page(call.part, chart, 0)


class FitInput(PlotInput):
    model: Literal[Model, "auto"] = Field("auto", description="power is a*x^b; exponential is a*exp(b*x)+c.")


@on_bench("Fit a model")
def fit_model(call: Call[Workbench], given: FitInput) -> JsonObject:
    """Fits a measurement against a parameter by least squares, charts the curve, and gives its equation, R
    squared and RMSE.
    """
    chart, record = _chart_for(call, given)
    xs, ys = zip(*((point.x, reading) for point in chart.points() for reading in point.readings), strict=True)
    data = xs, ys, chart.x, chart.y
    try:
        best, *others = fit_all(*data) if given.model == "auto" else [fit(given.model, *data)]
    except CannotFit as error:
        hint = f"Choose another model, or sweep {chart.x} over values that suit this one and give that chart."
        raise ToolError("cannot_fit", str(error), field="model", hint=hint) from error
    summary = f"fitted {chart.y} against {chart.x} with the {best.model} model as chart {chart.number}"
    call.commit(record.model_copy(update={"fit": best}), summary)
    tried = {other.model: other.model_dump(include={"r_squared", "rmse"}) for other in others}
    facts = chart_facts(call.part, chart, "derived") | best.model_dump(include=FIT_FACTS)
    return facts | {"trials_without_reading": len(chart.trials) - len(xs), "also_tried": tried}
