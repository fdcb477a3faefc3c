"""A `.flyrec` archive: the published form of a run, in one zip file."""

import errno
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from flyorch.errors import FlyorchError
from flyorch.journal.directory import JOURNAL
from flyorch.journal.durable import draft_in, publish
from flyorch.journal.store import MANIFEST
from flyorch.process.scratch import Scratch
from flyorch.text import one_line

SUFFIX = ".flyrec"
MOST_BYTES = 500_000_000
MOST_FILES = 50_000
LIMITS = f"{MOST_BYTES // 1_000_000} MB and {MOST_FILES:,} files"
# Nothing else is unpacked, so no name can lead out of the folder.
MEMBER = re.compile(r"journal\.jsonl|flyrec\.json|(public|private|redacted)/([0-9a-f]{64}\.[a-z.]{1,30})?")
END_RECORD = b"PK\x05\x06"


class BadArchive(FlyorchError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{one_line(name)} {problem}. Ask for one that `flyorch pack` wrote.")


def pack(run: Path, output: Path, with_source: bool) -> None:
    """Write the archive. The same run always gives the same bytes."""
    from flyorch.evidence.publication import published_files  # opening an archive needs none of that

    with draft_in(output.parent) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            size = 0
            for number, (name, content) in enumerate(published_files(run, with_source), 1):
                size += len(content)
                if size > MOST_BYTES or number > MOST_FILES:
                    raise FlyorchError(f"The run is too big to publish: an archive holds up to {LIMITS}.")
                member = zipfile.ZipInfo(name)
                member.external_attr = (stat.S_IFREG | 0o644) << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        publish(draft, output, "archive")


def unpack(file: IO[bytes], name: str, folder: Path) -> None:
    """Check the whole archive, and only then write its files into the folder."""
    _check_outline(file, name)
    try:
        with zipfile.ZipFile(file) as archive:
            _check_members(archive.infolist(), name)
            archive.extractall(folder)  # it reads no more of a member than the size that was checked
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise BadArchive(name, f"is damaged ({one_line(str(error))})") from None
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        raise BadArchive(name, "is damaged (it points outside itself)") from None


class Unpacked(Scratch):
    def __init__(self, file: IO[bytes], title: str) -> None:
        super().__init__()
        self.title, self.folder = title, Path(self.name)
        try:
            unpack(file, title, self.folder)
        except BaseException:
            self.cleanup()
            raise


@contextmanager
def opened(path: Path) -> Iterator[Path]:
    """Yield a run's folder as it is, or unpack an archive into a temporary one."""
    if not path.is_file():
        yield path
        return
    with path.open("rb") as file, Unpacked(file, str(path)) as folder:
        try:
            yield Path(folder)
        except FlyorchError as error:
            error.args = (str(error).replace(folder, str(path)),)
            raise


def _check_outline(file: IO[bytes], name: str) -> None:
    """Go by the zip's last record, as listing millions of members would itself take long."""
    size = file.seek(0, 2)
    file.seek(max(0, size - 66_000))
    _, found, record = file.read().rpartition(END_RECORD)
    if not found or len(record) < 18:
        raise BadArchive(name, f"is not a {SUFFIX} archive, or is cut short")
    if size > MOST_BYTES or struct.unpack_from("<I", record, 8)[0] > MOST_FILES * 200:
        raise BadArchive(name, f"is past the limit of {LIMITS}")


def _check_members(members: list[zipfile.ZipInfo], name: str) -> None:
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
        raise BadArchive(name, f"is past the limit of {LIMITS}")
    names: set[str] = set()
    for member in members:
        shown = one_line(member.filename, 80)
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise BadArchive(name, f"holds a link or a special file, {shown}")
        if not MEMBER.fullmatch(member.filename) or member.filename in names:
            raise BadArchive(name, f"holds a path that does not belong in it, {shown}")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadArchive(name, f"uses an unknown compression for {shown}")
        names.add(member.filename)
    if missing := sorted({JOURNAL, MANIFEST} - names):
        raise BadArchive(name, f"has no {missing[0]}")
