"""Lends an agent a copy of its login while it runs, and carries renewed tokens back to the user's file.

Codex and Claude Code renew a token by renaming a new file over the old one. That needs a folder that they can
write, and the user's own also holds hooks and other projects' sessions. This script runs outside the sandbox.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.1  # a refresh token works once, so the user's file must not stay behind for long
MOST_BYTES = 1 << 20


def lending(original: Path, copy: Path, entries: Sequence[str], command: Sequence[str]) -> list[str]:
    """Return the arguments that run `command` while the copy, and the two folders above it, exist."""
    return [sys.executable, "-I", "-S", __file__, str(original), str(copy), json.dumps(entries), *command]


class _Loan:
    def __init__(self, original: Path, copy: Path, entries: list[str]) -> None:
        # The agent could swap its folder for a link, so that is opened once, before the agent starts.
        self._original, self._copy = (
            (os.open(path.parent, os.O_DIRECTORY), path.name) for path in (original.resolve(), copy)
        )
        self._entries = entries
        self._agreed: dict[str, object] | None = None

    def settle(self) -> None:
        """Carry a change of either file to the other. The user's wins where both have changed."""
        with suppress(OSError, ValueError, RecursionError):  # either may be half written
            whole = _read(*self._original)
            if (users := self._lent(whole)) != self._agreed:
                _write(users, *self._copy)
                self._agreed = users
            elif (agents := self._lent(_read(*self._copy))) != users and agents.keys() >= users.keys():
                _write(whole | agents, *self._original)
                self._agreed = agents

    def _lent(self, whole: dict[str, object]) -> dict[str, object]:
        return {key: value for key, value in whole.items() if key in self._entries or not self._entries}


def _write(content: dict[str, object], folder: int, name: str) -> None:
    draft = f".flyorch-{os.urandom(8).hex()}"
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder), "w") as file:
        json.dump(content, file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)


def _read(folder: int, name: str) -> dict[str, object]:
    with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder), "rb") as file:
        content = json.loads(file.read(MOST_BYTES) or b"")
    if not isinstance(content, dict):
        raise ValueError("a login is a table")
    return content


def _lend(original: Path, copy: Path, entries: list[str], command: list[str]) -> int:
    folder = copy.parents[1]
    shutil.rmtree(folder, ignore_errors=True)  # which a call that was stopped may have left
    try:
        folder.mkdir(0o700)
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)  # or it would be cleared as abandoned
        copy.parent.mkdir()
        loan = _Loan(original, copy, entries)
        loan.settle()
        with subprocess.Popen(command) as agent:
            while agent.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    agent.wait(POLL_SECONDS)
                loan.settle()
        return agent.returncode if agent.returncode >= 0 else 128 - agent.returncode
    except OSError as error:
        print(f"{error.filename}: {error.strerror} (in lending the login)", file=sys.stderr)
        return 127
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.exit(_lend(Path(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3]), sys.argv[4:]))
