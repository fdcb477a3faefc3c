"""What verification can find."""

from typing import Literal

from flyorch.journal.chain import Frozen


class Verification(Frozen):
    verdict: Literal["IDENTICAL", "DIVERGED", "CORRUPT", "PARTIAL"]
    problem: str | None = None
    attempt: str | None = None
    turn: int | None = None
    window: Literal["choice", "feedback"] | None = None
    bin: int | None = None
    """From 0."""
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
