"""Confines a command with bubblewrap: it sees the system and its tools, and writes only where it is told."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import psutil

from flyorch.errors import FlyorchError
from flyorch.privacy.secret_sources import credential_files
from flyorch.process import forwarder, toolchains
from flyorch.process.scratch import Scratch
from flyorch.process.supervisor import CHECK_SECONDS, Command, capture
from flyorch.process.toolchains import PROXY
from flyorch.text import last_words

SYSTEM = (
    *("/bin", "/etc", "/lib", "/lib32", "/lib64", "/libx32", "/opt", "/sbin", "/sys", "/usr"),
    *("/gnu/store", "/nix", "/snap", "/var/lib/gems", "/var/lib/ghc", "/var/lib/snapd", "/var/lib/texmf"),
)
SYSTEM_SECRETS = ("/etc/gshadow", "/etc/shadow", "/etc/ssh", "/etc/ssl/private")  # which root could read
TEMPORARY = ("/run", "/tmp", "/var/tmp")
_LOCAL = ("127.0.0.1", "::1", "0.0.0.0", "::")
_DATABASE = re.compile(r"/.*(\.s\.PGSQL\.\d+|(mysql|mariadb|redis|valkey|mongo|memcache)[^/]*\.sock)")
NAMESPACE_CURE = (
    "Allow user namespaces. On Ubuntu 24.04 and later, that is "
    "`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`"
)

Mount = tuple[str, ...]
"""These arguments of bwrap come before the mount point."""
EMPTY: Mount = ("--tmpfs",)


@dataclass(frozen=True)
class Sandbox:
    home: Path
    """This folder stands in for the user's home."""
    writable: Sequence[Path]
    readable: Sequence[Path] = ()
    """These are shown besides the system and the toolchains, unless one would uncover a hidden folder."""
    hidden: Sequence[Path] = ()
    """These files and folders look empty, wherever they are."""
    protected: Sequence[Path] = ()
    """These parts of a writable folder stay read-only."""
    stand_ins: Mapping[Path, Path] = field(default_factory=dict)
    """Each of these folders of the user's is replaced by a private one."""
    overlaid: Sequence[Path] = ()
    """These seem writable, but what is written there is thrown away."""
    network: bool = False
    services: Sequence[int | Path] = ()
    """These ports of the machine's loopback, and these Unix sockets, can be reached without a network."""

    def around(self, command: Command) -> Command:
        argv = [shutil.which("bwrap") or "bwrap", "--dev", "/dev", "--proc", "/proc"]
        argv += [word for path, mount in self._mounts(command.env) for word in (*mount, str(path))]
        # The guardian has already left the terminal's session, so --new-session would add nothing.
        argv += ["--remount-ro", "/", "--unshare-all", "--die-with-parent", "--chdir", str(command.cwd)]
        # Root needs this one to start a sandbox of its own inside, as Codex and browsers do.
        argv += ["--cap-drop", "ALL", *(["--cap-add", "CAP_SETFCAP"] if os.getuid() == 0 else [])]
        argv += ["--share-net"] if self.network else []
        env = dict(command.env)
        for name, value in command.env.items():
            if name.startswith("LD_") and value != os.environ.get(name):
                del env[name]  # or bwrap itself would load libraries from the workspace
                argv += ["--setenv", name, value]
            elif PROXY.fullmatch(name) and value == os.environ.get(name) and not self.network:
                del env[name]  # the user's proxy is out of reach, and its address may hold a password
        if self._ports and not self.network:
            argv = forwarder.forwarding([*argv, "--"], self._ports, [*command.argv])
            return replace(command, env=env, argv=argv)
        return replace(command, env=env, argv=[*argv, "--", *command.argv])

    @property
    def _ports(self) -> list[int]:
        return sorted({service for service in self.services if isinstance(service, int)})

    def _mounts(self, env: Mapping[str, str]) -> Iterator[tuple[Path, Mount]]:
        """Yield each folder before what is in it, and leave out the mounts that would change nothing."""
        stand_ins = {Path.home(): self.home, **self.stand_ins}
        closed = dict.fromkeys(_real(*TEMPORARY, os.environ.get("TMPDIR") or "/tmp"), EMPTY)
        for folder, private in stand_ins.items():
            private.mkdir(0o700, parents=True, exist_ok=True)
            closed |= dict.fromkeys(_spellings(folder), ("--bind", str(private)))
        closed.pop(Path("/"), None)  # which is the home of some accounts
        hidden = set(_real(*self.hidden, *SYSTEM_SECRETS, *credential_files()))
        covering = {up for one in (*closed, *filter(Path.is_dir, hidden)) for up in (one, *one.parents)}
        wanted = self._shown(env, hidden)
        readable = {path for path in wanted if path not in covering}
        fixed = {path: _read_only(path) for path in map(Path, SYSTEM) if path.exists()}
        fixed |= {path: ("--symlink", str(path.readlink())) for path in fixed if path.is_symlink()}
        fixed |= closed
        fixed |= {place: ("--bind", str(path)) for path in self.writable for place in _spellings(path)}
        protected = set(_real(*self.protected))  # to protect what a link leads out to would be to show it
        fixed |= {path: _read_only(path) for path in protected.difference(self._not_writable(protected))}
        fixed |= {path: _overlay(path) for path in self.overlaid}

        is_shown = {Path("/"): False, Path("/dev"): True, Path("/proc"): True}
        for path in sorted({*fixed, *readable, *hidden} - is_shown.keys()):
            in_view = is_shown[next(folder for folder in path.parents if folder in is_shown)]
            is_needed = path in self.readable or path not in hidden
            if path in fixed:
                yield path, fixed[path]
                is_shown[path] = fixed[path] != closed.get(path)
            elif path in readable and is_needed and not in_view:
                yield path, _read_only(path)
                is_shown[path] = True
            elif in_view and not (path in readable and is_needed):
                yield path, EMPTY if path.is_dir() else ("--dev-bind", os.devnull)
                is_shown[path] = False

    def _shown(self, env: Mapping[str, str], hidden: set[Path]) -> Iterator[Path]:
        named = [*self.readable, *(service for service in self.services if isinstance(service, Path))]
        named += [Path("/etc/resolv.conf")] if self.network else []
        named += toolchains.paths_named([sys.executable, forwarder.__file__] if self._ports else [])
        on_path = self._not_writable(map(Path, env.get("PATH", "").split(os.pathsep)))
        named = self._not_writable([*named, *toolchains.programs(on_path)])
        installations = [path.parent for path in named if path.name == "bin"]
        # An editable install or PYTHONPATH may point into the user's project, which is no reason to show it.
        libraries = self._not_writable(toolchains.libraries(env, Path.home(), installations))
        named += [path for path in libraries if hidden.isdisjoint(Path(os.path.realpath(path)).parents)]
        return (place for path in set(named) if os.path.exists(path) for place in _spellings(path))  # noqa: PTH110

    def _not_writable(self, paths: Iterable[Path]) -> list[Path]:
        """Leave out what a confined command could have turned into a link to the user's files."""
        return [path for path in paths if not _is_within(path, self.writable)]


def _is_within(path: Path, folders: Iterable[str | Path]) -> bool:
    """This is many times as fast as `is_relative_to`, and each command asks it of hundreds of paths."""
    return f"{path}/".startswith(tuple(f"{folder}".rstrip("/") + "/" for folder in folders))


def _real(*paths: str | Path) -> Iterator[Path]:
    return (Path(os.path.realpath(path)) for path in paths if os.path.exists(path))  # noqa: PTH110 (never raises)


def _spellings(path: Path) -> set[Path]:
    """Return a path as it was given and without links, as a link on the way may itself be out of sight."""
    real = Path(os.path.realpath(path))
    return {real} if _is_within(path, SYSTEM) else {real, Path(os.path.abspath(path))}  # noqa: PTH100


def local_services() -> list[int | str]:
    """List the databases' sockets and the loopback ports that listen here. It connects to none of them."""
    sockets = set(filter(_DATABASE.fullmatch, (str(one.laddr) for one in psutil.net_connections("unix"))))
    listening = (one.laddr for one in psutil.net_connections("tcp") if one.status == psutil.CONN_LISTEN)
    ports = {one.port for one in listening if one and one.ip in _LOCAL and one.port >= 1024}
    return [*sorted(sockets), *sorted(ports)]


def with_overlays(command: Command, folders: Sequence[Path]) -> Command:
    """Throw away a command's writes to these folders, and leave it free otherwise."""
    mounts = [word for folder in folders for word in (*_overlay(folder), str(folder))]
    argv = [shutil.which("bwrap") or "bwrap", "--dev-bind", "/", "/", *mounts, "--chdir", str(command.cwd)]
    return replace(command, argv=[*argv, "--", *command.argv])


def can_overlay(folders: Sequence[Path]) -> bool:
    """Overlays need bubblewrap 0.11, and a file system that allows them."""
    trial = Command(["/bin/sh", "-c", "true"], folders[0], dict(os.environ), CHECK_SECONDS)
    return shutil.which("bwrap") is not None and capture(with_overlays(trial, folders))[0].succeeded


def _read_only(path: Path) -> Mount:
    return "--ro-bind", str(path)


def _overlay(folder: Path) -> Mount:
    return "--overlay-src", str(folder), "--tmp-overlay"


def require_sandbox() -> None:
    """Raise with the cause and the cure unless a sandbox works here."""
    if problem := sandbox_problem():
        raise FlyorchError(problem)


def sandbox_problem() -> str:
    """Say why there can be no sandbox here, and the cure. Return nothing if one works."""
    problem = _problem_with(shutil.which("bwrap"))
    return problem and (
        f"Agents and tests run in a sandbox, but {problem}.\n"
        "Or let them read and change all that you can, with --no-sandbox or a task file's `sandbox = false`."
    )


@cache
def _problem_with(program: str | None) -> str:
    if sys.platform != "linux":
        return "that needs bubblewrap, which runs only on Linux. Use a Linux container"
    if program is None:
        return "`bwrap` is not on PATH. Install the package bubblewrap"
    with Scratch() as name:
        trial = Command(["/bin/sh", "-c", "true"], Path(name), {}, CHECK_SECONDS)
        ended, output = capture(Sandbox(trial.cwd / "home", [trial.cwd]).around(trial))
    return "" if ended.succeeded else f"`bwrap` {ended} ({last_words(output)}). {NAMESPACE_CURE}"
