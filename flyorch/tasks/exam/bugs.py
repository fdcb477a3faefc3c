"""The bugs that can be put into a program. They are found in its text, so no Python version alters them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Bug:
    function: str
    line: int
    """From 0."""
    text: str
    """The whole line, with the bug in it."""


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
