"""The files beside a journal, each named by the SHA-256 of its bytes.

A private file starts with a line of random salt, so its name, which is public, cannot confirm a
guess at its content.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, BinaryIO, TypeVar

from pydantic import BaseModel, StringConstraints

from flyorch.errors import FlyorchError, NewerFormat
from flyorch.journal.chain import Frozen
from flyorch.journal.durable import SyncName, draft_in, make_folder, publish, sync_folder, write_durably

PUBLIC, PRIVATE, CHECKPOINTS = "public", "private", "checkpoints"
REDACTED, MANIFEST = "redacted", "flyrec.json"
ARCHIVE_FORMAT = 1
SALT_LINE_BYTES = 33

# The pattern also keeps a forged journal from naming a path outside its directory.
FILE_NAME = StringConstraints(pattern=r"^(public|private|checkpoints)/[0-9a-f]{64}\.[a-z.]+$")
FileName = Annotated[str, FILE_NAME]
Model = TypeVar("Model", bound=BaseModel)


class Manifest(Frozen):
    """This says what became of the files that a published run does not have as they were."""

    format: int = ARCHIVE_FORMAT
    journal_sha256: str
    withheld: list[FileName]
    redacted: dict[FileName, str]
    """This has the SHA-256 of each masked copy, which stands in `redacted/` and has no salt."""


class DamagedFile(FlyorchError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(
            f"{path} {problem}. Restore it from a backup, or start a new run with another --run-dir."
        )


class Store:
    """`kind` ends a file's name and says what it holds, such as `frame.png`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.pool: Path | None = None
        """Other runs' files are here, to be linked to instead of written again."""
        self.sync_name: SyncName = sync_folder
        """A writer may put this off, until just before the record that names the files."""

    def put_public(self, kind: str, content: bytes) -> str:
        return self._put_once(PUBLIC, kind, content, self.pool)

    def put_checkpoint(self, content: bytes) -> str:
        return self._put_once(CHECKPOINTS, "checkpoint", content)

    def put_last_checkpoint(self, memory: bytes) -> str:
        """Store a memory through the pool, as another run starts from it."""
        return self._put_once(CHECKPOINTS, "flymem", memory, self.pool)

    def put_private(self, kind: str, content: bytes | Iterable[bytes]) -> str:
        make_folder(self.root / PRIVATE, 0o700, self.sync_name)
        salt = secrets.token_hex(16).encode() + b"\n"
        salted, unsalted = hashlib.sha256(salt), hashlib.sha256()
        with draft_in(self.root / PRIVATE) as draft:
            draft.write(salt)
            for chunk in [content] if isinstance(content, bytes) else content:
                salted.update(chunk)
                unsalted.update(chunk)
                draft.write(chunk)
            shared = self.pool and self.pool / PRIVATE / f"{unsalted.hexdigest()}.{kind}"
            if shared and (name := self._link_private(shared, kind)):
                return name
            name = f"{PRIVATE}/{salted.hexdigest()}.{kind}"
            publish(draft, self.root / name, kind, self.sync_name)
        if shared:
            shared.parent.mkdir(0o700, exist_ok=True)
            _link(self.root / name, shared)
        return name

    def _link_private(self, shared: Path, kind: str) -> str | None:
        """A pooled file keeps its first salt, which no reader of a journal knows either."""
        if not shared.exists():
            return None
        with shared.open("rb") as file:
            name = f"{PRIVATE}/{hashlib.file_digest(file, 'sha256').hexdigest()}.{kind}"
        if not (_link(shared, self.root / name) or (self.root / name).exists()):
            return None
        self.sync_name(self.root / PRIVATE)
        return name

    def put_model(self, kind: str, model: BaseModel) -> str:
        return self.put_private(f"{kind}.json", model.model_dump_json().encode())

    @cached_property
    def manifest(self) -> Manifest | None:
        path = self.root / MANIFEST
        if not path.is_file():
            return None
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != ARCHIVE_FORMAT:
                raise NewerFormat("The archive", stored["format"], ARCHIVE_FORMAT)
            return Manifest.model_validate(stored)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise DamagedFile(path, "cannot be read") from None

    def is_withheld(self, name: str) -> bool:
        return self.manifest is not None and not name.startswith(PUBLIC) and name in self.manifest.withheld

    def is_redacted(self, name: str) -> bool:
        return self.manifest is not None and name.startswith(PRIVATE) and name in self.manifest.redacted

    def path_of(self, name: str) -> Path:
        return self.root / (redacted_name(name) if self.is_redacted(name) else name)

    def open(self, name: str) -> BinaryIO:
        """Check the file, and open it after any salt."""
        path, digest, salted = self.path_of(name), Path(name).name.partition(".")[0], name.startswith(PRIVATE)
        if self.manifest and self.is_redacted(name):
            digest, salted = self.manifest.redacted[name], False
        if not path.is_file():  # a stranger's run may hold a pipe, which would never end
            raise DamagedFile(path, "is missing")
        file = path.open("rb")
        if hashlib.file_digest(file, "sha256").hexdigest() != digest:
            file.close()
            raise DamagedFile(path, "does not match its hash")
        file.seek(SALT_LINE_BYTES if salted else 0)
        return file

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def read_model(self, name: str, model: type[Model]) -> Model:
        return model.model_validate_json(self.read(name))

    def _put_once(self, folder: str, kind: str, content: bytes, pool: Path | None = None) -> str:
        name = f"{folder}/{hashlib.sha256(content).hexdigest()}.{kind}"
        path = self.root / name
        make_folder(path.parent, sync_name=self.sync_name)
        if path.exists() or (pool and _link(pool / path.name, path)):
            self.sync_name(path.parent)
            return name
        write_durably(path, content, kind, self.sync_name)
        if pool:
            _link(path, pool / path.name)
        return name


def _link(existing: Path, new: Path) -> bool:
    try:
        new.hardlink_to(existing)
    except OSError:  # not there yet, or a file system without links
        return False
    return True


def redacted_name(name: str) -> str:
    return f"{REDACTED}/{Path(name).name}"
