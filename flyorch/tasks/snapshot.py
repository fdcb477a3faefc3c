"""The project as it was when the run began, kept as a zip file. Every copy is made from it."""

import os
import stat
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Self

from flyorch.tasks.files import File, Kind, checked_path, folders_above, read_file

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
        self._members = {checked_path(member.filename): member for member in self._zip.infolist()}
        self.paths = self._members.keys()
        self.folders = {folder for path in self.paths for folder in folders_above(path)}

    @classmethod
    def of_files(cls, files: Iterable[tuple[str, File]]) -> Self:
        scratch = tempfile.TemporaryFile()  # noqa: SIM115 (`close` ends its life)
        with zipfile.ZipFile(scratch, "w") as archive:
            for path, file in files:
                member = zipfile.ZipInfo(path)
                member.external_attr = _MODES[file.kind] << 16
                archive.writestr(member, file.content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return cls(scratch)

    @classmethod
    def of_project(cls, root: Path, paths: Iterable[str]) -> Self:
        found = ((path, read_file(root / path)) for path in paths)
        return cls.of_files((path, _portable(root, path, file)) for path, file in found if file)

    def close(self) -> None:
        self._zip.close()
        self._file.close()

    def get(self, path: str) -> File | None:
        member = self._members.get(path)
        return File(self._zip.read(member), self.kind(path)) if member else None

    def kind(self, path: str) -> Kind:
        return _KINDS.get(self._members[path].external_attr >> 16, "file")

    def size(self, path: str) -> int:
        return self._members[path].file_size if path in self._members else 0

    def chunks(self) -> Iterator[bytes]:
        offset = 0
        while chunk := os.pread(self._file.fileno(), 1 << 20, offset):
            offset += len(chunk)
            yield chunk


def portable_target(root: Path, link: Path, target: str) -> str:
    """A target that means the same in a copy: relative inside the project, absolute outside it."""
    absolute = Path(os.path.normpath(link.parent / target))
    if not absolute.is_relative_to(root):
        return str(absolute)
    return os.path.relpath(absolute, link.parent)


def _portable(root: Path, path: str, file: File) -> File:
    if file.kind != "link":
        return file
    return File(os.fsencode(portable_target(root, root / path, os.fsdecode(file.content))), "link")
