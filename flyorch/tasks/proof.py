"""Proves, before anything is spent, that the tests see the copy's editable files, and keeps that proof.

If they imported an installed package or a stale build, they would score the original whatever the agent did.
"""

import hashlib
import os
import re
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from pydantic import Field, ValidationError

from flyorch.journal.chain import Frozen
from flyorch.journal.durable import write_durably
from flyorch.journal.results import Results
from flyorch.tasks.comparison import (
    built_and_ignored,
    differences,
    refuse_without_build_products,
)
from flyorch.tasks.material import Material, is_named_like_test
from flyorch.tasks.origin import files_in
from flyorch.tasks.rules import Editable
from flyorch.tasks.runners.python import IMPORT_CURE
from flyorch.tasks.runners.registry import unseen_cure
from flyorch.tasks.scoring import Required, as_baseline, is_missing
from flyorch.tasks.sight import not_rebuilt, require_sight
from flyorch.tasks.substitutes import Packages, is_build_folder
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import SuiteRun
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import AGENT_KEYS, TaskFile
from flyorch.tasks.watching import Use
from flyorch.text import some_of

FORMAT = 2
MOST_CAUTIONS = 3
_NOT_PROVEN = {
    "goal",
    "timeout",
    "instructions",
    "conditions",
    "max_wait",
    "checks",
    "challenge",
    "excuse_failing",
    *AGENT_KEYS,
}
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_CACHES = re.compile(r"/(__pycache__|\.cache|\.vite[^/]*)/")


class Proof(Frozen):
    """This is what the untouched tests have shown."""

    format: int = FORMAT
    inputs: str = ""
    baseline: Results
    byproducts: list[str] = Field(default_factory=list)
    test_files: list[str] = Field(default_factory=list)
    outside_modules: list[str] = Field(default_factory=list)
    installations: dict[str, int] = Field(default_factory=dict)
    """This holds the folders that Python imported packages from, and when each last changed."""
    cautions: list[str] = Field(default_factory=list)
    unseen: list[str] = Field(default_factory=list)
    """The tests do not see these sources as the user's own would, so an edit to one of them needs review."""
    rebuilt: list[str] = Field(default_factory=list)
    """The test command builds these of the task's links, so no copy gets them."""
    is_compared: bool = False
    """Whether the copy has given the same results as the project itself."""
    seconds: float = 0

    def agrees_with(self, run: SuiteRun) -> bool:
        reported = Results(tests=[test for test in self.baseline.tests if not is_missing(test)])
        found = differences(reported, run.results)
        return all(one.own == one.copied or one.name in self.baseline.flaky for one in found)


def prove(suite: Suite, is_confirmed: bool = False) -> Proof:
    """Return the proof. `is_confirmed` says that the tests have only just agreed with the cached one."""
    if (cached := cached_proof(suite)) is None:
        return prove_anew(suite)
    if is_confirmed or cached.agrees_with(run := suite.run_untouched()):
        return cached
    if cached.is_compared:
        runs = [run, suite.run_untouched("again, to see what varies")]
        passed = {test.name for test in cached.baseline.tests if test.outcome == "passed" and not test.flaky}
        if broken := passed.intersection(*({test.name for test in one.results.failing} for one in runs)):
            raise CannotScore(
                f"These tests passed on the same files before, and now fail: {some_of(sorted(broken))}.\n"
                "Start any service that they need, or run `flyorch doctor` to look at them anew."
            )
        return prove_anew(suite, runs)
    return prove_anew(suite, [run])


def prove_anew(
    suite: Suite, in_copy: Sequence[SuiteRun] = (), in_project: Sequence[SuiteRun] | None = None
) -> Proof:
    """Make and cache the proof from these runs and the fewest more. A comparison gives `in_project`."""
    proof, runs = measure(suite, in_copy, in_project or ())
    if in_project is None:
        refuse_without_build_products(suite, runs[-1])
    read = {path for run in runs if run.use for path in run.use.read - run.use.brought}
    doubts = require_sight(suite, _editable(suite, proof), read.difference(proof.unseen), runs)
    found = {
        "cautions": [*proof.cautions, *doubts],
        "is_compared": bool(in_project),
        "inputs": _inputs(suite),
    }
    proof = proof.model_copy(update=found)
    with suppress(OSError):  # without a cache, each run proves it again
        suite.cache.mkdir(0o700, parents=True, exist_ok=True)
        write_durably(_place(suite), proof.model_dump_json().encode(), "proof")
    return proof


def recall(suite: Suite, scores_next: bool) -> Proof:
    """Return what a resumed run needs, and raise if the tests no longer work."""
    if (known := cached_proof(suite)) is None:
        known, _ = _observe(suite, [])
    elif not scores_next:
        suite.run_untouched()
    return known


def measure(
    suite: Suite, in_copy: Sequence[SuiteRun] = (), in_project: Sequence[SuiteRun] = ()
) -> tuple[Proof, list[SuiteRun]]:
    """See what varies between two or more runs of the untouched files, and return those in the copy."""
    seen, runs = _observe(suite, in_copy)
    if len(runs) + len(in_project) < 2:
        runs.append(suite.run_untouched("again, to see what varies"))
    results, required = Results(tests=runs[-1].tests), Required(suite.task.require)
    for earlier in (*in_project, *runs[:-1]):
        results = as_baseline(results.tests, earlier.tests)
    if not (results.flaky and results.total):  # a flaky test would explain the exit code
        results = runs[-1].with_exit_check(results)
    required.check(results)
    byproducts = sorted({*seen.byproducts, *suite.copy.differences().left_behind})
    found = {"baseline": required.applied_to(results, results), "byproducts": byproducts}
    return seen.model_copy(update=found), runs


def _editable(suite: Suite, known: Proof) -> list[str]:
    snapshot = suite.snapshot
    material = Material(suite.task, snapshot, known.baseline.tests, known.test_files)
    editable = Editable(suite.task.editable, material.is_test)
    files = [path for path in snapshot.paths if editable.allows(path) and snapshot.kind(path) != "link"]
    if not files:
        raise CannotScore(
            "Every file that `editable` matches holds tests, and stays protected. "
            "If one also holds the code to mend, give its exact path."
        )
    return files


def _observe(suite: Suite, done: Sequence[SuiteRun]) -> tuple[Proof, list[SuiteRun]]:
    """Learn what the tests use, from a watched run. Return too the runs in the copy that came to an end."""
    runs = list(done)
    if (use := next((run.use for run in runs if run.use), None)) is None:
        suite.leave_out([])
        runs.append(suite.run({}, "in a copy, to see which files they use", watch=True))
        use = runs[-1].use or Use()
    known = Proof(baseline=runs[-1].results, test_files=sorted(runs[-1].test_files))
    named = _editable(suite, Proof(baseline=Results(tests=[])))
    if leaks := [path for path in named if suite.origin / path in use.imported]:
        raise CannotScore(
            f"The tests import {some_of(leaks)} from the original, not from the copy. {IMPORT_CURE}"
        )
    runs = [run for run in runs if not (run.use and run.ended.ending == "deadline")]  # watching is slow
    runs = runs or [suite.run({}, "in the copy again, unwatched")]
    suite.require_working(runs[-1])
    folders = {up for file in use.imported for up in file.parents if up.name in _PACKAGE_FOLDERS}
    found = {
        "byproducts": suite.copy.differences().left_behind,
        "outside_modules": sorted(_outside_modules(suite, use.imported, folders)),
        "installations": {
            str(one): _changed(one) for one in folders if not one.is_relative_to(suite.copy.root)
        },
        "seconds": runs[-1].ended.seconds,
        "rebuilt": _leave_out_builds(suite, use, runs),
    }
    return known.model_copy(update=found | _unseen(suite, _editable(suite, known), use, runs)), runs


def _leave_out_builds(suite: Suite, use: Use, runs: list[SuiteRun]) -> list[str]:
    """Do without the linked builds that the command can make, since a build keeps what an edit removes."""
    written, read = (
        [link for link in suite.task.link if any(path.startswith(f"{link}/") for path in paths)]
        for paths in (use.written, use.read)
    )
    builds = [link for link in {*written, *read} if is_build_folder(suite.origin, link, suite.snapshot.paths)]
    if not (links := sorted(set(builds).intersection(written) or builds)):
        return []
    suite.leave_out(links)
    run = suite.run({}, f"without {some_of(links, 1)}, to see whether they build it", watch=True)
    if differences(runs[-1].results, run.results):
        suite.leave_out([])
        return []
    use.read |= run.use.read if run.use else set()
    runs.append(run)
    return links


def _unseen(suite: Suite, editable: list[str], use: Use, runs: Sequence[SuiteRun]) -> dict[str, list[str]]:
    is_loading = not runs[-1].results.load_errors  # or else the tests may use more once they do load
    packages = Packages(
        suite.copy, editable, use if is_loading else replace(use, read=use.read | use.brought)
    )
    found = not_rebuilt(suite, packages.substitutes(suite.task.link), use, runs)
    unseen = {path for one in found for path in one.sources}
    unseen.update(packages.out_of_reach(is_named_like_test) if is_loading else ())
    cautions = [
        f"The tests use {one.name} in place of {some_of(one.sources, 2)}, so an edit there will need review. "
        + unseen_cure(one.sources[0])
        for one in found[:MOST_CAUTIONS]
    ]
    return {"unseen": sorted(unseen), "cautions": cautions}


def _outside_modules(suite: Suite, imported: set[Path], folders: set[Path]) -> set[str]:
    """Name the outside modules that were imported, and those that the tests would import once they load."""
    installed = {child.name.partition(".")[0] for folder in folders for child in folder.glob("*")}
    sources = [path for path in suite.snapshot.paths if path.endswith(".py")]
    ours = {part for path in sources for part in PurePath(path[:-3]).parts}
    used = {part for file in imported for part in file.with_suffix("").parts}
    for path in filter(is_named_like_test, sources):
        lines = re.findall(r"(?m)^\s*(?:from (\w+)|import (.+))", suite.snapshot.text(path))
        used.update(re.findall(r"\w+", " ".join(map(" ".join, lines))))
    return used & (sys.stdlib_module_names | (installed - ours) | {"pytest"})


def _changed(folder: Path) -> int:
    return folder.stat().st_mtime_ns if folder.is_dir() else 0


def last_proof(suite: Suite) -> Proof | None:
    try:
        return Proof.model_validate_json(_place(suite).read_bytes())
    except (OSError, ValidationError):
        return None


def cached_proof(suite: Suite) -> Proof | None:
    """Return the cached proof and make the suite as it was then, or return None if it is stale."""
    if (proof := last_proof(suite)) is None:
        return None
    suite.stopwatch.last_seconds = suite.stopwatch.last_seconds or proof.seconds
    is_installed_alike = all(_changed(Path(folder)) == time for folder, time in proof.installations.items())
    if not is_installed_alike or (proof.format, proof.inputs) != (FORMAT, _inputs(suite)):
        return None
    suite.leave_out(proof.rebuilt)
    return proof


def _place(suite: Suite) -> Path:
    return suite.cache / f"proof-{hashlib.sha256(suite.task.name.encode()).hexdigest()[:8]}.json"


def _inputs(suite: Suite) -> str:
    task = suite.task.model_dump(exclude=_NOT_PROVEN)
    paths = sorted((name, value) for name, value in os.environ.items() if name.endswith("PATH"))
    env = suite.surroundings.environment(suite.origin, "")
    task_files = [path for path in suite.snapshot.paths if _is_task_file(suite, path)]
    parts = [suite.snapshot.digest(without=task_files), task, paths, env, built_and_ignored(suite)]
    digest = hashlib.sha256(ascii(parts).encode())
    for linked in suite.task.link:
        files = ((file, one.st_size, one.st_mtime_ns) for file, one in files_in(suite.origin / linked))
        digest.update(ascii(sorted(row for row in files if not _CACHES.search(row[0]))).encode())
    return digest.hexdigest()


def _is_task_file(suite: Suite, path: str) -> bool:
    text = suite.snapshot.text(path) if path.endswith(".toml") else ""
    try:
        keys = tomllib.loads(text).keys() if "test" in text else set()
    except (ValueError, RecursionError):
        return False
    return "test" in keys and keys <= TaskFile.model_fields.keys()
