"""A run as a story: what had happened when a turn began, and which turns are worth a clip."""

from flyorch.errors import FlyorchError
from flyorch.journal.answers import has_erred
from flyorch.journal.state import Attempt, RunState, Turn
from flyorch.runner.selectors import observation_of
from flyorch.selectors.registry import BUILT_IN
from flyorch.text import counted, one_line, some_of

MOST_HIGHLIGHTS = 4


def situation_of(attempt: Attempt) -> str:
    """Say what the latest turn had to decide on. It holds only counts, so it needs no mask."""
    seen = observation_of(attempt)
    tests = seen.total - (seen.wants == "proof")
    if seen.passed < tests:
        state = f"{tests - seen.passed:,} of {counted(tests, 'test')} failing"
    else:
        state = "no test for the goal" if seen.wants == "proof" else "every test passing"
    if seen.wants == "challenge":
        state += " and a patch to challenge"
    event = _last_event(attempt, seen.history)
    opening = f"{event}, leaving" if event else "The work began with"
    return f"{opening} {state}." + " This is the last call." * (seen.calls_left == 1)


def _last_event(attempt: Attempt, history: tuple[str, ...]) -> str:
    *earlier, now = attempt.turns
    last = next((turn for turn in reversed(earlier) if turn.answered), None)
    if not (last and last.answered):
        return ""
    if last.before.unproven and not now.before.unproven and history[-1] != "broke":
        return "The agent wrote a test of the goal"
    if has_erred(last.answered) and history[-1] not in ("gained", "broke"):
        return "The agent's call ended with an error"
    gain = now.before.passed - last.before.passed
    lost = max(-gain, now.before.broken - last.before.broken)
    again = history[-2:-1] in (("stalled",), ("broke",))
    wrote = {
        "proof": "wrote no test that counts",
        "challenge": "found no fault" if last.is_solved else "found a fault in the patch",
        None: "ran the tests",
    }
    return {
        "investigated": "The agent looked for the cause",
        "tested": f"The agent {wrote[last.observed.wants]}",
        "free": "There was no test to write",
        "cut_short": "The last Fix was cut short",
        "broke": f"The last Fix broke {counted(lost, 'test')}",
        "stalled": "Two Fixes in a row gained nothing" if again else "The last Fix gained nothing",
        "gained": f"The last Fix mended {counted(gain, 'test') if gain else 'a check'}",
    }[history[-1]]


def turns_to_film(state: RunState, is_running: bool, name: str | None, number: int | None) -> list[Turn]:
    """Return the turn that is asked for, or else the highlights of one attempt."""
    played = {
        attempt.name: turns
        for attempt in state.attempts
        if (turns := [turn for turn in attempt.turns if turn.closed or (turn.decided and not is_running)])
    }
    if not played:
        raise FlyorchError("This run has finished no turn, so there is nothing to film. Wait, or resume it.")
    if name is not None and name not in played:
        raise FlyorchError(
            f"No attempt {one_line(name)} has a finished turn. Give one of {some_of([*played])}."
        )
    attempts = [
        attempt for attempt in state.attempts if attempt.name in played and name in (None, attempt.name)
    ]
    if number is None:
        return _highlights(played[max(attempts, key=_interest).name])
    for attempt in sorted(attempts, key=_interest, reverse=True):
        if found := [turn for turn in played[attempt.name] if turn.number == number]:
            return found
    last = max(played[attempt.name][-1].number for attempt in attempts)
    raise FlyorchError(f"There is no finished turn {number}. Give --turn a number from 1 to {last}.")


def _interest(attempt: Attempt) -> tuple[bool, bool, bool, int]:
    """Rank an attempt by whether it shows a circuit, a brain and a success, and then by its variety."""
    kind, decisions = BUILT_IN.get(attempt.plan.condition), [t.decided for t in attempt.turns if t.decided]
    return (
        any(decided.circuit for decided in decisions),
        bool(kind and kind.needs_brain),
        attempt.status == "success",
        len({decided.instruction for decided in decisions}),
    )


def _highlights(turns: list[Turn]) -> list[Turn]:
    """Take the last turn, the first of each instruction, and then those that moved the score most."""
    firsts = {turn.job: turn for turn in reversed(turns)}.values()
    moving = [turn for turn in turns if turn.evaluated and turn.passed != turn.before.passed]
    moving.sort(key=lambda turn: -abs(turn.passed - turn.before.passed))
    chosen = list({turn.number: turn for turn in (turns[-1], *firsts, *moving)}.values())
    return sorted(chosen[:MOST_HIGHLIGHTS], key=lambda turn: turn.number)
