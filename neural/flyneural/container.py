"""The layout that brains, anatomies and checkpoints share: a JSON header, aligned arrays and a SHA-256."""

import hashlib
import json
import math
import mmap
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flyneural.errors import BrainError

Arrays = Mapping[str, NDArray[Any]]
PREFIX = struct.Struct("<8sII")  # magic, version, length of the header
ALIGNMENT = 64
DIGEST_BYTES = 32


def intact(data: bytes) -> bool:
    return hashlib.sha256(memoryview(data)[:-DIGEST_BYTES]).digest() == data[-DIGEST_BYTES:]


@dataclass(frozen=True)
class Container:
    magic: bytes
    version: int
    noun: str

    def pieces(self, fields: Mapping[str, Any], arrays: Arrays) -> Iterator[bytes | memoryview]:
        """The bytes in order, without copying the arrays. The last piece is the digest of the others."""
        table, offset = {}, 0
        body: list[bytes | memoryview] = []
        for name, array in sorted(arrays.items()):
            table[name] = {"type": array.dtype.name, "shape": array.shape, "offset": offset}
            padding = bytes(-array.nbytes % ALIGNMENT)
            body += [np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, padding]
            offset += array.nbytes + len(padding)
        header = json.dumps({**fields, "arrays": table}, sort_keys=True, separators=(",", ":")).encode()
        header += b" " * (-(PREFIX.size + len(header)) % ALIGNMENT)
        digest = hashlib.sha256()
        for piece in (PREFIX.pack(self.magic, self.version, len(header)), header, *body):
            digest.update(piece)
            yield piece
        yield digest.digest()

    def pack(self, fields: Mapping[str, Any], arrays: Arrays) -> bytes:
        return b"".join(self.pieces(fields, arrays))

    def unpack(self, data: bytes) -> tuple[dict[str, Any], Arrays]:
        if not intact(data):
            raise self.damaged()
        return self.view(data)

    def length(self, data: mmap.mmap) -> int:
        """Of the container that `data` begins with, going by its header, which is not yet checked."""
        _, arrays = self.view(data)
        start = PREFIX.size + int(PREFIX.unpack_from(data)[2])
        return start + sum(a.nbytes + -a.nbytes % ALIGNMENT for a in arrays.values()) + DIGEST_BYTES

    def view(self, data: bytes | mmap.mmap) -> tuple[dict[str, Any], Arrays]:
        """The header, and read-only views of the arrays. The caller has checked the digest."""
        try:
            magic, version, length = PREFIX.unpack_from(data)
            if magic != self.magic:
                raise self.damaged()
            if version != self.version:
                raise BrainError(
                    f"This {self.noun} has format version {version}, and this flyorch reads version "
                    f"{self.version}. Upgrade flyorch."
                )
            start = PREFIX.size + length
            fields = json.loads(data[PREFIX.size : start])
            return fields, {
                name: np.frombuffer(
                    data, entry["type"], math.prod(entry["shape"]), start + entry["offset"]
                ).reshape(entry["shape"])
                for name, entry in fields.pop("arrays").items()
            }
        except (struct.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise self.damaged() from error

    def damaged(self) -> BrainError:
        return BrainError(f"The {self.noun} is damaged or is no {self.noun}. Use an intact copy.")
