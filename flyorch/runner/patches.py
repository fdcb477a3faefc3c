"""Finds a patch among those that a run keeps, to show it."""

from dataclasses import dataclass

from flyorch.errors import FlyorchError
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunState, Turn, best_among
from flyorch.runner.answers import set_aside_patch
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
    attempt, turn = _find_turn(run.state, name, number, is_best_wanted=not undone)
    files = turn.offer if number is None else turn.answered
    if tests or undone:
        stored = attempt.set_aside if tests else turn.answered.undone_patch if turn.answered else None
    else:
        stored = files.patch if files else turn.reconciled.patch if turn.reconciled else None
    if stored is None:
        what = "no tests set aside" if tests else "nothing undone" if undone else "no edits"
        raise FlyorchError(f"{attempt.name} has {what} at turn {turn.number}. --turn N shows another.")
    if run.store.is_withheld(stored):
        raise FlyorchError("This archive withholds that patch. Use the run that it came from.")
    return Patch(
        attempt.name, turn.number, set_aside_patch(run, attempt) if tests else run.store.read(stored)
    )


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
