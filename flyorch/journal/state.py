"""What a journal says about its run. Only the fold changes it."""

from dataclasses import dataclass, field
from typing import Literal

from flyorch.instructions import Instruction
from flyorch.journal.budget import Budget, Prices, Spending
from flyorch.journal.records import (
    Answered,
    AttemptEnding,
    AttemptPlan,
    BackendInfo,
    Committed,
    Decided,
    Evaluated,
    FedBack,
    Observed,
    Reconciled,
    Reserved,
    RunEnding,
    RunStarted,
    RunStopped,
    Score,
    Waiting,
)

AttemptStatus = Literal["pending", "running", AttemptEnding]
RunStatus = Literal["running", RunEnding]


@dataclass(slots=True)
class Turn:
    observed: Observed
    before: Score
    start: Answered | None
    """The answer whose files it began with, if they are not the snapshot's."""
    scorable: bool = False
    decided: Decided | None = None
    reserved: Reserved | None = None
    answered: Answered | None = None
    reconciled: Reconciled | None = None
    evaluated: Evaluated | None = None
    fed_back: FedBack | None = None
    committed: Committed | None = None

    @property
    def number(self) -> int:
        return self.observed.turn

    @property
    def in_flight(self) -> bool:
        return self.reserved is not None and self.answered is None and self.reconciled is None

    @property
    def has_edited(self) -> bool:
        began_with = self.start.changes if self.start else None
        return self.answered is not None and self.answered.changes != began_with

    @property
    def closed(self) -> bool:
        if self.committed or self.reconciled:
            return True
        return self.answered is not None and not self.scorable

    @property
    def passed(self) -> int:
        return self.evaluated.score.passed if self.evaluated else -1


@dataclass(slots=True)
class Attempt:
    plan: AttemptPlan
    calls_allowed: int
    baseline: Score
    is_work: bool
    origin: Turn | None = None
    """The turn of an earlier attempt whose files this one starts from."""
    status: AttemptStatus = "pending"
    turns: list[Turn] = field(default_factory=list)
    spent: Spending = field(default_factory=Spending)
    files: Answered | None = field(init=False)
    """The answer whose `changes` are the files as they stand."""
    score: Score = field(init=False)
    scored_changes: str | None = field(init=False)
    """The files that `score` is the score of."""

    def __post_init__(self) -> None:
        self.stand_at(self.origin)

    def stand_at(self, turn: Turn | None) -> None:
        """Takes a scored turn's files, or else the snapshot's."""
        self.files = turn.answered if turn else None
        self.score = turn.evaluated.score if turn and turn.evaluated else self.baseline
        self.scored_changes = self.files.changes if self.files else None

    def go_back_to_best(self) -> None:
        best = self.best_turn
        self.stand_at(best if best and best.passed >= self.baseline.passed else self.origin)

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def open_turn(self) -> Turn | None:
        return self.turns[-1] if self.turns and not self.turns[-1].closed else None

    @property
    def solved(self) -> bool:
        return self.score.passed == self.score.total

    @property
    def last_answer(self) -> Answered | None:
        turns = [self.origin, *self.turns] if self.origin else self.turns
        return next((turn.answered for turn in reversed(turns) if turn.answered), None)

    @property
    def last_instruction(self) -> Instruction | None:
        return next((turn.decided.instruction for turn in reversed(self.turns) if turn.decided), None)

    @property
    def checkpoint(self) -> str | None:
        return next((turn.committed.checkpoint for turn in reversed(self.turns) if turn.committed), None)

    @property
    def best_turn(self) -> Turn | None:
        """The latest of the turns that left edits and passed most, with an unscored one as last resort."""
        edited = [t for t in (self.origin, *self.turns) if t and t.answered and t.answered.patch]
        if self.status == "success" or self.solved:
            edited = edited[-1:]
        return max(reversed(edited), key=lambda turn: turn.passed, default=None)


def best_among(attempts: list[Attempt]) -> tuple[Attempt, Turn] | None:
    """The first success, or else the latest whose patch passed most. The turn is the one that made it."""
    solved = next(([attempt] for attempt in attempts if attempt.status == "success"), None)
    found = [(attempt, turn) for attempt in solved or attempts if (turn := attempt.best_turn)]
    return max(reversed(found), key=lambda pair: pair[1].passed, default=None)


@dataclass(slots=True)
class RunState:
    started: RunStarted
    budget: Budget
    attempts: list[Attempt]
    backend: BackendInfo
    prices: Prices | None
    settings: list[str]
    """Each version's file. Like the backend and the prices, they can change when the run resumes."""
    spent: Spending = field(default_factory=Spending)
    spent_by_condition: dict[str, Spending] = field(default_factory=dict)
    begun: int = 0
    """How many of `attempts` have started. They start in order."""
    confirmed: dict[str, str] = field(default_factory=dict)
    """Each condition's last committed checkpoint."""
    stopped: RunStopped | None = None
    unreported_failure: Answered | None = None
    """A lasting failure that has not paused the run yet."""
    accepted_blind_sends: int = 0
    test_seconds: float | None = None
    changed: list[str] = field(default_factory=list)
    """The flags and keys that a resume has changed."""
    backend_since: int = 0
    """The record from which `backend` holds."""
    waits: list[Waiting] = field(default_factory=list)
    """Those since the run last paused."""
    wait: Waiting | None = None
    """One that no call has followed yet."""

    @property
    def is_work(self) -> bool:
        return self.started.policy == "work"

    @property
    def last_attempt(self) -> Attempt | None:
        return self.attempts[self.begun - 1] if self.begun else None

    @property
    def answers(self) -> list[Answered]:
        return [turn.answered for attempt in self.attempts for turn in attempt.turns if turn.answered]

    @property
    def open_attempt(self) -> Attempt | None:
        attempt = self.last_attempt
        return attempt if attempt and attempt.status == "running" else None

    @property
    def next_attempt(self) -> Attempt | None:
        return self.attempts[self.begun] if self.begun < len(self.attempts) else None

    @property
    def open_send(self) -> Turn | None:
        turn = self.open_attempt.open_turn if self.open_attempt else None
        return turn if turn and turn.in_flight else None

    @property
    def ended(self) -> bool:
        return self.stopped is not None and self.stopped.status in ("completed", "budget_exhausted")

    @property
    def succeeded(self) -> bool:
        return any(attempt.status == "success" for attempt in self.attempts)

    @property
    def succeeded_for_good(self) -> bool:
        return self.succeeded and not self.open_attempt and not self.next_attempt

    @property
    def usage_in_doubt(self) -> bool:
        return self.budget.blind_sends(self.spent) > self.accepted_blind_sends

    def calls_left(self, attempt: Attempt) -> int:
        return int(
            min(
                attempt.calls_allowed - attempt.spent.calls,
                self.budget.left("condition", "calls", self.spent_by_condition[attempt.plan.condition]),
                self.budget.left("run", "calls", self.spent),
            )
        )

    def may_send(self, attempt: Attempt) -> bool:
        within_caps = self.calls_left(attempt) > 0 and self.budget.reached("run", self.spent) is None
        return within_caps and not self.usage_in_doubt

    def status(self, has_writer: bool) -> RunStatus:
        """A journal cannot say that its writer died, so the caller says whether one is alive."""
        if self.stopped:
            return self.stopped.status
        if has_writer:
            return "running"
        return "recovery_error" if self.open_send else "interrupted"
