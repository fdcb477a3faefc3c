"""Times the lab's usual designs through `flyorch mcp`: `python -m benchmarks.lab [DATA_DIR [TYPES]]`.

CPU time is that of the lab, the bridge and the client together, which a busy machine hardly changes.
With TYPES, it also tries that many random types of cell, and counts the outcomes.
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from flyneural import load_brain
from flyneural.prepare import prepare_standin
from tests.lab.clients import Person, agent_of
from tests.lab.inquiries import Workflow
from tests.server.stage import serving

TARGET_SECONDS = 2
ROUNDS = 5


def clocks() -> tuple[float, float]:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return time.perf_counter(), sum(sum(process.cpu_times()[:2]) for process in processes)


def timed(what: str, *works: Callable[[], object]) -> float:
    """Print the median wall and CPU time of the works, and return the wall time."""
    spans = []
    for work in works:
        began = clocks()
        work()
        spans.append(np.subtract(clocks(), began))
    wall, cpu = np.median(spans, axis=0)
    print(f"| {what} | {wall:.2f} s | {cpu:.2f} s |")
    return float(wall)


def measure(lab: Workflow, types: list[str]) -> bool:
    outcomes = Counter[str]()

    def answer(perturbation: str, target: str) -> None:
        """Take a default trial from its draft to its verdict, with the pilot and an instant approval."""
        drafted = lab.agent.call("draft_fly_hypothesis", target=target, perturbation=perturbation)
        outcome = lab.follow("save_fly_evidence")["outcome"] if drafted["ok"] else drafted["error"]["code"]
        outcomes[outcome] += 1

    print("| What | Wall | CPU |\n|---|---|---|")
    usual = partial(answer, "silence", "LC4")
    first = timed(f"Silencing LC4, from draft to verdict, at first (target: {TARGET_SECONDS} s)", usual)
    later = timed(f"The same later, median of {ROUNDS}", *[usual] * ROUNDS)
    assert outcomes.pop("supported") == 1 + ROUNDS, outcomes
    timed("Its table of robustness", lambda: lab.do("check_robustness"))
    lab.do("design_stimulation_trial", shuffled=True)
    timed("Its runs with shuffled wiring", lambda: lab.follow("save_fly_evidence"))
    lab.do("design_cell_screen", shuffled=False)
    timed("The runs of a screen for it", lambda: lab.follow("save_fly_evidence"))
    if types:
        answers = (partial(answer, ("silence", "activate")[n % 2], name) for n, name in enumerate(types))
        timed(f"{len(types)} random types, median", *answers)
        print(f"\nTheir outcomes: {dict(outcomes)}")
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
