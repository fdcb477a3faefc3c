"""Times the lab's usual designs through `flyorch mcp`: `python -m benchmarks.lab [DATA_DIR [TYPES]]`.

With TYPES, it also asks about that many random types of cell, and counts the designs that decide.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from flyneural import load_brain
from flyneural.prepare import prepare_standin
from tests.lab.clients import Person, agent_of
from tests.lab.inquiries import Workflow, ok
from tests.server.stage import serving

TARGET_SECONDS = 5
ROUNDS = 5


def answer(lab: Workflow, question: str) -> tuple[float, str]:
    """From the question to the verdict, with an approval that takes no thought."""
    began = time.perf_counter()
    if "cannot_test" in ok(lab.do("find_fly_circuits", query=question)):
        return time.perf_counter() - began, "cannot test"
    result = lab.follow("compare_fly_trials")
    return time.perf_counter() - began, result["outcome"]


def run_seconds(lab: Workflow) -> float:
    lab.follow("run_fly_simulation")
    given, began = lab.next["input"], time.perf_counter()
    assert ok(lab.agent.call("run_fly_simulation", **given))["complete"]
    return time.perf_counter() - began


def measure(lab: Workflow, types: list[str]) -> bool:
    answers = [answer(lab, "What happens if I silence LC4?") for _ in range(1 + ROUNDS)]
    assert {outcome for _, outcome in answers} == {"supported"}, answers
    first, later = answers[0][0], statistics.median(seconds for seconds, _ in answers[1:])
    print("| What | Measured | Target |\n|---|---|---|")
    print(f"| Silencing LC4, first question to verdict | {first:.1f} s | under {TARGET_SECONDS} s |")
    print(f"| The same later, median of {ROUNDS} | {later:.1f} s | under {TARGET_SECONDS} s |")
    ok(lab.do("design_stimulation_trial", shuffled=True))
    print(f"| Its runs with shuffled wiring | {run_seconds(lab):.1f} s | |")
    ok(lab.do("design_cell_screen"))
    print(f"| The runs of a screen for it | {run_seconds(lab):.1f} s | |")
    if types:
        verbs = ("silence", "activate")
        answers = [answer(lab, f"What happens if I {verbs[n % 2]} {name}?") for n, name in enumerate(types)]
        times = [seconds for seconds, _ in answers]
        print(f"| {len(types)} types: median, longest | {np.median(times):.1f} s, {max(times):.1f} s | |")
        print(f"\nTheir outcomes: {dict(Counter(outcome for _, outcome in answers))}")
    return max(first, later) < TARGET_SECONDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        data_dir = Path(sys.argv[1]).absolute() if sys.argv[1:] else Path(name, "brain")
        if not sys.argv[1:]:
            prepare_standin(data_dir)
        brain, count = load_brain(data_dir), int(sys.argv[2]) if sys.argv[2:] else 0
        print(f"{brain.info.label}, {brain.info.neurons:,} neurons\n")
        sample = np.random.default_rng(0).choice(brain.cells.types[1:], count, replace=False).tolist()
        with serving(Path(name), "--lab", "--data-dir", data_dir) as server, agent_of(server) as agent:
            met = measure(Workflow(agent, Person(server)), sample)
    sys.exit(not met)
