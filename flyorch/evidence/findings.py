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


@dataclass(eq=False)
class Diverged(Exception):
    """The journal is whole, but what it says does not follow from what came before."""

    attempt: str | None
    turn: int | None
    problem: str
    window: Literal["choice", "feedback"] | None = None
    bin: int | None = None


@dataclass
class Findings:
    """This holds what a check of a run, a study or a bundle has found so far."""

    brain: str
    backend: str
    checked: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """These checks were left out by design."""
    gaps: list[str] = field(default_factory=list)
    """These checks should have been made and could not be, which makes the verdict PARTIAL."""

    def conclude(self, check: Callable[[], None]) -> Verification:
        """Run `check`, which adds to the findings and raises Diverged at the first difference."""
        try:
            check()
            found = {"verdict": "PARTIAL" if self.gaps else "IDENTICAL"}
        except Diverged as diverged:
            found = {"verdict": "DIVERGED", **vars(diverged)}
        said = {"checked": self.checked, "skipped": [*self.skipped, *dict.fromkeys(self.gaps)]}
        return Verification.model_validate({"brain": self.brain, "backend": self.backend, **said, **found})


def corrupt(problem: str) -> Verification:
    return Verification(verdict="CORRUPT", problem=problem, checked=[], skipped=[])
