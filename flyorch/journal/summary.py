"""Where a run stands: as the JSON that `status`, `run` and `demo` print, and in words."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from flyorch.journal.budget import Spending, describe_amount
from flyorch.journal.endings import ending_of
from flyorch.journal.records import BrainInfo, Candidate, ReflexAnswer, Score
from flyorch.journal.results import UNPROVEN, Result, Results
from flyorch.journal.review import WITHHELD, goal_tests, last_word, needs_review, reasons_for_review
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunState, RunStatus
from flyorch.text import counted, one_line

NO_BRAIN = "none (no selector here has one)"


def brain_label(brain: BrainInfo | None) -> str:
    return brain.label if brain else NO_BRAIN


def describe_tokens(spent: Spending) -> str:
    return _known(f"{spent.tokens:,}", spent.tokens, spent.calls_of_unknown_tokens)


def describe_cost(spent: Spending) -> str:
    return _known(describe_amount("cost", spent.cost), spent.cost, spent.calls_of_unknown_cost)


def describe_values(candidates: list[Candidate]) -> str:
    return ", ".join(f"{one.instruction.label} {one.value:z.2f}" for one in candidates)


def describe_reflexes(answers: list[ReflexAnswer]) -> str:
    """Give each reflex's stimulus, and then its answer."""
    return "; ".join(f"{one.name} {one.stimulus_hz:g} -> {one.output_hz:.0f} Hz" for one in answers)


def _known(figure: str, amount: float, unknown_calls: int) -> str:
    if not unknown_calls:
        return figure
    return f"unknown (at least {figure})" if amount else "unknown"


def summarise(run: RunReader, path: Path, status: RunStatus) -> dict[str, Any]:
    state, started = run.state, run.state.started
    ending = ending_of(run, status, str(path))
    return {
        "needs_review": needs_review(state),
        "status": status,
        "reason": state.stopped.reason if state.stopped else None,
        "message": ending.message if ending else None,
        "next": ending.command if ending else None,
        "applied": state.applied and state.applied.attempt,
        "last_word": last_word(run, state.answers[-1]) if state.is_work and state.answers else None,
        "policy": started.policy,
        "run_dir": str(path),
        "task": started.task.name,
        "brain": started.brain.model_dump() if started.brain else None,
        "backend": state.backend.model_dump(mode="json"),
        "limits": [limit.model_dump() for limit in state.budget.limits],
        "calls_used": state.spent.calls,
        **usage_of(state.spent),
        "models": by_model(state.spent_by_model),
        "attempts": [
            {
                **attempt_row(attempt),
                "patch": patch_of(run, attempt),
                "skipped": attempt.score.skipped,
                "load_errors": attempt.score.load_errors,
                **doubts_about(run, attempt),
                **names_in(run, attempt.score),
                "goal_tests": [
                    test.model_dump(include={"name", "message"}) for test in goal_tests(run, attempt.ground)
                ],
                "new_tests": new_tests_of(run, attempt),
            }
            for attempt in state.attempts[: state.begun]
        ],
        "pending": [attempt.name for attempt in state.attempts[state.begun :]],
    }


def attempt_row(attempt: Attempt) -> dict[str, object]:
    score = attempt.score
    return {
        "name": attempt.name,
        "condition": attempt.plan.condition,
        "status": attempt.status,
        "calls": attempt.spent.calls,
        "baseline_passed": attempt.baseline.passed,
        "passed": score.passed,
        "total": score.total - score.unproven,
    }


def describe_uncounted(skipped: int, load_errors: int) -> str:
    """Return what follows a count of passing tests, which alone would hide these."""
    parts = [f"{skipped:,} skipped"] if skipped else []
    parts += [counted(load_errors, "load error")] if load_errors else []
    return f" ({', '.join(parts)})" if parts else ""


def describe_score(score: Score) -> str:
    uncounted = describe_uncounted(score.skipped, score.load_errors)
    return f"{score.passed}/{score.total - score.unproven}{uncounted}"


def best_score(state: RunState) -> Score:
    """Return the score of the patch that `apply --partial` would take, or else the baseline."""
    best = state.best_turn
    return best.evaluated.score if best and best.evaluated else state.baseline


def describe_result(state: RunState) -> str:
    before, after = state.baseline_of(state.best_turn), best_score(state)
    tests = "required tests" if after.excused else "tests"
    verdict = "Needs review" if needs_review(state) else "Fixed" if state.succeeded else "Not fixed"
    if verdict == "Fixed" and state.baseline.unproven:
        verdict = "It passes the tests that it wrote"
    when = "at the start" if before == state.baseline else "without the change to the code"
    return (
        f"{verdict}: {describe_score(after)} {tests} pass after "
        f"{counted(state.spent.calls, 'call')}, and {describe_score(before)} did {when}."
    )


def doubts_about(run: RunReader, attempt: Attempt) -> dict[str, list[str]]:
    """Return the flaky tests' names, and the reasons to review the attempt's best patch."""
    score, best = attempt.score, attempt.best_turn
    is_told = score.flaky and not run.store.is_withheld(score.results)
    flaky = run.store.read_model(score.results, Results).flaky if is_told else [WITHHELD] * score.flaky
    return {"flaky": flaky, "review": reasons_for_review(run, best)}


def usage_of(spent: Spending) -> dict[str, object]:
    """An unknown figure is null, and what was reported stands beside it as a lower bound."""
    return {
        "tokens": None if spent.calls_of_unknown_tokens else spent.tokens,
        "tokens_at_least": spent.tokens,
        "cost": None if spent.calls_of_unknown_cost else spent.cost,
        "cost_at_least": spent.cost,
    }


def by_model(spendings: Mapping[str, Spending]) -> list[dict[str, object]]:
    return [{"model": model, "calls": spent.calls, **usage_of(spent)} for model, spent in spendings.items()]


def describe_models(spendings: Mapping[str, Spending]) -> list[str]:
    """Return a line for each model, if there has been more than one."""
    lines = [f"{one_line(model)}: {describe_spending(spent)}" for model, spent in spendings.items()]
    return lines if lines[1:] else []


def describe_spending(spent: Spending) -> str:
    return f"{counted(spent.calls, 'call')}; tokens {describe_tokens(spent)}; cost {describe_cost(spent)}"


def names_in(run: RunReader, score: Score) -> dict[str, Any]:
    """Name the tests that fail, are excused or are added, unless they are built in or withheld."""
    if run.state.started.task.built_in or run.store.is_withheld(score.results):
        return dict.fromkeys(("failing", "excused", "added_tests", "remarks", "checks"))
    results = run.store.read_model(score.results, Results)
    return {
        "failing": [test.name for test in results.failing if test.name != UNPROVEN],
        "excused": [test.name for test in results.excused],
        "added_tests": results.added,
        "remarks": results.remarks,
        "checks": {check.name: describe_check(check) for check in results.checks},
    }


def describe_check(check: Result) -> str:
    return "failed, as at the start" if check.excused else check.outcome


def patch_of(run: RunReader, attempt: Attempt) -> str | None:
    return _written(run, attempt, "") if attempt.best_turn else None


def new_tests_of(run: RunReader, attempt: Attempt) -> str | None:
    return _written(run, attempt, "tests") if attempt.set_aside else None


def _written(run: RunReader, attempt: Attempt, part: str) -> str | None:
    """Patches are written when an attempt ends, and whenever work stops."""
    is_written = attempt.status != "running" or (run.state.is_work and run.state.stopped is not None)
    return str(run.directory.patch(attempt.name, part)) if is_written and not run.store.manifest else None
