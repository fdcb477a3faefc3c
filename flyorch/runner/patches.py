"""Finds a patch among those that a run keeps: each turn's files, what was undone, and the new tests."""

from dataclasses import dataclass

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunState, Turn, best_among
from flyorch.runner.answers import read_new_tests
from flyorch.tasks.git import make_patch
from flyorch.text import counted, one_line, some_of


@dataclass(frozen=True)
class Patch:
    attempt: str
    turn: int
    content: bytes


def best_attempt(state: RunState, name: str | None = None) -> tuple[Attempt, Turn] | None:
    names = [attempt.name for attempt in state.attempts]
    if name is not None and name not in names:
        raise FlyorchError(f"There is no attempt {one_line(name)}. Choose from {some_of(names, 9)}.")
    return best_among([attempt for attempt in state.attempts if name in (None, attempt.name)])


def find_patch(run: RunReader, name: str | None, number: int | None, undone: bool, tests: bool) -> Patch:
    attempt, turn = _find_turn(run.state, name, number, is_best_wanted=not (undone or tests))
    answered = turn.answered
    if answered is None:
        stored = turn.reconciled.patch if turn.reconciled and not (undone or tests) else None
    else:
        stored = answered.new_tests if tests else answered.undone_patch if undone else answered.patch
    if stored is None:
        what = "no new tests" if tests else "nothing undone" if undone else "no edits"
        raise FlyorchError(f"{attempt.name} has {what} at turn {turn.number}. --turn N shows another.")
    if run.store.is_withheld(stored):
        raise FlyorchError("This archive withholds that patch. Use the run that it came from.")
    if not tests:
        return Patch(attempt.name, turn.number, run.store.read(stored))
    files = read_new_tests(run.store, answered)
    return Patch(attempt.name, turn.number, make_patch(dict.fromkeys(files), files))


def _find_turn(
    state: RunState, name: str | None, number: int | None, is_best_wanted: bool
) -> tuple[Attempt, Turn]:
    best = best_attempt(state, name)
    if best and number is None and is_best_wanted:
        return best
    attempt = (
        best[0] if best else next((one for one in state.attempts if one.name == name), state.last_attempt)
    )
    turns = [turn for turn in attempt.turns if turn.answered or turn.reconciled] if attempt else []
    if attempt is None or not turns:
        raise FlyorchError("No call has ended yet, so there is no patch. Go on with `flyorch run`.")
    if number is not None and not 1 <= number <= len(turns):
        raise FlyorchError(
            f"{attempt.name} has had {counted(len(turns), 'turn')}. Give one of them to --turn."
        )
    return attempt, turns[-1 if number is None else number - 1]
