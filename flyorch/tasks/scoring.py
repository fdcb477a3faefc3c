"""Turns the tests' results into a score, against the baseline and by `require`."""

import difflib
import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence

from flyorch.journal.results import UNPROVEN, Result, Results
from flyorch.tasks.task import CannotScore
from flyorch.text import one_line, some_of

MOST_RUNS, RUNS_TO_BLAME = 5, 3
# What pytest, PHPUnit, JUnit and Go add to a test's name for each of its cases.
_CASE = re.compile(r"(.+?)(?:\[.*\]| with data set .*)|(.*::(?:Test|Fuzz)\w*)/.*")
_CLOCK = re.compile(r"\d\d:\d\d|\d{4}-\d\d-\d\d")  # a name with the time in it may change by itself
HIDDEN = "It cannot load beside the new tests yet."
MISSING = "(required: "
# Runners join a folder, a file, a class and a test in different ways, and users copy what they see.
_JOINT = re.compile(r"\.py(?=::|$)|::|[./\\]| [>\u203a] ")


def family(test: Result) -> str:
    """Name the group of tests within which a name can change, because the code under test computes it."""
    if found := _CASE.fullmatch(test.name):
        return found[1] or found[2]
    return test.file or test.name.rpartition("::")[0]


def is_real(test: Result) -> bool:
    return not (test.placeholder or test.cut_short)


def is_ours(test: Result) -> bool:
    """Whether a result is a condition of flyorch's own, such as the exit code, and came from no runner."""
    return is_real(test) and test.name.startswith("(") and test.name.endswith(")")


def has_run(test: Result) -> bool:
    return is_real(test) and test.outcome != "skipped"


def unsteady(results: Results) -> set[str]:
    """Name the tests that fail or are flaky, whose later failure is no news."""
    return {test.name for test in results.tests if test.outcome == "failed" or test.flaky}


def against_baseline(
    tests: list[Result],
    baseline: Results,
    is_patchs_skip: Callable[[Result], bool],
    doubts_skips: bool = True,
) -> Results:
    """Every test that ran at the baseline must run now, under its own name or a new one."""
    now, known = {test.name: test for test in tests}, {test.name for test in baseline.tests}
    new = [test for test in tests if test.name not in known]
    ran_to_the_end = any(map(has_run, tests)) and not any(test.cut_short for test in new)
    heirs = _Heirs(new)
    counted, vanished, renamed, skips = [], False, [], []
    passed_then = {test.name for test in baseline.tests if test.outcome == "passed"}
    for expected in baseline.tests:
        test = now.get(expected.name)
        if test and (test.outcome != "skipped" or expected.outcome == "skipped"):
            counted.append(test)
        elif test and expected.placeholder:
            skips.append(test)
        elif test:
            counted.append(_failed(test, f"It is now skipped. {test.message}"))
        elif heir := heirs.take(expected):
            passed_then |= {heir.name} if expected.outcome == "passed" else set()
            renamed += (
                []
                if expected.renamed_each_run or _CLOCK.search(expected.name)
                else [f"{expected.name} is now {heir.name}"]
            )
        elif expected.outcome != "skipped" and not (expected.placeholder and ran_to_the_end):
            vanished = True
            counted.append(Result(name=expected.name, outcome="failed", message="It did not run."))

    causes = []
    for test in new:
        if vanished and not is_real(test):  # the tests that it took with it are already counted
            causes.append(f"{test.name}: {test.message}")
        elif test.cut_short:
            counted.append(_failed(test, test.message))
        elif test.outcome == "skipped" and test.name not in heirs.taken:
            skips.append(test)
        else:
            counted.append(test)
    excused = [test for test in skips if not is_patchs_skip(test)]
    counted += excused
    counted += [_failed(t, f"The edit makes it skip. {t.message}") for t in skips if is_patchs_skip(t)]

    review = [f"Tests have other names than at the start: {some_of(renamed)}."] if renamed else []
    if names := [test.name for test in excused if doubts_skips or not is_real(test)]:
        review.append(f"Tests that did not run at the start are skipped: {some_of(names)}.")
    broken = [test.name for test in counted if test.outcome == "failed" and test.name in passed_then]
    return Results(tests=counted, note=" ".join(causes[:3]), review=review, broken=broken)


class _Heirs:
    """These are the new tests, each of which can take the place of one that is gone."""

    def __init__(self, new: list[Result]) -> None:
        self._waiting: defaultdict[tuple[str, bool], deque[Result]] = defaultdict(deque)
        self.taken: set[str] = set()
        for test in filter(is_real, new):
            self._waiting[family(test), test.outcome == "skipped"].append(test)

    def take(self, gone: Result) -> Result | None:
        is_skipped = gone.outcome == "skipped"
        waiting = self._waiting.get((family(gone), is_skipped))
        if not waiting and gone.renamed_each_run:
            alike = (tests for (_, are_skipped), tests in self._waiting.items() if are_skipped == is_skipped)
            waiting = next(filter(None, alike), None)
        if not waiting or not is_real(gone):
            return None
        self.taken.add(waiting[0].name)
        return waiting.popleft()


def with_goal_tests(baseline: Results, failing: list[Result], hidden: Collection[str] = ()) -> Results:
    """Return a baseline in which these tests fail, and keep those that are `hidden` from running."""
    wanted = {test.name: test.model_copy(update={"wanted": True}) for test in failing}
    goal_tests = [*baseline.goal_tests, *wanted.values()]
    blocked = {"outcome": "failed", "message": HIDDEN, "wanted": True}
    tests = [test for test in baseline.tests if test.name != UNPROVEN and test.name not in wanted]
    tests = [
        test.model_copy(update=blocked) if test.name in hidden and not test.excused else test
        for test in tests
    ]
    return baseline.model_copy(update={"tests": [*tests, *wanted.values()], "goal_tests": goal_tests})


def _failed(test: Result, message: str) -> Result:
    return test.model_copy(update={"outcome": "failed", "message": message.strip()})


def as_baseline(tests: list[Result], earlier: list[Result]) -> Results:
    """Mark what varies by itself between two results of the untouched files. A flaky test needs no fix."""
    before = {test.name: test for test in earlier or tests}
    marked = []
    for test in tests:
        if test.name not in before:
            marked.append(test.model_copy(update={"renamed_each_run": True}))
        elif {test.outcome, before[test.name].outcome} == {"passed", "failed"}:
            marked.append(test.model_copy(update={"outcome": "passed", "message": "", "flaky": True}))
        else:
            marked.append(test)
    return Results(tests=marked)


def is_worth_another_run(runs: Sequence[Results], baseline: Results) -> bool:
    """Whether a failure may be chance and not the edit's fault. It is not, if nothing passed."""
    if len(runs) == MOST_RUNS or not runs[-1].failing or not runs[-1].passed:
        return False
    targets, failing = _failing(baseline), [_failing(run) for run in runs]
    if any(targets & names for names in failing):  # it will be no success, and only the count is at stake
        return len(runs) == 1 and bool(failing[0] - targets)
    return len(runs) < RUNS_TO_BLAME or not set.intersection(*failing)


def settled(runs: Sequence[Results], baseline: Results) -> Results:
    """Take the best of the results, but count a failing test as mended only if it passed every time."""
    best = min(runs, key=lambda run: len(run.failing))
    failures = {test.name: test for run in runs for test in run.failing}
    passes = {test.name for run in runs for test in run.tests if test.outcome == "passed"}
    targets, unsteady = _failing(baseline), passes & failures.keys()
    flaky = unsteady | set(baseline.flaky)
    unmended = unsteady & targets
    tests = [failures[test.name] if test.name in unmended else test for test in best.tests]
    tests = [test.model_copy(update={"flaky": True}) if test.name in flaky else test for test in tests]
    review = list(best.review)
    if fresh := sorted(unsteady - targets - set(baseline.flaky)):
        review.append(f"Tests that were steady at the start now fail at times: {some_of(fresh)}.")
    return best.model_copy(update={"tests": tests, "review": review})


def _failing(results: Results) -> set[str]:
    return {test.name for test in results.failing}


def _parts(name: str) -> str:
    return "\n".join(filter(None, _JOINT.split(name)))


class Required:
    """The tests that a task's `require` names must come to pass, while the others must only not get worse.

    A pattern matches whole parts of a test's name or file. Only `*` and `?` are wildcards.
    """

    def __init__(self, patterns: Sequence[str], excuses_failing: bool = False) -> None:
        self._patterns, self._excuses = {}, excuses_failing or bool(patterns)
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
        if not self._excuses:
            return results
        excusable = [test for test in baseline.tests if test.outcome == "failed" and not test.wanted]
        failed_then = {test.name for test in excusable}
        known = {test.name for test in baseline.tests}
        passed_then = {family(test) for test in baseline.tests if test.outcome == "passed"}
        could_not_load = any(test.placeholder for test in excusable)
        wanted_files = {test.file for test in baseline.tests if test.wanted and test.placeholder}

        def is_excused(test: Result) -> bool:
            if test.outcome != "failed" or any(self._matches(one, test) for one in self._patterns):
                return False
            is_wanted = is_ours(test) or any(file in ("", test.file) for file in wanted_files)
            has_just_loaded = could_not_load and is_real(test) and not is_wanted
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
