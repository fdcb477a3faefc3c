"""What the tests show, and what the local agent needs of a way to run them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from flyorch.agents.local.source import Source

WHOLE_COMMAND = "the test command"
LEAST_CPU_SECONDS = 0.5

Line = tuple[str, int]
Example = tuple[dict[str, float], float]


class OutOfTime(Exception):
    pass


@dataclass
class Outcome:
    passed: set[str] = field(default_factory=set)
    failed: dict[str, str] = field(default_factory=dict)
    lines: dict[str, set[Line]] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)

    def note(self, name: str, problem: str | None, lines: Iterable[Line]) -> None:
        self.lines[name] = set(lines)
        if problem is None:
            self.passed.add(name)
        else:
            self.failed[name] = problem

    @property
    def solved(self) -> bool:
        return bool(self.passed) and not self.failed


class Tests(Protocol):
    can_spy: bool

    def run(self, trace: bool = False) -> Outcome:
        """Test the files as they are."""

    def run_with(self, source: Source, edited: Source, to_beat: Outcome | None) -> Outcome:
        """Test an edit without leaving it behind. With `to_beat`, end as soon as it cannot do better."""


def crashed() -> Outcome:
    return Outcome(failed={WHOLE_COMMAND: "It crashed, hung or found no tests."})


def time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise OutOfTime
    return left
