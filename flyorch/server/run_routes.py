"""The routes under /api/runs/NAME/. They all only read."""

import gzip
import hashlib
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from flyorch.server.anatomy import PIECES
from flyorch.server.catalog import Catalog
from flyorch.server.feed import Feed, missing
from flyorch.server.refusal import Refusal, read_cursor, reply
from flyorch.server.views import Line, LinesView

MOST_WATCHERS = 200
BINARY = "application/octet-stream"

Item = TypeVar("Item")


async def rest_of(
    request: Request, progress: object, read: Callable[[], tuple[list[Item], bool]]
) -> tuple[list[Item], dict[str, str]]:
    """The items after the request's cursor, and a header with a mark while the list may grow.

    No request is held, as a browser has only six connections for all its tabs. Instead, a client gives
    the mark back, and the list is not read again until `progress` has changed.
    """
    cursor, mark = read_cursor(request), hashlib.sha256(repr(progress).encode()).hexdigest()[:12]
    if request.query_params.get("mark") == mark:
        return [], {"x-growing": mark}
    items, complete = await run_in_threadpool(read)
    return items[cursor:], {} if complete else {"x-growing": mark}


def reply_with_lines(lines: list[Line], growing: dict[str, str]) -> Response:
    view = LinesView(lines=lines, complete=not growing)
    return Response(view.model_dump_json(), 200, growing, "application/json")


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
        events = feed.watch(cursor, request.is_disconnected, masked="unmasked" not in request.query_params)
        return StreamingResponse(events, media_type="text/event-stream")

    async def anatomy(request: Request) -> Response:
        feed, piece = await feed_of(request), request.path_params["piece"]
        if piece not in PIECES:
            raise missing("such file")
        packed = await run_in_threadpool(lambda: getattr(feed.anatomy(), piece))
        kind = BINARY if piece in ("positions", "schematic") else "application/json"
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
        progress = feed.progress(turn, part)
        if part == "agent":
            masked = "masked" in request.query_params
            return reply_with_lines(*await rest_of(request, progress, lambda: feed.lines(turn, masked)))
        if part not in ("choice", "feedback"):
            raise missing("such file")
        bins, growing = await rest_of(request, progress, lambda: feed.bins(turn, part))
        return Response(b"".join(spikes.encode() for spikes in bins), 200, growing, BINARY)

    return [
        Route("/api/runs/{run}/moments", moments),
        Route("/api/runs/{run}/{piece}", anatomy),
        Route("/api/runs/{run}/{kind}/{key}", file),
        Route("/api/runs/{run}/turns/{attempt}/{turn}/{part}", turn_part),
    ]
