"""The outcome of each test, as a run stores it in a private file."""

from typing import Literal

from pydantic import Field

from flyorch.journal.chain import Frozen

UNPROVEN = "(a test of the goal)"
"""This stands among the tests, and fails, until the goal has a test of its own."""


class Result(Frozen):
    name: str
    outcome: Literal["passed", "failed", "skipped"]
    """A skipped test counts for nothing."""
    message: str = ""
    placeholder: bool = False
    """Whether this is no test, but a file, a package or a hook that kept its tests from running."""
    cut_short: bool = False
    """Whether this is no test, but a sign that the tests ended early."""
    renamed_each_run: bool = False
    """Whether the name holds something random, so that the test's absence later means nothing."""
    flaky: bool = False
    """Whether the test has both passed and failed on the same files."""
    excused: bool = False
    """Whether the test fails as it did at the start, and is not required. If so, it counts for nothing."""
    file: str = ""
    """This is the path of its file, or the end of that path, where the runner tells."""
    wanted: bool = False
    """Whether the test has to come to pass for the goal's sake, so that nothing excuses it."""
    id: str = ""
    """The project's runner takes this to run a failing test alone."""
    place: str = ""
    """This is the file and line at which it failed."""
    detail: str = ""
    """This is the end of what it printed when it failed, with its white space."""


class Results(Frozen):
    tests: list[Result]
    note: str = ""
    review: list[str] = Field(default_factory=list)
    """These are reasons to read the patch before trusting the score."""
    is_flagged: bool = False
    """Whether any of those reasons is one that more tests could settle."""
    remarks: list[str] = Field(default_factory=list)
    """The user should know these too, but they cast no doubt on the patch."""
    broken: list[str] = Field(default_factory=list)
    """These tests passed at the start, and fail now."""
    added: list[str] = Field(default_factory=list)
    """The patch adds these tests, which pass. They count for nothing."""
    needs_undone: list[str] = Field(default_factory=list)
    """The tests would pass with the edits to these files that were undone."""
    checks: list[Result] = Field(default_factory=list)
    """These are the task's other commands. One that newly fails is among `tests` too."""
    goal_tests: list[Result] = Field(default_factory=list)
    """A baseline lists here the agent's tests of the goal, as they failed when they were frozen."""

    @property
    def passed(self) -> int:
        return sum(test.outcome == "passed" for test in self.tests)

    @property
    def total(self) -> int:
        return self.passed + len(self.failing)

    @property
    def failing(self) -> list[Result]:
        return [test for test in self.tests if test.outcome == "failed" and not test.excused]

    @property
    def excused(self) -> list[Result]:
        return [test for test in self.tests if test.excused]

    @property
    def skipped(self) -> list[Result]:
        return [test for test in self.tests if test.outcome == "skipped"]

    @property
    def load_errors(self) -> list[Result]:
        return [test for test in self.failing if test.placeholder]

    @property
    def is_unproven(self) -> bool:
        return any(test.name == UNPROVEN for test in self.tests)

    @property
    def flaky(self) -> list[str]:
        return [test.name for test in self.tests if test.flaky]
