"""The lines of a chained log: typed records, each holding the hash of the one before.

A line is the record's canonical JSON (RFC 8785) with `"hash"` put in front. The hash covers the
rest of the line, so a reader checks it without encoding anything again.
"""

import hashlib
from pathlib import Path

import rfc8785
from pydantic import BaseModel, ConfigDict

from flyorch.errors import FlyorchError

FORMAT = 1
GENESIS = "0" * 64
LINE_START = b'{"hash":"'
HASH_END = len(LINE_START) + 64
BODY_START = HASH_END + len('",')


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Record(Frozen):
    """The writer fills in everything but `type`."""

    type: str
    format: int = FORMAT
    seq: int = 0
    time: str = ""
    previous: str = ""


class ImpossibleRecord(ValueError):
    """A fold raises it, and changes nothing, for a record that cannot follow those before."""


class DamagedJournal(FlyorchError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(
            f"{path}, line {line}: {problem}. Nothing was changed. "
            "Restore the journal from a backup, or start again in another directory."
        )


def encode_line(record: Record) -> bytes:
    body = rfc8785.dumps(record.model_dump(mode="json"))
    return b'%s%s",%s\n' % (LINE_START, hashlib.sha256(body).hexdigest().encode(), body[1:])
