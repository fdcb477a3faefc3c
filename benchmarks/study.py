"""A study at scale, on the full-size stand-in with the local agent: python -m benchmarks.study

Given the --data-dir of a brain with a mushroom body, it times the published study of that on it instead.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from flyneural import Simulation, load_brain
from flyneural.engine.packing import pack_bins
from flyneural.prepare import prepare_standin
from flyorch.studies.journal import StudyReader
from flyorch.studies.results import all_attempts
from flyorch.tasks.exam.task import ExamTask, exam_snapshot

# 50 attempts a seed. The seeds are neither those of development nor the published ones.
PLAN = "--arms readout,frozen,random,always-fix --tasks 10 --train-tasks 10 --first-seed 2001"
MUSHROOM_PLAN = (
    "--backend simulated --tasks 24 --train-tasks 80 --arms mushroom,mushroom-no-dopamine,"
    "mushroom-shuffled-reward,mushroom-shuffled,table,optimal,always-fix,rule,random"
)
MUSHROOM_SEEDS = 12
FEW_SEEDS, MANY_SEEDS = 6, 20
BUSY_LOOP = "for number in range(100_000_000): pass"


@dataclass(frozen=True)
class Timed:
    attempts: int
    workers: int
    seconds: float
    working_seconds: float
    peak_megabytes: float
    disk_megabytes: float

    @property
    def overhead(self) -> float:
        """Whatever the workers did not spend in selector, agent or tests, idling and start-up included."""
        return self.seconds * self.workers / self.working_seconds - 1


def lasting_memory(study: psutil.Process) -> float:
    """Of the study and its workers. Agents come and go below the workers."""
    with suppress(psutil.Error):
        return sum(process.memory_info().rss for process in (study, *study.children())) / 1e6
    return 0


def baseline_seconds(tasks: list[str]) -> float:
    """Each run begins by running the tests, which its journal does not time. So a sample is timed here."""
    sample = [ExamTask(name, exam_snapshot(name)) for name in tasks[:: len(tasks) // 30]]
    started = time.perf_counter()
    for task in sample:
        task.baseline()
    return (time.perf_counter() - started) / len(sample) * len(tasks)


def timed_study(plan: str, brain: Path, seeds: int, workers: int) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        flags = [*plan.split(), f"--seeds={seeds}", f"--workers={workers}"]
        flags += [f"--study-dir={folder}", f"--data-dir={brain}"]
        started, peak = time.perf_counter(), 0.0
        with psutil.Popen(
            [sys.executable, "-m", "flyorch", "study", *flags], stdout=subprocess.DEVNULL
        ) as study:
            while study.poll() is None:
                peak = max(peak, lasting_memory(study))
                time.sleep(0.25)
        seconds, reader = time.perf_counter() - started, StudyReader(Path(folder))
        assert reader.status() == "completed"
        attempts = all_attempts(reader)
        working = sum(one.working_seconds for one in attempts) + sum(
            lane.probe_seconds for lane in reader.ended.values()
        )
        working += baseline_seconds([one.task for one in attempts])
        sizes = {file.st_ino: file.st_blocks * 512 for file in map(Path.stat, Path(folder).rglob("*"))}
    return Timed(len(attempts), workers, seconds, working, peak, sum(sizes.values()) / 1e6)


def machine_speedup() -> float:
    """What a second process gains on this machine when the two share nothing."""
    times = []
    for count in (1, 2):
        started = time.perf_counter()
        for process in [subprocess.Popen([sys.executable, "-c", BUSY_LOOP]) for _ in range(count)]:
            process.wait()
        times.append(time.perf_counter() - started)
    return 2 * times[0] / times[1]


def show(results: list[Timed]) -> None:
    print("Attempts  Workers  Seconds  Orchestration  Peak MB  Disk MB")
    for one in results:
        sizes = f"{one.peak_megabytes:<9,.0f}{one.disk_megabytes:,.0f}"
        print(f"{one.attempts:<10,}{one.workers:<9}{one.seconds:<9.0f}{one.overhead:<15.1%}{sizes}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path)
    if data_dir := parser.parse_args().data_dir:
        show([timed_study(MUSHROOM_PLAN, data_dir, MUSHROOM_SEEDS, 2)])
        return
    with tempfile.TemporaryDirectory() as folder:
        brain = Path(folder)
        prepare_standin(brain)
        pack_bins(Simulation(load_brain(brain)).run(10).encode())  # compiles the engine, if need be
        sizes = itertools.product((FEW_SEEDS, MANY_SEEDS), (1, 2))
        results = [timed_study(PLAN, brain, *size) for size in sizes]
    show(results)
    for alone, paired in (results[:2], results[2:]):
        print(f"Two workers against one, {alone.attempts:,} attempts: {alone.seconds / paired.seconds:.2f}")
    few, many = results[1::2]
    print(f"Two busy loops against one: {machine_speedup():.2f}")
    print(f"Memory, most attempts against fewest: {many.peak_megabytes / few.peak_megabytes:.2f}")


if __name__ == "__main__":
    main()
