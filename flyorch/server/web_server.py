"""Runs the app under uvicorn. As a program, it is the server that a run starts beside itself."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from flyorch.process.access import TOKEN_CHARACTERS

LAST_WORDS_SECONDS = 0.7  # for open pages to get the run's last records


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, interrupt: Callable[[], None] | None = None) -> None:
        self._interrupt = interrupt
        config = uvicorn.Config(
            app, log_level="error", lifespan="off", ws="none", proxy_headers=False, server_header=False
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._interrupt:
            self._interrupt()  # long work, which uvicorn would wait for
        # Streams never end by themselves, and uvicorn would wait for them.
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def serve_until_stopped(
    app: ASGIApp, listener: socket.socket, interrupt: Callable[[], None] | None = None
) -> int:
    """Return the signal that stopped it, so that the caller can still clear up."""
    server, caught = Server(app, interrupt), []

    def stop(number: int, frame: object) -> None:
        caught.append(number)
        server.should_exit = True

    # uvicorn handles these itself while it runs, and then passes them on to us.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    server.run([listener])
    return caught[0]


def _serve_beside_run(run_dir: Path, descriptor: int) -> None:
    os.nice(10)
    if not (token := os.read(0, TOKEN_CHARACTERS).decode()):
        return  # the run has gone already
    resources = ExitStack()

    def end_with_parent() -> None:
        os.read(0, 1)  # the parent holds the other end, so this sees it go however it goes
        time.sleep(LAST_WORDS_SECONDS)
        resources.close()
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    from flyorch.server.app import create_app
    from flyorch.server.catalog import Catalog
    from flyorch.server.guards import Access

    catalog = resources.enter_context(closing(Catalog(run_dir)))
    Server(create_app(Access(token), catalog)).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    _serve_beside_run(Path(sys.argv[1]), int(sys.argv[2]))
