"""The lab's state as server-sent events. Each event holds the whole of one view, so none can be missed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from starlette.concurrency import run_in_threadpool

from flyorch.lab.lab import Lab
from flyorch.lab.registry import list_tools
from flyorch.lab.views import LabAbsent, View, WorkView
from flyorch.server.lab_host import LabHost

POLL_SECONDS = 0.03


def _event(name: str, view: View) -> bytes:
    return f"event: {name}\ndata: {view.model_dump_json()}\n\n".encode()


class LabEvents:
    def __init__(self, host: LabHost) -> None:
        self._host = host
        self._records = 0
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
            self._records = lab.records

    async def _current(self) -> dict[str, bytes]:
        lab = self._host.lab
        if lab is None:
            return {"absent": _event("absent", LabAbsent(message=self._host.problem))}
        work = lab.work  # read first, so that the end of work never comes before its results
        if self._records != lab.records:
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
