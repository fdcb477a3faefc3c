"""What all routes share: reading a request, answering it, and refusing it with a message for the user."""

import hashlib
import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from flyorch.errors import FlyorchError

COMPRESSED = [Middleware(GZipMiddleware, compresslevel=5)]
REFUSAL_PAGE = """<!doctype html>
<html lang="en"><meta name="viewport" content="width=device-width" /><title>flyorch</title>
<link rel="stylesheet" href="/static/app.css" />
<div class="shell"><div class="welcome"><h2>There is nothing to show here</h2>
<p class="notice">{}</p><a href="/">Open the first page</a></div></div></html>"""
Item = TypeVar("Item")
Body = TypeVar("Body", bound=BaseModel)


class Refusal(FlyorchError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def refuse(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def refuse_with_page(status: int, message: str) -> Response:
    """Refuse an address that someone has opened in a browser."""
    return HTMLResponse(REFUSAL_PAGE.format(html.escape(message)), status)


def encode(content: BaseModel | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.model_dump_json().encode()


def reply(content: BaseModel | bytes, headers: Mapping[str, str] | None = None) -> Response:
    kind = "application/octet-stream" if isinstance(content, bytes) else "application/json"
    return Response(encode(content), 200, headers, kind)


def get(path: str, read: Callable[..., BaseModel]) -> Route:
    """Answer with what `read` returns for the path's parameters."""
    return Route(path, lambda request: reply(read(*request.path_params.values())))


async def body_of(request: Request, model: type[Body]) -> Body:
    try:
        return model.model_validate_json(await request.body())
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or "the request"
        raise Refusal(400, f"Check {field}: {first['msg'].removeprefix('Value error, ')}.") from None


def post(
    path: str, act: Callable[..., None], body: type[BaseModel] | None = None, status: int = 202
) -> Route:
    """Call `act` with the path's parameters, and then the fields of the request's body."""

    async def endpoint(request: Request) -> Response:
        fields = dict(await body_of(request, body)) if body else {}
        await run_in_threadpool(act, *request.path_params.values(), *fields.values())
        return Response(status_code=status)

    return Route(path, endpoint, methods=["POST"])


async def rest_of(
    request: Request, progress: object, read: Callable[[], tuple[list[Item], bool]]
) -> tuple[list[Item], dict[str, str]]:
    """Return the items that the client lacks, and a header with a mark while the list may grow.

    No request is held, as a browser has only six connections for all its tabs. Instead, a client gives
    the mark back, and the list is not read again until `progress` has changed.
    """
    known = request.query_params.get("from", "0")
    if not is_count(known):
        raise Refusal(400, "Check from: it must be a whole number.")
    growing = {"x-growing": hashlib.sha256(repr(progress).encode()).hexdigest()[:12]}
    if request.query_params.get("mark") == growing["x-growing"]:
        return [], growing
    items, complete = await run_in_threadpool(read)
    return items[int(known) :], {} if complete else growing


def is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
