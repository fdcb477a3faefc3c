"""What a journal says about its run. Only the fold changes it."""

from dataclasses import dataclass, field
from typing import Literal

from flyorch.instructions import Instruction
from flyorch.journal.budget import Budget, Spending
from flyorch.journal.records import (
    Answered,
    AttemptEnding,
    AttemptPlan,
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
)

AttemptStatus = Literal["pending", "running", AttemptEnding]
RunStatus = Literal["running", RunEnding]


@dataclass(slots=True)
class Turn:
    observed: Observed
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
    def scorable(self) -> bool:
        """A send that a limit stopped is scored only if it left edits."""
        answered = self.answered
        if answered is None or answered.violations:
            return False
        return answered.outcome == "completed" or (answered.outcome == "stopped" and bool(answered.changes))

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
    origin: Turn | None = None
    """The turn of an earlier attempt whose files this one starts from."""
    status: AttemptStatus = "pending"
    turns: list[Turn] = field(default_factory=list)
    spent: Spending = field(default_factory=Spending)

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def open_turn(self) -> Turn | None:
        return self.turns[-1] if self.turns and not self.turns[-1].closed else None

    @property
    def score(self) -> Score:
        return next((turn.evaluated.score for turn in reversed(self.turns) if turn.evaluated), self.baseline)

    @property
    def scored_changes(self) -> str | None:
        """The files that `score` is the score of."""
        scored = (turn for turn in reversed([self.origin, *self.turns]) if turn and turn.evaluated)
        return next((turn.answered.changes for turn in scored if turn.answered), None)

    @property
    def solved(self) -> bool:
        return self.score.passed == self.score.total

    @property
    def last_answer(self) -> Answered | None:
        """Its `changes` are the files as they stand."""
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


@dataclass(slots=True)
class RunState:
    started: RunStarted
    budget: Budget
    attempts: list[Attempt]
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

    @property
    def open_attempt(self) -> Attempt | None:
        attempt = self.attempts[self.begun - 1] if self.begun else None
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
