"""The conditioning experiment: one code is paired with dopamine, and another is only shown."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from flyneural.brain import Brain
from flyneural.compartments import LESSONS, Lesson
from flyneural.mushroom import MushroomBody

PAIRINGS, PAIRS_OF_CODES = 3, 5
Order = Literal["code first", "dopamine first"]
ORDERS: tuple[Order, ...] = ("code first", "dopamine first")


@dataclass(frozen=True)
class Conditioning:
    """Each pair of figures is the spikes of the taught compartments' outputs, before and after."""

    lesson: Lesson
    order: Order
    paired: tuple[float, float]
    unpaired: tuple[float, float]


def conditioning(brain: Brain) -> list[Conditioning]:
    found = []
    for lesson in LESSONS:
        for order in ORDERS:
            trials = [_trial(MushroomBody(brain), lesson, order, number) for number in range(PAIRS_OF_CODES)]
            means = [fmean(spikes) for spikes in zip(*trials, strict=True)]
            found.append(Conditioning(lesson, order, (means[0], means[2]), (means[1], means[3])))
    return found


def _trial(body: MushroomBody, lesson: Lesson, order: Order, number: int) -> list[int]:
    paired, unpaired = body.code(f"paired {number}"), body.code(f"unpaired {number}")

    def spikes() -> list[int]:
        answers = (body.answer(paired), body.answer(unpaired))
        return [one.avoidance_spikes if lesson == "reward" else one.approach_spikes for one in answers]

    naive = spikes()
    before, after = (None, lesson) if order == "code first" else (lesson, None)
    for seed in range(PAIRINGS):
        body.pair(paired, before, after, seed=seed)
        body.pair(unpaired, None, None, seed=seed)
    return [*naive, *spikes()]
