"""The circuit workflow's records in the lab's journal."""

from typing import Literal

from flyorch.lab.circuit.views import (
    CellScreen,
    Comparison,
    Discovery,
    Hypothesis,
    SavedBundle,
    ScreenAnalysis,
    Trial,
    TrialAnalysis,
    TrialRun,
)
from flyorch.lab.lab import LabRecord


class Beginning(LabRecord):
    """This record starts another experiment, which becomes the current one."""

    keeps_approval: bool = False
    """Whether a current trial with no runs stays approved. It is true in all that the lab writes."""


class Step(LabRecord):
    of: str | None = None
    """This names the trial or the screen. Without it, the step is of the current one."""


class QuestionAsked(LabRecord):
    type: Literal["question_asked"] = "question_asked"
    question: str


class BudgetSet(LabRecord):
    type: Literal["budget_set"] = "budget_set"
    runs: int


class CircuitsFound(Beginning):
    type: Literal["circuits_found"] = "circuits_found"
    discovery: Discovery


class HypothesisDrafted(Beginning):
    type: Literal["hypothesis_drafted"] = "hypothesis_drafted"
    hypothesis: Hypothesis


class TrialDesigned(Beginning):
    type: Literal["trial_designed"] = "trial_designed"
    trial: Trial


class ScreenDesigned(Beginning):
    type: Literal["screen_designed"] = "screen_designed"
    screen: CellScreen


class TrialApproved(Step):
    type: Literal["trial_approved"] = "trial_approved"
    protocol_sha256: str


class TrialRejected(Step):
    type: Literal["trial_rejected"] = "trial_rejected"
    note: str


class TrialRan(Step):
    type: Literal["trial_ran"] = "trial_ran"
    runs: list[TrialRun]
    """These are only the runs that this call added."""
    complete: bool


class ScreenRan(Step):
    type: Literal["screen_ran"] = "screen_ran"
    analysis: ScreenAnalysis


class TrialAnalysed(Step):
    type: Literal["trial_analysed"] = "trial_analysed"
    analysis: TrialAnalysis


class TrialsCompared(Step):
    type: Literal["trials_compared"] = "trials_compared"
    comparison: Comparison


class EvidenceSaved(LabRecord):
    type: Literal["evidence_saved"] = "evidence_saved"
    bundle: SavedBundle
