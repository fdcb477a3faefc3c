"""The records of a study's journal. Every field can be published."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from flyneural.compartments import Lesson
from flyorch.instructions import Instruction
from flyorch.journal.chain import Frozen, Record
from flyorch.journal.records import Software
from flyorch.journal.run import RunReader
from flyorch.journal.state import AttemptStatus, RunState
from flyorch.journal.store import FileName
from flyorch.studies.plan import Lane, Phase, Plan, Unit


class StudyAttempt(Frozen):
    """How one unit's run ended."""

    name: str
    arm: str
    seed: int
    phase: Phase
    position: int
    task: str
    program: str
    status: AttemptStatus
    disturbed: bool = Field(description="It met a crash, a signal or a failed send, or was extended.")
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
    """Of the connections from Kenyon cells to one compartment's outputs, after training."""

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
    """What the selector chose for each of the seed's probe inputs, from one and the same start."""
    probe_seconds: float
    policy: list[Instruction] | None = None
    """What a learner of situations chose in each of those that a report shows."""
    synapses: list[ChangedSynapses] | None = None


StudyRecord = StudyPlanned | LaneEnded
STUDY_RECORDS: TypeAdapter[StudyRecord] = TypeAdapter(Annotated[StudyRecord, Field(discriminator="type")])


def failed_send(state: RunState) -> bool:
    """The agent's program or its provider failed, which is no selector's doing."""
    return any(turn.answered and turn.answered.outcome == "failed" for turn in state.attempts[0].turns)


def was_granted_more(state: RunState) -> bool:
    return state.budget.limits != state.started.limits or len(state.attempts) > 1


def attempt_of(lane: Lane, unit: Unit, run: RunReader) -> StudyAttempt:
    attempt = run.state.attempts[0]
    turns, spent = attempt.turns, attempt.spent
    timed = (part for turn in turns for part in (turn.decided, turn.answered, turn.evaluated, turn.fed_back))
    return StudyAttempt(
        name=unit.name,
        arm=lane.arm,
        seed=lane.draw.seed,
        phase=unit.phase,
        position=unit.position,
        task=unit.task.name,
        program=unit.task.program,
        status=attempt.status,
        # Pending means that a flaky suite passed before the first call.
        disturbed=failed_send(run.state)
        or was_granted_more(run.state)
        or attempt.status in ("abandoned", "pending"),
        calls=spent.calls,
        instructions=[turn.decided.instruction for turn in turns if turn.decided and turn.reserved],
        baseline_passed=attempt.baseline.passed,
        passed=attempt.score.passed,
        total=attempt.score.total,
        tokens=None if spent.sends_of_unknown_tokens else spent.tokens,
        cost=None if spent.sends_of_unknown_cost else spent.cost,
        working_seconds=round(sum(part.seconds for part in timed if part), 4),
        journal_sha256=run.chain.head,
    )
