"""The routes of the lab's page and of `flyorch mcp`. The guards have already told person from agent."""

import asyncio
import re
import secrets
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from flyorch.errors import FlyorchError
from flyorch.journal.directory import is_inside
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.lab import FILE_NAME, FILES, Lab
from flyorch.lab.registry import call_tool, every_tool, list_tools
from flyorch.lab.results import encode
from flyorch.lab.tool import Stop
from flyorch.lab.views import Actor, LabAbsent, View, WorkView
from flyorch.lab.workbench.report_file import read_hand_in
from flyorch.process.access import access_folder
from flyorch.server.lab_host import LabHost
from flyorch.server.refusal import Refusal, reply
from flyorch.text import one_line

POLL_SECONDS = 0.03
MOST_WATCHERS = 50
CALL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
MEDIA_TYPES = {
    ".json": "application/json",
    ".md": "text/markdown",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


def inquiry_of(lab: Lab) -> Inquiry:
    inquiry = lab.parts[Inquiry.name]
    assert isinstance(inquiry, Inquiry)
    return inquiry


def _event(name: str, view: View) -> bytes:
    return f"event: {name}\ndata: {view.model_dump_json()}\n\n".encode()


class LabEvents:
    """The lab's state as server-sent events. Each holds the whole of one view, so none can be missed."""

    def __init__(self, host: LabHost) -> None:
        self._host = host
        self._records, self._is_idle = 0, True
        self._revisions: dict[str, int] = {}
        self._events: dict[str, bytes] = {}
        self.watchers = 0

    def _encode(self, lab: Lab) -> None:
        """Once for all watchers, and only the parts that changed."""
        with lab.lock:
            events = self._events | {"lab": _event("lab", lab.view())}
            for name, part in lab.parts.items():
                if self._revisions.get(name) != part.revision:
                    events[name], self._revisions[name] = _event(name, part.view()), part.revision
            self._events = events | {"tools": _event("tools", list_tools(lab))}
            self._records, self._is_idle = lab.records, lab.work is None

    async def _current(self) -> dict[str, bytes]:
        lab = self._host.lab
        if lab is None:
            return {"absent": _event("absent", LabAbsent(message=self._host.problem))}
        # The end of work must not come before its results, which are written before the lock is let go.
        work = lab.work
        if (self._records, self._is_idle) != (lab.records, work is None):
            await run_in_threadpool(self._encode, lab)
        return self._events | {"work": _event("work", WorkView(work=work))}

    async def watch(self, gone: Callable[[], Awaitable[bool]], only: list[str]) -> AsyncIterator[bytes]:
        told: dict[str, bytes] = {}
        self.watchers += 1
        try:
            while not await gone():
                events = await self._current()
                events = {name: event for name, event in events.items() if name in only or not only}
                if news := [event for name, event in events.items() if told.get(name) != event]:
                    yield b"".join(news)
                told = events
                await asyncio.sleep(POLL_SECONDS)
        finally:
            self.watchers -= 1


def lab_routes(host: LabHost) -> list[Route]:
    events = LabEvents(host)
    calls: dict[str, tuple[Actor, Stop]] = {}
    early: deque[tuple[str, Actor]] = deque(maxlen=64)  # cancellations that overtook their calls

    def opened() -> Lab:
        if host.lab is None:
            host.load()
        if host.lab is None:
            raise Refusal(409, host.problem)
        return host.lab

    def follow(request: Request) -> Response:
        if events.watchers >= MOST_WATCHERS:
            raise Refusal(503, f"The lab already has {MOST_WATCHERS} watchers. Close some, then reload.")
        only = request.query_params.get("only", "").replace(",", " ").split()
        return StreamingResponse(events.watch(request.is_disconnected, only), media_type="text/event-stream")

    async def call(request: Request) -> Response:
        lab, body, actor = await run_in_threadpool(opened), await request.body(), request.scope["actor"]
        call_id, stop = request.query_params.get("call", secrets.token_hex(8)), Stop()
        if not CALL_ID.fullmatch(call_id) or call_id in calls:
            raise Refusal(400, "Check call: it must be a new name of up to 64 letters and digits.")
        calls[call_id] = actor, stop
        if (call_id, actor) in early:
            stop.by = actor
            stop.set()
        try:
            name = request.path_params["name"]
            result = await run_in_threadpool(call_tool, lab, name, body, actor, call_id, stop)
        finally:
            del calls[call_id]
        return Response(encode(result), media_type="application/json")

    async def cancel(request: Request) -> Response:
        if found := calls.get(request.path_params["id"]):
            caller, stop = found
            if request.scope["actor"] not in ("person", caller):
                raise Refusal(403, "The tools' credential cannot cancel the person's work. Wait for it.")
            stop.by = request.scope["actor"]
            stop.set()
        else:
            early.append((request.path_params["id"], request.scope["actor"]))
        return Response(status_code=202)

    def tools(request: Request) -> Response:
        lab = opened()
        return reply(every_tool() if "all" in request.query_params else list_tools(lab))

    def experiment(request: Request) -> Response:
        lab, name = opened(), request.path_params["trial"]
        with lab.lock:
            if name not in inquiry_of(lab).experiments:
                raise Refusal(404, "This lab has no such experiment. Choose one from the list.")
            return reply(inquiry_of(lab).view(name))

    def replay(request: Request) -> Response:
        inquiry, index = inquiry_of(opened()), request.path_params["index"]
        with inquiry.lab.lock:
            trial = inquiry.trials.get(request.path_params["trial"])
        if trial is None or index >= len(trial.runs):
            raise Refusal(404, "There is no such run. Choose one from the trial's table.")
        return reply(inquiry.replayer.replay(trial, index))

    async def hand_in(request: Request) -> Response:
        try:
            return reply(await run_in_threadpool(read_hand_in, await request.body()))
        except FlyorchError as error:
            raise Refusal(
                400, f"This file was not opened: {one_line(str(error), 300).rstrip('.')}."
            ) from None

    def file(request: Request) -> Response:
        name, folder = request.path_params["name"], opened().folder / FILES
        path = folder / name
        if not (FILE_NAME.fullmatch(name) and is_inside(path, folder) and path.is_file()):
            raise Refusal(404, "The lab has no such file. Save or export it again.")
        headers = {"content-disposition": f'attachment; filename="{name}"'}
        kind = MEDIA_TYPES.get(path.suffix, "application/octet-stream")
        return Response(path.read_bytes(), 200, headers, kind)

    return [
        # An MCP client may start `flyorch mcp` without the variables that say where this folder is.
        Route("/api/lab/access", lambda request: JSONResponse({"folder": str(access_folder())})),
        Route("/api/lab/events", follow),
        Route("/api/lab/tools", tools),
        Route("/api/lab/tools/{name}", call, methods=["POST"]),
        Route("/api/lab/calls/{id}/cancel", cancel, methods=["POST"]),
        Route("/api/lab/trials/{trial}", experiment),
        Route("/api/lab/trials/{trial}/runs/{index:int}", replay),
        Route("/api/lab/hand-ins", hand_in, methods=["POST"]),
        Route("/api/lab/files/{name}", file),
    ]
