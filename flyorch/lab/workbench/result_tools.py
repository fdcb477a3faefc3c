"""Reading, plotting and fitting the open experiment's results, and the labels that every result carries."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import Field

from flyorch.lab.results import ToolError, page_of, rounded
from flyorch.lab.tool import Call, Paged
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench import checks
from flyorch.lab.workbench.apparatus import ERROR, Settings
from flyorch.lab.workbench.bench import OnBench, Workbench
from flyorch.lab.workbench.charts import Chart, comparable, held, points_of, trial_table
from flyorch.lab.workbench.checks import on_bench
from flyorch.lab.workbench.fits import CannotFit, Fit, Model, fit, fit_all
from flyorch.lab.workbench.records import Charted
from flyorch.lab.workbench.views import BenchTrial
from flyorch.text import one_line

EXPLORATORY = "exploratory, not approved evidence"
ChartNumber = Annotated[int | None, Field(ge=1, le=1_000_000)]


def labels(
    bench: Workbench, settings: Sequence[Settings], provenance: str = "simulation_predicted"
) -> JsonObject:
    error = {"measurement_error": "synthetic"} if any(one[ERROR.name] for one in settings) else {}
    brain = one_line(bench.lab.brain.info.label, 80)
    return {"label": EXPLORATORY, "provenance": provenance, "brain": brain, "experiment": bench.open, **error}


def short(numbers: Mapping[str, float | None]) -> JsonObject:
    return {name: rounded(number, 7) for name, number in numbers.items()}


def fit_facts(fit: Fit) -> JsonObject:
    return fit.model_dump(include={"model", "equation", "r_squared", "rmse"})


def chart_facts(chart: Chart) -> JsonObject:
    others = held(chart.trials[0].settings, chart.x) if chart.trials else {}
    return {"chart": chart.number, "trials": len(chart.trials), "held": short(others)}


def chart_page(bench: Workbench, chart: Chart, start: int, /, **more: object) -> JsonObject:
    """Return a row for each point. Where none was repeated, the statistics are left out."""
    points = points_of(chart.trials, chart.x, chart.y)
    columns = [chart.x, chart.y]
    if len(points) < len(chart.trials):
        columns = [chart.x, f"mean {chart.y}", "deviation", "readings"]
    rows = [
        [rounded(point.x, 7), rounded(point.mean, 7), point.deviation, len(point.readings)][: len(columns)]
        for point in points
    ]
    facts = labels(bench, [trial.settings for trial in chart.trials]) | chart_facts(chart) | more
    return page_of(rows, start, "rows", **facts, columns=columns)


def chart_numbered(bench: Workbench, number: int) -> Chart:
    return checks.numbered({chart.number: chart for chart in bench.charts_of(bench.open)}, number, "chart")


class ResultsInput(Paged):
    chart: ChartNumber = Field(None, description="Gives this chart's points and fit instead of the trials.")


@on_bench("Get results", read_only=True)
def get_results(call: Call[Workbench], given: ResultsInput) -> JsonObject:
    """Gives the open experiment's sliders and its trials, the person's too, oldest first and in pages; or one
    chart's points.
    """
    bench = call.part
    if given.chart:
        chart = chart_numbered(bench, given.chart)
        return chart_page(bench, chart, given.start, by=chart.actor, fit=chart.fit and fit_facts(chart.fit))
    columns, *rows = trial_table(bench.experiment, bench.trials, lambda number: rounded(number, 7))
    return page_of(
        rows,
        given.start,
        "rows",
        **labels(bench, [trial.settings for trial in bench.trials]),
        parameters=short(bench.settings),
        charts=[chart.number for chart in bench.charts_on_bench],
        columns=columns,
    )


class PlotInput(OnBench):
    x: str | None = Field(None, max_length=64, description="A parameter. Default: the latest chart's.")
    y: str | None = Field(None, max_length=64, description="A measurement. Default: the latest chart's.")
    chart: ChartNumber = Field(
        None,
        description="Takes this chart's trials, and its axes as defaults. Otherwise: the latest trials that "
        "differ in x alone.",
    )


def _chosen(bench: Workbench, given: PlotInput) -> tuple[Charted, list[BenchTrial]]:
    source = chart_numbered(bench, given.chart) if given.chart else None
    like = source or next(reversed(bench.charts_of(bench.open)), None)
    x = checks.slider(bench, like.x if like and given.x is None else given.x, "x").name
    y = checks.measurement(bench, like.y if like and given.y is None else given.y, "y").name
    if not bench.trials:
        raise ToolError("no_results", "This experiment has no trials.", hint="Run a trial or a sweep first.")
    trials = comparable(source.trials if source else bench.trials, x)
    if all(trial.readings[y] is None for trial in trials):
        hint = "Choose another y, or run trials that give one."
        raise ToolError("no_results", f"None of these trials gave a {y}.", field="y", hint=hint)
    return Charted(experiment=bench.experiment.name, x=x, y=y, trials=[t.number for t in trials]), trials


@on_bench("Plot results")
def plot_results(call: Call[Workbench], given: PlotInput) -> JsonObject:
    """Charts a measurement against a parameter from trials already run, on the page and in the report.
    Repeated values get error bars.
    """
    bench, number = call.part, len(call.part.charts) + 1
    record, _ = _chosen(bench, given)
    call.commit(record, f"plotted {record.y} against {record.x} as chart {number}")
    return chart_page(bench, bench.charts[number], 0)


class FitInput(PlotInput):
    model: Literal[Model, "auto"] = Field(
        "auto",
        description="power is a*x^b and exponential is a*exp(b*x)+c. auto takes the lowest Bayesian "
        "information criterion.",
    )


@on_bench("Fit a model")
def fit_model(call: Call[Workbench], given: FitInput) -> JsonObject:
    """Fits a measurement against a parameter by least squares, charts the curve, and gives its equation, R
    squared and RMSE.
    """
    bench, number = call.part, len(call.part.charts) + 1
    record, trials = _chosen(bench, given)
    x, y = record.x, record.y
    pairs = [(trial.settings[x], reading) for trial in trials if (reading := trial.readings[y]) is not None]
    xs, ys = zip(*pairs, strict=True)
    try:
        best, *others = fit_all(xs, ys, x, y) if given.model == "auto" else [fit(given.model, xs, ys, x, y)]
    except CannotFit as error:
        hint = f"Choose another model, or sweep {x} over values that suit this one and give that chart."
        raise ToolError("cannot_fit", str(error), field="model", hint=hint) from error
    summary = f"fitted {y} against {x} with the {best.model} model as chart {number}"
    call.commit(record.model_copy(update={"fit": best}), summary)
    return {
        **labels(bench, [trials[0].settings], "derived"),
        **chart_facts(bench.charts[number]),
        **fit_facts(best),
        "trials_without_reading": len(trials) - len(pairs),
        "also_tried": {other.model: {"r_squared": other.r_squared, "rmse": other.rmse} for other in others},
    }
