"""Ranks the known circuits for a question, by its words and by what the loaded brain has of each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from flyorch.lab.circuit.catalogue import (
    CIRCUITS,
    COMMAND,
    FINDINGS,
    GATE,
    MOTOR,
    Circuit,
    neurons_of,
    resolve,
)
from flyorch.lab.circuit.cells import MOST_HOPS, Wiring
from flyorch.lab.circuit.metrics import METRICS
from flyorch.lab.circuit.views import Candidate, CellGroup, CellType, Finding, Provenance, Subject, TracedPath

WEAK = 0.25
INPUTS_SHOWN = 3


@dataclass(frozen=True)
class Survey:
    """This is what a brain has of one circuit, whatever the question."""

    groups: list[CellGroup]
    paths: list[TracedPath]
    gaps: list[str]


def wiring_provenance(synthetic: bool) -> Provenance:
    """Nothing can be inferred about a connectome from wiring that was designed."""
    return "derived" if synthetic else "connectome_inferred"


def survey(circuit: Circuit, wiring: Wiring) -> Survey:
    groups = resolve(circuit, wiring.cells)
    present = [group.name for group in groups]
    gaps = [f"no cells of type {name}" for name in circuit.types if name not in present]
    gaps += [
        f"no {group.name} is marked {side}"
        for group in groups
        for side in ("left", "right")
        if side[0].upper() not in group.sides
    ]
    paths = []
    for group in groups:
        if group.role in ("command", "gate"):
            found = wiring.input_paths(group, INPUTS_SHOWN)
            paths += [path for path in found if path not in paths]  # the gate may be the same cells
            gaps += [] if found else [f"nothing feeds {group.name}"]
    goals = [group for group in groups if group.role in MOTOR]
    if goals and (drivers := neurons_of(groups, circuit.driver)):
        for goal, path in zip(goals, wiring.output_paths(drivers, goals), strict=True):
            paths += [path] if path else []
            gaps += [] if path else [f"no excitatory path to {goal.name} within {MOST_HOPS} synapses"]
    return Survey(groups, paths, gaps)


def rank(query: str, surveys: dict[Subject, Survey]) -> list[Candidate]:
    candidates = [_candidate(circuit, surveys[circuit.id], query) for circuit in CIRCUITS.values()]
    best = max((candidate.score for candidate in candidates if not candidate.rejected), default=0)
    candidates = [
        candidate.model_copy(update={"rejected": True, "reason": f"weak match: only {candidate.reason}"})
        if not candidate.rejected and candidate.score < best / 2
        else candidate
        for candidate in candidates
    ]
    return sorted(candidates, key=lambda candidate: (candidate.rejected, -candidate.score))


def _matches(circuit: Circuit, groups: Sequence[CellGroup], query: str) -> dict[str, float]:
    """Return the circuit's stems that begin a word of the query, with their weights, the strongest first."""
    words = re.findall(r"[a-z0-9]+", query.casefold())
    weights = dict.fromkeys(circuit.weak_words.split(), WEAK) | dict.fromkeys(circuit.words.split(), 1)
    hits = {stem: weight for stem, weight in weights.items() if any(word.startswith(stem) for word in words)}
    # A type's name must be the whole word, since LC40 is no LC4.
    for name in map(str.casefold, (*circuit.types, *(group.name for group in groups))):
        if any(fnmatchcase(word, name) or word == f"{name}s" for word in words):
            hits[name.rstrip("*")] = 1
    return dict(sorted(hits.items(), key=lambda hit: -hit[1]))


def circuits_meant(query: str, groups: Mapping[Subject, Sequence[CellGroup]]) -> list[Circuit]:
    """Return the circuits that the words suggest, best first, whether or not the brain has their cells."""
    scores = {name: sum(_matches(one, groups[name], query).values()) for name, one in CIRCUITS.items()}
    meant = [name for name, score in scores.items() if score and 2 * score >= max(scores.values())]
    return [CIRCUITS[name] for name in sorted(meant, key=lambda name: -scores[name])]


def _candidate(circuit: Circuit, found: Survey, query: str) -> Candidate:
    groups, weights = found.groups, _matches(circuit, found.groups, query)
    hits, match = list(weights), sum(weights.values())
    coverage = len(groups) / len(circuit.types) if circuit.types else 1
    reason = (
        f"matches words that start with {', '.join(hits[:4])}" if hits else "no word of the query matches"
    )
    testable = bool(neurons_of(groups, circuit.driver) and neurons_of(groups, *circuit.answers))
    if hits and not testable:
        reason += ", but this brain lacks its cells"
    metrics = [name for name in circuit.metrics if testable and METRICS[name].applies(circuit, groups)]
    return Candidate(
        circuit=circuit.id,
        title=circuit.title,
        score=round(coverage * match / (match + 1), 2),
        rejected=not (hits and testable),
        reason=reason,
        types=[CellType(name=group.name, role=group.role, cells=len(group.neurons)) for group in groups],
        gaps=found.gaps,
        paths=found.paths,
        findings=[_for_brain(finding, groups, metrics) for finding in FINDINGS[circuit.id]],
        metrics=metrics,
    )


def _for_brain(finding: Finding, groups: list[CellGroup], metrics: Sequence[str]) -> Finding:
    names = {str(group.role): group.name for group in groups if group.role in (COMMAND, GATE)}
    targets = [names.get(target, target) for target in finding.targets]
    predicts = {metric: way for metric, way in finding.predicts.items() if metric in metrics}
    return finding.model_copy(update={"targets": targets, "predicts": predicts})
