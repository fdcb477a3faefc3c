"""The recording page as plain files: what the server would answer for one run, written out."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.server.guards import RESPONSE_HEADERS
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

    def answers(self) -> Iterator[tuple[Address, bytes | View]]:
        """Yield all that the run has. The page shows a gap for what it lacks."""
        with suppress(Refusal):
            places = "positions" if self.anatomy().cells.placed.any() else "schematic"
            for piece in ("anatomy", places, "names"):
                yield piece, self.file(piece)
        for address in self._narrator.files:
            with suppress(Refusal):
                yield address, self.file(address)
        for turn in self._narrator.turns:
            for window in ("choice", "feedback"):
                with suppress(Refusal):
                    yield f"{turn}/{window}", b"".join(one.encode() for one in self.bins(turn, window)[0])
            with suppress(Refusal):
                yield f"{turn}/agent", LinesView(lines=self.lines(turn, masked=False)[0], complete=True)


def player_files(published: Path) -> Iterator[tuple[str, bytes]]:
    feed = ExportedFeed(published)
    asyncio.run(feed.refresh())
    if feed.status.status == "damaged":
        raise FlyorchError(feed.status.message)
    page = (BUILD / "index.html").read_text(encoding="utf-8")
    yield "index.html", page.replace('<html lang="en">\n  <head>', HEAD).encode()
    for path in sorted([*BUILD.glob("[!.]*.*"), *ASSETS.glob("[!.]*.*")], key=lambda path: path.name):
        if path.stem not in ("index", "lab"):
            yield f"static/{path.name}", path.read_bytes()
    yield "run/moments.json", encode(SiteView(moments=feed.moments, status=feed.for_viewers(feed.status)))
    # Some hosts serve only files whose ending they know.
    yield from ((f"run/{address}.bin", encode(content)) for address, content in feed.answers())
