"""What the tools' results have in common."""

from collections.abc import Mapping, Sequence

from flyorch.lab.results import page_of, rounded
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.apparatus import ERROR, Settings
from flyorch.lab.workbench.charts import Chart, held, points_of
from flyorch.lab.workbench.fits import Fit
from flyorch.lab.workbench.part import Workbench
from flyorch.text import one_line

EXPLORATORY = "exploratory, not approved evidence"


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
    """A row for each point. Where none was repeated, the statistics are left out."""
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
