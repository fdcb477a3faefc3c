"""Puts the pages and the routes together behind the guards."""

import hashlib
from collections.abc import Mapping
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
from flyorch.server.relaunch import relaunch_commands
from flyorch.server.result_routes import result_routes
from flyorch.server.routing import COMPRESSED, Refusal, get, refuse, refuse_with_page, reply
from flyorch.server.run_routes import run_routes
from flyorch.server.site import BUILD
from flyorch.server.views import LaunchView, ServerView

PAGES = ("/", "/result", "/observatory", "/recording", "/overlay")


def explain(request: Request, error: Exception) -> Response:
    answer = refuse_with_page if "text/html" in request.headers.get("accept", "") else refuse
    if isinstance(error, HTTPException):
        return answer(
            error.status_code, f"{error.detail}. The pages are {', '.join(PAGES)}, /lab and /study."
        )
    if isinstance(error, OSError):
        return answer(500, f"{error.strerror}. Check the disk's free space and the folder's permissions.")
    return answer(error.status if isinstance(error, Refusal) else 422, str(error))


def create_app(
    access: Access,
    catalog: Catalog,
    lab: LabHost | None = None,
    desk: Desk | None = None,
    flags: Mapping[str, object] | None = None,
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
        # A page whose subject is lacking says so itself, with the cure.
        status = 404 if {"/lab": not lab, "/study": not catalog.study}.get(path) else 200
        name = f"{path[1:]}.html" if path in ("/lab", "/result") else "index.html"
        return FileResponse(BUILD / name, status)

    def commands(request: Request) -> Response:
        return reply(relaunch_commands(catalog, flags or {}, request.scope["server"][1]))

    # An installer may have put links to its cache in place of the packages' files.
    static = StaticFiles(directory=BUILD, packages=[("flyrig", "assets")], follow_symlink=True)
    routes = [
        *(Route(path, page) for path in (*PAGES, "/lab", "/study")),
        Mount("/static", static, middleware=COMPRESSED),
        get("/api/server", describe),
        Route("/api/commands", commands),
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
