"""Makes two releases of a package into a checkout with failing tests, and the change that mends them."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

PAIRS = Path(__file__).with_name("real_changes.toml")
DEBIAN_RELEASES = ("bullseye", "bookworm", "trixie")
BUILD_BACKENDS = "setuptools setuptools-scm flit-core flit-scm hatchling hatch-vcs poetry-core pdm-backend"
UV = f"{shlex.quote(sys.executable)} -m uv --quiet"
LONGEST_SUITE = 300
IGNORED = {
    "pypi": "__pycache__/ *.py[cod] *.so build/ dist/ lib/ *.egg-info/ .coverage htmlcov/ .tox/ .venv",
    "npm": "node_modules/ *.log coverage .nyc_output .tap *.tsbuildinfo .eslintcache .cache dist",
    "debian": "*.exe *.so *.test *.out go.work",
}
USUAL_TEST = {"pypi": ".venv/bin/python -m pytest", "npm": "npm test", "debian": "go test -count=1 ./..."}
TEST = re.compile(
    r"(?!\.github/)(.*/)?((tests?|specs?|__tests__|__mocks__|testdata|fixtures|test[_-]\w+)/.*"
    r"|(tests?|test[_-].*|.*[._](test|test-d|spec))\.\w+)"
)
TEST_CONFIGURATION = re.compile(
    r"(.*/)?((conftest|runtests)\.py|(pytest|tox)\.ini|\.coveragerc"
    r"|\.(mocha|tap|nyc|c8|eslint|jshint)rc.*|(jest|vitest|eslint)\.config\.\w+)"
)
TEST_SECTION = re.compile(r"^\[(?:tool[.:])?(?:pytest|coverage|tox)\b.*\n(?:(?!\[).*\n)*", re.MULTILINE)
TEST_KEYS = ("scripts", "devDependencies", "jest", "mocha", "ava", "tap", "nyc", "c8", "standard")
_making_tools = threading.Lock()


class CannotPrepare(Exception):
    pass


@dataclass(frozen=True)
class Pair:
    """The keys are explained at the top of real_changes.toml."""

    name: str
    registry: str
    package: str
    old: str
    new: str
    runner: str
    needs: str = ""
    amend: str = ""
    test: str = ""
    held_out: bool = False


def read_pairs(file: Path = PAIRS) -> dict[str, Pair]:
    return {name: Pair(name, **keys) for name, keys in tomllib.loads(file.read_text()).items()}


@dataclass(frozen=True)
class Tested:
    passes: bool
    seconds: float
    output: str


@dataclass(frozen=True)
class Checkout:
    """`folder` holds the trees `old`, `new` and `start`, and `project`, with `start` as a tagged commit."""

    pair: Pair
    folder: Path

    @property
    def root(self) -> Path:
        return self.folder / "project"

    @property
    def whole_change(self) -> Path:
        """This patch turns `start` into `new`."""
        return self.folder / "whole.patch"

    def half_change(self) -> Path | None:
        """Write a patch with half of the hunks, drawn by the pair's name, unless there is only one."""
        hunks = hunks_in(self.whole_change)
        drawn = sorted(random.Random(self.pair.name).sample(range(len(hunks)), len(hunks) // 2))
        return write_patch(self.folder / "half.patch", [hunks[index] for index in drawn]) if drawn else None

    def diff(self, before: str, after: str, name: str) -> Path:
        """Write the patch between two of the trees."""
        shell(f"git diff --no-index --no-prefix --no-renames --binary {before} {after} >{name}", self.folder)
        return self.folder / name

    def reset(self, patch: Path | None = None, commit: str = "start") -> None:
        """Leave in the project only the commit, what was installed, and the patch."""
        installed = (self.folder / "installed").read_text().splitlines()
        spared = shlex.join(f"--exclude=/{path}" for path in installed)
        require(f"git checkout -qf -B main {commit} -- && git clean -qffdx {spared}", self.root)
        if patch:
            require(f"git apply {shlex.quote(str(patch))}", self.root)

    def run_own_tests(self) -> Tested:
        line = self.pair.test or USUAL_TEST[self.pair.registry]
        began = time.perf_counter()
        done = shell(f"timeout {LONGEST_SUITE} sh -c {shlex.quote(line)}", self.root)
        return Tested(done.returncode == 0, time.perf_counter() - began, done.stdout + done.stderr)

    def untracked(self) -> set[str]:
        return set(require("git ls-files -z --others", self.root).split("\0")[:-1])

    def unlike_new_release(self, also: set[str]) -> list[str]:
        """List the files of either tree, and those in `also`, that are not as the new release has them."""
        paths = also | files_in(self.folder / "start") | files_in(self.folder / "new")
        return sorted(
            path for path in paths if _state(self.root / path) != _state(self.folder / "new" / path)
        )


def hunks_in(patch: Path) -> list[tuple[bytes, bytes]]:
    """List each hunk with its file's header. A change that has no lines is all in the header."""
    hunks = []
    for file in re.split(rb"(?m)^(?=diff --git )", patch.read_bytes())[1:]:
        header, *parts = re.split(rb"(?m)^(?=@@ )", file)
        hunks += [(header, part) for part in parts or [b""]]
    return hunks


def write_patch(patch: Path, hunks: list[tuple[bytes, bytes]]) -> Path:
    files: dict[bytes, bytes] = {}
    for header, part in hunks:
        files[header] = files.get(header, header) + part
    patch.write_bytes(b"".join(files.values()))
    return patch


def prepare(pair: Pair, cache: Path) -> Checkout:
    """Return the pair's checkout at its start, which is made only once for each cache."""
    checkout = Checkout(pair, cache / "pairs" / pair.name)
    folder, stamp = checkout.folder, checkout.folder / "made-from"
    recipe = repr((pair.registry, pair.package, pair.old, pair.new, pair.needs, pair.amend))
    if not stamp.exists() or stamp.read_text() != recipe:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        unpack(pair, pair.old, cache, folder / "old")
        unpack(pair, pair.new, cache, folder / "new")
        make_start(folder / "old", folder / "new", folder / "start")
        checkout.diff("start", "new", checkout.whole_change.name)
        _check_out(checkout)
        stamp.write_text(recipe)
    checkout.reset()
    return checkout


def unpack(pair: Pair, version: str, cache: Path, tree: Path) -> None:
    """Make a release look like its repository: with a .gitignore, and without what packaging adds."""
    archive = shlex.quote(str(download(pair, version, cache)))
    if pair.registry == "debian":
        with tempfile.TemporaryDirectory() as package:
            require(f"dpkg-deb -x {archive} .", Path(package))
            modules = sorted(Path(package).rglob("go.mod"), key=lambda path: len(path.parts))
            if not modules:
                raise CannotPrepare(f"{pair.package} {version} has no go.mod. Choose later releases.")
            shutil.copytree(modules[0].parent, tree)
    else:
        tree.mkdir()
        require(f"tar xf {archive} --strip-components 1 --no-same-owner", tree)
        generated = "-name PKG-INFO -o -name '*.egg-info' -o -name __pycache__"
        require(f"find . '(' {generated} ')' -prune -exec rm -r {{}} +", tree)
    require(pair.amend, tree)
    if not (tree / ".gitignore").exists():
        (tree / ".gitignore").write_text(IGNORED[pair.registry].replace(" ", "\n") + "\n")


def download(pair: Pair, version: str, cache: Path) -> Path:
    folder = cache / "downloads" / pair.registry / pair.package / version
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        if pair.registry == "pypi":
            # pip builds the metadata of what it downloads, which is far quicker with the backend at hand.
            pip = f"{_pip(cache)} download --no-deps --no-binary {pair.package} {pair.package}=={version}"
            require(f"{pip} --no-build-isolation || {pip}", folder)
        elif pair.registry == "npm":
            require(f"npm pack {pair.package}@{version}", folder)
        else:
            require(f"{_apt_get(cache)} download {pair.package}={version}", folder)
    return next(folder.iterdir())


def make_start(old: Path, new: Path, start: Path) -> None:
    """Join the old release's source with the new one's tests and their configuration."""
    for tree, gives_tests in ((old, False), (new, True)):
        for path in files_in(tree):
            if is_test(path) == gives_tests:
                (start / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(tree / path, start / path, follow_symlinks=False)
    merges = {"pyproject.toml": _with_sections, "setup.cfg": _with_sections, "package.json": _with_keys}
    for name, merge in merges.items():
        if (new / name).exists():
            before = (old / name).read_text() if (old / name).exists() else ""
            if (after := merge(before, (new / name).read_text())) != before:
                (start / name).write_text(after)


def is_test(path: str) -> bool:
    return bool(TEST.fullmatch(path) or TEST_CONFIGURATION.fullmatch(path))


def files_in(tree: Path) -> set[str]:
    return {str(path.relative_to(tree)) for path in tree.rglob("*") if path.is_file()}


def users_environment() -> dict[str, str]:
    """Return this process's variables, less those that would change how a project's Python starts."""
    return {name: value for name, value in os.environ.items() if not re.match("PYTHON|VIRTUAL_ENV", name)}


def shell(line: str, folder: Path) -> subprocess.CompletedProcess:
    options = {"capture_output": True, "errors": "replace", "stdin": subprocess.DEVNULL}
    return subprocess.run(line, shell=True, cwd=folder, env=users_environment(), check=False, **options)


def require(line: str, folder: Path) -> str:
    done = shell(line, folder)
    if done.returncode:
        raise CannotPrepare(f"`{line}` failed in {folder}:\n{(done.stdout + done.stderr)[-1000:]}")
    return done.stdout


def _with_sections(old: str, new: str) -> str:
    before, after = ([part.strip() for part in TEST_SECTION.findall(f"{text}\n")] for text in (old, new))
    return old if before == after else "\n\n".join([TEST_SECTION.sub("", f"{old}\n").strip(), *after]) + "\n"


def _with_keys(old: str, new: str) -> str:
    before, after = json.loads(old), json.loads(new)
    merged = {key: value for key, value in before.items() if key in after or key not in TEST_KEYS}
    merged |= {key: after[key] for key in TEST_KEYS if key in after}
    indent = re.findall(r'\n([ \t]*)"', old)[0]
    return old if merged == before else json.dumps(merged, indent=indent, ensure_ascii=False) + "\n"


def _check_out(checkout: Checkout) -> None:
    pair, root = checkout.pair, checkout.root
    shutil.copytree(checkout.folder / "start", root, symlinks=True)
    require(
        "git init -q && git config user.name benchmark && git config user.email benchmark@localhost", root
    )
    require("git add -Af && git commit -qm 'Test the next release' && git tag start", root)
    # A project's own .gitignore often leaves the environment to each developer's settings.
    (root / ".git/info/exclude").write_text(".venv\nnode_modules\n")
    # The new tests need the new release's dependencies.
    require(f"git apply --index {shlex.quote(str(checkout.whole_change))}", root)
    if pair.registry == "pypi":
        install = f"SETUPTOOLS_SCM_PRETEND_VERSION={pair.new} {UV} pip install -p .venv -e . {pair.needs}"
        require(f"{UV} venv --no-project -p {shlex.quote(sys.executable)} .venv && {install}", root)
    elif pair.registry == "npm":
        require(f"npm install --ignore-scripts --no-audit --prefer-offline --no-save {pair.needs}", root)
    (checkout.folder / "installed").write_text(require("git ls-files --others --directory", root))


def _state(file: Path) -> tuple[bytes, bool] | None:
    return (file.read_bytes(), bool(file.stat().st_mode & 0o100)) if file.is_file() else None


def _pip(cache: Path) -> str:
    with _making_tools:
        if not (cache / "tools/bin/pip").exists():
            venv = f"{UV} venv --clear --no-project -p {shlex.quote(sys.executable)} tools"
            require(f"{venv} && {UV} pip install -p tools pip {BUILD_BACKENDS}", cache)
    return shlex.quote(str(cache / "tools/bin/pip"))


def _apt_get(cache: Path) -> str:
    """Return a command that knows several releases of Debian, and leaves the machine's own lists alone."""
    apt = cache / "apt"
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "none",
        "State::Lists": "lists",
        "Cache": "",
        "Cache::pkgcache": "index",
    }
    command = shlex.join(["apt-get", *(f"-oDir::{key}={apt / place}" for key, place in places.items())])
    with _making_tools:
        if not any(apt.glob("lists/*_Packages*")):
            sources = require("apt-get indextargets --no-release-info --format '$(REPO_URI)'", cache).split()
            mirrors = [source for source in sources if source.endswith("/debian/")]
            if not mirrors:
                raise CannotPrepare("The Go pairs need Debian's packages among apt's sources.")
            (apt / "lists/partial").mkdir(parents=True, exist_ok=True)
            (apt / "sources.list").write_text(
                "".join(f"deb {mirrors[0]} {r} main\n" for r in DEBIAN_RELEASES)
            )
            require(f"{command} update", cache)
    return command
