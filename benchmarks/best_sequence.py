"""How much any selector could gain over always-fix with the local agent: python -m benchmarks.best_sequence

It tries each order of Fix and Investigate on each task. Test, and a second Investigate in a row, change
nothing for this agent.
"""

import itertools
import tempfile
from statistics import fmean

from flyorch import Run
from flyorch.runner.settings import CALLS_PER_ATTEMPT
from flyorch.selectors.brainless import FixedPolicy
from flyorch.selectors.plugin import Decision, Instruction, SelectorKind
from flyorch.selectors.registry import BUILT_IN
from flyorch.selectors.selector import Observation, OnBin
from flyorch.tasks.exam.paper import task_names

TASKS = task_names("development", 96)
LETTERS = {"F": Instruction.FIX, "I": Instruction.INVESTIGATE}


class Scripted(FixedPolicy):
    def __init__(self, order: str) -> None:
        self._order = order

    def decide(self, observation: Observation, on_bin: OnBin) -> Decision:
        return Decision(LETTERS[self._order[-observation.calls_left]], "scripted", 0.5)


def calls_to_success(task: str, order: str) -> int:
    BUILT_IN["scripted"] = SelectorKind("a fixed order", lambda options: Scripted(order))
    with tempfile.TemporaryDirectory() as folder:
        return Run(task=task, conditions=["scripted"], run_dir=folder).execute().calls_used


def main() -> None:
    # The last call decides nothing: unsolved counts as all five.
    orders = ["".join(start) + "F" for start in itertools.product(LETTERS, repeat=CALLS_PER_ATTEMPT - 1)]
    always = [calls_to_success(task, orders[0]) for task in TASKS]
    best = [
        min(calls_to_success(task, order) for order in orders if "II" not in order) if calls > 1 else 1
        for task, calls in zip(TASKS, always, strict=True)
    ]
    print(f"Of {len(TASKS)} tasks, the first Fix solves {always.count(1)}.")
    print(f"Another order is quicker than always-fix on {sum(map(int.__lt__, best, always))}.")
    print(f"Mean calls: always-fix {fmean(always):.3f}, the best order for each task {fmean(best):.3f}.")


if __name__ == "__main__":
    main()
