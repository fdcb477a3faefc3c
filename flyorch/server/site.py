"""The recording and result pages as plain files: what the server would answer for one run, written out."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Self

from flyorch.errors import FlyorchError
from flyorch.server.guards import RESPONSE_HEADERS
from flyorch.server.result import RunResult
from flyorch.server.result_patches import rows_of
from flyorch.server.routing import Refusal, encode
from flyorch.server.run_feed import RunFeed
from flyorch.server.views import Address, LinesView, Moment, SiteView, View
from flyrig import ASSETS

BUILD = Path(__file__).parent / "static"
# A file host sends no policy of ours, and a page can state all of it but this.
POLICY = RESPONSE_HEADERS["content-security-policy"].replace("; frame-ancestors 'none'", "")
HEAD = f"""<html lang="en" data-exported>
  <head>
    <meta http-equiv="content-security-policy" content="{POLICY}" />"""


class ExportedFeed(RunFeed):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.moments: list[Moment] = []

    def _add(self, moment: Moment) -> None:
        self.moments.append(moment)

    async def read(self) -> Self:
        await self.refresh()
        if self.status.status == "damaged":
            raise FlyorchError(self.status.message)
        return self

    def answer(self, address: Address, masked: bool) -> bytes | View:
        """Return all that the server would send, a piece at a time, for an address under the run's own."""
        turn, _, part = address.rpartition("/")
        if address == "moments.json":
            return SiteView(moments=self.moments, status=self.for_viewers(self.status))
        if not address.startswith("turns/"):
            return self.file(address)
        if part == "agent":
            return LinesView(lines=self.lines(turn, masked)[0], complete=True)
        return b"".join(one.encode() for one in self.bins(turn, part)[0])

    def answers(self) -> Iterator[tuple[Address, bytes | View]]:
        """Yield all that the run has. The page shows a gap for what it lacks."""
        parts = (
            f"{turn}/{part}" for turn in self._narrator.turns for part in ("choice", "feedback", "agent")
        )
        for address in ("anatomy", "places", "names", *self._narrator.files, *parts):
            with suppress(Refusal):
                yield address, self.answer(address, masked=False)


def player_files(published: Path) -> Iterator[tuple[str, bytes]]:
    feed = asyncio.run(ExportedFeed(published).read())
    for name in ("index.html", "result.html"):
        page = (BUILD / name).read_text(encoding="utf-8")
        yield name, page.replace('<html lang="en">\n  <head>', HEAD).encode()
    for path in sorted([*BUILD.glob("[!.]*.*"), *ASSETS.glob("[!.]*.*")], key=lambda path: path.name):
        if path.suffix != ".html" and path.stem != "lab":
            yield f"static/{path.name}", path.read_bytes()
    yield "run/moments.json", encode(feed.answer("moments.json", masked=False))
    answers = chain(feed.answers(), _result_answers(feed))
    # Some hosts serve only files whose ending they know.
    yield from ((f"run/{address}.bin", encode(content)) for address, content in answers)


def _result_answers(feed: RunFeed) -> Iterator[tuple[Address, bytes | View]]:
    followed = RunResult(feed.path)
    for name, page in followed.pages().items():
        status = feed.for_viewers(page.status)
        yield f"results/{name}" if name else "result", page.model_copy(update={"status": status})
    for address, patch in followed.patches.offered.items():
        yield from ((address, patch), (f"{address}/rows", rows_of(patch)))
