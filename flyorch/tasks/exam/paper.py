"""A paper: correct programs, the bugs that can be put into them, and a seed's choice of both.

Every choice is an ordering by SHA-256, and bugs are found in a program's text, so that no machine or
Python version alters a paper.
"""

import hashlib
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeVar

from flyorch.tasks.exam.checker import ENDLESS, answers

FOLDER = Path(__file__).with_name("programs")
SWAPS = {
    " + ": [" - "],
    " - ": [" + "],
    " * ": [" + "],
    " // ": [" * ", " % "],
    " % ": [" // "],
    " += ": [" -= ", " = "],
    " -= ": [" += "],
    " < ": [" <= ", " > "],
    " <= ": [" < ", " >= "],
    " > ": [" >= ", " < "],
    " >= ": [" > ", " <= "],
    " == ": [" != "],
    " != ": [" == "],
    " and ": [" or "],
    " or ": [" and "],
    "min(": ["max("],
    "max(": ["min("],
    "all(": ["any("],
    "abs(": ["("],
    "sorted(": ["list("],
    "reversed(": ["list("],
    ".lower()": [""],
    ".upper()": [""],
    "False": ["True"],
}
NAME = re.compile(r"exam-([0-9a-f]{16})-([1-9]\d{0,3})")
MOST_BUGS = 3

Item = TypeVar("Item")


@dataclass(frozen=True)
class Case:
    name: str
    call: str
    expected: str
    """This is the repr of the value."""


@dataclass(frozen=True)
class Program:
    name: str
    source: str
    visible: list[Case]
    hidden: list[Case]
    """The agent does not see these tests."""

    @property
    def cases(self) -> list[Case]:
        return self.visible + self.hidden


@cache
def programs() -> list[Program]:
    return [_read(path) for path in sorted(FOLDER.glob("*.toml"))]


def _read(path: Path) -> Program:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    visible, hidden = _cases("test", table["visible"]), _cases("hidden", table["hidden"])
    return Program(path.stem, table["source"], list(visible), list(hidden))


def _cases(prefix: str, lines: list[str]) -> Iterator[Case]:
    for number, line in enumerate(lines, 1):
        call, _, expected = line.partition(" == ")
        yield Case(f"{prefix}_{call.partition('(')[0]}_{number}", call, expected)


@dataclass(frozen=True)
class Bug:
    function: str
    line: int
    """Lines are counted from 0."""
    text: str
    """This is the whole line, with the bug in it."""


def possible_bugs(source: str) -> Iterator[Bug]:
    function = ""
    for number, line in enumerate(source.splitlines()):
        if found := re.match(r"def (\w+)", line):
            function = found[1]
        elif line.startswith(" ") and not line.lstrip().startswith('"""'):
            yield from (Bug(function, number, text) for text in _spoiled(line))


def _spoiled(line: str) -> Iterator[str]:
    for right, wrongs in SWAPS.items():
        for found in re.finditer(re.escape(right), line):
            yield from (line[: found.start()] + wrong + line[found.end() :] for wrong in wrongs)
    for found in re.finditer(r"\b\d+\b", line):
        yield line[: found.start()] + str(int(found[0]) + 1) + line[found.end() :]
    # A forgotten step: no small edit brings it back.
    if step := re.fullmatch(r"( {8,})\w+( \S*= |\.append\().*", line):
        yield step[1] + "pass"


def with_bugs(source: str, bugs: Iterable[Bug]) -> str:
    lines = source.splitlines()
    for bug in bugs:
        lines[bug.line] = bug.text
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Question:
    program: Program
    bugs: list[Bug]

    @property
    def source(self) -> str:
        return with_bugs(self.program.source, self.bugs)


def paper_id(seed: str) -> str:
    """Return what stands for the seed in task names, since a seed can be any text."""
    return hashlib.sha256(b"flyorch exam 1\n" + seed.encode(errors="surrogateescape")).hexdigest()[:16]


def task_names(seed: str, count: int) -> list[str]:
    return [f"exam-{paper_id(seed)}-{number}" for number in range(1, count + 1)]


def program_of(name: str) -> Program:
    """Return a task's program. Each twelve tasks use every program once."""
    _, paper, number = name.split("-")
    round_number, place = divmod(int(number) - 1, len(programs()))
    return _shuffled(programs(), f"{paper} {round_number}", lambda program: program.name)[place]


@lru_cache(maxsize=256)  # a run asks twice, and a study asks again for each selector
def question(name: str) -> Question:
    """Tasks aim at one, two and three bugs in turn."""
    program, number = program_of(name), int(name.rpartition("-")[2])
    wanted = (number - 1) % len(programs()) % MOST_BUGS + 1
    bugs: list[Bug] = []
    for bug in _shuffled(possible_bugs(program.source), name, lambda bug: f"{bug.line} {bug.text}"):
        is_new_function = all(bug.function != other.function for other in bugs)
        if len(bugs) < wanted and is_new_function and _is_fair(program, [*bugs, bug]):
            bugs.append(bug)
    return Question(program, bugs)


def _shuffled(items: Iterable[Item], salt: str, key: Callable[[Item], str]) -> list[Item]:
    return sorted(items, key=lambda item: hashlib.sha256(f"{salt} {key(item)}".encode()).digest())


def _is_fair(program: Program, bugs: Sequence[Bug]) -> bool:
    """Whether no test hangs, and mending any one bug mends a visible test and breaks none."""
    passing = _passing(program, bugs)
    visible = {case.name for case in program.visible}
    mended = (_passing(program, [other for other in bugs if other != bug]) for bug in bugs)
    return bool(passing) and all(after > passing and (after - passing) & visible for after in mended)


def _passing(program: Program, bugs: Sequence[Bug]) -> set[str]:
    given = answers(with_bugs(program.source, bugs), [case.call for case in program.cases])
    right = {case.name for case, answer in zip(program.cases, given, strict=True) if answer == case.expected}
    return set() if ENDLESS in given else right
