"""What leads up to a trial: discovery, the hypothesis, the design, and the person's say over them."""

from typing import Annotated

from pydantic import Field

from flyorch.lab.circuit import records, rows, views
from flyorch.lab.circuit.analysis import decision_rule
from flyorch.lab.circuit.catalogue import usual_design
from flyorch.lab.circuit.discovery import rank, wiring_provenance
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.inspection import brain_label
from flyorch.lab.circuit.metrics import METRICS, SHARE
from flyorch.lab.circuit.protocol import plan
from flyorch.lab.circuit.views import MOST_SEEDS
from flyorch.lab.inputs import Mutation, Text
from flyorch.lab.results import ToolError, fitted
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Call, tool
from flyorch.lab.views import JsonObject
from flyorch.text import plain

MOST_OF_EACH = 200  # discoveries, hypotheses and trials, so that the inquiry's bundle stays small


class Find(Mutation):
    query: Text = Field(max_length=500, description="The question in English, or a behaviour or cell type.")


class Draft(Mutation):
    circuit: views.CircuitId = Field(description="A candidate that was not rejected.")
    finding: str = Field(max_length=64, description="The id of one of that circuit's perturbation findings.")
    target: str = Field(max_length=64, description="The cell type to perturb: the finding's target.")
    perturbation: views.Perturbation = Field(description="As in the finding.")
    primary_metric: views.MetricId = Field(description="One that the finding predicts. It alone decides.")
    direction: views.Direction = Field(
        description="Of that metric against the sham, as the finding predicts."
    )
    minimum_effect: float = Field(
        gt=0,
        le=1000,
        description="The smallest change that would count: Hz for backward_drive and left_right_bias, "
        "and otherwise a share up to 1, such as 0.3.",
    )
    claim: Text = Field(max_length=400, description="The hypothesis, in a sentence.")
    falsification: Text = Field(
        max_length=400,
        description="The result that would show it to be wrong. It is recorded, but a fixed rule "
        "on minimum_effect decides, so write it to agree.",
    )
    limitations: list[Annotated[Text, Field(max_length=300)]] = Field(
        min_length=1, max_length=4, description="What the trial cannot show."
    )


class Design(Mutation):
    side: views.BodySide | None = Field(None, description="Which target cells to perturb. Usually both.")
    rate_hz: views.Rate | None = Field(
        None,
        description="Poisson rate for the activated cells or, when silencing, the evoking ones. Usually 50.",
    )
    onset_ms: views.Onset | None = Field(None, description="When the stimulus and the silencing begin.")
    duration_ms: views.Length | None = Field(
        None, description="How long the stimulus lasts. Silencing lasts to the end of the run."
    )
    window_ms: views.Length | None = Field(None, description="The length of a run. The readout needs 500.")
    replicates: views.Replicates | None = Field(
        None, description="Seeds, each run in every arm. Usually 12; under 6 cannot decide."
    )
    seed: views.Seed | None = Field(None, description="The number from which the seeds derive.")


def _number(kind: str, count: int) -> str:
    if count >= MOST_OF_EACH:
        hint = "Save the inquiry's evidence, and ask the person to serve a new --lab-dir."
        raise ToolError("limit", f"This lab has reached {kind}-{MOST_OF_EACH}, its last.", hint=hint)
    return f"{kind}-{count + 1}"


@tool(
    "Find circuits",
    "Step 1. Ranks the lab's circuits (Giant Fiber escape, MDN backward walking, the DNp20 readout that "
    "picks instructions, sugar feeding) for a question. For the best it gives the findings that a "
    "hypothesis can cite, what this brain lacks, and the strongest paths with their synapse counts. "
    "Sets aside the current hypothesis and trial, with any approval.",
)
def find_fly_circuits(call: Call[Inquiry], given: Find) -> JsonObject:
    inquiry, synthetic = call.part, call.lab.brain.info.synthetic
    discovery = views.Discovery(
        id=_number("discovery", len(inquiry.discoveries)),
        by=call.actor,
        query=given.query,
        candidates=rank(given.query, inquiry.surveys),
        provenance=wiring_provenance(synthetic),
        synthetic=synthetic,
    )
    best = discovery.candidates[0]
    found = "no circuit" if best.rejected else best.circuit
    call.commit(records.CircuitsFound(discovery=discovery), f"searched, and found {found}")
    result = brain_label(inquiry) | {"provenance": discovery.provenance, "next": inquiry.next_action().name}
    if best.rejected:
        rejected = {candidate.circuit: candidate.reason for candidate in discovery.candidates}
        return result | {"rejected": rejected, "hint": inquiry.next_action().why}
    return fitted(
        result | {"circuit": best.circuit, "more": "inspect_lab_state: candidates, paths, findings"},
        findings=[rows.finding_row(one) for one in best.findings if one.perturbation and one.predicts],
        ranking=[rows.ranking_row(candidate) for candidate in discovery.candidates],
        gaps=best.gaps,
        paths=[rows.path_row(path) for path in best.paths],
    )


def _mismatch(field: str, message: str, allowed: list[str]) -> ToolError:
    hint = "Nothing was changed. inspect_lab_state lists the candidates and the findings."
    return ToolError("invalid_input", message, field=field, allowed=f"one of {', '.join(allowed)}", hint=hint)


def _cited(given: Draft, candidate: views.Candidate) -> views.Finding:
    citable = {one.id: one for one in candidate.findings if one.perturbation and one.predicts}
    if given.finding not in citable:
        raise _mismatch("finding", f"That is no perturbation finding about {given.circuit}.", list(citable))
    finding = citable[given.finding]
    way = finding.predicts.get(given.primary_metric, "either")
    matches: dict[str, list[str]] = {
        "target": finding.targets,
        "perturbation": [str(finding.perturbation)],
        "primary_metric": list(finding.predicts),
        "direction": ["increase", "decrease"] if way == "either" else [way],
    }
    for field, allowed in matches.items():
        if getattr(given, field) not in allowed:
            raise _mismatch(field, f"The {field} does not match {finding.id}: {finding.text}", allowed)
    return finding


@tool(
    "Draft a hypothesis",
    "Step 2. Records a falsifiable claim. Pick one finding from find_fly_circuits, copy its target and "
    "perturbation, and take primary_metric and direction from its predicts. Replaces the current "
    "hypothesis, and clears the trial and its approval.",
)
def draft_fly_hypothesis(call: Call[Inquiry], given: Draft) -> JsonObject:
    inquiry = call.part
    if inquiry.discovery is None or inquiry.discovery.candidates[0].rejected:
        raise inquiry.too_early("No circuit has been found.")
    kept = {str(one.circuit): one for one in inquiry.discovery.candidates if not one.rejected}
    if given.circuit not in kept:
        raise _mismatch("circuit", f"The search rejected {given.circuit}. Search for it first.", list(kept))
    finding = _cited(given, kept[given.circuit])
    if METRICS[given.primary_metric].unit == SHARE and given.minimum_effect > 1:
        message, hint = f"{given.primary_metric} is a share.", "Give 30% as 0.3."
        raise ToolError("invalid_input", message, field="minimum_effect", allowed="above 0 to 1", hint=hint)
    hypothesis = views.Hypothesis(
        id=_number("hypothesis", len(inquiry.hypotheses)),
        by=call.actor,
        discovery=inquiry.discovery.id,
        finding=finding,
        **given.model_dump(exclude={"finding", *Mutation.model_fields}),
    )
    summary = f"drafted {hypothesis.id}: {given.perturbation} {given.target}, {given.primary_metric}"
    cleared = _cleared(inquiry)
    call.commit(records.HypothesisDrafted(hypothesis=hypothesis), summary)
    return {
        "hypothesis": hypothesis.id,
        "provenance": hypothesis.provenance,
        "cites": finding.model_dump(include={"text", "source", "doi", "provenance"}),
        "rule": decision_rule(hypothesis),
        **cleared,
        "next": "design_stimulation_trial",
    }


def _cleared(inquiry: Inquiry) -> JsonObject:
    trial = inquiry.trial
    return {"cleared": f"{trial.id} and its approval"} if trial and trial.approval else {}


def _completed(given: Design, hypothesis: views.Hypothesis) -> views.TrialDesign:
    """The circuit's usual settings make way for those that were given."""
    usual = usual_design(hypothesis)
    chosen = given.model_dump(exclude=set(Mutation.model_fields), exclude_none=True)
    design = usual.model_dump() | chosen
    tail = usual.window_ms - usual.onset_ms - usual.duration_ms
    if given.window_ms is None and tail:
        design["window_ms"] = min(views.LONGEST_MS, design["onset_ms"] + design["duration_ms"] + tail)
    if given.duration_ms is None:
        design["duration_ms"] = max(10, min(usual.duration_ms, design["window_ms"] - design["onset_ms"]))
    return views.TrialDesign(**design)


@tool(
    "Design a trial",
    "Step 3. Builds a controlled trial of the hypothesis: a baseline with no stimulus, a sham on "
    "matched unrelated cells, the perturbed arm and, for silencing or the readout, an intact arm, all "
    "on the same seeds. Settings that you leave out suit the circuit. Replaces the current trial and "
    "clears its approval. Runs nothing: the person must approve it on the lab's page, so ask them and "
    "wait.",
)
def design_stimulation_trial(call: Call[Inquiry], given: Design) -> JsonObject:
    inquiry = call.part
    if inquiry.hypothesis is None:
        raise inquiry.too_early("There is no hypothesis to test.")
    design = _completed(given, inquiry.hypothesis)
    protocol = plan(call.lab.id, inquiry.wiring, inquiry.hypothesis, design)
    proposed = inquiry.comparison.follow_up if inquiry.comparison else None
    trial = views.Trial(
        id=_number("trial", len(inquiry.trials)),
        by=call.actor,
        follows=proposed.trial if proposed and proposed.design == design else None,
        protocol=protocol,
        protocol_sha256=canonical_sha256(protocol),
    )
    runs, cleared = len(protocol.arms) * len(protocol.seeds), _cleared(inquiry)
    call.commit(records.TrialDesigned(trial=trial), f"designed {trial.id}, of {runs} runs")
    result = {"trial": trial.id, "runs": runs, "protocol_sha256": trial.protocol_sha256, **cleared}
    result["next"] = "Ask the person to approve it on the lab's page. No tool can. Then inspect_lab_state."
    return fitted(result, protocol=rows.protocol_rows(trial)[:-2])  # without the rule and the seeds


class Ask(Mutation):
    question: Text = Field(max_length=500)


class Budget(Mutation):
    runs: int = Field(ge=0, le=4 * MOST_SEEDS)


class Approve(Mutation):
    protocol_sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Reject(Mutation):
    note: str = Field("", max_length=500)


@tool("Ask", "Sets the question that the agent sees.", person_only=True)
def ask_question(call: Call[Inquiry], given: Ask) -> JsonObject:
    call.commit(records.QuestionAsked(question=given.question), "asked a question")
    return {}


@tool("Set the budget", "Sets the most runs that a follow-up may take.", person_only=True)
def set_follow_up_budget(call: Call[Inquiry], given: Budget) -> JsonObject:
    call.commit(records.BudgetSet(runs=given.runs), f"set the follow-up budget to {given.runs} runs")
    return {}


@tool("Approve", "Freezes the protocol and its seeds under their hash.", person_only=True)
def approve_trial(call: Call[Inquiry], given: Approve) -> JsonObject:
    trial = call.part.trial
    if trial is None:
        raise call.part.too_early("There is no trial to approve.")
    if call.part.outdated:
        raise call.part.too_early(f"{trial.id} names another version of the engine.")
    if given.protocol_sha256 != trial.protocol_sha256:
        hint = "Nothing was approved. Read the current protocol, and approve that."
        raise ToolError(
            "wrong_protocol", f"That is not {trial.id}'s hash.", field="protocol_sha256", hint=hint
        )
    if trial.approval is None:
        call.commit(records.TrialApproved(protocol_sha256=trial.protocol_sha256), f"approved {trial.id}")
    return {"trial": trial.id, "protocol_sha256": trial.protocol_sha256}


@tool("Reject", "Refuses a trial that has not finished, or takes back its approval.", person_only=True)
def reject_trial(call: Call[Inquiry], given: Reject) -> JsonObject:
    trial = call.part.trial
    if trial is None or trial.complete:
        raise call.part.too_early("No trial is waiting to be run.")
    call.commit(records.TrialRejected(note=plain(given.note).strip()), f"rejected {trial.id}")
    return {"trial": trial.id}
