"""The design of a trial or a screen, and the person's say: their question, budget and approval."""

from typing import Literal

from pydantic import Field

from flyneural.cell_names import describe_cells
from flyorch.lab.circuit import records, views
from flyorch.lab.circuit.catalogue import ANY_CELLS
from flyorch.lab.circuit.cells import group_named, neurons_in
from flyorch.lab.circuit.draft_tools import Cells, drafted, pathway_of, piloting
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.inspection import TrialId, protocol_rows
from flyorch.lab.circuit.protocol import plan, plan_screen, usual_design
from flyorch.lab.circuit.views import MOST_SEEDS
from flyorch.lab.results import ToolError, choices, fitted, invalid
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Call, Mutation, Text, tool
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


@tool("Design a trial")
def design_stimulation_trial(call: Call[Inquiry], given: Design) -> JsonObject:
    """Step 3. Builds a controlled trial of the hypothesis: a baseline with no stimulus, a sham on matched
    unrelated cells, the perturbed arm and, with a stimulus, an intact arm, all on the same seeds. Settings
    that you leave out suit the hypothesis. The new trial becomes the current one. Runs nothing: the person
    must approve it on the lab's page, so ask them and wait.
    """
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
    return fitted(result, protocol=protocol_rows(trial)[:-2])  # without the rule and the seeds


class Screening(OfTrial):
    stimulus: Cells = Field(None, description="The cells to drive. Default: some that make the readout fire.")
    readout: Cells = Field(None, description="The cells to read. Default: both as in the experiment.")
    top: int = Field(
        20, ge=1, le=views.MOST_CANDIDATES, description="How many of the most active to silence."
    )
    by: Literal["type", "cell"] = Field("type", description="Whether a candidate is a type or one cell.")
    rate_hz: views.Rate = Field(ANY_CELLS.design.rate_hz, description="Poisson rate for the driven cells.")
    window_ms: views.Length = Field(ANY_CELLS.design.window_ms, description="The length of a run.")
    replicates: views.Replicates = Field(ANY_CELLS.design.replicates, description="Runs for each candidate.")
    seed: views.Seed = Field(1, description="The seed of the runs' random input.")
    shuffled: bool = Field(False, description="Also gives the readout's rate in shuffled wiring.")


@tool("Design a screen")
def design_cell_screen(call: Call[Inquiry], given: Screening) -> JsonObject:
    """Finds which cells matter. Plans to drive a stimulus, silence each of the most active types
    in turn, and rank the change in a readout. Runs nothing: the person must approve it, and
    run_fly_simulation then runs it and gives the hits.
    """
    inquiry, brain, source = call.part, call.lab.brain, call.part.experiment(given.trial)
    name, stimulus, readout = inquiry.next_id("screen", len(inquiry.screens)), given.stimulus, given.readout
    with piloting(call) as pilot:
        if readout is None:
            if (pathway := pathway_of(pilot, source)) is None:
                raise invalid("readout", "There is no readout to screen for.", cure="Name the cells to read.")
            stimulus, readout = stimulus or pathway.stimulus, pathway.readout
        group_named(brain, "readout", readout)
        stimulus = stimulus or pilot.stimulus_for(readout, apart=True)
    design = views.ScreenDesign.of(given, stimulus=stimulus, readout=readout)
    question, _ = inquiry.reader.place(inquiry.questions(), ANY_CELLS.id, None, None, stimulus, readout)
    if (search := source.discovery) and search.screen == views.Pathway(stimulus=stimulus, readout=readout):
        question = next((one for one, _ in inquiry.questions() if one.text == search.query), question)
    protocol = plan_screen(call.lab.id, brain, design, question)
    screen = views.CellScreen(
        id=name, by=call.actor, protocol=protocol, protocol_sha256=canonical_sha256(protocol)
    )
    runs, left = (1 + design.top) * design.replicates, inquiry.set_aside()
    call.commit(
        records.ScreenDesigned(screen=screen, keeps_approval=True), f"designed {name}, of up to {runs} runs"
    )
    result = {"trial": name, "runs": runs, "protocol_sha256": screen.protocol_sha256, "claim": protocol.claim}
    return fitted(result | left | {"next": ASK_FOR_APPROVAL}, cautions=protocol.cautions)


class Confirm(OfTrial):
    hit: str = Field(max_length=200, description="The hit's name in the screen's result.")
    shuffled: bool = Field(False, description="Adds shuffled wiring as a control.")


@tool("Confirm a hit")
def confirm_screen_hit(call: Call[Inquiry], given: Confirm) -> JsonObject:
    """Turns one candidate of a finished screen into a hypothesis and a trial, with a sham and on seeds that
    nothing in this lab has used. It claims half the change that the screen saw, and needs approval.
    """
    inquiry, source = call.part, call.part.experiment(given.trial)
    screen = source.screen
    if screen is None or screen.analysis is None:
        raise inquiry.too_early("That is not a finished screen. Give its id as trial.", source)
    changed = [one for one in screen.analysis.effects if one.change_hz]
    hit = next((one for one in changed if given.hit in (one.name, one.cells)), None)
    if hit is None:
        allowed = choices(describe_cells(one.name) for one in changed)
        raise invalid("hit", "The screen found no change for that.", allowed)
    screened = screen.protocol.design
    if neurons_in(call.lab.brain, screened.stimulus) <= neurons_in(call.lab.brain, hit.cells):
        raise ToolError("cannot_test", "That is the whole stimulus.", field="hit", hint="Choose another hit.")
    hypothesis = drafted(
        call,
        circuit=ANY_CELLS.id,
        target=hit.cells,
        perturbation="silence",
        stimulus=screened.stimulus,
        readout=screened.readout,
        primary_metric="readout_rate",
        direction="increase" if hit.change_hz > 0 else "decrease",
        minimum_effect=float(f"{abs(hit.change_hz) / 2:.2g}"),
        question=source.question,
        cautions=[*filter(None, [inquiry.missing]), f"{screen.id} chose this claim, on other seeds."],
    )
    used = {one.plan.protocol.design.seed for one in inquiry.experiments.values() if one.plan}
    settings = screened.model_dump(include={"rate_hz", "window_ms"}) | {
        "duration_ms": screened.window_ms,
        "seed": min(set(range(1, len(used) + 2)) - used),
        "shuffled": given.shuffled or None,
    }
    # Both are planned before either is recorded, so that a refusal leaves nothing behind.
    protocol = plan(call.lab.id, inquiry.wiring, hypothesis, ANY_CELLS.design.model_copy(update=settings))
    inquiry.next_id("trial", len(inquiry.trials))
    record = records.HypothesisDrafted(hypothesis=hypothesis, keeps_approval=True)
    call.commit(record, f"drafted {hypothesis.id} from a hit of {screen.id}")
    return designed(call, protocol, screen.id)


class Ask(Mutation):
    question: Text = Field(max_length=500)


class Budget(Mutation):
    runs: int = Field(ge=0, le=4 * MOST_SEEDS)


class Approve(OfTrial):
    protocol_sha256: str = Field(pattern="^[0-9a-f]{64}$")


class Reject(OfTrial):
    note: str = Field("", max_length=500)


@tool("Ask", person_only=True)
def ask_question(call: Call[Inquiry], given: Ask) -> JsonObject:
    """Sets the question that the agent sees."""
    call.commit(records.QuestionAsked(question=given.question), "asked a question")
    return {}


@tool("Set the budget", person_only=True)
def set_follow_up_budget(call: Call[Inquiry], given: Budget) -> JsonObject:
    """Sets the most runs that a follow-up may take."""
    call.commit(records.BudgetSet(runs=given.runs), f"set the follow-up budget to {given.runs} runs")
    return {}


@tool("Approve", person_only=True)
def approve_trial(call: Call[Inquiry], given: Approve) -> JsonObject:
    """Freezes the protocol and its seeds under their hash."""
    trial = call.part.plan_to("approve", call.part.experiment(given.trial))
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


@tool("Reject", person_only=True)
def reject_trial(call: Call[Inquiry], given: Reject) -> JsonObject:
    """Refuses a trial that has not finished, or takes back its approval. Finished runs are kept."""
    trial = call.part.experiment(given.trial).plan
    if trial is None or trial.complete:
        raise call.part.too_early("No trial is waiting to be run.")
    call.commit(records.TrialRejected(of=trial.id, note=plain(given.note).strip()), f"rejected {trial.id}")
    return {"trial": trial.id}
