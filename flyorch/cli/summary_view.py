"""Prints where a run stands, and what to do next."""

import json
import shlex
import sys
from pathlib import Path

from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunStatus
from flyorch.journal.summary import (
    brain_label,
    describe_answer,
    describe_cost,
    describe_score,
    describe_tokens,
    doubts_about,
    patch_of,
    stop_message,
    summarise,
)
from flyorch.text import one_line, plain, some_of

MOST_REASONS = 10
MORE_OF = {"seconds": " --seconds 300", "steps": " --steps 200", "output_bytes": " --output-mb 50"}


def show_summary(
    run: RunReader, path: Path, status: RunStatus, as_json: bool, trouble_to_stderr: bool = False
) -> None:
    """Plain lines: laying out a table of thousands of attempts would take longer than reading them."""
    advice = "" if run.store.manifest else _advice(run, status)  # nothing can be done with a published run
    print(
        json.dumps(summarise(run, path, status)) if as_json else plain("\n".join(_lines(run, path, status))),
        flush=True,
    )
    if advice and (trouble_to_stderr or not as_json):
        troubled = trouble_to_stderr and (as_json or not run.state.ended)
        print("\n" + plain(advice), file=sys.stderr if troubled else sys.stdout)


def _lines(run: RunReader, path: Path, status: RunStatus) -> list[str]:
    state, started = run.state, run.state.started
    calls = f"{state.spent.calls:,} of {state.budget.amount('run', 'calls'):,.0f} calls"
    rows = [("Attempt", "Result", "Calls", "Tests", "Instructions"), *map(_attempt_row, state.attempts)]
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    return [
        f"\nRun      {path}: {status.replace('_', ' ')}",
        f"Task     {one_line(started.task.name)}",
        f"Brain    {brain_label(started)}",
        f"Agent    {started.backend.label}",
        f"Spent    {calls}; tokens {describe_tokens(state.spent)}; cost {describe_cost(state.spent)}\n",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        *(line for attempt in state.attempts[: state.begun] for line in _doubts(run, attempt)),
    ]


def _doubts(run: RunReader, attempt: Attempt) -> list[str]:
    doubts = doubts_about(run, attempt.score)
    flaky = [f"\nFlaky in {attempt.name}: {some_of(doubts['flaky'], 9)}"] if doubts["flaky"] else []
    heading = (
        [f"\nReview the patch of {attempt.name} before you trust its score:"] if doubts["review"] else []
    )
    return [*flaky, *heading, *(f"- {reason}" for reason in doubts["review"][:MOST_REASONS])]


def _attempt_row(attempt: Attempt) -> tuple[str, ...]:
    if attempt.status == "pending":
        return attempt.name, "not started", "", "", ""
    result, last = attempt.status.replace("_", " "), attempt.last_answer
    if attempt.status == "failed" and last:
        result = describe_answer(last)
    baseline, score = attempt.baseline, attempt.score
    choices = ", ".join(turn.decided.instruction.label for turn in attempt.turns if turn.decided)
    tests = f"{baseline.passed}/{baseline.total} -> {describe_score(score)}"
    return attempt.name, "open" if result == "running" else result, str(attempt.spent.calls), tests, choices


def _advice(run: RunReader, status: RunStatus) -> str:
    state, place = run.state, f"--run-dir {shlex.quote(str(run.directory.path))}"
    if status == "recovery_error":
        return (
            "A crash left a send open. It may have been paid for, and will not be sent again.\n"
            f"Run `flyorch reconcile {place}`."
        )
    lines = [message] if (message := stop_message(run)) else []
    if status in ("paused", "interrupted") and not lines:
        lines.append(f"Go on with `flyorch run {place}`.")
    if winner := next((attempt for attempt in state.attempts if attempt.status == "success"), None):
        lines.append(f"Patch: {patch_of(run, winner)}")
        command = "report" if state.started.task.built_in else "apply"
        lines += [f"Next: flyorch {command} {place}"] if state.ended else []
    elif state.ended and state.begun:
        last = state.attempts[state.begun - 1].last_answer
        more = MORE_OF.get(last.cause or "", "") if last and last.outcome == "stopped" else ""
        how = "go on from the best patch" if any(a.best_turn for a in state.attempts) else "try again"
        lines.append(f"No attempt succeeded. To {how}: flyorch extend {place} --calls 5{more}")
    return "\n".join(lines)
