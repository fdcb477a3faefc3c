"""Times the lab's usual designs through `flyorch mcp`: `python -m benchmarks.lab [DATA_DIR [TYPES]]`.

With TYPES, it also tries that many random types of cell, and counts the outcomes.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from flyneural import load_brain
from flyneural.prepare import prepare_standin
from tests.lab.clients import Person, agent_of
from tests.lab.inquiries import Workflow
from tests.server.stage import serving

TARGET_SECONDS = 2
ROUNDS = 5


def answer(lab: Workflow, perturbation: str, target: str) -> tuple[float, str]:
    """Time a default trial from its draft to its verdict, with the pilot and an instant approval."""
    began = time.perf_counter()
    drafted = lab.agent.call("draft_fly_hypothesis", target=target, perturbation=perturbation)
    outcome = lab.follow("save_fly_evidence")["outcome"] if drafted["ok"] else drafted["error"]["code"]
    return time.perf_counter() - began, outcome


def print_time(what: str, work: Callable[[], object]) -> None:
    began = time.perf_counter()
    work()
    print(f"| {what} | {time.perf_counter() - began:.2f} s | |")


def measure(lab: Workflow, types: list[str]) -> bool:
    answers = [answer(lab, "silence", "LC4") for _ in range(1 + ROUNDS)]
    assert {outcome for _, outcome in answers} == {"supported"}, answers
    first, later = answers[0][0], statistics.median(seconds for seconds, _ in answers[1:])
    print("| What | Measured | Target |\n|---|---|---|")
    print(f"| Silencing LC4, from draft to verdict, at first | {first:.2f} s | under {TARGET_SECONDS} s |")
    print(f"| The same later, median of {ROUNDS} | {later:.2f} s | under {TARGET_SECONDS} s |")
    print_time("Its table of robustness", lambda: lab.do("check_robustness"))
    lab.do("design_stimulation_trial", shuffled=True)
    print_time("Its runs with shuffled wiring", lambda: lab.follow("save_fly_evidence"))
    lab.do("design_cell_screen", shuffled=False)
    print_time("The runs of a screen for it", lambda: lab.follow("save_fly_evidence"))
    if types:
        answers = [answer(lab, ("silence", "activate")[n % 2], name) for n, name in enumerate(types)]
        times = [seconds for seconds, _ in answers]
        print(f"| {len(types)} types: median, longest | {np.median(times):.2f} s, {max(times):.2f} s | |")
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
