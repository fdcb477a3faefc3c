"""The workbench's state as the page gets it. Trials, series, charts and entries count from 1."""

from typing import Literal

from flyorch.lab.views import Actor, View
from flyorch.lab.workbench.apparatus import ExperimentName, Measurement, Parameter, Readings, Trace
from flyorch.lab.workbench.fits import Fit
from flyorch.lab.workbench.records import EntryKind, SeriesKind, Verdict


class BenchExperiment(View):
    name: ExperimentName
    title: str
    question: str
    method: str
    sliders: list[Parameter]
    error: Parameter
    measurements: list[Measurement]
    lacking: list[str]


class BenchTrial(View):
    number: int
    actor: Actor
    series: int | None
    settings: dict[str, float]
    seed: int
    readings: Readings
    outcome: str | None


class BenchPoint(View):
    x: float
    readings: list[float]
    missing: int
    """Trials that gave no reading. The statistics leave them out."""
    mean: float | None
    deviation: float | None


class BenchChart(View):
    number: int
    actor: Actor
    title: str
    caption: str
    x: Parameter
    y: Measurement
    trials: list[int]
    points: list[BenchPoint]
    fit: Fit | None
    fitted: list[list[float]]
    """Pairs of x and y, like `closed_form`."""
    closed_form: list[list[float]]


class BenchSeries(View):
    number: int
    actor: Actor
    experiment: ExperimentName
    kind: SeriesKind
    planned: int
    chart: int
    ending: Literal["completed", "cancelled"] | None = None
    """None while it runs, and for good if the server died under it."""


class BenchEntry(View):
    number: int
    actor: Actor
    time: str
    experiment: ExperimentName | None
    kind: EntryKind
    text: str
    chart: int | None
    status: Literal["written", "proposed"] | Verdict
    proposed_text: str | None = None
    """The agent's words, once the person has edited them."""


class BenchReport(View):
    actor: Actor
    markdown: str
    archive: str


class WorkbenchView(View):
    experiments: list[BenchExperiment]
    open: ExperimentName | None
    settings: dict[str, float]
    trials: list[BenchTrial]
    """The open experiment's latest, oldest first, like `charts`."""
    trial_count: int
    trace: Trace | None
    series: BenchSeries | None
    charts: list[BenchChart]
    can_repeat: bool
    trials_left: int
    trial_allowance: int
    assignment_mode: bool
    has_hypothesis: bool
    notebook: list[BenchEntry]
    report: BenchReport | None
