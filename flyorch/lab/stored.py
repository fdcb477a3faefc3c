"""Hashing the lab's JSON, and reading a file that somebody hands in."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import Any

import rfc8785
from pydantic import BaseModel

from flyorch.errors import FlyorchError

MOST_BYTES = 50_000_000


class Corrupt(FlyorchError):
    """The file is of the right kind, but is not as the lab wrote it."""


def canonical_sha256(value: Any) -> str:
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return hashlib.sha256(rfc8785.dumps(plain)).hexdigest()


def text_sha256(content: bytes) -> str:
    """Hash text whatever its line ends and byte order mark, which mail, Git or an editor may change."""
    return hashlib.sha256(b"\n".join(content.removeprefix(b"\xef\xbb\xbf").splitlines())).hexdigest()


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a name given twice: the hash would cover the last value, and a reader might see the first."""
    if len(fields := dict(pairs)) < len(pairs):
        raise Corrupt("an object in it has the same name twice")
    return fields


def decode(content: bytes, name: str) -> Any:
    """Parse JSON in any of its encodings, since an editor may have saved the file again."""
    try:
        return json.loads(content, object_pairs_hook=_unique)
    except (ValueError, RecursionError):
        raise Corrupt(f"{name} is not whole JSON") from None


def unzipped(content: bytes, name: str) -> dict[str, bytes]:
    """Return the files by their bare names, since zipping a report again puts it in a folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [(PurePosixPath(member.filename).name, member) for member in archive.infolist()]
            if sum(member.file_size for _, member in members) > MOST_BYTES:
                raise FlyorchError(f"{name} holds over {MOST_BYTES:,} bytes, too many for a report.")
            return {bare: archive.read(member) for bare, member in members if not bare.startswith(".")}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Corrupt(f"{name} is not a whole zip file") from None
