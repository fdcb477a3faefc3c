"""The binary layouts: a container of a JSON header, aligned arrays and a SHA-256, and packed lists."""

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
LONGEST_NUMBER = 9  # bytes, which hold 63 bits


def intact(data: bytes) -> bool:
    return hashlib.sha256(memoryview(data)[:-DIGEST_BYTES]).digest() == data[-DIGEST_BYTES:]


def read_only(array: Any) -> Any:
    """Return a view like those of a loaded brain."""
    view = array.view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True)
class Container:
    magic: bytes
    version: int
    noun: str

    def pieces(self, fields: Mapping[str, Any], arrays: Arrays) -> Iterator[bytes | memoryview]:
        """Yield the bytes in order, without copying the arrays. The last piece is the digest of the rest."""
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
        """Return the length of the container that `data` begins with, by its still unchecked header."""
        _, arrays = self.view(data)
        start = PREFIX.size + int(PREFIX.unpack_from(data)[2])
        return start + sum(a.nbytes + -a.nbytes % ALIGNMENT for a in arrays.values()) + DIGEST_BYTES

    def view(self, data: bytes | mmap.mmap) -> tuple[dict[str, Any], Arrays]:
        """Return the header, and read-only views of the arrays. The caller has checked the digest."""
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
        return BrainError(f"The {self.noun} is damaged, or is another kind of file. Use an intact copy.")


def encode_ascending(values: NDArray[np.integer[Any]]) -> bytes:
    """Encode ascending whole numbers as the gaps between them, each an unsigned LEB128."""
    gaps = np.diff(values.astype(np.int64), prepend=0).astype(np.int64, copy=False)
    width = max(1, -(-int(gaps.max(initial=0)).bit_length() // 7))
    rest = gaps[:, None] >> (7 * np.arange(width))
    digits = (rest & 127 | (rest > 127) << 7).astype(np.uint8)
    return bytes(digits[(rest > 0) | (np.arange(width) == 0)])


def decode_ascending(data: bytes) -> NDArray[np.int64]:
    """Decode what `encode_ascending` wrote, or raise ValueError."""
    digits = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(digits < 128)
    lengths = np.diff(ends, prepend=-1)
    if lengths.sum() != len(digits) or lengths.max(initial=0) > LONGEST_NUMBER:
        raise ValueError("a number is cut off or too long")
    gaps = digits[ends].astype(np.int64)
    for back in range(1, lengths.max(initial=0)):
        longer = np.flatnonzero(lengths > back)
        gaps[longer] = gaps[longer] << 7 | digits[ends[longer] - back] & 127
    values = np.cumsum(gaps)
    if values.min(initial=0) < 0:
        raise ValueError("the numbers overflow")
    return values
