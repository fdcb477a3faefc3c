"""Checks a run from its journal up. It calls no agent."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from flyneural import Brain
from flyneural.progress import OnProgress
from flyorch.evidence.archive import BadArchive, opened
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.evidence.replay import Replay
from flyorch.evidence.rescoring import rescore
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.log import has_writer
from flyorch.journal.records import files_named_by
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState
from flyorch.journal.store import CHECKPOINTS, DamagedFile
from flyorch.journal.summary import brain_label
from flyorch.runner.provenance import brain_info, find_brain, why_no_brain
from flyorch.runner.selectors import pinned_parts
from flyorch.selectors.registry import needs_brain
from flyorch.tasks import discount
from flyorch.text import counted


def verify_run(
    path: Path, data_dirs: Sequence[Path], run_code: bool, on_progress: OnProgress
) -> Verification:
    """Use the first of `data_dirs` that holds the run's brain. `run_code` lets scoring execute a patch."""
    try:
        with opened(path) as folder:
            run = RunReader(folder)
            findings = _stored_findings(run)
            return findings.conclude(lambda: _compute_again(run, findings, data_dirs, run_code, on_progress))
    except (BadArchive, DamagedFile, DamagedJournal) as error:
        return corrupt(str(error))


def _stored_findings(run: RunReader) -> Findings:
    files = check_integrity(run)
    findings = Findings(brain_label(run.state.started.brain), run.state.backend.label)
    findings.checked.append(f"the chain of {counted(run.chain.count, 'record')}")
    findings.checked.append(counted(files["whole"], "stored file"))
    if files["redacted"] or files["withheld"]:
        findings.skipped.append(
            f"private files: {files['withheld']} withheld and {files['redacted']} redacted by the archive"
        )
    if not run.state.ended:
        findings.skipped.append("whatever comes after the last record: the run had not ended")
    if run.chain.unfinished:
        findings.skipped.append("an unfinished last line, which a crash or a live run leaves")
    return findings


def _compute_again(
    run: RunReader,
    findings: Findings,
    data_dirs: Sequence[Path],
    run_code: bool,
    on_progress: OnProgress,
) -> None:
    started, checked, skipped = run.state.started, findings.checked, findings.skipped
    needs_brain(run.state.spent_by_condition)  # refuses a selector that this flyorch lacks
    brain = find_brain(started.brain, data_dirs) if started.brain else None
    if started.brain and not brain:
        findings.gaps.append(f"the brain's spikes and choices: {why_no_brain(started.brain)}")
    if brain and (reflexes := pinned_parts(run).reflexes):
        if reflexes == brain.reflexes:
            checked.append("that its reflexes are those calibrated on this brain")
        else:
            skipped.append("the calibration: this brain has other reflexes, so the run's own were used")
    _require_true_labels(run.state, brain)

    replay = Replay(run.directory.path, brain)
    replay.run(run.chain.count, on_progress)
    checked.append("every observed state, seal and reward")
    checked.append(
        f"{counted(replay.decisions, 'decision')} and {counted(replay.windows, 'window')}, made again"
    )
    if run_code or (started.task.built_in and started.task.name == discount.NAME):
        scores = rescore(run)
        checked.append(f"{counted(scores.scores, 'score')}, from the stored patches")
        findings.gaps += scores.gaps
    else:
        skipped.append("the scores, because that runs the task's code: add --rescore if you trust it")


def _require_true_labels(state: RunState, brain: Brain | None) -> None:
    named = state.started.brain
    if named is None and needs_brain(state.spent_by_condition):
        raise Diverged(None, None, "the journal names no brain, although its selectors need one")
    if brain and named != brain_info(brain, state.started.conditions):
        raise Diverged(None, None, f"the journal mislabels its brain, which is the {brain.info.label}")


def check_integrity(run: RunReader) -> Counter[str]:
    """Count the files that are `whole`, `redacted` and `withheld`, or raise with what is damaged."""
    names = dict.fromkeys(name for record in run.records() for name in files_named_by(record))
    if not run.exists and (run.store.manifest or run.directory.call_marker(1).exists()):
        raise DamagedJournal(run.directory.journal, 1, "the journal is empty or missing")
    _check_end(run)
    counts = Counter[str]()
    for name in names:
        if run.store.is_withheld(name):
            counts["withheld"] += 1
        elif not _was_cleared(run, name):
            run.store.open(name).close()
            counts["redacted" if run.store.is_redacted(name) else "whole"] += 1
    for attempt in run.state.attempts:
        best, path = attempt.best_turn, run.directory.patch(attempt.name)
        patch = best.answered.patch if best and best.answered and attempt.status != "running" else None
        if patch and path.exists() and path.read_bytes() != run.store.read(patch):
            raise DamagedFile(path, "is not the patch that the journal names")
    return counts


def _check_end(run: RunReader) -> None:
    """A chain cannot show by itself that its end has been cut off."""
    journal, end, unseen = run.directory.journal, run.chain.count + 1, run.state.spent.calls + 1
    manifest = run.store.manifest
    if manifest and (manifest.journal_sha256 != run.chain.head or run.chain.unfinished):
        raise DamagedJournal(journal, end, "the archive says that the journal ends elsewhere")
    if run.directory.call_marker(unseen).exists() and not has_writer(journal):
        raise DamagedJournal(journal, end, f"the journal ends before call {unseen}, which was sent")


def _was_cleared(run: RunReader, name: str) -> bool:
    """Only each selector's last checkpoint outlives its attempt."""
    superseded = name.startswith(CHECKPOINTS) and name not in run.state.confirmed.values()
    return superseded and not (run.directory.path / name).exists()
