"""Tells a process that we started from a stranger that has since been given its pid."""

import contextlib
import os
import sys
import time
from dataclasses import dataclass

import psutil

from flyorch.process.guardian import kill_marked

GRACE_SECONDS = 2.0


@dataclass(frozen=True)
class Identity:
    pid: int
    started: float
    token: str
    """Random, and in the environment of the guardian and of its whole tree."""


def identify(pid: int, token: str) -> Identity:
    return Identity(pid, _start_time(psutil.Process(pid)), token)


def is_alive(identity: Identity) -> bool:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(identity.pid)
        same = abs(_start_time(process) - identity.started) < 0.005
        return same and process.status() != psutil.STATUS_ZOMBIE
    return False


def end_tree(identity: Identity) -> int:
    """Makes sure that a guardian and its tree are gone, and says how many processes it had to kill.

    A guardian clears up by itself, so it gets a moment to. Only the token, never a pid, picks a victim.
    """
    give_up = time.monotonic() + GRACE_SECONDS
    while is_alive(identity) and time.monotonic() < give_up:
        time.sleep(0.02)
    return kill_marked(identity.token, spare=os.getpid())


def _start_time(process: psutil.Process) -> float:
    # Linux counts from boot, and the boot time that psutil adds moves when the clock is set.
    return process.create_time() - (psutil.boot_time() if sys.platform == "linux" else 0)
