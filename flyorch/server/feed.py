"""One list of moments that any number of watchers read, each from a cursor of its own.

A watcher has no queue. One that stops reading holds only its place, so it costs nobody else anything.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

from flyneural import Bin
from flyorch.server.anatomy import AnatomyFiles
from flyorch.server.refusal import Refusal
from flyorch.server.views import Address, Line, Moment, StatusView, View

POLL_SECONDS = 0.02
WAKE_SECONDS = 0.5  # how soon a watcher notices that its client has gone
MOMENTS_PER_WRITE = 32


def missing(what: str) -> Refusal:
    return Refusal(404, f"This recording has no {what}.")


class Feed(ABC):
    def __init__(self) -> None:
        self.identity = ""
        """Changes when another run takes this one's place, which voids every cursor."""
        self.status = StatusView(status="absent")
        self.watchers = 0
        self._events: list[bytes] = []
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._poller: asyncio.Task[None] | None = None

    @abstractmethod
    async def _look(self) -> None:
        """Adds the moments that have happened since the last look, and sets the status."""

    @abstractmethod
    def anatomy(self) -> AnatomyFiles: ...

    @abstractmethod
    def file(self, address: Address) -> bytes | View: ...

    @abstractmethod
    def bins(self, turn: Address, window: str) -> tuple[list[Bin], bool]:
        """The window's bins so far, and whether they are all of them."""

    def lines(self, turn: Address, masked: bool) -> tuple[list[Line], bool]:
        raise missing("transcript")

    def masked_status(self) -> StatusView:
        return self.status

    def progress(self, turn: Address, part: str) -> object:
        """Something cheap that changes whenever `bins` or `lines` might."""
        return len(self._events), self.status

    def _restart(self, identity: str) -> None:
        self.identity, self._events = identity, []

    def _add(self, moment: Moment) -> None:
        cursor = f"{self.identity}-{len(self._events) + 1}"
        self._events.append(f"event: moment\nid: {cursor}\ndata: {moment.model_dump_json()}\n\n".encode())

    async def refresh(self) -> None:
        async with self._lock:
            before = self.identity, len(self._events), self.status
            await self._look()
        if before != (self.identity, len(self._events), self.status):
            self._changed.set()
            self._changed = asyncio.Event()

    async def _poll(self) -> None:
        while self.watchers:
            await self.refresh()
            await asyncio.sleep(POLL_SECONDS)

    async def watch(
        self, cursor: str, gone: Callable[[], Awaitable[bool]], masked: bool = True
    ) -> AsyncIterator[bytes]:
        """Server-sent events: each moment after `cursor`, and the status whenever there are no more."""
        identity, _, count = cursor.partition("-")
        sent = int(count) if count.isascii() and count.isdigit() and len(count) < 10 else 0
        told = None
        self.watchers += 1
        try:
            await self.refresh()
            if self._poller is None or self._poller.done():
                self._poller = asyncio.create_task(self._poll())
            while not await gone():
                async with self._lock:
                    if identity != self.identity or sent > len(self._events):
                        identity, sent, told = self.identity, 0, None
                    events = self._events[sent : sent + MOMENTS_PER_WRITE]
                    sent += len(events)
                    if sent == len(self._events) and told != self.status:
                        told = self.status
                        data = (self.masked_status() if masked else told).model_dump_json()
                        events.append(f"event: status\nid: {identity}-{sent}\ndata: {data}\n\n".encode())
                    changed = self._changed
                if events:
                    yield b"".join(events)
                else:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(WAKE_SECONDS):
                            await changed.wait()
        finally:
            self.watchers -= 1
