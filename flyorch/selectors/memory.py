"""A learner's memory as a file, which a later run can start from."""

import base64
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from flyorch.errors import FlyorchError, NewerFormat
from flyorch.selectors.selector import Selector

FORMAT = 1
SUFFIX = ".flymem"
MOST_BYTES = 100_000_000


@dataclass(frozen=True)
class Memory:
    selector: str
    brain_sha256: str | None
    checkpoint: bytes
    """The checkpoint is taken between attempts, so it holds nothing but what was learned."""

    @property
    def sha256(self) -> str:
        """Hash the checkpoint itself, as compressed bytes vary by machine."""
        return hashlib.sha256(self.checkpoint).hexdigest()

    def encode(self) -> bytes:
        fields = {
            "flyorch_memory": FORMAT,
            "selector": self.selector,
            "brain_sha256": self.brain_sha256,
            "checkpoint": base64.b64encode(zlib.compress(self.checkpoint, 1)).decode(),
        }
        return json.dumps(fields, indent=1).encode() + b"\n"


def memory_of(selector: Selector, name: str, brain_sha256: str | None) -> Memory:
    selector.begin_attempt(0)
    return Memory(name, brain_sha256, selector.save())


def decode_memory(content: bytes, place: object) -> Memory:
    try:
        fields = json.loads(content)
        if fields["flyorch_memory"] != FORMAT:
            raise NewerFormat(place, fields["flyorch_memory"], FORMAT)
        unpacker = zlib.decompressobj()
        checkpoint = unpacker.decompress(base64.b64decode(fields["checkpoint"]), MOST_BYTES)
        selector, brain = fields["selector"], fields["brain_sha256"]
        if unpacker.eof and isinstance(selector, str) and isinstance(brain, str | None):
            return Memory(selector, brain, checkpoint)
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error):
        pass
    raise FlyorchError(f"{place} is damaged or is no memory. Give a file that `flyorch memory` wrote.")


def read_memory(path: Path) -> Memory:
    if not path.is_file():
        raise FlyorchError(f"There is no file {path}. Give --memory a file that `flyorch memory` wrote.")
    if path.stat().st_size > MOST_BYTES:
        raise FlyorchError(
            f"{path} is over {MOST_BYTES // 1_000_000} MB, too big for a memory. Check --memory."
        )
    return decode_memory(path.read_bytes(), path)
