"""The compartments of a mushroom body: which dopamine neurons teach which output neurons."""

import hashlib
import json
from typing import Literal

from pydantic import Field, ValidationError

from flyneural.anatomy import Anatomy
from flyneural.errors import BrainError
from flyneural.reflexes import Cells, Line, Stored

Lesson = Literal["reward", "punishment"]
LESSONS: tuple[Lesson, ...] = ("reward", "punishment")
MOST_COMPARTMENTS = 40


class Compartment(Stored):
    name: Line
    lesson: Lesson
    """What its teachers signal. Dopamine weakens synapses, so punishment's outputs are those of approach."""
    teachers: Cells
    outputs: Cells


class Compartments(Stored):
    format: Literal[1] = 1
    each: list[Compartment] = Field(min_length=1, max_length=MOST_COMPARTMENTS)

    def encode(self) -> bytes:
        return json.dumps(self.model_dump(), sort_keys=True, separators=(",", ":")).encode()

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()

    def teachers(self, lesson: Lesson) -> list[int]:
        return sorted({cell for one in self.each if one.lesson == lesson for cell in one.teachers})

    def outputs(self, lesson: Lesson) -> list[int]:
        return sorted({cell for one in self.each if one.lesson == lesson for cell in one.outputs})

    def fit(self, neurons: int) -> bool:
        return all(max(*one.teachers, *one.outputs) < neurons for one in self.each)


def compartment_of(cells: Anatomy, lesson: Lesson, teachers: list[int], outputs: list[int]) -> Compartment:
    types = sorted({cells.types[code] for code in cells.type_codes[outputs]})
    name = "".join(filter(str.isprintable, "+".join(types)))[:60] or f"{lesson} outputs"
    return Compartment(name=name, lesson=lesson, teachers=teachers, outputs=outputs)


def first_compartments(cells: Anatomy) -> list[Compartment]:
    """Those that the wiring's own memory rule uses, which a brain with no notes has too."""
    roles = cells.roles
    return [
        compartment_of(cells, lesson, roles[lesson].tolist(), roles[f"{lesson}_outputs"].tolist())
        for lesson in LESSONS
        if len(roles[lesson])
    ]


def decode_compartments(data: bytes) -> Compartments:
    try:
        return Compartments.model_validate_json(data)
    except ValidationError:
        raise BrainError(
            "The stored compartments are damaged or too new. Use an intact copy, or upgrade flyorch."
        ) from None
