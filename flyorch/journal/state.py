"""What a journal says about its run. Only the fold changes it."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal, NamedTuple

from flyorch.instructions import Instruction, Want
from flyorch.journal import records
from flyorch.journal.account import Account
from flyorch.journal.budget import Spending

AttemptStatus = Literal["pending", "running", records.AttemptEnding]
RunStatus = Literal["running", records.RunEnding]


Files = records.Answered | records.Offer
MOST_TRIES_TO_CHALLENGE = 2
SUCCEEDED = "succeeded"
"""Work stops for this reason when it has a success, and has only repeats left."""


class Standing(NamedTuple):
    score: records.Score
    calls_left: int
    calls_allowed: int


@dataclass(slots=True)
class Turn:
    observed: records.Observed
    before: records.Score
    start: Files | None
    """The turn began with these files, or else with the snapshot's."""
    scorable: bool = False
    decided: records.Decided | None = None
    reserved: records.Reserved | None = None
    model: str = ""
    answered: records.Answered | None = None
    reconciled: records.Reconciled | None = None
    evaluated: records.Evaluated | None = None
    fed_back: records.FedBack | None = None
    committed: records.Committed | None = None
    ruled: records.Ruled | None = None
    outcome: Standing | None = None
    """The turn's feedback was about this, whatever has been granted or scored again since."""

    @property
    def number(self) -> int:
        return self.observed.turn

    @property
    def job(self) -> Instruction | None:
        """Return the instruction that is sent. A patch that passes leaves nothing to do but to test it."""
        if self.decided is None:
            return None
        return Instruction.TEST if self.observed.wants == "challenge" else self.decided.instruction

    @property
    def has_nothing_to_write(self) -> bool:
        return self.job is Instruction.TEST and self.observed.wants is None

    @property
    def ground(self) -> records.Ground | None:
        return self.evaluated.ground if self.evaluated else None

    @property
    def is_solved(self) -> bool:
        return self.evaluated is not None and self.evaluated.score.passed == self.evaluated.score.total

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

    @property
    def rank(self) -> tuple[bool, int]:
        """A turn that breaks no test is better than any that does, however many that one mends."""
        return bool(self.evaluated and not self.evaluated.score.broken), self.passed

    def is_no_worse_than(self, baseline: records.Score) -> bool:
        return self.rank >= (True, baseline.passed)

    @property
    def offer(self) -> Files | None:
        """Return what names the files that the turn's score vouches for."""
        return (self.evaluated and self.evaluated.offer) or self.answered


@dataclass(slots=True)
class Attempt:
    plan: records.AttemptPlan
    calls_allowed: int
    baseline: records.Score
    is_work: bool
    origin: Turn | None = None
    """The attempt starts from the files of this turn of an earlier attempt."""
    status: AttemptStatus = "pending"
    turns: list[Turn] = field(default_factory=list)
    spent: Spending = field(default_factory=Spending)
    files: Files | None = field(init=False)
    """These are the files as they stand."""
    standing: Turn | None = field(init=False)
    """This is the turn whose score the attempt has."""
    score: records.Score = field(init=False)
    scored_changes: str | None = field(init=False)
    """`score` is the score of these files."""
    ground: records.Ground | None = field(init=False)

    def __post_init__(self) -> None:
        self.ground = None
        self.stand_at(self.origin)

    def stand_at(self, turn: Turn | None) -> None:
        """Take a scored turn's files, or else those that the attempt has been given."""
        evaluated = turn.evaluated if turn else None
        offer = evaluated.offer if evaluated else None
        self.standing, self.ground = turn, turn.ground if turn else self.ground
        self.files = offer if offer and offer.replaces else turn.answered if turn else None
        self.score = evaluated.score if evaluated else self.floor
        self.scored_changes = self.files.changes if self.files else None

    def go_back_to_best(self) -> None:
        best = self.best_turn
        start = self.origin if self.origin and self.origin.ground == self.ground else None
        self.stand_at(best if best and best.is_no_worse_than(self.floor) else start)

    @property
    def floor(self) -> records.Score:
        """Return the score that the attempt began with, or that its present tests began with."""
        is_as_it_began = self.ground == (self.origin.ground if self.origin else None)
        return self.ground.baseline if self.ground and not is_as_it_began else self.baseline

    @property
    def wants(self) -> Want | None:
        if self.score.unproven:
            return "proof"
        since = takewhile(lambda turn: turn.observed.wants == "challenge", reversed(self.turns))
        tries = [turn.answered.outcome for turn in since if turn.answered]
        is_done = "completed" in tries or len(tries) >= MOST_TRIES_TO_CHALLENGE
        return "challenge" if self.score.to_challenge and not is_done else None

    @property
    def last_passing(self) -> Turn | None:
        """Return the last turn whose patch passed, though a challenge may since have found it at fault."""
        return next((turn for turn in reversed(self.turns) if turn.is_solved), None)

    @property
    def open_claim(self) -> Turn | None:
        turn = self.turns[-1] if self.turns else None
        return (
            turn
            if turn and turn.committed and turn.answered and turn.answered.claim and not turn.ruled
            else None
        )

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
    def last_answer(self) -> records.Answered | None:
        turns = [self.origin, *self.turns] if self.origin else self.turns
        return next((turn.answered for turn in reversed(turns) if turn.answered), None)

    @property
    def last_instruction(self) -> Instruction | None:
        return next((turn.decided.instruction for turn in reversed(self.turns) if turn.decided), None)

    @property
    def set_aside(self) -> str | None:
        """Name the file of the new tests that do not come with the best patch."""
        best, last = self.best_turn, self.last_answer
        return (best and best.offer and best.offer.new_tests) or (last and last.new_tests) or None

    @property
    def checkpoint(self) -> str | None:
        return next((turn.committed.checkpoint for turn in reversed(self.turns) if turn.committed), None)

    @property
    def best_turn(self) -> Turn | None:
        """Return the latest turn that left edits and ranks highest. An unscored one is the last resort."""
        edited = [t for t in (self.origin, *self.turns) if t and t.offer and t.offer.patch]
        if self.status == "success" or self.solved:
            edited = [turn for turn in edited if turn is self.standing] or edited[-1:]
        # Scores from before a test was frozen cannot be compared with later ones.
        edited = [turn for turn in edited if turn.ground == self.ground or not turn.evaluated]
        return max(reversed(edited), key=lambda turn: turn.rank, default=None)


def best_among(attempts: list[Attempt]) -> tuple[Attempt, Turn] | None:
    """Return the first success, or else the latest attempt that ranks highest, with its best turn."""
    solved = next(([attempt] for attempt in attempts if attempt.status == "success"), None)
    found = [(attempt, turn) for attempt in solved or attempts if (turn := attempt.best_turn)]
    return max(reversed(found), key=lambda pair: pair[1].rank, default=None)


@dataclass(slots=True)
class RunState(Account):
    started: records.RunStarted
    baseline: records.Score
    """The baseline is the first record's, until the run is scored again under other rules."""
    attempts: list[Attempt]
    spent_by_condition: dict[str, Spending] = field(default_factory=dict)
    begun: int = 0
    """This many of `attempts` have started. They start in order."""
    confirmed: dict[str, str] = field(default_factory=dict)
    """This has each selector's last committed checkpoint."""
    stopped: records.RunStopped | None = None
    unreported_failure: records.Answered | None = None
    """This lasting failure has not paused the run yet."""
    accepted_blind_calls: int = 0
    changed: list[str] = field(default_factory=list)
    """A resume has changed these flags and keys."""
    backend_since: int = 0
    """`backend` holds from this record on."""
    models_left_behind: int = 0
    """The run has moved on to its next model this many times."""
    notes: dict[str, records.Told] = field(default_factory=dict)
    news_since: int = 0
    """This record brought the last model or the last words of the user's. An agent gets stuck anew."""
    waits: list[records.Waiting] = field(default_factory=list)
    """These are the waits since the run last paused."""
    wait: records.Waiting | None = None
    """No call has followed this wait yet."""
    last_applied: records.PatchApplied | None = None

    @property
    def applied(self) -> records.PatchApplied | None:
        """Return the record of `apply`, unless the run has since made a better patch."""
        record = self.last_applied
        best = self.best_turn if record else None
        made = best and (best.ruled or best.evaluated)
        return None if record and made and made.seq > record.seq else record

    @property
    def is_work(self) -> bool:
        return self.started.policy == "work"

    @property
    def last_attempt(self) -> Attempt | None:
        return self.attempts[self.begun - 1] if self.begun else None

    @property
    def answers(self) -> list[records.Answered]:
        turns = (turn for attempt in self.attempts for turn in attempt.turns)
        return [turn.answered for turn in turns if turn.answered and turn.reserved]

    @property
    def model(self) -> str:
        """Name the model, or the agent if it has none."""
        return self.backend.model or self.backend.name

    @property
    def spent_by_model(self) -> dict[str, Spending]:
        spendings = defaultdict[str, Spending](Spending)
        for turn in (turn for attempt in self.attempts for turn in attempt.turns if turn.reserved):
            spendings[turn.model].reserve()
            if closing := turn.answered or turn.reconciled:
                spendings[turn.model].settle(closing.usage)
        return spendings

    @property
    def unsent_notes(self) -> list[records.Told]:
        calls = (turn.reserved.seq for attempt in self.attempts for turn in attempt.turns if turn.reserved)
        last = max(calls, default=0)
        return [note for note in self.notes.values() if note.seq > last]

    @property
    def open_attempt(self) -> Attempt | None:
        attempt = self.last_attempt
        return attempt if attempt and attempt.status == "running" else None

    @property
    def next_attempt(self) -> Attempt | None:
        return self.attempts[self.begun] if self.begun < len(self.attempts) else None

    @property
    def open_call(self) -> Turn | None:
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
        is_spared = self.stopped is not None and self.stopped.reason == SUCCEEDED
        return self.succeeded and not self.open_attempt and (is_spared or not self.next_attempt)

    @property
    def best_turn(self) -> Turn | None:
        """Return the turn whose patch `apply --partial` takes. There is none if all made things worse."""
        best = best_among(self.attempts)
        return (
            best[1]
            if best and (self.succeeded or best[1].is_no_worse_than(self.baseline_of(best[1])))
            else None
        )

    def baseline_of(self, turn: Turn | None) -> records.Score:
        """Return the score of the unchanged code, with the tests that the turn was held to."""
        return turn.ground.baseline if turn and turn.ground else self.baseline

    def turns_up_to(self, turn: Turn) -> list[Turn]:
        """List the turns that led to this one, in earlier attempts too, and then itself."""
        attempt = next(one for one in self.attempts if one.name == turn.observed.attempt)
        return [*(self.turns_up_to(attempt.origin) if attempt.origin else ()), *attempt.turns[: turn.number]]

    @property
    def usage_in_doubt(self) -> bool:
        return self.budget.blind_calls(self.spent) > self.accepted_blind_calls

    @property
    def was_cut_by_cap(self) -> bool:
        """Such a call is always partly unknown, and raising that cap is answer enough."""
        last = self.last_attempt.last_answer if self.last_attempt else None
        return last is not None and last.cause in ("tokens", "cost")

    def calls_left(self, attempt: Attempt) -> int:
        return int(
            min(
                attempt.calls_allowed - attempt.spent.calls,
                self.budget.left("condition", "calls", self.spent_by_condition[attempt.plan.condition]),
                self.budget.left("run", "calls", self.spent),
            )
        )

    def standing_of(self, attempt: Attempt) -> Standing:
        return Standing(attempt.score, self.calls_left(attempt), attempt.calls_allowed)

    @property
    def unended(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.status in ("pending", "running")]

    @property
    def had_nothing_to_do(self) -> bool:
        return self.baseline.passed == self.baseline.total

    @property
    def may_go_on(self) -> bool:
        """Whether the work has ended unsolved, with budget left for whatever news comes."""
        is_unsolved = self.is_work and self.ended and not (self.succeeded or self.had_nothing_to_do)
        return is_unsolved and not (self.budget.reached("run", self.spent) or self.usage_in_doubt)

    def may_call(self, attempt: Attempt) -> bool:
        within_caps = self.calls_left(attempt) > 0 and self.budget.reached("run", self.spent) is None
        return within_caps and not self.usage_in_doubt

    def status(self, has_writer: bool) -> RunStatus:
        """A journal cannot say that its writer died, so the caller says whether one is alive."""
        if self.stopped:
            return self.stopped.status
        if has_writer:
            return "running"
        return "recovery_error" if self.open_call else "interrupted"
