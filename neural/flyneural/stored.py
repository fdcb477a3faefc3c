"""What a brain or a run stores as JSON, and names by its hash."""

import hashlib
import json
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from flyneural.errors import BrainError
from flyneural.indices import Index

Line = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,200}$")]
Indices = Annotated[list[Annotated[NonNegativeInt, AfterValidator(Index)]], Field(min_length=1)]


class Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Stored(Frozen):
    noun: ClassVar[str]
    format: Literal[1] = 1

    def encode(self) -> bytes:
        return json.dumps(self.model_dump(), sort_keys=True, separators=(",", ":")).encode()

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()

    @classmethod
    def decode(cls, data: bytes | str) -> Self:
        try:
            return cls.model_validate_json(data)
        except ValidationError as error:
            if any(problem["loc"] == ("format",) for problem in error.errors()):
                raise BrainError(f"A newer flyorch stored the {cls.noun}. Upgrade flyorch.") from None
            raise BrainError(f"The stored copy of the {cls.noun} is damaged. Use an intact one.") from None


def as_name(text: str) -> str:
    """Return text from a table or a profile, made short and printable."""
    return "".join(filter(str.isprintable, text))[:60]
