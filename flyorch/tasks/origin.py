"""The user's own folder: which of its files go into a copy, and the ignored folders that `link` adds.

Linked folders, such as .venv and node_modules, are copied, not symlinked: through a symlink, an agent's
`pip install` or a patched dependency would change the user's own folder, and the score with it.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from flyneural.progress import IsCancelled
from flyorch.errors import FlyorchError, Stopped
from flyorch.journal.directory import JOURNAL, is_journal, is_queue
from flyorch.privacy.secret_sources import INSTALLED, holds_secrets, is_named_for_secrets
from flyorch.tasks.files import folders_above, read_file, write_file
from flyorch.tasks.git import check_out, empty_repository, git, may_be_in_repository, names
from flyorch.tasks.rules import is_code, is_litter, is_text
from flyorch.tasks.snapshot import portable_target

MOST_FILES = 50_000
MOST_BYTES = 500_000_000
LISTING_SECONDS = 30
TOO_BIG_CURE = "Add what the tests do not need to .gitignore, or name big folders under `link`."
MOST_SEARCHED_FILES = 500
MOST_LINKED_BYTES = 10_000_000_000
LARGEST_SCRIPT_BYTES = 100_000
_AS_AFTER_INIT = ("-c", "core.precomposeUnicode=true", "-c", f"core.ignoreCase={sys.platform == 'darwin'}")
# Where a virtual environment writes down absolute paths: scripts, and editable installs.
_PATH_HOLDERS = (
    "bin/*",
    ".tox-info.json",  # or tox would make its environment anew
    *(f"lib/*/site-packages/{name}" for name in ("*.pth", "_*editable*.py", "*.egg-link")),
)


def list_project(root: Path, leave_out: Sequence[str] = ()) -> list[str]:
    """List what Git tracks or would track, less caches, runs, untracked secrets and `leave_out`."""
    listed = set(_listed(root))
    return _within_limits(root, sorted(listed.difference(_untracked_secrets(root, listed))), leave_out)


def list_commit(origin: Path, commit: str, root: Path, leave_out: Sequence[str]) -> list[str]:
    """Put a commit's files into a new folder and list them, with submodules as they are now."""
    paths = check_out(origin, commit, root)
    for module in [path for path in paths if (root / path).is_dir() and (origin / path / ".git").exists()]:
        for path in (f"{module}/{inner}" for inner in list_project(origin / module)):
            write_file(root, path, read_file(origin / path))
            paths.append(path)
    return _within_limits(root, sorted(paths), leave_out)


def _within_limits(root: Path, paths: list[str], leave_out: Sequence[str]) -> list[str]:
    journals = [path for path in paths if path.endswith(JOURNAL) and is_journal(root / path)]
    runs = [path.removesuffix(JOURNAL) for path in journals if path != JOURNAL]
    left_out = (*runs, *(folder + "/" for folder in leave_out))
    paths = [path for path in paths if not f"{path}/".startswith(left_out) and not is_litter(path)]
    if len(paths) > MOST_FILES:
        raise FlyorchError(
            f"The project has {len(paths):,} files, and the limit is {MOST_FILES:,}. {TOO_BIG_CURE}"
        )
    sizes = {p: (root / p).lstat().st_size for p in paths if (root / p).is_symlink() or (root / p).is_file()}
    if sum(sizes.values()) > MOST_BYTES:
        raise FlyorchError(
            f"The project holds {sum(sizes.values()) / 1e6:,.0f} MB, and the limit is "
            f"{MOST_BYTES / 1e6:,.0f} MB. "
            f"The largest file is {max(sizes, key=lambda path: sizes[path])}. {TOO_BIG_CURE}"
        )
    for path in sizes:
        if not is_text(path):
            raise FlyorchError(f"The file name {path!a} is not UTF-8. Rename it, or add it to .gitignore.")
    return list(sizes)


def list_loose_secrets(root: Path) -> list[str]:
    """List the files such as .env that Git neither tracks nor ignores."""
    return _untracked_secrets(root, set(_listed(root)))


def _untracked_secrets(root: Path, listed: set[str]) -> list[str]:
    named = (root / path for path in sorted(listed) if is_named_for_secrets(path.rpartition("/")[2]))
    return [
        str(file.relative_to(root))
        for file in named
        if file.is_file() and not git(file.parent, "ls-files", "--", file.name, isolated=False, fine=(0, 128))
    ]


def secrets_among(origin: Path, linked: Sequence[str]) -> Iterator[str]:
    """Yield the linked files that hold secrets. Installed packages and build products are passed over."""
    for place in (origin / path for path in linked):
        if place.is_file():
            yield from [str(place.relative_to(origin))] if holds_secrets(place) else []
        elif place.name not in INSTALLED and not (place / "pyvenv.cfg").exists():
            files = (Path(file) for file, _ in islice(files_in(place), MOST_SEARCHED_FILES))
            settings = (file for file in files if not is_code(file.name) or "settings" in file.name)
            yield from (str(file.relative_to(origin)) for file in settings if holds_secrets(file))


def packages_elsewhere(origin: Path, linked: Sequence[str]) -> Iterator[str]:
    """Yield the places outside the project to which a linked node_modules points, as after `npm link`."""
    for folder in (origin / path for path in linked if Path(path).name == "node_modules"):
        links = filter(Path.is_symlink, (*folder.glob("*"), *folder.glob("@*/*")))
        yield from (place for place in map(os.path.realpath, links) if not Path(place).is_relative_to(origin))


def list_ignored(root: Path, leave_out: Sequence[str] = ()) -> list[str]:
    """List the topmost of the files and folders that a copy lacks, less caches, runs and `leave_out`."""
    found = set(_listed(root, ignored=True))
    left_out = tuple(folder + "/" for folder in leave_out)
    paths = (path for path in sorted(found) if found.isdisjoint(folders_above(path)) and is_text(path))
    paths = (path for path in paths if not f"{path}/".startswith(left_out) and not is_litter(path))
    return [path for path in paths if (root / path).exists() and not _holds_runs(root / path)]


def _holds_runs(folder: Path) -> bool:
    return any(is_journal(one / JOURNAL) or is_queue(one) for one in (folder, *folder.glob("*/")))


def _listed(root: Path, ignored: bool = False) -> Iterator[str]:
    def ask(*arguments: str, fine: tuple[int, ...] = (0,)) -> list[str]:
        try:
            return names(git(root, *arguments, isolated=False, fine=fine, seconds=LISTING_SECONDS))
        except subprocess.TimeoutExpired:
            raise FlyorchError(f"Listing {root} took over {LISTING_SECONDS} s. {TOO_BIG_CURE}") from None

    listing = ["ls-files", "-z", "--others", "--exclude-standard"]
    with ExitStack() as stack:
        found = ask(*listing, "--cached", fine=(0, 128)) if may_be_in_repository(root) else []
        if not found or found == ["./"]:
            # No repository, or one that ignores this whole folder: only the .gitignore files inside count.
            empty = stack.enter_context(empty_repository())
            listing = [*_AS_AFTER_INIT, "--git-dir", str(empty), "--work-tree", ".", *listing]
            found = ask(*listing, "--cached")
        if ignored:
            yield from (name.rstrip("/") for name in ask(*listing, "--ignored", "--directory"))
    for path in (name.rstrip("/") for name in found):
        if os.path.exists(f"{root}/{path}/.git") and not (root / path).is_symlink():  # noqa: PTH110 (Path is slow)
            yield from (f"{path}/{inner}" for inner in _listed(root / path, ignored))
        elif not ignored:
            yield path


def check_links(origin: Path, folders: Sequence[str], destination: Path) -> None:
    size = 0
    for folder in folders:
        if not (origin / folder).exists():
            raise FlyorchError(f"`link` names {folder}, which is not in {origin}. Create it, or take it out.")
        for _, status in files_in(origin / folder):
            size += status.st_size
            if size > MOST_LINKED_BYTES:
                raise FlyorchError(
                    f"With {folder}, `link` passes its limit of {MOST_LINKED_BYTES / 1e9:g} GB. "
                    "Let the tests read it in place, through an absolute path in `env`."
                )
    needed, free = 2 * size, shutil.disk_usage(destination).free  # the agent's copy, and the scoring copy
    if needed > free:
        raise FlyorchError(
            f"Copying `link` needs {needed / 1e6:,.0f} MB, and {destination} has {free / 1e6:,.0f} MB free. "
            "Free some space, or put TMPDIR and FLYORCH_CACHE_DIR on another disk."
        )


def bring_along(
    origin: Path, folder: str, root: Path, cancelled: IsCancelled, moved_from: Sequence[str] = ()
) -> None:
    """Copy a linked folder, and make the paths that it has written down point into the copy."""
    source, destination = origin / folder, root / folder
    destination.parent.mkdir(parents=True, exist_ok=True)
    _copy(origin, source, destination, cancelled)
    holders = _PATH_HOLDERS if (destination / "pyvenv.cfg").is_file() else (".bin/*",)  # pnpm's are scripts
    moves = {str(source.resolve()): str(destination), **dict.fromkeys([str(origin), *moved_from], str(root))}
    for file in (file for pattern in holders for file in destination.glob(pattern)):
        if file.is_file() and not file.is_symlink() and file.stat().st_size <= LARGEST_SCRIPT_BYTES:
            _repoint(file, moves)


def environment_for(folders: Sequence[str], root: Path) -> dict[str, str]:
    """Return the variables that activating the copied environments would set."""
    env: dict[str, str] = {}
    programs = []
    for folder in (root / name for name in sorted(folders, key=lambda name: name.count("/"))):
        if (folder / "pyvenv.cfg").is_file():
            env.setdefault("VIRTUAL_ENV", str(folder))
            programs.append(folder / "bin")
        elif folder.name == "node_modules":
            programs.append(folder / ".bin")
    if programs:
        env["PATH"] = os.pathsep.join([*map(str, programs), os.environ.get("PATH", os.defpath)])
    return env


def files_in(path: Path) -> Iterator[tuple[str, os.stat_result]]:
    if not path.is_dir():
        yield str(path), path.stat()
    for folder, _, files in os.walk(path):
        yield from ((file, os.lstat(file)) for file in (f"{folder}/{name}" for name in files))


def _copy(origin: Path, source: Path, destination: Path, cancelled: IsCancelled) -> None:
    if source.is_file():
        shutil.copy2(source, destination)  # with its time, or every .pyc beside it would be stale
    elif source.is_dir():
        if cancelled():
            raise Stopped
        destination.mkdir()
        for child in source.iterdir():
            if child.is_symlink():
                (destination / child.name).symlink_to(portable_target(origin, child, str(child.readlink())))
            else:
                _copy(origin, child, destination / child.name, cancelled)


def _repoint(file: Path, moves: dict[str, str]) -> None:
    content = file.read_bytes()
    if b"\0" in content:
        return
    text = os.fsdecode(content)
    # In one pass, because one of the paths may hold another.
    old = "|".join(map(re.escape, sorted(moves, key=len, reverse=True)))
    moved = re.sub(f"({old})(?![\\w.-])", lambda found: moves[found[1]], text)
    if moved == text:
        return
    first, _, rest = moved.partition("\n")
    first_has_moved = first != text.partition("\n")[0]
    if first_has_moved and first.startswith("#!") and "python" in Path(first).name:
        # A #! line can hold neither a space nor a long path, so a shell hands the script to Python.
        moved = f"#!/bin/sh\n'''exec' {shlex.quote(first[2:].strip())} \"$0\" \"$@\"\n' '''\n{rest}"
    file.chmod(file.stat().st_mode | 0o200)
    file.write_bytes(os.fsencode(moved))
