"""What verification can find."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from flyorch.journal.chain import Frozen


class Verification(Frozen):
    verdict: Literal["IDENTICAL", "DIVERGED", "CORRUPT", "PARTIAL"]
    problem: str | None = None
    attempt: str | None = None
    turn: int | None = None
    window: Literal["choice", "feedback"] | None = None
    bin: int | None = None
    """Bins count from 0."""
    brain: str | None = None
    backend: str | None = None
    checked: list[str]
    skipped: list[str]


class Diverged(Exception):
    """The journal is whole, but what it says does not follow from what came before."""

    def __init__(
        self,
        attempt: str | None,
        turn: int | None,
        problem: str,
        window: Literal["choice", "feedback"] | None = None,
        spike_bin: int | None = None,
    ) -> None:
        self.attempt, self.turn, self.problem, self.bin = attempt, turn, problem, spike_bin
        self.window: Literal["choice", "feedback"] | None = window


@dataclass
class Findings:
    """This holds what a check of a run, a study or a bundle has found so far."""

    brain: str
    backend: str
    checked: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """These were left out by design."""
    gaps: list[str] = field(default_factory=list)
    """These should have been checked and could not be, which makes the verdict PARTIAL."""

    def conclude(self, check: Callable[[], None]) -> Verification:
        """`check` adds to the findings, and raises Diverged at the first difference."""
        facts: dict[str, object]
        try:
            check()
        except Diverged as found:
            facts = {"verdict": "DIVERGED", **vars(found)}
        else:
            facts = {"verdict": "PARTIAL" if self.gaps else "IDENTICAL"}
        facts |= {"brain": self.brain, "backend": self.backend}
        return Verification.model_validate(
            facts | {"checked": self.checked, "skipped": self.skipped + self.gaps}
        )


def corrupt(problem: str) -> Verification:
    return Verification(verdict="CORRUPT", problem=problem, checked=[], skipped=[])
