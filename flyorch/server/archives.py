"""The archives that a server has opened: those it was pointed at, and those dropped on its page."""

import hashlib
import tempfile
import zipfile
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from flyorch.evidence.archive import BadArchive, Unpacked
from flyorch.journal.chain import HASH_END
from flyorch.journal.directory import JOURNAL, journal_in
from flyorch.server.routing import reply
from flyorch.server.views import Listing
from flyorch.text import one_line

MOST_OPEN = 8
DROPPED_PREFIX = "~dropped-"


def identity_of(path: Path) -> str:
    """Return what tells a run, its copies and its archives from any other, or nothing if it has not begun."""
    start = b""
    with suppress(OSError, KeyError, RuntimeError, zipfile.BadZipFile, zlib.error), ExitStack() as stack:
        if path.is_file():
            start = stack.enter_context(stack.enter_context(zipfile.ZipFile(path)).open(JOURNAL)).read(
                HASH_END
            )
        elif (journal := journal_in(path)).is_file():
            start = stack.enter_context(journal.open("rb")).read(HASH_END)
    return hashlib.sha256(start).hexdigest()[:12] if len(start) == HASH_END else ""


class Archives:
    def __init__(self) -> None:
        self.dropped: dict[str, Unpacked] = {}
        self._files: dict[tuple[Path, int], Unpacked] = {}
        self._bad: dict[tuple[Path, int], BadArchive] = {}
        """These are remembered because a page keeps asking, in case the file is still being copied."""

    def close(self) -> None:
        _keep_newest(self.dropped, 0)
        _keep_newest(self._files, 0)

    def folder_of(self, path: Path) -> Path:
        """Return the folder that holds an archive's run. A run directory is its own."""
        if not path.is_file():
            return path
        key = (path, path.stat().st_mtime_ns)
        if key in self._bad:
            raise self._bad[key].with_traceback(None)
        if key not in self._files:
            try:
                with path.open("rb") as file:
                    self._files[key] = Unpacked(file, path.name)
            except BadArchive as error:
                self._bad[key] = error
                raise
            _keep_newest(self._files, MOST_OPEN)
        return self._files[key].folder

    async def drop(self, request: Request) -> Response:
        """Open the request's body. Its name comes from its content, so a link never opens another archive."""
        title, digest = one_line(request.query_params.get("name", ""), 80) or "The file", hashlib.sha256()
        with tempfile.TemporaryFile() as file:
            async for chunk in request.stream():
                file.write(chunk)
                digest.update(chunk)
            name = DROPPED_PREFIX + digest.hexdigest()[:16]
            archive = self.dropped.pop(name, None)
            archive = self.dropped[name] = archive or await run_in_threadpool(Unpacked, file, title)
        archive.title = title
        _keep_newest(self.dropped, MOST_OPEN)
        return reply(Listing(name=name, title=title))


def _keep_newest(opened: dict[Any, Unpacked], count: int) -> None:
    while len(opened) > count:
        opened.pop(next(iter(opened))).cleanup()
