"""`flyorch verify` for the lab's files: evidence bundles, reports and hand-ins."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from flyneural import ENGINE_VERSION, Brain
from flyneural.model import TRIAL_MODELS, TRIAL_VERSION
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.journal.records import BrainInfo
from flyorch.lab.circuit import bundle
from flyorch.lab.stored import MOST_BYTES, Corrupt, decode
from flyorch.lab.views import LabBrain
from flyorch.lab.workbench import assignment, report_file
from flyorch.lab.workbench.report_file import NO_PROOF
from flyorch.runner.provenance import find_brain, why_no_brain
from flyorch.text import counted, one_line

REPORT_NAME = re.compile(r"(report|hand-in)-.*\.(md|json)")


def verify_lab_file(path: Path, data_dirs: Sequence[Path], on_progress: OnProgress) -> Verification | None:
    """Verify the file, or return None for a zip file or folder with no report, which may be a run's."""
    try:
        if path.is_dir() or path.suffix.lower() == ".zip":
            files = _files_in(path)
            stems = sorted({Path(name).stem for name in files if REPORT_NAME.fullmatch(name)})
            if len(stems) > 1:
                raise FlyorchError(
                    f"{path} holds {len(stems)} reports. Give one of them, such as {stems[0]}.md."
                )
            return _verify_report(files, f"{stems[0]}.json", data_dirs, on_progress) if stems else None
        content = _content(path)
        if path.suffix.lower() == ".md":
            if not re.match(rb"(\xef\xbb\xbf)?# (Workbench report|Hand-in)", content):
                raise FlyorchError(f"{path} is not a report of the lab's workbench. Check the path.")
            return _verify_report(_beside(path), f"{path.stem}.json", data_dirs, on_progress)
        fields = decode(content, str(path))
        kind = fields.get("kind") if isinstance(fields, dict) else None
        if kind == bundle.KIND:
            return _verify_bundle(bundle.read_bundle(fields, str(path)), data_dirs, on_progress)
        if kind == report_file.KIND:
            return _verify_report(_beside(path), path.name, data_dirs, on_progress)
        if kind == assignment.KIND:
            raise FlyorchError(f"{path} is an assignment, which holds no trials. Give a student's hand-in.")
        raise FlyorchError(
            f"{path} is not a lab's bundle. Give a run, a .flyrec archive or an evidence file."
        )
    except Corrupt as error:
        return corrupt(one_line(str(error), 300))


def _content(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES:
        raise FlyorchError(
            f"{path} has over {MOST_BYTES:,} bytes, so it is not a lab's file. Check the path."
        )
    return path.read_bytes()


def _files_in(path: Path) -> dict[str, bytes]:
    if not path.is_dir():
        return report_file.unzipped(_content(path), str(path))
    ours = (file for pattern in ("report-*", "hand-in-*") for file in path.glob(pattern))
    return {file.name: _content(file) for file in ours if file.is_file()}


def _beside(path: Path) -> dict[str, bytes]:
    own = re.compile(re.escape(path.stem) + r"(\.md|\.json|-chart-\d+\.svg)")
    return {
        file.name: _content(file)
        for file in path.parent.iterdir()
        if file == path or own.fullmatch(file.name)
    }


def _replayed(
    findings: Findings,
    named: LabBrain,
    versions: set[tuple[int, int]],
    data_dirs: Sequence[Path],
    divergences: Callable[[Brain], Iterator[str]],
    *checked: str,
) -> Verification:
    """`versions` are those of the engine and of `stimulate` that the file needs."""

    def replay() -> None:
        wanted = BrainInfo.model_construct(**named.model_dump(), engine_version=ENGINE_VERSION)
        if versions - {(ENGINE_VERSION, version) for version in TRIAL_MODELS}:
            findings.gaps.append("the runs: they used another version of the engine. Upgrade flyorch")
        elif (brain := find_brain(wanted, data_dirs)) is None:
            findings.gaps.append(f"the runs: {one_line(why_no_brain(wanted), 300)}")
        elif LabBrain.of(brain.info) != named:
            raise Diverged(None, None, f"the file mislabels its brain, which is the {brain.info.label}")
        elif problem := next(divergences(brain), None):
            raise Diverged(None, None, one_line(problem, 300))
        else:
            findings.checked += checked

    return findings.conclude(replay)


def _verify_bundle(found: bundle.Bundle, data_dirs: Sequence[Path], on_progress: OnProgress) -> Verification:
    findings = Findings(one_line(found.brain.label), "none, in the lab")
    findings.checked += ["the bundle's hash and lineage", "each protocol against its hash and its approval"]
    findings.skipped.append(
        "who approved, what people wrote and what the sources say: a hash is not a signature"
    )
    runs = counted(sum(len(trial.runs) for trial in found.trials), "run")
    screens = f", and {counted(len(found.screens), 'screen')}" if found.screens else ""
    return _replayed(
        findings,
        found.brain,
        {(trial.protocol.engine_version, TRIAL_VERSION) for trial in found.trials}
        | {(ENGINE_VERSION, one.protocol.trial_version or TRIAL_VERSION) for one in found.plans},
        data_dirs,
        lambda brain: bundle.divergences(found, brain, on_progress),
        "the paths, the cells of every arm, and the seeds",
        f"{runs} of {counted(len(found.trials), 'trial')}{screens}, simulated again",
        "every metric, interval and outcome",
    )


def _verify_report(
    files: dict[str, bytes], name: str, data_dirs: Sequence[Path], on_progress: OnProgress
) -> Verification:
    if name not in files:
        why = (
            f"its trials: {one_line(name)} is not with it. "
            "Give the whole zip file, or export the report again"
        )
        return Verification(verdict="PARTIAL", checked=[], skipped=[why])
    report = report_file.read_report(files, name)
    findings = Findings(one_line(report.brain.label), one_line(" ".join(report.summary), 1000))
    findings.checked.append(
        f"the report's hash, and {counted(len(report.files.keys() & files), 'file')} beside it"
    )
    if report.assignment:
        names = one_line(", ".join(report.conduct.names))
        findings.checked.append(
            f"that it is a hand-in for assignment {report.fingerprint}, under the name {names}"
        )
        findings.skipped.append(f"who did the work. {NO_PROOF}")
    if absent := report.files.keys() - files:
        findings.skipped.append(f"{counted(len(absent), 'file')} of its text and charts, not given with it")
    return _replayed(
        findings,
        report.brain,
        {(report.engine_version, report.trial_version)},
        data_dirs,
        lambda brain: report_file.divergences(report, brain, on_progress),
        f"{counted(len(report.conduct.trials), 'trial')}, simulated again",
        f"the points and fits of {counted(len(report.charts), 'chart')}",
    )
