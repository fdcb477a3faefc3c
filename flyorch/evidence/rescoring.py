"""Scores a run's stored patches again."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.evidence.findings import Diverged
from flyorch.journal.records import Score
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.process.sandbox import sandbox_problem
from flyorch.process.scratch import Scratch
from flyorch.runner.open_run import open_task, take_snapshot
from flyorch.runner.settings import Settings, new_settings, stored_settings
from flyorch.runner.upgrade import read_settings
from flyorch.tasks.git import BadPatch, changes_in
from flyorch.tasks.snapshot import Snapshot
from flyorch.tasks.task import RULES


@dataclass
class Rescoring:
    scores: int = 0
    gaps: list[str] = field(default_factory=list)


def rescore(run: RunReader) -> Rescoring:
    """A built-in task comes from this flyorch, so that a stranger's archive cannot redefine it."""
    started, store, done = run.state.started, run.store, Rescoring()
    if started.task.built_in:
        settings = new_settings({"built_in": started.task.name, "sandbox": not sandbox_problem()})
        snapshot, exact = take_snapshot(settings), True
    elif store.is_withheld(started.settings) or store.is_withheld(started.snapshot):
        return Rescoring(gaps=["the scores: this archive withholds the task's source"])
    else:
        settings, snapshot = stored_settings(run), Snapshot(store.open(started.snapshot))
        is_todays = read_settings(store, started.settings, Settings).rules == RULES
        exact = is_todays and not store.is_redacted(started.snapshot)

    with closing(snapshot), Scratch() as scratch:
        task = open_task(settings, snapshot, Path(scratch))
        try:
            baseline = task.baseline()
            scored: dict[str | None, Results | None] = {None: baseline}
            for attempt, turn, patch, recorded in _scores(run):
                if patch and patch not in scored and not store.is_withheld(patch):
                    try:
                        scored[patch] = task.score(changes_in(store.read(patch), snapshot), baseline)
                    except BadPatch:
                        scored[patch] = None
                again = scored.get(patch)
                if again and (again.passed, again.total) == (recorded.passed, recorded.total):
                    done.scores += 1
                elif exact and not (patch and (store.is_withheld(patch) or store.is_redacted(patch))):
                    found = f"scores {again.passed}/{again.total}" if again else "does not apply"
                    problem = f"{found}, and the journal has {recorded.passed}/{recorded.total}"
                    raise Diverged(attempt, turn, f"the {'patch' if attempt else 'baseline'} {problem}")
                else:
                    place = f"{attempt}, turn {turn}" if attempt else "the baseline"
                    done.gaps.append(
                        f"the score of {place}: its source is withheld or masked, or older rules scored it"
                    )
        except FlyorchError as error:
            done.gaps.append(f"the remaining scores: {error}")
    return done


def _scores(run: RunReader) -> Iterator[tuple[str | None, int | None, str | None, Score]]:
    yield None, None, None, run.state.baseline
    for attempt in run.state.attempts:
        for turn in attempt.turns:
            if turn.answered and turn.evaluated:
                yield attempt.name, turn.number, turn.answered.patch, turn.evaluated.score
