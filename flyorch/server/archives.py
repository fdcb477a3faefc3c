"""The archives that a server has opened: those it was pointed at, and those dropped on its page."""

import atexit
import hashlib
import itertools
import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import IO

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from flyorch.evidence.archive import BadArchive, unpack
from flyorch.server.guards import ARCHIVE_PATH
from flyorch.server.refusal import reply
from flyorch.server.views import Listing
from flyorch.text import one_line

MOST_OPEN = 8
DROPPED_PREFIX = "~dropped-"


class Archives:
    """Each is unpacked into a temporary folder, which goes when the server does."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._files: dict[tuple[Path, int], Path] = {}
        self._bad: dict[tuple[Path, int], BadArchive] = {}
        """A page keeps asking, in case the file is still being copied."""
        self.dropped: dict[str, tuple[str, Path]] = {}
        """The title and folder of each, by its name in the catalog."""

    @cached_property
    def _scratch(self) -> str:
        folder = tempfile.mkdtemp(prefix="flyorch-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return folder

    def close(self) -> None:
        """For a process that ends without running its exit handlers."""
        shutil.rmtree(self._scratch, ignore_errors=True)

    def folder_of(self, path: Path) -> Path:
        """A run directory is its own."""
        if not path.is_file():
            return path
        key = (path, path.stat().st_mtime_ns)
        if key in self._bad:
            raise self._bad[key].with_traceback(None)
        if key not in self._files:
            try:
                with path.open("rb") as file:
                    self._files[key] = self._unpack(file, path.name)
            except BadArchive as error:
                self._bad[key] = error
                raise
            while len(self._files) > MOST_OPEN:
                shutil.rmtree(self._files.pop(next(iter(self._files))))
        return self._files[key]

    def drop(self, file: IO[bytes], title: str) -> str:
        """Its name comes from its content, so a link to it can never open another archive."""
        digest = hashlib.sha256()
        file.seek(0)
        while piece := file.read(1 << 20):
            digest.update(piece)
        name = DROPPED_PREFIX + digest.hexdigest()[:16]
        folder = self.dropped.pop(name)[1] if name in self.dropped else self._unpack(file, title)
        self.dropped[name] = (title, folder)
        while len(self.dropped) > MOST_OPEN:
            shutil.rmtree(self.dropped.pop(next(iter(self.dropped)))[1])
        return name

    def _unpack(self, file: IO[bytes], title: str) -> Path:
        folder = Path(self._scratch, str(next(self._numbers)))
        try:
            unpack(file, title, folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return folder


def archive_routes(archives: Archives) -> list[Route]:
    async def drop(request: Request) -> Response:
        title = one_line(request.query_params.get("name", ""), 80) or "The file"
        with tempfile.TemporaryFile() as file:
            async for chunk in request.stream():
                file.write(chunk)
            name = await run_in_threadpool(archives.drop, file, title)
        return reply(Listing(name=name, title=title))

    return [Route(ARCHIVE_PATH, drop, methods=["POST"])]
