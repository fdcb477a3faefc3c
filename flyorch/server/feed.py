"""Server-sent events for any number of watchers, and the feed of a run's moments that is made of them.

A watcher has no queue. One that stops reading holds only its place, so it costs nobody else anything.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from flyneural import Bin
from flyorch.server.routing import Refusal, is_count
from flyorch.server.views import Address, Line, Moment, StatusView, View

POLL_SECONDS = 0.02
WAKE_SECONDS = 0.5  # how soon a watcher notices that its client has gone
MOMENTS_PER_WRITE = 32


def event(name: str, view: BaseModel, cursor: str = "") -> bytes:
    id_line = cursor and f"id: {cursor}\n"
    return f"event: {name}\n{id_line}data: {view.model_dump_json()}\n\n".encode()


def missing(what: str) -> Refusal:
    return Refusal(404, f"This recording has no {what}.")


class Broadcast(ABC):
    """While anyone watches, one task looks for news, and wakes the watchers when there is some."""

    most_watchers = 200

    def __init__(self) -> None:
        self.watchers = 0
        self._lock, self._changed = asyncio.Lock(), asyncio.Event()
        self._version: object = None
        self._poller: asyncio.Task[None] | None = None

    @abstractmethod
    async def _look(self) -> object:
        """Catch up with the source, and return a value that differs whenever there is news."""

    async def refresh(self) -> None:
        async with self._lock:
            version = await self._look()
        if version != self._version:
            self._changed.set()
            self._version, self._changed = version, asyncio.Event()

    def stream(self, request: Request, news: Iterator[bytes]) -> Response:
        if self.watchers >= self.most_watchers:
            raise Refusal(503, f"{self.most_watchers} pages are watching already. Close some, then reload.")
        return StreamingResponse(self.watch(news, request.is_disconnected), media_type="text/event-stream")

    async def watch(self, news: Iterator[bytes], gone: Callable[[], Awaitable[bool]]) -> AsyncIterator[bytes]:
        """Yield one watcher's events. Each step of `news` gives those that it lacks, which may be none."""
        self.watchers += 1
        try:
            await self.refresh()
            while not await gone():
                if self._poller is None or self._poller.done():
                    self._poller = asyncio.create_task(self._poll())
                async with self._lock:
                    changed, events = self._changed, next(news)
                if events:
                    yield events
                    continue
                with suppress(TimeoutError):
                    async with asyncio.timeout(WAKE_SECONDS):
                        await changed.wait()
        finally:
            self.watchers -= 1

    async def _poll(self) -> None:
        while self.watchers:
            await self.refresh()
            await asyncio.sleep(POLL_SECONDS)


class Feed(Broadcast):
    def __init__(self) -> None:
        super().__init__()
        self.identity = ""
        """This changes when another run takes this one's place, which voids every cursor."""
        self.status = StatusView(status="absent")
        self._events: list[bytes] = []

    @abstractmethod
    def file(self, address: Address) -> bytes | View:
        """Return a piece of the anatomy, or something that a moment has named."""

    @abstractmethod
    def bins(self, turn: Address, window: str) -> tuple[list[Bin], bool]:
        """Return the window's bins so far, and whether they are all of them."""

    @abstractmethod
    def progress(self, turn: Address, part: str) -> object:
        """Return something cheap that changes whenever `bins` or `lines` might."""

    def lines(self, turn: Address, masked: bool) -> tuple[list[Line], bool]:
        raise missing("transcript")

    def for_viewers(self, status: StatusView) -> StatusView:
        return status

    def news(self, cursor: str, masked: bool = True) -> Iterator[bytes]:
        """Yield the moments after `cursor`, and the status whenever there are no more."""
        identity, _, count = cursor.partition("-")
        sent, told = int(count) if is_count(count) else 0, None
        while True:
            if identity != self.identity or sent > len(self._events):
                identity, sent, told = self.identity, 0, None
            status = self.status  # another thread may add a moment, whose status must not overtake it
            events = self._events[sent : sent + MOMENTS_PER_WRITE]
            sent += len(events)
            if sent == len(self._events) and told != status:
                told = status
                events.append(
                    event("status", self.for_viewers(told) if masked else told, f"{identity}-{sent}")
                )
            yield b"".join(events)

    async def _look(self) -> object:
        return self.identity, len(self._events), self.status

    def _add(self, moment: Moment) -> None:
        self._events.append(event("moment", moment, f"{self.identity}-{len(self._events) + 1}"))
