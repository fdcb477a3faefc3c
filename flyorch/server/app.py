"""Puts the routes together behind the guards."""

import hashlib
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from flyneural import BrainError
from flyorch.errors import FlyorchError
from flyorch.journal.directory import DEFAULT_HOME
from flyorch.server.archives import Archives, archive_routes
from flyorch.server.catalog import Catalog
from flyorch.server.decisions import decision_routes
from flyorch.server.desk import Desk
from flyorch.server.desk_routes import desk_routes
from flyorch.server.guards import Access, Guards
from flyorch.server.lab_host import LabHost
from flyorch.server.pages import page_routes
from flyorch.server.refusal import Refusal, refuse, reply
from flyorch.server.run_routes import run_routes
from flyorch.server.views import LaunchView, ServerView


def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refuse(
            error.status_code,
            f"{error.detail}. The pages are /, /observatory, /recording, /overlay, /lab and /study.",
        )
    if isinstance(error, OSError):
        return refuse(500, f"{error.strerror}. Check the disk's free space and the folder's permissions.")
    return refuse(error.status if isinstance(error, Refusal) else 422, str(error))


def create_app(
    access: Access,
    run_dir: Path | None = None,
    lab: LabHost | None = None,
    desk: Desk | None = None,
    home: Path = DEFAULT_HOME,
    archives: Archives | None = None,
) -> ASGIApp:
    archives = archives or Archives()
    if run_dir:
        archives.folder_of(run_dir)  # a bad archive is refused in the terminal, at once
    catalog = Catalog(run_dir, home, lab.decisions if lab else None, archives)

    offer = repr((run_dir and run_dir.resolve(), Path.cwd(), bool(lab), desk and desk.label))
    launch = LaunchView(
        id=access.launch, proof=access.proof, offer=hashlib.sha256(offer.encode()).hexdigest()[:12]
    )

    def describe(request: Request) -> Response:
        if lab:
            lab.load()  # the brain may have been prepared since the last page was opened
        agent = desk.label if desk else None
        return reply(
            ServerView(
                run=catalog.attached_name,
                recordings=catalog.listings(),
                lab=bool(lab),
                study=bool(catalog.study),
                agent=agent,
            )
        )

    async def name_launch(request: Request) -> Response:
        return reply(launch)

    routes = [
        *run_routes(catalog),
        *archive_routes(archives),
        *page_routes(lab=bool(lab), study=bool(catalog.study)),
        Route("/api/server", describe),
        Route("/api/launch", name_launch),
        *(desk_routes(desk) if desk else ()),
    ]
    if lab:
        from flyorch.server.lab_routes import lab_routes  # a run's own server never needs it

        routes += [*decision_routes(lab.decisions), *lab_routes(lab)]
    if catalog.study:
        from flyorch.server.study_routes import study_routes

        routes += study_routes(catalog.study)
    expected = (HTTPException, FlyorchError, BrainError, OSError, ClientDisconnect)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(expected, explain))
    return Guards(app, access)
