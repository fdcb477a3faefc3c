"""Measures the engine beside Brian2, and prints the figures of docs/results.md.

    python -m benchmarks.brain [--only engine,scale,commands,prepare] [--work-dir DIR]

It takes about six minutes, 12 GB of memory and 8 GB of disk, and needs a C++ compiler for Brian2. It exits
with 1 when a target is missed. Each measurement has a process of its own, and this one stays small, as a
child's peak memory counts from its parent's.
"""

import argparse
import math
import multiprocessing
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

from benchmarks import brain_workloads as workloads

REAL_ROWS = 151_856_684
BRIAN_SETTINGS = [(precision, threads) for threads in (1, 2) for precision in ("float32", "float64")]


def isolated(function, *arguments):
    print(f"{function.__name__}{arguments[1:]}", file=sys.stderr)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def flyorch(work, *arguments):
    """Seconds and peak megabytes of a whole process, with bytecode cached as after an installation."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(work / "bytecode")}
    command = [sys.executable, "-m", "flyorch", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, workloads.megabytes(usage)


def engine(work):
    brain = isolated(workloads.prepared, work, 1)
    runs = {}
    for setting in BRIAN_SETTINGS:
        hopeless = 2 * min((times["white"][0] for times in runs.values()), default=math.inf)
        # Brian2 reuses what it finds in its folder, and an earlier build's leftovers can change its spikes.
        with tempfile.TemporaryDirectory(dir=work) as build:
            if times := isolated(workloads.brian, brain, build, *setting, hopeless):
                runs[setting] = times
    ours = isolated(workloads.engine, brain)
    for name, peer_name, target in (
        ("white", "white", 25),
        ("black", "black", 20),
        ("white, learning on", "white", 20),
        ("storm", "storm", 5),
    ):
        precision, threads = min(runs, key=lambda setting, key=peer_name: runs[setting][key][0])
        (peer_seconds, peer_spikes), (seconds, spikes, _) = runs[precision, threads][peer_name], ours[name]
        alike = abs(spikes - peer_spikes) < 0.05 * spikes and (name != "storm" or spikes >= 1_000_000)
        yield (
            f"500 ms, {name}: {spikes:,} spikes",
            f"{1000 * seconds:.0f} ms, **{peer_seconds / seconds:.0f} times** Brian2's {peer_seconds:.2f} s "
            f"({precision}, {threads} thread{'s' * (threads > 1)}, {peer_spikes:,} spikes)",
            f"{target} times",
            alike and peer_seconds / seconds >= target,
        )
    (one, _, spikes), (two, _, same) = ours["white"], ours["white, 2 threads"]
    agreement = "identical" if spikes == same else "DIFFERENT"
    result = f"{1000 * two:.0f} ms, **{one / two:.2f} times** 1 thread, {agreement} spikes"
    yield "The white window on 2 threads", result, "1.5 times", spikes == same and one / two >= 1.5

    size, save, restore = isolated(workloads.checkpoint, brain)
    result = f"{size / 1e6:.2f} MB, saved in {1000 * save:.1f} ms, restored in {1000 * restore:.1f} ms"
    yield "Checkpoint", result, "2 MB, 50 ms", size < 2e6 and max(save, restore) < 0.05


def scale(work):
    small, large = (isolated(workloads.prepared, work, size) for size in (0.3, 3))
    (small_time, small_work), (large_time, large_work) = isolated(workloads.growth, small, large)
    memory = isolated(workloads.memory, large) / isolated(workloads.memory, small)
    limit, slowdown = large_work / small_work, large_time / small_time
    target = f"{limit:.1f} times, as neurons plus synaptic events"
    result = f"{1000 * small_time:.1f} to {1000 * large_time:.0f} ms, {slowdown:.1f} times"
    yield "Time from scale 0.3 to scale 3", result, target, slowdown <= limit
    yield "Peak memory from scale 0.3 to scale 3", f"{memory:.1f} times", target, memory <= limit


def commands(work):
    def warm(*arguments):
        runs = [flyorch(work, *arguments) for _ in range(8)][1:]
        return statistics.median(seconds for seconds, _ in runs), max(memory for _, memory in runs)

    seconds, memory = warm("observe", "--input", "light", "--data-dir", isolated(workloads.prepared, work, 1))
    result = f"{seconds:.2f} s, {memory:.0f} MB"
    yield "`flyorch observe`, whole process, warm", result, "1.5 s, 450 MB", seconds < 1.5 and memory < 450
    seconds, _ = warm("--help")
    yield "`flyorch --help`", f"{seconds:.2f} s", "0.3 s", seconds < 0.3


def prepare(work):
    tables = isolated(workloads.tables, work, 1, REAL_ROWS)
    seconds, memory = flyorch(work, "prepare", "--from", tables, "--unpinned", "--data-dir", work / "padded")
    result = f"{seconds:.1f} s, {memory:.0f} MB"
    yield f"`prepare --from`, {REAL_ROWS:,} rows", result, "60 s, 1.5 GB", seconds < 60 and memory < 1500
    seconds, memory = flyorch(work, "prepare", "--standin", "--replace", "--data-dir", work / "standin")
    yield "`prepare --standin`", f"{seconds:.1f} s, {memory:.0f} MB", "30 s", seconds < 30


def main():
    parts = {part.__name__: part for part in (engine, scale, commands, prepare)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--work-dir", type=Path, help="keep the fixtures here for the next run")
    options = parser.parse_args()
    if unknown := set(options.only.split(",")) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.work_dir or Path(scratch)).resolve()
        rows = [row for name in options.only.split(",") for row in parts[name](work)]
    print("| Work | Result | Target | Met |\n|---|---|---|---|")
    for *cells, met in rows:
        print(f"| {' | '.join(cells)} | {'yes' if met else 'NO'} |")
    print(
        f"\n{os.cpu_count()} cores of {isolated(workloads.processor)}, {platform.system()}, "
        f"load {load:.1f} at the start; Python {platform.python_version()}, "
        f"Numba {version('numba')}, Brian2 {version('brian2')}."
    )
    sys.exit(not all(met for *_, met in rows))


if __name__ == "__main__":
    main()
