"""From cells to an approved protocol: the hypothesis, a trial or a screen, and the person's say."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import Field

from flyneural import Cancelled
from flyneural.cell_names import describe_cells
from flyorch.lab.cells import missing, name_of, neurons_in, neurons_named
from flyorch.lab.circuit import records, views
from flyorch.lab.circuit.claims import claim_of, decision_rule, title_of
from flyorch.lab.circuit.inquiry import Inquiry, is_outdated
from flyorch.lab.circuit.inspection import TrialId, protocol_rows
from flyorch.lab.circuit.pilot import FIRING_HZ, Pilot
from flyorch.lab.circuit.protocol import check_cells, check_design, plan, plan_screen
from flyorch.lab.circuit.runs import count_candidates
from flyorch.lab.results import choices, fitted, invalid, one_of, refusal
from flyorch.lab.stored import canonical_sha256
from flyorch.lab.tool import Call, Cells, Change, Text, tool
from flyorch.lab.trial import LONGEST_MS, METRICS, MOST_RUNS, SHARE, Conditions, Design, MetricId
from flyorch.lab.views import JsonObject
from flyorch.text import plain

CITED = {"target", "stimulus", "perturbation", "readout", "primary_metric", "direction", "side"}
PILOTED = {"readout": "readout", "direction": "direction", "minimum_effect": "size"}
ASK_FOR_APPROVAL = "Ask the person to approve it on the lab's page. No tool can. Then inspect_lab_state."


class OfTrial(Change):
    trial: TrialId = None


@contextmanager
def long_work(call: Call[Inquiry], total: int = 1) -> Iterator[None]:
    """Do work of which nothing is kept if it is cancelled."""
    try:
        with call.working(total):
            yield
    except Cancelled:
        raise refusal("cancelled", f"The {call.canceller} cancelled it.") from None


def _completed(usual: Design, given: Conditions) -> Design:
    """Return the design with the settings that were given. The usual timing makes way for them."""
    chosen = given.model_dump(include=given.model_fields_set & set(Design.model_fields))
    design = usual.but(**chosen)
    end = design.onset_ms + (design.duration_ms or 0)
    if "window_ms" not in chosen:
        tail = usual.window_ms - (usual.onset_ms + usual.duration_ms if usual.duration_ms else 0)
        return design.but(window_ms=min(LONGEST_MS, max(end, tail + end * bool(usual.duration_ms))))
    return design.but(duration_ms=None) if "duration_ms" not in chosen and end > design.window_ms else design


class Claimed(Change):
    target: Cells | None = Field(None, description="The cells to perturb, such as LC4, DNa02:L or LPLC2,LC4.")
    perturbation: views.Perturbation | None = Field(None, description="What to do to them.")
    stimulus: Cells | None = Field(None, description="Cells that are driven meanwhile. Silencing needs some.")
    readout: Cells | None = Field(None, description="The cells to read. Default: what changes in a pilot.")
    primary_metric: MetricId = Field("readout_rate", description="The metric that decides.")
    direction: views.Direction | None = Field(None, description="How it moves. Default: as in a pilot.")
    minimum_effect: float | None = Field(None, gt=0, le=1000, description="In Hz or ms, or a share like 0.3.")
    finding: str | None = Field(None, description="From find_fly_circuits. It fills in the other fields.")
    note: Text | None = Field(None, max_length=800, description="Your own words. They get no verdict.")


class Draft(Design, Claimed):
    pass


def _with_preset(inquiry: Inquiry, given: Draft) -> tuple[Draft, Design, views.Preset | None]:
    """Fill in the finding's fields. The preset comes back only if the claim is still the finding's."""
    if given.finding is None:
        return given, _completed(Design(), given), None
    trials = {name: one for name, one in inquiry.presets.items() if one.draft}
    preset = one_of(trials, given.finding, "finding")
    if preset.lacking:
        message = f"This brain has no {', '.join(preset.lacking)}, which that finding's trial needs."
        raise refusal("cannot_test", message, "Give other cells, or use another brain.", field="finding")
    draft = (usual := Draft(**preset.draft)).but(**given.model_dump(exclude_unset=True, exclude_none=True))
    is_same = draft.model_dump(include=CITED) == usual.model_dump(include=CITED)
    design = _completed(Design.of(usual), given)
    return draft, design, preset if is_same and not design.constants else None


def _piloted(pilot: Pilot, draft: Draft) -> JsonObject:
    """Return the hypothesis's fields, with a pilot's choice for those that the draft leaves open."""
    brain, silences, metric = pilot.brain, draft.perturbation == "silence", METRICS[draft.primary_metric]
    named = draft.model_dump(include={"target", "stimulus", "readout"}, exclude_none=True)
    cells = {field: set(neurons_named(brain, field, text)) for field, text in named.items()}
    treated = set(neurons_named(brain, "side", named["target"], draft.side))
    stimulus = draft.stimulus or (pilot.stimulus_for(name_of(brain, sorted(treated))) if silences else None)
    check_cells(silences, treated, driven := neurons_in(brain, stimulus), cells.get("readout", set()))
    before = pilot.rates(driven, set())
    change = (pilot.rates(driven, treated) if silences else pilot.rates(driven | treated, set())) - before
    read = list(neurons_in(brain, readout := draft.readout or pilot.readout_for(treated, driven, change)))
    seen = change[read].mean()
    rises = seen > 0 if abs(seen) >= FIRING_HZ else not silences
    direction = draft.direction or ("increase" if rises else "decrease")
    usual = {"Hz": float(f"{max(abs(seen), FIRING_HZ) / 2:.2g}"), "ms": 2, SHARE: 0.3}
    size = draft.minimum_effect or usual[metric.unit]
    left_open = [word for name, word in PILOTED.items() if getattr(draft, name) is None]
    cautions = [*filter(None, [missing(brain)])]
    if left_open:
        cautions.append(f"The lab chose the claim's {' and '.join(left_open)} after a pilot on another seed.")
    if silences and not before[list(treated)].any():
        cautions.append("In a pilot the target did not fire, so silencing it can do nothing.")
    if direction == "decrease" and not before[read].any():
        cautions.append("In a pilot the readout did not fire, so nothing can decrease.")
    chosen = {"stimulus": stimulus, "readout": readout, "direction": direction, "minimum_effect": size}
    return chosen | {"metric": metric, "note": draft.note or "", "cautions": cautions}


@tool("Draft a hypothesis")
def draft_fly_hypothesis(call: Call[Inquiry], given: Draft) -> JsonObject:
    """Step 1. Records a falsifiable claim on any cells, which the lab words itself from the fields. It reads
    no English: give every cell, side, rate and direction that was asked about, and a short pilot fills in the
    rest. Or give a finding. Check that the claim which comes back is the one you mean.
    """
    name, (draft, design, preset) = call.part.next_id("hypothesis"), _with_preset(call.part, given)
    metric = METRICS[draft.primary_metric]
    for field in ("target", "perturbation", *["direction"] * (metric.id in ("latency", "left_right_bias"))):
        if getattr(draft, field) is None:
            raise invalid(field, f"{field} is missing.", cure="Give it, or a finding.")
    if metric.unit == SHARE and (draft.minimum_effect or 0) > 1:
        raise invalid("minimum_effect", f"{metric.id} is a share. Give 30% as 0.3.", "above 0 to 1")
    check_design(design)
    with long_work(call):
        fields = _piloted(Pilot(call.lab.brain, design, call.cancelled), draft)
    fields["cautions"] += [preset.caution] if preset and preset.caution else []
    cited = preset and preset.finding
    hypothesis = views.Hypothesis.of(draft, id=name, by=call.actor, design=design, finding=cited, **fields)
    summary = f"drafted {name}: {draft.perturbation} {describe_cells(hypothesis.target)}, {metric.id}"
    call.commit(records.Drafted(hypothesis=hypothesis), summary)
    result = {"hypothesis": name, "claim": claim_of(hypothesis, design), "provenance": hypothesis.provenance}
    result |= {"cites": cited.source if cited else "no citation", "next": "design_stimulation_trial"}
    return fitted(result, cautions=hypothesis.cautions[::-1], rule=decision_rule(hypothesis, design.shuffled))


def _designed(call: Call[Inquiry], protocol: views.Protocol, follows: str | None = None) -> JsonObject:
    name, claim = call.part.next_id("screen" if protocol.screening else "trial"), title_of(protocol)
    frozen: JsonObject = {"protocol": protocol, "protocol_sha256": canonical_sha256(protocol)}
    trial = views.Trial(id=name, by=call.actor, follows=follows, claim=claim, **frozen)
    call.commit(records.Designed(trial=trial), f"designed {trial.id}, of {protocol.runs} runs")
    result = {"trial": trial.id, "runs": protocol.runs, "protocol_sha256": trial.protocol_sha256}
    return fitted(result | {"claim": trial.claim, "next": ASK_FOR_APPROVAL}, protocol=protocol_rows(protocol))


class Designing(Design, OfTrial):
    hypothesis: str | None = Field(None, max_length=20, description="Its id, in place of a trial's.")


@tool("Design a trial")
def design_stimulation_trial(call: Call[Inquiry], given: Designing) -> JsonObject:
    """Step 2. Builds a controlled trial of the hypothesis: a baseline with no stimulus, a sham on matched
    unrelated cells, the perturbed arm and, with a stimulus, an intact arm, all on the same random input.
    Settings that you leave out stay as in the hypothesis or the trial. Runs nothing: the person must approve
    it on the lab's page, so ask them and wait.
    """
    inquiry, source = call.part, None if given.hypothesis else call.part.named(given.trial)
    hypothesis = source.protocol.hypothesis if source else inquiry.drafted
    if given.hypothesis:
        hypothesis = one_of(inquiry.hypotheses, given.hypothesis, "hypothesis")
    if hypothesis is None or hypothesis.metric.id not in METRICS:
        raise inquiry.too_early("There is no hypothesis that the lab can test. Draft one.", source)
    design = _completed(source.protocol.design if source else hypothesis.design, given)
    if design.side != hypothesis.design.side:
        hypothesis = hypothesis.but(finding=None)
    follows = source.id if source else None
    return _designed(call, plan(call.lab.id, call.lab.brain, hypothesis, design), follows)


class Screened(OfTrial):
    stimulus: Cells | None = Field(None, description="The cells to drive. Default: a pilot's choice.")
    readout: Cells | None = Field(None, description="The cells to read. Default: both as in the experiment.")
    top: int = Field(20, ge=1, le=views.MOST_CANDIDATES, description="The most candidates to silence.")
    by: Literal["type", "cell"] = Field("type", description="Whether a candidate is a type or one cell.")


class Screening(Conditions, Screened):
    pass


@tool("Design a screen")
def design_cell_screen(call: Call[Inquiry], given: Screening) -> JsonObject:
    """Finds which cells matter. Plans to drive a stimulus, silence each of the most active types in turn, and
    rank the change in a readout. It only counts the candidates: the person must approve it, and
    run_fly_simulation then runs it and gives the hits.
    """
    brain, stimulus, readout, usual = call.lab.brain, given.stimulus, given.readout, Design()
    if readout is None:
        if (source := call.part.named(given.trial)) is None:
            raise invalid("readout", "readout is missing.", cure="Name the cells to read.")
        protocol = source.protocol
        subject = protocol.screening or protocol.hypothesis
        assert subject
        readout, usual = subject.readout, protocol.design.but(side="both")
        if protocol.hypothesis and protocol.hypothesis.perturbation == "activate":
            stimulus = stimulus or name_of(brain, protocol.arm("perturbed").stimulated)
        stimulus = stimulus or subject.stimulus
    neurons_named(brain, "readout", readout)
    check_design(design := _completed(usual, given))
    with long_work(call):
        stimulus = stimulus or Pilot(brain, design, call.cancelled).stimulus_for(readout, apart=True)
        screening = views.Screening.of(given, stimulus=stimulus, readout=readout)
        protocol = plan_screen(call.lab.id, brain, screening, design)
        count = count_candidates(brain, protocol, cancelled=call.cancelled)
    if not count:
        message = "No other cell spikes under that stimulus, so none can be screened. Give a stronger one."
        raise refusal("cannot_test", message, field="stimulus")
    return _designed(call, protocol.but(screening=screening.but(top=min(count, given.top))))


class Confirm(OfTrial):
    hit: str = Field(max_length=200, description="The hit's name in the screen's result.")
    shuffled: bool = Field(False, description="Adds shuffled wiring as a control.")


@tool("Confirm a hit")
def confirm_screen_hit(call: Call[Inquiry], given: Confirm) -> JsonObject:
    """Turns one candidate of a finished screen into a hypothesis and a trial, with a sham and on a seed that
    nothing in this lab has used. It claims half the change that the screen saw, and needs approval.
    """
    inquiry, screen = call.part, call.part.trial(given.trial)
    if screen.hits is None or (screening := screen.protocol.screening) is None:
        raise inquiry.too_early("That is not a finished screen. Give its id as trial.", screen)
    changed = [one for one in screen.hits.effects if one.change_hz]
    if not (hit := next((one for one in changed if given.hit in (one.name, one.cells)), None)):
        raise invalid("hit", "The screen found no change for that.", choices(one.name for one in changed))
    used = {one.protocol.design.seed for one in inquiry.trials.values()}
    design = screen.protocol.design.but(seed=min({*range(1, len(used) + 2)} - used), shuffled=given.shuffled)
    hypothesis = views.Hypothesis.of(
        screening,
        id=inquiry.next_id("hypothesis"),
        by=call.actor,
        perturbation="silence",
        target=hit.cells,
        metric=METRICS["readout_rate"],
        direction="increase" if hit.change_hz > 0 else "decrease",
        minimum_effect=float(f"{abs(hit.change_hz) / 2:.2g}"),
        design=design.but(replicates=max(design.replicates, Design().replicates)),
        cautions=[*filter(None, [missing(call.lab.brain)]), f"{screen.id} chose this claim, on other seeds."],
    )
    # Both are planned before either is recorded, so that a refusal leaves nothing behind.
    protocol = plan(call.lab.id, call.lab.brain, hypothesis, hypothesis.design)
    inquiry.next_id("trial")
    call.commit(records.Drafted(hypothesis=hypothesis), f"drafted {hypothesis.id} from a hit of {screen.id}")
    return _designed(call, protocol, screen.id)


class Ask(Change):
    question: Text = Field(max_length=500)


class Budget(Change):
    runs: int = Field(ge=0, le=6 * MOST_RUNS)


class Approve(OfTrial):
    protocol_sha256: str = Field(pattern="^[0-9a-f]{64}$", description="The hash that the person approves.")


class Reject(OfTrial):
    note: str = Field("", max_length=500)


@tool("Ask", person_only=True, during_work=True)
def ask_question(call: Call[Inquiry], given: Ask) -> JsonObject:
    """Leaves a question for the agent. The lab does not read it."""
    call.commit(records.QuestionAsked(question=given.question), "asked a question")
    return {}


@tool("Set the budget", person_only=True)
def set_follow_up_budget(call: Call[Inquiry], given: Budget) -> JsonObject:
    """Sets the most runs that a follow-up may take."""
    call.commit(records.BudgetSet(runs=given.runs), f"set the follow-up budget to {given.runs} runs")
    return {}


def hashed_trial(inquiry: Inquiry, given: Approve) -> views.Trial:
    """Return the trial to approve or run, if the caller has its hash and today's engine can run it."""
    trial = inquiry.trial(given.trial)
    if given.protocol_sha256 != trial.protocol_sha256:
        cure = "Read its protocol again. inspect_lab_state gives the hash."
        raise refusal("wrong_protocol", f"That is not {trial.id}'s hash.", cure, field="protocol_sha256")
    if is_outdated(trial):
        raise inquiry.too_early(f"{trial.id} names another version of the engine.", trial)
    return trial


@tool("Approve", person_only=True)
def approve_trial(call: Call[Inquiry], given: Approve) -> JsonObject:
    """Freezes the protocol under its hash."""
    if (trial := hashed_trial(call.part, given)).approval is None:
        record = records.Approved(of=trial.id, protocol_sha256=trial.protocol_sha256)
        call.commit(record, f"approved {trial.id}")
    return {"trial": trial.id, "protocol_sha256": trial.protocol_sha256}


@tool("Reject or withdraw", person_only=True)
def reject_trial(call: Call[Inquiry], given: Reject) -> JsonObject:
    """Rejects a design, or withdraws the approval of an unfinished trial. Finished runs are kept."""
    if (trial := call.part.trial(given.trial)).complete:
        raise call.part.too_early(f"{trial.id} has finished.", trial)
    did = "withdrew the approval of" if trial.approval else "rejected"
    call.commit(records.Refused(of=trial.id, note=plain(given.note).strip()), f"{did} {trial.id}")
    return {"trial": trial.id}
