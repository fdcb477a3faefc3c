"""The browser app and the body's assets. Only files listed at start are served, so no path is ever joined."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flyorch.server.refusal import Refusal
from flyrig import ASSETS

BUILD = Path(__file__).parent / "static"
PAGES = ("/", "/observatory", "/recording", "/overlay")
MEDIA_TYPES = {
    ".css": "text/css",
    ".glb": "model/gltf-binary",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".wav": "audio/wav",
    ".woff2": "font/woff2",
}


def static_files() -> dict[str, Path]:
    return {
        path.name: path
        for folder in (BUILD, ASSETS)
        for path in folder.iterdir()
        if path.suffix in MEDIA_TYPES
    }


@cache
def _packed(path: Path) -> tuple[bytes, str]:
    content = path.read_bytes()
    return gzip.compress(content, 6), f'W/"{hashlib.sha256(content).hexdigest()[:20]}"'


def _send(request: Request, path: Path) -> Response:
    packed, tag = _packed(path)
    headers = {"etag": tag, "cache-control": "no-cache", "vary": "accept-encoding"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(packed, 200, headers | {"content-encoding": "gzip"}, MEDIA_TYPES[path.suffix])
    return Response(path.read_bytes(), 200, headers, MEDIA_TYPES[path.suffix])


def page_routes(lab: bool, study: bool) -> list[Route]:
    files = static_files()

    def page(request: Request) -> Response:
        return _send(request, files["index.html"])

    def lab_page(request: Request) -> Response:
        if not lab:
            raise Refusal(404, "This server has no lab. Start it with `flyorch serve --lab`.")
        return _send(request, files["lab.html"])

    def study_page(request: Request) -> Response:
        if not study:
            raise Refusal(404, "This server has no study. Start it with `flyorch serve --study-dir DIR`.")
        return page(request)

    def static(request: Request) -> Response:
        if request.path_params["name"] not in files:
            raise Refusal(404, "There is no such file. Reload the page.")
        return _send(request, files[request.path_params["name"]])

    return [
        *(Route(path, page) for path in PAGES),
        Route("/lab", lab_page),
        Route("/study", study_page),
        Route("/static/{name}", static),
    ]
