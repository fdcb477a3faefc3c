"""A study's journal, folded into the lanes that have ended."""

from pathlib import Path
from typing import Literal, Self

from flyorch.journal.chain import ImpossibleRecord
from flyorch.journal.log import LogReader, LogWriter, has_writer
from flyorch.runner.ledger import Ledger
from flyorch.runner.upgrade import read_settings
from flyorch.studies.design import Design
from flyorch.studies.directory import NoStudy, StudyDirectory
from flyorch.studies.plan import Lane, Plan
from flyorch.studies.records import STUDY_LOG, LaneEnded, StudyPlanned, StudyRecord

StudyStatus = Literal["running", "completed", "paused", "interrupted"]


class StudyReader:
    """A reader follows a study, and never changes it."""

    def __init__(self, path: Path) -> None:
        self.directory = StudyDirectory(path)
        self.chain = LogReader(self.directory.journal, STUDY_LOG, self._fold)
        self.lanes: dict[str, Lane] = {}
        self.ended: dict[str, LaneEnded] = {}
        self._planned: StudyPlanned | None = None

    @property
    def exists(self) -> bool:
        return self._planned is not None

    @property
    def planned(self) -> StudyPlanned:
        if self._planned is None:
            raise NoStudy(self.directory.path)
        return self._planned

    @property
    def plan(self) -> Plan:
        return self.planned.plan

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.directory.ledger, self.plan.share, self.plan.limits)

    @property
    def is_complete(self) -> bool:
        return len(self.ended) == len(self.lanes)

    def read_design(self) -> Design:
        return read_settings(self.directory.store, self.planned.design, Design)

    def catch_up(self, plan_only: bool = False) -> Self:
        self.chain.catch_up(most=1 if plan_only else None)
        return self

    def status(self) -> StudyStatus:
        """Catch up after looking for a writer, so that a study that has just ended is not called dead."""
        alive = has_writer(self.directory.journal)
        if self.catch_up().planned and self.is_complete:
            return "completed"
        return "running" if alive else "interrupted"

    def _fold(self, record: StudyRecord) -> None:
        if isinstance(record, StudyPlanned):
            _require(not self.exists, "the study is already planned")
            self._planned, self.lanes = record, {lane.name: lane for lane in record.plan.lanes()}
            return
        _require(record.lane in self.lanes, "the lane is not in the plan")
        _require(record.lane not in self.ended, "the lane has already ended")
        lane = self.lanes[record.lane]
        planned = [(u.name, lane.arm, lane.draw.seed, u.phase, u.position, u.task.name) for u in lane.units()]
        made = [(a.name, a.arm, a.seed, a.phase, a.position, a.task) for a in record.attempts]
        _require(made == planned, "the attempts are not the planned ones")
        self.ended[record.lane] = record


class StudyWriter(StudyReader):
    """A writer holds the study's lock. It keeps no torn line, as the runs' own journals say it all."""

    chain: LogWriter[StudyRecord]

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.data_dir: Path | None = None
        self.chain = LogWriter(self.directory.journal, STUDY_LOG, self._fold, self._forget)

    def append(self, record: StudyRecord) -> None:
        self.chain.append(record)

    def close(self) -> None:
        self.chain.close()

    def _forget(self) -> None:
        self._planned, self.lanes, self.ended = None, {}, {}


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise ImpossibleRecord(problem)
