"""The parent of one command. It kills the command's whole tree on exit, deadline or its own parent's death.

It runs in a Python of its own, with a socket to its parent. The command arrives there as one marshalled
value and the result leaves as another. In between, the parent sends a byte now and then to show that it
is watching; closing its end, or dying, means "stop". It starts several times a turn, so it imports only
modules that are written in C: os, signal and ctypes would double the cost of that.
"""
# ruff: noqa: SIM105

import _ctypes
import marshal
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    import signal

    import psutil
else:
    import _signal as signal
    import posix as os

TOKEN_VARIABLE = "FLYORCH_GUARDED"
PR_SET_CHILD_SUBREAPER = 36
WATCH_SECONDS = 0.1
SILENCE_SECONDS = 0.5
LONGEST_GAP_SECONDS = 1.0
KILL_SECONDS = 20  # only a process of another user, as under sudo, lasts this long


def become_subreaper() -> bool:
    """On Linux, make orphans our children instead of init's, so that none can slip away."""
    if sys.platform != "linux":
        return False
    prctl = _ctypes.dlsym(_ctypes.dlopen(None), "prctl")  # type: ignore[arg-type]
    return not _ctypes.call_function(prctl, (PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))


def kill_marked(token: str, spare: int) -> int:
    """Kill each process that carries the token in its environment, and their descendants."""
    import contextlib

    import psutil

    killed: set[int] = set()
    give_up = time.monotonic() + KILL_SECONDS
    while True:
        marked = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.pid != spare and process.environ().get(TOKEN_VARIABLE) == token:
                    marked += [process, *process.children(recursive=True)]
        if not marked or time.monotonic() > give_up:
            return len(killed)
        for process in marked:
            with contextlib.suppress(psutil.Error):
                process.kill()
                killed.add(process.pid)
        time.sleep(0.005)


def hear(parent: int) -> bytes:
    try:
        return os.read(parent, 4096)
    except ConnectionError:
        return b""


class Guardian:
    def __init__(self, child: int, subreaper: bool) -> None:
        self.child = child
        self.subreaper = subreaper
        self.exit_code: int | None = None
        self.seen: set[psutil.Process] = set()

    def reap(self) -> bool:
        """Collect the children that have ended, and return whether any are left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self.child:
                    self.exit_code = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:
            return False
        return True

    def note_descendants(self) -> None:
        import psutil

        self.seen.update(psutil.Process().children(recursive=True))

    def watch(self, parent: int, signals: int, seconds: float, freezes: bool) -> str:
        heard = looked = time.monotonic()
        frozen = False
        while True:
            self.reap()
            if self.exit_code is not None:
                return "exited"
            # The deadline counts only time in which the command could run. A long gap is our own suspension.
            gap, looked = time.monotonic() - looked, time.monotonic()
            seconds -= 0 if frozen else min(gap, LONGEST_GAP_SECONDS)
            if seconds <= 0:
                return "deadline"
            if not self.subreaper:
                self.note_descendants()
            ready = select.select([parent, signals], [], [], WATCH_SECONDS)[0]
            if signals in ready and set(os.read(signals, 4096)) != {signal.SIGCHLD}:
                return "stopped"
            if parent in ready:
                if not hear(parent):
                    return "stopped"
                heard = time.monotonic()
            # A parent that is suspended or blocked is not counting what the agent spends.
            if freezes and frozen != (time.monotonic() - heard > SILENCE_SECONDS):
                frozen = not frozen
                self.signal_group(signal.SIGSTOP if frozen else signal.SIGCONT)

    def signal_group(self, number: int) -> None:
        try:
            os.killpg(self.child, number)
        except OSError:
            pass

    def kill_tree(self, token: str) -> None:
        # The group dies at once, so the agent sends nothing while the rest is being found. On macOS it is
        # also the only trace of a system program that was left in the background.
        self.signal_group(signal.SIGKILL)
        give_up = time.monotonic() + KILL_SECONDS
        while (self.reap() or self.seen) and time.monotonic() < give_up:
            if not (self.subreaper and kill_children()):
                self.kill_descendants()
            time.sleep(0.002)
        if not self.subreaper:
            kill_marked(token, spare=os.getpid())

    def kill_descendants(self) -> None:
        import psutil

        self.note_descendants()
        while self.seen:
            try:
                self.seen.pop().kill()  # psutil refuses if the pid now belongs to someone else
            except psutil.Error:
                pass


def kill_children() -> bool:
    """Kill our children, whose own then become ours. Return False if Linux does not list them."""
    try:
        with open(f"/proc/self/task/{os.getpid()}/children", "rb") as listed:  # noqa: PTH123
            for pid in listed.read().split():
                os.kill(int(pid), signal.SIGKILL)  # until we reap it, its pid cannot go to another
    except OSError:
        return False
    return True


def wake_on_signals() -> int:
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    return signals


def guard(parent: int) -> dict[str, object]:
    signals = wake_on_signals()
    try:
        with open(parent, "rb", closefd=False) as channel:
            order = marshal.load(channel)
    except EOFError:
        return {"ending": "stopped"}
    sys.path.append(order["psutil_home"])
    os.putenv("PATH", order["env"].get("PATH", "/bin:/usr/bin"))  # where posix_spawnp looks
    subreaper = order["subreaper"] and become_subreaper()
    try:
        os.chdir(order["cwd"])
        child = os.posix_spawnp(
            order["argv"][0],
            order["argv"],
            order["env"],
            setpgroup=0,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these, and that is inherited
        )
    except (OSError, ValueError) as error:
        return {"ending": "not_started", "problem": str(error)}
    guardian = Guardian(child, subreaper)
    try:
        ending = guardian.watch(parent, signals, order["seconds"], order["freezes"])
    finally:
        guardian.kill_tree(order["env"][TOKEN_VARIABLE])
    return {"ending": ending, "exit_code": guardian.exit_code}


def main(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    result = guard(descriptor)
    try:
        os.write(descriptor, marshal.dumps(result))
    except OSError:
        pass
    os._exit(0)
