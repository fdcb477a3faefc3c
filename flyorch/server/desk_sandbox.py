"""Confines the workstation's agent to its workspace, and away from what is secret there or runs by itself."""

import os
import re
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path

from flyorch.privacy.secret_sources import INSTALLED, holds_secrets, is_named_for_secrets
from flyorch.process.access import access_folder
from flyorch.process.sandbox import Sandbox, require_sandbox
from flyorch.server.copies import Copies, Listing, is_repository, walk
from flyorch.server.undo import MOST_NAMED
from flyorch.tasks.git import git, ignored_among, names
from flyorch.text import some_of

# Git, editors and other agents run what these say, unconfined and without asking.
STARTED_BY_OTHERS = (
    *(".githooks", ".husky", ".pre-commit-config.yaml", "lefthook.yml"),
    *(".claude", ".codex", ".idea", ".mcp.json", ".opencode", ".vscode", "opencode.json"),
)
MOST_SEARCHED, MOST_SEARCHED_BYTES = 2000, 100_000
_IN_PACKAGES = re.compile(r"(?:^|/)(?:node_modules|site-packages)/")
_GENERATED = re.compile(rf"(?:^|/)(?:{'|'.join(INSTALLED)}|[^/]*cache|\.(?:hypothesis|next|tox|venv))/")
_SUSPECT_NAME = re.compile(r"(?i)secret|credential|^id_|\.(key|pem|p12|pfx|jks|keystore|tfvars)$")
# Git runs here unconfined, in a folder that the agent has written.
_WARY = ("-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit")


class DeskSandbox:
    def __init__(self, workspace: Path, home: Path, network: bool) -> None:
        require_sandbox()
        self._workspace, self._home, self._network = workspace, home, network
        self._secret_files: set[str] = set()
        """A file stays here once it has been found, so that an edit to `.gitignore` cannot uncover it."""

    def describe(self, listing: Listing) -> Iterator[str]:
        reach = "can reach any server" if self._network else "reach no network without --network"
        yield f"It is confined to that folder, and its commands {reach}."
        if hidden := self.secret_files(listing):
            yield f"These files hold secrets, and are hidden from it: {some_of(hidden, MOST_NAMED)}."

    def secret_files(self, listing: Listing) -> list[str]:
        self._secret_files.update(self._find_secret_files(listing))
        return sorted(self._secret_files & listing.keys())

    def for_call(self, listing: Listing) -> Sandbox:
        root = self._workspace
        hidden = self._inside(self.secret_files(listing))
        hooks = git(root, *_WARY, "rev-parse", "--git-path", "hooks", isolated=False, fine=(0, 128)).strip()
        named = [*filter(is_repository, listing), *STARTED_BY_OTHERS, os.fsdecode(hooks)]
        protected = self._inside(named)
        # A mount cannot be renamed, so neither can be moved aside with a folder above it.
        above = {up for path in hidden + protected for up in path.parents if up.is_relative_to(root)}
        writable = [up for up in {root, *above} if not any(map(up.is_relative_to, protected))]
        return Sandbox(
            self._home,
            writable,
            hidden=[*hidden, access_folder()],
            protected=protected,
            network=self._network,
        )

    def _inside(self, paths: list[str]) -> list[Path]:
        """Leave out what a link leads out of the workspace, as to protect it would be to show it."""
        places = (Path(os.path.realpath(self._workspace / path)) for path in paths)
        return [place for place in places if self._workspace in place.parents and place.exists()]

    def _find_secret_files(self, listing: Listing) -> Iterator[str]:
        """Yield only files that Git does not track, since the agent can read the others in the history."""
        root = self._workspace
        tracked = set(names(git(root, *_WARY, "ls-files", "-z", fine=(0, 128))))
        files = [
            path
            for path, status in listing.items()
            if not (stat.S_ISDIR(status.st_mode) or path in tracked or _IN_PACKAGES.search(path))
        ]
        yield from (path for path in files if is_named_for_secrets(Path(path).name))
        small = [
            path
            for path in files
            if listing[path].st_size <= MOST_SEARCHED_BYTES and not _GENERATED.search(path)
        ]
        suspect = {path for path in small if _SUSPECT_NAME.search(Path(path).name)}
        ignored = sorted(ignored_among([root], small), key=lambda path: (path.count("/"), path))
        yield from (path for path in {*suspect, *ignored[:MOST_SEARCHED]} if holds_secrets(root / path))


def disable_new_repositories(copies: Copies, until: float) -> list[str]:
    """Rename each `.git` that a call has made, whose settings could run a command at `git status`."""
    renamed = []
    for path, status in list(walk(copies.workspace)):
        if is_repository(path) and status.st_ino not in copies.repositories and status.st_ctime <= until:
            renamed.append(f"{path}-disabled-{secrets.token_hex(2)}")
            place = copies.workspace / path
            place.parent.chmod(place.parent.stat().st_mode | stat.S_IWUSR)
            place.rename(copies.workspace / renamed[-1])
    return renamed
