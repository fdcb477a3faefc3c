"""Named points beside every durable write, where a test can make the process die or the disk fill.

`FLYORCH_FAULT=NAME[:COUNT[:full]]` acts the COUNT-th time that NAME is reached.
`FLYORCH_FAULT_LOG=FILE` lists the points as they are reached, so tests need no list of their own.
"""

import errno
import os
import signal
from collections import Counter
from pathlib import Path

_reached: Counter[str] = Counter()


def fault_point(name: str) -> None:
    if log := os.environ.get("FLYORCH_FAULT_LOG"):
        with Path(log).open("a") as file:
            file.write(name + "\n")
    wanted, count, action = [*os.environ.get("FLYORCH_FAULT", "").split(":"), "", ""][:3]
    if wanted != name:
        return
    _reached[name] += 1
    if str(_reached[name]) != (count or "1"):
        return
    if action == "full":
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    os.kill(os.getpid(), signal.SIGKILL)
