"""Follows a growing file of JSON lines in bounded memory."""

import json
import os
from collections.abc import Iterator
from typing import IO

CHUNK_BYTES = 1 << 20
LONGEST_LINE_BYTES = 4 << 20
KEY_MASK = b"[key withheld]"
SHORTEST_KEY = 8  # anything shorter is a placeholder, and masking it would garble ordinary words


class Tail:
    """Lines end at LF alone: both CLIs print U+2028 and U+0085 unescaped inside events."""

    def __init__(self, file: IO[bytes], secret: str | None) -> None:
        self._descriptor = file.fileno()
        self._secret = secret
        self._pending = bytearray()
        self._too_long = False
        self.offset = 0
        self.skipped_lines = 0

    @property
    def size(self) -> int:
        return os.fstat(self._descriptor).st_size

    def read(self) -> Iterator[object]:
        """The values in the next chunk. Prose and blank lines stay in the raw output only."""
        chunk = os.pread(self._descriptor, CHUNK_BYTES, self.offset)
        self.offset += len(chunk)
        *ended, rest = chunk.split(b"\n")
        for piece in ended:
            self._gather(piece)
            yield from self.end_line()
        self._gather(rest)

    def end_line(self) -> Iterator[object]:
        line, self._pending = self._pending, bytearray()
        self.skipped_lines += self._too_long
        self._too_long = False
        if line.lstrip().startswith(b"{"):
            try:
                value = json.loads(mask(bytes(line), self._secret).decode(errors="replace"))
            except (ValueError, RecursionError):
                return
            yield value

    def _gather(self, piece: bytes) -> None:
        if self._too_long or len(self._pending) + len(piece) > LONGEST_LINE_BYTES:
            self._pending, self._too_long = bytearray(), True
        else:
            self._pending += piece


def mask(content: bytes, secret: str | None) -> bytes:
    return content.replace(secret.encode(), KEY_MASK) if secret and len(secret) >= SHORTEST_KEY else content


def masked_chunks(file: IO[bytes], secret: str | None, most_bytes: float) -> Iterator[bytes]:
    """The start of a file without the key, wherever the chunks happen to divide it."""
    overlap = len(secret.encode()) if secret else 0
    offset, held = 0, b""
    while chunk := os.pread(file.fileno(), int(min(CHUNK_BYTES, most_bytes - offset)), offset):
        offset += len(chunk)
        content = mask(held + chunk, secret)
        cut = max(0, len(content) - overlap)
        held = content[cut:]
        yield content[:cut]
    yield held
