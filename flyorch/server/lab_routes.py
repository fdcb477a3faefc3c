"""The routes of the lab's page and of `flyorch mcp`. The guards have already told person from agent."""

import re
import secrets
from collections import deque
from collections.abc import Iterator

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from flyorch.errors import FlyorchError
from flyorch.journal.directory import is_inside
from flyorch.lab.circuit.inquiry import Inquiry
from flyorch.lab.circuit.replay import replay
from flyorch.lab.evidence import read_hand_in
from flyorch.lab.lab import FILES, Lab
from flyorch.lab.registry import call_tool, every_tool, list_tools
from flyorch.lab.results import encode
from flyorch.lab.tool import Stop
from flyorch.lab.views import Actor, LabAbsent, View, WorkView
from flyorch.process.access import access_folder
from flyorch.server.decisions import Stimulus
from flyorch.server.feed import Broadcast, event
from flyorch.server.lab_host import LabHost
from flyorch.server.routing import Refusal, get, post, reply
from flyorch.text import one_line

CALL_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class LabEvents(Broadcast):
    """Each event holds the whole of one view of the lab, so a slow watcher may skip some and miss nothing."""

    most_watchers = 50

    def __init__(self, host: LabHost) -> None:
        super().__init__()
        self._host, self._encoded_at = host, (-1, True)
        self._revisions: dict[str, int] = {}
        self._views: dict[str, bytes] = {}
        self._events: dict[str, bytes] = {}

    def news(self, only: list[str]) -> Iterator[bytes]:
        told: dict[str, bytes] = {}
        while True:
            events = {name: one for name, one in self._events.items() if name in only or not only}
            yield b"".join(one for name, one in events.items() if told.get(name) != one)
            told = events

    async def _look(self) -> object:
        if (lab := self._host.lab) is None:
            self._events = {"absent": event("absent", LabAbsent(message=self._host.problem))}
            return self._events
        # The end of work must not come before its results, which are written before the lock is let go.
        work = lab.work
        if self._encoded_at != (lab.revision, work is None):
            await run_in_threadpool(self._encode, lab)
        self._events = self._views | {"work": event("work", WorkView(work=work))}
        return self._events

    def _encode(self, lab: Lab) -> None:
        """Encode the parts that have changed, once for all watchers."""
        with lab.lock:
            self._views["lab"] = event("lab", lab.view())
            for name, part in lab.parts.items():
                if self._revisions.get(name) != part.changed_at:
                    self._views[name], self._revisions[name] = event(name, part.view()), part.changed_at
            self._views["tools"] = event("tools", list_tools(lab))
            self._encoded_at = lab.revision, lab.work is None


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
        only = request.query_params.get("only", "").replace(",", " ").split()
        return events.stream(request, events.news(only))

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

    def experiment(name: str) -> View:
        with (lab := opened()).lock:
            inquiry = lab.part(Inquiry)
            if name not in inquiry.trials:
                raise Refusal(404, "This lab has no such experiment. Choose one from the list.")
            return inquiry.trial_view(inquiry.trials[name])

    def one_run(name: str, index: int) -> View:
        trial = (lab := opened()).part(Inquiry).trials.get(name)
        if trial is None or index >= len(trial.runs):
            raise Refusal(404, "The trial has no such simulation. Choose one from its table.")
        return replay(lab.brain, trial, trial.runs[index])

    async def hand_in(request: Request) -> Response:
        try:
            return reply(await run_in_threadpool(read_hand_in, await request.body()))
        except FlyorchError as error:
            cause = one_line(str(error), 300).rstrip(".")
            raise Refusal(400, f"This file was not opened: {cause}.") from None

    def file(request: Request) -> Response:
        name, folder = request.path_params["name"], opened().folder / FILES
        path = folder / name
        if not (path in folder.glob("*") and is_inside(path, folder) and path.is_file()):
            raise Refusal(404, "The lab has no such file. Save or export it again.")
        return FileResponse(path, filename=name)

    return [
        post("/api/lab/decide", host.decisions.decide, Stimulus),
        post("/api/lab/cancel", host.decisions.cancel),
        # An MCP client may start `flyorch mcp` without the variables that say where this folder is.
        Route("/api/lab/access", lambda request: JSONResponse({"folder": str(access_folder())})),
        Route("/api/lab/events", follow),
        Route("/api/lab/tools", tools),
        Route("/api/lab/tools/{name}", call, methods=["POST"]),
        Route("/api/lab/calls/{id}/cancel", cancel, methods=["POST"]),
        get("/api/lab/trials/{trial}", experiment),
        get("/api/lab/trials/{trial}/runs/{index:int}", one_run),
        Route("/api/lab/hand-ins", hand_in, methods=["POST"]),
        Route("/api/lab/files/{name}", file),
    ]
