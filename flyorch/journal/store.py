"""The files beside a journal, each named by the SHA-256 of its bytes.

A private file starts with a line of random salt, so its name, which is public, cannot confirm a
guess at its content.
"""

import hashlib
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, BinaryIO, TypeVar

from pydantic import BaseModel, StringConstraints

from flyorch.errors import FlyorchError
from flyorch.journal.durable import draft_in, make_folder, publish

PUBLIC, PRIVATE, CHECKPOINTS = "public", "private", "checkpoints"
SALT_LINE_BYTES = 33

# The pattern also keeps a forged journal from naming a path outside its directory.
FileName = Annotated[str, StringConstraints(pattern=r"^(public|private|checkpoints)/[0-9a-f]{64}\.[a-z.]+$")]
Model = TypeVar("Model", bound=BaseModel)


class DamagedFile(FlyorchError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(
            f"{path} {problem}. Restore it from a backup, or start a new run with another --run-dir."
        )


class Store:
    """`kind` ends a file's name and says what it holds, such as `frame.png`."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def put_public(self, kind: str, content: bytes) -> str:
        return self._put_once(PUBLIC, kind, content)

    def put_checkpoint(self, content: bytes) -> str:
        return self._put_once(CHECKPOINTS, "checkpoint", content)

    def put_private(self, kind: str, content: bytes | Iterable[bytes]) -> str:
        folder = self.root / PRIVATE
        make_folder(folder, mode=0o700)
        salt = secrets.token_hex(16).encode() + b"\n"
        digest = hashlib.sha256(salt)
        with draft_in(folder) as draft:
            draft.write(salt)
            for chunk in [content] if isinstance(content, bytes) else content:
                digest.update(chunk)
                draft.write(chunk)
            name = f"{PRIVATE}/{digest.hexdigest()}.{kind}"
            publish(draft, self.root / name, kind)
        return name

    def put_model(self, kind: str, model: BaseModel) -> str:
        return self.put_private(f"{kind}.json", model.model_dump_json().encode())

    def open(self, name: str) -> BinaryIO:
        """The checked file, positioned after any salt."""
        path = self.root / name
        try:
            file = path.open("rb")
        except FileNotFoundError:
            raise DamagedFile(path, "is missing") from None
        if hashlib.file_digest(file, "sha256").hexdigest() != path.name.partition(".")[0]:
            file.close()
            raise DamagedFile(path, "does not match its hash")
        file.seek(SALT_LINE_BYTES if name.startswith(PRIVATE) else 0)
        return file

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def read_model(self, name: str, model: type[Model]) -> Model:
        return model.model_validate_json(self.read(name))

    def _put_once(self, folder: str, kind: str, content: bytes) -> str:
        name = f"{folder}/{hashlib.sha256(content).hexdigest()}.{kind}"
        if not (self.root / name).exists():
            make_folder(self.root / folder)
            with draft_in(self.root / folder) as draft:
                draft.write(content)
                publish(draft, self.root / name, kind)
        return name
