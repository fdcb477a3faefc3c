"""Proves, before anything is spent, that the tests see the copy's editable files, and keeps that proof.

If they imported an installed package or a stale build, they would score the original whatever the agent did.
"""

import hashlib
import os
import re
import secrets
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from pydantic import Field, ValidationError

from flyorch.journal.chain import Frozen
from flyorch.journal.durable import write_durably
from flyorch.journal.results import Results
from flyorch.process.scratch import Scratch
from flyorch.tasks.comparison import (
    built_and_ignored,
    differences,
    refuse_without_build_products,
    without_noise,
)
from flyorch.tasks.files import File
from flyorch.tasks.material import Material, is_named_like_test
from flyorch.tasks.origin import files_in
from flyorch.tasks.rules import Editable
from flyorch.tasks.runners.python import IMPORT_CURE
from flyorch.tasks.runners.registry import unseen_cure
from flyorch.tasks.scoring import Required, as_baseline, is_missing, is_real
from flyorch.tasks.suite import Suite, SuiteRun
from flyorch.tasks.task import CannotScore
from flyorch.tasks.taskfile import AGENT_KEYS
from flyorch.text import some_of

FORMAT = 1
MOST_KINDS = 8
_SAME_KIND = {".h": ".c", ".cc": ".cpp", ".hpp": ".cpp", ".pxd": ".pyx"}
_SAME_KIND |= dict.fromkeys([".jsx", ".cjs", ".mjs"], ".js") | dict.fromkeys([".tsx", ".cts", ".mts"], ".ts")
# An edit to these does nothing until they are built, so a kind that the tests do not see is refused.
COMPILED = (".c", ".cpp", ".pyx", ".rs", ".go", ".java", ".kt", ".scala", ".cs", ".swift", ".f90")
_NEVER_RUN = re.compile(r"(?i)\.(md|rst|txt|pyi|typed|map|png|jpe?g|gif|ico|d\.[cm]?ts)$|(^|/)\.?[^./]*$")
_NOT_PROVEN = {"goal", "timeout", "instructions", "conditions", "max_wait", *AGENT_KEYS}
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
    """The tests use an earlier build of these sources, so an edit to one of them needs review."""

    def agrees_with(self, run: SuiteRun) -> bool:
        reported = Results(tests=[test for test in self.baseline.tests if not is_missing(test)])
        found = differences(reported, run.results)
        return all(one.own == one.copied or one.name in self.baseline.flaky for one in found)


def prove(suite: Suite, is_compared: bool) -> Proof:
    """Return the proof. `is_compared` says that the copy is already known to match the project."""
    if (cached := cached_proof(suite)) and cached.agrees_with(suite.run_untouched()):
        return cached
    proof, runs = measure(suite)
    if not is_compared:
        refuse_without_build_products(suite, runs[-1])
    if proof.baseline.failing:
        proof = proof.model_copy(update={"cautions": prove_each_kind(suite, _editable(suite, proof), runs)})
    cache_proof(suite, proof)
    return proof


def recall(suite: Suite, scores_next: bool) -> Proof:
    """Return what a resumed run needs, and raise if the tests no longer work."""
    if (known := cached_proof(suite)) is None:
        known, _ = observe(suite)
    elif not scores_next:
        suite.run_untouched()
    return known


def measure(suite: Suite) -> tuple[Proof, list[SuiteRun]]:
    """Test the untouched files twice, to see what varies. The first time notes imports, which is slow."""
    seen, first = observe(suite)
    second, required = suite.run_untouched(), Required(suite.task.require)
    results = as_baseline(second.tests, first.tests)
    if not (results.flaky and results.total):  # a flaky test would explain the exit code
        results = second.with_exit_check(results)
    required.check(results)
    byproducts = sorted({*seen.byproducts, *suite.copy.differences().left_behind})
    found = {"baseline": required.applied_to(results, results), "byproducts": byproducts}
    return seen.model_copy(update=found), [first, second]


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


def observe(suite: Suite) -> tuple[Proof, SuiteRun]:
    """Run the tests while noting Python's imports, and so catch those that see part of the original."""
    with Scratch() as name:
        run = suite.run({}, traces := Path(name).resolve())
        imported = set(_imported(traces))
    editable = _editable(suite, Proof(baseline=Results(tests=[])))
    if leaks := [path for path in editable if suite.origin / path in imported]:
        raise CannotScore(
            f"The tests import {some_of(leaks)} from the original, not from the copy. {IMPORT_CURE}"
        )
    if run.ended.ending != "deadline":  # noting imports is slow
        suite.require_working(run)
    folders = {up for file in imported for up in file.parents if up.name in _PACKAGE_FOLDERS}
    proof = Proof(
        baseline=run.results,
        byproducts=suite.copy.differences().left_behind,
        test_files=sorted(run.test_files),
        outside_modules=sorted(_outside_modules(suite, imported, folders)),
        installations={str(one): _changed(one) for one in folders if not one.is_relative_to(suite.copy.root)},
    )
    return proof, run


def _imported(traces: Path) -> Iterator[Path]:
    for folder, _, files in os.walk(traces):
        source = Path("/", Path(folder).relative_to(traces)).resolve()
        yield from (source / f"{name.partition('.')[0]}.py" for name in files)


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


def prove_each_kind(suite: Suite, editable: Sequence[str], untouched: Sequence[SuiteRun]) -> list[str]:
    """Break the editable files a kind at a time, and return a caution for each kind that passes unseen."""
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for path in [path for path in editable if not _NEVER_RUN.search(path)]:
        suffix = PurePath(path).suffix.lower()
        kinds[_SAME_KIND.get(suffix, suffix)].append(path)
    order = sorted(kinds, key=lambda kind: (kind not in COMPILED, -len(kinds[kind])))[:MOST_KINDS]
    unseen = [kind for kind in order if not _breakage_shows(suite, kinds[kind], untouched)]
    is_any_seen = len(unseen) < len(order)
    if not is_any_seen and len(editable) > sum(map(len, kinds.values())):
        is_any_seen = _breakage_shows(suite, editable, untouched)

    run = untouched[-1]
    unbuilt = [kind for kind in unseen if kind in COMPILED]
    # Tests that do not load yet, or that give only an exit code, can hide a breakage that they do see.
    if unbuilt and not (is_any_seen and run.results.load_errors):
        raise CannotScore(_unseen(suite, kinds[unbuilt[0]], run))
    if not is_any_seen and run.tests:
        raise CannotScore(_unseen(suite, kinds[order[0]] if order else editable, run))
    return [_unseen(suite, kinds[kind], run) for kind in unseen]


def _unseen(suite: Suite, paths: Sequence[str], run: SuiteRun) -> str:
    errors = run.results.load_errors
    cure = (errors and suite.cure_for(run)) or unseen_cure(paths[0])
    cause = f" {errors[0].name} does not load: {errors[0].message}" if errors else ""
    return (
        f"The tests do not see the copy's editable files {some_of(paths, 2)}: "
        f"breaking them changed no result.{cause}\n{cure} Or take them out of `editable`."
    )


def _breakage_shows(suite: Suite, paths: Sequence[str], untouched: Sequence[SuiteRun]) -> bool:
    finished = [run for run in untouched if not run.problem] or untouched
    steady = set.intersection(*map(_marks, finished))
    token = "flyorch_" + secrets.token_hex(4)
    nonsense = f'{token} ) broken on purpose ( "\n'.encode()
    # Where the files are broken already, more nonsense can look the same, but emptiness does not.
    is_loading = finished[-1].tests and not finished[-1].results.load_errors
    for content in (nonsense,) if is_loading else (nonsense, b""):
        broken = suite.run({path: File(content, suite.snapshot.kind(path)) for path in paths})
        if token in broken.output or not steady <= _marks(broken):
            return True
    return False


def _marks(run: SuiteRun) -> set[tuple[str, ...]]:
    marks: set[tuple[str, ...]] = {(t.name, t.outcome, without_noise(t.message)) for t in run.results.tests}
    if not any(map(is_real, run.tests)):
        marks |= {(without_noise(run.output),), (str(run.ended.exit_code),)}
    return marks


def cache_proof(suite: Suite, proof: Proof) -> None:
    with suppress(OSError):  # without a cache, each run proves it again
        suite.cache.mkdir(0o700, parents=True, exist_ok=True)
        stamped = proof.model_copy(update={"inputs": _inputs(suite)})
        write_durably(_place(suite), stamped.model_dump_json().encode(), "proof")


def last_proof(suite: Suite) -> Proof | None:
    try:
        return Proof.model_validate_json(_place(suite).read_bytes())
    except (OSError, ValidationError):
        return None


def cached_proof(suite: Suite) -> Proof | None:
    """Return the cached proof, or None if it is stale."""
    if (proof := last_proof(suite)) is None:
        return None
    is_installed_alike = all(_changed(Path(folder)) == time for folder, time in proof.installations.items())
    return proof if is_installed_alike and (proof.format, proof.inputs) == (FORMAT, _inputs(suite)) else None


def _place(suite: Suite) -> Path:
    return suite.cache / f"proof-{hashlib.sha256(suite.task.name.encode()).hexdigest()[:8]}.json"


def _inputs(suite: Suite) -> str:
    task = suite.task.model_dump(exclude=_NOT_PROVEN)
    paths = sorted((name, value) for name, value in os.environ.items() if name.endswith("PATH"))
    env = suite.surroundings.environment(suite.origin, "")
    parts = [suite.snapshot.digest, task, paths, env, built_and_ignored(suite)]
    digest = hashlib.sha256(ascii(parts).encode())
    for linked in suite.task.link:
        files = ((file, one.st_size, one.st_mtime_ns) for file, one in files_in(suite.origin / linked))
        digest.update(ascii(sorted(row for row in files if not _CACHES.search(row[0]))).encode())
    return digest.hexdigest()
