"""Derives a paper from a seed. Every choice is an ordering by SHA-256, which is the same everywhere."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from flyorch.tasks.exam.bugs import Bug, possible_bugs, with_bugs
from flyorch.tasks.exam.checker import ENDLESS, answers
from flyorch.tasks.exam.program import Program, programs

NAME = re.compile(r"exam-([0-9a-f]{16})-([1-9]\d{0,3})")
MOST_BUGS = 3

Item = TypeVar("Item")


@dataclass(frozen=True)
class Question:
    program: Program
    bugs: list[Bug]

    @property
    def source(self) -> str:
        return with_bugs(self.program.source, self.bugs)


def paper_id(seed: str) -> str:
    """Stands for the seed in task names, since a seed can be any text."""
    return hashlib.sha256(b"flyorch exam 1\n" + seed.encode(errors="surrogateescape")).hexdigest()[:16]


def task_names(seed: str, count: int) -> list[str]:
    return [f"exam-{paper_id(seed)}-{number}" for number in range(1, count + 1)]


def program_of(name: str) -> Program:
    """Each twelve tasks use every program once."""
    _, paper, number = name.split("-")
    round_number, place = divmod(int(number) - 1, len(programs()))
    return _shuffled(programs(), f"{paper} {round_number}", lambda program: program.name)[place]


@lru_cache(maxsize=256)  # a run asks twice, and a study asks again for each arm
def question(name: str) -> Question:
    """Tasks aim at one, two and three bugs in turn."""
    program, place = program_of(name), (int(name.rpartition("-")[2]) - 1) % len(programs())
    bugs: list[Bug] = []
    for bug in _shuffled(possible_bugs(program.source), name, lambda bug: f"{bug.line} {bug.text}"):
        is_new_function = all(bug.function != other.function for other in bugs)
        if len(bugs) <= place % MOST_BUGS and is_new_function and _is_fair(program, [*bugs, bug]):
            bugs.append(bug)
    return Question(program, bugs)


def _shuffled(items: Iterable[Item], salt: str, key: Callable[[Item], str]) -> list[Item]:
    return sorted(items, key=lambda item: hashlib.sha256(f"{salt} {key(item)}".encode()).digest())


def _is_fair(program: Program, bugs: Sequence[Bug]) -> bool:
    """No test hangs, and mending any one bug mends a visible test and breaks none."""
    passing = _passing(program, bugs)
    visible = {case.name for case in program.visible}
    mended = (_passing(program, [other for other in bugs if other != bug]) for bug in bugs)
    return bool(passing) and all(after > passing and (after - passing) & visible for after in mended)


def _passing(program: Program, bugs: Sequence[Bug]) -> set[str]:
    given = answers(with_bugs(program.source, bugs), [case.call for case in program.cases])
    right = {case.name for case, answer in zip(program.cases, given, strict=True) if answer == case.expected}
    return set() if ENDLESS in given else right
