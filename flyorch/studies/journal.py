"""A study's journal, whose every field can be published, folded into the lanes that have ended."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter

from flyneural.model import Lesson
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen, LogFormat, Record, require
from flyorch.journal.log import LogReader, LogWriter, has_writer
from flyorch.journal.records import Software
from flyorch.journal.run import RunReader
from flyorch.journal.state import AttemptStatus
from flyorch.journal.store import FileName
from flyorch.runner.group import was_granted_more
from flyorch.runner.ledger import Ledger
from flyorch.runner.upgrade import read_settings
from flyorch.studies.design import Design
from flyorch.studies.directory import NoStudy, StudyDirectory
from flyorch.studies.plan import Lane, Plan, Unit
from flyorch.studies.upgrade import upgrade_record

StudyStatus = Literal["running", "completed", "paused", "interrupted"]


class StudyAttempt(Unit):
    """This says how one unit's run ended."""

    status: AttemptStatus
    disturbed: bool = Field(description="Whether it met a crash, a signal or a failed call, or was extended.")
    calls: int
    instructions: list[Instruction]
    baseline_passed: int
    passed: int
    total: int
    tokens: int | None
    cost: float | None
    working_seconds: float = Field(
        description="This time was spent in the selector, the agent and the tests."
    )
    journal_sha256: str


class ChangedSynapses(Frozen):
    """This counts the connections from Kenyon cells to one compartment's outputs, after training."""

    name: str
    lesson: Lesson
    connections: float
    weakened: float
    strengthened: float
    mean_change: float = Field(description="This is a share of the original weight, over those that changed.")


class StudyPlanned(Record):
    type: Literal["study_planned"] = "study_planned"
    software: Software
    plan: Plan
    plan_sha256: str
    design: FileName


class Policy(Frozen):
    probe_choices: list[Instruction]
    """The selector chose these for the seed's trial states, each from the same start."""
    policy: list[Instruction] | None
    """A learner of situations chose these in the situations that a report shows."""
    synapses: list[ChangedSynapses] | None


class LaneEnded(Policy, Record):
    type: Literal["lane_ended"] = "lane_ended"
    lane: str
    attempts: list[StudyAttempt]
    probe_seconds: float


StudyRecord = StudyPlanned | LaneEnded
STUDY_LOG: LogFormat[StudyRecord] = LogFormat(
    TypeAdapter(Annotated[StudyRecord, Field(discriminator="type")]), 2, upgrade_record
)


def attempt_of(unit: Unit, run: RunReader) -> StudyAttempt:
    attempt = run.state.attempts[0]
    turns, spent = attempt.turns, attempt.spent
    timed = (part for turn in turns for part in (turn.decided, turn.answered, turn.evaluated, turn.fed_back))
    # A failure of the agent is no selector's doing, and a pending attempt's flaky tests passed at the start.
    has_failed = any(answer.outcome == "failed" for answer in run.state.answers)
    return StudyAttempt(
        **dict(unit),
        status=attempt.status,
        disturbed=has_failed or was_granted_more(run.state) or attempt.status in ("abandoned", "pending"),
        calls=spent.calls,
        instructions=[turn.decided.instruction for turn in turns if turn.decided and turn.reserved],
        baseline_passed=attempt.baseline.passed,
        passed=attempt.score.passed,
        total=attempt.score.total,
        tokens=None if spent.calls_of_unknown_tokens else spent.tokens,
        cost=None if spent.calls_of_unknown_cost else spent.cost,
        working_seconds=round(sum(part.seconds for part in timed if part), 4),
        journal_sha256=run.chain.head,
    )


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
            require(not self.exists, "the study is already planned")
            self._planned, self.lanes = record, {lane.name: lane for lane in record.plan.lanes()}
            return
        require(record.lane in self.lanes, "the lane is not in the plan")
        require(record.lane not in self.ended, "the lane has already ended")
        planned = [dict(unit) for unit, _ in self.lanes[record.lane].units()]
        made = [one.model_dump(include=set(Unit.model_fields)) for one in record.attempts]
        require(made == planned, "the attempts are not the planned ones")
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
