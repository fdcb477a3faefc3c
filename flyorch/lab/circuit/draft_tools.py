"""From a question to a hypothesis: the search, and the draft."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import Field

from flyneural import Brain, Cancelled
from flyneural.cell_names import describe_cells
from flyorch.lab.circuit import records, views
from flyorch.lab.circuit.analysis import claim_of, decision_rule
from flyorch.lab.circuit.catalogue import ANY_CELLS, CIRCUITS, FINDINGS, SUBJECTS
from flyorch.lab.circuit.cells import group_named, neurons_in
from flyorch.lab.circuit.discovery import rank, wiring_provenance
from flyorch.lab.circuit.inquiry import Experiment, Inquiry
from flyorch.lab.circuit.inspection import (
    UNCITED,
    brain_label,
    finding_row,
    path_row,
    ranking_row,
    suggestion_row,
)
from flyorch.lab.circuit.metrics import METRICS, SHARE, usual_effect
from flyorch.lab.circuit.pilot import Pilot
from flyorch.lab.results import ToolError, choices, fitted, invalid, refusal
from flyorch.lab.tool import Call, Line, Mutation, Text, tool
from flyorch.lab.views import JsonObject
from flyorch.text import clip

Cells = Annotated[Line, Field(max_length=2000)] | None
LIMITATION = "The spikes are simulated, with point neurons and no gap junctions."


@contextmanager
def piloting(call: Call[Inquiry]) -> Iterator[Pilot]:
    try:
        with call.working(1):
            yield Pilot(call.lab.brain, call.cancelled)
    except Cancelled:
        raise refusal("cancelled", "The pilot was cancelled.") from None


def pathway_of(pilot: Pilot, experiment: Experiment) -> views.Pathway | None:
    """Return what "which cells matter for this?" means, if this is that experiment."""
    if experiment.screen:
        return views.Pathway.of(experiment.screen.protocol.design)
    if (tested := experiment.hypothesis) is None:
        return experiment.discovery.screen if experiment.discovery else None
    if tested.readout is None:
        return pilot.pathway(SUBJECTS[tested.circuit])
    driven = [tested.stimulus, tested.target if tested.perturbation == "activate" else None]
    return views.Pathway(stimulus=",".join(filter(None, driven)), readout=tested.readout)


def _screen_for(pilot: Pilot, inquiry: Inquiry, query: str, reading: views.QuestionReading) -> views.Pathway:
    if reading.readout:
        stimulus = reading.stimulus or pilot.stimulus_for(reading.readout, apart=True)
        return views.Pathway(stimulus=stimulus, readout=reading.readout)
    if reading.stimulus:
        return views.Pathway(
            stimulus=reading.stimulus, readout=pilot.fill("activate", reading.stimulus, None, None).readout
        )
    meant = inquiry.reader.circuits(query)
    about_this = re.search(r"\b(this|that|it|here)\W*$|matter\W*$", query, re.I)
    found = pilot.pathway(meant[0]) if meant else pathway_of(pilot, inquiry.current) if about_this else None
    if found is None:
        raise ToolError("cannot_test", "A screen needs cells to read. Name them in the question.", hint="")
    return found


class Find(Mutation):
    query: Text = Field(max_length=500, description="The question in English, or a behaviour or cell type.")


@tool("Find circuits")
def find_fly_circuits(call: Call[Inquiry], given: Find) -> JsonObject:
    """Step 1. Reads the cells and the verb (activate, silence) in a question, and suggests a hypothesis on
    those, or a screen, or says why the lab cannot test it. Also ranks the known circuits (Giant Fiber escape,
    MDN backward walking, the DNp20 readout that picks instructions, sugar feeding), and for the best gives
    its findings, gaps and strongest paths. Starts a new experiment; earlier ones are kept.
    """
    inquiry, synthetic = call.part, call.lab.brain.info.synthetic
    name, reading = inquiry.next_id("discovery", len(inquiry.discoveries)), inquiry.reader.read(given.query)
    candidates, suggestions, screen = rank(given.query, inquiry.surveys), [], None
    with piloting(call) as pilot:
        try:
            if reading.wants_screen and not reading.problem:
                screen = _screen_for(pilot, inquiry, given.query, reading)
            elif not reading.problem:
                suggestions = list(pilot.suggest(reading, candidates, inquiry.reader.circuits(given.query)))
        except ToolError as error:
            reading = reading.model_copy(update={"problem": error.failure.message})
    discovery = views.Discovery(
        id=name,
        by=call.actor,
        query=given.query,
        candidates=candidates,
        provenance=wiring_provenance(synthetic),
        synthetic=synthetic,
        reading=reading,
        suggestions=suggestions,
        screen=screen,
    )
    best = discovery.candidates[0]
    found = ("cells to test" if suggestions or screen else "no circuit") if best.rejected else best.circuit
    call.commit(
        records.CircuitsFound(discovery=discovery, keeps_approval=True), f"searched, and found {found}"
    )
    result = brain_label(inquiry) | {"provenance": discovery.provenance, "next": inquiry.next_action().name}
    own = [suggestion_row(one) for one in suggestions if not one.finding] + (
        [screen.model_dump()] if screen else []
    )
    told = {
        "read_as": reading.said,
        "cannot_test": reading.problem,
        "missing": (own or best.rejected) and inquiry.missing,
    }
    result |= {key: text for key, text in told.items() if text}
    offered = {"suggestions": own} if own else {}
    if best.rejected:
        if not own:
            result["hint"] = clip(inquiry.next_action().why, 200)
        rejected = {candidate.circuit: clip(candidate.reason, 90) for candidate in discovery.candidates}
        return fitted(result | {"rejected": rejected}, **offered)
    return fitted(
        result
        | {"circuit": best.circuit, "more": "inspect_lab_state: suggestions, candidates, paths, findings"},
        **offered,
        findings=[finding_row(one) for one in best.findings if one.perturbation and one.predicts],
        ranking=[ranking_row(candidate) for candidate in discovery.candidates],
        gaps=best.gaps,
        paths=[path_row(path) for path in best.paths],
    )


class Draft(Mutation):
    target: Line = Field(
        max_length=2000, description="The cells to perturb, such as LC4, DNa02:L or LPLC2,LC4."
    )
    perturbation: views.Perturbation = Field(description="What to do to them.")
    stimulus: Cells = Field(
        None, description="Cells that are driven meanwhile. For silencing, a pilot picks some."
    )
    readout: Cells = Field(
        None, description="The cells to read. Default: the output that changes in a pilot."
    )
    finding: str | None = Field(
        None,
        max_length=64,
        description="In place of stimulus and readout: a finding from the search, to test on its circuit.",
    )
    circuit: views.CircuitId | None = Field(None, description="The circuit of that finding.")
    primary_metric: views.MetricId | None = Field(
        None, description="The metric that decides. Default: readout_rate, or the finding's first."
    )
    direction: views.Direction | None = Field(
        None, description="How that metric moves against the sham. Default: as in the finding or pilot."
    )
    minimum_effect: float | None = Field(
        None,
        gt=0,
        le=1000,
        description="The smallest change that would count: Hz for a rate, drive or bias, ms for latency, "
        "and otherwise a share up to 1, such as 0.3.",
    )
    note: Text | None = Field(None, max_length=400, description="Your own words. They get no verdict.")
    claim: Text | None = Field(None, max_length=400, description="The earlier name of note.")
    falsification: Text | None = Field(
        None, max_length=400, description="Your own criterion. It is recorded, but a fixed rule decides."
    )
    limitations: list[Annotated[Text, Field(max_length=300)]] = Field(
        [LIMITATION], min_length=1, max_length=4, description="What the trial cannot show."
    )


def _mismatch(field: str, message: str, allowed: Iterable[str]) -> ToolError:
    return invalid(
        field, message, choices(allowed), "inspect_lab_state lists the candidates and the findings."
    )


def _on_a_circuit(inquiry: Inquiry, given: Draft) -> dict[str, Any]:
    discovery = inquiry.discoveries[-1] if inquiry.discoveries else None
    if discovery is None or discovery.candidates[0].rejected:
        raise inquiry.too_early("No circuit has been found.")
    kept = {str(one.circuit): one for one in discovery.candidates if not one.rejected}
    if given.circuit and given.circuit not in kept:
        raise _mismatch("circuit", f"The search rejected {given.circuit}. Search for it first.", kept)
    citable = {
        finding.id: (name, finding)
        for name, candidate in kept.items()
        for finding in candidate.findings
        if finding.predicts and given.circuit in (None, name)
    }
    if given.finding not in citable:
        raise _mismatch("finding", "The circuits found have no such finding to test.", citable)
    circuit, finding = citable[given.finding]
    metric = given.primary_metric or next(iter(finding.predicts))
    way = finding.predicts.get(metric, "either")
    ways = ["increase", "decrease"] if way == "either" else [way]
    chosen: dict[str, tuple[str, Sequence[str]]] = {
        "target": (given.target, finding.targets),
        "perturbation": (given.perturbation, [str(finding.perturbation)]),
        "primary_metric": (metric, list(finding.predicts)),
        "direction": (given.direction or ways[0], ways),
    }
    for field, (value, allowed) in chosen.items():
        if value not in allowed:
            message = (
                f"The {field} does not match {finding.id}: {finding.text} Without a finding, any will do."
            )
            raise _mismatch(field, message, allowed)
    fields = {field: value for field, (value, _) in chosen.items()}
    effect = given.minimum_effect or usual_effect(metric)
    return fields | {
        "circuit": circuit,
        "finding": finding,
        "minimum_effect": effect,
        "discovery": discovery.id,
    }


def _on_any_cells(call: Call[Inquiry], given: Draft) -> dict[str, Any]:
    inquiry, brain, metric = call.part, call.lab.brain, given.primary_metric or "readout_rate"
    with piloting(call) as pilot:
        filled = pilot.fill(given.perturbation, given.target, given.stimulus, given.readout)
    read = [group_named(brain, "readout", filled.readout)]
    if metric not in (metrics := [one for one in ANY_CELLS.metrics if METRICS[one].applies(ANY_CELLS, read)]):
        raise _mismatch("primary_metric", f"These cells give no {metric}.", metrics)
    is_rate, search = metric == "readout_rate", inquiry.discoveries[-1] if inquiry.discoveries else None
    if not (given.direction or metric in ("readout_rate", "response_probability")):
        raise _mismatch(
            "direction", f"A pilot does not tell which way {metric} goes.", ["increase", "decrease"]
        )
    fields: dict[str, Any] = {
        "target": given.target,
        "perturbation": given.perturbation,
        "stimulus": filled.stimulus,
        "readout": filled.readout,
        "primary_metric": metric,
        "direction": given.direction or filled.direction,
        "minimum_effect": given.minimum_effect
        or (filled.minimum_effect if is_rate else usual_effect(metric)),
    }
    cautions = [*filter(None, [inquiry.missing]), *filled.cautions]
    suggested = [one.model_dump(include=set(fields)) for one in (search and search.suggestions) or ()]
    if fields in suggested or None in (given.readout, given.direction, given.minimum_effect):
        cautions.append("A pilot on other seeds chose part of this claim.")
    if is_rate and fields["direction"] == "decrease" and filled.control_hz < fields["minimum_effect"]:
        cautions.append(
            f"In a pilot the readout fired at {filled.control_hz:.2g} Hz, which leaves no room for that "
            "decrease, so the usual design cannot decide. Choose a stimulus that drives it."
        )
    finding = _citation(call.lab.brain, fields)
    if given.finding not in (None, finding and finding.id):
        raise _mismatch(
            "finding",
            "That finding is not about this claim. Leave it out.",
            [finding.id if finding else "none"],
        )
    return fields | {"circuit": ANY_CELLS.id, "finding": finding, "cautions": cautions}


def _citation(brain: Brain, fields: dict[str, Any]) -> views.Finding | None:
    """Return a finding that says the same of these cells and this verb, read where its circuit ends."""
    target, readout = (neurons_in(brain, fields[part]) for part in ("target", "readout"))
    for circuit in CIRCUITS.values():
        ends = neurons_in(brain, *(name for name, role in circuit.types.items() if role in circuit.answers))
        for finding in FINDINGS[circuit.id]:
            cells = neurons_in(
                brain, *finding.targets, *(circuit.senses if circuit.driver == "sensory" else ())
            )
            says = finding.perturbation, finding.predicts.get("response_probability")
            is_response = fields["primary_metric"] in ("readout_rate", "response_probability")
            if (
                is_response
                and says == (fields["perturbation"], fields["direction"])
                and cells == target
                and readout <= ends
            ):
                return finding
    return None


def drafted(call: Call[Inquiry], **fields: Any) -> views.Hypothesis:
    """Return a hypothesis with its id and its generated claim."""
    name = call.part.next_id("hypothesis", len(call.part.drafts))
    usual = {"discovery": None, "finding": None, "note": "", "falsification": "", "limitations": [LIMITATION]}
    hypothesis = views.Hypothesis(id=name, by=call.actor, claim="", **usual | fields)
    return hypothesis.model_copy(update={"claim": claim_of(hypothesis)})


@tool("Draft a hypothesis")
def draft_fly_hypothesis(call: Call[Inquiry], given: Draft) -> JsonObject:
    """Step 2. Records a falsifiable claim on any cells, which the lab words itself. Give the target and the
    perturbation that were asked about; a short pilot fills in whatever else you leave out. Or give a finding
    from find_fly_circuits, with its target and perturbation. Starts a new experiment.
    """
    inquiry = call.part
    cites = (given.finding or given.circuit) and not (given.stimulus or given.readout)
    fields = _on_a_circuit(inquiry, given) if cites else _on_any_cells(call, given)
    if METRICS[metric := fields["primary_metric"]].unit == SHARE and fields["minimum_effect"] > 1:
        raise invalid("minimum_effect", f"{metric} is a share.", "above 0 to 1", "Give 30% as 0.3.")
    parts = (fields.get(part) for part in ("target", "stimulus", "readout"))
    question, departure = inquiry.reader.place(
        inquiry.questions(), fields["circuit"], given.perturbation, *parts
    )
    if question and (search := inquiry.discoveries[-1:]) and search[0].query == question.text:
        fields["discovery"] = search[0].id
    hypothesis = drafted(
        call,
        **fields,
        question=question,
        departure=departure,
        note=given.note or given.claim or "",
        falsification=given.falsification or "",
        limitations=given.limitations,
    )
    summary = f"drafted {hypothesis.id}: {given.perturbation} {describe_cells(given.target)}, {metric}"
    left, cited = inquiry.set_aside(), hypothesis.finding
    call.commit(records.HypothesisDrafted(hypothesis=hypothesis, keeps_approval=True), summary)
    result = {
        "hypothesis": hypothesis.id,
        "claim": hypothesis.claim,
        "provenance": hypothesis.provenance,
        "cites": cited.model_dump(include={"text", "source", "doi", "provenance"}) if cited else UNCITED,
        **({"departure": departure} if departure else {}),
        **left,
        "next": "design_stimulation_trial",
    }
    return fitted(result, rule=decision_rule(hypothesis), cautions=(hypothesis.cautions or [])[::-1])
