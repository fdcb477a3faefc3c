"""Shows that the tests see a copy's editable files: by what they read, or else by breaking those files."""

import re
import secrets
from collections.abc import Sequence
from pathlib import PurePath

from flyorch.tasks.comparison import without_noise
from flyorch.tasks.files import File
from flyorch.tasks.manifests import declares_packages, is_manifest
from flyorch.tasks.material import is_named_like_test
from flyorch.tasks.rules import is_code
from flyorch.tasks.runners.registry import unseen_cure
from flyorch.tasks.scoring import is_real
from flyorch.tasks.substitutes import Substitute, is_build_name
from flyorch.tasks.suite import Suite
from flyorch.tasks.suite_run import SuiteRun
from flyorch.tasks.task import CannotScore
from flyorch.tasks.watching import Use
from flyorch.text import some_of

_NEVER_RUN = re.compile(r"(?i)\.(md|rst|pyi|typed|map|png|jpe?g|gif|ico)$|(^|/)(\.[^/]*|LICEN[SC]E[^/]*)$")
_ABSENT_MODULE = re.compile(
    r"No module named '(?P<module>[\w.]+)'"
    r"""|(?:Cannot find module|Failed to (?:resolve import|load url)) ['"]?(?P<file>[^'"\s]*/[^'"\s]+)"""
)


def not_rebuilt(
    suite: Suite, found: Sequence[Substitute], use: Use, untouched: Sequence[SuiteRun]
) -> list[Substitute]:
    """Leave out what the command builds again after an edit. To read sources may be only to lint them."""
    doubtful = [one for one in found if one.may_be_rebuilt and use.read.isdisjoint(one.sources)]
    if len(doubtful) > 1 and not _breakage_shows(
        suite, [p for one in doubtful for p in one.sources], untouched
    ):
        return list(found)
    return [one for one in found if not (one in doubtful and _breakage_shows(suite, one.sources, untouched))]


def require_sight(
    suite: Suite, editable: Sequence[str], seen: set[str], untouched: Sequence[SuiteRun]
) -> list[str]:
    """Refuse tests that no edit would show in, or caution if that is not sure. They have read `seen`."""
    used = [
        path
        for path in editable
        if not (_NEVER_RUN.search(path) or is_manifest(path) or declares_packages(path))
    ]
    code, run = list(filter(is_code, used)), untouched[-1]
    # A read shows nothing if a step such as `git status` reads every file, or if a build is read too.
    is_all_read = seen.issuperset(editable) and any(path.endswith((".md", ".rst")) for path in editable)
    is_in_doubt = is_all_read or any("dist" in PurePath(path).parts for path in seen.difference(editable))
    is_seen = not (is_in_doubt or seen.isdisjoint(code or used))
    if is_seen or _awaits_new_module(suite, run) or _breakage_shows(suite, used or editable, untouched):
        return []
    paths, errors = code or editable, run.results.load_errors
    cure = (errors and suite.cure_for(run)) or unseen_cure(paths[0])
    cause = f" {errors[0].name} does not load: {errors[0].message}" if errors else ""
    said = (
        f"The tests do not see the copy's editable files {some_of(paths, 2)}: "
        f"breaking them changed no result.{cause}\n{cure}"
    )
    if run.tests:
        raise CannotScore(said)
    return [said]  # an exit code alone can hide a breakage that the tests do see


def _awaits_new_module(suite: Suite, run: SuiteRun) -> bool:
    """Whether a test imports a module of the project's own that is still to be written."""
    snapshot, said = suite.snapshot, "\n".join(error.message for error in run.results.load_errors)
    stems = {PurePath(path).stem for path in (*snapshot.paths, *snapshot.folders)}
    tests = {PurePath(path).stem for path in snapshot.paths if is_named_like_test(path)}
    for found in _ABSENT_MODULE.finditer(said):
        if file := found["file"]:
            parts = PurePath(file).parts
            is_own = file.startswith(".") or parts[0] in snapshot.folders
            if is_own and not any(is_build_name(part) and part not in stems for part in parts[:-1]):
                return True
            continue
        package, _, name = found["module"].rpartition(".")
        is_named = not tests.isdisjoint([f"test_{name}", f"{name}_test"]) or name in suite.task.goal.split()
        if name not in stems and (package.partition(".")[0] in stems if package else is_named):
            return True
    return False


def _breakage_shows(suite: Suite, paths: Sequence[str], untouched: Sequence[SuiteRun]) -> bool:
    steady = set.intersection(*map(_marks, untouched))
    token = "flyorch_" + secrets.token_hex(4)
    nonsense = f'{token} ) broken on purpose ( "\n'.encode()
    # Where the files are broken already, more nonsense can look the same, but emptiness does not.
    is_loading = untouched[-1].tests and not untouched[-1].results.load_errors
    for content in (nonsense,) if is_loading else (nonsense, b""):
        changes = {path: File(content, suite.snapshot.kind(path)) for path in paths}
        broken = suite.run(dict(changes), f"with {some_of(paths, 1)} broken, to see that it shows")
        if token in broken.output or not steady <= _marks(broken):
            return True
    return False


def _marks(run: SuiteRun) -> set[tuple[str, ...]]:
    marks: set[tuple[str, ...]] = {(t.name, t.outcome, without_noise(t.message)) for t in run.results.tests}
    if not any(map(is_real, run.tests)):
        marks |= {(without_noise(run.output),), (str(run.ended.exit_code),)}
    return marks
