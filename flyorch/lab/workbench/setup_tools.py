"""Opening an experiment and moving its sliders."""

from pydantic import Field

from flyorch.lab.inputs import BenchChange, Input
from flyorch.lab.results import ToolError
from flyorch.lab.tool import Call, tool
from flyorch.lab.views import JsonObject
from flyorch.lab.workbench import checks
from flyorch.lab.workbench.apparatus import ExperimentName
from flyorch.lab.workbench.bench import TRIAL_ALLOWANCE, OnBench, Workbench
from flyorch.lab.workbench.charts import spelled
from flyorch.lab.workbench.checks import on_bench
from flyorch.lab.workbench.records import Adjusted, Renewed
from flyorch.lab.workbench.result_tools import labels, short


class OpenInput(BenchChange):
    experiment: ExperimentName = Field(
        description="membrane: charging like an RC circuit. firing_rate: one neuron's rate against drive. "
        "brightness: light against the readout. escape: stimulus rate against escape. "
        "looming: the Giant Fiber's rate, with part of LC4 silenced."
    )


@tool(
    "Open an experiment",
    "Start here for the notebook workbench. Opens one of five experiments on the spiking engine, gives "
    "its parameters and measurements, and registers the tools that apply to it, such as run_trial, "
    "sweep_parameter and fit_model. Its trials are exploratory and never approved evidence.",
)
def open_experiment(call: Call[Workbench], given: OpenInput) -> JsonObject:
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


@on_bench(
    "Set parameters",
    "Moves the open experiment's sliders, and runs nothing. error_pct adds seeded, synthetic measurement "
    "error, which also makes run_repeats apply to a deterministic experiment.",
)
def set_parameters(call: Call[Workbench], given: SetInput) -> JsonObject:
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


@on_bench(
    "Reset the experiment",
    "Puts the sliders back to their defaults. The notebook stays, and so do the results unless cleared.",
)
def reset_experiment(call: Call[Workbench], given: ResetInput) -> JsonObject:
    bench, experiment = call.part, call.part.experiment
    cleared = len(bench.trials) if given.clear_results else 0
    makers = [made.actor for made in bench.trials] + [made.actor for made in bench.charts_of(bench.open)]
    if cleared and call.actor == "agent" and "person" in makers:
        raise ToolError(
            "person_only",
            "Some of these results are the person's, so only they can clear them.",
            field="clear_results",
            allowed="false",
            hint=f"{checks.NOTHING_CHANGED} Leave clear_results out, or ask them.",
        )
    summary = f"reset the {experiment.name} experiment"
    if cleared:
        summary += f" and cleared its trials ({cleared})"
    settings = experiment.defaults | (bench.sitting.assignment.settings if bench.sitting else {})
    record = Adjusted(experiment=experiment.name, settings=settings, clears_results=bool(cleared))
    call.commit(record, summary)
    return {"experiment": bench.open, "parameters": short(bench.settings), "cleared_trials": cleared}


@tool("Renew the trial allowance", "Fills the allowance of exploratory trials again.", person_only=True)
def renew_trials(call: Call[Workbench], given: Input) -> JsonObject:
    if call.part.sitting:
        raise ToolError("assignment_rule", "The assignment sets the limit.", hint="Close it to go on.")
    call.commit(Renewed(), f"renewed the allowance of {TRIAL_ALLOWANCE} exploratory trials")
    return {"trials_left": call.part.trials_left}
