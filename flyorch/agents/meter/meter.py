"""One call's meter: its token, its tally, and the thread that serves its proxy and dies with the run."""

import asyncio
import logging
import secrets
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from flyorch.agents.destination import Access, Server
from flyorch.agents.meter.pricing import Pricing
from flyorch.agents.meter.proxy import Proxy
from flyorch.agents.meter.tally import Tally
from flyorch.journal.budget import Measure
from flyorch.process.supervisor import Command

THREAD = "flyorch-meter"
HOST = "127.0.0.1"

# A stream that the server cuts is cut for the agent too, which uvicorn would report as our mistake.
logging.getLogger("uvicorn.error").addFilter(lambda record: record.threadName != THREAD)


class Meter(ExitStack):
    """Once it is closed, every request has its place in the tally."""

    def __init__(self, server: Server, pricing: Pricing, file: Path, limits: Mapping[Measure, float]) -> None:
        super().__init__()
        self._server, token = server, f"flyorch-{secrets.token_hex(24)}"
        with ExitStack() as stack:
            self.tally = Tally(stack.enter_context(file.open("wb", buffering=0)), limits)
            listener = stack.enter_context(socket.create_server((HOST, 0)))
            port = listener.getsockname()[1]
            self.access = Access(f"http://{HOST}:{port}{urlsplit(server.url).path.rstrip('/')}", token)
            stack.enter_context(_serving(Proxy(server, token, self.tally, pricing), listener))
            self.push(stack.pop_all())

    def before(self, command: Command) -> Command:
        """Return the command with the token wherever it would have inherited the key."""
        token = self.access.token
        env = {name: self._server.without_key(value, token) for name, value in command.env.items()}
        direct = ",".join(filter(None, [env.get("no_proxy") or env.get("NO_PROXY"), HOST]))
        env |= dict.fromkeys(["no_proxy", "NO_PROXY"], "*" if direct.startswith("*,") else direct)
        return replace(command, env=env)


@contextmanager
def _serving(proxy: Proxy, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        proxy,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
        timeout_keep_alive=86_400,  # or the agent would reuse a connection just as it is closed
    )
    server, runner = uvicorn.Server(config), asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop, done = runner.get_loop(), asyncio.Event()

    async def serve() -> None:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config.load()
        server.lifespan = config.lifespan_class(config)
        await server.startup([listener])  # `serve` would add two tenths of a second to every call
        await done.wait()
        for one in server.servers:
            one.close()
        for connection in list(server.server_state.connections):
            connection.transport.abort()
        await asyncio.gather(*server.server_state.tasks, asyncio.sleep(0))
        await proxy.transport.aclose()

    def work() -> None:
        runner.run(serve())
        runner.run(loop.shutdown_default_executor())

    thread = threading.Thread(target=work, name=THREAD, daemon=True)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(done.set)
        thread.join()
        loop.close()
