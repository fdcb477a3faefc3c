"""A trial's design, and the person's say: their question, their budget and their approval."""

from pydantic import Field

from flyorch.lab.circuit import records, rows, views
from flyorch.lab.circuit.catalogue import ANY_CELLS
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.inspection import TrialId
from flyorch.lab.circuit.protocol import plan, usual_design
from flyorch.lab.circuit.views import MOST_SEEDS
from flyorch.lab.inputs import Mutation, Text
from flyorch.lab.results import ToolError, fitted
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Call, tool
from flyorch.lab.views import JsonObject
from flyorch.text import plain

ASK_FOR_APPROVAL = "Ask the person to approve it on the lab's page. No tool can. Then inspect_lab_state."


class OfTrial(Mutation):
    trial: TrialId = None


class Design(OfTrial):
    side: views.BodySide | None = Field(None, description="Which target cells to perturb. Usually both.")
    rate_hz: views.Rate | None = Field(
        None,
        description="Poisson rate for the activated cells or, when silencing, the evoking ones.",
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
    shuffled: bool | None = Field(
        None, description="Repeats the sham and the perturbed arm in shuffled wiring, as a further control."
    )


def _completed(given: Design, usual: views.TrialDesign, throughout: bool) -> views.TrialDesign:
    """The usual settings make way for those that were given."""
    chosen = given.model_dump(exclude=set(OfTrial.model_fields), exclude_none=True)
    design: JsonObject = usual.model_dump() | chosen | {"shuffled": given.shuffled or None}
    tail = usual.window_ms - usual.onset_ms - usual.duration_ms
    if given.window_ms is None and (tail or throughout):
        design["window_ms"] = min(views.LONGEST_MS, design["onset_ms"] + design["duration_ms"] + tail)
    if given.duration_ms is None:
        longest = views.LONGEST_MS if throughout else usual.duration_ms
        design["duration_ms"] = max(10, min(longest, design["window_ms"] - design["onset_ms"]))
    return views.TrialDesign(**design)


@tool(
    "Design a trial",
    "Step 3. Builds a controlled trial of the hypothesis: a baseline with no stimulus, a sham on matched "
    "unrelated cells, the perturbed arm and, with a stimulus, an intact arm, all on the same seeds. Settings "
    "that you leave out suit the hypothesis. The new trial becomes the current one. Runs nothing: the "
    "person must approve it on the lab's page, so ask them and wait.",
)
def design_stimulation_trial(call: Call[Inquiry], given: Design) -> JsonObject:
    inquiry, source = call.part, call.part.experiment(given.trial)
    if (hypothesis := source.hypothesis) is None:
        raise inquiry.too_early("There is no hypothesis to test.", source)
    design = _completed(given, usual_design(inquiry.wiring, hypothesis), hypothesis.circuit == ANY_CELLS.id)
    proposed = source.comparison.follow_up if source.comparison else None
    follows = proposed.trial if proposed and proposed.design == design else None
    if source.trial and source.trial.follows in inquiry.screens and not follows:
        follows = source.trial.follows  # another design of a confirming trial
    return designed(call, plan(call.lab.id, inquiry.wiring, hypothesis, design), follows)


def designed(call: Call[Inquiry], protocol: views.TrialProtocol, follows: str | None) -> JsonObject:
    trial = views.Trial(
        id=call.part.next_id("trial", len(call.part.trials)),
        by=call.actor,
        follows=follows,
        protocol=protocol,
        protocol_sha256=canonical_sha256(protocol),
    )
    runs, left = len(protocol.arms) * len(protocol.seeds), call.part.set_aside()
    call.commit(
        records.TrialDesigned(trial=trial, keeps_approval=True), f"designed {trial.id}, of {runs} runs"
    )
    result = {"trial": trial.id, "runs": runs, "protocol_sha256": trial.protocol_sha256, **left}
    result |= {"claim": call.part.current.claim, "next": ASK_FOR_APPROVAL}
    return fitted(result, protocol=rows.protocol_rows(trial)[:-2])  # without the rule and the seeds


class Ask(Mutation):
    question: Text = Field(max_length=500)


class Budget(Mutation):
    runs: int = Field(ge=0, le=4 * MOST_SEEDS)


class Approve(OfTrial):
    protocol_sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Reject(OfTrial):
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
    experiment = call.part.experiment(given.trial)
    if (trial := experiment.plan) is None:
        raise call.part.too_early("There is no trial to approve.")
    if experiment.outdated:
        raise call.part.too_early(f"{trial.id} names another version of the engine.", experiment)
    if given.protocol_sha256 != trial.protocol_sha256:
        hint = "Nothing was approved. Read the current protocol, and approve that."
        raise ToolError(
            "wrong_protocol", f"That is not {trial.id}'s hash.", field="protocol_sha256", hint=hint
        )
    if trial.approval is None:
        call.commit(
            records.TrialApproved(of=trial.id, protocol_sha256=trial.protocol_sha256), f"approved {trial.id}"
        )
    return {"trial": trial.id, "protocol_sha256": trial.protocol_sha256}


@tool(
    "Reject",
    "Refuses a trial that has not finished, or takes back its approval. Finished runs are kept.",
    person_only=True,
)
def reject_trial(call: Call[Inquiry], given: Reject) -> JsonObject:
    trial = call.part.experiment(given.trial).plan
    if trial is None or trial.complete:
        raise call.part.too_early("No trial is waiting to be run.")
    call.commit(records.TrialRejected(of=trial.id, note=plain(given.note).strip()), f"rejected {trial.id}")
    return {"trial": trial.id}
