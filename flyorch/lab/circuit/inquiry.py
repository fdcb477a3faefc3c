"""Every experiment so far, as the fold of the records, and the one thing to do next in each."""

from functools import cached_property
from typing import Any

from flyneural.model import TRIAL_VERSION
from flyorch.lab.cells import missing
from flyorch.lab.circuit import records, views
from flyorch.lab.circuit.analysis import analyse, propose
from flyorch.lab.circuit.claims import claim_of, title_of
from flyorch.lab.circuit.presets import presets_of
from flyorch.lab.circuit.views import Trial
from flyorch.lab.lab import Lab, Part, records_in
from flyorch.lab.results import ToolError, one_of
from flyorch.lab.trial import METRICS
from flyorch.lab.views import JsonObject, SavedFile
from flyorch.text import counted

USUAL_BUDGET = 96
MOST_OF_EACH = 200  # hypotheses, trials and screens, so that the inquiry's bundle stays small
DRAFT, DESIGN = "draft_fly_hypothesis", "design_stimulation_trial"
NextStep = tuple[str, str, JsonObject]  # the tool, why, and what is known of its input


def is_outdated(trial: Trial) -> bool:
    """Whether the engine has changed since the trial was designed, so that no run can be added to it."""
    return trial.protocol.trial_version != TRIAL_VERSION


def status_of(trial: Trial) -> str:
    if trial.hits:
        return counted(sum(effect.hit for effect in trial.hits.effects), "hit")
    if trial.analysis:
        return trial.analysis.outcome
    after = f" after {counted(len(trial.runs), 'run')}" * bool(trial.runs)
    if trial.refusal:
        return ("withdrawn" if trial.refusal.withdrawn else "rejected") + after
    if is_outdated(trial):
        return f"outdated{after}"
    return f"cancelled{after}" if after else "approved" if trial.approval else "not approved"


def row_of(trial: Trial) -> views.TrialRow:
    hypothesis = trial.protocol.hypothesis
    return views.TrialRow.of(
        trial,
        status=status_of(trial),
        target=hypothesis and hypothesis.target,
        unit=hypothesis and hypothesis.metric.unit,
        effect=trial.analysis and trial.analysis.contrasts[0],
    )


def concluded(trial: Trial) -> Trial:
    """Return the trial with what follows from its results: its verdict, and the title of what was tested."""
    protocol = trial.protocol
    if protocol.screening and trial.hits:
        protocol = protocol.but(screening=protocol.screening.but(top=len(trial.hits.effects)))
    is_run = protocol.hypothesis and len(trial.runs) == protocol.runs
    return trial.but(claim=title_of(protocol), analysis=analyse(trial) if is_run else None)


class Inquiry(Part):
    name = "circuit"
    records = records_in(records)

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.question: str | None = None
        self.question_waits = False
        self.budget = USUAL_BUDGET
        self.hypotheses: dict[str, views.Hypothesis] = {}
        self.trials: dict[str, Trial] = {}
        self.drafted: views.Hypothesis | None = None
        """This is the latest hypothesis, until a trial is designed."""
        self.files: dict[str, SavedFile] = {}
        self.saved: set[str] = set()
        """These are the trials whose results are in a file."""

    @cached_property
    def presets(self) -> dict[str, views.Preset]:
        return {preset.finding.id: preset for preset in presets_of(self.lab.brain)}

    @property
    def current(self) -> Trial | None:
        return None if self.drafted else next(reversed(self.trials.values()), None)

    def named(self, name: str | None) -> Trial | None:
        return self.current if name is None else one_of(self.trials, name, "trial")

    def trial(self, name: str | None) -> Trial:
        if (trial := self.named(name)) is None:
            raise self.too_early("No trial has been designed yet.")
        return trial

    def next_id(self, kind: str) -> str:
        if (count := sum(name.startswith(kind) for name in (*self.hypotheses, *self.trials))) >= MOST_OF_EACH:
            hint = "Save the inquiry's evidence, and ask the person to serve a new --lab-dir."
            raise ToolError("limit", f"This lab has reached {kind}-{MOST_OF_EACH}, its last.", hint=hint)
        return f"{kind}-{count + 1}"

    def fold(self, record: Any) -> None:
        match record:
            case records.QuestionAsked():
                self.question, self.question_waits = record.question, True
            case records.BudgetSet():
                self.budget = record.runs
            case records.Drafted(hypothesis=hypothesis):
                self.drafted = self.hypotheses[hypothesis.id] = hypothesis
                self.question_waits = False
            case records.Designed(trial=trial):
                self.trials[trial.id], self.drafted, self.question_waits = trial, None, False
            case records.Step():
                self.trials[record.of] = _after(self.trials[record.of], record)
            case records.EvidenceSaved(trials=names):
                about = names[0] if len(names) == 1 else counted(len(names), "experiment")
                self.files[record.file] = SavedFile.of(record, kind="evidence", about=about)
                self.saved |= {name for name in names if self.trials[name].complete}

    def follow_up(self, trial: Trial) -> views.FollowUp | None:
        can_follow = trial.analysis and not is_outdated(trial)
        return propose(trial, list(self.trials.values()), self.budget) if can_follow else None

    def next_action(self, trial: Trial | None) -> JsonObject:
        name, why, known = self._next_step(trial)
        given = {"lab_id": self.lab.id, "expected_revision": self.lab.revision, **known}
        given |= {"trial": trial.id} if trial and name != DRAFT else {}
        by = "person" if name == "approve_trial" else "anyone"
        return {"name": name, "by": by, "why": why, "input": given}

    def too_early(self, missing: str, trial: Trial | None = None) -> ToolError:
        name, why, _ = self._next_step(trial)
        return ToolError("out_of_order", missing, hint=f"The next step is {name}. {why}")

    def _next_step(self, trial: Trial | None) -> NextStep:
        how = "Give the cells and what to do to them, or a finding. find_fly_circuits finds both."
        saved = trial is not None and trial.id in self.saved
        # An approved trial is seen through before a new question.
        if self.question_waits and trial is self.current and not (trial and trial.approval and not saved):
            return DRAFT, f"The person has left a question. {how}", {}
        if trial is None:
            if self.drafted and self.drafted.metric.id in METRICS:
                return DESIGN, "Design a trial. What you leave out is as in the hypothesis.", {}
            return DRAFT, how, {}
        once = {"operation_id": f"{self.lab.id}-{self.lab.revision}"}
        if not trial.complete:
            return _unfinished(trial, once)
        if not saved:
            return "save_fly_evidence", "Save the evidence. You may first check_robustness.", once
        if follow_up := self.follow_up(trial):
            return DESIGN, f"It is saved. If a follow-up is wanted: {follow_up.reason}", follow_up.changes
        tried = {row.target for row in map(row_of, self.trials.values()) if row.follows == trial.id}
        for effect in trial.hits.effects if trial.hits else ():
            if effect.hit and effect.cells not in tried:
                return "confirm_screen_hit", "If it is wanted, confirm a hit.", {"hit": effect.name}
        return DRAFT, "The experiment is finished and saved. A new one starts here.", {}

    def trial_view(self, trial: Trial) -> views.TrialView:
        return views.TrialView(trial=trial, status=status_of(trial), follow_up=self.follow_up(trial))

    def view(self) -> views.CircuitView:
        return views.CircuitView.of(
            self,
            missing=missing(self.lab.brain),
            experiments=[row_of(trial) for trial in self.trials.values()],
            drafted=self.drafted and claim_of(self.drafted, self.drafted.design),
        )


def _after(trial: Trial, record: records.Step) -> Trial:
    match record:
        case records.Approved():
            return trial.but(approval=views.Approval.of(record), refusal=None)
        case records.Refused():
            withdrawn = trial.approval or (trial.refusal and trial.refusal.withdrawn)
            return trial.but(approval=None, refusal=views.Refusal(note=record.note, withdrawn=withdrawn))
        case records.Ran():
            runs = {(run.arm, run.pair): run for run in (*trial.runs, *record.runs)}
            return concluded(trial.but(runs=list(runs.values()), hits=record.hits, run_by=record.actor))
    assert isinstance(record, records.Checked)
    return trial.but(robustness=record.robustness)


def _unfinished(trial: Trial, once: JsonObject) -> NextStep:
    hypothesis, hashed = trial.protocol.hypothesis, {"protocol_sha256": trial.protocol_sha256}
    again = DRAFT if hypothesis and is_outdated(trial) else DESIGN if hypothesis else "design_cell_screen"
    if trial.refusal:
        did = "withdrew its approval" if trial.refusal.withdrawn else "rejected this design"
        return again, f"The person {did}. Read their note, and change what they object to.", {}
    if is_outdated(trial):
        return again, "The engine has changed since this was designed. Make it again, for a new approval.", {}
    if trial.approval is None:
        return "approve_trial", "Only the person can approve it, on the lab's page. Wait for them.", hashed
    why = "Go on with the cancelled trial, if that is wanted." if trial.runs else "Run the approved trial."
    return "run_fly_simulation", why, once | hashed
