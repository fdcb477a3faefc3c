"""Times `stimulate` and `screen` beside Brian2 and NEST on a prepared FlyWire brain.

    python -m benchmarks.experiments DATA_DIR [--nest-python PYTHON]

It takes about fifteen minutes, and needs two idle cores, a C++ compiler for Brian2, and a Python that has
`nest-simulator`. It exits with 1 when a target is missed. Times on one core are CPU time, which is what
Brian2 reports, and those on two are wall time.
"""

import argparse
import itertools
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.brain_workloads import processor
from benchmarks.brian_program import HERTZ, MILLISECONDS, build, isolated
from flyneural import find_cells, load_brain, screen, stimulate
from tests.neural.trials import signed_edges

LOOMING, ODOUR = "LPLC2,LC4", "ORN_DM1"
MODELS = ("flyorch", "shiu")
WORKLOADS = list(itertools.product(MODELS, (LOOMING, ODOUR)))
TRIAL = {"hertz": HERTZ, "milliseconds": MILLISECONDS, "trials": 30}
ROUNDS, BRIAN_ROUNDS, CANDIDATES = 7, 2, 200
TIMES_BRIAN, TWO_CORES, SCREEN_TIMES_BRIAN = {LOOMING: 200, ODOUR: 50}, 1.8, 400


def ours(brain, neuron_model, cells, **options):
    """A trial's CPU seconds on one core, the gain in wall time from a second core, and its spikes."""
    used, walls = {1: [], 2: []}, {1: [], 2: []}
    for workers in (1, 2) * ROUNDS:
        start = time.process_time()
        result = stimulate(brain, cells, neuron_model=neuron_model, workers=workers, **TRIAL | options)
        used[workers].append(time.process_time() - start)
        walls[workers].append(result.compute_seconds)
    gain = statistics.median(walls[1]) / statistics.median(walls[2])
    return statistics.median(used[1]) / TRIAL["trials"], gain, result.total_spikes / TRIAL["trials"]


def screen_seconds(brain, neuron_model):
    """Wall time, and CPU time, which shows whether the two cores were free."""
    start = time.process_time()
    result = screen(
        brain, LOOMING, readout="DNp01", top=CANDIDATES, neuron_model=neuron_model, workers=2, **TRIAL
    )
    assert len(result.effects) == CANDIDATES
    return result.compute_seconds, time.process_time() - start


def brian(programs):
    """The fastest run at either precision: its seconds, its spikes and that precision."""
    runs = [
        (*program.run(), precision) for precision, program in programs.items() for _ in range(BRIAN_ROUNDS)
    ]
    seconds, counts, precision = min(runs, key=lambda run: run[0])
    return seconds, int(counts.sum()), precision


def nest(python, brain, file, neuron_model, cells):
    pre, post, millivolts = signed_edges(brain, neuron_model)
    kenyon = brain.cells.roles["kenyon"] if neuron_model == "flyorch" else []
    edges = {"pre": pre, "post": post, "millivolts": millivolts}
    np.savez(
        file, neurons=brain.info.neurons, driven=find_cells(brain, cells), kenyon=kenyon, **edges, **TRIAL
    )
    command = [python, str(Path(__file__).with_name("nest_trial.py")), str(file)]
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def table(header, rows):
    print("", f"| {' | '.join(header)} |", "|---" * len(header) + "|", sep="\n")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir")
    parser.add_argument("--nest-python", default=sys.executable, help="a Python that can import nest")
    options = parser.parse_args()
    if subprocess.run([options.nest_python, "-c", "import nest"], capture_output=True).returncode:
        parser.error(
            f"{options.nest_python} cannot import nest. Install nest-simulator, or give --nest-python."
        )
    brain, trials, screens, targets = load_brain(options.data_dir), [], [], []
    with tempfile.TemporaryDirectory() as scratch:
        programs = {
            (model, cells): {
                precision: isolated(
                    build, options.data_dir, Path(tempfile.mkdtemp(dir=scratch)), cells, model, precision
                )
                for precision in ("float32", "float64")
            }
            for model, cells in WORKLOADS
        }
        print("The programs are built, and the timing starts.", file=sys.stderr, flush=True)
        own = {workload: ours(brain, *workload) for workload in WORKLOADS}
        screened = {model: screen_seconds(brain, model) for model in MODELS}
        peers = {workload: brian(programs[workload]) for workload in WORKLOADS}
        nests = {
            one: nest(options.nest_python, brain, Path(scratch, "network.npz"), *one) for one in WORKLOADS
        }

    for model, cells in WORKLOADS:
        (one, gain, spikes), (peer, peer_spikes, precision) = own[model, cells], peers[model, cells]
        other = nests[model, cells]
        trials.append(
            (
                cells,
                f"`{model}`",
                f"{1000 * one:.1f} ms",
                f"{peer:.2f} s, **{peer / one:,.0f} times** ({precision})",
                f"{other['seconds']:.1f} s, **{other['seconds'] / one:,.0f} times**",
                f"{gain:.2f} times",
                f"{spikes:,.0f}; {peer_spikes:,}; {other['spikes']:,}",
            )
        )
        if model == "flyorch":
            targets.append((f"{cells} against Brian2", peer / one, TIMES_BRIAN[cells]))
            targets.append((f"{cells} on two cores against one", gain, TWO_CORES))
    for model in MODELS:
        peer = peers[model, LOOMING][0] * CANDIDATES * TRIAL["trials"]
        wall, used = screened[model]
        ratio = peer / wall
        screens.append(
            (
                f"`{model}`",
                f"{wall:.1f} s ({used:.1f} s of CPU time)",
                f"{peer / 3600:.1f} h, **{ratio:,.0f} times**",
            )
        )
        targets += [("The screen against Brian2", ratio, SCREEN_TIMES_BRIAN)] * (model == "flyorch")

    print(brain.info.label)
    table(("Driven", "Model", "A trial", "Brian2", "NEST", "Two cores", "Spikes here; Brian2; NEST"), trials)
    table(("Model", f"{CANDIDATES} cells on two cores", "Brian2, as many trials on one"), screens)
    rows = [
        (name, f"{got:.2f}", f"{wanted}", "yes" if got >= wanted else "NO") for name, got, wanted in targets
    ]
    table(("Ratio", "Result", "Target", "Met"), rows)
    print(f"\nA silent trial takes {1000 * ours(brain, 'flyorch', LOOMING, hertz=0)[0]:.2f} ms.")
    print(
        f"{os.cpu_count()} cores of {processor()}, {platform.system()}, "
        f"load {os.getloadavg()[0]:.1f} at the end; "
        f"Python {platform.python_version()}, Numba {version('numba')}, Brian2 {version('brian2')}, "
        f"NEST {other['version']}."
    )
    sys.exit(any(got < wanted for _, got, wanted in targets))


if __name__ == "__main__":
    main()
