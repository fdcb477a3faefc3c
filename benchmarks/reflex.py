"""Prepares FlyWire and times its reflexes, on one core: `python -m benchmarks.reflex FOLDER_OF_TABLES`."""

import itertools
import os
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.brain_workloads import megabytes
from flyneural import load_brain
from flyorch.instructions import Instruction
from flyorch.selectors.kind import Parts, SelectorOptions
from flyorch.selectors.probe import task_states
from flyorch.selectors.registry import create_selector
from tests.support.running import Flyorch

ROUNDS = 9
OTHER_SEEDS = range(2, 12)


def time_preparing(flyorch: Flyorch, tables: Path) -> None:
    for name in ("the first time, which compiles the engine", "after that"):
        began = time.perf_counter()
        flyorch("prepare", "--from", tables, "--data-dir", "brain").expect(0)
        peak = megabytes(resource.getrusage(resource.RUSAGE_CHILDREN))
        print(f"prepare, {name}: {time.perf_counter() - began:.1f} s, at most {peak:,.0f} MB")


def time_decisions(options: SelectorOptions) -> None:
    selector, times = create_selector("reflex", options), {instruction: [] for instruction in Instruction}
    for state in task_states():
        seconds = []
        for _ in range(ROUNDS):
            began = time.perf_counter()
            decision = selector.decide(state, lambda spike_bin: None)
            seconds.append(time.perf_counter() - began)
        times[decision.instruction].append(1000 * statistics.median(seconds))
    for instruction, medians in times.items():
        print(f"a decision for {instruction.label}: {min(medians):.0f} to {max(medians):.0f} ms")


def count_agreement(options: SelectorOptions) -> None:
    """Decisions use one fixed stream of random input. Would another have chosen otherwise?"""
    states = list(itertools.chain(*map(task_states, (5, 700))))

    def choices(seed: int) -> list[Instruction]:
        reflexes = options.brain.reflexes.model_copy(update={"seed": seed})
        selector = create_selector("reflex", SelectorOptions(options.brain, parts=Parts(reflexes)))
        return [selector.decide(state, lambda spike_bin: None).instruction for state in states]

    usual = choices(options.brain.reflexes.seed)
    same = [a == b for seed in OTHER_SEEDS for a, b in zip(usual, choices(seed), strict=True)]
    print(f"with {len(OTHER_SEEDS)} other random inputs, {sum(same)} of {len(same)} choices are the same")


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as name:
        flyorch = Flyorch(Path(name))
        flyorch.env["NUMBA_CACHE_DIR"] = f"{name}/numba"
        time_preparing(flyorch, Path(sys.argv[1]).absolute())
        options = SelectorOptions(load_brain(Path(name, "brain")))
        print(options.brain.info.label)
        time_decisions(options)
        count_agreement(options)
