"""What is said of each way in which a run can stop: the cause, and a command that goes on from there.

The terminal, the JSON and the pages all take it from here.
"""

import math
import re
import shlex
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from pathlib import Path

from flyorch.journal.answers import describe_answer, error_of, has_erred, read_if_intact
from flyorch.journal.budget import Measure
from flyorch.journal.directory import is_in_study, is_queue
from flyorch.journal.records import Answered, PatchApplied, Waiting
from flyorch.journal.results import Results
from flyorch.journal.review import (
    WITHHELD,
    listed,
    needs_review,
    reasons_for_review,
    undone_edits,
    with_undone,
)
from flyorch.journal.run import RunReader
from flyorch.journal.state import RunState, RunStatus, Turn
from flyorch.text import counted, some_of

ASKED, UNKNOWN_USAGE, STUCK = "stop_after_attempts", "unknown_usage", "stuck"
NEEDS_DECISION, PAUSE, SHARE = "needs_decision", "pause", "share"
OPEN_CALL = "A crash left a call open. It may have been paid for, and will not be sent again."
PAUSES = {
    ASKED: "Paused as asked.",
    PAUSE: "Paused as asked.",
    SHARE: "It has used its share of the budget.",
    "extended": "The budget has been extended.",
    "reconciled": "The call that a crash left open is closed, and stays spent.",
    UNKNOWN_USAGE: (
        "The usage of a call is unknown, so the token or cost cap can no longer be checked. "
        "Look it up with your provider."
    ),
}
HINTS = {
    "rate_limit": "With a long enough --max-wait SECONDS, the run waits by itself.",
    "unknown_model": "To correct one, add it to the next command.",
}
CUT_SHORT = {
    "disqualified": "Disqualified for changing files that may not be edited: {}.",
    "failed": "Ended by a call that failed or reached a limit: {}.",
}
MORE_CALLS = 5
MORE_FOR_A_TURN = {"seconds": "--seconds 300", "steps": "--steps 200", "output_bytes": "--output-mb 50"}
STEERING = ("run", "extend", "reconcile", "decide", "say")


@dataclass(frozen=True)
class Ending:
    cause: str
    command: str | None = None

    @property
    def message(self) -> str:
        return f"{self.cause}\nNext: `{self.command}`" if self.command else self.cause


@dataclass(frozen=True)
class Commands:
    """This writes commands on one run that work as printed. `place` is the reader's name for it."""

    run: RunReader
    place: str

    def __call__(self, name: str, *flags: str) -> str | None:
        folder, place = self.run.directory.path.resolve(), Path(self.place)
        if self.run.store.manifest or (name in STEERING and is_in_study(folder)):
            return None  # a published copy cannot go on, and only its study may move a study's run
        if name in STEERING and is_queue(folder.parent):
            place = place.parent if is_queue(place.parent) else folder.parent
            item = ("--item", re.split(r"\D", folder.name)[0])
            name, flags = (name, (*flags, *item)) if name in ("decide", "say") else ("status", ())
        return shlex.join(["flyorch", name, "--run-dir", str(place), *flags])

    def quoted(self, name: str, *flags: str) -> str:
        """Return the command for the middle of a sentence, which needs at least its name."""
        return f"`{self(name, *flags) or shlex.join(['flyorch', name, *flags])}`"


def ending_of(run: RunReader, status: RunStatus, place: str) -> Ending | None:
    """Return None while the run is at work. `place` is its folder, as the reader would name it."""
    state = run.state
    if status == "running":
        return Ending(describe_wait(state.wait)) if state.wait else None
    command = Commands(run, place)
    if status == "recovery_error":
        return Ending(OPEN_CALL, command("reconcile"))
    if state.open_attempt and (turn := state.open_attempt.open_claim):
        return _claim(turn, command)
    if not state.ended:
        is_blind = state.usage_in_doubt and status == "paused" and not state.succeeded_for_good
        go_on = command("extend", *_grants(state)) if is_blind else command("run")
        return Ending(_why_stopped(run, status), go_on)
    if state.succeeded:
        return _success(run, command)
    if state.had_nothing_to_do:
        cause = (
            "Every test passed when the run began, so it made no call. "
            "Say what is wrong with --goal, or check the task if some should fail."
        )
        return Ending(cause, command("run", "--fresh"))
    return _undone_was_needed(run, command) or _unsolved(run, command)


def _unsolved(run: RunReader, command: Commands) -> Ending:
    """An error has a line of its own, as it is private. The pages for viewers leave such lines out."""
    state, best = run.state, run.state.best_turn
    has_progress = best and best.passed > state.baseline_of(best).passed
    partial = has_progress and not state.started.task.built_in and command("apply", "--partial")
    offer = f" `{partial}` applies the best patch so far." if partial else ""
    offer = f" {_applied(state.applied)}" if state.applied else offer
    go_on = command("run") if state.unsent_notes and state.may_go_on else command("extend", *_grants(state))
    if erred := list(takewhile(has_erred, reversed(state.answers))):
        cause = (
            f"No attempt succeeded. {_last_calls(erred)} Cure that first, as the next call would end so too."
        )
        # An extension with no grant goes on with the calls that are left, from what they have brought.
        can_go_on = state.may_go_on and (best or state.attempts[state.begun - 1].ground)
        go_on = command("extend") if can_go_on else command("run", "--fresh")
        return Ending(cause + offer + _error_line(run, erred[0]), go_on)
    cause = _why_unsolved(run, command)
    if errors := list(filter(has_erred, state.answers)):
        cause += f" There was an error in {len(errors):,} of {counted(len(state.answers), 'call')}."
        offer += _error_line(run, errors[-1])
    return Ending(cause + offer, go_on)


def _last_calls(latest_first: list[Answered]) -> str:
    said = [describe_answer(answered) for answered in latest_first]
    alike = len(list(takewhile(said[0].__eq__, said)))
    which = f"Each of the last {alike:,} calls" if alike > 1 else "The last call"
    return f"{which} {'' if said[0].startswith(('failed', 'ended')) else 'was '}{said[0]}."


def _error_line(run: RunReader, answered: Answered) -> str:
    return f"\n- {error}" if (error := error_of(run, answered)) else ""


def _success(run: RunReader, command: Commands) -> Ending:
    state = run.state
    winner = next(attempt for attempt in state.attempts if attempt.status == "success")
    passed = f"{winner.name} passed {'every required test' if winner.score.excused else 'every test'}"
    if state.baseline.unproven:
        passed = f"{winner.name} passes the tests that it wrote, and no test of yours got worse"
    if state.applied:
        return Ending(f"{passed}. {_applied(state.applied)}")
    if needs_review(state):
        reasons = listed(reasons_for_review(run, state.best_turn))
        advice = f"read this and {command.quoted('diff')} before you take its patch"
        cause = f"Needs review: {passed}, but {advice}.\n{reasons}"
        return Ending(cause, command("apply"))
    return Ending(
        f"{_limit_reached(state)}{passed}.", command("report" if state.started.task.built_in else "apply")
    )


def _claim(turn: Turn, command: Commands) -> Ending:
    answered = turn.answered
    assert answered, "a claim is part of an answer"
    if answered.claim == "blocked":
        cause = (
            "Needs a decision: the agent says that it is blocked. If you can help, refuse that, and say how "
            f"with --note. {command.quoted('decide', 'accept')} ends the attempt."
        )
        return Ending(cause, command("decide", "refuse"))
    cause = (
        f"Needs a decision: the agent disputes a test, and {command.quoted('diff', '--undone')} shows the "
        f"change that it proposes. To keep the test as it is, run {command.quoted('decide', 'refuse')}."
    )
    return Ending(cause, command("decide", "accept"))


def _applied(record: PatchApplied) -> str:
    how, time = "applied on a branch" if record.on_branch else "applied", datetime.fromisoformat(record.time)
    return f"The patch of {record.attempt} was {how} at {local_time(time)}."


def _undone_was_needed(run: RunReader, command: Commands) -> Ending | None:
    """More calls are no cure where the agent's whole change has already passed."""
    for turn in reversed(run.state.last_attempt.turns if run.state.last_attempt else []):
        if turn.evaluated and (score := turn.evaluated.score).needs_undone:
            is_withheld = run.store.is_withheld(score.results)
            paths = [WITHHELD] if is_withheld else run.store.read_model(score.results, Results).needs_undone
            lines = [
                f"No attempt succeeded, because edits to {some_of(paths, 9)} were undone.",
                listed(undone_edits(run, turn)),
                "With them, the tests pass. If they are right, make them yourself or name their files in "
                "`editable`, and run again with --fresh.",
            ]
            undone = with_undone(run.state, turn)
            shown, flags = (undone[-1], ["--undone"]) if undone else (turn, [])
            flags += ["--attempt", shown.observed.attempt, "--turn", str(shown.number)]
            return Ending("\n".join(filter(None, lines)), command("diff", *flags))
    return None


def describe_wait(wait: Waiting) -> str:
    what = "the server to be reachable" if wait.cause == "unreachable" else "the provider's limit to pass"
    return f"Waiting for {what}, until {local_time(wait.until)}."


def local_time(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S %Z}"


def failure_of(run: RunReader) -> str | None:
    """Return the error that stopped the run, unless it is withheld or damaged."""
    return read_if_intact(run, run.state.stopped.message if run.state.stopped else None) or None


def _why_stopped(run: RunReader, status: RunStatus) -> str:
    stopped = run.state.stopped
    if status == "interrupted" or stopped is None:
        return "The run was interrupted."
    said = PAUSES.get(stopped.reason) or failure_of(run)
    if said is None:
        return f"The run paused: {stopped.reason.replace('_', ' ')}."
    return f"{said} {HINTS[stopped.reason]}" if stopped.reason in HINTS else said


def _why_unsolved(run: RunReader, command: Commands) -> str:
    state, attempt = run.state, run.state.last_attempt
    cut_short = list(takewhile(lambda one: one.cause in MORE_FOR_A_TURN, reversed(state.answers)))
    if attempt and attempt.status == "blocked":
        return "The agent is blocked, as you agreed."
    if cut_short:
        return f"{_limit_reached(state)}No attempt succeeded. {_last_calls(cut_short)}"
    if attempt and attempt.score.unproven:
        return f"{_limit_reached(state)}No test of the agent's shows the goal to be unmet. An example helps."
    if attempt and attempt.status == "stuck":
        return (
            "The agent is stuck: its last turns brought no new edit. "
            f"Give it a hint with {command.quoted('say', 'HINT')}, or run it again with another --model."
        )
    said = [f"{_limit_reached(state)}No attempt succeeded."]
    for status, sentence in CUT_SHORT.items():
        if names := [attempt.name for attempt in state.attempts if attempt.status == status]:
            said.append(sentence.format(some_of(names)))
    return " ".join(said)


def _limit_reached(state: RunState) -> str:
    limit = state.budget.reached("run", state.spent)
    if limit is None or state.stopped is None or state.stopped.status != "budget_exhausted":
        return ""
    spent, estimate = state.spent, ""
    if limit.measure != "calls" and spent.cut_short:
        estimate = f", counting {counted(len(spent.cut_short), 'unfinished call')} like the largest"
    elif limit.measure != "calls" and spent.estimated_tokens:
        estimate = ", counting estimates for the requests whose usage the server did not give"
    default = "default " if limit.measure == state.budget.default_measure else ""
    return f"The {default}limit of {limit} is reached{estimate}. "


def _grants(state: RunState) -> list[str]:
    """Return the flags with which `extend` lets the run go on."""
    spent, budget = state.spent, state.budget
    shared: tuple[Measure, ...] = ("tokens", "cost")
    flags = [f"--{one} {math.ceil(spent.used(one))}" for one in shared if budget.left("run", one, spent) <= 0]
    if budget.left("run", "calls", spent) <= 0 or (state.ended and not flags):
        flags.insert(0, f"--calls {MORE_CALLS}")
    last = state.last_attempt.last_answer if state.last_attempt else None
    if last and last.outcome == "stopped" and last.cause in MORE_FOR_A_TURN:
        flags.append(MORE_FOR_A_TURN[last.cause])
    return [*" ".join(flags).split(), *(["--accept-unknown-usage"] if state.usage_in_doubt else [])]
