"""Which cells matter: a screen's protocol, its run on `flyneural.screen`, and trials to confirm its hits."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

import flyneural
from flyneural import Brain
from flyneural.cell_names import describe_cells, kinds_of, with_ids
from flyneural.model import TRIAL_VERSION
from flyneural.progress import IsCancelled, OnProgress
from flyorch.lab.circuit import records, views
from flyorch.lab.circuit.catalogue import ANY_CELLS
from flyorch.lab.circuit.cells import NEURON_MODEL, group_named, missing, name_of, neurons_in
from flyorch.lab.circuit.design_tools import ASK_FOR_APPROVAL, OfTrial, designed
from flyorch.lab.circuit.draft_tools import Cells, drafted, pathway_of, piloting
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.protocol import SCHEMATIC, plan
from flyorch.lab.circuit.runs import shuffled
from flyorch.lab.results import ToolError, fitted
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Call, tool
from flyorch.lab.views import JsonObject, LabBrain
from flyorch.text import counted

RULE = [
    "A candidate is a hit if the 95% interval of the change, widened by Bonferroni's rule for all the "
    "candidates together, is clear of 0.",
    "A screen gives no verdict. Each hit can become a trial with a sham, on fresh seeds.",
]


def plan_screen(
    lab: str, brain: Brain, design: views.ScreenDesign, question: views.Question | None
) -> views.ScreenProtocol:
    stimulus, readout = (
        group_named(brain, "stimulus", design.stimulus),
        group_named(brain, "readout", design.readout),
    )
    cautions = [SCHEMATIC * brain.info.synthetic, missing(brain)]
    return views.ScreenProtocol(
        lab=lab,
        brain=LabBrain.of(brain.info),
        neuron_model=NEURON_MODEL,
        trial_version=TRIAL_VERSION,
        question=question,
        claim=f"Of the {counted(design.top, 'most active ' + design.by)}, which change the rate of "
        f"{readout.name} when silenced, while driving {stimulus.name} at {design.rate_hz:g} Hz?",
        rule=RULE,
        design=design,
        groups=[stimulus, readout],
        cautions=[*filter(None, cautions), "Cells that matter only together are not found."],
    )


def run_screen(
    brain: Brain,
    protocol: views.ScreenProtocol,
    on_progress: OnProgress,
    cancelled: IsCancelled | None = None,
    resume_dir: Path | None = None,
) -> views.ScreenAnalysis:
    design, (stimulus, readout) = protocol.design, (group.neurons for group in protocol.groups)
    shared: JsonObject = {
        "readout": readout,
        "hertz": design.rate_hz,
        "milliseconds": design.window_ms,
        "trials": design.replicates,
        "seed": design.seed,
        "neuron_model": protocol.neuron_model,
        "cancelled": cancelled,
    }
    control = (
        flyneural.stimulate(shuffled(brain, design.seed), stimulus, **shared) if design.shuffled else None
    )
    result = flyneural.screen(
        brain,
        stimulus,
        top=design.top,
        by=design.by,
        # That the only driven type matters is no finding, and driven cells would crowd out all other cells.
        driven=design.by == "type" and len(np.unique(kinds_of(brain)[stimulus])) > 1,
        resume_dir=resume_dir,
        on_progress=on_progress,
        **shared,
    )
    return views.ScreenAnalysis(
        control_hz=round(result.control_hz, 4),
        shuffled_hz=control and round(float(control.last.readout_hz.mean()), 4),
        effects=[
            views.ScreenEffect(
                name=one.name if design.by == "type" else f"{one.name} {one.type}".strip(),
                cells=name_of(brain, with_ids(brain, one.ids).tolist()),
                count=len(one.ids),
                change_hz=round(one.change_hz, 4),
                low=round(one.low, 4),
                high=round(one.high, 4),
                hit=one.significant,
            )
            for one in result.effects
        ],
    )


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


@tool(
    "Design a screen",
    "For the question which cells matter. Plans to drive a stimulus, silence each of the most active types "
    "in turn, and rank the change in a readout. Runs nothing: the person must approve it, and "
    "run_fly_simulation then runs it and gives the hits.",
)
def design_cell_screen(call: Call[Inquiry], given: Screening) -> JsonObject:
    inquiry, brain, source = call.part, call.lab.brain, call.part.experiment(given.trial)
    name, stimulus, readout = inquiry.next_id("screen", len(inquiry.screens)), given.stimulus, given.readout
    with piloting(call) as pilot:
        if readout is None:
            if (pathway := pathway_of(pilot, source)) is None:
                hint = "Name the cells to read."
                raise ToolError(
                    "invalid_input", "There is no readout to screen for.", field="readout", hint=hint
                )
            stimulus, readout = stimulus or pathway.stimulus, pathway.readout
        group_named(brain, "readout", readout)
        stimulus = stimulus or pilot.stimulus_for(readout, apart=True)
    settings = given.model_dump(include=set(views.ScreenDesign.model_fields))
    design = views.ScreenDesign(**settings | {"stimulus": stimulus, "readout": readout})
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


@tool(
    "Confirm a hit",
    "Turns one candidate of a finished screen into a hypothesis and a trial, with a sham and on seeds that "
    "nothing in this lab has used. It claims half the change that the screen saw, and needs approval.",
)
def confirm_screen_hit(call: Call[Inquiry], given: Confirm) -> JsonObject:
    inquiry, source = call.part, call.part.experiment(given.trial)
    screen = source.screen
    if screen is None or screen.analysis is None:
        raise inquiry.too_early("That is not a finished screen. Give its id as trial.", source)
    changed = [one for one in screen.analysis.effects if one.change_hz]
    hit = next((one for one in changed if given.hit in (one.name, one.cells)), None)
    if hit is None:
        allowed = "one of " + ", ".join(describe_cells(one.name) for one in changed)
        hint = "Nothing was changed."
        raise ToolError(
            "invalid_input", "The screen found no change for that.", field="hit", allowed=allowed, hint=hint
        )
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
