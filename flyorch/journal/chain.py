"""An append-only file of typed records, each holding the hash of the one before.

A line is the record's canonical JSON (RFC 8785) with `"hash"` put in front. The hash covers the
rest of the line, so a reader checks it without encoding anything again.
"""

import fcntl
import hashlib
import json
import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, TypeVar

import rfc8785
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from flyorch.errors import FlyorchError, NewerFormat
from flyorch.journal.durable import sync_folder, sync_to_medium
from flyorch.journal.faults import fault_point

FORMAT = 1
GENESIS = "0" * 64
LINE_START = b'{"hash":"'
HASH_END = len(LINE_START) + 64
BODY_START = HASH_END + len('",')
LOCK_PATIENCE_SECONDS = 1.0  # a reader holds the lock for an instant, to see whether anyone writes


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Record(Frozen):
    """The writer fills in everything but `type`."""

    type: str
    format: int = FORMAT
    seq: int = 0
    time: str = ""
    previous: str = ""


AnyRecord = TypeVar("AnyRecord", bound=Record)
Stamped = TypeVar("Stamped", bound=Record)


class DamagedJournal(FlyorchError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(
            f"{path}, line {line}: {problem}. Nothing was changed. "
            "Restore the journal from a backup, or start again in another directory."
        )


class ChainReader(Generic[AnyRecord]):
    """Reads a journal, and on each later call what has been appended since."""

    def __init__(self, path: Path, records: TypeAdapter[AnyRecord]) -> None:
        self.path = path
        self.count = 0
        self.head = GENESIS
        self.offset = 0
        self.unfinished = b""
        """What follows the last whole line: a write under way, or one that a crash tore."""
        self._validate = records.validator.validate_json

    def read(self) -> Iterator[AnyRecord]:
        try:
            file = self.path.open("rb")
        except FileNotFoundError:
            return
        with file:
            file.seek(self.offset)
            self.unfinished = b""
            for line in file:
                if not line.endswith(b"\n"):
                    self.unfinished = line
                    return
                yield self.accept(line)

    def accept(self, line: bytes) -> AnyRecord:
        body = b"{" + line[BODY_START:].rstrip(b"\r\n")
        digest = hashlib.sha256(body).hexdigest()
        if line[:BODY_START] != b'{"hash":"%s",' % digest.encode():
            raise DamagedJournal(self.path, self.count + 1, "the record does not match its hash")
        try:
            record: AnyRecord = self._validate(body)
        except ValidationError as error:
            self._refuse_other_format(body)
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"]))
            raise DamagedJournal(self.path, self.count + 1, f"{place}: {problem['msg']}") from None
        if record.format != FORMAT:
            self._refuse_other_format(body)
        if record.previous != self.head or record.seq != self.count:
            raise DamagedJournal(self.path, self.count + 1, "a record before this one is missing or moved")
        self.count, self.head, self.offset = self.count + 1, digest, self.offset + len(line)
        return record

    def _refuse_other_format(self, body: bytes) -> None:
        try:
            found = json.loads(body).get("format", FORMAT)
        except ValueError:
            return
        if found != FORMAT:
            raise NewerFormat(self.path, found, FORMAT)


class ChainWriter(Generic[AnyRecord]):
    """The only writer of a journal. Read `reader` to its end, and `repair`, before appending."""

    def __init__(self, path: Path, records: TypeAdapter[AnyRecord]) -> None:
        self.reader = ChainReader(path, records)
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        give_up = time.monotonic() + LOCK_PATIENCE_SECONDS
        while not _lock(self._descriptor, fcntl.LOCK_EX):
            if time.monotonic() > give_up:
                self.close()
                raise FlyorchError(
                    f"Another flyorch is already writing to {path.parent}. "
                    "Wait for it to end, stop it, or use another directory."
                )
            time.sleep(0.02)
        sync_folder(path.parent)

    def close(self) -> None:
        os.close(self._descriptor)

    def repair(self) -> None:
        """Cuts off a torn last line. Its append never returned, so nothing has acted on it."""
        fault_point("journal.cut.before")
        os.ftruncate(self._descriptor, self.reader.offset)
        sync_to_medium(self._descriptor)
        self.reader.unfinished = b""
        fault_point("journal.cut.after")

    def stamp(self, record: Stamped) -> Stamped:
        """The record with its place in the chain and the time, ready to be the next `append`."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        return record.model_copy(update={"seq": self.reader.count, "previous": self.reader.head, "time": now})

    def append(self, record: AnyRecord) -> AnyRecord:
        """Returns the record as every later reader will see it, once it is on the disk."""
        if os.fstat(self._descriptor).st_size != self.reader.offset:
            raise DamagedJournal(self.reader.path, self.reader.count + 1, "the file changed under its writer")
        line = encode_line(record if record.previous == self.reader.head else self.stamp(record))
        middle = len(line) // 2
        fault_point(f"journal.{record.type}.before")
        self._write(line[:middle])
        fault_point(f"journal.{record.type}.torn")
        self._write(line[middle:])
        sync_to_medium(self._descriptor)
        fault_point(f"journal.{record.type}.after")
        return self.reader.accept(line)

    def _write(self, content: bytes) -> None:
        while content:
            content = content[os.write(self._descriptor, content) :]


def encode_line(record: Record) -> bytes:
    body = rfc8785.dumps(record.model_dump(mode="json"))
    return b'%s%s",%s\n' % (LINE_START, hashlib.sha256(body).hexdigest().encode(), body[1:])


def has_writer(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return not _lock(file.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
