"""The evidence bundle: one file of canonical JSON (RFC 8785) that holds all that a second run needs."""

from collections.abc import Sequence
from typing import Literal

import rfc8785
from pydantic import ConfigDict, Field

from flyorch.journal.chain import Frozen
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.protocol import canonical_sha256
from flyorch.lab.circuit.views import Comparison, Discovery, Hypothesis, Provenance, Trial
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
    digest = canonical_sha256(bundle.model_dump(mode="json", exclude={"sha256"}))
    return bundle.model_copy(update={"sha256": digest})


def encode_bundle(bundle: Bundle) -> bytes:
    return rfc8785.dumps(bundle.model_dump(mode="json"))
