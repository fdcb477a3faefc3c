"""The correct programs, each with tests that the agent sees and tests that it does not."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("programs")


@dataclass(frozen=True)
class Case:
    name: str
    call: str
    expected: str
    """The value's repr."""


@dataclass(frozen=True)
class Program:
    name: str
    source: str
    visible: list[Case]
    hidden: list[Case]

    @property
    def cases(self) -> list[Case]:
        return self.visible + self.hidden


@cache
def programs() -> list[Program]:
    return [_read(path) for path in sorted(FOLDER.glob("*.toml"))]


def _read(path: Path) -> Program:
    table = tomllib.loads(path.read_text(encoding="utf-8"))

    def cases(prefix: str, lines: list[str]) -> list[Case]:
        parts = (line.partition(" == ") for line in lines)
        return [
            Case(f"{prefix}_{call.partition('(')[0]}_{number}", call, expected)
            for number, (call, _, expected) in enumerate(parts, 1)
        ]

    return Program(
        path.stem, table["source"], cases("test", table["visible"]), cases("hidden", table["hidden"])
    )
