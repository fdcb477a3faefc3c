"""The workbench's state as the page gets it. Trials, series, charts and entries count from 1."""

from collections.abc import Sequence
from typing import Literal

from flyorch.lab.views import Actor, View
from flyorch.lab.workbench.apparatus import ExperimentName, Measurement, Parameter, Trace
from flyorch.lab.workbench.assignment import Assignment
from flyorch.lab.workbench.fits import Fit
from flyorch.lab.workbench.records import Goal, SeriesKind, TrialFacts, Verdict, Wording


class BenchExperiment(View):
    name: ExperimentName
    title: str
    question: str
    method: str
    sliders: list[Parameter]
    error: Parameter
    measurements: list[Measurement]
    lacking: list[str]


class BenchTrial(View, TrialFacts):
    number: int
    actor: Actor


class BenchPoint(View):
    x: float
    readings: list[float]
    missing: int
    """This counts the trials that gave no reading. The statistics leave them out."""
    mean: float | None
    deviation: float | None


class BenchChart(View):
    number: int
    actor: Actor
    experiment: ExperimentName
    title: str
    caption: str
    x: Parameter
    y: Measurement
    trials: list[int]
    points: list[BenchPoint]
    fit: Fit | None
    fitted: list[list[float]]
    """These are pairs of x and y, as in `closed_form`."""
    closed_form: list[list[float]]


class BenchBest(View):
    trial: int
    x: float
    y: float


class BenchSeries(View):
    number: int
    actor: Actor
    experiment: ExperimentName
    kind: SeriesKind
    planned: int
    chart: int
    x: str
    y: str
    goal: Goal | None
    """This is an optimisation's goal. An old journal may lack it."""
    target: float | None
    best: BenchBest | None = None
    ending: Literal["completed", "cancelled"] | None = None
    """This is None while the series runs, and for good if the server died during it."""


class EntryVersion(View, Wording):
    """This is what an entry was, until somebody corrected or moved it."""

    until: str
    changed_by: str


class BenchEntry(View, Wording):
    number: int
    actor: Actor
    author: str
    """This is the student's name, or else "the person" or "the agent"."""
    time: str
    question: int | None
    """This is the number of the assignment's question that the entry answers, if it is an answer."""
    assignment: str | None
    """This is the fingerprint of the assignment that was open."""
    history: Sequence[EntryVersion] = ()
    status: Literal["written", "proposed"] | Verdict
    proposed_text: str | None = None
    """These are the agent's words, once the person has edited them."""


class BenchReport(View):
    actor: Actor
    markdown: str
    archive: str
    is_hand_in: bool
    outdated: bool = False
    """Whether the workbench has changed since."""


class BenchAssignment(View):
    assignment: Assignment
    fingerprint: str
    student: str
    conduct: list[str]
    """This is what the hand-in would say at its top."""


class WorkbenchView(View):
    experiments: list[BenchExperiment]
    open: ExperimentName | None
    settings: dict[str, float]
    trials: list[BenchTrial]
    """These are the open experiment's latest trials, oldest first, as are `charts`."""
    trial_count: int
    trace: Trace | None
    series: BenchSeries | None
    charts: list[BenchChart]
    can_repeat: bool
    trials_left: int
    trial_allowance: int
    assignment_mode: bool
    assignment: BenchAssignment | None
    has_hypothesis: bool
    notebook: list[BenchEntry]
    report: BenchReport | None
