"""The evidence bundle: one file of canonical JSON (RFC 8785): writing, reading and replaying it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import rfc8785
from pydantic import ConfigDict, Field

import flyneural
from flyorch.journal.chain import Frozen
from flyorch.lab.circuit.analysis import analyse
from flyorch.lab.circuit.catalogue import CIRCUITS
from flyorch.lab.circuit.comparison import compared
from flyorch.lab.circuit.discovery import survey, wiring_provenance
from flyorch.lab.circuit.findings import FINDINGS
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.protocol import plan
from flyorch.lab.circuit.runs import run_trial, schedule
from flyorch.lab.circuit.views import Comparison, Discovery, Hypothesis, Provenance, Trial
from flyorch.lab.circuit.wiring import Wiring
from flyorch.lab.results import ToolError
from flyorch.lab.stored import Corrupt, canonical_sha256, sealed, unsealed
from flyorch.lab.views import Actor, LabBrain

KIND = "flyorch-lab-evidence"
FORMAT = 1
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
    """One step of the inquiry, and the steps that it rests on."""

    id: str
    provenance: Provenance
    by: Actor | None
    parents: list[str]
    sha256: str


class Bundle(Frozen):
    """The evidence of a flyorch lab."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True, allow_inf_nan=False)

    kind: Literal["flyorch-lab-evidence"]
    format: Literal[1]
    scope: Literal["experiment", "inquiry"]
    lab: str
    brain: LabBrain
    question: str | None
    labels: dict[Provenance, str]
    discoveries: list[Discovery]
    hypotheses: list[Hypothesis]
    trials: list[Trial]
    comparisons: list[Comparison]
    lineage: list[Link]
    sha256: str = Field(description="Of the canonical JSON of all the other fields.")


def lineage_of(
    discoveries: Sequence[Discovery],
    hypotheses: Sequence[Hypothesis],
    trials: Sequence[Trial],
    comparisons: Sequence[Comparison],
) -> list[Link]:
    links: dict[str, Link] = {}

    def link(id: str, label: Provenance, by: Actor | None, digest: str, *parents: str) -> None:
        links[id] = Link(id=id, provenance=label, by=by, parents=list(parents), sha256=digest)

    for found in discoveries:
        link(found.id, found.provenance, found.by, canonical_sha256(found))
    for claim in hypotheses:
        link(claim.finding.id, claim.finding.provenance, None, canonical_sha256(claim.finding))
        link(claim.id, claim.provenance, claim.by, canonical_sha256(claim), claim.discovery, claim.finding.id)
    for trial in trials:
        name, after = trial.id, [f"{trial.follows}/analysis"] if trial.follows else []
        link(
            name, "agent_hypothesized", trial.by, trial.protocol_sha256, trial.protocol.hypothesis.id, *after
        )
        if trial.approval:
            link(f"{name}/approval", "derived", "person", canonical_sha256(trial.approval), name)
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


def bundle_of(inquiry: Inquiry, scope: Literal["experiment", "inquiry"]) -> Bundle:
    discoveries, hypotheses, comparisons = inquiry.discoveries, inquiry.hypotheses, inquiry.comparisons
    trials = list(inquiry.trials.values())
    if scope == "experiment":
        discoveries, hypotheses, trials = discoveries[-1:], hypotheses[-1:], trials[-1:]
        alone = inquiry.comparison and len(inquiry.comparison.trials) == 1
        comparisons = comparisons[-1:] if alone else []
    bundle = Bundle(
        kind="flyorch-lab-evidence",
        format=1,
        scope=scope,
        lab=inquiry.lab.id,
        brain=LabBrain.of(inquiry.lab.brain.info),
        question=inquiry.pursued if scope == "experiment" else inquiry.question,
        labels=LABELS,
        discoveries=discoveries,
        hypotheses=hypotheses,
        trials=trials,
        comparisons=comparisons,
        lineage=lineage_of(discoveries, hypotheses, trials, comparisons),
        sha256="",
    )
    return sealed(bundle)


def encode_bundle(bundle: Bundle) -> bytes:
    return rfc8785.dumps(bundle.model_dump(mode="json"))


def read_bundle(fields: dict[str, Any], name: str) -> Bundle:
    bundle = unsealed(Bundle, fields, name, "bundle", FORMAT)
    if problem := next(_inconsistencies(bundle), None):
        raise Corrupt(problem)
    return bundle


def _inconsistencies(bundle: Bundle) -> Iterator[str]:
    if not any(trial.analysis for trial in bundle.trials):
        yield "it holds no analysed trial"
    steps = (bundle.discoveries, bundle.hypotheses, bundle.trials, bundle.comparisons)
    names = [step.id for kind in steps for step in kind]
    if len(set(names)) < len(names):
        yield "two of its steps have the same id"
    searches = {found.id for found in bundle.discoveries}
    if any(claim.discovery not in searches for claim in bundle.hypotheses):
        yield "a hypothesis rests on a search that the bundle does not hold"
    labels = {finding.id: finding.provenance for findings in FINDINGS.values() for finding in findings}
    listed = [one for found in bundle.discoveries for circuit in found.candidates for one in circuit.findings]
    for finding in listed + [claim.finding for claim in bundle.hypotheses]:
        if labels.get(finding.id) != finding.provenance:
            yield f"the lab has no {finding.provenance} finding {finding.id}"
    for trial in bundle.trials:
        protocol, planned = trial.protocol, len(schedule(trial.protocol))
        if canonical_sha256(protocol) != trial.protocol_sha256:
            yield f"{trial.id}'s protocol does not match its hash"
        if trial.runs and not (trial.approval and trial.approval.protocol_sha256 == trial.protocol_sha256):
            yield f"{trial.id} was run without an approval of its protocol"
        if (protocol.lab, protocol.brain) != (bundle.lab, bundle.brain):
            yield f"{trial.id} is from another lab or brain"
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


def divergences(
    bundle: Bundle, brain: "flyneural.Brain", on_progress: Callable[[int, int], None]
) -> Iterator[str]:
    wiring, simulation = Wiring(brain), flyneural.Simulation(brain)
    surveys = {name: survey(circuit, wiring) for name, circuit in CIRCUITS.items()}
    for found in bundle.discoveries:
        if any(candidate.paths != surveys[candidate.circuit].paths for candidate in found.candidates):
            yield f"{found.id} has paths that this brain does not give"
    done, total = 0, sum(len(trial.runs) for trial in bundle.trials)
    for trial in bundle.trials:
        if not _follows_from_design(trial, wiring):
            yield f"{trial.id}'s cells, seeds or rule do not follow from its design"
        for stored, again in zip(trial.runs, run_trial(simulation, trial.protocol), strict=False):
            if differing := [name for name, value in stored if value != getattr(again, name)]:
                yield f"{trial.id}, {again.arm} arm, seed {again.seed}: another {', '.join(differing)}"
            on_progress(done := done + 1, total)
        if trial.analysis:
            both = trial.analysis, analyse(trial.protocol, trial.runs)
            if len({canonical_sha256(one.model_dump(exclude=ANALYSIS_PROSE)) for one in both}) > 1:
                yield f"{trial.id}'s analysis does not follow from its runs"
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
    return stored.model_dump(exclude=PROTOCOL_PROSE) == again.model_dump(exclude=PROTOCOL_PROSE)
