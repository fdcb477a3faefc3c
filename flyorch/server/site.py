"""The recording page as plain files: what the server would answer for one run, written out."""

import asyncio
import gzip
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from flyorch.errors import FlyorchError
from flyorch.server.guards import RESPONSE_HEADERS
from flyorch.server.pages import static_files
from flyorch.server.refusal import Refusal
from flyorch.server.run_feed import RunFeed
from flyorch.server.views import Address, LinesView, Moment, SiteView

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

    def answers(self) -> Iterator[tuple[Address, bytes]]:
        """What the run lacks is left out, and the page shows the gap."""
        with suppress(Refusal):
            for piece in ("anatomy", "positions" if self.anatomy().has_positions else "schematic", "names"):
                yield piece, gzip.decompress(getattr(self.anatomy(), piece))
        for address in self._narrator.files:
            with suppress(Refusal):
                found = self.file(address)
                yield address, found if isinstance(found, bytes) else found.model_dump_json().encode()
        for turn in self._narrator.turns:
            for window in ("choice", "feedback"):
                with suppress(Refusal):
                    yield (
                        f"{turn}/{window}",
                        b"".join(spikes.encode() for spikes in self.bins(turn, window)[0]),
                    )
            with suppress(Refusal):
                lines = LinesView(lines=self.lines(turn, masked=False)[0], complete=True)
                yield f"{turn}/agent", lines.model_dump_json().encode()


def player_files(published: Path) -> Iterator[tuple[str, bytes]]:
    feed = ExportedFeed(published)
    asyncio.run(feed.refresh())
    if feed.status.status == "damaged":
        raise FlyorchError(feed.status.message)
    app = {name: path for name, path in static_files().items() if not name.startswith("lab.")}
    page = app.pop("index.html").read_text(encoding="utf-8")
    yield "index.html", page.replace('<html lang="en">\n  <head>', HEAD).encode()
    yield from ((f"static/{name}", app[name].read_bytes()) for name in sorted(app))
    status = feed.masked_status()
    yield "run/moments.json", SiteView(moments=feed.moments, status=status).model_dump_json().encode()
    # Some hosts serve only files whose ending they know.
    yield from ((f"run/{address}.bin", content) for address, content in feed.answers())
