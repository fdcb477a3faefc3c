"""One call's meter, which passes requests to the one configured server with the real key, and counts them."""

import asyncio
import logging
import os
import re
import secrets
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlsplit

import anyio
import httpx
import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from flyorch.agents.causes import HUNG_UP, Failure, failure_in_reply, failure_in_stream
from flyorch.agents.destination import AUTHORITIES, IDENTITY, Access, Server, without_version
from flyorch.agents.meter.pricing import Pricing
from flyorch.agents.meter.tally import NOTHING, Tally
from flyorch.agents.meter.wire import Asked, ReplyReader, read_request
from flyorch.agents.purse import Purse
from flyorch.errors import FlyorchError
from flyorch.journal.budget import Measure, Usage
from flyorch.process.supervisor import Command
from flyorch.text import one_line

THREAD = "flyorch-meter"
HOST = "127.0.0.1"
FREE_PATHS = re.compile(r"(/count_tokens|/input_tokens|:countTokens)$")  # any other POST counts
LARGEST_REQUEST_BYTES = 100_000_000
LARGEST_ERROR_BYTES = 1 << 20
TIMEOUT = {"timeout": httpx.Timeout(None, connect=30).as_dict()}
LAST_WORDS_SECONDS = 1.0
"""A reply is still read for this long once the agent has hung up, since its usage comes last."""
# Each side of the proxy sets these for its own connection.
OWN_HEADERS = {
    *("connection", "keep-alive", "proxy-authorization", "te", "trailer", "transfer-encoding", "upgrade"),
    *("host", "content-length", "accept-encoding", "expect"),
}
KEY_HEADERS = {"authorization", "x-api-key", "api-key", "x-goog-api-key"}

# A stream that the server cuts is cut for the agent too, which uvicorn would report as our mistake.
logging.getLogger("uvicorn.error").addFilter(lambda record: record.threadName != THREAD)


class Meter(ExitStack):
    """Once it is closed, every request has its place in the tally."""

    def __init__(
        self,
        server: Server,
        pricing: Pricing,
        file: Path,
        limits: Mapping[Measure, float],
        purse: Purse | None = None,
    ) -> None:
        super().__init__()
        self._server, token = server, f"flyorch-{secrets.token_hex(24)}"
        with ExitStack() as stack:
            self.tally = Tally(stack.enter_context(file.open("wb", buffering=0)), limits, purse, file)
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
def _serving(proxy: "Proxy", listener: socket.socket) -> Iterator[None]:
    """Serve the proxy from a thread, so that it dies with the run."""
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


class Proxy:
    """This ASGI app mirrors the server's paths, and also takes the token as a first folder before them."""

    def __init__(self, server: Server, token: str, tally: Tally, pricing: Pricing) -> None:
        self._server, self._token, self._tally, self._pricing = server, token, tally, pricing
        self._address = httpx.URL(server.url)
        self._root = without_version(self._address.path)
        self.transport = transport_for(server)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        path = scope["path"].removeprefix(f"/{self._token}")
        refusal: Response | None
        if not self._has_token(request):
            refusal = _refusal(401, "This is not the token of the call that is under way.")
        elif not f"{path}/".startswith(f"{self._root}/") or ".." in path.split("/"):
            refusal = _refusal(404, "That path is not under the configured server's address.")
        else:
            try:
                refusal = await self._forward(request, path, send)
            except ClientDisconnect:
                return
        if refusal:
            await refusal(scope, receive, send)

    def _has_token(self, request: Request) -> bool:
        offered = [value.rpartition(" ")[2] for name, value in request.headers.items() if name in KEY_HEADERS]
        offered += [request.query_params.get("key", ""), *request.scope["path"].split("/")[1:2]]
        return any(secrets.compare_digest(one.encode(), self._token.encode()) for one in offered)

    async def _forward(self, request: Request, path: str, send: Send) -> Response | None:
        """Pass a request on with its reply, or return the response that is still to be sent in its place."""
        chunks, size = [], 0
        async for chunk in request.stream():
            chunks.append(chunk)
            if (size := size + len(chunk)) > LARGEST_REQUEST_BYTES:
                return _refusal(413, f"A request may have {LARGEST_REQUEST_BYTES / 1e6:g} MB at most.")
        asked = read_request(path, b"".join(chunks))
        url, headers = self._url(request, path), self._headers(request)
        outgoing = httpx.Request(request.method, url, headers=headers, content=asked.body, extensions=TIMEOUT)
        exchange, refusal = _Exchange(self._tally, self._pricing, asked), None
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_give_up_after_agent, request, exchange, tasks.cancel_scope)
                if request.method == "POST" and not FREE_PATHS.search(path):
                    refusal = await exchange.reserve()
                refusal = refusal or await self._relay(outgoing, exchange, send)
                tasks.cancel_scope.cancel()
        finally:
            exchange.end()
        return refusal

    async def _relay(self, outgoing: httpx.Request, exchange: "_Exchange", send: Send) -> Response | None:
        try:
            reply = await self.transport.handle_async_request(outgoing)
        except httpx.HTTPError as error:
            never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)
            said = f"The server could not be reached: {str(error) or type(error).__name__}"
            exchange.fail(Failure("unreachable", said), NOTHING if never_left else Usage())
            return _refusal(502, said)
        reply.request = outgoing
        try:
            if reply.is_success:
                await self._pass_on(reply, exchange, send)
                return None
            return await self._refused(reply, exchange)
        except httpx.HTTPError as error:
            exchange.failure = exchange.failure or Failure(None, f"The server's reply broke off: {error!r}")
            return None
        finally:
            with anyio.CancelScope(shield=True):
                await reply.aclose()

    async def _pass_on(self, reply: httpx.Response, exchange: "_Exchange", send: Send) -> None:
        is_stream = "event-stream" in reply.headers.get("content-type", "")
        reader = exchange.reader = ReplyReader(reply.url.path, is_stream)
        await send({"type": "http.response.start", "status": reply.status_code, "headers": _passed(reply)})
        async for chunk in reply.aiter_bytes():
            if reader.feed(chunk):
                exchange.record()
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        reader.end()
        exchange.record()
        await send({"type": "http.response.body"})

    async def _refused(self, reply: httpx.Response, exchange: "_Exchange") -> Response:
        if 300 <= reply.status_code < 400:  # the agent would follow it, round the meter
            said = f"The server redirects to {reply.headers.get('location')}. Give that address instead."
            exchange.fail(Failure("unreachable", said), NOTHING)
            return _refusal(502, said)
        body = b""
        with suppress(httpx.HTTPError):
            async for chunk in reply.aiter_bytes():
                if len(body := body + chunk) > LARGEST_ERROR_BYTES:
                    break
        body = self._server.without_key(body.decode("latin-1"), self._token).encode("latin-1")
        text = body.decode(errors="replace")
        exchange.fail(failure_in_reply(reply.status_code, reply.headers, text), NOTHING)
        response = Response(body, reply.status_code)
        response.raw_headers += _passed(reply)
        return response

    def _url(self, request: Request, path: str) -> httpx.URL:
        key = quote(self._server.key or "", safe="")
        query = request.scope["query_string"].replace(self._token.encode(), key.encode())
        url = self._address.copy_with(path=quote(path, safe="/:@"), query=query or None)
        return url.copy_merge_params(dict(self._server.query)) if self._server.query else url

    def _headers(self, request: Request) -> httpx.Headers:
        """The key goes wherever the agent has put the token, since each API has its own header for it."""
        key, headers = self._server.key, httpx.Headers({"accept-encoding": "identity"})
        for name, value in request.headers.items():
            has_token = self._token in value
            is_foreign_key = name in KEY_HEADERS and not has_token  # it may be meant for another server
            if name not in OWN_HEADERS and not is_foreign_key and (key or not has_token):
                headers[name] = value.replace(self._token, key or "")
        headers.update(self._server.headers)
        return headers


class _Exchange:
    """This is one request's place in the tally. One that is free has no number."""

    def __init__(self, tally: Tally, pricing: Pricing, asked: Asked) -> None:
        self._tally, self._pricing, self._asked = tally, pricing, asked
        self.number: int | None = None
        self.reader: ReplyReader | None = None
        self.failure: Failure | None = None
        self._recorded: object = None

    async def reserve(self) -> Response | None:
        """Wait for room under the caps, and return a refusal if there will be none."""
        self.number = await self._tally.reserve(
            lambda: self._pricing.estimate(self._asked, trusts_limit=self._tally.has_settled),
            one_line(self._asked.model or self._pricing.model, 80),
        )
        if self.number is None:
            problem, refused = self._tally.reading.problem, self._tally.reading.refused
            return _refusal(402, problem.message if problem else f"The limit on {refused} is reached.")
        self._sync()
        return None

    def record(self) -> None:
        """Count the reply's figures, unless they are those that were counted last."""
        if self.reader and self._recorded != (seen := (self.reader.figures, self.reader.is_final)):
            self._recorded = seen
            if usage := self._pricing.usage(self._asked, self.reader):
                self._note(usage)

    def fail(self, failure: Failure, usage: Usage) -> None:
        self.failure = failure
        self._note(usage)

    def end(self) -> None:
        self.record()
        if self.reader and self.reader.error:
            self.failure = failure_in_stream(self.reader.error)
        elif not (self.reader or self.failure):
            self.failure = HUNG_UP
        if self.number:
            self._tally.end(self.number, self.failure)

    def _note(self, usage: Usage) -> None:
        if self.number:
            self._tally.note(self.number, usage)
            self._sync()

    def _sync(self) -> None:
        """Sync against a power cut. The write already outlasts a kill, so no request waits for the disk."""
        asyncio.get_running_loop().run_in_executor(None, _sync_quietly, self._tally.file.fileno())


def _sync_quietly(descriptor: int) -> None:
    with suppress(OSError):
        os.fsync(descriptor)


async def _give_up_after_agent(request: Request, exchange: _Exchange, scope: anyio.CancelScope) -> None:
    await request.receive()  # the body has been read, so only a disconnection is left
    scope.deadline = anyio.current_time() + (LAST_WORDS_SECONDS if exchange.number else 0)


def _passed(reply: httpx.Response) -> list[tuple[bytes, bytes]]:
    dropped = {*OWN_HEADERS, "content-encoding"}  # httpx has decoded the body
    return [(name, value) for name, value in reply.headers.raw if name.decode().lower() not in dropped]


def _refusal(status: int, message: str) -> Response:
    error = {"type": "flyorch_meter", "code": status, "message": f"flyorch: {message}"}
    return JSONResponse({"type": "error", "error": error}, status)


def transport_for(server: Server) -> httpx.AsyncHTTPTransport:
    """Make the connections to the model's server, with the agent's own proxy and certificates."""
    proxy, authorities = server.proxy, tuple(filter(None, map(server.variables.get, AUTHORITIES)))

    def context(url: str, *identity: str) -> ssl.SSLContext | None:
        return _trusted(authorities, *identity) if url.startswith("https:") else None

    identity = (server.variables.get(name, "") for name in IDENTITY)
    return httpx.AsyncHTTPTransport(
        # Left to itself, httpx would load its certificates for each call, even to a server without TLS.
        verify=context(server.url, *identity) or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        proxy=httpx.Proxy(proxy, ssl_context=context(proxy)) if proxy else None,
        trust_env=False,
        limits=httpx.Limits(max_connections=None),
    )


@cache
def _trusted(
    paths: tuple[str, ...], certificate: str = "", key: str = "", phrase: str = ""
) -> ssl.SSLContext:
    """Trust all that the agents trust, since a company's gateway often has a certificate of its own."""
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    for path in set(paths):
        with suppress(OSError):  # Node, too, passes over a file that it cannot load
            context.load_verify_locations(*((None, path) if Path(path).is_dir() else (path,)))
    if certificate:
        try:
            context.load_cert_chain(certificate, key or None, phrase)
        except OSError:
            raise FlyorchError(
                f"The client certificate cannot be loaded. Check {', '.join(IDENTITY)}."
            ) from None
    return context
