"""Compares the copy's results with the project's own, and links the ignored files that it lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from flyorch.journal.results import Result, Results
from flyorch.tasks.counting import is_real
from flyorch.tasks.origin import files_in, list_ignored
from flyorch.tasks.rules import is_code
from flyorch.tasks.suite import Suite, SuiteRun
from flyorch.tasks.task import CannotScore
from flyorch.text import some_of

MOST_TRIED_BYTES = 1_000_000_000
_BUILT = (".node", ".wasm", ".dylib", ".jar", ".class", ".a")


@dataclass(frozen=True)
class Difference:
    name: str
    own: str
    copied: str
    """Each is an outcome, or `absent`. If they are the same, it is the failure's message that differs."""

    def __str__(self) -> str:
        return f"{self.name} ({self.own} in the project, {self.copied} in the copy)"


def describe(found: Sequence[Difference]) -> str:
    if unlike := [str(one) for one in found if one.own != one.copied]:
        return (
            f"The copy's results differ from the project's own: {some_of(unlike, 5)}.\n"
            "No ignored file explains it. Do those tests need a file outside the project, or its exact path?"
        )
    return f"These tests fail with another message in the copy: {some_of([one.name for one in found], 5)}."


def without_noise(text: str) -> str:
    """Addresses, times and temporary names differ between any two runs."""
    return " ".join(word for word in text.split() if not re.search(r"[\d/…]", word))


def differences(own: Results, copied: Results) -> list[Difference]:
    theirs, ours = ({test.name: test for test in results.tests} for results in (own, copied))
    found = [
        Difference(name, test.outcome, ours[name].outcome)
        for name, test in theirs.items()
        if name in ours and _mark(test) != _mark(ours[name])
    ]
    missing, extra = (
        [t for t in own.tests if t.name not in ours],
        [t for t in copied.tests if t.name not in theirs],
    )
    if _tally(missing) != _tally(extra):  # or else they are the same tests, under random names
        found += [Difference(test.name, test.outcome, "absent") for test in missing]
        found += [Difference(test.name, "absent", test.outcome) for test in extra]
    return found


def _mark(test: Result) -> tuple[str, str]:
    return test.outcome, without_noise(test.message[:120]) if test.outcome == "failed" else ""


def _tally(tests: list[Result]) -> Counter[tuple[str, bool]]:
    return Counter((test.outcome, is_real(test)) for test in tests)


class Comparison:
    """`own` is a run in the project itself."""

    def __init__(self, suite: Suite, own: SuiteRun) -> None:
        self._suite, self._own = suite, own.results
        self._unsteady: set[str] = set()

    def link_what_is_missing(self) -> list[Difference]:
        """Adds to the suite's `link`, and returns the differences that remain."""
        suite, first = self._suite, self._suite.run({})
        if not self.remaining(first):
            return []
        run = suite.run({})
        self._note_unsteady(first.results, run.results)
        if self.remaining(run) and _link_the_fewest(suite, list(_worth_trying(suite)), self._distance, run):
            run = suite.run({})
        if self.remaining(run):
            self._note_unsteady(self._own, suite.run_in_project().results)
        return self.remaining(run)

    def broken_by_sandbox(self, known: Sequence[Difference]) -> list[Difference]:
        """Leaves the sandbox on if it breaks nothing. Failing twice shows that it was no chance."""
        self._suite.change(sandbox=True)
        broken = [one for one in self.remaining(self._suite.run({})) if one not in known]
        if broken:
            broken = [one for one in self.remaining(self._suite.run({})) if one in broken]
        self._suite.change(sandbox=not broken)
        return broken

    def remaining(self, run: SuiteRun) -> list[Difference]:
        found = [one for one in differences(self._own, run.results) if one.name not in self._unsteady]
        # The project has not had `setup` run in it, so there the copy may well do better.
        return [one for one in found if one.own == "passed"] if self._suite.task.setup.strip() else found

    def _note_unsteady(self, first: Results, second: Results) -> None:
        self._unsteady.update(one.name for one in differences(first, second))

    def _distance(self, run: SuiteRun) -> tuple[int, int]:
        found = self.remaining(run)
        return sum(one.own != one.copied for one in found), len(found)


def refuse_without_build_products(suite: Suite, run: SuiteRun) -> None:
    """A run's own check, which stays out of the project: would ignored code let more of the tests run?"""
    held_back = {
        (test.name, test.outcome) for test in run.tests if test.outcome == "skipped" or not is_real(test)
    }
    if not held_back:
        return

    def distance(other: SuiteRun) -> tuple[int, int]:
        is_freed = not held_back <= {(test.name, test.outcome) for test in other.tests}
        return -_running(other if is_freed else run), 0

    if needed := _link_the_fewest(suite, built_and_ignored(suite), distance, run):
        raise CannotScore(
            f"Some tests are skipped or do not load in the copy, which lacks the ignored {some_of(needed)}. "
            "Run `flyorch doctor`, which adds that to `link`."
        )


def built_and_ignored(suite: Suite) -> list[str]:
    def is_built(path: str) -> bool:
        return any(is_code(file) or file.endswith(_BUILT) for file, _ in files_in(suite.origin / path))

    return list(filter(is_built, _worth_trying(suite)))


def _running(run: SuiteRun) -> int:
    return sum(is_real(test) and test.outcome != "skipped" for test in run.tests)


def _worth_trying(suite: Suite) -> Iterator[str]:
    for path in list_ignored(suite.origin, leave_out=[*suite.copy.kept, ".tox", ".nox"]):
        place = suite.origin / path
        is_other_environment = (place / "pyvenv.cfg").exists() and path not in suite.task.test
        holds_kept = any(kept.startswith(path + "/") for kept in suite.copy.kept)
        if not (is_other_environment or holds_kept) and _is_small(suite, path):
            yield path


def _is_small(suite: Suite, path: str) -> bool:
    size = 0
    for _, status in files_in(suite.origin / path):
        if (size := size + status.st_size) > MOST_TRIED_BYTES:
            return False
    return True


def _link_the_fewest(
    suite: Suite,
    candidates: Sequence[str],
    distance: Callable[[SuiteRun], tuple[int, int]],
    without: SuiteRun,
) -> list[str]:
    """Those that do as much good as all of them together, found by halving."""
    linked = suite.task.link

    def distance_with(groups: Sequence[list[str]]) -> tuple[int, int]:
        suite.change(link=[*linked, *chain(*groups)])
        return distance(suite.run({}))

    def needed(given: Sequence[list[str]], pool: Sequence[list[str]]) -> list[list[str]]:
        if len(pool) == 1:
            return list(pool)
        first, second = pool[: len(pool) // 2], pool[len(pool) // 2 :]
        for half in (first, second):
            if distance_with([*given, *half]) <= best:
                return needed(given, half)
        of_first = needed([*given, *second], first)
        return of_first + needed([*given, *of_first], second)

    best = distance_with([list(candidates)]) if candidates else distance(without)
    found = list(chain(*needed([], _namesakes(candidates)))) if best < distance(without) else []
    suite.change(link=[*linked, *found])
    return found


def _namesakes(paths: Sequence[str]) -> list[list[str]]:
    """Files of one name, such as each language's messages, are tried together. An .env may hold secrets."""
    groups = defaultdict(list)
    for path in paths:
        name = path.rpartition("/")[2]
        groups[path if "env" in name or name.startswith(".") else name].append(path)
    return list(groups.values())
