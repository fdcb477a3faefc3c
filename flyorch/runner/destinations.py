"""The two places to which a patch can go: the user's working tree, or a branch of their repository."""

import os
import secrets
import shutil
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from flyorch.errors import FlyorchError
from flyorch.privacy.masking import mask
from flyorch.process.scratch import Scratch
from flyorch.tasks.files import Changes, File, folders_above, read_file, write_file
from flyorch.tasks.git import MODES, git, names
from flyorch.text import clip, one_line, plain, some_of

DRAFT, DRAFT_BYTES = ".flyorch-", 6
SUBJECT_LENGTH = 72
BODY_CHARACTERS = 3000


class WorkingTree:
    def __init__(self, root: Path) -> None:
        self._root = root

    def file_at(self, path: str) -> File | None:
        return read_file(self._root / path)

    def lacks(self) -> list[str]:
        """List the files of which the project has another version than this destination."""
        return []

    def is_in_the_way(self, path: str, changes: Changes) -> bool:
        """Whether the user has a file where the patch needs a folder, or the other way round."""
        if any(folder not in changes and self.file_at(folder) for folder in folders_above(path)):
            return True
        place = self._root / path
        inside = place.rglob("*") if place.is_dir() and not place.is_symlink() else ()
        return any(str(file.relative_to(self._root)) not in changes for file in inside if not file.is_dir())

    def put(self, changes: Changes) -> str | None:
        """Everything is written aside first, so that a full disk leaves the project as it was."""
        root = self._root
        drafts: dict[str, Path] = {}
        try:
            for path, file in changes.items():
                if file is not None:
                    drafts[path] = root / (DRAFT + secrets.token_hex(DRAFT_BYTES))
                    write_file(root, drafts[path].name, file)
                    if (old := read_file(root / path)) and old.kind == file.kind != "link":
                        shutil.copymode(root / path, drafts[path])
            for path in changes.keys() - drafts.keys():
                write_file(root, path, None)
            for path, draft in drafts.items():
                if (root / path).is_dir():
                    write_file(root, path, None)
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                draft.replace(root / path)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
        return None


def clear_drafts(root: Path) -> None:
    """Remove the drafts that an `apply` left when it was killed."""
    for draft in root.glob(DRAFT + "[0-9a-f]" * 2 * DRAFT_BYTES):
        with suppress(OSError):
            draft.unlink()


class Branch:
    """Commits go straight into the repository, so the working tree and the index stay as they are."""

    def __init__(self, root: Path, name: str, without_git: str = "Commit your files first") -> None:
        self._root, self.name = root, name
        self._head = self._ask("rev-parse", "--quiet", "--verify", "HEAD")
        if not self._head:
            raise FlyorchError(f"{root} is in no Git repository that has a commit. {without_git}.")
        if name.startswith("-") or self._ask("check-ref-format", "--branch", name) != name:
            raise FlyorchError(f"Git takes no branch called {one_line(name)!r}. Choose another name.")
        others = self._ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()
        if clash := [one for one in others if one in folders_above(name) or name in folders_above(one)]:
            raise FlyorchError(
                f"Git takes no branch {one_line(name)} beside {clash[0]}. Choose another name."
            )
        if not (self._ask("var", "GIT_AUTHOR_IDENT") and self._ask("var", "GIT_COMMITTER_IDENT")):
            raise FlyorchError(
                "Git does not know who you are. Set user.name and user.email with `git config`."
            )
        self._prefix = self._ask("rev-parse", "--show-prefix")
        self.stand_at(self._head)

    def stand_at(self, commit: str) -> None:
        """Read files from this commit, and make it the parent of the next."""
        self.parent = commit
        rows = (row.split("\t", 1) for row in names(self._git("ls-tree", "-r", "-z", commit)))
        self._modes = {path: entry.split()[0].encode() for entry, path in rows}

    def tip(self) -> str:
        """Return the branch's last commit, or nothing if there is no such branch."""
        return self._ask("rev-parse", "--quiet", "--verify", f"refs/heads/{self.name}")

    def move(self, old: str, new: str) -> bool:
        """Move the branch, and return False instead if it is no longer where it was."""
        try:
            self._git("update-ref", "-m", "flyorch", f"refs/heads/{self.name}", new, old)
        except FlyorchError:
            if self.tip() == old:
                raise
            return False
        return True

    def file_at(self, path: str) -> File | None:
        """Return a file as a checkout would write it."""
        kind = next((kind for kind, mode in MODES.items() if mode == self._modes.get(path)), None)
        how = "blob" if kind == "link" else "--filters"
        return File(self._git("cat-file", how, f"{self.parent}:{self._prefix}{path}"), kind) if kind else None

    def lacks(self) -> list[str]:
        flags = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
        rows = names(self._git("--no-optional-locks", "status", *flags, "--", "."))
        return sorted(row[3:].removeprefix(self._prefix) for row in rows if not row.endswith("/"))

    def is_in_the_way(self, path: str, changes: Changes) -> bool:
        others = self._modes.keys() - changes.keys()
        return not others.isdisjoint(folders_above(path)) or any(one.startswith(f"{path}/") for one in others)

    def is_in_submodule(self, path: str) -> bool:
        return any(self._modes.get(folder) == b"160000" for folder in folders_above(path))

    def tree_with(self, changes: Changes) -> str:
        deletions_first = sorted(changes.items(), key=lambda change: change[1] is not None)
        entries = b"".join(self._entry(path, file) for path, file in deletions_first)
        with Scratch() as scratch:
            index = Path(scratch, "index")
            self._git("read-tree", self.parent, index=index)
            self._git("update-index", "-z", "--index-info", stdin=entries, index=index)
            return self._git("write-tree", index=index).decode().strip()

    def commit(self, changes: Changes, message: str) -> str:
        """Make a commit, which is on no branch yet."""
        signing = ["-S"] if self._ask("config", "--bool", "commit.gpgSign") == "true" else []
        arguments = ("commit-tree", *signing, "-p", self.parent, self.tree_with(changes))
        return self._git(*arguments, stdin=message.encode()).decode().strip()

    def _entry(self, path: str, file: File | None) -> bytes:
        mode, name = b"0", b"0" * len(self._head)
        if file:
            how = "--no-filters" if file.kind == "link" else f"--path={path}"
            mode, name = (
                MODES[file.kind],
                self._git("hash-object", "-w", "--stdin", how, stdin=file.content).strip(),
            )
        return b"%s %s\t%s\0" % (mode, name, os.fsencode(self._prefix + path))

    def _git(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> bytes:
        return git(self._root, *arguments, stdin=stdin, isolated=False, index=index)

    def _ask(self, *arguments: str) -> str:
        return os.fsdecode(git(self._root, *arguments, isolated=False, fine=(0, 1, 128))).strip()


class NewBranch(Branch):
    """It begins at the commit that is checked out, and gets one more."""

    def __init__(self, root: Path, name: str, message: str) -> None:
        super().__init__(root, name, "Leave out --branch")
        self._message, self._existing = message, self.tip()
        """An `apply` that was cut short may have made the branch already."""
        made = self._existing and self._ask("log", "-1", "--format=%P %B", self._existing).split()
        if made and made != [self.parent, *message.split()]:
            self._refuse_name()

    def put(self, changes: Changes) -> str:
        """Return the commit."""
        if self._existing:
            is_ours = self._ask("rev-parse", f"{self._existing}^{{tree}}") == self.tree_with(changes)
            return self._existing if is_ours else self._refuse_name()
        return commit if self.move("", commit := self.commit(changes, self._message)) else self._refuse_name()

    def _refuse_name(self) -> NoReturn:
        raise FlyorchError(f"The branch {one_line(self.name)} exists already. Choose another name.")


def commit_message(goal: str, summary: str, failing: list[str]) -> str:
    """Make a subject of the goal's first line, and a body of the rest and the agent's summary."""
    goal, summary = (mask(plain(text)).strip() for text in (goal, summary))
    first = goal.partition("\n")[0].lstrip("# ").strip()
    subject = textwrap.shorten(first, SUBJECT_LENGTH, placeholder="...") or "Make the failing tests pass"
    parts = [subject, goal if goal.lstrip("# ") != subject else "", summary]
    if failing:
        parts[0] = f"In part: {subject}"
        parts.append(mask(f"Still failing: {some_of(failing, 9)}"))
    return "\n\n".join(clip(part, BODY_CHARACTERS) for part in parts if part) + "\n"
