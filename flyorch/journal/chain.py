"""The lines of a chained log: typed records, each holding the hash of the one before.

A line is the record's canonical JSON (RFC 8785) with `"hash"` put in front. The hash covers the
rest of the line, so a reader checks it without encoding anything again.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import rfc8785
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from flyorch.errors import FlyorchError, InvalidSetting

GENESIS = "0" * 64
LINE_START = b'{"hash":"'
HASH_END = len(LINE_START) + 64
BODY_START = HASH_END + len('",')


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


Model = TypeVar("Model", bound=Frozen)


def build_validators(model: type[Frozen] = Frozen) -> None:
    """Do now what each model puts off until its first use, as threads must not do that at once."""
    for kind in model.__subclasses__():
        kind.model_rebuild()
        build_validators(kind)


def checked(model: type[Model], values: Mapping[str, object]) -> Model:
    """Validate what a user gave, and name the first flag or keyword that is wrong."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first.get("ctx", {}).get("error") or f"{first['msg'].replace('Input', 'it', 1)}."
        raise InvalidSetting(str(first["loc"][0]), str(problem)) from None


class Record(Frozen):
    """The writer fills in everything but `type`."""

    type: str
    format: int = 1
    seq: int = 0
    time: str = ""
    previous: str = ""


AnyRecord = TypeVar("AnyRecord", bound=Record)


@dataclass(frozen=True)
class LogFormat(Generic[AnyRecord]):
    records: TypeAdapter[AnyRecord]
    version: int = 1
    upgrade: Callable[[dict[str, Any]], dict[str, Any]] = dict
    """This turns the fields of an older record into today's, once the record's hash has been checked."""


class ImpossibleRecord(ValueError):
    """A fold raises it, and changes nothing, for a record that cannot follow those before."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise ImpossibleRecord(problem)


class DamagedJournal(FlyorchError):
    def __init__(self, path: Path, line: int, problem: str) -> None:
        super().__init__(
            f"{path}, line {line}: {problem}. Nothing was changed. "
            "Restore the journal from a backup, or start again in another directory."
        )


def encode_line(record: Record) -> bytes:
    body = rfc8785.dumps(record.model_dump(mode="json"))
    return b'%s%s",%s\n' % (LINE_START, hashlib.sha256(body).hexdigest().encode(), body[1:])
