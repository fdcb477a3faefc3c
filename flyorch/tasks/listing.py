"""Which of a project's files go into its copy."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.journal.directory import JOURNAL, is_journal
from flyorch.tasks.git import git, names
from flyorch.tasks.rules import is_litter

MOST_FILES = 50_000
MOST_BYTES = 500_000_000
LISTING_SECONDS = 30
TOO_BIG_CURE = "Add what the tests do not need to .gitignore, or name big folders under `link`."


def list_project(root: Path, leave_out: Sequence[str] = ()) -> list[str]:
    """What Git tracks or would track, less caches, run directories and the folders in `leave_out`."""
    try:
        paths = sorted(set(_unignored(root)))
    except subprocess.TimeoutExpired:
        raise FlyorchError(f"Listing {root} took over {LISTING_SECONDS} s. {TOO_BIG_CURE}") from None
    runs = [
        path.removesuffix(JOURNAL) for path in paths if path.endswith(JOURNAL) and is_journal(root / path)
    ]
    left_out = (*filter(None, runs), *(folder + "/" for folder in leave_out))
    paths = [path for path in paths if not f"{path}/".startswith(left_out) and not is_litter(path)]
    if len(paths) > MOST_FILES:
        raise FlyorchError(
            f"{root} has {len(paths):,} files, and the limit is {MOST_FILES:,}. {TOO_BIG_CURE}"
        )
    sizes = {p: (root / p).lstat().st_size for p in paths if (root / p).is_symlink() or (root / p).is_file()}
    if sum(sizes.values()) > MOST_BYTES:
        raise FlyorchError(
            f"{root} holds {sum(sizes.values()) / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            f"The largest file is {max(sizes, key=lambda path: sizes[path])}. {TOO_BIG_CURE}"
        )
    for path in sizes:
        if not is_text(path):
            raise FlyorchError(f"The file name {path!a} is not UTF-8. Rename it, or add it to .gitignore.")
    return list(sizes)


def is_text(path: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in path)


def _unignored(root: Path) -> Iterator[str]:
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    found = names(git(root, *listing, isolated=False, fine=(0, 128), seconds=LISTING_SECONDS))
    if not found or found == ["./"]:
        # No repository, or one that ignores this whole folder: only the .gitignore files inside count.
        with tempfile.TemporaryDirectory(prefix="flyorch-") as scratch:
            git(Path(scratch), "init", "--quiet", "--bare")
            outside = ("--git-dir", scratch, "--work-tree", ".")
            found = names(git(root, *outside, *listing, isolated=False, seconds=LISTING_SECONDS))
    for name in found:
        path = name.rstrip("/")
        if (root / path / ".git").exists() and not (root / path).is_symlink():
            yield from (f"{path}/{inner}" for inner in _unignored(root / path))
        else:
            yield path
