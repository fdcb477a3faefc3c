"""A run's result: one attempt, the patch that `apply` would take of it, and what can be done next."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.instructions import Instruction
from flyorch.journal.budget import Spending
from flyorch.journal.directory import is_in_study
from flyorch.journal.log import has_writer
from flyorch.journal.note import note_on_run
from flyorch.journal.records import Answered
from flyorch.journal.review import last_word, reasons_for_review, undone_edits
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, Turn
from flyorch.journal.summary import brain_label, describe_cost, describe_tokens
from flyorch.runner.answers import read_changes, read_transcript
from flyorch.runner.apply import chosen_patch, project_to_change
from flyorch.runner.patches import best_attempt
from flyorch.runner.settings import stored_settings
from flyorch.server.outcomes import beside_the_patch, status_of
from flyorch.server.result_patches import Patches, describe_applied, fit_of
from flyorch.server.result_scores import scores_of
from flyorch.server.result_views import (
    Action,
    ModelCost,
    PatchFit,
    PatchView,
    Reason,
    ResultPageView,
    ResultView,
)
from flyorch.server.views import StatusView
from flyorch.tasks.git import may_be_in_repository
from flyorch.tasks.taskfile import NO_GOAL
from flyorch.text import one_line, plain


def costs_of(spendings: Mapping[str, Spending]) -> list[ModelCost]:
    return [
        ModelCost(
            model=one_line(model), calls=spent.calls, tokens=describe_tokens(spent), cost=describe_cost(spent)
        )
        for model, spent in spendings.items()
    ]


class RunResult:
    """This follows a run, and works its result out again only when the run or the project has changed."""

    def __init__(self, path: Path) -> None:
        self.run = RunReader(path)
        self.patches = Patches(self.run)
        self._kept: dict[str | None, tuple[object, list[Path], ResultView]] = {}
        self._is_live = False

    def page(self, attempt: str | None, title: str = "", name: str | None = None) -> ResultPageView:
        """Catch up with the run, and give the result of this attempt, or else of the one that counts."""
        run, path = self.run, self.run.directory.path
        self._is_live = has_writer(run.directory.journal)
        run.catch_up()
        status = beside_the_patch(status_of(run, path, self._is_live, note_on_run(path).read("refused")))
        result = self._remembered(attempt) if run.exists and run.state.begun else None
        brain = run.state.started.brain if run.exists else None
        return ResultPageView(
            title=one_line(title),
            run=name,
            brain=one_line(brain_label(brain)) if run.exists else "none yet",
            synthetic=bool(brain and brain.synthetic),
            backend=one_line(run.state.backend.label) if run.exists else "none yet",
            status=self._status_of_other(result, status) if result and not result.is_outcome else status,
            is_due=bool(
                result and run.state.is_work and not self._is_live and (run.state.ended or result.claim)
            ),
            result=result,
        )

    def pages(self) -> dict[str | None, ResultPageView]:
        """Give the page as it opens, and that of each attempt by its name."""
        first = self.page(None)
        names = first.result.attempts if first.result else ()
        return {None: first} | {name: self.page(name) for name in names}

    def _remembered(self, name: str | None) -> ResultView:
        seen, files, view = self._kept.get(name, (None, [], None))
        now = self.run.chain.count, self._is_live, list(map(_stamp, files))
        if view is None or seen != now or (view.fit and view.fit.state == "unknown"):
            view = self._view(name)
            turn = self._attempt(view.attempt).best_turn
            changes = read_changes(self.run.store, turn.offer) if turn and view.project else {}
            files = [Path(view.project, path) for path in (".", *changes)] if view.project else []
            # They were stamped before the view was made, so no edit can come between unseen.
            self._kept[name] = now, files, view
        return view

    def _status_of_other(self, result: ResultView, status: StatusView) -> StatusView:
        """The run's own outcome is about another attempt, and must not stand above this one's patch."""
        attempt = self._attempt(result.attempt)
        return StatusView(
            status=status.status,
            outcome=f"{attempt.name}: {_describe(attempt)}",
            tone="caution" if attempt.status in ("success", "running") else "bad",
            message=f"This is not the run's own result, which is that of {self._attempt(None).name}.",
        )

    def _attempt(self, name: str | None) -> Attempt:
        """Return the one of this name, or else the one that waits for a decision, or that `apply` takes."""
        state = self.run.state
        begun, best = state.attempts[: state.begun], best_attempt(state)
        asking = state.open_attempt if state.open_attempt and state.open_attempt.open_claim else None
        return next((one for one in begun if one.name == name), asking or (best[0] if best else begun[-1]))

    def _view(self, name: str | None) -> ResultView:
        run, state, attempt = self.run, self.run.state, self._attempt(name)
        turn = attempt.best_turn
        patch = self._patch(attempt, turn) if turn else None
        project, fit = self._fit(attempt, turn) if turn else (None, None)
        claim = attempt.open_claim.answered if attempt.open_claim and attempt is state.open_attempt else None
        is_fixed = run.store.manifest or is_in_study(run.directory.path)
        decided_on = run.directory.path.name, attempt.name, turn and turn.number, patch, claim and claim.seq
        return ResultView(
            attempt=attempt.name,
            is_outcome=attempt is self._attempt(None),
            attempts={one.name: _describe(one) for one in state.attempts[: state.begun]},
            goal=self._goal(),
            project=project and str(project),
            words=dict(self._words(attempt, turn)),
            notes=[text for told in state.notes.values() if (text := self._text(told.note))],
            costs=costs_of(state.spent_by_model),
            scores=scores_of(run, turn, state.baseline_of(turn) if turn else attempt.floor),
            patch=patch,
            is_partial=attempt.status != "success",
            fit=fit,
            has_set_aside=attempt.set_aside is not None,
            claim=claim and claim.claim,
            others=list(self.patches.not_taken(attempt)),
            can=[] if is_fixed else self._actions(attempt, project, fit, claim),
            mark="" if is_fixed else hashlib.sha256(repr(decided_on).encode()).hexdigest()[:16],
        )

    def _text(self, name: str) -> str:
        return "" if self.run.store.is_withheld(name) else plain(self.run.store.read(name).decode())

    def _goal(self) -> str:
        state = self.run.state
        if state.started.task.built_in:
            return NO_GOAL
        if self.run.store.is_withheld(state.settings[-1]):
            return "The goal was withheld when this run was published."
        return plain(stored_settings(self.run).goal_text) or NO_GOAL

    def _patch(self, attempt: Attempt, turn: Turn) -> PatchView:
        assert turn.offer and turn.offer.patch, "the best turn has a patch"
        said = f"These are the changes as turn {turn.number} of {turn.observed.attempt} left them."
        last = attempt.last_answer
        if last and turn.answered and last.changes != turn.answered.changes and not turn.is_solved:
            said += " Later edits did worse, and are left out."
        patch = self.patches.stored(turn.offer.patch, "The patch", said, reasons_for_review(self.run, turn))
        undone = set(map(plain, undone_edits(self.run, turn)))  # whose lines are those of another patch
        reasons = [
            Reason(text=one.text, file=None, row=None) if one.text in undone else one for one in patch.reasons
        ]
        return patch.model_copy(update={"reasons": reasons})

    def _fit(self, attempt: Attempt, turn: Turn) -> tuple[Path | None, PatchFit | None]:
        if self.run.state.started.task.built_in:
            return None, None
        if self.run.store.manifest:
            said = describe_applied(self.run, turn)
            return None, PatchFit(state="applied", text=said) if said else None
        try:
            chosen_patch(self.run, attempt.name, partial=True)
        except FlyorchError:
            return None, PatchFit(
                state="refused", text="It cannot be applied, as it is worse than no patch, or unscored."
            )
        try:
            root = project_to_change(self.run, attempt, None)
        except FlyorchError as error:
            return None, PatchFit(state="unknown", text=f"{describe_applied(self.run, turn)} {error}".strip())
        return root, fit_of(self.run, turn, root)

    def _words(self, attempt: Attempt, turn: Turn | None) -> Iterator[tuple[str, str]]:
        """Yield the last word, and also what the agent said of the patch if that was something else."""
        answers = [one for one in attempt.turns if one.reserved and one.answered]
        earlier = self.run.state.turns_up_to(turn) if turn else []
        fixes = [one for one in earlier if one.job is Instruction.FIX and one.has_edited]
        last = self._said(answers[-1].answered) if answers else ""
        if fixes and (said := self._said(fixes[-1].answered)) not in ("", last):
            yield f"The agent on this patch, in turn {fixes[-1].number}", said
        if last:
            yield f"The agent's last word, in turn {answers[-1].number}", last

    def _said(self, answered: Answered | None) -> str:
        """Only work stores the last word apart from the transcript, and the first releases did not."""
        if answered is None or self.run.store.is_withheld(answered.transcript):
            return ""
        entries = () if (said := last_word(self.run, answered)) else read_transcript(self.run.store, answered)
        return plain(said or next((one.text for one in reversed(entries) if one.kind == "message"), ""))

    def _actions(
        self, attempt: Attempt, project: Path | None, fit: PatchFit | None, claim: Answered | None
    ) -> list[Action]:
        state, is_live = self.run.state, self._is_live
        is_settled = attempt.status == "success" or not is_live  # or else the patch may yet change
        fits = fit.state if fit and is_settled else "unknown"
        is_done = state.succeeded_for_good or state.had_nothing_to_do
        is_idle = not (is_live or state.open_call or (state.open_attempt and state.open_attempt.open_claim))
        possible: dict[Action, object] = {
            "apply": fits in ("applies", "merges") or (fits == "applied" and attempt.set_aside),
            "branch": fits not in ("refused", "unknown") and project and may_be_in_repository(project),
            "accept": claim and not is_live,
            "refuse": claim and not is_live,
            "say": state.is_work and not is_done,
            "pause": is_live,
            "extend": is_idle and not is_done,
            "resume": is_idle and (not state.ended or (state.unsent_notes and state.may_go_on)),
            "reconcile": state.open_call and not is_live,
        }
        return [action for action, holds in possible.items() if holds]


def _stamp(path: Path) -> object:
    with suppress(OSError):
        found = path.lstat()
        return found.st_ino, found.st_size, found.st_ctime_ns
    return None


def _describe(attempt: Attempt) -> str:
    words = {"success": "solved", "running": "open", "budget_exhausted": "not solved"}
    return words.get(attempt.status, attempt.status)
