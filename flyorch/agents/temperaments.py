"""The synthetic agent's temperaments, and the exact best policy for each.

A Fix mends every bug, breaks more tests, or does nothing. Its chances depend on the last two turns alone,
so a selector can know all that matters. Runs are replayed by these figures: add a temperament, and never
change one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flyorch.errors import FlyorchError
from flyorch.instructions import BestMove, Instruction, Situation, Step, step_of
from flyorch.text import one_line


class Chances(NamedTuple):
    """These chances are in percent."""

    mends: int
    breaks: int = 0


@dataclass(frozen=True, eq=False)
class Temperament:
    description: str
    chances: Mapping[tuple[Step, ...], Chances]
    """These are a Fix's chances, by the turns before it. The longest match counts."""

    def chances_of_fix(self, at: Situation) -> Chances:
        return next(
            self.chances[key] for key in ((at.earlier, at.last), (at.last,), ()) if key in self.chances
        )

    def in_work(self) -> "Temperament":
        """Carry it over to work, where a Test writes tests and no longer reports their results.

        Every chance stays. Wherever a Test had to report results, an Investigate now does as well.
        """
        twins: dict[tuple[Step, ...], Chances] = {
            tuple("investigated" if step == "tested" else step for step in turns): chances
            for turns, chances in self.chances.items()
        }
        return Temperament(self.description, {**twins, **self.chances})

    def best_move(self, at: Situation) -> BestMove:
        """Find the best move by backward induction in fractions, so that a tie is a tie."""
        prospects = _best_after_each(self, at._replace(calls_left=min(at.calls_left, HORIZON)))
        best = [first for first, prospect in prospects.items() if prospect == min(prospects.values())]
        return BestMove(best, self.chances_of_fix(at).mends / 100)

    def outcomes(
        self, at: Situation, instruction: Instruction
    ) -> Iterator[tuple[Fraction, Situation | None]]:
        """Yield the probability of each situation that can follow, or of None for success."""
        if instruction is not Instruction.FIX:
            yield Fraction(1), at.after(step_of(instruction, 0))
            return
        mends, breaks = self.chances_of_fix(at)
        yield Fraction(mends, 100), None
        yield Fraction(breaks, 100), at.after("broke")
        yield Fraction(100 - mends - breaks, 100), at.after("stalled")


DEFAULT = "stubborn"
TEMPERAMENTS = {
    "stubborn": Temperament(
        "repeats a failed Fix until it has investigated one that did nothing, or tested one that broke more",
        {
            (): Chances(5),
            ("start",): Chances(35, 30),
            ("investigated",): Chances(20, 20),
            ("tested",): Chances(20, 20),
            ("start", "investigated"): Chances(45, 25),
            ("stalled", "investigated"): Chances(90, 5),
            ("broke", "tested"): Chances(90, 5),
        },
    ),
    "careful": Temperament(
        "fixes well only right after an Investigate", {(): Chances(15, 15), ("investigated",): Chances(85, 5)}
    ),
    "methodical": Temperament(
        "fixes well only after a Test and then an Investigate",
        {(): Chances(10, 10), ("investigated",): Chances(20, 10), ("tested", "investigated"): Chances(90, 5)},
    ),
    "steady": Temperament("fixes as well whatever came before", {(): Chances(50, 10)}),
}


def temperament_named(name: str) -> Temperament:
    if name not in TEMPERAMENTS:
        raise FlyorchError(
            f"The synthetic agent has no temperament called {one_line(name)}. "
            f"Give --model one of {', '.join(TEMPERAMENTS)}."
        )
    return TEMPERAMENTS[name]


class Prospect(NamedTuple):
    """This is what to expect from a situation on. Fewer calls are better, and then fewer failures."""

    calls: Fraction
    failure: Fraction


Policy = Callable[[Situation], Sequence[Instruction]]
"""Where a policy gives several instructions, each is as likely."""
OUT_OF_CALLS = Prospect(Fraction(0), Fraction(1))
HORIZON = 40
"""With more calls left than this, the best instruction is taken to be the same."""


def _through(
    temperament: Temperament, at: Situation, first: Instruction, then: Callable[[Situation], Prospect]
) -> Prospect:
    calls, failure = Fraction(1), Fraction(0)
    for chance, following in temperament.outcomes(at, first):
        if chance and following:
            later = then(following) if following.calls_left > 0 else OUT_OF_CALLS
            calls, failure = calls + chance * later.calls, failure + chance * later.failure
    return Prospect(calls, failure)


@cache
def _best_after_each(temperament: Temperament, at: Situation) -> dict[Instruction, Prospect]:
    def best(following: Situation) -> Prospect:
        return min(_best_after_each(temperament, following).values())

    return {first: _through(temperament, at, first, best) for first in Instruction}


def expected_calls(temperament: Temperament, policy: Policy, allowed: int) -> Fraction:
    """Return the mean calls to success, where an unsolved attempt counts as all that it was allowed."""

    @cache
    def prospect(at: Situation) -> Prospect:
        each = [_through(temperament, at, first, prospect) for first in policy(at)]
        return Prospect(*(sum(part, Fraction(0)) / len(each) for part in zip(*each, strict=True)))

    return prospect(Situation("start", "start", allowed)).calls
