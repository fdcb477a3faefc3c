"""Confines a command with bubblewrap: it writes only where it is told to, and sees no home."""

import os
import re
import shutil
import site
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from flyorch.process.supervisor import Command, capture
from flyorch.text import last_words

CHECK_SECONDS = 60
# Besides private files, these hold the sockets of agents and daemons, which a read-only mount leaves usable.
SHARED_FOLDERS = ("/tmp", "/var/tmp", "/run")
# Toolchains and downloaded packages in a home, without the files beside them that hold logins.
TOOL_FOLDERS = (
    ".asdf",
    ".cache/ms-playwright",
    ".cache/node/corepack",
    ".cargo/config.toml",
    ".cargo/git",
    ".cargo/registry",
    ".local/share/mise",
    ".local/share/uv/python",
    ".m2/repository",
    ".pyenv",
    ".rustup",
    ".sdkman/candidates",
    "go/pkg/mod",
)
TOOL_VARIABLES = ("GOMODCACHE", "GOROOT", "JAVA_HOME", "NODE_PATH", "PYTHONPATH", "RUSTUP_HOME")
# The parent of any other `bin` is an installation, whose programs need its libraries.
NOT_INSTALLATIONS = (".cargo", ".local")


@dataclass(frozen=True)
class Sandbox:
    home: Path
    """Stands in for the user's home."""
    writable: Sequence[Path]
    readable: Sequence[Path] = ()
    """Shown even if they lie in a hidden folder."""
    network: bool = False
    overlaid: Sequence[Path] = ()
    """They seem writable, but what is written there is thrown away."""
    users_home: Path | None = None
    """For a command whose HOME is another."""

    def around(self, command: Command) -> Command:
        home = Path(self.users_home or command.env.get("HOME") or Path.home()).resolve()
        shared = {Path(folder).resolve() for folder in (*SHARED_FOLDERS, command.env.get("TMPDIR") or "/tmp")}
        hidden = {folder for folder in (*shared, home) if folder.is_dir() and folder != folder.parent}
        wanted = {*self.readable, *_tools(command.env, home), Path("/etc/resolv.conf")}
        places = {place for path in wanted for place in (path, Path(os.path.realpath(path)))}
        # A task's PYTHONPATH often names a part of the workspace, which must not turn read-only for that.
        shown = _within(hidden, {path for path in places if not any(map(path.is_relative_to, self.writable))})

        mounts = {folder: ["--tmpfs", str(folder)] for folder in hidden}
        if home in hidden:
            mounts[home] = ["--bind", str(self.home), str(home)]
        mounts |= {path: ["--ro-bind", str(path), str(path)] for path in shown}
        mounts |= {path: ["--bind", str(path), str(path)] for path in self.writable}
        mounts |= {path: _overlay(path) for path in self.overlaid}
        self.home.mkdir(parents=True, exist_ok=True)
        argv = [shutil.which("bwrap") or "bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
        argv += [word for path in sorted(mounts) for word in mounts[path]]  # a folder before what is in it
        # The guardian has already left the terminal's session, so --new-session would add nothing.
        argv += ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--chdir", str(command.cwd)]
        argv += ["--share-net"] if self.network else []
        return replace(command, argv=[*argv, "--", *command.argv])


def with_overlays(command: Command, folders: Sequence[Path]) -> Command:
    """No sandbox: the command can do all that it could, but its writes to these folders are thrown away."""
    mounts = [word for folder in folders for word in _overlay(folder)]
    argv = [shutil.which("bwrap") or "bwrap", "--dev-bind", "/", "/", *mounts, "--chdir", str(command.cwd)]
    return replace(command, argv=[*argv, "--", *command.argv])


def can_overlay(folders: Sequence[Path]) -> bool:
    """It needs bubblewrap 0.10, and a file system that allows it."""
    trial = Command(["/bin/sh", "-c", "true"], folders[0], dict(os.environ), CHECK_SECONDS)
    return shutil.which("bwrap") is not None and capture(with_overlays(trial, folders))[0].succeeded


def _overlay(folder: Path) -> list[str]:
    return ["--overlay-src", str(folder), "--tmp-overlay", str(folder)]


def sandbox_problem(scratch: Path) -> str:
    """Why there can be no sandbox here, and the cure. Empty if one works."""
    if sys.platform != "linux":
        return "bubblewrap runs only on Linux. Use a container"
    if not shutil.which("bwrap"):
        return "`bwrap` is not on PATH. Install the package bubblewrap"
    trial = Command(["/bin/sh", "-c", "true"], scratch, dict(os.environ), CHECK_SECONDS)
    ended, output = capture(Sandbox(scratch / "home", [scratch]).around(trial))
    return "" if ended.succeeded else f"`bwrap` {ended} ({last_words(output)}). Allow user namespaces"


def paths_named(texts: Iterable[str]) -> Iterator[Path]:
    """What a command or a variable names by absolute path. A program comes with its installation."""
    for text in texts:
        words = [text, *re.split(r"""[\s:=;'"<>|&()]+""", text), *re.findall(r"""['"](/[^'"]+)""", text)]
        for path in (Path(os.path.expanduser(word)) for word in words):  # noqa: PTH111 (never raises)
            if path.is_absolute():
                yield from _installation(path.parent) if path.parent.name == "bin" else [path]


def _tools(env: Mapping[str, str], home: Path) -> Iterator[Path]:
    yield from (home / folder for folder in TOOL_FOLDERS)
    yield Path(site.getuserbase(), "lib")
    for name in TOOL_VARIABLES:
        yield from map(Path, env.get(name, "").split(os.pathsep))
    for folder in map(Path, env.get("PATH", "").split(os.pathsep)):
        if folder.is_absolute():
            yield from _installation(folder)


def _installation(programs: Path) -> Iterator[Path]:
    yield programs
    if programs.name in ("bin", ".bin", "shims") and programs.parent.name not in NOT_INSTALLATIONS:
        yield programs.parent
    # A virtual environment's Python, and what pipx or npm installed, are links into other installations.
    if not programs.is_relative_to("/usr") and os.access(programs, os.R_OK) and programs.is_dir():
        for link in filter(Path.is_symlink, programs.iterdir() if not programs.is_symlink() else ()):
            for target in {Path(os.path.normpath(programs / link.readlink())), Path(os.path.realpath(link))}:
                is_installed = target.parent.name == "bin" and target.parts[-3] not in NOT_INSTALLATIONS
                yield target.parent.parent if is_installed else target


def _within(hidden: set[Path], paths: set[Path]) -> list[Path]:
    """The topmost of the paths that a hidden folder would cover, and that would not uncover one."""
    found: list[Path] = []
    for path in sorted(paths):
        covered = not hidden.isdisjoint(path.parents) and not any(h.is_relative_to(path) for h in hidden)
        if covered and not (found and path.is_relative_to(found[-1])) and os.path.exists(path):  # noqa: PTH110
            found.append(path)
    return found
