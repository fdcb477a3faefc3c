"""Trains the learners against the synthetic agent's model, with no runner, and scores them exactly.

python -m benchmarks.mushroom --data-dir BRAIN [--arms A,B] [--temperaments A,B] [--seeds N] [--first-seed N]

docs/results.md has the figures. `rewired` is `mushroom` with the Kenyon cells' edges onto its outputs
exchanged at random, and the rest of the brain as it is.
"""

import argparse
import random
import statistics
import time
from functools import cache
from pathlib import Path

import numpy as np

from flyneural import Brain, load_brain
from flyneural.connectome.graph import Graph
from flyneural.connectome.shuffle import sort_rows
from flyorch.agents.temperaments import TEMPERAMENTS, Temperament, expected_calls
from flyorch.instructions import Instruction, Situation
from flyorch.selectors.kind import SelectorOptions
from flyorch.selectors.registry import create_selector
from tests.support.learning import CALLS, policy_of, train


def rewired(brain: Brain, seed: int) -> Brain:
    """Each Kenyon cell keeps its number of edges onto outputs, and each output its own edges' weights."""
    graph = Graph(brain.arrays["offsets"], brain.arrays["targets"].copy(), brain.arrays["weights"].copy())
    outputs = brain.places[[cell for one in brain.compartments.each for cell in one.outputs]]
    sources, edges = graph.edges_of(brain.places[brain.cells.roles["kenyon"]])
    kept = np.isin(graph.targets[edges], outputs)
    sources, edges, chance = sources[kept], edges[kept], random.Random(seed)
    joined = set(zip(sources.tolist(), graph.targets[edges].tolist(), strict=True))
    for _ in range(10 * len(edges)):
        one, other = chance.randrange(len(edges)), chance.randrange(len(edges))
        both = edges[[one, other]]
        (first, second), (third, fourth) = sources[[one, other]].tolist(), graph.targets[both].tolist()
        if joined.isdisjoint(new := {(first, fourth), (second, third)}):
            joined -= {(first, third), (second, fourth)}
            joined |= new
            graph.targets[both], graph.weights[both] = graph.targets[both[::-1]], graph.weights[both[::-1]]
    sort_rows(graph)
    for array in graph:
        array.flags.writeable = False
    return Brain(brain.fields, {**brain.arrays, **graph._asdict()}, notes=brain.notes)


@cache
def bounds(temperament: Temperament) -> tuple[float, float]:
    def best(at: Situation) -> list[Instruction]:
        return temperament.best_move(at).instructions

    fixing = expected_calls(temperament, lambda at: [Instruction.FIX], CALLS)
    return float(fixing), float(expected_calls(temperament, best, CALLS))


def measure(brain: Brain, arm: str, names: list[str], seeds: range, turns: int) -> None:
    """The learner meets the temperaments in `names` one after the other, and is scored on the last."""
    temperament, calls, seconds = TEMPERAMENTS[names[-1]], [], 0.0
    for seed in seeds:
        name, wiring = ("mushroom", rewired(brain, seed)) if arm == "rewired" else (arm, brain)
        options = SelectorOptions(wiring, wiring_seed=seed)
        learner = create_selector(name, options)
        learner.save()  # calibrates, which is not a turn's time
        started = time.process_time()
        for one in names:
            train(learner, TEMPERAMENTS[one], f"{seed} {one}", turns)
        seconds += time.process_time() - started
        calls.append(float(expected_calls(temperament, policy_of(name, options, learner), CALLS)))
    (fixing, best), mean = bounds(temperament), statistics.fmean(calls)
    closed = f", closes {(fixing - mean) / (fixing - best):.0%}" if fixing > best else ""
    each = 1000 * seconds / len(seeds) / len(names) / turns
    print(
        f"{arm} on {' then '.join(names)}: {mean:.2f} calls ({min(calls):.2f} to {max(calls):.2f}; "
        f"always-fix {fixing:.2f}, optimal {best:.2f}){closed}; {each:.0f} ms a turn",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--arms", default="mushroom,table")
    parser.add_argument("--temperaments", default=",".join(TEMPERAMENTS), help="A+B is B after A")
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--turns", type=int, default=300)
    given = parser.parse_args()
    brain, seeds = load_brain(given.data_dir), range(given.first_seed, given.first_seed + given.seeds)
    for names in given.temperaments.split(","):
        for arm in given.arms.split(","):
            measure(brain, arm, names.split("+"), seeds, given.turns)


if __name__ == "__main__":
    main()
