"""The inquiry in the few characters that a tool's result may have."""

from flyorch.lab.circuit.analysis import claim_of, decision_rule
from flyorch.lab.circuit.views import (
    Candidate,
    ComparedTrial,
    Contrast,
    Finding,
    Hypothesis,
    MetricSummary,
    ScreenEffect,
    Suggestion,
    TracedPath,
    Trial,
    TrialRun,
)
from flyorch.lab.results import rounded, untrusted
from flyorch.lab.views import JsonObject
from flyorch.text import clip, some_of

UNCITED = "no citation"


def path_row(path: TracedPath) -> str:
    signs = {"excitatory": "", "inhibitory": " inhibitory", "modulatory": " modulatory"}
    return path.steps[0].source + "".join(
        f" -({step.synapses}{signs[step.sign]})-> {step.target}" for step in path.steps
    )


def finding_row(finding: Finding) -> JsonObject:
    row: JsonObject = {"finding": finding.id}
    if finding.perturbation:
        row |= {
            "target": finding.targets[0],
            "perturbation": finding.perturbation,
            "predicts": finding.predicts,
        }
    return row


def cited_row(finding: Finding) -> JsonObject:
    return finding_row(finding) | finding.model_dump(include={"text", "source", "doi", "provenance"})


def suggestion_row(suggestion: Suggestion) -> JsonObject:
    return suggestion.model_dump(exclude_none=True) | {"why": clip(suggestion.why, 200)}


def effect_row(effect: ScreenEffect) -> JsonObject:
    return {
        "name": clip(effect.name, 60),
        "cells": effect.count,
        "change_hz": rounded(effect.change_hz, 3),
        "interval_95": [rounded(effect.low, 3), rounded(effect.high, 3)],
        "hit": effect.hit,
    }


def ranking_row(candidate: Candidate) -> str:
    row = f"{candidate.circuit} {candidate.score:g}"
    return f"{row} rejected" if candidate.rejected else row


def candidate_row(candidate: Candidate) -> JsonObject:
    row = candidate.model_dump(include={"circuit", "score", "rejected", "reason", "gaps"})
    return row | {"cells": {kind.name: f"{kind.cells} {kind.role}" for kind in candidate.types}}


def hypothesis_rows(hypothesis: Hypothesis, note: str | None) -> list[JsonObject]:
    apart = {
        "claim",
        "note",
        "falsification",
        "limitations",
        "discovery",
        "question",
        "departure",
        "cautions",
    }
    facts = hypothesis.model_dump(exclude=apart) | {
        "finding": hypothesis.finding.id if hypothesis.finding else UNCITED
    }
    return [
        {name: clip(value, 250) if isinstance(value, str) else value for name, value in facts.items()},
        {"claim": untrusted(claim_of(hypothesis)), "note": untrusted(note or "")},
        {"falsification": untrusted(hypothesis.falsification)},
        {"rule": decision_rule(hypothesis)},
        *({"limitation": untrusted(text)} for text in hypothesis.limitations),
    ]


def protocol_rows(trial: Trial) -> list[JsonObject]:
    protocol, sham = trial.protocol, trial.protocol.sham
    return [
        {"design": protocol.design.model_dump()},
        {"arms": {arm.name: clip(arm.description, 150) for arm in protocol.arms}},
        *({"caution": text} for text in protocol.cautions),
        {"sham_types": some_of(sham.types), **sham.model_dump(exclude={"types", "ids"})},
        {"rule": protocol.rule},
        {"seeds": protocol.seeds},
    ]


def run_row(run: TrialRun) -> JsonObject:
    seen = (
        {"scene": run.scene, "choice": run.choice}
        if run.choice
        else {"order": clip(">".join(run.order), 200)}
    )
    values = {str(name): rounded(value) for name, value in run.values.items()}
    return {"arm": run.arm, "seed": run.seed, "response": run.response, **values, **seen}


def metric_row(metric: MetricSummary) -> JsonObject:
    arms = {
        str(arm.arm): {"mean": rounded(arm.mean), "sd": rounded(arm.deviation), "n": arm.n}
        for arm in metric.arms
    }
    return {"metric": metric.id, **metric.model_dump(include={"formula", "unit", "window_ms"}), **arms}


def contrast_row(contrast: Contrast) -> JsonObject:
    return {
        "difference": rounded(contrast.difference),
        "interval_95": [rounded(contrast.low), rounded(contrast.high)],
        "pairs": contrast.pairs,
    }


def compared_row(row: ComparedTrial) -> JsonObject:
    return row.model_dump(include={"trial", "label", "metric", "readout", "outcome"}) | contrast_row(
        row.contrast
    )
