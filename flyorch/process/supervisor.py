"""Starts a command under a guardian, waits until its whole tree is dead, and finds it again after a crash."""

import contextlib
import marshal
import os
import secrets
import select
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import psutil

from flyneural.progress import IsCancelled, never_cancelled
from flyorch.process import guardian

GRACE_SECONDS = 2.0
POLL_SECONDS = 0.02
CHECK_SECONDS = 60  # for a command that is only tried
NOT_STARTED = (126, 127)  # the shell's exit codes
CAPTURE_LIMIT_BYTES = 500_000_000
TAIL_BYTES = 64_000
USE_SUBREAPER = True  # tests turn it off to take the macOS path
# A script would be compiled at each start, unlike a module.
_START = "import sys; sys.path.append(sys.argv[1]); import guardian; guardian.main(int(sys.argv[2]))"
# Git gives these to a hook. Inherited, they turn every `git` in a copy on the user's own repository.
REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)


@dataclass(frozen=True)
class Identity:
    """This tells a process that we started from a stranger that has since been given its pid."""

    pid: int
    started: float
    token: str
    """This is random, and in the environment of the guardian and of its whole tree."""


def identify(pid: int, token: str) -> Identity:
    return Identity(pid, _start_time(psutil.Process(pid)), token)


def is_alive(identity: Identity) -> bool:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(identity.pid)
        same = abs(_start_time(process) - identity.started) < 0.005
        return same and process.status() != psutil.STATUS_ZOMBIE
    return False


def end_tree(identity: Identity) -> int:
    """Make sure that a guardian and its tree are gone, and return how many processes had to be killed.

    A guardian clears up by itself, so it gets a moment to. Only the token, never a pid, picks a victim.
    """
    give_up = time.monotonic() + GRACE_SECONDS
    while is_alive(identity) and time.monotonic() < give_up:
        time.sleep(0.02)
    return guardian.kill_marked(identity.token, spare=os.getpid())


def _start_time(process: psutil.Process) -> float:
    # Linux counts from boot, and the boot time that psutil adds moves when the clock is set.
    return process.create_time() - (psutil.boot_time() if sys.platform == "linux" else 0)


@dataclass(frozen=True)
class Command:
    argv: Sequence[str]
    cwd: Path
    env: Mapping[str, str]
    seconds: float
    stdin: bytes = b""
    freezes: bool = True
    """Whether it stops while we are suspended. Tests must not: their own timeouts would fire on waking."""


@dataclass(frozen=True)
class Exit:
    ending: Literal["exited", "deadline", "stopped", "not_started", "guardian_died"]
    exit_code: int | None = None
    problem: str = ""
    seconds: float = 0.0

    @property
    def succeeded(self) -> bool:
        return self.ending == "exited" and self.exit_code == 0

    def __str__(self) -> str:
        return {
            "exited": f"exited with code {self.exit_code}",
            "deadline": f"was stopped at its deadline, after {self.seconds:.0f} s",
            "stopped": "was stopped",
            "not_started": f"could not start: {self.problem}",
            "guardian_died": "was stopped because its guardian process was killed",
        }[self.ending]


def supervise(
    command: Command,
    stdout: IO[bytes],
    stderr: IO[bytes],
    cancelled: IsCancelled = never_cancelled,
    before_start: Callable[[Identity], None] = lambda identity: None,
) -> Exit:
    """`cancelled` is polled. `before_start` can record who to look for after a crash, or raise.

    Output goes to regular files, because OpenCode drops what it has not flushed to a pipe.
    """
    token = secrets.token_hex(16)
    marker = {guardian.TOKEN_VARIABLE: token}
    inherited = {(name, os.environ.get(name)) for name in REPOSITORY_VARIABLES}
    env = {name: value for name, value in command.env.items() if (name, value) not in inherited}
    order = {
        "argv": list(map(str, command.argv)),
        "cwd": str(command.cwd),
        "env": {str(name): str(value) for name, value in {**env, **marker}.items()},
        "seconds": float(command.seconds),
        "freezes": command.freezes,
        "subreaper": USE_SUBREAPER,
        "psutil_home": str(Path(psutil.__file__).parent.parent),
    }
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryFile() as stdin:
        stdin.write(command.stdin)
        stdin.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _START, str(Path(__file__).parent), str(theirs.fileno())],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env={**os.environ, **marker},
            pass_fds=[theirs.fileno()],
            start_new_session=True,  # out of reach of whatever kills our own process group
        )
        theirs.close()
        started = time.monotonic()
        try:
            before_start(identify(process.pid, token))
            with contextlib.suppress(ConnectionError):
                ours.sendall(marshal.dumps(order))
            while not cancelled() and not select.select([ours], [], [], POLL_SECONDS)[0]:
                with contextlib.suppress(OSError):
                    ours.send(b".", socket.MSG_DONTWAIT)
        finally:
            reply = _dismiss(ours)
            process.wait()
            if not reply:
                guardian.kill_marked(token, spare=os.getpid())
    result = marshal.loads(reply) if reply else {"ending": "guardian_died"}
    return Exit(**result, seconds=time.monotonic() - started)


def _dismiss(channel: socket.socket) -> bytes:
    with contextlib.suppress(OSError):
        channel.shutdown(socket.SHUT_WR)
    reply = b""
    while chunk := guardian.hear(channel.fileno()):
        reply += chunk
    return reply


def capture(
    command: Command, cancelled: IsCancelled = never_cancelled, most_bytes: int = TAIL_BYTES
) -> tuple[Exit, str]:
    """Run a command, and return how it ended and the end of its output."""
    with tempfile.TemporaryFile() as output:

        def size() -> int:
            return os.fstat(output.fileno()).st_size

        ended = supervise(command, output, output, lambda: cancelled() or size() > CAPTURE_LIMIT_BYTES)
        output.seek(max(0, size() - most_bytes))
        return ended, output.read(most_bytes).decode(errors="replace")
