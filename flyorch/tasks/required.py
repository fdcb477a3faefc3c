"""A task's `require`: the tests that must come to pass, while the others must only not get worse."""

import difflib
import re
from collections.abc import Sequence

from flyorch.journal.results import Result, Results
from flyorch.tasks.counting import family, is_real
from flyorch.tasks.task import CannotScore
from flyorch.text import one_line

MISSING = "(required: "
# Runners join a folder, a file, a class and a test in different ways, and users copy what they see.
_JOINT = re.compile(r"\.py(?=::|$)|::|[./\\]| [>\u203a] ")


def _parts(name: str) -> str:
    return "\n".join(filter(None, _JOINT.split(name)))


class Required:
    """A pattern matches whole parts of a test's name or file. Only `*` and `?` are wildcards."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = {}
        for pattern in patterns:
            wanted = re.escape(_parts(pattern)).replace(r"\*", ".*").replace(r"\?", ".")
            self._patterns[pattern] = re.compile(rf"(?s)(^|\n){wanted}($|[\n\[])")

    def check(self, baseline: Results) -> None:
        """Refuse a pattern that matches no test, unless it may name one that does not load yet."""
        counted = [test for test in baseline.tests if test.outcome != "skipped"]
        for pattern in self._patterns if all(map(is_real, counted)) else ():
            if not any(self._matches(pattern, test) for test in counted):
                names = [test.name for test in baseline.failing or counted]
                near = difflib.get_close_matches(pattern, names, 1, cutoff=0)
                raise CannotScore(
                    f"The `require` pattern {one_line(pattern)!r} matches no test that runs. "
                    f"The tests have names such as {one_line(near[0] if near else '')}."
                )

    def applied_to(self, results: Results, baseline: Results) -> Results:
        if not self._patterns:
            return results
        failed_then = {test.name for test in baseline.tests if test.outcome == "failed"}
        known = {test.name for test in baseline.tests}
        passed_then = {family(test) for test in baseline.tests if test.outcome == "passed"}
        could_not_load = any(test.placeholder and test.outcome == "failed" for test in baseline.tests)

        def is_excused(test: Result) -> bool:
            if test.outcome != "failed" or any(self._matches(one, test) for one in self._patterns):
                return False
            # A name in brackets is a check of ours, such as that no test was weakened.
            has_just_loaded = could_not_load and is_real(test) and not test.name.startswith("(")
            is_new = test.name not in known and family(test) not in passed_then
            return test.name in failed_then or (has_just_loaded and is_new)

        ran = [test for test in results.tests if test.outcome != "skipped"]
        unmet = [one for one in self._patterns if not any(self._matches(one, test) for test in ran)]
        # While a required test is missing, any load error may be what hides it.
        tests = [
            test.model_copy(update={"excused": True})
            if is_excused(test) and (is_real(test) or not unmet)
            else test
            for test in results.tests
        ]
        tests += [
            Result(name=f"{MISSING}{one_line(pattern)})", outcome="failed", message="No such test ran.")
            for pattern in unmet
        ]
        return results.model_copy(update={"tests": tests})

    def _matches(self, pattern: str, test: Result) -> bool:
        title = test.name.rpartition("::")[2]
        names = [test.name, test.name.replace("::", " ")]
        names += [f"{test.file}::{name}" for name in (title, test.name)]
        return not is_missing(test) and any(self._patterns[pattern].search(_parts(name)) for name in names)


def is_missing(test: Result) -> bool:
    return test.name.startswith(MISSING)
