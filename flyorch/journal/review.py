"""Why a patch needs the user's word: what was undone on the way to it, and what its score has flagged."""

import json
from collections.abc import Iterator
from itertools import takewhile

from flyorch.instructions import Instruction
from flyorch.journal.diffs import Row, files_in
from flyorch.journal.records import Answered, Ground
from flyorch.journal.results import Result, Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState, Turn
from flyorch.text import one_line

WITHHELD = "(withheld with the source)"
MOST_REASONS = 20


def needs_review(state: RunState) -> bool:
    """Whether the run has succeeded with a patch that `apply` takes only on the user's word."""
    best = state.best_turn if state.succeeded else None
    if best is None or best.evaluated is None:
        return False
    return bool(
        best.evaluated.score.reasons_for_review or with_undone(state, best) or _later_ground(state, best)
    )


def with_undone(state: RunState, last: Turn) -> list[Turn]:
    """List the turns up to this one from which something was undone that may belong to the fix."""
    turns = [] if state.started.task.built_in else state.turns_up_to(last)
    turns = [
        turn for turn in turns if not (turn.ruled and turn.ruled.judgement)
    ]  # which the user has accepted
    return [
        turn
        for turn in turns
        if turn.answered and (turn.answered.violations or (_is_fix(turn) and turn.answered.undone_files))
    ]


def _is_fix(turn: Turn) -> bool:
    return turn.job is Instruction.FIX


def reasons_for_review(run: RunReader, turn: Turn | None) -> list[str]:
    if turn is None or turn.evaluated is None:
        return []
    score, undone = turn.evaluated.score, [*_unmet_challenge(run, turn), *undone_edits(run, turn)]
    if not score.reasons_for_review or run.store.is_withheld(score.results):
        return undone + [WITHHELD] * score.reasons_for_review
    return undone + run.store.read_model(score.results, Results).review


def _later_ground(state: RunState, turn: Turn) -> Ground | None:
    """Return the tests that a challenge froze after this turn, if no later patch has met them."""
    later = next(one for one in state.attempts if one.name == turn.observed.attempt).turns[turn.number :]
    return next((one.ground for one in reversed(later) if one.ground not in (None, turn.ground)), None)


def _unmet_challenge(run: RunReader, turn: Turn) -> list[str]:
    if not (turn.is_solved and (ground := _later_ground(run.state, turn))):
        return []
    met = {test.name for test in goal_tests(run, turn.ground)}
    unmet = [f"{test.name}: {test.message}" for test in goal_tests(run, ground) if test.name not in met]
    return [
        f"A test that the agent wrote to break the patch fails: {one_line(said, 400)}"
        for said in unmet or [WITHHELD]
    ]


def goal_tests(run: RunReader, ground: Ground | None) -> list[Result]:
    if ground is None or run.store.is_withheld(ground.baseline.results):
        return []
    return run.store.read_model(ground.baseline.results, Results).goal_tests


def last_word(run: RunReader, answered: Answered | None) -> str:
    return str(json.loads(run.store.read(answered.details)).get("last_word", "")) if answered else ""


def summary_of(run: RunReader, last: Turn, job: Instruction = Instruction.FIX) -> str:
    """Return what the agent said at the end of its last such job that led to this turn."""
    turns = (turn for turn in reversed(run.state.turns_up_to(last)) if turn.job is job)
    return next(
        (last_word(run, turn.answered) for turn in turns if turn.has_edited or job is not Instruction.FIX), ""
    )


def undone_edits(run: RunReader, last: Turn) -> list[str]:
    """Describe the latest undone edit to each file, with its first line."""
    found = {path: said for turn in with_undone(run.state, last) for path, said in undone_in(run, turn)}
    return list(found.values())


def undone_in(run: RunReader, turn: Turn) -> Iterator[tuple[str, str]]:
    """Yield each file whose undone edit may belong to the fix, and what is said of that."""
    answered = turn.answered
    assert answered, "only an answer can be undone"
    details = json.loads(run.store.read(answered.details))
    objections = dict(one.removesuffix(")").rsplit(" (", 1) for one in details["violations"])
    paths = dict.fromkeys([*(details["undone_files"] if _is_fix(turn) else ()), *objections])
    if not paths and (answered.violations or _is_fix(turn)):
        yield "", f"An edit was undone in turn {turn.number} {WITHHELD}."
    name = answered.undone_patch
    patch = run.store.read(name) if name and not run.store.is_withheld(name) else b""
    firsts = {file.path: _first_change(file.rows) for file in files_in(patch)}
    for path in paths:
        number, text = firsts.get(path, ("", ""))
        said = f"{one_line(path)}{number} was undone in turn {turn.number}"
        yield path, f"{said} ({objections.get(path, 'not editable')})" + (f": {text}" if text else ".")


def _first_change(rows: list[Row]) -> tuple[str, str]:
    """Return the place of the first change, and the first line that it adds or else removes."""
    for start, row in enumerate(rows):
        if row.text.startswith(("-", "+")):
            change = [one.text for one in takewhile(lambda one: not (one.old and one.new), rows[start:])]
            added = (text for text in change if text.startswith("+") and text[1:].strip())
            return f":{row.old or row.new}", one_line(next(added, row.text)[1:], 100)
    return "", ""


def listed(reasons: list[str]) -> str:
    more = [f"and {len(reasons) - MOST_REASONS:,} more"] if reasons[MOST_REASONS:] else []
    return "\n".join(f"- {reason}" for reason in [*reasons[:MOST_REASONS], *more])
