"""Checks a run from its journal up. It calls no agent."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from flyneural import ENGINE_VERSION, Brain, BrainError, load_brain
from flyorch.evidence.archive import BadArchive, opened
from flyorch.evidence.findings import Diverged, Verification
from flyorch.evidence.integrity import check_integrity
from flyorch.evidence.replay import Replay
from flyorch.evidence.rescoring import rescore
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.records import BrainInfo
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState
from flyorch.journal.store import DamagedFile
from flyorch.journal.wording import brain_label
from flyorch.runner.opening import brain_info
from flyorch.runner.selecting import pinned_reflexes
from flyorch.selectors.conditions import needs_brain
from flyorch.tasks import discount
from flyorch.text import counted


def verify_run(
    path: Path, data_dirs: Sequence[Path], run_code: bool, on_progress: Callable[[int, int], None]
) -> Verification:
    """Uses the first of `data_dirs` that holds the run's brain. `run_code` lets scoring execute a patch."""
    try:
        with opened(path) as folder:
            run = RunReader(folder)
            return _verify(run, check_integrity(run), data_dirs, run_code, on_progress)
    except (BadArchive, DamagedFile, DamagedJournal) as error:
        return Verification(verdict="CORRUPT", problem=str(error), checked=[], skipped=[])


def _verify(
    run: RunReader,
    files: Counter[str],
    data_dirs: Sequence[Path],
    run_code: bool,
    on_progress: Callable[[int, int], None],
) -> Verification:
    started = run.state.started
    needs_brain(run.state.spent_by_condition)  # refuses a selector that this flyorch lacks
    checked = [f"the chain of {counted(run.chain.count, 'record')}", counted(files["whole"], "stored file")]
    skipped, gaps = [], []
    if files["redacted"] or files["withheld"]:
        skipped.append(
            f"private files: {files['withheld']} withheld and {files['redacted']} redacted by the archive"
        )
    if not run.state.ended:
        skipped.append("whatever comes after the last record: the run had not ended")
    if run.chain.unfinished:
        skipped.append("an unfinished last line, which a crash or a live run leaves")
    brain = find_brain(started.brain, data_dirs) if started.brain else None
    if started.brain and not brain:
        gaps.append(f"the brain's spikes and choices: {why_no_brain(started.brain)}")

    if brain and (reflexes := pinned_reflexes(run)):
        if reflexes == brain.reflexes:
            checked.append("that its reflexes are those calibrated on this brain")
        else:
            skipped.append("the calibration: this brain has other reflexes, so the run's own were used")

    labels = {"brain": brain_label(started), "backend": started.backend.label}
    try:
        _require_true_labels(run.state, brain)
        replay = Replay(run.directory.path, brain)
        replay.run(run.chain.count, on_progress)
        checked.append("every frame, seal and reward")
        checked.append(
            f"{counted(replay.decisions, 'decision')} and {counted(replay.windows, 'window')}, made again"
        )
        if run_code or (started.task.built_in and started.task.name == discount.NAME):
            scores = rescore(run)
            checked.append(f"{counted(scores.scores, 'score')}, from the stored patches")
            gaps += scores.gaps
        else:
            skipped.append("the scores, because that runs the task's code: add --rescore if you trust it")
    except Diverged as found:
        place = {"attempt": found.attempt, "turn": found.turn, "window": found.window, "bin": found.bin}
        facts = {
            "verdict": "DIVERGED",
            "problem": found.problem,
            "checked": checked,
            "skipped": skipped + gaps,
        }
        return Verification.model_validate(facts | place | labels)
    verdict = "PARTIAL" if gaps else "IDENTICAL"
    return Verification.model_validate(
        {"verdict": verdict, "checked": checked, "skipped": skipped + gaps} | labels
    )


def _require_true_labels(state: RunState, brain: Brain | None) -> None:
    named = state.started.brain
    if named is None and needs_brain(state.spent_by_condition):
        raise Diverged(None, None, "the journal names no brain, although its conditions need one")
    if brain and named != brain_info(brain):
        raise Diverged(None, None, f"the journal mislabels its brain, which is the {brain.info.label}")


def find_brain(wanted: BrainInfo, data_dirs: Sequence[Path]) -> Brain | None:
    for data_dir in data_dirs if wanted.engine_version == ENGINE_VERSION else ():
        try:
            if (brain := load_brain(data_dir)).info.sha256 == wanted.sha256:
                return brain
        except BrainError:
            continue
    return None


def why_no_brain(wanted: BrainInfo) -> str:
    if wanted.engine_version != ENGINE_VERSION:
        return f"the run used version {wanted.engine_version} of the engine. Upgrade flyorch"
    command = {"standin": "prepare --standin", "malecns-v1.0": "prepare"}.get(wanted.name)
    cure = f"Run `flyorch {command}`, or give" if command else "Give"
    return f"the brain {wanted.name} ({wanted.sha256[:16]}) is missing or damaged here. {cure} its --data-dir"
