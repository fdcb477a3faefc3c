"""Git: the copies' repositories, questions about the user's, and patches that `git apply` takes."""

import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from enum import Enum
from functools import lru_cache, partial
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.process.scratch import Scratch
from flyorch.tasks.files import Changes, File, Kind, checked_path, read_file, remove, write_file
from flyorch.tasks.rules import AGENT_REPORT
from flyorch.tasks.snapshot import Snapshot
from flyorch.text import last_words

# The user's hooks, signing, line-ending and diff settings must not reach a copy or a patch.
_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_TEMPLATE_DIR": ""}
_STREAMING = ("-c", "core.compression=0", "-c", "core.bigFileThreshold=8m")
"""These settings add files to a copy quickly, and without holding a big one in memory."""
_THROWAWAY = ("--bare", "-c", "core.fsync=none", "-c", "fastimport.unpackLimit=0")
_DIFF = ("-c", "core.quotePath=false", "diff", "--binary", "--no-renames")
_WITH_BASE = ("--diff3", "--marker-size=41")
_REPLACES = re.compile(rb"(?m)^\|{41} base\r?\n(?!={41})")
"""This finds a conflict in which the base has lines."""
MOST_REMEMBERED_BYTES = 20_000
_CONTROL = "a-name-that-only-a-blanket-rule-matches"
_AUTHOR = ("-c", "user.name=flyorch", "-c", "user.email=flyorch@localhost")
_PERSONAL = re.compile("GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_CONFIG_GLOBAL")
MODES: dict[Kind, bytes] = {"file": b"100644", "executable": b"100755", "link": b"120000"}
_OURS = (f"{AGENT_REPORT}*", "__pycache__")
_UNFILTERED = {"info/attributes": b"* -filter\n"}
HISTORY_FORMAT = 1


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    isolated: bool = True,
    fine: tuple[int, ...] = (0,),
    seconds: float | None = None,
    index: Path | None = None,
) -> bytes:
    # Inside a hook, GIT_DIR and its kin would point every command at the user's repository.
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or _PERSONAL.match(name)
    }
    env |= {"GIT_INDEX_FILE": str(index)} if index else {}
    settings = (*(_AUTHOR if isolated else ()), "-c", "maintenance.auto=false")

    def run() -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["git", "-C", str(folder), *settings, *arguments],
            input=stdin,
            capture_output=True,
            env=env | _ISOLATED if isolated else env,
            timeout=seconds,
            start_new_session=True,  # Ctrl-C is ours to handle, at a safe moment
        )

    try:
        done = run()
        if -done.returncode in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
            done = run()  # a signal to our group caught it in the instant before it had a session
    except FileNotFoundError:
        raise FlyorchError("git is not on PATH, and flyorch needs it. Install Git.") from None
    if done.returncode not in fine:
        raise FlyorchError(f"Git failed in {folder}: {last_words(done.stderr.decode(errors='replace'))}")
    return done.stdout


def names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def may_be_in_repository(folder: Path) -> bool:
    return any(os.path.lexists(above / ".git") for above in (folder, *folder.resolve().parents))


def make_repository(folder: Path) -> None:
    """A Git root of its own keeps an agent out of any enclosing repository, and gives it `git diff`."""
    git(folder, "init", "--quiet")
    git(folder, *_STREAMING, "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Before the attempt")


def ignored_among(folders: Iterable[Path], paths: list[str]) -> set[str]:
    """Return the paths that Git ignores in any of the folders, unless it ignores that whole folder."""
    asked, found = b"\0".join(b"./" + os.fsencode(path) for path in [_CONTROL, *paths]), set[str]()
    for folder in filter(Path.is_dir, folders):
        answer = git(folder, "check-ignore", "--no-index", "-z", "--stdin", stdin=asked, fine=(0, 1, 128))
        ignored = {name.removeprefix("./") for name in names(answer)}
        found |= set() if _CONTROL in ignored else ignored
    return found


def make_patch(old: Changes, new: Changes) -> bytes:
    """Compare two versions of the same paths, straight in Git's store so that no attribute alters a byte."""
    commits = _commit(b"old", old) + _commit(b"new", new)
    return _diff(commits) if len(commits) > MOST_REMEMBERED_BYTES else _remembered_diff(commits)


@contextmanager
def empty_repository() -> Iterator[Path]:
    """Yield a bare repository with only what Git requires, as `git init` takes longer than most uses."""
    with Scratch() as name:
        for folder in ("objects", "refs"):
            Path(name, folder).mkdir()
        Path(name, "HEAD").write_text("ref: refs/heads/old\n")
        yield Path(name)


def _diff(commits: bytes) -> bytes:
    with empty_repository() as scratch:
        git(scratch, *_THROWAWAY, "fast-import", "--quiet", stdin=commits)
        return git(scratch, "--bare", *_DIFF, "old", "new", "--")


_remembered_diff = lru_cache(maxsize=256)(_diff)  # the selectors of a study make the same edits


class BadPatch(Exception):
    pass


def changes_in(patch: bytes, snapshot: Snapshot, base: Changes | None = None) -> Changes:
    """Return the files that a patch makes of the snapshot's, with `base` on top of those."""
    with Scratch() as name:
        scratch = Path(name)
        git(scratch, "init", "--quiet")
        try:
            listed = names(git(scratch, "apply", "--numstat", "-z", stdin=patch))
            paths = [checked_path(row.split("\t", 2)[-1]) for row in listed]
            for path in paths:
                if original := (base or {}).get(path, snapshot.get(path)):
                    write_file(scratch, path, original)
            git(scratch, "apply", stdin=patch)
        except FlyorchError as error:
            raise BadPatch from error
        return {path: read_file(scratch / path) for path in paths}


class Joining(Enum):
    """These are Git's flags to keep the lines that both sides add at one place."""

    WHOLE = ("--union", "--diff3")
    SHARED = ("--union",)
    """Lines that both have, such as a heading, come once."""


def merge(base: File | None, ours: File | None, theirs: File | None, joins: Joining | None) -> File | None:
    """Return a file with both sides' changes, or raise BadPatch at a conflict."""
    if ours == base or theirs in (base, ours):
        return theirs if ours == base else ours
    if not (base and ours and theirs) or "link" in (base.kind, ours.kind, theirs.kind):
        raise BadPatch
    sides = {"ours": ours.content, "base": base.content, "theirs": theirs.content}
    if joins and base.content and not base.content.endswith(b"\n"):  # or to add a line would change the last
        line_end = b"\r\n" if b"\r\n" in base.content else b"\n"
        sides = {side: text if text.endswith(b"\n") else text + line_end for side, text in sides.items()}
    with Scratch() as name:
        for side, content in sides.items():
            Path(name, side).write_bytes(content)
        merging = partial(git, Path(name), "merge-file", "--stdout", "ours", "base", "theirs")
        try:
            only_adds = joins and not _REPLACES.search(merging(*_WITH_BASE, fine=tuple(range(128))))
            merged = merging(*joins.value) if joins and only_adds else merging()
        except FlyorchError as error:
            raise BadPatch from error
    return File(merged, ours.kind if theirs.kind == base.kind else theirs.kind)


def _commit(branch: bytes, files: Changes) -> bytes:
    parts = [b"commit refs/heads/%s\ncommitter flyorch <> 0 +0000\ndata 0\n" % branch]
    for path, file in files.items():
        if file:
            quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
            parts.append(b'M %s inline "%s"\n' % (MODES[file.kind], quoted))
            parts.append(b"data %d\n%s\n" % (len(file.content), file.content))
    return b"".join(parts)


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
    format: int = HISTORY_FORMAT


def read_history(origin: Path, at: str = "") -> bytes:
    """Return the project's History as JSON, or nothing if it has none. `at` stands in for HEAD."""

    def ask(*arguments: str) -> str:
        return os.fsdecode(git(origin, *arguments, isolated=False, fine=(0, 1, 128))).rstrip("\n")

    commit = may_be_in_repository(origin) and ask("rev-parse", "--quiet", "--verify", "HEAD")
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
        head=at or (f"ref: {branch}" if branch else commit),
        references=ask(*listing),
        shallow=shallow.read_text() if shallow.is_file() else "",
        staged=[] if at else names(os.fsencode(ask(*added))),
    )
    return json.dumps(asdict(history)).encode()


def check_out(origin: Path, commit: str, folder: Path) -> list[str]:
    """Write the project's files of a commit into a folder, and list them."""
    ask = partial(git, origin, isolated=False, index=folder.with_name("index"))
    prefix = os.fsdecode(ask("rev-parse", "--show-prefix")).rstrip("\n")
    ask("read-tree", commit)
    ask("checkout-index", "--all", f"--prefix={folder.with_name('top')}/")
    (folder.with_name("top") / prefix).rename(folder)
    return names(ask("ls-files", "-z"))


class Repository:
    """This gives each copy a repository of its own, which knows the project's past and cannot change it.

    It is made once, from the first copy. Later copies get its small files, and share its objects.
    """

    def __init__(self, stored_history: bytes, origin: Path, store: Path) -> None:
        self._history = _located(History(**json.loads(stored_history)), origin) if stored_history else None
        self._store = store
        self._files: dict[str, bytes] = {}
        self._committed: dict[str, bytes] = {}
        """These are the repository's files once all of the snapshot has been committed."""
        self.top = Path(self._history.top).name if self._history else origin.name or "project"
        self.prefix = self._history.prefix if self._history else ""
        self.borrowed = [store, *([Path(self._history.objects)] if self._history else [])]

    def put_into(self, top: Path) -> None:
        """Give a copy the repository as the user has it, without what the tests have changed in it."""
        if not self._files:
            self._make(top)
        _replace(top / ".git", self._files)

    def start_clean(self, top: Path, left_alone: Iterable[str]) -> None:
        """Give a copy a repository in which `git status` shows nothing, not even the paths `left_alone`."""
        literal = (re.sub(r"[\\*?\[ ]", r"\\\g<0>", self.prefix + path) for path in sorted(left_alone))
        ignored = "".join(f"/{path}\n" for path in literal) + "".join(f"{name}\n" for name in _OURS)
        _replace(top / ".git", self._committed | {"info/exclude": os.fsencode(ignored), **_UNFILTERED})

    def _make(self, top: Path) -> None:
        folder = top / ".git"
        try:
            if self._history:
                _continue(self._history, top)
        except FlyorchError:  # its commit has since been pruned
            remove(folder)
        if not folder.exists():
            make_repository(top)
        shutil.move(folder / "objects", self._store)
        _write(folder, {"objects/info/alternates": os.fsencode(self._store) + b"\n"})
        self._files = _read(folder)
        if self._history:
            _commit_the_rest(top, self.prefix)
        shutil.copytree(
            folder / "objects", self._store, ignore=shutil.ignore_patterns("info"), dirs_exist_ok=True
        )
        found = _read(folder).items()
        self._committed = self._files | {
            name: file for name, file in found if not name.startswith("objects/")
        }


def _commit_the_rest(top: Path, prefix: str) -> None:
    """Commit uncommitted work, and what only looks like it, such as the content of LFS files."""
    git(top / prefix, *_STREAMING, "add", "--all", "--force", ".")
    tree = git(top, "write-tree", "--missing-ok").strip().decode()  # a partial clone lacks some files
    if tree != git(top, "rev-parse", "HEAD^{tree}").strip().decode():
        commit = git(top, "commit-tree", tree, "-p", "HEAD", "-m", "The project as the run found it")
        git(top, "update-ref", "HEAD", commit.strip().decode())


def _replace(folder: Path, files: dict[str, bytes]) -> None:
    if _read(folder) != files:
        remove(folder)
        _write(folder, files)
        for empty in ("refs/heads", "refs/tags"):
            (folder / empty).mkdir(parents=True, exist_ok=True)


def _located(history: History, origin: Path) -> History | None:
    """A project that has moved has taken its objects with it."""
    if Path(history.objects).is_dir():
        return history
    now = read_history(origin) if origin.is_dir() else b""
    return replace(history, objects=json.loads(now)["objects"]) if now else None


def _continue(history: History, top: Path) -> None:
    """Take up the history, with the uncommitted changes in the index."""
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
    git(top / history.prefix, *_STREAMING, "add", "--update", ".")
    _update_index(top / history.prefix, history.staged, "--add", "--remove")


def _update_index(folder: Path, paths: Iterable[str], *options: str) -> None:
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    git(folder, *_STREAMING, "update-index", *options, "-z", "--stdin", stdin=listed)


def _read(folder: Path) -> dict[str, bytes]:
    files = (Path(above, name) for above, _, inside in os.walk(folder) for name in inside)
    return {str(path).removeprefix(f"{folder}/"): path.read_bytes() for path in files if path.is_file()}


def _write(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
