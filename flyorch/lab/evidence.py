"""The one format of evidence, for a bundle, a report and a hand-in: sealing it, and reading it back."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import Field, ValidationError

from flyorch.errors import FlyorchError, NewerFormat
from flyorch.lab.circuit.inquiry import concluded
from flyorch.lab.circuit.views import Trial
from flyorch.lab.lab import Lab
from flyorch.lab.stored import MOST_BYTES, Corrupt, canonical_sha256, decode, text_sha256, unzipped
from flyorch.lab.upgrade import formats
from flyorch.lab.views import LabBrain, View
from flyorch.lab.workbench.views import BenchWork, HandIn

KIND, FORMAT = "flyorch-lab-evidence", 3
NO_PROOF = (
    "This is no proof against a determined student, who can edit the files, work in a second lab, or copy "
    "from an agent's chat. What an agent only reads is not recorded."
)


class Evidence(View):
    """This is the evidence of a flyorch lab. A bundle holds trials, and a report or a hand-in holds work."""

    kind: Literal["flyorch-lab-evidence"] = "flyorch-lab-evidence"
    format: Literal[3] = 3
    lab: str
    brain: LabBrain
    trials: list[Trial] = Field([])
    work: BenchWork | None = None
    files: dict[str, str] = Field({}, description="The hash of the text and of each chart that go with it.")
    sha256: str = Field("", description="The hash of the canonical JSON (RFC 8785) of all the other fields.")


def evidence_of(lab: Lab, **content: Any) -> Evidence:
    evidence = Evidence(lab=lab.id, brain=LabBrain.of(lab.brain.info), **content)
    return evidence.but(sha256=canonical_sha256(evidence.model_dump(mode="json", exclude={"sha256"})))


def read_evidence(files: Mapping[str, bytes], name: str) -> Evidence:
    """Return the evidence in the file of this name, of any release. Its other files are checked if given."""
    fields = decode(files[name], name)
    kind = fields.get("kind") if isinstance(fields, dict) else None
    if kind == "flyorch-lab-assignment":
        raise FlyorchError(f"{name} is an assignment, which holds no trials. Give a student's hand-in.")
    if kind not in (KIND, formats.REPORT):
        raise FlyorchError(f"{name} is not a lab's evidence. Give a bundle, a report or a hand-in.")
    if isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise NewerFormat(name, fields["format"], FORMAT)
    try:
        if fields.pop("sha256", None) != (digest := canonical_sha256(fields)):
            raise Corrupt("it does not match its hash")
        today = fields if fields["format"] == FORMAT else formats.evidence(fields)
        evidence = Evidence.model_validate_json(json.dumps(today), strict=True).but(sha256=digest)
        problem = next(_inconsistencies(evidence, files), None)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise Corrupt(f"its {place} is not as the lab writes it") from None
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError, RuntimeError):
        raise Corrupt("it lacks a part, or has one that the lab does not write") from None
    if problem:
        raise Corrupt(problem)
    return evidence


def _inconsistencies(evidence: Evidence, files: Mapping[str, bytes]) -> Iterator[str]:
    for name, digest in evidence.files.items():
        if name in files and text_sha256(files[name]) != digest:
            yield f"{name} has been edited since it was exported"
    if not (evidence.work or any(trial.complete for trial in evidence.trials)):
        yield "it holds no analysed trial"
    if len({trial.id for trial in evidence.trials}) < len(evidence.trials):
        yield "two of its trials have the same id"
    for trial in evidence.trials:
        protocol, approval = trial.protocol, trial.approval or (trial.refusal and trial.refusal.withdrawn)
        if canonical_sha256(trial.released or protocol) != trial.protocol_sha256 or (
            trial.released and formats.protocol_of(trial.released) != protocol
        ):
            yield f"{trial.id}'s protocol does not match its hash"
        if (trial.runs or trial.hits) and (approval and approval.protocol_sha256) != trial.protocol_sha256:
            yield f"{trial.id} was run without an approval of its protocol"
        if (protocol.lab, protocol.brain) != (evidence.lab, evidence.brain):
            yield f"{trial.id} is from another lab or brain"
        if (again := concluded(trial)).claim != trial.claim:
            yield f"{trial.id} has another claim than its protocol gives"
        if again.analysis != trial.analysis:
            yield f"{trial.id}'s analysis does not follow from its runs"


def read_hand_in(content: bytes) -> HandIn:
    """Read a hand-in from its zip file, or from its JSON file alone."""
    if len(content) > MOST_BYTES:
        raise FlyorchError(f"it has over {MOST_BYTES:,} bytes, too many for a hand-in")
    files = unzipped(content, "it") if content.startswith(b"PK") else {"it": content}
    name = next((name for name in files if name == "it" or name.endswith(".json")), None)
    evidence = read_evidence(files, name) if name else None
    if not (evidence and (work := evidence.work) and work.assignment):
        raise FlyorchError("it is not a hand-in. The student exports one while the assignment is open")
    fingerprint, brain = work.assignment.fingerprint, evidence.brain.label
    return HandIn.of(evidence, fingerprint=fingerprint, summary=work.summary(), brain=brain)
