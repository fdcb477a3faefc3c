"""One trial of `stimulate` as a program in Brian2's C++ standalone mode, built once and run many times."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from flyneural import find_cells, load_brain
from tests.neural.trials import input_times

HERTZ, MILLISECONDS = 100, 1000


@dataclass(frozen=True)
class Program:
    folder: Path
    neurons: int
    count_files: list[tuple[np.ndarray, str]]
    """For each of Brian2's groups, its cells and the file of their counts."""

    def run(self):
        """Seconds in the simulation loop alone, and each cell's spikes. Each run has new random input."""
        results, counts = self.folder / "results", np.zeros(self.neurons, int)
        subprocess.run(["./main", "--results_dir", f"{results}/"], cwd=self.folder, check=True)
        for cells, name in self.count_files:
            counts[cells] = np.fromfile(results / name, np.int32)
        return float((results / "last_run_info.txt").read_text().split()[0]), counts


def isolated(function, *arguments):
    """Brian2 keeps its device in global state, so each program needs a process of its own."""
    print(function.__name__, *arguments[2:], file=sys.stderr)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def standalone(precision):
    import brian2

    brian2.set_device("cpp_standalone", build_on_run=False)
    brian2.prefs.core.default_float_dtype = getattr(np, precision)
    brian2.prefs.devices.cpp_standalone.extra_make_args_unix = ["-j1"]
    brian2.BrianLogger.log_level_error()
    return brian2.device


def build(data_dir, folder, cells, neuron_model, precision):
    """Brian2 only counts spikes, which is in its favour."""
    from tests.neural.brian_trials import Peer

    device, brain = standalone(precision), load_brain(data_dir)
    peer = Peer(brain, neuron_model, find_cells(brain, cells), record=False)
    peer.drive_at(HERTZ)
    peer.run(MILLISECONDS)
    device.build(directory=str(folder), run=False, with_output=False)
    files = [device.get_array_filename(monitor.variables["count"]) for monitor in peer.monitors]
    return Program(
        folder, peer.size, [(group[0], file) for group, file in zip(peer.groups, files, strict=True)]
    )


def replay(data_dir, folder, cells, neuron_model):
    """Brian2's spikes in double precision, from the input times of flyorch's first trial."""
    from tests.neural.brian_trials import Peer

    device, brain = standalone("float64"), load_brain(data_dir)
    driven = find_cells(brain, cells)
    peer = Peer(brain, neuron_model, driven)
    peer.drive_with(*input_times(brain, driven, HERTZ, MILLISECONDS))
    peer.run(MILLISECONDS)
    device.build(directory=str(folder), with_output=False)
    return peer.spikes()
