"""Runs a task's `[checks]`: commands such as a linter, which must pass besides the tests."""

from flyorch.journal.results import Result, Results
from flyorch.tasks.files import Changes
from flyorch.tasks.suite import Suite
from flyorch.text import last_words, plain

OUTPUT_CHARACTERS = 2000


def with_checks(suite: Suite, changes: Changes, results: Results, baseline: Results | None) -> Results:
    """Count each check that fails as a failing test, unless it failed at the start, or this is the start."""
    passed_then = (
        {check.name for check in baseline.checks if check.outcome == "passed"} if baseline else set()
    )
    checks = []
    for name, line in suite.task.checks.items():
        ended, output = suite.run_check(line, changes)
        check = Result(
            name=name, outcome="passed", id=line, detail=plain(output)[-OUTPUT_CHARACTERS:].strip("\n")
        )
        failure = {
            "outcome": "failed",
            "message": last_words(output) or f"It {ended}.",
            "excused": name not in passed_then,
        }
        checks.append(check if ended.succeeded else check.model_copy(update=failure))
    failing = [
        Result(name=f"(the check {check.name})", outcome="failed", message=check.message)
        for check in checks
        if check.outcome == "failed" and not check.excused
    ]
    broken = [*results.broken, *(test.name for test in failing)]
    return results.model_copy(
        update={"checks": checks, "tests": [*results.tests, *failing], "broken": broken}
    )
