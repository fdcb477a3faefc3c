"""What `benchmarks.brain` measures. Each function runs in a fresh process, and imports what it needs."""

import resource
import statistics
import sys
import time
from functools import partial

ROUNDS = 21
BRIAN_ROUNDS = {"white": 3, "black": 3, "storm": 1}


def megabytes(usage):
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def processor():
    import llvmlite.binding

    return llvmlite.binding.get_host_cpu_name()


def tables(work, scale, rows=0):
    from tests.neural.release import Release

    folder = work / f"tables-{scale}-{rows}"
    if not folder.exists():
        Release(scale).write(work / "unfinished", rows).rename(folder)
    return folder


def prepared(work, scale):
    from flyneural.prepare import prepare_malecns

    folder = work / f"brain-{scale}"
    if not (folder / "brain.fly").exists():
        prepare_malecns(folder, tables=tables(work, scale), unpinned=True)
    return folder


def storm_drive(brain):
    """A steady drive of 0 to 5.5 mV on every neuron, which on the white frame sets the whole brain off."""
    import numpy as np

    return np.random.default_rng(0).uniform(0, 5.5, brain.info.neurons)


def timed_window(simulation, brightness, drive=None):
    """From rest, with every bin encoded and handed to a watcher."""
    import numpy as np

    frame, watched = np.full((180, 320, 3), 255 * brightness, np.uint8), []
    simulation.reset()
    if drive is not None:
        simulation.drive(np.arange(len(drive)), drive)
    start = time.perf_counter()
    window = simulation.run(500, frame, on_bin=lambda spike_bin: watched.append(spike_bin.encode()))
    return time.perf_counter() - start, window


def medians(jobs, rounds):
    """Jobs take turns, so that a busy moment of the machine meets them all. The first round warms up."""
    results = [{name: job() for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {name: (statistics.median(r[name][0] for r in results), results[0][name][1]) for name in jobs}


def engine(folder):
    from flyneural import Simulation, load_brain

    brain = load_brain(folder)
    jobs = {
        "white": partial(timed_window, Simulation(brain), 1),
        "white, 2 threads": partial(timed_window, Simulation(brain, threads=2), 1),
        "black": partial(timed_window, Simulation(brain), 0),
        "white, learning on": partial(timed_window, Simulation(brain, learning=True), 1),
    }
    storm = {"storm": partial(timed_window, Simulation(brain), 1, storm_drive(brain))}
    results = medians(jobs, ROUNDS) | medians(storm, 5)
    return {name: (seconds, w.total_spikes, w.spike_sha256) for name, (seconds, w) in results.items()}


def brian(folder, build_folder, precision, threads, hopeless_seconds):
    """Gives up on a setting whose first run is hopeless: on a busy machine, two threads take minutes."""
    from benchmarks.brian_standalone import Standalone
    from flyneural import load_brain
    from tests.neural.brian_peer import inputs_of

    brain = load_brain(folder)
    peer = Standalone(brain, build_folder, precision, threads)
    steady, light = inputs_of(brain, brightness=1)
    inputs = {
        "white": (steady, light),
        "black": (steady, 0 * light),
        "storm": (steady + storm_drive(brain), light),
    }
    first = peer.run(*inputs["white"])
    if first[0] > hopeless_seconds:
        return {}
    return {
        name: min(peer.run(*inputs[name]) for _ in range(rounds)) for name, rounds in BRIAN_ROUNDS.items()
    }


def checkpoint(folder):
    from flyneural import Simulation, load_brain

    def timed(action):
        start = time.perf_counter()
        result = action()
        return time.perf_counter() - start, result

    simulation = Simulation(load_brain(folder), learning=True)
    timed_window(simulation, 1)
    saved = simulation.checkpoint()
    actions = {"save": simulation.checkpoint, "restore": partial(simulation.restore, saved)}
    results = medians({name: partial(timed, action) for name, action in actions.items()}, ROUNDS)
    return len(saved), results["save"][0], results["restore"][0]


def growth(*folders):
    """For each brain: seconds for the white window, and its neurons plus synaptic events."""
    import numpy as np

    from flyneural import Simulation, load_brain

    brains = {folder: load_brain(folder) for folder in folders}
    results = medians({f: partial(timed_window, Simulation(brain), 1) for f, brain in brains.items()}, ROUNDS)

    def work(brain, window):
        degrees = np.diff(brain.arrays["offsets"]).astype(np.int64) * (brain.arrays["signs"] != 0)
        return brain.info.neurons + int(degrees[brain.places] @ window.counts)

    return [(seconds, work(brains[folder], window)) for folder, (seconds, window) in results.items()]


def memory(folder):
    """What loading a brain and running it add to the peak of a process whose engine is already loaded."""
    import tempfile

    from flyneural import Simulation, load_brain
    from flyneural.prepare import prepare_standin

    with tempfile.TemporaryDirectory() as scratch:
        Simulation(prepare_standin(scratch, scale=0.01)).run(10)
    before = megabytes(resource.getrusage(resource.RUSAGE_SELF))
    timed_window(Simulation(load_brain(folder)), 1)
    return megabytes(resource.getrusage(resource.RUSAGE_SELF)) - before
