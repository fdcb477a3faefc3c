"""A file's content and kind, and sets of changes to files."""

import base64
import os
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from flyorch.errors import FlyorchError

Kind = Literal["file", "executable", "link"]


@dataclass(frozen=True)
class File:
    content: bytes
    """A link's content is its target."""
    kind: Kind = "file"


Changes = dict[str, File | None]
"""Changes are keyed by relative path, and None is a deletion."""

_STORED = TypeAdapter(dict[str, tuple[Kind, str] | None])


def encode_changes(changes: Changes) -> bytes:
    stored = {p: (f.kind, base64.b64encode(f.content).decode()) if f else None for p, f in changes.items()}
    return _STORED.dump_json(dict(sorted(stored.items())))


def decode_changes(content: bytes) -> Changes:
    stored = _STORED.validate_json(content)
    return {checked_path(p): f and File(base64.b64decode(f[1]), f[0]) for p, f in stored.items()}


def checked_path(path: str) -> str:
    if any(part in ("", ".", "..") or part.lower() == ".git" for part in path.split("/")):
        raise FlyorchError(f"The run names the file {path!r}, which is outside its workspace. Do not use it.")
    return path


def folders_above(path: str) -> list[str]:
    """List the folders above a path, innermost first."""
    folders = []
    while path := path.rpartition("/")[0]:
        folders.append(path)
    return folders


def kind_at(path: Path) -> Kind | None:
    """Return None for anything but a regular file or a link, which is not followed."""
    try:
        mode = path.lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISREG(mode):
        return "executable" if mode & stat.S_IXUSR else "file"
    return "link" if stat.S_ISLNK(mode) else None


def read_file(path: Path) -> File | None:
    if (kind := kind_at(path)) == "link":
        return File(os.fsencode(os.readlink(path)), kind)  # noqa: PTH115 (Path would tidy the target)
    return File(path.read_bytes(), kind) if kind else None


def write_file(root: Path, path: str, file: File | None) -> None:
    """Replace whatever is at the path, and never write through a link."""
    if file:
        clear_way(root, path)
        create_file(root / path, file)
    elif all((root / up).is_dir() and not (root / up).is_symlink() for up in folders_above(path)):
        remove(root / path)


def create_file(path: Path, file: File) -> None:
    """Create a file, and fail if anything is there, a link included."""
    if file.kind == "link":
        path.symlink_to(os.fsdecode(file.content))
        return
    with path.open("xb") as created:
        created.write(file.content)
        os.fchmod(created.fileno(), 0o755 if file.kind == "executable" else 0o644)


def clear_way(root: Path, path: str) -> None:
    """Leave real folders down to the path, and nothing at it."""
    for folder in reversed(folders_above(path)):
        above = root / folder
        if above.is_symlink() or not above.is_dir():
            remove(above)
            above.mkdir()
    remove(root / path)


def remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        # Some tools leave read-only folders behind.
        path.chmod(0o700)
        for child in path.iterdir():
            remove(child)
        path.rmdir()
