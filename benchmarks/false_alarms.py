"""How often a study calls identical arms different: python -m benchmarks.false_alarms [STUDIES]"""

import sys

import numpy as np

from flyorch.studies.comparisons import SeedMeans, compare
from flyorch.studies.design import ALPHA
from flyorch.studies.plan import planned_comparisons

CALLS = 5
DESIGNS = [(2, 1, 2), (3, 2, 2), (5, 1, 2), (5, 12, 2), (10, 1, 2), (10, 12, 2), (20, 12, 2), (20, 12, 12)]


def simulated_arms(generator: np.random.Generator, seeds: int, tasks: int, arms: int) -> dict[str, SeedMeans]:
    """Tasks are shared and some are hopeless. An arm's luck in training lasts for its whole seed."""
    solvable = generator.random((seeds, tasks)) < 0.7
    means = {}
    for arm in range(arms):
        skill = generator.beta(2, 2, (seeds, 1)).clip(0.01)
        calls = np.where(solvable, generator.geometric(skill, (seeds, tasks)), CALLS + 1)
        means[str(arm)] = SeedMeans(np.minimum(calls, CALLS).mean(axis=1), (calls <= CALLS).mean(axis=1))
    return means


def false_alarms(seeds: int, tasks: int, arms: int, studies: int) -> float:
    """The share of studies in which any test finds a difference."""
    generator, alarms = np.random.default_rng([seeds, tasks, arms]), 0
    for _ in range(studies):
        means = simulated_arms(generator, seeds, tasks, arms)
        comparisons = compare(means, planned_comparisons(list(means), ("0", "1")), ALPHA, 0.25, CALLS)
        findings = {test.finding for one in comparisons for test in (one.calls, one.success_rate)}
        alarms += findings != {"no_difference_shown"}
    return alarms / studies


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    print(f"Seeds  Tasks  Arms  Any difference found, in {count:,} studies")
    for design in DESIGNS:
        print("{:<7}{:<7}{:<6}".format(*design) + f"{false_alarms(*design, count):.1%}", flush=True)
