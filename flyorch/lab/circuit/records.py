"""The circuit workflow's records in the lab's journal."""

from typing import Literal

from pydantic import Field

from flyorch.lab.circuit.views import Check, Hits, Hypothesis, Run, Trial
from flyorch.lab.lab import LabRecord


class QuestionAsked(LabRecord):
    type: Literal["question_asked"] = "question_asked"
    question: str


class BudgetSet(LabRecord):
    type: Literal["budget_set"] = "budget_set"
    runs: int


class Noted(LabRecord):
    """This changes nothing, and is a line of the activity."""

    type: Literal["noted"] = "noted"


class Drafted(LabRecord):
    type: Literal["hypothesis_drafted"] = "hypothesis_drafted"
    hypothesis: Hypothesis


class Designed(LabRecord):
    type: Literal["trial_designed"] = "trial_designed"
    trial: Trial


class Step(LabRecord):
    of: str


class Approved(Step):
    type: Literal["trial_approved"] = "trial_approved"
    protocol_sha256: str


class Refused(Step):
    type: Literal["trial_rejected"] = "trial_rejected"
    note: str


class Ran(Step):
    type: Literal["trial_ran"] = "trial_ran"
    runs: list[Run] = Field([])
    """These are only the runs that this call added."""
    hits: Hits | None = None


class Checked(Step):
    type: Literal["robustness_checked"] = "robustness_checked"
    robustness: list[Check]


class EvidenceSaved(LabRecord):
    type: Literal["evidence_saved"] = "evidence_saved"
    file: str
    trials: list[str]
