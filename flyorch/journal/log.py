"""Opens, folds, appends to and repairs a chained log: a run's, a study's, the lab's or the workstation's.

The owner of a log gives it a `fold`, which is called once for each record and builds the owner's state.
"""

import fcntl
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar, cast

from pydantic import ValidationError

from flyorch.errors import FlyorchError, NewerFormat
from flyorch.journal.chain import (
    BODY_START,
    GENESIS,
    HASH_END,
    LINE_START,
    AnyRecord,
    DamagedJournal,
    ImpossibleRecord,
    LogFormat,
    Record,
    encode_line,
)
from flyorch.journal.durable import fault_point, sync_folder, sync_to_medium

LOCK_PATIENCE_SECONDS = 1.0  # a reader holds the lock for an instant, to see whether anyone writes

Appended = TypeVar("Appended", bound=Record)


class LogReader(Generic[AnyRecord]):
    """A reader follows a log, which need not exist yet, and never changes it."""

    def __init__(
        self,
        path: Path,
        form: LogFormat[AnyRecord],
        fold: Callable[[AnyRecord], None] = lambda record: None,
    ) -> None:
        self.path = path
        self.count, self.head, self.offset = 0, GENESIS, 0
        self.unfinished = b""
        """These bytes follow the last record: a write under way, or one that a crash or a full disk tore."""
        self._form, self._validate = form, form.records.validator.validate_json
        self._owner_fold = fold

    def read(self) -> Iterator[AnyRecord]:
        """Yield the records added since the last call. Each is folded before it is yielded."""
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

    def catch_up(self, most: int | None = None) -> None:
        for _ in islice(self.read(), most):
            pass

    def accept(self, line: bytes) -> AnyRecord:
        record = self._decode(line)
        self._fold(record)
        self._move_past(line)
        return record

    def _decode(self, line: bytes) -> AnyRecord:
        body = b"{" + line[BODY_START:].rstrip(b"\r\n")
        if line[:BODY_START] != b'%s%s",' % (LINE_START, hashlib.sha256(body).hexdigest().encode()):
            raise self._damaged("the record does not match its hash")
        try:
            record = self._parse(body)
        except ValidationError as error:
            problem = error.errors()[0]
            raise self._damaged(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise self._damaged(str(error)) from None
        if record.previous != self.head or record.seq != self.count:
            raise self._damaged("a record before this one is missing or moved")
        return record

    def _parse(self, body: bytes) -> AnyRecord:
        with suppress(ValidationError):
            record: AnyRecord = self._validate(body)
            if record.format == self._form.version:
                return record
        fields, version = json.loads(body), self._form.version
        if (found := fields.get("format", 1)) not in range(1, version + 1):
            raise NewerFormat(self.path, found, version)
        return self._form.records.validate_python(self._form.upgrade(fields) if found < version else fields)

    def _fold(self, record: AnyRecord) -> None:
        try:
            self._owner_fold(record)
        except ImpossibleRecord as error:
            raise self._damaged(str(error)) from None

    def _move_past(self, line: bytes) -> None:
        self.count += 1
        self.head = line[len(LINE_START) : HASH_END].decode()
        self.offset += len(line)

    def _damaged(self, problem: str) -> DamagedJournal:
        return DamagedJournal(self.path, self.count + 1, problem)


class LogWriter(LogReader[AnyRecord]):
    """A writer holds the log's lock. Opening folds what is there and changes nothing.

    An append that fails leaves the owner's state as it was, and the next one cuts off what it tore.

    An owner whose fold is its only check on a new record gives `forget`, which clears its state. A record
    is then folded before it is written, so one that the fold refuses never reaches the disk, and after a
    failed write the state is folded again from the start. Without it, a record is folded once it is on
    the disk, so other threads never see one that may yet fail.
    """

    def __init__(
        self,
        path: Path,
        form: LogFormat[AnyRecord],
        fold: Callable[[AnyRecord], None],
        forget: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(path, form, fold)
        self._forget = forget
        self._held: list[bytes] = []
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        try:
            self._wait_for_lock()
            sync_folder(path.parent)
            self.catch_up()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        os.close(self._descriptor)

    def append(self, record: Appended) -> Appended:
        """Return the record as every later reader will see it, once it is on the disk."""
        line, stored = self._next(record)
        if self._forget:
            self._fold(stored)
        lines = b"".join([*self._held, line])
        try:
            self._write_lines(lines, record.type)
        except BaseException:
            self._take_back(lines)
            raise
        self._held.clear()
        self._move_past(line)
        if not self._forget:
            self._owner_fold(stored)
        return cast(Appended, stored)

    def hold(self, record: Appended) -> Appended:
        """Fold the record now, and write it with the next append. Closing before that loses it."""
        assert self._forget, "a failed write must be able to unfold it"
        line, stored = self._next(record)
        self._fold(stored)
        self._held.append(line)
        self._move_past(line)
        return cast(Appended, stored)

    def repair(self) -> None:
        """Cut off a torn last line. Its append never returned, so nothing has acted on it."""
        if not self.unfinished:
            return
        fault_point("journal.cut.before")
        os.ftruncate(self._descriptor, self.offset)
        sync_to_medium(self._descriptor)
        self.unfinished = b""
        fault_point("journal.cut.after")

    def _next(self, record: Record) -> tuple[bytes, AnyRecord]:
        self.repair()
        if os.fstat(self._descriptor).st_size != self.offset - sum(map(len, self._held)):
            raise self._damaged("the file changed under its writer")
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        place = {"format": self._form.version, "seq": self.count, "previous": self.head, "time": now}
        line = encode_line(record.model_copy(update=place))
        return line, self._decode(line)

    def _wait_for_lock(self) -> None:
        give_up = time.monotonic() + LOCK_PATIENCE_SECONDS
        while not _lock(self._descriptor, fcntl.LOCK_EX):
            if time.monotonic() > give_up:
                raise FlyorchError(
                    f"Another flyorch is already writing to {self.path.parent}. "
                    "Wait for it to end, stop it, or use another directory."
                )
            time.sleep(0.02)

    def _write_lines(self, lines: bytes, kind: str) -> None:
        middle = len(lines) // 2
        for point, half in (("before", lines[:middle]), ("torn", lines[middle:])):
            fault_point(f"journal.{kind}.{point}")
            while half:
                half = half[os.write(self._descriptor, half) :]
        sync_to_medium(self._descriptor)
        fault_point(f"journal.{kind}.after")

    def _take_back(self, lines: bytes) -> None:
        """Even a whole line counts as torn if it was not synced, since its caller is told that it failed."""
        if self._forget:
            self._forget()
            count, self._held = self.count - len(self._held), []
            self.count, self.head, self.offset = 0, GENESIS, 0
            self.catch_up(most=count)
        self.unfinished = os.pread(self._descriptor, len(lines), self.offset)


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
