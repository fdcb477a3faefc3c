"""The circuit workflow's records in the lab's journal."""

from typing import Literal

from flyorch.lab.circuit.views import (
    Comparison,
    Discovery,
    Hypothesis,
    SavedBundle,
    Trial,
    TrialAnalysis,
    TrialRun,
)
from flyorch.lab.lab import LabRecord


class QuestionAsked(LabRecord):
    type: Literal["question_asked"] = "question_asked"
    question: str


class BudgetSet(LabRecord):
    type: Literal["budget_set"] = "budget_set"
    runs: int


class CircuitsFound(LabRecord):
    type: Literal["circuits_found"] = "circuits_found"
    discovery: Discovery


class HypothesisDrafted(LabRecord):
    type: Literal["hypothesis_drafted"] = "hypothesis_drafted"
    hypothesis: Hypothesis


class TrialDesigned(LabRecord):
    type: Literal["trial_designed"] = "trial_designed"
    trial: Trial


class TrialApproved(LabRecord):
    type: Literal["trial_approved"] = "trial_approved"
    protocol_sha256: str


class TrialRejected(LabRecord):
    type: Literal["trial_rejected"] = "trial_rejected"
    note: str


class TrialRan(LabRecord):
    type: Literal["trial_ran"] = "trial_ran"
    runs: list[TrialRun]
    """Those that this call added."""
    complete: bool


class TrialAnalysed(LabRecord):
    type: Literal["trial_analysed"] = "trial_analysed"
    analysis: TrialAnalysis


class TrialsCompared(LabRecord):
    type: Literal["trials_compared"] = "trials_compared"
    comparison: Comparison


class EvidenceSaved(LabRecord):
    type: Literal["evidence_saved"] = "evidence_saved"
    bundle: SavedBundle


RECORDS = (
    QuestionAsked,
    BudgetSet,
    CircuitsFound,
    HypothesisDrafted,
    TrialDesigned,
    TrialApproved,
    TrialRejected,
    TrialRan,
    TrialAnalysed,
    TrialsCompared,
    EvidenceSaved,
)
