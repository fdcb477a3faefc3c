"""Notices an agent that has hung: it prints nothing, asks its model nothing, and has no command at work."""

import time
from contextlib import suppress

import psutil

from flyorch.process.guardian import LONGEST_GAP_SECONDS

SILENT_SECONDS = 600.0
LOOKS = 60  # at its processes, during that time
BUSY_SHARE = 0.1  # of one core: an idle JavaScript runtime takes less


class Silence:
    """This follows the processes under a guardian. Without the meter, a connection counts as a request."""

    def __init__(self, guardian: int, is_metered: bool) -> None:
        self._guardian, self._is_metered = psutil.Process(guardian), is_metered
        self._began = self._polled = time.monotonic()
        self._signs: object = None
        self._started_up: float | None = None
        """The agent took this long to give its first sign. A process that began later is a command."""
        self._quiet = self._next_look = 0.0
        self._processes: dict[int, float] = {}

    def is_too_long(self, output_bytes: int, requests: int, in_flight: int) -> bool:
        now, signs = time.monotonic(), (output_bytes, requests)
        if any(signs) and self._started_up is None:
            self._started_up = self._polled - self._began
        self._quiet += min(now - self._polled, LONGEST_GAP_SECONDS)  # a long gap is our own suspension
        is_alive = in_flight or signs != self._signs
        self._polled, self._signs = now, signs
        if not is_alive and self._quiet >= self._next_look:
            self._next_look += SILENT_SECONDS / LOOKS
            is_alive = self._is_at_work()
        if is_alive:
            self._quiet, self._next_look = 0, SILENT_SECONDS / LOOKS
        return self._quiet >= SILENT_SECONDS

    def _is_at_work(self) -> bool:
        before, self._processes = self._processes, {}
        with suppress(psutil.Error):
            for process in self._guardian.children(recursive=True):
                with suppress(psutil.Error):
                    if self._is_command(process) or self._awaits_model(process):
                        return True
                    self._processes[process.pid] = sum(process.cpu_times()[:2])
        spent = sum(self._processes.values()) - sum(before.values())
        return self._processes.keys() != before.keys() or spent > BUSY_SHARE * SILENT_SECONDS / LOOKS

    def _is_command(self, process: psutil.Process) -> bool:
        if self._started_up is None or process.status() == psutil.STATUS_ZOMBIE:
            return False
        return process.create_time() - self._guardian.create_time() > self._started_up

    def _awaits_model(self, process: psutil.Process) -> bool:
        connections = [] if self._is_metered else process.net_connections("tcp")
        return any(connection.status == psutil.CONN_ESTABLISHED for connection in connections)
