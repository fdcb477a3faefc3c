"""The workbench's records in the lab's journal. Each also says who made it, and when."""

from typing import Literal

from flyorch.lab.lab import LabRecord
from flyorch.lab.views import Actor
from flyorch.lab.workbench.experiments import Setup, Trace
from flyorch.lab.workbench.fits import Fit
from flyorch.lab.workbench.views import Assignment, SeriesFacts, TrialFacts, Verdict, Wording


class Adjusted(LabRecord):
    """From here on this experiment is open, with these sliders."""

    type: Literal["bench_adjusted"] = "bench_adjusted"
    experiment: str
    setup: Setup | None = None
    settings: dict[str, float]
    clears_results: bool = False


class SeriesBegan(LabRecord, SeriesFacts):
    type: Literal["bench_series_began"] = "bench_series_began"


class Tried(LabRecord, TrialFacts):
    type: Literal["bench_tried"] = "bench_tried"
    trace: Trace


class SeriesEnded(LabRecord):
    type: Literal["bench_series_ended"] = "bench_series_ended"
    series: int
    cancelled: bool
    cancelled_by: Actor | None = None


class Charted(LabRecord):
    type: Literal["bench_charted"] = "bench_charted"
    experiment: str
    x: str
    y: str
    trials: list[int]
    fit: Fit | None = None


class Written(LabRecord, Wording):
    type: Literal["bench_written"] = "bench_written"
    is_proposal: bool
    question: int | None = None


class Corrected(LabRecord, Wording):
    type: Literal["bench_corrected"] = "bench_corrected"
    entry: int
    is_proposal: bool


class Reviewed(LabRecord):
    type: Literal["bench_reviewed"] = "bench_reviewed"
    entry: int
    verdict: Verdict
    text: str | None


class ModeSet(LabRecord):
    type: Literal["bench_mode_set"] = "bench_mode_set"
    assignment_mode: bool


class AssignmentOpened(LabRecord):
    type: Literal["bench_assignment_opened"] = "bench_assignment_opened"
    assignment: Assignment
    student: str


class AssignmentClosed(LabRecord):
    type: Literal["bench_assignment_closed"] = "bench_assignment_closed"


class Renewed(LabRecord):
    type: Literal["bench_renewed"] = "bench_renewed"


class Exported(LabRecord):
    type: Literal["bench_exported"] = "bench_exported"
    file: str
    kind: Literal["report", "hand-in", "assignment"]
