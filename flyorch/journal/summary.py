"""Where a run stands: as the JSON that `status`, `run` and `demo` print, and in words."""

from pathlib import Path
from typing import Any

from flyorch.journal.budget import Spending, describe_amount
from flyorch.journal.records import Answered, ReflexAnswer, RunStarted, Score
from flyorch.journal.results import Results
from flyorch.journal.run import RunReader
from flyorch.journal.state import Attempt, RunStatus
from flyorch.text import counted

WITHHELD = "(withheld with the source)"
NO_BRAIN = "none (no condition of this run has one)"


def brain_label(started: RunStarted) -> str:
    return started.brain.label if started.brain else NO_BRAIN


def describe_tokens(spent: Spending) -> str:
    return _known(f"{spent.tokens:,}", spent.tokens, spent.sends_of_unknown_tokens)


def describe_cost(spent: Spending) -> str:
    return _known(describe_amount("cost", spent.cost), spent.cost, spent.sends_of_unknown_cost)


def describe_answer(answered: Answered) -> str:
    cause = (answered.cause or "").replace("_", " ")
    if answered.outcome == "stopped":
        return "stopped at its deadline" if cause == "seconds" else f"stopped at the limit on {cause}"
    return f"failed ({cause})" if answered.outcome == "failed" else answered.outcome


def describe_reflexes(answers: list[ReflexAnswer]) -> str:
    """Each reflex's stimulus, then its answer."""
    return "; ".join(f"{one.name} {one.stimulus_hz:g} -> {one.output_hz:.0f} Hz" for one in answers)


def _known(figure: str, amount: float, unknown_sends: int) -> str:
    if not unknown_sends:
        return figure
    return f"unknown (at least {figure})" if amount else "unknown"


def summarise(run: RunReader, path: Path, status: RunStatus) -> dict[str, Any]:
    state, started = run.state, run.state.started
    return {
        "status": status,
        "reason": state.stopped.reason if state.stopped else None,
        "message": stop_message(run),
        "run_dir": str(path),
        "task": started.task.name,
        "brain": started.brain.model_dump() if started.brain else None,
        "backend": started.backend.model_dump(mode="json"),
        "limits": [limit.model_dump() for limit in state.budget.limits],
        "calls_used": state.spent.calls,
        **usage_of(state.spent),
        "attempts": [
            {
                **attempt_row(attempt),
                "patch": patch_of(run, attempt),
                "skipped": attempt.score.skipped,
                "load_errors": attempt.score.load_errors,
                **doubts_about(run, attempt.score),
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
        "total": score.total,
    }


def describe_uncounted(skipped: int, load_errors: int) -> str:
    """What follows a count of passing tests, which alone would hide these."""
    parts = [f"{skipped:,} skipped"] if skipped else []
    parts += [counted(load_errors, "load error")] if load_errors else []
    return f" ({', '.join(parts)})" if parts else ""


def describe_score(score: Score) -> str:
    return f"{score.passed}/{score.total}{describe_uncounted(score.skipped, score.load_errors)}"


def doubts_about(run: RunReader, score: Score) -> dict[str, list[str]]:
    """The flaky tests' names, and the reasons to review the patch."""
    if (score.flaky or score.reasons_for_review) and not run.store.is_withheld(score.results):
        results = run.store.read_model(score.results, Results)
        return {"flaky": results.flaky, "review": results.review}
    return {"flaky": [WITHHELD] * score.flaky, "review": [WITHHELD] * score.reasons_for_review}


def usage_of(spent: Spending) -> dict[str, object]:
    """An unknown figure is null, and what was reported stands beside it as a lower bound."""
    return {
        "tokens": None if spent.sends_of_unknown_tokens else spent.tokens,
        "tokens_at_least": spent.tokens,
        "cost": None if spent.sends_of_unknown_cost else spent.cost,
        "cost_at_least": spent.cost,
    }


def patch_of(run: RunReader, attempt: Attempt) -> str | None:
    has_patch = attempt.status != "running" and attempt.best_turn and not run.store.manifest
    return str(run.directory.patch(attempt.name)) if has_patch else None


def stop_message(run: RunReader) -> str | None:
    stopped = run.state.stopped
    if stopped is None or stopped.message is None or not run.store.path_of(stopped.message).exists():
        return None
    return run.store.read(stopped.message).decode()
