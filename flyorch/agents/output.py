"""Reads what an agent writes to a file, as it writes it, in bounded memory and without known secrets."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from flyorch.privacy.known_secrets import KnownSecrets

CHUNK_BYTES = 1 << 20
LONGEST_LINE_BYTES = 4 << 20


class Tail:
    """This ends lines at LF alone, since agents print U+2028 and U+0085 unescaped inside events."""

    def __init__(self, file: IO[bytes]) -> None:
        self._descriptor = file.fileno()
        self._pending = bytearray()
        self._too_long = False
        self.offset = 0
        self.skipped_lines = 0

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def read(self) -> list[bytes]:
        """Return the lines that end in the next chunk."""
        chunk = os.pread(self._descriptor, CHUNK_BYTES, self.offset)
        self.offset += len(chunk)
        first, *others = chunk.split(b"\n")
        self._gather(first)
        if not others:
            return []
        lines = [self.end_line(), *others[:-1]]
        self._gather(others[-1])
        return lines

    def end_line(self) -> bytes:
        line, self._pending = self._pending, bytearray()
        self.skipped_lines += self._too_long
        self._too_long = False
        return bytes(line)

    def _gather(self, piece: bytes) -> None:
        if self._too_long or len(self._pending) + len(piece) > LONGEST_LINE_BYTES:
            self._pending, self._too_long = bytearray(), True
        else:
            self._pending += piece


def json_objects(lines: Iterable[str]) -> Iterator[object]:
    """Yield the JSON objects among the lines, and pass over the rest."""
    for line in lines:
        if line.lstrip().startswith("{"):
            with suppress(ValueError, RecursionError):
                yield json.loads(line)


def struck_chunks(file: IO[bytes], secrets: KnownSecrets, most_bytes: float) -> Iterator[bytes]:
    """Yield the start of a file without the secrets, wherever the chunks happen to divide them."""
    offset, held = 0, b""
    while chunk := os.pread(file.fileno(), int(min(CHUNK_BYTES, most_bytes - offset)), offset):
        offset += len(chunk)
        content = secrets.strike(held + chunk)
        cut = max(0, len(content) - secrets.longest)
        held = content[cut:]
        yield content[:cut]
    yield held
