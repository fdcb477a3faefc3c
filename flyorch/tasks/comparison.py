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
from flyorch.tasks.files import folders_above
from flyorch.tasks.origin import files_in, list_ignored, secrets_among
from flyorch.tasks.scoring import has_run, is_real
from flyorch.tasks.substitutes import is_build_folder, is_product
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import EXIT_CHECK, SuiteRun
from flyorch.tasks.surroundings import OFFLINE
from flyorch.tasks.task import CannotScore
from flyorch.text import one_line, some_of

MOST_TRIED_BYTES = 1_000_000_000
MOST_GUESSED_BYTES = 100_000_000
_MISSING_FILE = re.compile(r"(?i)no such file or directory[:,][ a-z]* '([^'\n]+)'")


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
    return Counter((test.outcome, is_real(test) and test.name != EXIT_CHECK) for test in tests)


class Comparison:
    """`own` comes from testing the project itself, and `run_in_project` tests it again.

    This tests the copy at once. With `guess`, the copy gets the ignored files that can do no harm there.
    """

    def __init__(
        self, suite: Suite, own: SuiteRun, run_in_project: Callable[[], SuiteRun], guess: bool = False
    ) -> None:
        self.suite, self._own, self._run_in_project = suite, own.results, run_in_project
        self._unsteady: set[str] = set()
        self._links, self._guesses = suite.task.link, _guesses(suite) if guess else []
        self._link(self._guesses)
        self.in_project = [own]
        self.in_copy = [suite.run({}, "in a copy, to compare", watch=True)]
        """These are the runs of the task as it now stands, which a proof need not repeat."""

    def supply_what_is_missing(self) -> list[Difference]:
        """Add to the suite's task what its tests need, and return the differences that remain."""
        suite, first = self.suite, self.in_copy[0]
        if self.remaining(first):
            self.in_copy.append(suite.run({}, "in the copy again, to see what varies"))
            self._note_unsteady(*self.in_copy)
        if self.remaining(self.in_copy[-1]):
            self._search()
        else:
            self._link(_used(suite, self._guesses, first))
        if self.remaining(self.in_copy[-1]):
            self.in_project.append(self._run_in_project())
            self._note_unsteady(*self.in_project)
        left = self.remaining(self.in_copy[-1])
        if left or (suite.task.setup.strip() and differences(self._own, self.in_copy[-1].results)):
            self.in_project = []  # they say nothing of what varies in the copy
        return left

    def _link(self, offers: Sequence[Offer]) -> None:
        self.suite.change(link=[*self._links, *(path for offer in offers for path in offer.values)])

    def _search(self) -> None:
        suite = self.suite
        if self._guesses:
            self._link([])
            self.in_copy = [suite.run({}, "in the copy, without ignored files", watch=True)]
        # The network comes last, so that it is opened only where nothing narrower will do.
        kinds = (_ignored_files, _variables_and_services, _network)
        for count in range(1, len(kinds) + 1):
            if self.remaining(self.in_copy[-1]) and kinds[count - 1](suite):
                offers = [offer for kind in kinds[:count] for offer in kind(suite)]
                if _supply_the_fewest(suite, offers, self._distance, self.in_copy[-1]):
                    self.in_copy = [suite.run({}, "in the copy, with what it lacked", watch=True)]

    def remaining(self, run: SuiteRun) -> list[Difference]:
        found = [one for one in differences(self._own, run.results) if one.name not in self._unsteady]
        # The project has not had `setup` run in it, so there the copy may well do better.
        return [one for one in found if one.own == "passed"] if self.suite.task.setup.strip() else found

    def _note_unsteady(self, first: SuiteRun, second: SuiteRun) -> None:
        if first.ended.ending != "deadline":  # as a watched run may reach
            self._unsteady.update(one.name for one in differences(first.results, second.results))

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

    if offers := _supply_the_fewest(suite, _namesakes(suite, built_and_ignored(suite)), distance, run):
        needed = [str(path) for offer in offers for path in offer.values]
        raise CannotScore(
            f"Some tests are skipped or do not load in the copy, which lacks the ignored {some_of(needed)}. "
            "Run `flyorch doctor`, which adds that to `link`."
        )


def built_and_ignored(suite: Suite) -> list[str]:
    def is_built(path: str) -> bool:
        return any(is_product(Path(file)) for file, _ in files_in(suite.origin / path))

    return list(filter(is_built, _worth_trying(suite)))


def _ignored_files(suite: Suite) -> list[Offer]:
    return _namesakes(suite, list(_worth_trying(suite)))


def _guesses(suite: Suite) -> list[Offer]:
    """Offer the ignored files that do no harm in a copy: neither secrets, nor settings, nor a whole build."""

    paths = (path for path in _worth_trying(suite, MOST_GUESSED_BYTES) if not path.endswith(".tsbuildinfo"))
    found = _namesakes(suite, [path for path in paths if not _is_build(suite, path)])
    return [one for one in found if _is_plain(suite, one)]


def _is_plain(suite: Suite, offer: Offer) -> bool:
    """Whether the offer is of files that hold neither secrets nor a user's settings."""
    paths = list(map(str, offer.values))
    return offer.key == "link" and not (
        _may_be_private(Path(paths[0]).name) or any(secrets_among(suite.origin, paths))
    )


def _used(suite: Suite, offers: Sequence[Offer], run: SuiteRun) -> list[Offer]:
    """Leave out the ignored files that a watched run did not read, or built again."""
    if not run.use:
        return list(offers)
    rebuilt = (path for path in run.use.written if is_product(suite.origin / path))
    read, built = ({up for p in paths for up in (p, *folders_above(p))} for paths in (run.use.read, rebuilt))
    if run.results.load_errors:  # so the tests may come to need more generated code
        read |= {path for path in run.use.brought if is_product(suite.origin / path)}
    used = read - built
    return [one for one in offers if one.key != "link" or not used.isdisjoint(one.values)]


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


def _worth_trying(suite: Suite, most_bytes: int = MOST_TRIED_BYTES) -> Iterator[str]:
    for path in list_ignored(suite.origin, leave_out=[*suite.copy.kept, *suite.task.link, ".tox", ".nox"]):
        place = suite.origin / path
        is_other_environment = (place / "pyvenv.cfg").exists() and path not in suite.task.test
        holds_kept = any(kept.startswith(path + "/") for kept in suite.copy.kept)
        sizes = accumulate(status.st_size for _, status in files_in(place))
        if not (is_other_environment or holds_kept) and all(size <= most_bytes for size in sizes):
            yield path


def _supply_the_fewest(
    suite: Suite, offers: Sequence[Offer], distance: Callable[[SuiteRun], tuple[int, int]], without: SuiteRun
) -> list[Offer]:
    """Add to the task those offers that do as much good as all: the files read, or else by halving."""
    task = suite.task

    def supply(chosen: Sequence[Offer]) -> None:
        keys = {key: list(getattr(task, key)) for key in ("link", "secrets", "services")}
        for offer in chosen:
            keys.get(offer.key, []).extend(offer.values)
        suite.change(**keys, network=task.network or Offer("network") in chosen)

    def run_with(chosen: Sequence[Offer], watch: bool = False) -> SuiteRun:
        supply(chosen)
        names = [str(value) for offer in chosen for value in offer.values or [f"the {offer.key}"]]
        return suite.run({}, f"with {some_of(names, 2)}, to find what the copy lacks", watch)

    def distance_with(chosen: Sequence[Offer]) -> tuple[int, int]:
        return distance(run_with(chosen))

    def needed(given: Sequence[Offer], pool: Sequence[Offer]) -> list[Offer]:
        if len(pool) == 1:
            return list(pool)
        first, second = pool[: len(pool) // 2], pool[len(pool) // 2 :]
        for half in (first, second):
            if distance_with([*given, *half]) <= best:
                return needed(given, half)
        of_first = needed([*given, *second], first)
        return of_first + needed([*given, *of_first], second)

    with_all = run_with(offers, watch=len(offers) > 1) if offers else without
    best, found = distance(with_all), []
    if best < distance(without):
        likely = _used(suite, offers, with_all)
        plain = [one for one in likely if _is_plain(suite, one)]
        if with_all.use and plain and (plain == offers or distance_with(plain) <= best):
            found = plain
        else:
            is_enough = len(plain) < len(likely) < len(offers) and distance_with(likely) <= best
            found = needed([], likely if is_enough else offers)
            if distance_with([]) <= best or distance_with(found) > best:  # a flaky test has misled the search
                found = []
    supply(found)
    return found


def _namesakes(suite: Suite, paths: Sequence[str]) -> list[Offer]:
    """Offer files of one name together, such as each language's messages, but for secrets and builds."""
    groups = defaultdict(list)
    for path in paths:
        name = path.rpartition("/")[2]
        groups[path if _may_be_private(name) or _is_build(suite, path) else name].append(path)
    return [Offer("link", group) for group in groups.values()]


def _is_build(suite: Suite, path: str) -> bool:
    return is_build_folder(suite.origin, path, suite.snapshot.paths)


def _may_be_private(name: str) -> bool:
    return "env" in name or name.startswith(".")
