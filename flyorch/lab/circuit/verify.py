"""Checks an evidence bundle, and runs its every run again."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import flyneural
from flyorch.errors import FlyorchError, NewerFormat
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.journal.records import BrainInfo
from flyorch.lab.circuit.analysis import analyse
from flyorch.lab.circuit.bundle import FORMAT, KIND, Bundle, lineage_of
from flyorch.lab.circuit.catalogue import CIRCUITS
from flyorch.lab.circuit.comparison import compared
from flyorch.lab.circuit.discovery import survey, wiring_provenance
from flyorch.lab.circuit.findings import FINDINGS
from flyorch.lab.circuit.protocol import canonical_sha256, plan
from flyorch.lab.circuit.runs import run_trial, schedule
from flyorch.lab.circuit.views import Trial
from flyorch.lab.circuit.wiring import Wiring
from flyorch.lab.results import ToolError
from flyorch.lab.views import LabBrain
from flyorch.runner.provenance import find_brain, why_no_brain
from flyorch.text import counted, one_line

MOST_BYTES = 50_000_000
# A later release may word these otherwise.
PROTOCOL_PROSE: dict[str, Any] = {"cautions": True, "arms": {"__all__": {"description"}}}
ANALYSIS_PROSE: dict[str, Any] = {"reason": True, "metrics": {"__all__": {"title", "formula"}}}


class Corrupt(Exception):
    pass


def verify_bundle(
    path: Path, data_dirs: Sequence[Path], on_progress: Callable[[int, int], None]
) -> Verification:
    try:
        bundle = _read(path)
        if problem := next(_inconsistencies(bundle), None):
            raise Corrupt(problem)
    except Corrupt as error:
        return corrupt(one_line(str(error), 300))
    findings = Findings(one_line(bundle.brain.label), "none, in the lab")
    findings.checked += ["the bundle's hash and lineage", "each protocol against its hash and its approval"]
    findings.skipped.append(
        "who approved, what people wrote and what the sources say: a hash is no signature"
    )
    return findings.conclude(lambda: _run_again(bundle, findings, data_dirs, on_progress))


def _run_again(
    bundle: Bundle, findings: Findings, data_dirs: Sequence[Path], on_progress: Callable[[int, int], None]
) -> None:
    versions = {trial.protocol.engine_version for trial in bundle.trials} - {flyneural.ENGINE_VERSION}
    engine_version = max(versions, default=flyneural.ENGINE_VERSION)
    wanted = BrainInfo.model_construct(**bundle.brain.model_dump(), engine_version=engine_version)
    brain = find_brain(wanted, data_dirs)
    if brain is None:
        findings.gaps.append(f"the runs: {one_line(why_no_brain(wanted), 300)}")
        return
    if problem := next(_divergences(bundle, brain, on_progress), None):
        raise Diverged(None, None, one_line(problem, 300))
    runs = counted(sum(len(trial.runs) for trial in bundle.trials), "run")
    findings.checked.append("the paths, the cells of every arm, and the seeds")
    findings.checked.append(f"{runs} of {counted(len(bundle.trials), 'trial')}, simulated again")
    findings.checked.append("every metric, interval and outcome")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two values for one name, the hash would cover the last, and a reader might see the first."""
    if len(fields := dict(pairs)) < len(pairs):
        raise Corrupt("an object in it has the same name twice")
    return fields


def _read(path: Path) -> Bundle:
    if path.stat().st_size > MOST_BYTES:
        raise FlyorchError(f"{path} has over {MOST_BYTES:,} bytes, so it is no lab's bundle. Check the path.")
    content = path.read_bytes()
    try:
        fields = json.loads(content, object_pairs_hook=_unique)
    except (ValueError, RecursionError):
        raise Corrupt(f"{path} is not whole JSON") from None
    if not isinstance(fields, dict) or fields.get("kind") != KIND:
        raise FlyorchError(f"{path} is no lab's bundle. Give a run, a .flyrec archive or an evidence file.")
    if isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise NewerFormat(path, fields["format"], FORMAT)
    try:
        bundle = Bundle.model_validate_json(json.dumps(fields), strict=True)  # whatever its encoding was
        del fields["sha256"]
        if canonical_sha256(fields) != bundle.sha256:
            raise Corrupt("the bundle does not match its hash")
    except ValidationError as error:
        first = error.errors()[0]
        raise Corrupt(f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}") from None
    except ValueError as error:
        raise Corrupt(f"it cannot be canonical JSON: {error}") from None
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


def _divergences(
    bundle: Bundle, brain: "flyneural.Brain", on_progress: Callable[[int, int], None]
) -> Iterator[str]:
    if LabBrain.of(brain.info) != bundle.brain:
        yield f"the bundle mislabels its brain, which is the {brain.info.label}"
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
