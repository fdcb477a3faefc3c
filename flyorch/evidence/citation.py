"""How to cite a run or a study."""

import json
from typing import Protocol

from flyorch.evidence.methods import MODEL_DOI
from flyorch.journal.records import BackendInfo, BrainInfo, Software

MALECNS_DOI = "10.1016/j.cell.2026.08.015"
FLYWIRE_PAPERS = (
    ("Neuronal wiring diagram of an adult brain", "Dorkenwald et al.", "10.1038/s41586-024-07558-y"),
    (
        "Whole-brain annotation and multi-connectome cell typing of Drosophila",
        "Schlegel et al.",
        "10.1038/s41586-024-07686-5",
    ),
)


class Citable(Protocol):
    @property
    def software(self) -> Software: ...
    @property
    def brain(self) -> BrainInfo | None: ...
    @property
    def backend(self) -> BackendInfo: ...
    @property
    def started(self) -> str: ...
    @property
    def journal_sha256(self) -> str: ...
    def model_dump_json(self, *, indent: int) -> str: ...


def citation(work: Citable, title: str) -> str:
    """Write it in the Citation File Format. Each value is JSON, which YAML reads as it is."""
    software = {"type": "software", "title": "flyorch", "authors": [{"name": "The flyorch authors"}]}
    references: list[dict[str, object]] = [{**software, "version": work.software.version}]
    if work.brain:
        paper = "A Drosophila computational brain model reveals sensorimotor processing"
        references.append(
            {"type": "article", "title": paper, "authors": [{"name": "Shiu et al."}], "doi": MODEL_DOI}
        )
    if work.brain and work.brain.name.startswith("malecns-v1.0"):
        authors = [{"name": "Berg et al."}]
        references.append({"type": "data", "title": "MaleCNS v1.0", "authors": authors, "doi": MALECNS_DOI})
    if work.brain and work.brain.name.startswith("flywire"):
        for title_of_paper, author, doi in FLYWIRE_PAPERS:
            references.append(
                {"type": "article", "title": title_of_paper, "authors": [{"name": author}], "doi": doi}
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
