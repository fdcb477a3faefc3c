"""The evidence bundle: one file of canonical JSON (RFC 8785): writing, reading and replaying it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal

import rfc8785
from pydantic import ConfigDict, Field

import flyneural
from flyneural.progress import OnProgress
from flyorch.journal.chain import Frozen
from flyorch.lab.circuit import upgrade
from flyorch.lab.circuit.analysis import analyse, claim_of, compared
from flyorch.lab.circuit.catalogue import FINDINGS, SUBJECTS
from flyorch.lab.circuit.cells import Wiring
from flyorch.lab.circuit.discovery import survey, wiring_provenance
from flyorch.lab.circuit.inquiry import Experiment, Inquiry
from flyorch.lab.circuit.protocol import plan, plan_screen
from flyorch.lab.circuit.runs import Rig, run_screen, run_trial, schedule
from flyorch.lab.circuit.views import (
    CellScreen,
    Comparison,
    Discovery,
    Hypothesis,
    Provenance,
    Subject,
    TracedPath,
    Trial,
    added,
)
from flyorch.lab.results import ToolError
from flyorch.lab.stored import canonical_sha256, sealed, unsealed
from flyorch.lab.views import Actor, LabBrain

KIND = "flyorch-lab-evidence"
LABELS: dict[Provenance, str] = {
    "measured": "observed in a cited experiment",
    "derived": "computed from records, a rule or a synthetic brain's designed wiring",
    "connectome_inferred": "from a connectome's wiring alone",
    "simulation_predicted": "depends on the model and the seed",
    "agent_hypothesized": "proposed, by the person or the agent, and untested",
}
# A later release may word these otherwise.
PROTOCOL_PROSE: dict[str, Any] = {"cautions": True, "arms": {"__all__": {"description"}}}
ANALYSIS_PROSE: dict[str, Any] = {"reason": True, "metrics": {"__all__": {"title", "formula"}}}


class Link(Frozen):
    """This is one step of the inquiry, and the steps that it rests on."""

    id: str
    provenance: Provenance
    by: Actor | None
    parents: list[str]
    sha256: str


class Bundle(Frozen):
    """This is the evidence of a flyorch lab."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True, allow_inf_nan=False)

    kind: Literal["flyorch-lab-evidence"]
    format: Literal[1, 2] = Field(description="The lowest format that can hold the bundle.")
    scope: Literal["experiment", "inquiry"]
    lab: str
    brain: LabBrain
    question: str | None
    labels: dict[Provenance, str]
    discoveries: list[Discovery]
    hypotheses: list[Hypothesis]
    trials: list[Trial]
    screens: list[CellScreen] | None = added()
    comparisons: list[Comparison]
    lineage: list[Link]
    sha256: str = Field(description="The hash of the canonical JSON of all the other fields.")

    @property
    def plans(self) -> list[Trial | CellScreen]:
        return [*self.trials, *(self.screens or ())]


def lineage_of(
    discoveries: Sequence[Discovery],
    hypotheses: Sequence[Hypothesis],
    trials: Sequence[Trial],
    comparisons: Sequence[Comparison],
    screens: Sequence[CellScreen] = (),
) -> list[Link]:
    links: dict[str, Link] = {}

    def link(id: str, label: Provenance, by: Actor | None, digest: str, *parents: str | None) -> None:
        links[id] = Link(id=id, provenance=label, by=by, parents=list(filter(None, parents)), sha256=digest)

    for found in discoveries:
        link(found.id, found.provenance, found.by, canonical_sha256(found))
    for claim in hypotheses:
        if cited := claim.finding:
            link(cited.id, cited.provenance, None, canonical_sha256(cited))
        link(
            claim.id,
            claim.provenance,
            claim.by,
            canonical_sha256(claim),
            claim.discovery,
            cited.id if cited else None,
        )
    for screen in screens:
        link(name := screen.id, "agent_hypothesized", screen.by, screen.protocol_sha256)
        if screen.approval:
            link(f"{name}/approval", "derived", "person", canonical_sha256(screen.approval), name)
        if hits := screen.analysis:
            link(
                f"{name}/analysis", hits.provenance, screen.run_by, canonical_sha256(hits), f"{name}/approval"
            )
    for trial in trials:
        name, after = trial.id, [f"{trial.follows}/analysis"] if trial.follows else []
        link(
            name, "agent_hypothesized", trial.by, trial.protocol_sha256, trial.protocol.hypothesis.id, *after
        )
        if approval := trial.approval or trial.withdrawn:
            link(f"{name}/approval", "derived", "person", canonical_sha256(approval), name)
        if trial.runs:
            runs = canonical_sha256(trial.model_dump(mode="json", include={"runs"}))
            link(f"{name}/runs", "simulation_predicted", trial.run_by, runs, f"{name}/approval")
        if analysis := trial.analysis:
            link(f"{name}/analysis", analysis.provenance, None, canonical_sha256(analysis), f"{name}/runs")
    for table in comparisons:
        parents = (f"{row.trial}/analysis" for row in table.trials)
        link(table.id, table.provenance, table.by, canonical_sha256(table), *parents)
    # One experiment's bundle leaves out the trial that proposed it.
    return [
        one.model_copy(update={"parents": [parent for parent in one.parents if parent in links]})
        for one in links.values()
    ]


def bundle_of(inquiry: Inquiry, only: Experiment | None) -> Bundle:
    """Bundle one experiment, or the whole inquiry if none is given."""
    held = [only] if only else list(inquiry.experiments.values())
    discoveries, comparisons = inquiry.discoveries, inquiry.comparisons
    hypotheses = [one.hypothesis for one in (held if only else inquiry.drafts.values()) if one.hypothesis]
    trials, screens = [one.trial for one in held if one.trial], [one.screen for one in held if one.screen]
    if only:
        discoveries = [only.discovery] if only.discovery else []
        comparisons = [only.comparison] if only.comparison and len(only.comparison.trials) == 1 else []
    questions = {one.question and one.question.text for one in held}
    bundle = Bundle(
        kind="flyorch-lab-evidence",
        format=2 if screens else upgrade.lowest_format(discoveries, hypotheses, trials),
        scope="experiment" if only else "inquiry",
        lab=inquiry.lab.id,
        brain=LabBrain.of(inquiry.lab.brain.info),
        question=questions.pop() if len(questions) == 1 else None,
        labels=LABELS,
        discoveries=discoveries,
        hypotheses=hypotheses,
        trials=trials,
        screens=screens or None,
        comparisons=comparisons,
        lineage=lineage_of(discoveries, hypotheses, trials, comparisons, screens),
        sha256="",
    )
    return sealed(bundle)


def encode_bundle(bundle: Bundle) -> bytes:
    return rfc8785.dumps(bundle.model_dump(mode="json"))


def read_bundle(fields: dict[str, Any], name: str) -> Bundle:
    return unsealed(Bundle, fields, name, "bundle", _inconsistencies)


def _inconsistencies(bundle: Bundle) -> Iterator[str]:
    if not any(one.analysis for one in bundle.plans):
        yield "it holds no analysed trial"
    steps = (bundle.discoveries, bundle.hypotheses, bundle.trials, bundle.comparisons, bundle.screens or [])
    names = [step.id for kind in steps for step in kind]
    if len(set(names)) < len(names):
        yield "two of its steps have the same id"
    searches = {None, *(found.id for found in bundle.discoveries)}
    if any(claim.discovery not in searches for claim in bundle.hypotheses):
        yield "a hypothesis rests on a search that the bundle does not hold"
    labels = {finding.id: finding.provenance for findings in FINDINGS.values() for finding in findings}
    listed = [one for found in bundle.discoveries for circuit in found.candidates for one in circuit.findings]
    for finding in listed + [claim.finding for claim in bundle.hypotheses if claim.finding]:
        if labels.get(finding.id) != finding.provenance:
            yield f"the lab has no {finding.provenance} finding {finding.id}"
    for claim in bundle.hypotheses:
        if (claim.circuit == "any_cells") != (claim.readout is not None):
            yield f"{claim.id} needs either a circuit or a readout"
        if not upgrade.is_hand_worded(claim) and claim.claim != claim_of(claim):
            yield f"{claim.id} has another claim than its fields give"
    for one in bundle.plans:
        approval, has_run = (
            one.approval or one.withdrawn,
            one.runs if isinstance(one, Trial) else one.analysis,
        )
        if canonical_sha256(one.protocol) != one.protocol_sha256:
            yield f"{one.id}'s protocol does not match its hash"
        if has_run and not (approval and approval.protocol_sha256 == one.protocol_sha256):
            yield f"{one.id} was run without an approval of its protocol"
        if (one.protocol.lab, one.protocol.brain) != (bundle.lab, bundle.brain):
            yield f"{one.id} is from another lab or brain"
    for trial in bundle.trials:
        protocol, planned = trial.protocol, len(schedule(trial.protocol))
        if protocol.hypothesis not in bundle.hypotheses:
            yield f"{trial.id} tests a hypothesis that the bundle does not hold"
        if any(protocol.hypothesis.primary_metric not in run.values for run in trial.runs):
            yield f"{trial.id}'s runs lack its primary metric"
        whole = len(trial.runs) == planned > 0
        if len(trial.runs) > planned or trial.complete != whole or (trial.analysis and not whole):
            yield f"{trial.id} has {len(trial.runs)} of its {planned} runs"
    for found in bundle.discoveries:
        synthetic = bundle.brain.synthetic
        if (found.synthetic, found.provenance) != (synthetic, wiring_provenance(synthetic)):
            yield f"{found.id} has the wrong provenance for its brain"
    if bundle.lineage != lineage_of(*steps):
        yield "the lineage does not match what it names"


def divergences(bundle: Bundle, brain: "flyneural.Brain", on_progress: OnProgress) -> Iterator[str]:
    wirings, rig = upgrade.possible_wirings(brain), Rig(brain)

    @cache
    def paths(wiring: Wiring, circuit: Subject) -> list[TracedPath]:
        return survey(SUBJECTS[circuit], wiring).paths

    for found in bundle.discoveries:
        if not any(
            all(one.paths == paths(wiring, one.circuit) for one in found.candidates) for wiring in wirings
        ):
            yield f"{found.id} has paths that this brain does not give"
    done, total = 0, sum(len(trial.runs) for trial in bundle.trials)
    for trial in bundle.trials:
        if not any(_follows_from_design(trial, wiring) for wiring in wirings):
            yield f"{trial.id}'s cells, seeds or rule do not follow from its design"
        for stored, again in zip(trial.runs, run_trial(rig, trial.protocol), strict=False):
            if differing := [name for name, value in stored if value != getattr(again, name)]:
                yield f"{trial.id}, {again.arm} arm, seed {again.seed}: another {', '.join(differing)}"
            on_progress(done := done + 1, total)
        if trial.analysis:
            both = trial.analysis, analyse(trial.protocol, trial.runs)
            if len({canonical_sha256(one.model_dump(exclude=ANALYSIS_PROSE)) for one in both}) > 1:
                yield f"{trial.id}'s analysis does not follow from its runs"
    for screen in bundle.screens or ():
        stored_plan = screen.protocol
        try:
            planned = plan_screen(stored_plan.lab, brain, stored_plan.design, stored_plan.question)
        except ToolError:
            planned = None
        if (
            planned is None
            or planned.model_copy(
                update={"cautions": stored_plan.cautions, "trial_version": stored_plan.trial_version}
            )
            != stored_plan
        ):
            yield f"{screen.id}'s cells or rule do not follow from its design"
        if screen.analysis and screen.analysis != run_screen(brain, stored_plan, on_progress):
            yield f"{screen.id} gives other effects"
    rows = [compared(trial).model_dump(exclude={"label"}) for trial in bundle.trials if trial.analysis]
    for table in bundle.comparisons:
        if any(row.model_dump(exclude={"label"}) not in rows for row in table.trials):
            yield f"{table.id} does not follow from the analyses"


def _follows_from_design(trial: Trial, wiring: Wiring) -> bool:
    stored = trial.protocol
    try:
        again = plan(stored.lab, wiring, stored.hypothesis, stored.design)
    except ToolError:
        return False
    again = again.model_copy(update={"trial_version": stored.trial_version})
    return stored.model_dump(exclude=PROTOCOL_PROSE) == again.model_dump(exclude=PROTOCOL_PROSE)
