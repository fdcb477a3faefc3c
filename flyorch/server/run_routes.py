"""The routes under /api/runs/NAME/. They all only read."""

import asyncio
import gzip
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from flyorch.server.catalog import Catalog
from flyorch.server.feed import Feed, missing
from flyorch.server.refusal import Refusal, read_cursor, reply
from flyorch.server.views import LinesView

MOST_WATCHERS = 200
HOLD_SECONDS = 10
GROWTH_POLL_SECONDS = 0.04
BINARY = "application/octet-stream"

Item = TypeVar("Item")


async def wait_for_more(
    request: Request,
    progress: Callable[[], Awaitable[object]],
    read: Callable[[], tuple[list[Item], bool]],
) -> tuple[list[Item], bool]:
    """The items after the request's cursor. While there are none and the list may grow, it holds on."""
    cursor, give_up = read_cursor(request), time.monotonic() + HOLD_SECONDS
    seen = await progress()
    while True:
        items, complete = await run_in_threadpool(read)
        if complete or len(items) > cursor:
            return items[cursor:], complete
        while seen == (now := await progress()):
            if time.monotonic() > give_up or await request.is_disconnected():
                return [], False
            await asyncio.sleep(GROWTH_POLL_SECONDS)
        seen = now


def run_routes(catalog: Catalog) -> list[Route]:
    async def feed_of(request: Request) -> Feed:
        feed = catalog.feed(request.path_params["run"])
        await feed.refresh()
        return feed

    async def moments(request: Request) -> Response:
        feed = catalog.feed(request.path_params["run"])
        if feed.watchers >= MOST_WATCHERS:
            raise Refusal(503, f"This run already has {MOST_WATCHERS} watchers. Close some, then reload.")
        cursor = request.headers.get("last-event-id") or request.query_params.get("after", "")
        return StreamingResponse(feed.watch(cursor, request.is_disconnected), media_type="text/event-stream")

    async def anatomy(request: Request) -> Response:
        feed, piece = await feed_of(request), request.path_params["piece"]
        if piece not in ("anatomy", "positions", "names"):
            raise missing("such file")
        packed = await run_in_threadpool(lambda: getattr(feed.anatomy(), piece))
        kind = BINARY if piece == "positions" else "application/json"
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(packed, 200, {"content-encoding": "gzip"}, kind)
        return Response(gzip.decompress(packed), media_type=kind)

    async def file(request: Request) -> Response:
        feed = await feed_of(request)
        found = await run_in_threadpool(feed.file, "{kind}/{key}".format_map(request.path_params))
        return Response(found, media_type="image/png") if isinstance(found, bytes) else reply(found)

    async def turn_part(request: Request) -> Response:
        feed, part = await feed_of(request), request.path_params["part"]
        turn = "turns/{attempt}/{turn}".format_map(request.path_params)

        async def progress() -> object:
            await feed.refresh()
            return feed.progress(turn, part)

        if part == "agent":
            masked = "masked" in request.query_params
            lines, complete = await wait_for_more(request, progress, lambda: feed.lines(turn, masked))
            return reply(LinesView(lines=lines, complete=complete))
        if part not in ("choice", "feedback"):
            raise missing("such file")
        bins, complete = await wait_for_more(request, progress, lambda: feed.bins(turn, part))
        headers = {} if complete else {"x-growing": "1"}
        return Response(b"".join(spikes.encode() for spikes in bins), 200, headers, BINARY)

    return [
        Route("/api/runs/{run}/moments", moments),
        Route("/api/runs/{run}/{piece}", anatomy),
        Route("/api/runs/{run}/{kind}/{key}", file),
        Route("/api/runs/{run}/turns/{attempt}/{turn}/{part}", turn_part),
    ]
