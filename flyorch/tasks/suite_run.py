"""What one start of the test command has given."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from flyorch.journal.results import Result, Results
from flyorch.privacy.known_secrets import KnownSecrets
from flyorch.process.supervisor import Exit
from flyorch.tasks.runners.runner import gist
from flyorch.tasks.watching import Use
from flyorch.text import last_words

EXIT_CHECK = "(the test command's exit code)"
_PLACE = re.compile(r"[^:]+\.py:")


@dataclass(frozen=True)
class SuiteRun:
    ended: Exit
    output: str
    tests: list[Result]
    problem: str = ""
    """This says why there are no tests to count, if there should be."""
    test_files: Collection[str] = ()
    use: Use | None = None
    """This is known if the run was watched."""

    def with_exit_check(self, results: Results) -> Results:
        """Add the exit code as a test if it shows a failure that the report has missed, such as a crash."""
        if results.failing or (results.total and self.ended.succeeded):
            return results
        if results.tests or self.problem:
            message = f"No test failed, but the command {self.ended}. {last_words(self.output)}"
            check = Result(name=EXIT_CHECK, outcome="failed", message=message)
        elif self.ended.succeeded:
            check = Result(name=EXIT_CHECK, outcome="passed")
        else:
            check = Result(name=EXIT_CHECK, outcome="failed", message=gist(self.output))
        return results.model_copy(update={"tests": [*results.tests, check]})

    @property
    def results(self) -> Results:
        return self.with_exit_check(Results(tests=self.tests))

    @property
    def all_said(self) -> str:
        return "\n".join([*(test.message for test in self.tests), self.output])

    def without(self, secrets: KnownSecrets) -> "SuiteRun":
        strike = secrets.strike_clipped
        tests = [_struck(test, strike) if test.outcome != "passed" else test for test in self.tests]
        return replace(self, output=strike(self.output), tests=tests, problem=strike(self.problem))


def _struck(test: Result, strike: Callable[[str], str]) -> Result:
    """Strike secrets from a test's message, but not from the file that skipped it: scores depend on that."""
    place = _PLACE.match(test.message) if test.outcome == "skipped" else None
    kept = place[0] if place else ""
    return test.model_copy(
        update={"message": kept + strike(test.message[len(kept) :]), "detail": strike(test.detail)}
    )
