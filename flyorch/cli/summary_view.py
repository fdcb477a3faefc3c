"""Prints where a run stands, and what to do next."""

import json
import re
import sys
import textwrap
from pathlib import Path

from flyorch.journal import summary
from flyorch.journal.answers import describe_answer
from flyorch.journal.endings import ending_of
from flyorch.journal.review import goal_tests, last_word, listed, needs_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunStatus, best_among
from flyorch.text import clip, in_columns, one_line, plain, some_of

MOST_FAILURES = 20
MOST_PATCH_CHARACTERS = 20_000
EXAMPLE = re.compile(r"""\w\(|[`"=\d]|\s'|->""")


def show_summary(
    run: RunReader, path: Path, status: RunStatus, as_json: bool, trouble_to_stderr: bool = False
) -> None:
    """Print plain lines, as rich would take long to lay out thousands of attempts."""
    ending = ending_of(run, status, str(path))
    # What needs review is said first, unless a run has just printed its turns and this is the last word.
    leads = ending and needs_review(run.state) and not (run.state.applied or trouble_to_stderr or as_json)
    if ending and leads:
        print(plain(ending.message))
    if as_json:
        print(json.dumps(summary.summarise(run, path, status)), flush=True)
    else:
        print(plain("\n".join(_lines(run, path, status))), flush=True)
    if ending and not leads and (trouble_to_stderr or not as_json):
        troubled = trouble_to_stderr and (as_json or not run.state.ended)
        print("\n" + plain(ending.message), file=sys.stderr if troubled else sys.stdout)


def _lines(run: RunReader, path: Path, status: RunStatus) -> list[str]:
    state, started = run.state, run.state.started
    calls = f"{state.spent.calls:,} of {state.budget.amount('run', 'calls'):,.0f} calls"
    tokens, cost = summary.describe_tokens(state.spent), summary.describe_cost(state.spent)
    rows = [("Attempt", "Result", "Calls", "Tests", "Instructions"), *map(_attempt_row, state.attempts)]
    return [
        f"\nRun      {path}: {status.replace('_', ' ')}",
        f"Task     {one_line(started.task.name)}",
        f"Brain    {summary.brain_label(started.brain)}",
        f"Agent    {state.backend.label}",
        f"Spent    {calls}; tokens {tokens}; cost {cost}",
        *(f"         {line}" for line in summary.describe_models(state.spent_by_model)),
        *([f"Notes    {len(state.unsent_notes)} that no prompt has had yet"] if state.unsent_notes else []),
        "",
        in_columns(rows),
        *(line for attempt in state.attempts[: state.begun] for line in _doubts(run, attempt)),
        *result_lines(run),
        *_last_word(run),
    ]


def _doubts(run: RunReader, attempt: Attempt) -> list[str]:
    doubts, state = summary.doubts_about(run, attempt), run.state
    flaky = [f"\nFlaky in {attempt.name}: {some_of(doubts['flaky'], 9)}"] if doubts["flaky"] else []
    is_in_ending = (
        state.ended and state.succeeded and attempt.best_turn is state.best_turn and not state.applied
    )
    heading = f"\nReasons to review the patch of {attempt.name}:"
    return [*flaky, heading, listed(doubts["review"])] if doubts["review"] and not is_in_ending else flaky


def _attempt_row(attempt: Attempt) -> tuple[str, ...]:
    if attempt.status == "pending":
        return attempt.name, "not started", "", "", ""
    result, last = attempt.status.replace("_", " "), attempt.last_answer
    if attempt.status == "failed" and last:
        result = describe_answer(last)
    baseline, score = attempt.floor, attempt.score
    choices = ", ".join(turn.job.label for turn in attempt.turns if turn.job)
    tests = f"{baseline.passed}/{baseline.total - baseline.unproven} -> {summary.describe_score(score)}"
    return attempt.name, "open" if result == "running" else result, str(attempt.spent.calls), tests, choices


def result_lines(run: RunReader) -> list[str]:
    """Name the best patch, and what still fails with it."""
    best, state = best_among(run.state.attempts), run.state
    attempt = best[0] if best else state.last_attempt
    if attempt is None:
        return []
    names = summary.names_in(run, attempt.score if attempt.open_claim else summary.best_score(state))
    failing, excused = names["failing"] or [], names["excused"] or []
    lines = _goal_lines(run, attempt) + (["Still failing:"] if failing else [])
    lines += [f"- {one_line(name)}" for name in failing[:MOST_FAILURES]]
    lines += [f"- and {len(failing) - MOST_FAILURES:,} more"] if failing[MOST_FAILURES:] else []
    if not state.succeeded and (broken := _failing_with_last_edit(run, attempt)):
        lines.append(f"The last edit broke tests, and with it these fail: {some_of(broken, 5)}")
    lines += [f"Failing as before, and not required: {some_of(excused, 5)}"] if excused else []
    lines += [f"New tests that pass: {some_of(added, 5)}"] if (added := names["added_tests"]) else []
    lines += [f"Check {one_line(name)}: {outcome}" for name, outcome in (names["checks"] or {}).items()]
    lines += names["remarks"] or []
    if (patch := summary.patch_of(run, attempt)) and (
        attempt.status == "success" or not state.started.task.built_in
    ):
        lines.append(f"Patch: {patch}")
    if tests := summary.new_tests_of(run, attempt):
        lines.append(f"New tests by the agent, set aside: {tests}")
    return ["", *lines] if lines else []


def _failing_with_last_edit(run: RunReader, attempt: Attempt) -> list[str] | None:
    """Name what fails after the last turn, if that broke tests and was therefore put aside."""
    last = next((turn for turn in reversed(attempt.turns) if turn.evaluated), None)
    if not (last and last.evaluated and last.evaluated.score.broken) or last is run.state.best_turn:
        return None
    failing: list[str] | None = summary.names_in(run, last.evaluated.score)["failing"]
    return failing


def _goal_lines(run: RunReader, attempt: Attempt) -> list[str]:
    if not (tests := goal_tests(run, attempt.ground)):
        return []
    lines = ["The agent's tests of the goal, and how they failed before:"]
    lines += [f"- {one_line(f'{test.name}: {test.message}', 400)}" for test in tests[:MOST_FAILURES]]
    from flyorch.runner.settings import stored_settings  # which is slow to load, and seldom needed

    if (
        run.state.baseline.unproven
        and not run.store.manifest
        and not EXAMPLE.search(stored_settings(run).goal_text)
    ):
        lines.append(
            "The goal gave no example, so these tests are the agent's reading of it. Next time, give one."
        )
    return lines


def _last_word(run: RunReader) -> list[str]:
    """Show the agent's last message in full, and the change that it proposes if it disputes a test."""
    state = run.state
    said = last_word(run, state.answers[-1]) if state.is_work and state.answers else ""
    lines = ["", "The agent's last word:", textwrap.indent(said, "  ")] if said else []
    turn = state.open_attempt.open_claim if state.open_attempt else None
    if turn and turn.answered and (patch := turn.answered.undone_patch) and not run.store.is_withheld(patch):
        proposed = clip(run.store.read(patch).decode(errors="replace"), MOST_PATCH_CHARACTERS)
        lines += ["", "The change that it proposes:", textwrap.indent(proposed.rstrip(), "  ")]
    return lines
