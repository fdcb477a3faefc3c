"""The tools that follow approval: running, analysis, comparison and saving."""

from collections import Counter
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field

from flyneural import Cancelled
from flyorch.lab.circuit import records
from flyorch.lab.circuit.analysis import analyse, compared, propose, remark
from flyorch.lab.circuit.bundle import bundle_of, encode_bundle
from flyorch.lab.circuit.design_tools import OfTrial
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.inspection import brain_label, compared_row, contrast_row, effect_row
from flyorch.lab.circuit.runs import run_screen, run_trial, schedule
from flyorch.lab.circuit.views import CellScreen, Comparison, SavedBundle, ScreenAnalysis, Trial, TrialRun
from flyorch.lab.results import ToolError, fitted, invalid, rounded
from flyorch.lab.tool import Call, Operation, tool
from flyorch.lab.views import JsonObject
from flyorch.text import clip, counted

MOST_COMPARED = 8


class Run(Operation, OfTrial):
    protocol_sha256: str = Field(pattern="^[0-9a-f]{64}$", description="The hash that the person approved.")


class Compare(OfTrial):
    trials: list[Annotated[str, Field(max_length=20)]] | None = Field(
        None,
        max_length=MOST_COMPARED - 1,
        description="Other trials to set beside it, such as trial-1. Default: the latest.",
    )


class Save(Operation, OfTrial):
    scope: Literal["experiment", "inquiry"] = Field(
        "experiment", description="One experiment, or every search, hypothesis and trial of this lab."
    )


def _approved(inquiry: Inquiry, given: Run) -> Trial | CellScreen:
    experiment = inquiry.experiment(given.trial)
    trial = inquiry.plan_to("run", experiment)
    if trial.approval is None:
        raise ToolError(
            "not_approved", f"{trial.id} is not approved.", hint=inquiry.next_action(experiment).why
        )
    if given.protocol_sha256 != trial.approval.protocol_sha256:
        hint = "Nothing was run. inspect_lab_state gives the approved hash."
        raise ToolError(
            "wrong_protocol", "The person approved another hash.", field="protocol_sha256", hint=hint
        )
    if trial.complete:
        raise inquiry.too_early(f"{trial.id} has been run, and would give the same spikes again.", experiment)
    return trial


@tool("Run the approved trial", consequential=True)
def run_fly_simulation(call: Call[Inquiry], given: Run) -> JsonObject:
    """Step 4, once the person has approved. Simulates every arm and seed of a trial, or a screen, which takes
    seconds. A retry with the same operation_id returns the stored result. Cancelling keeps the finished runs,
    and a call with a new operation_id goes on from them.
    """
    trial = _approved(call.part, given)
    if isinstance(trial, CellScreen):
        return _screened(call, trial)
    total, added = len(schedule(trial.protocol)), list[TrialRun]()
    with call.working(total), suppress(Cancelled):
        call.progress(len(trial.runs), trial.id)
        for run in run_trial(call.part.rig, trial.protocol, trial.runs, call.cancelled):
            added.append(run)
            call.progress(len(trial.runs) + len(added), trial.id)
    runs = trial.runs + added
    result = brain_label(call.part) | {"trial": trial.id, "runs": len(runs), "complete": len(runs) == total}
    if len(runs) < total:
        result |= _cancelled(call, "with a new operation_id")
        if added:
            summary = (
                f"ran {trial.id} until the {call.canceller} cancelled it, at {len(runs)} of {total} runs"
            )
            call.commit(records.TrialRan(of=trial.id, runs=added, complete=False), summary, result)
        return result
    result |= {
        "provenance": "simulation_predicted",
        "runs_that_responded": {
            arm.name: sum(run.arm == arm.name and run.values["latency"] is not None for run in runs)
            for arm in trial.protocol.arms
        },
        "seeds": len(trial.protocol.seeds),
        "next": "analyze_fly_behavior",
    }
    call.commit(records.TrialRan(of=trial.id, runs=added, complete=True), f"ran {trial.id}", result)
    return result


def _cancelled(call: Call[Inquiry], how: str) -> JsonObject:
    advice = f"If the person wants the rest, call run_fly_simulation {how}."
    return {"complete": False, "cancelled": True, "cancelled_by": call.canceller, "next": advice}


def _screened(call: Call[Inquiry], screen: CellScreen) -> JsonObject:
    design, label = screen.protocol.design, brain_label(call.part) | {"trial": screen.id}
    try:
        with call.working(design.top * design.replicates):
            unfinished = call.lab.folder / "screens"
            analysis = run_screen(
                call.lab.brain,
                screen.protocol,
                lambda done, _: call.progress(done, screen.id),
                call.cancelled,
                unfinished,
            )
    except Cancelled:
        return label | _cancelled(call, "again")
    result = _hits(label, analysis)
    hits = counted(sum(effect.hit for effect in analysis.effects), "hit")
    call.commit(records.ScreenRan(of=screen.id, analysis=analysis), f"ran {screen.id}: {hits}", result)
    return result


def _hits(label: JsonObject, analysis: ScreenAnalysis) -> JsonObject:
    result = label | analysis.model_dump(exclude={"effects"}, exclude_none=True)
    result |= {"complete": True, "candidates": len(analysis.effects), "more": "inspect_lab_state: hits"}
    result["next"] = "save_fly_evidence, and confirm_screen_hit for a verdict on a hit"
    return fitted(result, hits=[effect_row(effect) for effect in analysis.effects if effect.hit])


@tool("Analyse the runs")
def analyze_fly_behavior(call: Call[Inquiry], given: OfTrial) -> JsonObject:
    """Step 5. Gives each arm's mean of the metrics, which come from motor and descending spikes, and decides
    its claim: supported, falsified or inconclusive. A null latency means no response. A censored run was cut
    off by the window, so its counts are lower bounds.
    """
    experiment = call.part.experiment(given.trial)
    if (screen := experiment.screen) and screen.analysis:
        return _hits(brain_label(call.part) | {"trial": screen.id}, screen.analysis)
    if (trial := experiment.trial) is None or not trial.complete:
        raise call.part.too_early("The trial has not been run to its end.", experiment)
    analysis = trial.analysis or analyse(trial.protocol, trial.runs)
    if trial.analysis is None:
        call.commit(
            records.TrialAnalysed(of=trial.id, analysis=analysis), f"analysed {trial.id}: {analysis.outcome}"
        )
    primary = analysis.metrics[0]
    result = brain_label(call.part) | {
        "trial": trial.id,
        "claim": experiment.claim,
        **({"departure": clip(experiment.departure, 160)} if experiment.departure else {}),
        **analysis.model_dump(include={"outcome", "reason", "provenance"}),
        "primary_metric": primary.id,
        "perturbed_minus": {contrast.against: contrast_row(contrast) for contrast in analysis.contrasts},
        "arms": [arm.arm for arm in primary.arms],
        "censored_runs": [arm.censored for arm in primary.arms],
        "window_ms": primary.window_ms,
        "more": "inspect_lab_state: metrics (formulas), runs",
        "next": call.part.next_action(experiment).name,
    }
    if intact := {run.seed: run.choice for run in trial.runs if run.arm == "intact" and run.choice}:
        moves = [(intact[run.seed], run.choice) for run in trial.runs if run.arm == "perturbed"]
        result["choices_moved"] = Counter(f"{was} to {now}" for was, now in moves if was != now)
    means = [{one.id: [rounded(arm.mean) for arm in one.arms], "unit": one.unit} for one in analysis.metrics]
    return fitted(result, means=means)


@tool("Compare trials")
def compare_fly_trials(call: Call[Inquiry], given: Compare) -> JsonObject:
    """Step 6. Sets a trial's effect beside those of other trials, and may propose one follow-up within the
    person's budget. It never runs it: to take it up, give its design to design_stimulation_trial, which needs
    a new approval.
    """
    inquiry, experiment = call.part, call.part.experiment(given.trial)
    if (trial := experiment.trial) is None or trial.analysis is None:
        raise inquiry.too_early("That is not an analysed trial.", experiment)
    analysed = {one.id: one for one in inquiry.analysed}
    names = list(analysed)[-MOST_COMPARED:] if given.trials is None else given.trials
    if not analysed.keys() >= set(names):
        allowed, cure = f"some of {', '.join(reversed(analysed))}", "Leave trials out to compare the latest."
        raise invalid("trials", "Not every trial is analysed.", allowed, cure)
    table = [compared(one) for one in analysed.values() if one.id in names or one is trial]
    follow_up, why_none = propose(trial, list(inquiry.trials.values()), inquiry.budget)
    comparison = Comparison(
        id=f"comparison-{len(inquiry.comparisons) + 1}",
        by=call.actor,
        trials=table,
        follow_up=follow_up,
        note=f"{remark(table, compared(trial))} {why_none}".strip(),
    )
    summary = f"compared {', '.join(row.trial for row in table)}"
    call.commit(records.TrialsCompared(of=trial.id, comparison=comparison), summary)
    result = brain_label(inquiry) | {
        **comparison.model_dump(include={"note", "provenance"}),
        "proposed_follow_up": follow_up and follow_up.model_dump(exclude={"trial"}),
        "more": "inspect_lab_state: comparison",
        "next": "save_fly_evidence",
    }
    return fitted(result, against_sham=[compared_row(row) for row in reversed(table)])


@tool("Save the evidence", consequential=True)
def save_fly_evidence(call: Call[Inquiry], given: Save) -> JsonObject:
    """Step 7. Writes a JSON bundle in the lab's folder, with the protocol, approval, runs, analysis, lineage
    and provenance labels, which `flyorch verify` can run again. A retry with the same operation_id returns
    the stored result.
    """
    inquiry, experiment = call.part, call.part.experiment(given.trial)
    held = [experiment] if given.scope == "experiment" else inquiry.experiments.values()
    if not any(one.plan and one.plan.analysis for one in held):
        raise inquiry.too_early("There is no analysed trial to save.", experiment)
    bundle = bundle_of(inquiry, experiment if given.scope == "experiment" else None)
    name = f"evidence-{given.scope}-{bundle.sha256[:12]}.json"
    path = call.lab.save_file(name, encode_bundle(bundle))
    trials = [one.id for one in bundle.plans]
    saved = SavedBundle(by=call.actor, scope=given.scope, trials=trials, file=name, sha256=bundle.sha256)
    result = brain_label(inquiry) | {
        "scope": given.scope,
        "trials": len(trials),
        "sha256": bundle.sha256,
        "file": str(path),
        "verify": "flyorch verify --run-dir FILE, with the --data-dir of the lab's brain",
        "next": "Tell the person the outcome, its limitations, and which brain it came from.",
    }
    call.commit(records.EvidenceSaved(bundle=saved), f"saved the {given.scope}'s evidence", result)
    return result
