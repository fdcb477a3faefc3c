"""The selectors by the names that `--conditions` takes."""

from collections.abc import Callable

from flyneural import Brain
from flyorch.selectors.chance import RandomSelector
from flyorch.selectors.neural import NeuralSelector
from flyorch.selectors.selector import Selector

WITH_BRAIN: dict[str, Callable[[Brain], Selector]] = {
    "adaptive": lambda brain: NeuralSelector(brain, learning=True),
    "frozen": lambda brain: NeuralSelector(brain, learning=False),
}
WITHOUT_BRAIN: dict[str, Callable[[], Selector]] = {"random": RandomSelector}
CONDITIONS = [*WITH_BRAIN, *WITHOUT_BRAIN]


def create_selector(condition: str, brain: Brain | None) -> Selector:
    if brain is not None and condition in WITH_BRAIN:
        return WITH_BRAIN[condition](brain)
    return WITHOUT_BRAIN[condition]()
