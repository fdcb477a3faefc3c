"""Finds what the tests use in place of a copy's sources: an earlier build, or an installed release."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from flyorch.tasks.files import folders_above
from flyorch.tasks.origin import files_in
from flyorch.tasks.products import is_build_output
from flyorch.tasks.rules import is_code
from flyorch.tasks.watching import Use
from flyorch.tasks.workspace import Copy

_BUILD_FOLDER = re.compile(r"[._]?(dist|build|built|lib|out|output|target|esm?|cjs|umd|bin|obj)([-_.]\w+)*")
_MANIFEST = re.compile(
    r"package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*"
)
_NATIVE = re.compile(r"\.(so(\.\d+)*|pyd|node|dylib|wasm|a|o)$")
_COMPILED = (
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"),
    *(".pyx", ".pxd", ".pxi", ".rs", ".go", ".f90", ".swift"),
)
_JVM = (".java", ".kt", ".scala", ".groovy")
_SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".coffee")
# A file with the first ending is generated from the one beside it that has the second.
_GENERATED = (
    *((".js", source) for source in (".ts", ".tsx", ".jsx", ".coffee")),
    *((".mjs", ".mts"), (".cjs", ".cts"), (".mo", ".po"), ("_pb2.py", ".proto"), (".pb.go", ".proto")),
)
_NAMES = {
    "package.json": r'"name"\s*:\s*"([^"]+)"',
    "Cargo.toml": r'(?m)^name\s*=\s*"([^"]+)"',
    "go.mod": r"(?m)^module\s+(\S+)",
}


@dataclass(frozen=True)
class Substitute:
    name: str
    sources: list[str]
    may_be_rebuilt: bool = False
    """Whether a step of the test command may only have found it up to date."""


def is_build_name(folder: str) -> bool:
    return _BUILD_FOLDER.fullmatch(folder) is not None


def is_build_folder(root: Path, folder: str, sources: Collection[str]) -> bool:
    """Whether an ignored folder is named for a build, or holds scripts that are named after the sources."""
    files = (file.removeprefix(f"{root}/") for file, _ in files_in(root / folder))
    scripts = (file for file in files if file.endswith(_SCRIPTS) and ".min." not in file)
    is_named = is_build_name(PurePath(folder).name)
    return (root / folder).is_dir() and (is_named or is_build_output(folder, list(scripts), sources))


def is_product(file: Path) -> bool:
    """Whether an ignored file is of a kind that a build makes."""
    is_program = not file.suffix and file.is_file() and bool(file.stat().st_mode & 0o100)
    return (
        is_program
        or is_code(file.name)
        or bool(_NATIVE.search(file.name))
        or file.suffix in (".class", ".jar")
    )


class Packages:
    """These are the packages of a copy, as a run of its tests has used them. Each is a folder and a slash."""

    def __init__(self, copy: Copy, editable: Sequence[str], use: Use) -> None:
        self._copy, self._editable, self._use = copy, editable, use
        self._manifests = [
            path for path in copy.snapshot.paths if _MANIFEST.fullmatch(path.rpartition("/")[2])
        ]
        self._folders = {"", *map(_folder_of, self._manifests)}
        self._reached = {self._owner(path) for path in use.read if is_code(path)}

    def substitutes(self, linked: Collection[str]) -> list[Substitute]:
        found = (*self._earlier_builds(linked), *self._python_installations(), *self._releases())
        return [one for one in found if one.sources]

    def out_of_reach(self, is_test: Callable[[str], bool]) -> list[str]:
        """List the sources of the packages that have tests, and that the command never enters."""
        tests = (path for path in self._copy.snapshot.paths if is_code(path) and is_test(path))
        missed = set(map(self._owner, tests)) - self._reached - {""} if self._reached else set()
        return [path for path in self._editable if is_code(path) and self._owner(path) in missed]

    def _owner(self, path: str) -> str:
        return max(self._folders.intersection(f"{up}/" for up in folders_above(path)), key=len, default="")

    def _within(self, folder: str, kinds: tuple[str, ...]) -> list[str]:
        return [path for path in self._editable if path.startswith(folder) and path.endswith(kinds)]

    def _earlier_builds(self, linked: Collection[str]) -> Iterator[Substitute]:
        stale = defaultdict(list)
        for path in self._use.read.difference(self._use.written, self._copy.snapshot.paths):
            for kept in self._copy.kept.intersection([path, *folders_above(path)]):
                stale[kept].append(path)
        for kept, files in sorted(stale.items()):
            is_lone_link = kept in linked and files == [kept]
            yield Substitute(f"the earlier build {kept}", self._sources_of(kept, files), not is_lone_link)

    def _sources_of(self, kept: str, files: list[str]) -> list[str]:
        owner, is_built = self._owner(kept), is_build_folder(self._copy.root, kept, self._copy.snapshot.paths)
        found = {file.removesuffix(a) + b for file in files for a, b in _GENERATED if file.endswith(a)}
        if is_built and any(file.endswith(_SCRIPTS) for file in files):
            found.update(self._within(owner, _SCRIPTS))
        compiled = []
        if any(
            _NATIVE.search(f) or (not PurePath(f).suffix and is_product(self._copy.root / f)) for f in files
        ):
            compiled += self._within(owner, _COMPILED) or self._within("", _COMPILED)
        if is_built and any(file.endswith((".class", ".jar")) for file in files):
            compiled += self._within(owner, _JVM)
        found.update(set(compiled) - self._use.read)  # those that were read were compiled again
        return sorted(found.intersection(self._editable))

    def _python_installations(self) -> Iterator[Substitute]:
        root, paths = self._copy.root, self._copy.snapshot.paths
        others = self._use.imported.difference(root / path for path in paths)
        names, elsewhere = {PurePath(path).name for path in self._editable}, {}
        for file in (file for file in others if file.name in names):
            top = _top_module(file, lambda folder: Path(folder, "__init__.py").exists())
            elsewhere[file.relative_to(top.parent).parts] = top
        found = {}
        for path in map(PurePath, self._within("", (".py",))):
            top = _top_module(path, lambda folder: f"{folder}/__init__.py" in paths)
            # A lone module may only share its name with another.
            is_namesake = top.stem in sys.stdlib_module_names or root / top in self._use.imported
            if (other := elsewhere.get(path.relative_to(top.parent).parts)) and not is_namesake:
                found[str(top)] = str(other).removeprefix(f"{root}/")
        for ours, theirs in found.items():
            yield Substitute(f"the installed {theirs}", self._within(ours, (".py", *_COMPILED)))

    def _releases(self) -> Iterator[Substitute]:
        """Yield each package that another takes from a registry or as a copy, and not from its folder."""
        texts = {path: self._copy.snapshot.text(path) for path in self._manifests}
        users = [path for path in texts if _folder_of(path) in self._reached]
        for manifest, text in texts.items():
            folder, kind = _folder_of(manifest), PurePath(manifest).name
            if kind not in _NAMES or not (name := re.search(_NAMES[kind], text)):
                continue
            alike = (
                user for user in users if user != manifest and user.endswith(kind) and name[1] in texts[user]
            )
            if user := next((one for one in alike if self._takes_release(one, name[1])), None):
                sources = [path for path in self._editable if is_code(path) and self._owner(path) == folder]
                yield Substitute(f"an installed {name[1]} for {user}", sources)

    def _takes_release(self, manifest: str, name: str) -> bool:
        root, text, word = self._copy.root, self._copy.snapshot.text, re.escape(name)
        if manifest.endswith("Cargo.toml"):
            by_version = re.search(rf'(?m)^{word}\s*=\s*("|\{{(?!.*(path|workspace)))', text(manifest))
            return bool(by_version) and "[patch" not in text("Cargo.toml")
        if manifest.endswith("go.mod"):
            is_local = text("go.work") or re.search(rf"{word}( \S+)? => \.", text(manifest))
            return bool(re.search(rf"\s{word} v", text(manifest))) and not is_local
        places = (root / folder / "node_modules" / name for folder in PurePath(manifest).parents)
        place = next((one.resolve() for one in places if one.exists()), root)
        is_ours = place.is_relative_to(root) and "node_modules" not in place.relative_to(root).parts
        return f'"{name}"' in text(manifest) and not is_ours


def _folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _top_module(file: PurePath, is_package: Callable[[PurePath], bool]) -> PurePath:
    while file.parent.name and is_package(file.parent):
        file = file.parent
    return file
