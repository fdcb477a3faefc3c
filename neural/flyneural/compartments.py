"""The compartments of a mushroom body: which dopamine neurons teach which output neurons."""

from pydantic import Field

from flyneural.anatomy import Anatomy
from flyneural.model import LESSONS, Lesson
from flyneural.stored import Frozen, Indices, Line, Stored, as_name

MOST_COMPARTMENTS = 40


class Compartment(Frozen):
    name: Line
    lesson: Lesson
    """This is what its teachers signal. Dopamine weakens synapses, so punishment's outputs mean approach."""
    teachers: Indices
    outputs: Indices


class Compartments(Stored):
    noun = "compartments"
    each: list[Compartment] = Field(min_length=1, max_length=MOST_COMPARTMENTS)

    def teachers(self, lesson: Lesson) -> list[int]:
        return sorted({cell for one in self.each if one.lesson == lesson for cell in one.teachers})

    def outputs(self, lesson: Lesson) -> list[int]:
        return sorted({cell for one in self.each if one.lesson == lesson for cell in one.outputs})

    def fit(self, neurons: int) -> bool:
        return all(max(*one.teachers, *one.outputs) < neurons for one in self.each)


def compartment_of(cells: Anatomy, lesson: Lesson, teachers: list[int], outputs: list[int]) -> Compartment:
    types = sorted({cells.types[code] for code in cells.type_codes[outputs]})
    name = as_name("+".join(types)) or f"{lesson} outputs"
    return Compartment(name=name, lesson=lesson, teachers=teachers, outputs=outputs)


def main_compartments(cells: Anatomy) -> list[Compartment]:
    """Return those that the wiring's own memory rule uses, one for each lesson."""
    roles = cells.roles
    return [
        compartment_of(cells, lesson, roles[lesson].tolist(), roles[f"{lesson}_outputs"].tolist())
        for lesson in LESSONS
        if len(roles[lesson])
    ]
