"""The server as a process beside a run. Nothing heavy is imported, so the port is claimed at once."""

import errno
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from flyorch.errors import FlyorchError
from flyorch.process.access import token_for

HOST, DEFAULT_PORT = "127.0.0.1", 8765
EXIT_SECONDS = 2


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port), backlog=256)
        # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OverflowError:
        problem = "is not a port number"
    except OSError as error:
        problem = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
    raise FlyorchError(f"Port {port} {problem}. Choose another with --port, or any free one with --port 0.")


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}"


def open_browser(address: str) -> None:
    """Open a browser only if there is a screen or BROWSER is set, as a text one would take the terminal."""
    if sys.platform != "darwin" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return

    def launch() -> None:
        # In a process of its own, because browsers print to stdout and some do not return.
        command = [sys.executable, "-I", "-m", "webbrowser", "-t", address]
        subprocess.run(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)

    threading.Thread(target=launch, daemon=True).start()


@contextmanager
def serve_run(run_dir: Path, port: int, page: str = "observatory") -> Iterator[str]:
    """Yield the page's address with its token. The server is a process of low priority.

    Every account can read a process's arguments, so the token is in neither the server's nor the browser's.
    """
    with listen(port) as listener:
        address, token = f"{address_of(listener)}/{page}", token_for(listener.getsockname()[1])
        # -P keeps the user's own modules, in the current folder, from shadowing ours.
        command = [sys.executable, "-P", "-m", "flyorch.server.web_server"]
        command += [str(run_dir.absolute()), str(listener.fileno())]
        server = subprocess.Popen(
            command, stdin=PIPE, stdout=DEVNULL, pass_fds=[listener.fileno()], start_new_session=True
        )
    try:
        assert server.stdin
        os.write(server.stdin.fileno(), token.encode())
        open_browser(address)
        yield f"{address}?token={token}"
    finally:
        try:
            with suppress(subprocess.TimeoutExpired):
                server.communicate(timeout=EXIT_SECONDS)
        finally:
            server.kill()
            server.wait()


def serve_beside(stack: ExitStack, run_dir: Path, port: int | None, page: str = "observatory") -> str:
    try:
        return stack.enter_context(serve_run(run_dir, DEFAULT_PORT if port is None else port, page))
    except FlyorchError:
        if port is not None:
            raise
        return stack.enter_context(serve_run(run_dir, 0, page))  # the usual port is busy, and any will do
