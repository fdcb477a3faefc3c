"""Gives each copy a Git repository of its own, which knows the project's past and cannot change it."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.tasks.files import remove
from flyorch.tasks.git import STREAMING, git, make_repository, names

FORMAT = 1


@dataclass(frozen=True)
class History:
    """This says where the project's repository stood. Its objects are borrowed in place, and only read."""

    top: str
    prefix: str
    """This is the project's folder within the repository."""
    objects: str
    object_format: str
    head: str
    references: str
    shallow: str
    staged: list[str]
    """These files are tracked, and not yet committed."""
    format: int = FORMAT


def read_history(origin: Path) -> bytes:
    """Return the project's History as JSON, or nothing if it has none."""

    def ask(*arguments: str) -> str:
        return os.fsdecode(git(origin, *arguments, isolated=False, fine=(0, 1, 128))).rstrip("\n")

    commit = ask("rev-parse", "--quiet", "--verify", "HEAD")
    if not commit or not ask("ls-tree", "HEAD"):  # a folder that an enclosing repository does not track
        return b""
    shallow = origin / ask("rev-parse", "--git-path", "shallow")
    branch = ask("symbolic-ref", "--quiet", "HEAD")
    listing = ("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags")
    added = ("diff-index", "--cached", "--name-only", "--relative", "--diff-filter=A", "-z", "HEAD")
    history = History(
        top=ask("rev-parse", "--show-toplevel"),
        prefix=ask("rev-parse", "--show-prefix"),
        objects=str((origin / ask("rev-parse", "--git-path", "objects")).resolve()),
        object_format="sha256" if len(commit) == 64 else "sha1",
        head=f"ref: {branch}" if branch else commit,
        references=ask(*listing),
        shallow=shallow.read_text() if shallow.is_file() else "",
        staged=names(os.fsencode(ask(*added))),
    )
    return json.dumps(asdict(history)).encode()


class Repository:
    """This is made once, from the first copy. Later copies get its small files, and share its objects."""

    def __init__(self, stored_history: bytes, origin: Path, store: Path) -> None:
        self._history = _located(History(**json.loads(stored_history)), origin) if stored_history else None
        self._store = store
        self._files: dict[str, bytes] = {}
        self.top = Path(self._history.top).name if self._history else origin.name or "project"
        self.prefix = self._history.prefix if self._history else ""
        self.borrowed = [store, *([Path(self._history.objects)] if self._history else [])]

    def put_into(self, top: Path) -> None:
        """Give a copy the repository, without the tags and commits that the tests have made in it."""
        folder = top / ".git"
        if not self._files:
            self._make(top)
            shutil.move(folder / "objects", self._store)
            _write(folder, {"objects/info/alternates": os.fsencode(self._store) + b"\n"})
            self._files = _read(folder)
        elif _read(folder) != self._files:
            remove(folder)
            _write(folder, self._files)
            for empty in ("refs/heads", "refs/tags"):
                (folder / empty).mkdir(parents=True, exist_ok=True)

    def _make(self, top: Path) -> None:
        if self._history:
            try:
                _continue(self._history, top)
                return
            except FlyorchError:  # its commit has since been pruned
                remove(top / ".git")
        make_repository(top)


def _located(history: History, origin: Path) -> History | None:
    """A project that has moved has taken its objects with it."""
    if Path(history.objects).is_dir():
        return history
    now = read_history(origin) if origin.is_dir() else b""
    return replace(history, objects=json.loads(now)["objects"]) if now else None


def _continue(history: History, top: Path) -> None:
    """Take up the history. The index gets uncommitted changes, so `git diff` shows only the agent's."""
    git(top, "init", "--quiet", f"--object-format={history.object_format}")
    lines = {
        "HEAD": history.head,
        "packed-refs": history.references,
        "objects/info/alternates": history.objects,
    }
    lines["shallow"] = history.shallow.strip()
    _write(top / ".git", {name: os.fsencode(text + "\n") for name, text in lines.items() if text})
    git(top, "read-tree", "HEAD")
    if history.prefix:
        elsewhere = (one for one in names(git(top, "ls-files", "-z")) if not one.startswith(history.prefix))
        _update_index(top, elsewhere, "--skip-worktree")
    git(top / history.prefix, *STREAMING, "add", "--update", ".")
    _update_index(top / history.prefix, history.staged, "--add", "--remove")


def _update_index(folder: Path, paths: Iterable[str], *options: str) -> None:
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    git(folder, *STREAMING, "update-index", *options, "-z", "--stdin", stdin=listed)


def _read(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
