"""Compares a prepared brain's spikes with Brian2's, for 500 ms of the white frame from rest.

    python -m benchmarks.brian_agreement DATA_DIR

Brian2 runs in double precision on its NumPy runtime, which takes minutes for a full-size brain.
"""

import argparse

import numpy as np

from flyneural import Simulation, load_brain
from tests.neural import brian_peer
from tests.neural.networks import WHITE, spikes_of


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir")
    brain = load_brain(parser.parse_args().data_dir)
    window = Simulation(brain).run(500, WHITE, spike_times=True)
    theirs = brian_peer.spikes(brian_peer.wiring_of(brain), *brian_peer.inputs_of(brain, brightness=1), 500)
    counts = np.bincount([neuron for _, neuron in theirs], minlength=brain.info.neurons)
    print(brain.info.label)
    print(f"Spikes: {window.total_spikes:,} here, {len(theirs):,} in Brian2")
    print(f"With the same neuron and step in both: {len(set(spikes_of(window)) & set(theirs)):,}")
    print(f"Neurons with the same count: {np.sum(counts == window.counts):,} of {len(counts):,}")


if __name__ == "__main__":
    main()
