"""Every experiment so far, as the fold of the records, and the one thing to do next in each."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from flyneural import ENGINE_VERSION
from flyneural.model import TRIAL_VERSION
from flyorch.lab.circuit import records, upgrade
from flyorch.lab.circuit.analysis import claim_of, compared
from flyorch.lab.circuit.catalogue import CIRCUITS
from flyorch.lab.circuit.cells import Wiring, missing
from flyorch.lab.circuit.discovery import Survey, survey
from flyorch.lab.circuit.protocol import usual_design
from flyorch.lab.circuit.question import Reader
from flyorch.lab.circuit.records import Beginning, Step
from flyorch.lab.circuit.replay import Replayer
from flyorch.lab.circuit.runs import Rig
from flyorch.lab.circuit.views import (
    Approval,
    CellScreen,
    CircuitView,
    Comparison,
    Discovery,
    ExperimentRow,
    Hypothesis,
    NextAction,
    Question,
    SavedBundle,
    Subject,
    Trial,
)
from flyorch.lab.lab import Lab, Part, records_in
from flyorch.lab.results import ToolError, choices, invalid
from flyorch.lab.views import JsonObject
from flyorch.text import counted

USUAL_BUDGET = 96
MOST_OF_EACH = 200  # discoveries, hypotheses, trials and screens, so that the inquiry's bundle stays small
FIND, DRAFT, DESIGN = "find_fly_circuits", "draft_fly_hypothesis", "design_stimulation_trial"


@dataclass
class Experiment:
    """An experiment leads from a question to a bundle. Once it has a plan, it takes that id and is kept."""

    discovery: Discovery | None = None
    hypothesis: Hypothesis | None = None
    question: Question | None = None
    departure: str | None = None
    plan: Trial | CellScreen | None = None
    rejection: str | None = None
    comparison: Comparison | None = None
    bundle: SavedBundle | None = None
    saved: bool = False
    """Whether nothing has been added since that bundle."""

    @property
    def trial(self) -> Trial | None:
        return self.plan if isinstance(self.plan, Trial) else None

    @property
    def screen(self) -> CellScreen | None:
        return self.plan if isinstance(self.plan, CellScreen) else None

    @property
    def claim(self) -> str | None:
        if self.screen:
            return self.screen.protocol.claim
        design = self.trial.protocol.design if self.trial else None
        return claim_of(self.hypothesis, design) if self.hypothesis else None

    @property
    def note(self) -> str | None:
        return upgrade.note_of(self.hypothesis) if self.hypothesis else None

    @property
    def outdated(self) -> bool:
        """Whether it has runs to come, on another engine than the one that its hash names."""
        if self.plan is None or self.plan.complete:
            return False
        engine = self.trial.protocol.engine_version if self.trial else ENGINE_VERSION
        return engine != ENGINE_VERSION or self.plan.protocol.trial_version not in (None, TRIAL_VERSION)

    @property
    def status(self) -> str:
        plan, runs = self.plan, len(self.trial.runs) if self.trial else 0
        if self.screen and self.screen.analysis:
            return counted(sum(effect.hit for effect in self.screen.analysis.effects), "hit")
        if self.trial and self.trial.complete:
            return self.trial.analysis.outcome if self.trial.analysis else "run"
        if runs:
            return f"{'cancelled' if plan and plan.approval else 'withdrawn'} after {counted(runs, 'run')}"
        if plan and plan.approval:
            return "approved"
        return "not approved" if self.rejection is None else "rejected"

    def change(self, **changes: object) -> None:
        if self.plan:
            self.plan = self.plan.model_copy(update=changes)

    def row(self) -> ExperimentRow:
        assert self.plan and self.claim
        return ExperimentRow.of(
            self,
            id=self.plan.id,
            by=self.plan.by,
            target=self.hypothesis.target if self.hypothesis else None,
            cited=bool(self.hypothesis and self.hypothesis.finding),
            follows=self.trial.follows if self.trial else None,
            effect=compared(self.trial) if self.trial and self.trial.analysis else None,
        )


class Inquiry(Part):
    name = "circuit"
    revision_name = "revision"
    records = records_in(records)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.question: str | None = None
        self.pursued: str | None = None
        """This is the question as it stood at the last search, hypothesis or design."""
        self.budget = USUAL_BUDGET
        # Everything so far. The inquiry's bundle holds it all, so that no trial can be quietly dropped.
        self.discoveries: list[Discovery] = []
        self.drafts: dict[str, Experiment] = {}
        self.experiments: dict[str, Experiment] = {}
        self.comparisons: list[Comparison] = []
        self.bundles: list[SavedBundle] = []
        self.current = Experiment()
        self.reader, self.wiring = Reader(lab.brain), Wiring(lab.brain)
        self.rig, self.replayer = Rig(lab.brain), Replayer(lab.brain)

    @property
    def trials(self) -> dict[str, Trial]:
        return {name: one.trial for name, one in self.experiments.items() if one.trial}

    @property
    def screens(self) -> dict[str, CellScreen]:
        return {name: one.screen for name, one in self.experiments.items() if one.screen}

    @property
    def analysed(self) -> list[Trial]:
        return [trial for trial in self.trials.values() if trial.analysis]

    @cached_property
    def surveys(self) -> dict[Subject, Survey]:
        return {circuit.id: survey(circuit, self.wiring) for circuit in CIRCUITS.values()}

    @cached_property
    def missing(self) -> str | None:
        return missing(self.lab.brain)

    def experiment(self, name: str | None) -> Experiment:
        if name is None:
            return self.current
        if name not in self.experiments:
            cure = "inspect_lab_state lists them, in its section trials."
            raise invalid(
                "trial", "There is no such experiment.", choices(list(self.experiments)[-20:]), cure
            )
        return self.experiments[name]

    def next_id(self, kind: str, count: int) -> str:
        if count >= MOST_OF_EACH:
            hint = "Save the inquiry's evidence, and ask the person to serve a new --lab-dir."
            raise ToolError("limit", f"This lab has reached {kind}-{MOST_OF_EACH}, its last.", hint=hint)
        return f"{kind}-{count + 1}"

    def set_aside(self) -> JsonObject:
        """Return what to tell a caller who is about to start another experiment."""
        kept = self.current.plan
        return {"cleared": f"{kept.id} as the current trial; it is kept"} if kept and kept.approval else {}

    def questions(self) -> list[tuple[Question, bool]]:
        """Return the person's question and the latest search's, each with whether it is the later one."""
        search = self.discoveries[-1] if self.discoveries else None
        waits = self.question != self.pursued or search is None or search.query == self.question
        asked = [(Question(text=self.question, by="person"), waits)] if self.question else []
        if search and search.query != self.question:
            asked.append((Question(text=search.query, by=search.by), not (asked and waits)))
        return asked

    def fold(self, record: Any) -> None:
        if self.current.trial:
            self.current.plan = upgrade.trial_left_by(record, self.current.trial)
        match record:
            case records.QuestionAsked():
                self.question = record.question
            case records.BudgetSet():
                self.budget = record.runs
                for one in self.experiments.values():
                    if (
                        one.comparison
                        and one.comparison.follow_up
                        and one.comparison.follow_up.runs > self.budget
                    ):
                        one.comparison = None
            case records.Beginning():
                self.current, self.pursued = self._begun(record), self.question
                if self.current.plan:
                    self.experiments[self.current.plan.id] = self.current
            case records.Step():
                self._step(self.experiment(record.of), record)
            case records.EvidenceSaved(bundle=bundle):
                self.bundles.append(bundle)
                for one in map(self.experiment, bundle.trials):
                    if one.plan and one.plan.analysis:
                        one.bundle, one.saved = bundle, True

    def _begun(self, record: Beginning) -> Experiment:
        match record:
            case records.CircuitsFound():
                self.discoveries.append(record.discovery)
                return Experiment(record.discovery)
            case records.HypothesisDrafted(hypothesis=new):
                placed = new.question, new.departure
                if upgrade.is_hand_worded(new):
                    placed = self.reader.place(
                        self.questions(), new.circuit, new.perturbation, new.target, None, None
                    )
                search = next((one for one in self.discoveries if one.id == new.discovery), None)
                self.drafts[new.id] = Experiment(search, new, *placed)
                return self.drafts[new.id]
            case records.TrialDesigned(trial=trial):
                return replace(self.drafts[trial.protocol.hypothesis.id], plan=trial)
        assert isinstance(record, records.ScreenDesigned)
        return Experiment(question=record.screen.protocol.question, plan=record.screen)

    def _step(self, experiment: Experiment, record: Step) -> None:
        trial = experiment.trial
        match record:
            case records.TrialApproved():
                experiment.rejection = None
                experiment.change(approval=Approval.of(record), withdrawn=None)
            case records.TrialRejected():
                experiment.rejection = record.note
                if trial and trial.runs:
                    experiment.change(withdrawn=trial.approval or trial.withdrawn)
                experiment.change(approval=None)
            case records.TrialRan() if trial:
                experiment.change(
                    runs=trial.runs + record.runs, complete=record.complete, run_by=record.actor
                )
            case records.ScreenRan():
                experiment.change(analysis=record.analysis, complete=True, run_by=record.actor)
            case records.TrialAnalysed():
                experiment.change(analysis=record.analysis)
            case records.TrialsCompared():
                self.comparisons.append(record.comparison)
                experiment.comparison, experiment.saved = record.comparison, False

    def next_action(self, experiment: Experiment | None = None) -> NextAction:
        experiment = experiment or self.current
        name, why, known = _next_step(self, experiment)
        given = {"lab_id": self.lab.id, "expected_revision": self.revision, **known}
        if experiment.plan and experiment is not self.current and name != FIND:
            given["trial"] = experiment.plan.id
        by: Literal["person", "anyone"] = "person" if name == "approve_trial" else "anyone"
        return NextAction(name=name, by=by, why=why, input=given)

    def too_early(self, missing: str, experiment: Experiment | None = None) -> ToolError:
        action = self.next_action(experiment)
        return ToolError("out_of_order", missing, hint=f"The next step is {action.name}. {action.why}")

    def plan_to(self, verb: str, experiment: Experiment) -> Trial | CellScreen:
        """Return the trial or the screen to approve or run, if today's engine can run it."""
        if experiment.plan is None:
            raise self.too_early(f"There is no trial to {verb}.")
        if experiment.outdated:
            raise self.too_early(f"{experiment.plan.id} names another version of the engine.", experiment)
        return experiment.plan

    def view(self, name: str | None = None) -> CircuitView:
        shown = self.experiment(name)
        return CircuitView.of(
            shown,
            lab_id=self.lab.id,
            revision=self.revision,
            next_action=self.next_action(shown),
            question=self.question,
            follow_up_budget=self.budget,
            is_current=shown is self.current,
            answers=shown.question,
            missing=self.missing,
            experiments=[one.row() for one in self.experiments.values()],
            saved=shown.bundle,
            earlier=[compared(trial) for trial in self.analysed if trial is not shown.trial],
            bundles=self.bundles,
        )


NextStep = tuple[str, str, dict[str, Any]]  # the tool, why, and what is known of its input


def _next_step(inquiry: Inquiry, experiment: Experiment) -> NextStep:
    plan, discovery = experiment.plan, experiment.discovery
    # An approved trial is seen through first.
    under_way = plan is not None and plan.approval is not None and not experiment.saved
    if not (discovery or experiment.hypothesis or plan):
        return FIND, "Find the circuits that bear on the question.", {}
    if experiment is inquiry.current and inquiry.question != inquiry.pursued and not under_way:
        return FIND, "The person has asked a new question. Find the circuits that bear on it.", {}
    if plan:
        return _with_plan(inquiry, experiment, plan)
    if experiment.hypothesis:
        usual = usual_design(inquiry.wiring, experiment.hypothesis)
        return DESIGN, "Design a trial. These are the usual settings.", usual.model_dump()
    assert discovery
    return _after_search(discovery)


def _after_search(discovery: Discovery) -> NextStep:
    reading, best = discovery.reading, discovery.candidates[0]
    if reading and reading.problem:
        return FIND, f"The lab cannot test that as it was asked. {reading.problem}", {}
    if discovery.screen:
        return "design_cell_screen", "Screen for the cells that matter.", discovery.screen.model_dump()
    first, verb = next(iter(discovery.suggestions or ()), None), reading.perturbation if reading else None
    if first and reading and reading.target and not (verb or first.finding):
        why = "The question says neither activate nor silence. Choose one, or ask the person."
        return DRAFT, why, reading.model_dump(include={"target", "readout"}, exclude_none=True)
    if first and (verb or not first.finding):
        return (
            DRAFT,
            "Draft this suggestion, or change it.",
            first.model_dump(exclude={"why"}, exclude_none=True),
        )
    if best.rejected:
        topics = "; ".join(one.title for one in discovery.candidates if one.metrics) or "none of them"
        return (
            FIND,
            f"Every circuit was rejected. This brain has: {topics}. Or name cells: see find_cells.",
            {},
        )
    return DRAFT, "Draft a claim that a finding backs.", {"circuit": best.circuit}


def _with_plan(inquiry: Inquiry, experiment: Experiment, plan: Trial | CellScreen) -> NextStep:
    design = DESIGN if experiment.trial else "design_cell_screen"
    once = {"operation_id": f"{inquiry.lab.id}-{inquiry.revision}"}
    hashed = {"protocol_sha256": plan.protocol_sha256}
    # A screen's cells can be long, and designing it again takes them from the screen.
    settings = plan.protocol.design.model_dump(exclude={"stimulus", "readout"})
    if experiment.rejection is not None:
        return (
            design,
            "The person rejected a trial with these settings. Change what they object to.",
            settings,
        )
    if experiment.outdated:
        why = "The engine has changed since this trial was designed. Design it again, for a new approval."
        return design, why, settings
    if plan.approval is None:
        why = "Only the person can approve the trial, on the lab's page. It waits for them."
        return "approve_trial", why, hashed
    if not plan.complete:
        why = (
            "Go on with the cancelled trial, if that is wanted." if plan.run_by else "Run the approved trial."
        )
        return "run_fly_simulation", why, once | hashed
    if plan.analysis is None:
        return "analyze_fly_behavior", "Work out the metrics and decide the hypothesis.", {}
    if experiment.trial and experiment.comparison is None and not experiment.saved:
        return "compare_fly_trials", "Set the trial beside earlier ones.", {}
    if not experiment.saved:
        return "save_fly_evidence", "Save the evidence.", once
    if experiment.comparison and (follow_up := experiment.comparison.follow_up):
        why = "The experiment is finished and saved. If the follow-up is wanted, design it."
        return DESIGN, why, follow_up.design.model_dump()
    if isinstance(plan, CellScreen) and plan.analysis:
        tried = {one.protocol.hypothesis.target for one in inquiry.trials.values() if one.follows == plan.id}
        if hit := next((one for one in plan.analysis.effects if one.hit and one.cells not in tried), None):
            return (
                "confirm_screen_hit",
                "If it is wanted, confirm a hit.",
                {"trial": plan.id, "hit": hit.name},
            )
    return FIND, "The experiment is finished and saved. A new question starts here.", {}
