"""The outcome of each test, and how it counts against the baseline."""

from typing import Literal

from flyorch.journal.chain import Frozen


class Result(Frozen):
    name: str
    outcome: Literal["passed", "failed", "skipped"]
    """A skipped test is one that did not run at the baseline either. It counts for nothing."""
    message: str = ""
    placeholder: bool = False
    """Not a test, but a whole file whose tests did not run."""
    renamed_each_run: bool = False
    """Its name holds something random, so its absence later means nothing."""


class Results(Frozen):
    tests: list[Result]
    note: str = ""

    @property
    def passed(self) -> int:
        return sum(test.outcome == "passed" for test in self.tests)

    @property
    def total(self) -> int:
        return sum(test.outcome != "skipped" for test in self.tests)

    @property
    def failing(self) -> list[Result]:
        return [test for test in self.tests if test.outcome == "failed"]


def against_baseline(tests: list[Result], baseline: Results, note: str = "") -> Results:
    """A test that ran at the baseline and has since vanished or been skipped has not passed."""
    now = {test.name: test for test in tests}
    known = {test.name for test in baseline.tests if not test.renamed_each_run}
    new = [test for test in tests if test.name not in known]
    counted, vanished = [], False
    for expected in (test for test in baseline.tests if not test.renamed_each_run):
        test = now.get(expected.name)
        if expected.outcome == "skipped":
            counted.append(test or expected)
        elif test and test.outcome != "skipped":
            counted.append(test)
        elif (test and not test.placeholder) or not _has_given_way(expected, new):
            vanished = True
            message = "It is now skipped." if test else "It did not run."
            counted.append(Result(name=expected.name, outcome="failed", message=message))
    if sum(test.renamed_each_run for test in baseline.tests) > len(new):
        counted.append(
            Result(name="(tests with changing names)", outcome="failed", message="Fewer of them ran.")
        )
    if vanished:
        # The tests that a broken file has taken with it are already counted.
        causes = [f"{test.name}: {test.message}" for test in new if test.placeholder and test.message]
        note = " ".join([note, *causes[:3]]).strip()
        new = [test for test in new if not test.placeholder]
    return Results(tests=counted + new, note=note)


def _has_given_way(expected: Result, new: list[Result]) -> bool:
    """Whether a failure has been replaced by the tests that it kept from running."""
    running = [test.name for test in new if test.outcome != "skipped" and not test.placeholder]
    if expected.outcome != "failed":
        return False
    if any(name.startswith((expected.name + ".", expected.name + "::")) for name in running):
        return True
    # Node names a file that did not load by its path, and does not say which file a test is in.
    return expected.placeholder and expected.name.startswith("./") and bool(running)
