"""The project as it was when the run began, kept as a zip file. Every copy is made from it.

A file can be as big as the limit on the whole, so everything but `get` streams.
"""

import hashlib
import io
import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Container, Iterable, Iterator, KeysView
from pathlib import Path
from typing import IO, Self

from flyorch.tasks.files import (
    Changes,
    File,
    Kind,
    checked_path,
    create_file,
    folders_above,
    kind_at,
    read_file,
)

CHUNK_BYTES = 1 << 20
MOST_TEXT_BYTES = 2_000_000
HISTORY = ".git/flyorch.json"
"""This member says where the project's repository stood. No file of a project can have its name."""
_MODES: dict[Kind, int] = {
    "file": stat.S_IFREG | 0o644,
    "executable": stat.S_IFREG | 0o755,
    "link": stat.S_IFLNK | 0o777,
}
_KINDS = {mode: kind for kind, mode in _MODES.items()}


class Snapshot:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._zip = zipfile.ZipFile(file)
        members = (member for member in self._zip.infolist() if member.filename != HISTORY)
        self._members = {checked_path(member.filename): member for member in members}
        self.paths: KeysView[str] = self._members.keys()
        self.folders = {folder for path in self.paths for folder in folders_above(path)}

    @classmethod
    def of_files(cls, files: Iterable[tuple[str, File]]) -> Self:
        return cls._of((path, file.kind, io.BytesIO(file.content)) for path, file in files)

    @classmethod
    def of_project(cls, root: Path, paths: Iterable[str], history: bytes = b"") -> Self:
        kinds = ((path, kind_at(root / path)) for path in paths)
        return cls._of(((path, kind, _open(root, root / path)) for path, kind in kinds if kind), history)

    @classmethod
    def _of(cls, files: Iterable[tuple[str, Kind, IO[bytes]]], history: bytes = b"") -> Self:
        scratch = tempfile.TemporaryFile()  # noqa: SIM115 (`close` ends its life)
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path, kind, source in files:
                # Opened by name, a member gets the archive's compression and a fixed date.
                with source, archive.open(path, "w") as member:
                    shutil.copyfileobj(source, member, CHUNK_BYTES)
                archive.getinfo(path).external_attr = _MODES[kind] << 16  # modes are written last
            if history:
                archive.writestr(zipfile.ZipInfo(HISTORY), history, zipfile.ZIP_DEFLATED)
        return cls(scratch)

    def close(self) -> None:
        self._zip.close()
        self._file.close()

    @property
    def history(self) -> bytes:
        return self._zip.read(HISTORY) if HISTORY in self._zip.NameToInfo else b""

    def digest(self, without: Container[str]) -> str:
        """Return a hash that changes with any other file's name, kind or checksum."""
        members = ((path, member) for path, member in self._members.items() if path not in without)
        rows = [(path, m.external_attr, m.file_size, m.CRC) for path, m in members]
        return hashlib.sha256(ascii(rows).encode()).hexdigest()

    def get(self, path: str) -> File | None:
        member = self._members.get(path)
        return File(self._zip.read(member), self.kind(path)) if member else None

    def text(self, path: str) -> str:
        """Return a file's text, or nothing if it is absent or too big to be source."""
        file = self.get(path) if self.size(path) <= MOST_TEXT_BYTES else None
        return as_text(file)

    def kind(self, path: str) -> Kind:
        return _KINDS.get(self._members[path].external_attr >> 16, "file")

    def size(self, path: str) -> int:
        return self._members[path].file_size if path in self._members else 0

    def extract(self, path: str, place: str) -> None:
        """Write out a file, and fail if anything is there, a link included."""
        member, kind = self._members[path], self.kind(path)
        if kind == "link":
            create_file(Path(place), File(self._zip.read(member), kind))
            return
        with self._zip.open(member) as stored, open(place, "xb") as created:  # noqa: PTH123 (Path is slow)
            shutil.copyfileobj(stored, created, CHUNK_BYTES)
            os.fchmod(created.fileno(), stat.S_IMODE(_MODES[kind]))

    def matches(self, path: str, place: Path) -> bool:
        """Whether what is at `place` is the file as it was."""
        if (kind := kind_at(place)) != (self.kind(path) if path in self.paths else None):
            return False
        if kind in (None, "link"):
            return read_file(place) == self.get(path)
        with self._zip.open(path) as stored, place.open("rb") as found:
            while chunk := stored.read(CHUNK_BYTES):
                if found.read(len(chunk)) != chunk:
                    return False
            return not found.read(1)

    def chunks(self) -> Iterator[bytes]:
        offset = 0
        while chunk := os.pread(self._file.fileno(), CHUNK_BYTES, offset):
            offset += len(chunk)
            yield chunk


class Overlaid(Snapshot):
    """This reads as a snapshot with changes on top. No copy is made from it."""

    def __init__(self, below: Snapshot, changes: Changes) -> None:
        self._below, self._changes = below, changes
        self.paths = dict.fromkeys(
            path for path in (*below.paths, *changes) if changes.get(path, True)
        ).keys()
        self.folders = below.folders | {folder for path in changes for folder in folders_above(path)}

    def get(self, path: str) -> File | None:
        return self._changes[path] if path in self._changes else self._below.get(path)

    def size(self, path: str) -> int:
        return len(file.content) if (file := self._changes.get(path)) else self._below.size(path)


def as_text(file: File | None) -> str:
    """Return a file's text for looking at, never for writing back, as it loses its line ends and BOM."""
    return tidy_text(file.content.decode(errors="replace")) if file else ""


def tidy_text(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def portable_target(root: Path, link: Path, target: str) -> str:
    """Return a target that means the same in a copy: relative inside the project, absolute outside it."""
    absolute = Path(os.path.normpath(link.parent / target))
    if not absolute.is_relative_to(root):
        return str(absolute)
    return os.path.relpath(absolute, link.parent)


def _open(root: Path, place: Path) -> IO[bytes]:
    if place.is_symlink():
        return io.BytesIO(os.fsencode(portable_target(root, place, os.readlink(place))))  # noqa: PTH115
    return place.open("rb")
