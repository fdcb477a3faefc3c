"""Times `stimulate` beside flybrainer, Brian2 and NEST, on FlyWire and on the full-size stand-in.

    python -m benchmarks.experiments FLYWIRE_DIR STANDIN_DIR --flybrainer-python PYTHON [--nest-python PYTHON]

It takes about fifteen minutes, and needs a C++ compiler for Brian2, and a Python 3.12 or 3.13 that has
`flybrainer[feather]`. It exits with 1 when a target is missed. Times are CPU time on one core, unless they
say otherwise. The simulators take turns, so that a busy machine slows them alike.
"""

import argparse
import json
import os
import platform
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.brain_workloads import processor
from benchmarks.brian_program import HERTZ, MILLISECONDS, build, isolated
from flyneural import BrainWarning, find_cells, load_brain, screen, stimulate
from tests.neural.trials import signed_edges

LOOMING = "LPLC2,LC4"
# The brain, the driven cells, and how many times as fast as flybrainer a trial should be.
WORKLOADS = [("flywire", LOOMING, 12), ("flywire", "ORN_DM1", 20), ("standin", "superclass=descending*", 12)]
TRIAL = {"hertz": HERTZ, "milliseconds": MILLISECONDS}
TRIALS, ROUNDS, BRIAN_ROUNDS, CANDIDATES = 30, 7, 2, 200


def ours(brain, cells, **options):
    """A trial's share of a whole call of `stimulate`: its seconds and its spikes."""
    start = time.process_time()
    result = stimulate(brain, cells, trials=TRIALS, workers=1, **TRIAL | options)
    return (time.process_time() - start) / TRIALS, result.total_spikes / TRIALS


def save_network(file, brain, cells):
    """The peers get the neurons in our order, which keeps a type's cells together in memory."""
    (pre, post, millivolts), places = signed_edges(brain, "shiu"), brain.places
    driven = places[find_cells(brain, cells)].astype(int)
    edges = {"pre": places[pre], "post": places[post], "millivolts": millivolts}
    np.savez(file, neurons=brain.info.neurons, driven=driven, **edges, **TRIAL)


def beside_flybrainer(python, file, brain, cells):
    """The median seconds and spikes of a trial, here and there. The first round only compiles."""
    command = [python, Path(__file__).with_name("flybrainer_trial.py"), file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        rounds = []
        for _ in range(1 + ROUNDS):
            print(file=peer.stdin, flush=True)
            theirs = list(map(float, peer.stdout.readline().split()))
            rounds.append([ours(brain, cells), theirs])
    return np.median(rounds[1:], axis=0)


def brian(data_dir, cells, scratch):
    """The seconds and spikes of the fastest run, at either precision."""
    runs = []
    for precision in ("float32", "float64"):
        program = isolated(build, data_dir, Path(scratch, precision), cells, "shiu", precision)
        runs += [program.run() for _ in range(BRIAN_ROUNDS)]
    return min((seconds, counts.sum()) for seconds, counts in runs)


def nest(python, file):
    command = [python, Path(__file__).with_name("nest_trial.py"), file]
    return json.loads(subprocess.check_output(command).splitlines()[-1])


def command_seconds(data_dir, *options):
    """The median CPU time of a whole command."""
    command = [sys.executable, "-m", "flyorch", "stimulate", "--data-dir", data_dir, "--cells", LOOMING]
    used = []
    for _ in range(1 + ROUNDS):
        subprocess.run([*command, *options], capture_output=True, check=True)
        used.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
    return statistics.median(np.diff(used))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("flywire")
    parser.add_argument("standin")
    parser.add_argument("--flybrainer-python", required=True, help="a Python that can import flybrainer")
    parser.add_argument("--nest-python", help="a Python that can import nest, which is timed on FlyWire")
    options, missed = parser.parse_args(), []
    warnings.simplefilter("ignore", BrainWarning)  # the busy cases run away, which is why they are here
    for python, module in ((options.flybrainer_python, "flybrainer"), (options.nest_python, "nest")):
        if python and subprocess.run([python, "-c", f"import {module}"], capture_output=True).returncode:
            parser.error(f"{python} cannot import {module}. Install it there.")

    print(
        "| Brain | Driven | A trial | flybrainer | Brian2 | NEST | Spikes, in that order | Model `flyorch` |"
    )
    print("|---" * 8 + "|")
    for name, cells, target in WORKLOADS:
        brain = load_brain(data_dir := getattr(options, name))
        with tempfile.TemporaryDirectory() as scratch:
            save_network(file := Path(scratch, "network.npz"), brain, cells)
            (own, spikes), *peers = beside_flybrainer(options.flybrainer_python, file, brain, cells)
            peers.append(brian(data_dir, cells, scratch))
            peers += [nest(options.nest_python, file)] if options.nest_python and name == "flywire" else []
        times = [f"{1000 * seconds:,.0f} ms, **{seconds / own:,.1f} times**" for seconds, _ in peers]
        counts = "; ".join(f"{count:,.0f}" for count in (spikes, *(count for _, count in peers)))
        other = f"{1000 * ours(brain, cells, neuron_model='flyorch')[0]:.1f} ms"
        row = [brain.info.name, cells, f"{1000 * own:.1f} ms", *[*times, ""][:3], counts, other]
        print(f"| {' | '.join(row)} |", flush=True)
        missed += [f"{cells}: under {target} times flybrainer"] * bool(peers[0][0] / own < target)

    brain, start = load_brain(options.flywire), time.process_time()
    screen(brain, LOOMING, readout="DNp01", top=CANDIDATES, trials=TRIALS, workers=1, **TRIAL)
    print(f"\nA screen of {CANDIDATES} cells takes {time.process_time() - start:.1f} s.")
    print(f"A trial with no input takes {1000 * ours(brain, LOOMING, hertz=0)[0]:.2f} ms.")
    whole, bare = (command_seconds(options.flywire, "--hertz", str(hertz)) for hertz in (HERTZ, 0))
    print(f"A whole command of {TRIALS} looming trials takes {whole:.2f} s, and {bare:.2f} s with no input.")
    print(
        f"{os.cpu_count()} cores of {processor()}, {platform.system()}, "
        f"load {os.getloadavg()[0]:.1f} at the end; "
        f"Python {platform.python_version()}, Numba {version('numba')}, Brian2 {version('brian2')}."
    )
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
