"""Checks a study: its journal against its runs, and each run by replaying it. It calls no agent."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from flyneural import Brain
from flyneural.progress import OnProgress, ignore_progress
from flyorch.evidence.findings import Diverged, Findings, Verification, corrupt
from flyorch.evidence.verify import NOT_RESCORED, Replay, brain_to_replay, check_integrity, rescore
from flyorch.journal.chain import DamagedJournal
from flyorch.journal.run import NoRun, RunReader
from flyorch.journal.store import DamagedFile
from flyorch.journal.summary import brain_label
from flyorch.runner.provenance import engine_version
from flyorch.runner.selectors import (
    learned_memory,
    options_of,
    pinned_parts,
    starting_memory,
)
from flyorch.selectors.registry import kind_of
from flyorch.selectors.selector import ignore_bin
from flyorch.studies.journal import LaneEnded, StudyAttempt, StudyReader, attempt_of
from flyorch.studies.learning import policy_of
from flyorch.studies.plan import Lane, Unit
from flyorch.studies.results import RESULTS, StudyResults, results_of
from flyorch.studies.upgrade import hash_of_plan
from flyorch.text import counted

WORDING = {"verdict", "caveat", "limits"}  # it may change from release to release


def verify_study(
    path: Path, data_dirs: Sequence[Path], run_code: bool, on_progress: OnProgress
) -> Verification:
    try:
        check = StudyCheck(StudyReader(path).catch_up(), run_code)
        verification = check.conclude(lambda: check.run(data_dirs, on_progress))
    except (DamagedFile, DamagedJournal) as error:
        return corrupt(str(error))
    # Each run has one attempt, so the run's name says more than the attempt's.
    return verification.model_copy(update={"attempt": check.place if verification.problem else None})


class StudyCheck(Findings):
    def __init__(self, study: StudyReader, run_code: bool) -> None:
        super().__init__(brain_label(study.plan.brain), study.plan.backend.label)
        self._study, self._run_code = study, run_code
        self._decisions = 0
        self.place: str | None = None
        with study.directory.journal.open("rb") as journal:
            stored = json.loads(journal.readline())
        if hash_of_plan(stored["plan"], stored["format"]) != study.planned.plan_sha256:
            raise DamagedJournal(study.directory.journal, 1, "the plan does not match its hash")
        self.checked.append(f"the plan's hash, and the chain of {counted(study.chain.count, 'record')}")

    def run(self, data_dirs: Sequence[Path], on_progress: OnProgress) -> None:
        study = self._study
        if not study.directory.runs.is_dir() and not (study.directory.path / study.planned.design).exists():
            self._published_figures()
            self.gaps.append("the runs, which a published study only names by their hashes")
            return
        if not study.is_complete:
            self.skipped.append("the lanes that have not ended")
        if not self._run_code:
            self.skipped.append(NOT_RESCORED)
        brain = brain_to_replay(study.plan.brain, data_dirs, self)
        for done, (name, ended) in enumerate(study.ended.items(), 1):
            self._lane(study.lanes[name], ended, brain)
            on_progress(done, len(study.ended))
        runs = sum(len(ended.attempts) for ended in study.ended.values())
        self.checked.append(f"{counted(runs, 'run')}, against the plan and the study's journal")
        self.checked.append(
            f"{counted(self._decisions, 'decision')}, made again with the memories they led to"
        )

    def _published_figures(self) -> None:
        path = self._study.directory.path / RESULTS
        if not path.is_file():
            return
        try:
            stated = StudyResults.model_validate_json(path.read_bytes())
        except ValidationError:
            raise DamagedFile(path, "cannot be read") from None
        if stated.journal_sha256 != self._study.chain.head:
            raise DamagedFile(path, "is of another journal, or of a longer one")
        made = results_of(self._study, stated.status)
        # Earlier releases let an interval pass what is possible.
        bounded = [one.bounded(made.share.calls) for one in stated.comparisons]
        stated = stated.model_copy(update={"comparisons": bounded})
        same = _agree(*(one.model_dump(mode="json", exclude=WORDING) for one in (stated, made)))
        _require(same, f"{RESULTS} does not follow from the journal")
        self.checked.append(f"the figures in {RESULTS}, computed again from the journal: {made.verdict}")
        if (stated.verdict, stated.caveat) != (made.verdict, made.caveat):
            self.gaps.append(
                f"the verdict and caveat in {RESULTS}, which are not those that this flyorch writes"
            )

    def _lane(self, lane: Lane, ended: LaneEnded, found_brain: Brain | None) -> None:
        needs_brain, memory = kind_of(lane.arm).needs_brain, None
        brain = found_brain if needs_brain else None
        replayable = brain is not None or not needs_brain
        for (unit, seed), recorded in zip(lane.units(), ended.attempts, strict=True):
            run = self._intact_run(unit, seed, recorded)
            _require(not replayable or starting_memory(run) == memory, "it starts from another memory")
            replay = Replay(run.directory.path, brain)
            replay.run(run.chain.count, ignore_progress)
            self._decisions += replay.decisions
            if self._run_code:
                rescore(run, self.gaps)
            if replayable and unit.phase == "training":
                memory = learned_memory(run, lane.arm, brain, replay.last_checkpoint(lane.arm))
        if replayable:
            self.place = lane.name
            allowed = self._study.plan.share.calls
            found = policy_of(run, options_of(run, brain), memory, ended.attempts, allowed, ignore_bin)
            _require(dict(found).items() <= dict(ended).items(), "the probe gives other choices")

    def _intact_run(self, unit: Unit, seed: int, recorded: StudyAttempt) -> RunReader:
        self.place, run = unit.name, RunReader(self._study.directory.unit(unit.name))
        with suppress(NoRun):
            check_integrity(run)
        if run.chain.head != recorded.journal_sha256:
            raise DamagedFile(run.directory.journal, "is missing, or is not the journal that the study names")
        _require(attempt_of(unit, run) == recorded, "the study's journal misreports it")
        started, plan = run.state.started, self._study.plan
        made = (started.task.name, started.conditions, started.plan[0].seed, started.setup.wiring_seed)
        brain = plan.brain and plan.brain.model_copy(update={"engine_version": engine_version([unit.arm])})
        _require(
            made == (unit.task, [unit.arm], seed, unit.seed)
            and started.setup.learning == (unit.phase == "training")
            and started.brain in (None, brain)
            and pinned_parts(run).hashes.items() <= plan.parts.items()
            and started.backend.label == plan.backend.label
            and recorded.calls <= plan.share.calls,
            "it is not the run that was planned",
        )
        return run


def _agree(stated: object, made: object) -> bool:
    """Compare all but the last digits, which vary with SciPy's version."""
    if isinstance(stated, dict) and isinstance(made, dict):
        return stated.keys() == made.keys() and all(_agree(stated[key], made[key]) for key in made)
    if isinstance(stated, list) and isinstance(made, list):
        return len(stated) == len(made) and all(map(_agree, stated, made))
    if isinstance(stated, float) and isinstance(made, float):
        return math.isclose(stated, made, rel_tol=1e-6, abs_tol=1e-9)
    return stated == made


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise Diverged(None, None, problem)
