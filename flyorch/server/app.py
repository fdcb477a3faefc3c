"""Puts the pages and the routes together behind the guards."""

import hashlib
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from flyneural import BrainError
from flyorch.errors import FlyorchError
from flyorch.server.catalog import Catalog
from flyorch.server.desk import Desk
from flyorch.server.desk_routes import desk_routes
from flyorch.server.guards import ARCHIVE_PATH, Access, Guards
from flyorch.server.lab_host import LabHost
from flyorch.server.result_routes import result_routes
from flyorch.server.routing import COMPRESSED, Refusal, get, refuse
from flyorch.server.run_routes import run_routes
from flyorch.server.site import BUILD
from flyorch.server.views import LaunchView, ServerView

PAGES = ("/", "/result", "/observatory", "/recording", "/overlay")


def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refuse(
            error.status_code, f"{error.detail}. The pages are {', '.join(PAGES)}, /lab and /study."
        )
    if isinstance(error, OSError):
        return refuse(500, f"{error.strerror}. Check the disk's free space and the folder's permissions.")
    return refuse(error.status if isinstance(error, Refusal) else 422, str(error))


def create_app(
    access: Access, catalog: Catalog, lab: LabHost | None = None, desk: Desk | None = None
) -> ASGIApp:
    agent, shown = desk.label if desk else None, catalog.study or catalog.attached
    offer = hashlib.sha256(repr((shown and shown.resolve(), Path.cwd(), bool(lab), agent)).encode())

    def describe() -> ServerView:
        if lab:
            lab.load()  # the brain may have been prepared since the last page was opened
        return ServerView(
            run=catalog.attached_run,
            work=catalog.attached_name,
            recordings=catalog.listings(),
            results=catalog.listings(with_groups=True),
            lab=bool(lab),
            study=bool(catalog.study),
            agent=agent,
        )

    def page(request: Request) -> Response:
        path = request.url.path
        if path == "/lab" and not lab:
            raise Refusal(404, "This server has no lab. Start it with `flyorch serve --lab`.")
        if path == "/study" and not catalog.study:
            raise Refusal(404, "This server has no study. Start it with `flyorch serve --study-dir DIR`.")
        return FileResponse(BUILD / (f"{path[1:]}.html" if path in ("/lab", "/result") else "index.html"))

    # An installer may have put links to its cache in place of the packages' files.
    static = StaticFiles(directory=BUILD, packages=[("flyrig", "assets")], follow_symlink=True)
    routes = [
        *(Route(path, page) for path in (*PAGES, "/lab", "/study")),
        Mount("/static", static, middleware=COMPRESSED),
        get("/api/server", describe),
        get("/api/launch", lambda: LaunchView.of(access, id=access.launch, offer=offer.hexdigest()[:12])),
        Route(ARCHIVE_PATH, catalog.archives.drop, methods=["POST"]),
        get("/api/links/{run}/{id}", catalog.linked),
        *run_routes(catalog),
        *result_routes(catalog),
        *(desk_routes(desk) if desk else ()),
    ]
    if lab:
        from flyorch.server.lab_routes import lab_routes  # a run's own server never needs it

        routes += lab_routes(lab)
    if catalog.study:
        from flyorch.server.study_routes import study_routes

        routes += study_routes(catalog.study)
    expected = (HTTPException, FlyorchError, BrainError, OSError, ClientDisconnect)
    return Guards(Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, explain)), access)
