"""How to cite a run or a study."""

import json

from flyorch.evidence.facts import Published
from flyorch.evidence.methods import MODEL_DOI

MODEL = (
    "article",
    "A Drosophila computational brain model reveals sensorimotor processing",
    "Shiu",
    MODEL_DOI,
)
CONNECTOMES = {
    "malecns-v1.0": [("data", "MaleCNS v1.0", "Berg", "10.1016/j.cell.2026.08.015")],
    "flywire": [
        ("article", "Neuronal wiring diagram of an adult brain", "Dorkenwald", "10.1038/s41586-024-07558-y"),
        (
            "article",
            "Whole-brain annotation and multi-connectome cell typing of Drosophila",
            "Schlegel",
            "10.1038/s41586-024-07686-5",
        ),
    ],
}


def citation(work: Published, title: str) -> str:
    """Write it in the Citation File Format. Each value is JSON, which YAML reads as it is."""
    software = {"type": "software", "title": "flyorch", "authors": [{"name": "The flyorch authors"}]}
    references: list[dict[str, object]] = [{**software, "version": work.software.version}]
    if work.brain:
        wiring = (
            paper
            for name, papers in CONNECTOMES.items()
            if work.brain.name.startswith(name)
            for paper in papers
        )
        for kind, name, author, doi in (MODEL, *wiring):
            references.append(
                {"type": kind, "title": name, "authors": [{"name": f"{author} et al."}], "doi": doi}
            )
    brain = work.brain.label if work.brain else "none"
    fields = {
        "cff-version": "1.2.0",
        "message": "Cite this and its references. Its publisher should fill in the authors.",
        "type": "dataset",
        "title": title,
        "abstract": f"Brain: {brain}. Agent: {work.backend.label}.",
        "authors": [{"name": "anonymous"}],
        "date-released": work.started[:10],
        "identifiers": [{"type": "other", "value": work.journal_sha256, "description": "The journal's hash"}],
    }
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
    return "\n".join([*lines, "references:", *(f"  - {json.dumps(one)}" for one in references)]) + "\n"
