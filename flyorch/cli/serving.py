"""Shows a run in the browser while it goes on."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE

from flyorch.server.listener import address_of, listen

EXIT_SECONDS = 2


def open_browser(address: str) -> None:
    """Only where there is a screen, or BROWSER says how: otherwise a text browser would take the terminal."""
    if sys.platform != "darwin" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return

    def launch() -> None:
        # In a process of its own, because browsers print to stdout and some do not return.
        command = [sys.executable, "-I", "-m", "webbrowser", "-t", address]
        subprocess.run(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)

    threading.Thread(target=launch, daemon=True).start()


@contextmanager
def serve_run(run_dir: Path, port: int, page: str = "observatory") -> Iterator[str]:
    """Yields the page's address. The server is a low-priority process that only reads the run."""
    with listen(port) as listener:
        address = f"{address_of(listener)}/{page}"
        # -P keeps the user's own modules, in the current folder, from shadowing ours.
        command = [
            sys.executable,
            "-P",
            "-m",
            "flyorch.server.web_server",
            str(run_dir.absolute()),
            str(listener.fileno()),
        ]
        server = subprocess.Popen(
            command, stdin=PIPE, stdout=DEVNULL, pass_fds=[listener.fileno()], start_new_session=True
        )
    try:
        open_browser(address)
        yield address
    finally:
        try:
            server.communicate(timeout=EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            pass
        finally:
            server.kill()
            server.wait()
