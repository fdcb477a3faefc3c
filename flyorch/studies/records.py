"""The records of a study's journal. Every field can be published."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from flyneural.compartments import Lesson
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen, LogFormat, Record
from flyorch.journal.records import Software
from flyorch.journal.run import RunReader
from flyorch.journal.state import AttemptStatus
from flyorch.journal.store import FileName
from flyorch.runner.group import was_granted_more
from flyorch.studies.plan import Lane, Phase, Plan, Unit
from flyorch.studies.upgrade import upgrade_record


class StudyAttempt(Frozen):
    """This says how one unit's run ended."""

    name: str
    arm: str
    seed: int
    phase: Phase
    position: int
    task: str
    program: str
    status: AttemptStatus
    disturbed: bool = Field(description="It met a crash, a signal or a failed call, or was extended.")
    calls: int
    instructions: list[Instruction]
    baseline_passed: int
    passed: int
    total: int
    tokens: int | None
    cost: float | None
    working_seconds: float = Field(description="In the selector, the agent and the tests, over its turns.")
    journal_sha256: str


class ChangedSynapses(Frozen):
    """This counts the connections from Kenyon cells to one compartment's outputs, after training."""

    name: str
    lesson: Lesson
    connections: float
    weakened: float
    strengthened: float
    mean_change: float = Field(description="As a share of the original weight, over those that changed.")


class StudyPlanned(Record):
    type: Literal["study_planned"] = "study_planned"
    software: Software
    plan: Plan
    plan_sha256: str
    design: FileName


class LaneEnded(Record):
    type: Literal["lane_ended"] = "lane_ended"
    lane: str
    attempts: list[StudyAttempt]
    probe_choices: list[Instruction]
    """The selector chose these for the seed's trial states, each from the same start."""
    probe_seconds: float
    policy: list[Instruction] | None
    """A learner of situations chose these in the situations that a report shows."""
    synapses: list[ChangedSynapses] | None


StudyRecord = StudyPlanned | LaneEnded
STUDY_LOG: LogFormat[StudyRecord] = LogFormat(
    TypeAdapter(Annotated[StudyRecord, Field(discriminator="type")]), 2, upgrade_record
)


def attempt_of(lane: Lane, unit: Unit, run: RunReader) -> StudyAttempt:
    attempt = run.state.attempts[0]
    turns, spent = attempt.turns, attempt.spent
    timed = (part for turn in turns for part in (turn.decided, turn.answered, turn.evaluated, turn.fed_back))
    # A failure of the agent is no selector's doing, and a pending attempt's flaky tests passed at the start.
    has_failed = any(answer.outcome == "failed" for answer in run.state.answers)
    return StudyAttempt(
        name=unit.name,
        arm=lane.arm,
        seed=lane.draw.seed,
        phase=unit.phase,
        position=unit.position,
        task=unit.task.name,
        program=unit.task.program,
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
