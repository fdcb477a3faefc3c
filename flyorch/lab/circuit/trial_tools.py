"""The tools that follow approval: running, analysis, robustness, comparison and saving."""

from contextlib import suppress
from typing import Literal

import rfc8785
from pydantic import Field

from flyneural import Cancelled
from flyorch.lab.circuit import records, runs
from flyorch.lab.circuit.analysis import arm_means, remark
from flyorch.lab.circuit.design_tools import Approve, OfTrial, hashed_trial, long_work
from flyorch.lab.circuit.inquiry import Inquiry, concluded, is_outdated, status_of
from flyorch.lab.circuit.inspection import brain_label, check_row, effect_row, trial_row
from flyorch.lab.circuit.views import Run, Trial
from flyorch.lab.evidence import evidence_of
from flyorch.lab.results import ToolError, fitted
from flyorch.lab.tool import Call, Operation, tool
from flyorch.lab.views import JsonObject

USUALLY_COMPARED = 8


class Running(Operation, Approve):
    pass


@tool("Run the approved trial", consequential=True)
def run_fly_simulation(call: Call[Inquiry], given: Running) -> JsonObject:
    """Step 3, once the person has approved. Runs a screen, or simulates every arm of a trial and gives its
    verdict. That is about the claim and nothing else, so quote the two together. A retry with the same
    operation_id returns the stored result. Cancelling keeps the finished arms, and a new one goes on.
    """
    inquiry, trial = call.part, hashed_trial(call.part, given)
    if trial.approval is None:
        raise ToolError("not_approved", f"{trial.id} is not approved.", hint="Ask the person, and wait.")
    if trial.complete:
        raise inquiry.too_early(f"{trial.id} has been run, and would give the same spikes again.", trial)
    brain, protocol, added, hits = call.lab.brain, trial.protocol, list[Run](), None
    control = call.control | {"on_progress": lambda done, _: call.progress(len(trial.runs + added) + done)}
    with call.working(protocol.runs), suppress(Cancelled):
        if protocol.screening:
            hits = runs.run_screen(brain, protocol, resume_dir=call.lab.folder / "screens", **control)
        for arm in protocol.arms[len(trial.runs) // protocol.design.replicates :]:
            added += list(runs.run_arm(brain, protocol, arm, **control))
    after = concluded(trial.but(runs=trial.runs + added, hits=hits))
    result, summary = _result(inquiry, after), f"ran {trial.id}: {status_of(after)}"
    if not after.complete:
        advice = "If the person wants the rest, call run_fly_simulation with a new operation_id."
        result |= {"cancelled": True, "cancelled_by": call.canceller, "next": advice}
    if added or hits:
        call.commit(records.Ran(of=trial.id, runs=added, hits=hits), summary, result)
    return result


def _result(inquiry: Inquiry, trial: Trial) -> JsonObject:
    result = brain_label(inquiry) | {"trial": trial.id, "claim": trial.claim, "complete": trial.complete}
    if trial.hits:
        result |= trial.hits.model_dump(exclude={"effects"}, exclude_none=True)
        result["next"] = "save_fly_evidence, and confirm_screen_hit for a verdict on a hit"
        return fitted(result, hits=[effect_row(effect) for effect in trial.hits.effects if effect.hit])
    if trial.analysis is None:
        return result | {"runs": len(trial.runs)}
    result |= {"runs": len(trial.runs), "censored": sum(run.censored for run in trial.runs)}
    result |= {"ran_away": any(run.ran_away for run in trial.runs), **trial.analysis.model_dump()}
    return fitted(result, means=[{metric.id: arms, "unit": metric.unit} for metric, arms in arm_means(trial)])


@tool("Read the verdict", read_only=True)
def analyze_fly_behavior(call: Call[Inquiry], given: OfTrial) -> JsonObject:
    """Gives a finished trial's claim, its verdict (supported, falsified or inconclusive), the perturbed
    arm minus each control with its 95% interval, and each arm's means; or a screen's hits. A null latency is
    no response. A censored run was cut off. ran_away means that activity outlasted its input.
    """
    if not (trial := call.part.trial(given.trial)).complete:
        raise call.part.too_early("The trial has not been run to its end.", trial)
    return _result(call.part, trial)


def _analysed(inquiry: Inquiry, name: str | None) -> Trial:
    if (trial := inquiry.trial(name)).analysis is None:
        raise inquiry.too_early(f"{trial.id} has no verdict.", trial)
    return trial


@tool("Check robustness")
def check_robustness(call: Call[Inquiry], given: OfTrial) -> JsonObject:
    """Repeats an analysed trial's perturbed and sham arms over weight scales, synapse thresholds, resampled
    counts and the sign of glutamate, and says where the change in the readout's rate holds. The table goes
    into the trial's evidence, and leaves its verdict as it is.
    """
    trial = _analysed(call.part, given.trial)
    if is_outdated(trial):
        raise ToolError("out_of_order", f"{trial.id} ran on an earlier engine.", hint="Design it again.")
    if (table := trial.robustness) is None:
        with long_work(call):
            table = runs.check_robustness(call.lab.brain, trial.protocol, **call.control)
        call.commit(records.Checked(of=trial.id, robustness=table), f"checked the robustness of {trial.id}")
    result = brain_label(call.part) | {"trial": trial.id, "more": "inspect_lab_state: robustness"}
    return fitted(result | {"columns": ["variant", "change_hz", "verdict"]}, rows=[*map(check_row, table)])


class Compare(OfTrial):
    trials: list[str] | None = Field(None, description="Other trials, such as trial-1. Default: the latest.")


@tool("Compare trials", read_only=True)
def compare_fly_trials(call: Call[Inquiry], given: Compare) -> JsonObject:
    """Sets a trial's effect beside those of other trials, and may propose one follow-up within the
    person's budget. It never runs it: to take it up, give its changes to design_stimulation_trial, which
    needs a new approval.
    """
    inquiry = call.part
    analysed = [name for name, one in inquiry.trials.items() if one.analysis]
    trial = _analysed(inquiry, given.trial or next(reversed(analysed), None))
    names = analysed[-USUALLY_COMPARED:] if given.trials is None else given.trials
    table = [_analysed(inquiry, name) for name in dict.fromkeys([trial.id, *reversed(names)])]
    follow_up, result = inquiry.follow_up(trial), brain_label(inquiry) | {"provenance": "derived"}
    result |= {"note": remark(table, trial), "proposed_follow_up": follow_up and follow_up.model_dump()}
    return fitted(result, against_sham=[trial_row(one) for one in table])


class Save(Operation, OfTrial):
    scope: Literal["experiment", "inquiry"] = Field("experiment", description="inquiry is every trial.")


@tool("Save the evidence", consequential=True)
def save_fly_evidence(call: Call[Inquiry], given: Save) -> JsonObject:
    """Step 4. Writes a JSON bundle in the lab's folder, with the hypothesis, protocol, approval, runs and
    analysis, their authors and their provenance labels, which `flyorch verify` can run again. A retry with
    the same operation_id returns the stored result.
    """
    inquiry = call.part
    trials = [inquiry.trial(given.trial)] if given.scope == "experiment" else list(inquiry.trials.values())
    if not any(trial.complete for trial in trials):
        raise inquiry.too_early("There is no analysed trial to save.", inquiry.named(given.trial))
    evidence = evidence_of(call.lab, trials=trials)
    name = f"evidence-{given.scope}-{evidence.sha256[:12]}.json"
    path = call.lab.save_file(name, rfc8785.dumps(evidence.model_dump(mode="json")))
    result = brain_label(inquiry) | {"trials": len(trials), "sha256": evidence.sha256, "file": str(path)}
    result["next"] = "Tell the person the claim, its outcome, its limits, and which brain it came from."
    record = records.EvidenceSaved(file=name, trials=[trial.id for trial in trials])
    call.commit(record, f"saved the {given.scope}'s evidence", result)
    return result
