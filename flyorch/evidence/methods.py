"""What a report says about how its run was made, what it cannot show, and how to cite it."""

import json
from collections.abc import Iterator

from flyorch.evidence.pilot import Pilot
from flyorch.text import counted

CONDITIONS = {
    "adaptive": "adaptive (the memory rule on, and memory kept between attempts)",
    "frozen": "frozen (no weight changes)",
    "random": "random (a seeded uniform draw, with no brain)",
}
MODEL_DOI, MALECNS_DOI = "10.1038/s41586-024-07763-9", "10.1016/j.cell.2026.08.015"


def methods(pilot: Pilot) -> str:
    software, task, backend = pilot.software, pilot.task, pilot.backend
    revision = f" (revision {software.revision})" if software.revision else ""
    conditions = "; ".join(CONDITIONS.get(condition.name, condition.name) for condition in pilot.conditions)
    permissions = "; ".join(f"{name.label}: {allowed}" for name, allowed in backend.permissions.items())
    seeds = ", ".join(str(attempt.seed) for attempt in pilot.attempts if attempt.condition == "random")
    sentences = [
        f"flyorch {software.version}{revision} ran {counted(len(pilot.attempts), 'attempt')} at the "
        f"{'built-in ' if task.built_in else ''}task {task.name}, starting on {pilot.started[:10]}.",
        "In each turn a selector chose one of three fixed instructions: Investigate, Fix or Test.",
        f"The conditions were {conditions}." + (f" The random seeds were {seeds}." if seeds else ""),
        *_brain_methods(pilot),
        f"The agent was {backend.label}, with these permissions. {permissions}.",
        "Each attempt had a fresh workspace and session, and only edits made under Fix were kept.",
        "Tests outside the workspace scored each turn, and an attempt succeeded when all passed.",
        f"The limits were {'; '.join(map(str, pilot.limits))}.",
    ]
    return " ".join(sentences)


def _brain_methods(pilot: Pilot) -> Iterator[str]:
    if brain := pilot.brain:
        yield (
            f"The brain was the {brain.label} ({brain.neurons:,} neurons, SHA-256 {brain.sha256}), simulated "
            f"as leaky integrate-and-fire neurons after Shiu et al. 2024 (doi:{MODEL_DOI}) "
            f"in steps of 0.1 ms, by version {brain.engine_version} of the engine."
        )
        yield (
            "It saw the task's state as a 320x180 frame for 500 ms. A right readout rate at least 2 Hz above "
            "the left chose Fix, and one at least 2 Hz below chose Test; otherwise, or with a silent gate, "
            "Investigate. After each valid score it ran 200 ms more, with a reward or punishment current if "
            "the passing count had risen or fallen."
        )


def limits_of(pilot: Pilot) -> Iterator[str]:
    if pilot.brain and pilot.brain.synthetic:
        yield "The brain is synthetic and its wiring was made up, so this run says nothing about flies."
    if pilot.backend.name == "local":
        yield "The agent is a program-repair search, so this run says nothing about language models."
    yield "The agent does the coding. The selector only picks one of three fixed instructions."
    if pilot.brain:
        yield "Spikes are simulated, and activity is not understanding. The memory rule is unvalidated."
    yield "One run on one task is not a controlled study: it cannot show that one condition beats another."
    yield "Passing tests does not show that a patch is right, and the forecasts are a fixed convention."
    yield "The hashes detect change. They are no signature, and do not show who made the run."


def citation(pilot: Pilot) -> str:
    """In the Citation File Format. Each value is JSON, which YAML reads as it is."""
    software = {"type": "software", "title": "flyorch", "authors": [{"name": "The flyorch authors"}]}
    references: list[dict[str, object]] = [{**software, "version": pilot.software.version}]
    if pilot.brain:
        title = "A Drosophila computational brain model reveals sensorimotor processing"
        references.append(
            {"type": "article", "title": title, "authors": [{"name": "Shiu et al."}], "doi": MODEL_DOI}
        )
    if pilot.brain and pilot.brain.name == "malecns-v1.0":
        authors = [{"name": "Berg et al."}]
        references.append({"type": "data", "title": "MaleCNS v1.0", "authors": authors, "doi": MALECNS_DOI})
    brain = pilot.brain.label if pilot.brain else "none"
    fields = {
        "cff-version": "1.2.0",
        "message": "Cite this run and its references. Its publisher should fill in the authors.",
        "type": "dataset",
        "title": f"flyorch run: {pilot.task.name}",
        "abstract": f"Brain: {brain}. Agent: {pilot.backend.label}.",
        "authors": [{"name": "anonymous"}],
        "date-released": pilot.started[:10],
        "identifiers": [
            {"type": "other", "value": pilot.journal_sha256, "description": "The journal's hash"}
        ],
    }
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
    return "\n".join([*lines, "references:", *(f"  - {json.dumps(one)}" for one in references)]) + "\n"
