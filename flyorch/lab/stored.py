"""The JSON files that the lab writes for others to open: their hash, and reading one back."""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, get_args

import rfc8785
from pydantic import BaseModel, ValidationError

from flyorch.errors import FlyorchError, NewerFormat

MOST_BYTES = 50_000_000

Sealed = TypeVar("Sealed", bound=BaseModel)
Problems = Callable[[Sealed], Iterator[str]]


class Corrupt(FlyorchError):
    """The file is of the right kind, but is not as the lab wrote it."""


def canonical_sha256(value: BaseModel | dict[str, Any]) -> str:
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return hashlib.sha256(rfc8785.dumps(plain)).hexdigest()


def sealed(model: Sealed) -> Sealed:
    """Return the model with its field `sha256` set to the hash of all the others."""
    digest = canonical_sha256(model.model_dump(mode="json", exclude={"sha256"}))
    return model.model_copy(update={"sha256": digest})


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a name given twice: the hash would cover the last value, and a reader might see the first."""
    if len(fields := dict(pairs)) < len(pairs):
        raise Corrupt("an object in it has the same name twice")
    return fields


def decode(content: bytes, name: str) -> Any:
    """Parse JSON in any of its encodings, since an editor may have saved the file again."""
    try:
        return json.loads(content, object_pairs_hook=_unique)
    except (ValueError, RecursionError):
        raise Corrupt(f"{name} is not whole JSON") from None


def unsealed(
    model: type[Sealed], fields: dict[str, Any], name: str, noun: str, problems: Problems[Sealed]
) -> Sealed:
    """Return the file's content, if the model knows its format, it matches its hash and it has no problem."""
    newest = max(get_args(model.model_fields["format"].annotation))
    if isinstance(fields.get("format"), int) and fields["format"] > newest:
        raise NewerFormat(name, fields["format"], newest)
    try:
        found = model.model_validate_json(json.dumps(fields), strict=True)
        digest = canonical_sha256({key: value for key, value in fields.items() if key != "sha256"})
    except ValidationError as error:
        first = error.errors()[0]
        raise Corrupt(f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}") from None
    except ValueError as error:
        raise Corrupt(f"it cannot be canonical JSON: {error}") from None
    if digest != fields["sha256"]:
        raise Corrupt(f"the {noun} does not match its hash")
    if problem := next(problems(found), None):
        raise Corrupt(problem)
    return found
