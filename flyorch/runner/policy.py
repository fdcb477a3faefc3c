"""The two policies of a run. Its first record pins one, and `journal/fold.py` says which turns each scores.

An experiment compares selectors, so any trouble ends the attempt. Work wants a patch, so it goes on.
"""

import hashlib

from flyorch.agents.progress import Verdict
from flyorch.instructions import Instruction
from flyorch.journal.records import LASTING_FAILURES, AttemptEnding
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt
from flyorch.journal.store import Store
from flyorch.runner.briefing import Briefing
from flyorch.runner.open_run import OpenRun

FRUITLESS_FIXES = 3
IDLE_TURNS = 6


class Policy:
    """These are an experiment's rules."""

    def briefing(self, run: OpenRun, attempt: Attempt, test_command: str, is_new_session: bool) -> str:
        """Return what a prompt says after the instruction."""
        if not is_new_session:
            return ""
        return run.task.briefing(run.journal.store.read_model(attempt.score.results, Results))

    def keeps_edits(self, verdict: Verdict) -> bool:
        """Whether to keep a Fix's edits after this verdict."""
        return verdict.outcome in ("completed", "stopped")

    def keeps_session(self, verdict: Verdict) -> bool:
        return True

    def gives_up(self, run: RunReader, attempt: Attempt) -> AttemptEnding | None:
        """Say why an unsolved attempt ends although it has budget left, if it does."""
        answered = attempt.turns[-1].answered if attempt.turns else None
        if answered is None:
            return None
        if answered.violations:
            return "disqualified"
        if answered.outcome == "interrupted":
            return "abandoned"
        if answered.cause in ("tokens", "cost"):
            return "budget_exhausted"
        # After a lasting failure the run pauses, and the attempt goes on once the cause is cured.
        has_failed = answered.outcome != "completed" and answered.cause not in LASTING_FAILURES
        return "failed" if has_failed else None

    def wants_next_model(self, run: RunReader, attempt: Attempt) -> bool:
        return False


class Work(Policy):
    def __init__(self) -> None:
        self._digests: dict[str | None, bytes] = {None: b""}

    def briefing(self, run: OpenRun, attempt: Attempt, test_command: str, is_new_session: bool) -> str:
        return Briefing(run, attempt).text(test_command, is_new_session)

    def keeps_edits(self, verdict: Verdict) -> bool:
        return True

    def keeps_session(self, verdict: Verdict) -> bool:
        """A session that was cut short may be lost, too long, or about files that were since put back."""
        return verdict.outcome == "completed"

    def gives_up(self, run: RunReader, attempt: Attempt) -> AttemptEnding | None:
        last = attempt.turns[-1] if attempt.turns else None
        if last and last.ruled and last.ruled.accepted and not last.ruled.judgement:
            return "blocked"
        store, origin = run.store, attempt.origin.answered if attempt.origin else None
        seen = {b"", self._digest(store, origin.patch if origin else None)}
        fruitless, idle, since = 0, 0, run.state.news_since
        for turn in attempt.turns:
            if not (turn.decided and turn.answered):
                continue
            answered = turn.answered
            is_testing = turn.job is Instruction.TEST and turn.reserved is not None
            files = turn.offer if is_testing and turn.offer else answered  # refused tests are no progress
            if (digest := self._digest(store, files.patch)) not in seen or turn.ruled or answered.seq < since:
                seen.add(digest)
                fruitless = idle = 0
            elif answered.outcome != "interrupted" and answered.cause not in LASTING_FAILURES:
                idle += 1
                fruitless += answered.outcome == "completed" and (is_testing or turn.job is Instruction.FIX)
        return "stuck" if fruitless >= FRUITLESS_FIXES or idle >= IDLE_TURNS else None

    def wants_next_model(self, run: RunReader, attempt: Attempt) -> bool:
        """Whether the agent is stuck, or its last Fixes have brought no gain."""
        if not attempt.turns and run.state.begun > 1:
            attempt = run.state.attempts[run.state.begun - 2]  # which may have had no model to move on to
        best, ground = (True, attempt.baseline.passed), attempt.origin.ground if attempt.origin else None
        in_vain = 0
        for turn in attempt.turns:
            if turn.evaluated and (turn.ground != ground or turn.rank > best):
                floor = (True, run.state.baseline_of(turn).passed)
                best, ground, in_vain = max(turn.rank, floor), turn.ground, 0
            elif (
                turn.job is Instruction.FIX and turn.answered and turn.answered.seq > run.state.backend_since
            ):
                in_vain += (
                    turn.answered.outcome != "interrupted" and turn.answered.cause not in LASTING_FAILURES
                )
        return in_vain >= FRUITLESS_FIXES or self.gives_up(run, attempt) == "stuck"

    def _digest(self, store: Store, patch: str | None) -> bytes:
        """A stored file's name is salted, so equal patches have different names."""
        if patch and patch not in self._digests:
            self._digests[patch] = hashlib.sha256(store.read(patch)).digest()
        return self._digests[patch]
