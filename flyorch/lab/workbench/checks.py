"""What depends on the open experiment: whether a tool applies, its schema, and the check of its input."""

from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from flyorch.lab.results import ToolError, choices, invalid
from flyorch.lab.tool import tool
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench.apparatus import ExperimentName, Measurement, Parameter
from flyorch.lab.workbench.bench import Workbench
from flyorch.text import one_line

Named = TypeVar("Named")


def needs_experiment(bench: Workbench) -> str | None:
    return None if bench.open else "No experiment is open. Call open_experiment first."


def needs_assignment(bench: Workbench) -> str | None:
    return None if bench.sitting else "No assignment is open. The person opens one on the lab's page."


def needs_variation(bench: Workbench) -> str | None:
    if bench.open and not bench.experiment.varies(bench.settings):
        return "Every trial of this experiment is the same. Set error_pct above 0, or open escape."
    return needs_experiment(bench)


def adapt(bench: Workbench, schema: JsonObject) -> None:
    """Name the open experiment's own parameters and measurements."""
    if not bench.open:
        return
    experiment = bench.experiment
    for name, field in schema["properties"].items():
        if name in ("parameter", "x"):
            field["enum"] = [slider.name for slider in experiment.sliders]
        elif name in ("measurement", "y"):
            field["enum"] = list(experiment.measured)
        elif name == "parameters":
            field["additionalProperties"] = False
            field["properties"] = {
                one.name: {"type": "number", "minimum": one.low, "maximum": one.high, "description": one.axis}
                for one in experiment.parameters.values()
            }


on_bench = partial(tool, unavailable=needs_experiment, adapt=adapt)


def require_cells(bench: Workbench, name: ExperimentName) -> None:
    if absent := bench.catalogue[name].lacking:
        raise ToolError(
            "missing_cells",
            f"This brain has no {', '.join(absent)}, which the {name} experiment needs.",
            field="experiment",
            allowed=choices(one.name for one in bench.catalogue.values() if not one.lacking),
            hint="Open another experiment, or serve a brain that has these cells.",
        )


def one_of(known: Mapping[str, Named], name: str | None, field: str) -> Named:
    if name is None:
        return next(iter(known.values()))
    if name not in known:
        raise invalid(field, f"The open experiment has no {one_line(name, 64)!r}.", choices(known))
    return known[name]


def slider(bench: Workbench, name: str | None, field: str = "parameter") -> Parameter:
    return one_of({one.name: one for one in bench.experiment.sliders}, name, field)


def measurement(bench: Workbench, name: str | None, field: str = "measurement") -> Measurement:
    return one_of(bench.experiment.measured, name, field)


def on_slider(parameter: Parameter, value: float, field: str) -> float:
    if not parameter.low <= value <= parameter.high:
        raise invalid(field, f"{value:.10g} is outside the range of {parameter.name}.", parameter.allowed)
    return parameter.snap(value)


def numbered(known: Mapping[int, Named], number: int, field: str) -> Named:
    if number not in known:
        raise invalid(field, f"There is no {field} {number} to use here.", choices(list(known)[-20:]))
    return known[number]
