"""Checks a run from its journal up: its files, then its decisions, then its scores. It calls no agent."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from typing import Literal

import numpy as np

from flyneural import Brain, decode_bins
from flyneural.progress import OnProgress
from flyorch.errors import FlyorchError
from flyorch.evidence.archive import BadArchive, opened
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.journal import records
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.log import has_writer
from flyorch.journal.records import BrainInfo, Ground, Score, files_named_by
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt
from flyorch.journal.store import CHECKPOINTS, DamagedFile
from flyorch.journal.summary import brain_label
from flyorch.process.sandbox import sandbox_problem
from flyorch.process.scratch import Scratch
from flyorch.runner.answers import read_given
from flyorch.runner.open_run import open_task, take_snapshot
from flyorch.runner.provenance import brain_info, find_brain, why_no_brain
from flyorch.runner.selectors import (
    observation_of,
    pinned_parts,
    present_state,
    reward_for,
    selector_of,
    shown_in,
)
from flyorch.runner.settings import Settings, new_settings, stored_settings
from flyorch.runner.upgrade import read_settings
from flyorch.selectors.memory import SUFFIX
from flyorch.selectors.reflex import in_work
from flyorch.selectors.registry import kind_of, needs_brain
from flyorch.selectors.seeing.frame import decode_png, sight_of
from flyorch.selectors.selector import Activity, Observation, Selector, ignore_bin, seal
from flyorch.tasks import discount
from flyorch.tasks.git import BadPatch, changes_in
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import RULES
from flyorch.text import counted

NOT_RESCORED = "the scores, because that runs the task's code: add --rescore if you trust it"


def verify_run(
    path: Path, data_dirs: Sequence[Path], run_code: bool, on_progress: OnProgress
) -> Verification:
    """Use the first of `data_dirs` that holds the run's brain. `run_code` lets scoring execute a patch."""
    try:
        with opened(path) as folder:
            run = RunReader(folder)
            files = check_integrity(run)
            findings = Findings(brain_label(run.state.started.brain), run.state.backend.label)
            return findings.conclude(lambda: _check(run, files, findings, data_dirs, run_code, on_progress))
    except (BadArchive, DamagedFile, DamagedJournal) as error:
        return corrupt(str(error))


def _check(
    run: RunReader,
    files: Counter[str],
    findings: Findings,
    data_dirs: Sequence[Path],
    run_code: bool,
    on_progress: OnProgress,
) -> None:
    started, checked, skipped = run.state.started, findings.checked, findings.skipped
    checked += [f"the chain of {counted(run.chain.count, 'record')}", counted(files["whole"], "stored file")]
    if files["redacted"] or files["withheld"]:
        skipped.append(
            f"private files: {files['withheld']} withheld and {files['redacted']} redacted by the archive"
        )
    if not run.state.ended:
        skipped.append("whatever comes after the last record: the run had not ended")
    if run.chain.unfinished:
        skipped.append("an unfinished last line, which a crash or a live run leaves")

    # This also refuses a selector that this flyorch lacks.
    is_neural = needs_brain(run.state.spent_by_condition)
    brain = brain_to_replay(started.brain, data_dirs, findings)
    if brain and (reflexes := pinned_parts(run).reflexes):
        if brain.reflexes and reflexes in (brain.reflexes, in_work(brain.reflexes)):
            checked.append("that its reflexes are those calibrated on this brain")
        else:
            skipped.append("the calibration: this brain has other reflexes, so the run's own were used")
    if started.brain is None and is_neural:
        raise Diverged(None, None, "the journal names no brain, although its selectors need one")
    if brain and started.brain != brain_info(brain, started.conditions):
        raise Diverged(None, None, f"the journal mislabels its brain, which is the {brain.info.label}")

    replay = Replay(run.directory.path, brain)
    replay.run(run.chain.count, on_progress)
    checked.append("every observed state, seal and reward")
    checked.append(
        f"{counted(replay.decisions, 'decision')} and {counted(replay.windows, 'window')}, made again"
    )
    if run_code or (started.task.built_in and started.task.name == discount.NAME):
        checked.append(f"{counted(rescore(run, findings.gaps), 'score')}, from the stored patches")
    else:
        skipped.append(NOT_RESCORED)


def brain_to_replay(wanted: BrainInfo | None, data_dirs: Sequence[Path], findings: Findings) -> Brain | None:
    brain = find_brain(wanted, data_dirs) if wanted else None
    if wanted and not brain:
        findings.gaps.append(f"the brain's spikes and choices: {why_no_brain(wanted)}")
    return brain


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
        patch = best.offer.patch if best and best.offer and attempt.status != "running" else None
        if patch and path.exists() and path.read_bytes() != run.store.read(patch):
            raise DamagedFile(path, "is not the patch that the journal names")
    return counts


def _check_end(run: RunReader) -> None:
    """Look for signs that the journal has been cut short, which its chain alone cannot show."""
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


class Replay:
    """This makes every decision and feedback window again, from the recorded states, in fresh selectors.

    Without a brain, a neural selector's records are only checked against each other.
    """

    def __init__(self, path: Path, brain: Brain | None) -> None:
        self._run, self._brain = RunReader(path), brain
        self._selector: Selector | None = None
        self._saved: dict[str, tuple[str, bytes]] = {}
        """This has the attempt of each selector's last commit, and its checkpoint then."""
        self.decisions = self.windows = 0

    def run(self, record_count: int, on_progress: OnProgress) -> None:
        """Stop where the integrity check did, as a live run may have gone on since."""
        for record in self._run.records():
            attempt = self._run.state.open_attempt
            if record.seq >= record_count:
                return
            on_progress(record.seq + 1, record_count)
            if attempt is None:
                continue
            match record:
                case records.Observed():
                    self._observe(attempt, record)
                case records.Decided():
                    self._decide(attempt, record)
                case records.FedBack():
                    self._feed_back(attempt, record)
                case records.Committed() if self._selector:
                    if record.checkpoint.endswith(SUFFIX):  # only its memory was kept
                        self._selector.begin_attempt(0)
                    self._saved[attempt.plan.condition] = (attempt.name, self._selector.save())

    def last_checkpoint(self, condition: str) -> bytes | None:
        """Return the checkpoint as the replay made it, not as the run stored it."""
        return self._saved[condition][1] if condition in self._saved else None

    def _observe(self, attempt: Attempt, record: records.Observed) -> None:
        now = present_state(self._run.state, attempt)
        counts = ("passed", "total", "last_instruction", "calls_left", "calls_allowed", "wants")
        _require(_alike(record, now, counts), record, "the counts observed")
        self._check_frame(record, now)
        if len(attempt.turns) > 1 and attempt.turns[-2].committed:
            return
        condition, self._selector = attempt.plan.condition, None
        if self._brain or not kind_of(condition).needs_brain:
            self._selector = selector_of(self._run, condition, self._brain)
            saved_in, checkpoint = self._saved.get(condition, ("", b""))
            if checkpoint:
                self._selector.restore(checkpoint)
            if saved_in != attempt.name:
                self._selector.begin_attempt(attempt.plan.seed)

    def _check_frame(self, record: records.Observed | records.FedBack, state: Observation) -> None:
        if record.frame:
            frame = decode_png(self._run.store.read(record.frame))
            _require(np.array_equal(frame, sight_of(state).frame), record, "the frame")

    def _decide(self, attempt: Attempt, record: records.Decided) -> None:
        decision = self._selector.decide(observation_of(attempt), ignore_bin) if self._selector else None
        self._compare(record, "choice", decision.activity if decision else None)
        if decision:
            made, recorded = decision.instruction, record.instruction
            if made != recorded:
                problem = f"the replay chooses {made.label}, and the journal has {recorded.label}"
                raise Diverged(record.attempt, record.turn, problem, "choice")
            parts = ("reason", "forecast", "readout", "reflexes", "candidates")
            _require(
                _alike(decision, record, parts), record, "the reason, forecast, readout, reflexes or values"
            )
            self.decisions += 1
        spikes = record.window.spike_sha256 if record.window else None
        shown = shown_in(self._run.store, attempt.turns[-1])
        sealed = seal(shown, spikes, record.instruction, record.reflexes)
        _require(record.seal == sealed, record, "the seal")

    def _feed_back(self, attempt: Attempt, record: records.FedBack) -> None:
        _require(record.reward == reward_for(attempt.turns[-1]), record, "the reward")
        observation, selector = present_state(self._run.state, attempt), self._selector
        self._check_frame(record, observation)
        activity = selector.feed_back(observation, record.reward, ignore_bin) if selector else None
        self._compare(record, "feedback", activity)

    def _compare(
        self,
        record: records.Decided | records.FedBack,
        kind: Literal["choice", "feedback"],
        replayed: Activity | None,
    ) -> None:
        window, made = record.window, replayed.bins if replayed else b""
        bins = [one.encode() for one in decode_bins(self._run.store.read(window.spikes))] if window else []
        if self._selector and b"".join(bins) != made:
            pairs = zip_longest(bins, (one.encode() for one in decode_bins(made)))
            first = next((number for number, (one, other) in enumerate(pairs) if one != other), None)
            raise Diverged(record.attempt, record.turn, "the replay fires other spikes", kind, first)
        digest = hashlib.sha256(b"".join(bins)).hexdigest()
        _require(not window or window.spike_sha256 == digest, record, f"the {kind} window's hash")
        if window and replayed:
            same = _alike(replayed, window, records.Window.model_fields.keys() - {"spikes"})
            _require(same, record, f"the memory or the totals after the {kind} window")
            self.windows += 1


def _alike(one: object, other: object, names: Iterable[str]) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in names)


def _require(holds: bool, record: records.TurnRecord, what: str) -> None:
    if not holds:
        raise Diverged(record.attempt, record.turn, f"the replay disagrees with the journal on {what}")


def rescore(run: RunReader, gaps: list[str]) -> int:
    """Score the stored patches again, count those that agree, and add the rest to `gaps`.

    A built-in task comes from this flyorch, so that a stranger's archive cannot redefine it.
    """
    started, store, agreed = run.state.started, run.store, 0
    if started.task.built_in:
        settings = new_settings({"built_in": started.task.name, "sandbox": not sandbox_problem()})
        snapshot, exact = take_snapshot(settings), True
    elif store.is_withheld(started.settings) or store.is_withheld(started.snapshot):
        gaps.append("the scores: this archive withholds the task's source")
        return 0
    else:
        settings, snapshot = stored_settings(run), Snapshot(store.open(started.snapshot))
        is_todays = read_settings(store, started.settings, Settings).rules == RULES
        exact = is_todays and not store.is_redacted(started.snapshot)

    with closing(snapshot), Scratch() as scratch:
        task = open_task(settings, snapshot, Path(scratch))
        try:
            baseline = task.baseline()
            scored: dict[str | None, Results | None] = {None: baseline}
            for attempt, turn, patch, recorded, ground in _scores(run):
                if patch and patch not in scored and not store.is_withheld(patch):
                    try:
                        task.take_as_given(*read_given(store, snapshot, ground))
                        start = store.read_model(ground.baseline.results, Results) if ground else baseline
                        scored[patch], _ = task.judge(changes_in(store.read(patch), snapshot), start, {})
                    except BadPatch:
                        scored[patch] = None
                again = scored.get(patch)
                if again and (again.passed, again.total) == (recorded.passed, recorded.total):
                    agreed += 1
                elif exact and not (patch and (store.is_withheld(patch) or store.is_redacted(patch))):
                    found = f"scores {again.passed}/{again.total}" if again else "does not apply"
                    problem = f"{found}, and the journal has {recorded.passed}/{recorded.total}"
                    raise Diverged(attempt, turn, f"the {'patch' if attempt else 'baseline'} {problem}")
                else:
                    place = f"{attempt}, turn {turn}" if attempt else "the baseline"
                    gaps.append(
                        f"the score of {place}: its source is withheld or masked, or older rules scored it"
                    )
        except FlyorchError as error:
            gaps.append(f"the remaining scores: {error}")
    return agreed


def _scores(run: RunReader) -> Iterator[tuple[str | None, int | None, str | None, Score, Ground | None]]:
    yield None, None, None, run.state.baseline, None
    for attempt in run.state.attempts:
        for turn in attempt.turns:
            if turn.offer and turn.evaluated:
                yield attempt.name, turn.number, turn.offer.patch, turn.evaluated.score, turn.ground
