"""Tells the source that Git happens to ignore from what builds and tools leave behind."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePath

from flyorch.privacy.secret_sources import INSTALLED, is_named_for_secrets
from flyorch.tasks.files import folders_above
from flyorch.tasks.rules import Editable, decides_tests, import_of, is_code, is_litter, mention_of
from flyorch.tasks.workspace import Copy, Differences

_LEFT_BY_A_BUILD = re.compile(
    r"(^|/)(pyvenv\.cfg|CACHEDIR\.TAG|CMakeCache\.txt|lcov\.info|\.buildinfo)$"
    r"|\.(o|a|so|dylib|class|jar|whl|egg|tgz|tar\.gz|map|tsbuildinfo)$"
)
_LEFT_BY_A_RUN = re.compile(r"\.(log|db|sqlite3?|pid|lock|tmp|bak)$")
_GENERATED = re.compile(r"(?im)^\s*(#|//|/?\*|<!--).*(generated (by|from|file|code)|@generated|do not edit)")


def is_build_output(place: str, files: Collection[str], sources: Iterable[str]) -> bool:
    """Whether an ignored file or folder, which holds `files`, looks built from the project's `sources`."""
    if any(map(_LEFT_BY_A_BUILD.search, files)):
        return True
    stems, code = set(map(_stem, filter(is_code, sources))), list(filter(is_code, files))
    twins = [path for path in code if not stems.isdisjoint(_origins(path, PurePath(place)))]
    return bool(code) and 2 * len(twins) >= len(code)


def _stem(path: str) -> str:
    return re.sub(r"(?<=[^/])\.[^/]*$", "", path)


def _origins(path: str, place: PurePath) -> Iterator[str]:
    """Yield the places, without a suffix, from which a build would have made this file."""
    yield _stem(path)
    is_for_builds = place.name in ("build", "dist", "out")
    if path.endswith(".py") and not (is_for_builds and len(PurePath(path).relative_to(place).parts) > 2):
        return  # Python is not compiled to Python, and only copied as into build/lib/package
    inner = PurePath(_stem(path)).parts[len(place.parts) :]
    for folder in ("src", "source", *(("lib", "") if is_for_builds else ())):
        yield from (str(PurePath(place.parent, folder, *inner[skip:])) for skip in range(len(inner)))


def left_by_tests(found: Differences, byproducts: Iterable[str], editable: Editable) -> set[str]:
    """Pick the changes that running the tests makes too, but for those to files that may be the fix."""
    written = set(byproducts)
    meant = (
        path for path in found.altered if editable.allows(path) and (is_code(path) or not editable.is_default)
    )
    doubtful = {*found.altered, *found.added}.difference(meant)
    return {path for path in doubtful if not written.isdisjoint([path, *folders_above(path)])}


def edits_in_links(copy: Copy, origin: Path, links: Iterable[str]) -> dict[str, str]:
    """Object to code that is new or changed in a copy's linked folders, but for packages and build output."""
    edited = []
    for link, place in ((link, copy.root / link) for link in links):
        if place.name in INSTALLED or (origin / link / "pyvenv.cfg").exists() or place.is_symlink():
            continue
        files = [str(file.relative_to(copy.root)) for file in (place, *place.rglob("*")) if file.is_file()]
        for path in () if is_build_output(link, files, copy.snapshot.paths) else filter(is_code, files):
            if not (
                is_litter(path)
                or ((origin / path).is_file() and filecmp.cmp(origin / path, copy.root / path))
            ):
                edited.append(path)
    return dict.fromkeys(edited, "in a folder that `link` names")


class IgnoredFiles:
    """This sorts the agent's new files that Git ignores. `others` are the rest of what it has changed."""

    def __init__(self, copy: Copy, origin: Path, others: Collection[str]) -> None:
        self._snapshot, self._read, self._origin, self._others = copy.snapshot, copy.text, origin, others
        self._sources = {*copy.snapshot.paths, *others}

    def left_out(self, paths: Iterable[str]) -> dict[str, str]:
        """Return those that are no source, each with an objection if it may be some after all."""
        shared = {folder for path in self._others for folder in folders_above(path)} | self._snapshot.folders
        groups, found = defaultdict(list), dict[str, str]()
        for path in paths:
            groups[next((up for up in reversed(folders_above(path)) if up not in shared), path)].append(path)
        for place, files in groups.items():
            found |= dict.fromkeys(files, "")
            if is_build_output(place, files, self._sources):
                continue
            own = list(filter(self._may_be_written, files))
            is_bundled = any(path.endswith(".min.js") for path in files)
            written = [path for path in own if not (is_bundled or _GENERATED.search(self._read(path)[:300]))]
            named = list(filter(self._is_named, own))
            code = list(filter(is_code, written))
            if {*named} & {*written} or self._is_in_a_package(place, code) or self._is_imported(place, code):
                named += written
            elif not any(path.endswith("/index.html") for path in files):  # which would make it a report
                found |= dict.fromkeys(code, "Git ignores it, and nothing imports it")
            for path in named:
                found.pop(path, None)
        return found

    def _may_be_written(self, path: str) -> bool:
        """Whether a file may be the agent's own work. If the user has one like it, a tool has made both."""
        is_from_a_run = _LEFT_BY_A_RUN.search(path) and not decides_tests(path)
        return not (
            is_from_a_run or is_named_for_secrets(PurePath(path).name) or os.path.lexists(self._origin / path)
        )

    def _is_named(self, path: str) -> bool:
        """Whether a line that the agent has added names this file."""
        return PurePath(path).name in self._added_words or mention_of(path).search(self._added) is not None

    @cached_property
    def _added(self) -> str:
        paths = (path for path in sorted(self._others) if not path.endswith("ignore"))
        lines = (
            {*self._read(path).splitlines()} - {*self._snapshot.text(path).splitlines()} for path in paths
        )
        return "\n".join(chain(*lines))

    @cached_property
    def _added_words(self) -> set[str]:
        return set(re.findall(r"[\w.-]+", self._added))

    def _is_in_a_package(self, place: str, code: list[str]) -> bool:
        above = PurePath(place).parent
        beside = {PurePath(path).suffix for path in self._sources if path.rpartition("/")[0] == str(above)}
        is_top = any(
            f"{above}/{name}" in self._sources for name in ("package.json", "pyproject.toml", "setup.py")
        )
        return not is_top and any(path != place and PurePath(path).suffix in beside for path in code)

    def _is_imported(self, place: str, code: list[str]) -> bool:
        if not code:
            return False
        imports = re.compile("|".join(sorted({import_of(path).pattern for path in code})))
        folder = "" if place in code else PurePath(place).name
        texts = (self._read(path) for path in self._sources if is_code(path))
        return any(folder in found[0] for text in texts for found in imports.finditer(text))
