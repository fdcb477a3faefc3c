"""Judges a turn's files: freezes the tests that were wanted, scores the rest, and takes the user's ruling."""

from contextlib import suppress

from flyorch.instructions import Instruction
from flyorch.journal.records import Ground, Judgement, Ruled
from flyorch.journal.results import Results
from flyorch.journal.review import with_undone
from flyorch.journal.state import Attempt, Turn
from flyorch.runner.answers import put_offer, put_patch, read_changes, read_given
from flyorch.runner.open_run import OpenRun
from flyorch.tasks.files import Changes
from flyorch.tasks.git import BadPatch, changes_in
from flyorch.tasks.judge import Judge
from flyorch.tasks.project import Project
from flyorch.tasks.scoring import with_goal_tests
from flyorch.text import one_line

MOST_REFUSALS = 10


class Judging:
    def __init__(self, run: OpenRun, attempt: Attempt) -> None:
        self._run, self._attempt, self._store = run, attempt, run.journal.store
        self._ground = attempt.ground
        self.given, self._accepted = read_given(self._store, run.snapshot, attempt.ground)
        run.task.take_as_given(self.given, self._accepted)

    def judge(self, turn: Turn) -> Judgement:
        attempt, state = self._attempt, self._run.journal.state
        standing = attempt.standing.evaluated if attempt.standing else None
        as_it_is = Judgement(
            score=attempt.score, offer=standing.offer if standing else None, ground=attempt.ground
        )
        undone_in = with_undone(state, turn)[-1:] if state.is_work else []
        is_testing = state.is_work and turn.job is Instruction.TEST and turn.observed.wants is not None
        has_changed = turn.answered and turn.answered.changes != attempt.scored_changes
        if not (has_changed or is_testing or undone_in == [turn]):
            return as_it_is
        changes, note = read_changes(self._store, turn.answered), ""
        if turn.observed.wants and turn.job is not Instruction.INVESTIGATE:
            before = read_changes(self._store, turn.start)
            offered = read_changes(self._store, attempt.standing.offer if attempt.standing else None)
            frozen, note = self._freeze(changes, offered if turn.observed.wants == "challenge" else None)
            if is_testing and not frozen:
                return self._refusal(as_it_is, note, offered or before)
            changes = before | frozen if is_testing else changes
        undone = self._undone(undone_in[0], changes) if undone_in else {}
        return self._judgement(changes, undone, note, replaces=is_testing)

    def rule(self, turn: Turn, accepted: bool, note: str) -> Ruled:
        """Return the user's answer. An accepted change is taken as given, and the files are scored anew."""
        judgement = None
        if accepted and turn.answered and turn.answered.claim == "dispute":
            changes, earlier = read_changes(self._store, self._attempt.files), self._baseline()
            proposed = self._undone(turn, read_changes(self._store, turn.answered))
            tests = {path: file for path, file in proposed.items() if self._scorer.is_about_tests(path, file)}
            self._accepted = self._accepted | tests
            self._take(tests)
            self._put_ground(self._scorer.baseline_after_change(earlier))
            judgement = self._judgement(changes | proposed, {}, "", replaces=True)
        stored = self._store.put_private("message.txt", note.encode()) if note else None
        return Ruled(accepted=accepted, note=stored, judgement=judgement)

    @property
    def _scorer(self) -> Judge:
        assert isinstance(self._run.task, Project), "only work has tests to freeze"
        return self._run.task.scorer

    def _baseline(self) -> Results:
        score = self._ground.baseline if self._ground else self._run.journal.state.baseline
        return self._store.read_model(score.results, Results)

    def _freeze(self, changes: Changes, challenged: Changes | None) -> tuple[Changes, str]:
        """Freeze the new tests that fail on the unchanged code, or on a patch. Say why others are refused."""
        baseline = self._baseline()
        known = (
            baseline if challenged is None else self._store.read_model(self._attempt.score.results, Results)
        )
        found = self._scorer.find_failing(changes, challenged or {}, known, baseline)
        if found.failing:
            self._take(found.tests)
            self._put_ground(with_goal_tests(baseline, found.failing, found.hidden))
        refusals = " ".join(one_line(said, 400) for said in found.refusals[:MOST_REFUSALS])
        return found.tests, refusals and f"Not taken as proof: {refusals}"

    def _take(self, files: Changes) -> None:
        self.given = self.given | files
        self._run.task.take_as_given(self.given, self._accepted)

    def _put_ground(self, baseline: Results) -> None:
        if patch := put_patch(self._store, self._run.snapshot, {}, self.given):
            accepted = put_patch(self._store, self._run.snapshot, {}, self._accepted)
            self._ground = Ground(patch=patch, baseline=self._run.put_score(baseline), accepted=accepted)

    def _refusal(self, standing: Judgement, note: str, files: Changes) -> Judgement:
        """Put the files back after a Test that has shown nothing, and keep their score."""
        results = self._store.read_model(standing.score.results, Results).model_copy(update={"note": note})
        offer = put_offer(self._store, self._run.snapshot, files, files, replaces=True)
        if offer and standing.offer:
            offer = offer.model_copy(update={"new_tests": standing.offer.new_tests})
        return standing.model_copy(update={"score": self._run.put_score(results), "offer": offer})

    def _judgement(self, changes: Changes, undone: Changes, note: str, replaces: bool) -> Judgement:
        results, offered = self._run.task.judge(changes, self._baseline(), undone)
        results = results.model_copy(update={"note": f"{note} {results.note}".strip()})
        offer = put_offer(self._store, self._run.snapshot, changes, offered, replaces)
        return Judgement(score=self._run.put_score(results), offer=offer, ground=self._ground)

    def _undone(self, turn: Turn, changes: Changes) -> Changes:
        """Return the files that were undone in a turn, but for links and those that have changed since."""
        then = read_changes(self._store, turn.answered)
        with suppress(BadPatch):
            if turn.answered and turn.answered.undone_patch:
                files = changes_in(self._store.read(turn.answered.undone_patch), self._run.snapshot, then)
                unchanged = (path for path in files if then.get(path) == changes.get(path))
                return {
                    path: files[path]
                    for path in unchanged
                    if not ((file := files[path]) and file.kind == "link")
                }
        return {}
