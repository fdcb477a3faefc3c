"""Compares the copy's results with the project's own, and finds what the tests lack in the copy."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from flyorch.journal.results import Result, Results
from flyorch.privacy.secret_sources import is_secret_variable
from flyorch.tasks.origin import files_in, list_ignored
from flyorch.tasks.rules import is_code
from flyorch.tasks.scoring import has_run, is_real
from flyorch.tasks.suite import Suite, SuiteRun
from flyorch.tasks.surroundings import OFFLINE
from flyorch.tasks.task import CannotScore
from flyorch.text import one_line, some_of

MOST_TRIED_BYTES = 1_000_000_000
_MISSING_FILE = re.compile(r"(?i)no such file or directory[:,][ a-z]* '([^'\n]+)'")
_BUILT = (".node", ".wasm", ".dylib", ".jar", ".class", ".a")


@dataclass(frozen=True)
class Offer:
    """The tests may lack these values in a copy, and this key of the task file supplies them."""

    key: str
    values: Sequence[int | str] = ()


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
            "No ignored file, variable or service explains it. If those tests read a file outside the "
            "project, name its path in a variable under `env`."
        )
    return f"These tests fail with another message in the copy: {some_of([one.name for one in found], 5)}."


def without_noise(text: str) -> str:
    """Drop the addresses, times and temporary names, which differ each time that the tests are run."""
    return " ".join(word for word in text.split() if not re.search(r"[\d/…]", word))


def differences(own: Results, copied: Results) -> list[Difference]:
    theirs, ours = ({test.name: test for test in results.tests} for results in (own, copied))
    found = [
        Difference(name, test.outcome, ours[name].outcome)
        for name, test in theirs.items()
        if name in ours and _mark(test) != _mark(ours[name])
    ]
    missing = [test for test in own.tests if test.name not in ours]
    extra = [test for test in copied.tests if test.name not in theirs]
    if _tally(missing) != _tally(extra):  # or else they are the same tests, under random names
        found += [Difference(test.name, test.outcome, "absent") for test in missing]
        found += [Difference(test.name, "absent", test.outcome) for test in extra]
    return found


def _mark(test: Result) -> tuple[str, str]:
    return test.outcome, without_noise(test.message[:120]) if test.outcome == "failed" else ""


def _tally(tests: list[Result]) -> Counter[tuple[str, bool]]:
    return Counter((test.outcome, is_real(test)) for test in tests)


class Comparison:
    """`own` comes from testing the project itself, and `run_in_project` tests it again."""

    def __init__(self, suite: Suite, own: SuiteRun, run_in_project: Callable[[], SuiteRun]) -> None:
        self._suite, self._own, self._run_in_project = suite, own.results, run_in_project
        self._unsteady: set[str] = set()

    def supply_what_is_missing(self) -> list[Difference]:
        """Add to the suite's task the least that its tests need, and return the differences that remain."""
        suite, first = self._suite, self._suite.run({})
        if not self.remaining(first):
            return []
        run = suite.run({})
        self._note_unsteady(first.results, run.results)
        # The network comes last, so that it is opened only where nothing narrower will do.
        kinds = (_ignored_files, _variables_and_services, _network)
        for count in range(1, len(kinds) + 1):
            if self.remaining(run) and kinds[count - 1](suite):
                offers = [offer for kind in kinds[:count] for offer in kind(suite)]
                run = suite.run({}) if _supply_the_fewest(suite, offers, self._distance, run) else run
        if self.remaining(run):
            self._note_unsteady(self._own, self._run_in_project().results)
        return self.remaining(run)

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
    """Refuse a task if ignored code would let more of its tests run. This stays out of the project."""
    held_back = {(test.name, test.outcome) for test in run.tests if not has_run(test)}
    if not held_back:
        return

    def distance(other: SuiteRun) -> tuple[int, int]:
        is_freed = not held_back <= {(test.name, test.outcome) for test in other.tests}
        return -sum(map(has_run, (other if is_freed else run).tests)), 0

    if offers := _supply_the_fewest(suite, _namesakes(built_and_ignored(suite)), distance, run):
        needed = [str(path) for offer in offers for path in offer.values]
        raise CannotScore(
            f"Some tests are skipped or do not load in the copy, which lacks the ignored {some_of(needed)}. "
            "Run `flyorch doctor`, which adds that to `link`."
        )


def built_and_ignored(suite: Suite) -> list[str]:
    def is_built(path: str) -> bool:
        return any(is_code(file) or file.endswith(_BUILT) for file, _ in files_in(suite.origin / path))

    return list(filter(is_built, _worth_trying(suite)))


def _ignored_files(suite: Suite) -> list[Offer]:
    return _namesakes(list(_worth_trying(suite)))


def _variables_and_services(suite: Suite) -> list[Offer]:
    variables = (Offer("secrets", [name]) for name in suite.surroundings.withheld_variables())
    return [*variables, *(Offer("services", [one]) for one in suite.surroundings.withheld_services())]


def _network(suite: Suite) -> list[Offer]:
    return [Offer("network")] if suite.task.sandbox and not suite.task.network else []


def needs_among(names: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Divide the variables that the tests need into those for `env` and those for `secrets`."""
    secrets = [name for name in names if is_secret_variable(name, os.environ[name])]
    return {name: f"${name}" for name in names if name not in secrets}, secrets


def signs_of_lack(suite: Suite, baseline: Results) -> Iterator[str]:
    """Yield a caution where the first failures speak of something that the sandbox keeps out."""
    said = "\n".join(test.message for test in baseline.tests if test.outcome != "passed")
    if names := sorted(set(re.findall(r"\w{4,}", said)) & set(suite.surroundings.withheld_variables())):
        yield f"The tests speak of {some_of(names)}, which they do not get. Name it in `env` or `secrets`."
    named = (os.path.normpath(suite.origin / path) for path in _MISSING_FILE.findall(said))
    outside = [one for one in named if os.path.lexists(one) and not Path(one).is_relative_to(suite.origin)]
    if outside:
        yield f"The tests miss {one_line(outside[0])}, outside the project. Name its whole path under `env`."
    if _network(suite) and OFFLINE.search(said):
        yield (
            "The tests fail to connect, and the sandbox has no network. "
            "Name a local database's port under `services`, or set `network = true`."
        )


def _worth_trying(suite: Suite) -> Iterator[str]:
    for path in list_ignored(suite.origin, leave_out=[*suite.copy.kept, ".tox", ".nox"]):
        place = suite.origin / path
        is_other_environment = (place / "pyvenv.cfg").exists() and path not in suite.task.test
        holds_kept = any(kept.startswith(path + "/") for kept in suite.copy.kept)
        sizes = accumulate(status.st_size for _, status in files_in(place))
        if not (is_other_environment or holds_kept) and all(size <= MOST_TRIED_BYTES for size in sizes):
            yield path


def _supply_the_fewest(
    suite: Suite, offers: Sequence[Offer], distance: Callable[[SuiteRun], tuple[int, int]], without: SuiteRun
) -> list[Offer]:
    """Add to the task those offers that do as much good as all of them together, found by halving."""
    task = suite.task

    def supply(chosen: Sequence[Offer]) -> None:
        keys = {key: list(getattr(task, key)) for key in ("link", "secrets", "services")}
        for offer in chosen:
            keys.get(offer.key, []).extend(offer.values)
        suite.change(**keys, network=task.network or Offer("network") in chosen)

    def distance_with(chosen: Sequence[Offer]) -> tuple[int, int]:
        supply(chosen)
        return distance(suite.run({}))

    def needed(given: Sequence[Offer], pool: Sequence[Offer]) -> list[Offer]:
        if len(pool) == 1:
            return list(pool)
        first, second = pool[: len(pool) // 2], pool[len(pool) // 2 :]
        for half in (first, second):
            if distance_with([*given, *half]) <= best:
                return needed(given, half)
        of_first = needed([*given, *second], first)
        return of_first + needed([*given, *of_first], second)

    best = distance_with(offers) if offers else distance(without)
    found = needed([], offers) if best < distance(without) else []
    supply(found)
    return found


def _namesakes(paths: Sequence[str]) -> list[Offer]:
    """Offer files of one name together, such as each language's messages, unless they may hold secrets."""
    groups = defaultdict(list)
    for path in paths:
        name = path.rpartition("/")[2]
        groups[path if "env" in name or name.startswith(".") else name].append(path)
    return [Offer("link", group) for group in groups.values()]
