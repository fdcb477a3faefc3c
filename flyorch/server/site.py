"""The recording and result pages as plain files: what the server would answer for one run, written out."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.server.guards import RESPONSE_HEADERS
from flyorch.server.result import RunResult
from flyorch.server.result_patches import rows_of
from flyorch.server.result_routes import work_of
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
            for piece in ("anatomy", "places", "names"):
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
    for name in ("index.html", "result.html"):
        page = (BUILD / name).read_text(encoding="utf-8")
        yield name, page.replace('<html lang="en">\n  <head>', HEAD).encode()
    for path in sorted([*BUILD.glob("[!.]*.*"), *ASSETS.glob("[!.]*.*")], key=lambda path: path.name):
        if path.suffix != ".html" and path.stem != "lab":
            yield f"static/{path.name}", path.read_bytes()
    yield "run/moments.json", encode(SiteView(moments=feed.moments, status=feed.for_viewers(feed.status)))
    answers = chain(feed.answers(), _result_answers(feed))
    # Some hosts serve only files whose ending they know.
    yield from ((f"run/{address}.bin", encode(content)) for address, content in answers)


def _result_answers(feed: RunFeed) -> Iterator[tuple[Address, bytes | View]]:
    followed = RunResult(feed.path)
    work = work_of(followed, "", None)
    names = [attempt.name for attempt in work.result.attempts] if work.result else []
    for name in (None, *names):
        work = work_of(followed, "", None, name)
        status = feed.for_viewers(work.status)
        result = work.result and work.result.model_copy(update={"status": status})
        yield (
            f"results/{name}" if name else "result",
            work.model_copy(update={"status": status, "result": result}),
        )
    for address, patch in followed.patches.offered.items():
        yield from ((address, patch), (f"{address}/rows", rows_of(patch)))
