"""One trial in NEST, on one thread. It imports nothing of ours, so NEST can have an environment of its own.

    python benchmarks/nest_trial.py NETWORK.npz

NEST's nearest built-in neuron, iaf_psc_exp, keeps its synaptic current through a spike.
So the graph, the constants and the input are the same as ours, and the spikes are not.
"""

import json
import sys
import time

import nest
import numpy as np

MEMBRANE_MILLISECONDS, PICOFARADS = 20.0, 20.0  # so that 1 pA of current is 1 mV of drive


def main():
    network = np.load(sys.argv[1])
    size, driven, pre, post = (network[name] for name in ("neurons", "driven", "pre", "post"))
    nest.set(resolution=0.1, local_num_threads=1)
    others = np.setdiff1d(np.arange(size), driven)
    constants = {"C_m": PICOFARADS, "tau_m": MEMBRANE_MILLISECONDS, "V_th": -45.0, "t_ref": 2.2}
    neurons = nest.Create("iaf_psc_exp", len(others), {**constants, "tau_syn_ex": 5.0, "tau_syn_in": 5.0})
    neurons.set(E_L=-52.0, V_reset=-52.0, V_m=-52.0)
    # A parrot repeats whatever reaches it, so the driven cells get no synapses.
    parrots, kept = nest.Create("parrot_neuron", len(driven)), ~np.isin(post, driven)
    nodes = np.zeros(size, np.int64)
    nodes[others], nodes[driven] = neurons.tolist(), parrots.tolist()
    synapses = {"weight": network["millivolts"][kept], "delay": np.full(kept.sum(), 1.8)}
    nest.Connect(nodes[pre[kept]], nodes[post[kept]], "one_to_one", synapses)
    # With no delay under 1.8 ms, NEST exchanges spikes as seldom as it can.
    source = nest.Create("poisson_generator", params={"rate": float(network["hertz"])})
    nest.Connect(source, parrots, syn_spec={"delay": 1.8})
    with nest.RunManager():
        start = time.process_time()
        nest.Run(float(network["milliseconds"]))
        seconds = time.process_time() - start
    print(json.dumps([seconds, int(nest.local_spike_counter)]))


if __name__ == "__main__":
    main()
