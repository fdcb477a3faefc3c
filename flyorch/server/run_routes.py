"""The routes under /api/runs/NAME/. They all only read."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flyorch.server.catalog import Catalog
from flyorch.server.feed import Feed, missing
from flyorch.server.routing import COMPRESSED, reply, rest_of
from flyorch.server.views import LinesView


def run_routes(catalog: Catalog) -> list[Route]:
    async def feed_of(request: Request) -> Feed:
        feed = catalog.feed(request.path_params["run"])
        await feed.refresh()
        return feed

    async def moments(request: Request) -> Response:
        feed = catalog.feed(request.path_params["run"])
        cursor = request.headers.get("last-event-id") or request.query_params.get("after", "")
        return feed.stream(request, feed.news(cursor, masked="unmasked" not in request.query_params))

    async def turn_part(request: Request) -> Response:
        feed, part = await feed_of(request), request.path_params["part"]
        turn = "turns/{attempt}/{turn}".format_map(request.path_params)
        progress = feed.progress(turn, part)
        if part == "agent":
            masked = "masked" in request.query_params
            lines, growing = await rest_of(request, progress, lambda: feed.lines(turn, masked))
            return reply(LinesView(lines=lines, complete=not growing), growing)
        if part not in ("choice", "feedback"):
            raise missing("such file")
        bins, growing = await rest_of(request, progress, lambda: feed.bins(turn, part))
        return reply(b"".join(spikes.encode() for spikes in bins), growing)

    async def file(request: Request) -> Response:
        feed, address = await feed_of(request), request.path_params["address"]
        headers = {"content-type": "image/png"} if address.startswith("frames/") else None
        return await run_in_threadpool(lambda: reply(feed.file(address), headers))

    return [
        Route("/api/runs/{run}/moments", moments),
        Route("/api/runs/{run}/turns/{attempt}/{turn}/{part}", turn_part),
        Route("/api/runs/{run}/{address:path}", file, middleware=COMPRESSED),
    ]
