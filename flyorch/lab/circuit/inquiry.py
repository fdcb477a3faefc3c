"""The state of the inquiry, as the fold of its records, and the one thing to do next in each state."""

from functools import cached_property
from typing import Any, Literal

from flyneural import ENGINE_VERSION
from flyorch.lab.circuit import records
from flyorch.lab.circuit.catalogue import CIRCUITS, usual_design
from flyorch.lab.circuit.comparison import compared
from flyorch.lab.circuit.discovery import Survey, survey
from flyorch.lab.circuit.replay import Replayer
from flyorch.lab.circuit.views import (
    Approval,
    CircuitView,
    Comparison,
    Discovery,
    Hypothesis,
    NextAction,
    SavedBundle,
    Trial,
)
from flyorch.lab.circuit.wiring import Wiring
from flyorch.lab.lab import Lab, Part
from flyorch.lab.results import ToolError

USUAL_BUDGET = 96
FIND, DESIGN = "find_fly_circuits", "design_stimulation_trial"


class Inquiry(Part):
    name = "circuit"
    revision_name = "revision"
    records = records.RECORDS

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.question: str | None = None
        self.pursued: str | None = None
        """The question as it stood at the last search, hypothesis or design."""
        self.budget = USUAL_BUDGET
        # Everything so far. The inquiry's bundle holds it all, so that no trial can be quietly dropped.
        self.discoveries: list[Discovery] = []
        self.hypotheses: list[Hypothesis] = []
        self.trials: dict[str, Trial] = {}
        self.comparisons: list[Comparison] = []
        self.bundles: list[SavedBundle] = []
        # What stands now.
        self.hypothesis: Hypothesis | None = None
        self.trial: Trial | None = None
        self.rejection: str | None = None
        self.comparison: Comparison | None = None
        self.saved = False

    @property
    def discovery(self) -> Discovery | None:
        return self.discoveries[-1] if self.discoveries else None

    @property
    def analysed(self) -> list[Trial]:
        return [trial for trial in self.trials.values() if trial.analysis]

    @property
    def outdated(self) -> bool:
        """Whether the trial has runs to come, on another engine than the one that its hash names."""
        trial = self.trial
        return trial is not None and not trial.complete and trial.protocol.engine_version != ENGINE_VERSION

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self.lab.brain)

    @cached_property
    def surveys(self) -> dict[str, Survey]:
        return {circuit.id: survey(circuit, self.wiring) for circuit in CIRCUITS.values()}

    @cached_property
    def replayer(self) -> Replayer:
        return Replayer(self.lab.brain)

    def fold(self, record: Any) -> None:
        match record:
            case records.QuestionAsked():
                self.question = record.question
            case records.BudgetSet():
                self.budget = record.runs
                follow_up = self.comparison.follow_up if self.comparison else None
                if follow_up and follow_up.runs > self.budget:
                    self.comparison = None
            case records.CircuitsFound():
                self._clear()
                self.discoveries.append(record.discovery)
                self.hypothesis = None
            case records.HypothesisDrafted():
                self._clear()
                self.hypotheses.append(record.hypothesis)
                self.hypothesis = record.hypothesis
            case records.TrialDesigned():
                self._clear()
                self.trial = self.trials[record.trial.id] = record.trial
            case records.TrialApproved():
                self.rejection = None
                self._change(approval=Approval(time=record.time, protocol_sha256=record.protocol_sha256))
            case records.TrialRejected():
                self.rejection = record.note
                self._change(approval=None, runs=[], run_by=None)
            case records.TrialRan() if self.trial:
                self._change(
                    runs=self.trial.runs + record.runs, complete=record.complete, run_by=record.actor
                )
            case records.TrialAnalysed():
                self._change(analysis=record.analysis)
            case records.TrialsCompared():
                self.comparisons.append(record.comparison)
                self.comparison, self.saved = record.comparison, False
            case records.EvidenceSaved():
                self.bundles.append(record.bundle)
                self.saved = bool(self.trial and self.trial.analysis)

    def _change(self, **changes: object) -> None:
        if self.trial:
            self.trial = self.trials[self.trial.id] = self.trial.model_copy(update=changes)

    def _clear(self) -> None:
        """An edit takes away the approval and all that followed. Runs stay on record, with their approval."""
        if self.trial and not self.trial.runs:
            self._change(approval=None)
        self.trial = self.rejection = self.comparison = None
        self.saved, self.pursued = False, self.question

    def next_action(self) -> NextAction:
        return _next_action(self)

    def too_early(self, missing: str) -> ToolError:
        action = self.next_action()
        return ToolError("out_of_order", missing, hint=f"The next step is {action.name}. {action.why}")

    def view(self) -> CircuitView:
        return CircuitView(
            lab_id=self.lab.id,
            revision=self.revision,
            next_action=self.next_action(),
            question=self.question,
            follow_up_budget=self.budget,
            discovery=self.discovery,
            hypothesis=self.hypothesis,
            trial=self.trial,
            rejection=self.rejection,
            comparison=self.comparison,
            earlier=[compared(trial) for trial in self.analysed if trial is not self.trial],
            bundles=self.bundles,
        )


def _next_action(inquiry: Inquiry) -> NextAction:
    def action(name: str, why: str, **known: object) -> NextAction:
        given = {"lab_id": inquiry.lab.id, "expected_revision": inquiry.revision, **known}
        by: Literal["person", "anyone"] = "person" if name == "approve_trial" else "anyone"
        return NextAction(name=name, by=by, why=why, input=given)

    trial, discovery = inquiry.trial, inquiry.discovery
    fresh_id = f"{inquiry.lab.id}-{inquiry.revision}"
    if discovery is None:
        return action(FIND, "Find the circuits that bear on the question.")
    # A search would set aside an approved trial, so that is seen through first.
    under_way = trial is not None and trial.approval is not None and not inquiry.saved
    if inquiry.question != inquiry.pursued and not under_way:
        return action(FIND, "The person has asked a new question. Find the circuits that bear on it.")
    if inquiry.hypothesis is None:
        if (best := discovery.candidates[0]).rejected:
            topics = "; ".join(one.title for one in discovery.candidates if one.metrics)
            return action(FIND, f"Every circuit was rejected. This brain has: {topics}.")
        return action("draft_fly_hypothesis", "Draft a claim that a finding backs.", circuit=best.circuit)
    if trial is None:
        why = "Design a trial. These are the usual settings."
        return action(DESIGN, why, **usual_design(inquiry.hypothesis).model_dump())
    if inquiry.rejection is not None:
        why = "The person rejected a trial with these settings. Change what they object to."
        return action(DESIGN, why, **trial.protocol.design.model_dump())
    if inquiry.outdated:
        why = "The engine has changed since this trial was designed. Design it again, for a new approval."
        return action(DESIGN, why, **trial.protocol.design.model_dump())
    if trial.approval is None:
        why = "Only the person can approve the trial, on the lab's page. It waits for them."
        return action("approve_trial", why, protocol_sha256=trial.protocol_sha256)
    if not trial.complete:
        why = (
            "Go on with the cancelled trial, if that is wanted." if trial.runs else "Run the approved trial."
        )
        return action("run_fly_simulation", why, operation_id=fresh_id, protocol_sha256=trial.protocol_sha256)
    if trial.analysis is None:
        return action("analyze_fly_behavior", "Work out the metrics and decide the hypothesis.")
    if inquiry.comparison is None and not inquiry.saved:
        return action("compare_fly_trials", "Set the trial beside earlier ones.")
    if not inquiry.saved:
        return action("save_fly_evidence", "Save the evidence.", operation_id=fresh_id)
    if inquiry.comparison and (follow_up := inquiry.comparison.follow_up):
        why = "The experiment is finished and saved. If the follow-up is wanted, design it."
        return action(DESIGN, why, **follow_up.design.model_dump())
    return action(FIND, "The experiment is finished and saved. A new question starts here.")
