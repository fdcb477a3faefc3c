"""The selectors by the names that `--conditions` takes."""

from collections.abc import Callable

from flyneural import Brain
from flyorch.selectors.chance import RandomSelector
from flyorch.selectors.neural import NeuralSelector
from flyorch.selectors.selector import Selector

WITH_BRAIN: dict[str, Callable[[Brain, int], Selector]] = {
    "adaptive": lambda brain, threads: NeuralSelector(brain, learning=True, threads=threads),
    "frozen": lambda brain, threads: NeuralSelector(brain, learning=False, threads=threads),
}
WITHOUT_BRAIN: dict[str, Callable[[], Selector]] = {"random": RandomSelector}
CONDITIONS = [*WITH_BRAIN, *WITHOUT_BRAIN]


def create_selector(condition: str, brain: Brain | None, threads: int = 1) -> Selector:
    if brain is not None and condition in WITH_BRAIN:
        return WITH_BRAIN[condition](brain, threads)
    return WITHOUT_BRAIN[condition]()
