"""Trials in flybrainer's kernel, on one thread. It imports nothing of ours, and needs Python 3.12 or 3.13.

    python benchmarks/flybrainer_trial.py NETWORK.npz

For each line on its input it runs a trial, and prints the CPU seconds and the spikes. The kernel has no
Poisson input, so it is called for one step at a time, with the events added in between. Each call would also
pass over every neuron twice, which is spared it here, as is the drawing of the events.
"""

import sys
import time

import numba
import numpy as np
from flybrainer import kernel

KICK = 250 * 0.275
compiled = numba.njit(_nrt=False)  # counting references would cost more than a quiet step
run_steps = compiled(kernel.run_steps.py_func)


@compiled
def run_trial(events, driven, graph, records, state, tables, scratch):
    for step in range(len(events)):
        run_steps(1, step, *graph, records[:0], *state, *tables, *scratch)
        ring, ring_count, active, active_count, _ = state
        slot = (step + 1 + kernel.DELAY_STEPS) % kernel.RING_SLOTS
        for cell in ring[slot, : ring_count[slot]]:
            if driven[cell]:
                records[cell, kernel.REFRAC] = 0
        for cell in events[step]:
            if cell < 0:
                break
            kernel._evolve(cell, step + 1, records, tables[0], tables[1], tables[2])
            records[cell, kernel.V] += KICK
            if records[cell, kernel.POS] < 0:
                kernel._activate(cell, records, active, active_count)


def main():
    network, random = dict(np.load(sys.argv[1])), np.random.default_rng(0)
    size, cells, order = int(network["neurons"]), network["driven"], np.argsort(network["pre"], kind="stable")
    offsets, none = np.searchsorted(network["pre"][order], np.arange(size + 1)), np.zeros(size, np.uint8)
    graph = (
        offsets,
        network["post"][order].astype(np.int32),
        network["millivolts"][order].astype(np.float32),
        none,
        none,
    )
    driven = np.isin(np.arange(size), cells)
    for _ in sys.stdin:
        drawn = random.random((10 * network["milliseconds"], len(cells))) < network["hertz"] / 10_000
        events = np.sort(np.where(drawn, cells, -1))[:, ::-1][:, : drawn.sum(axis=1).max()].copy()
        fresh, counts = kernel.KernelState.fresh(np.full(size, kernel.V_REST_MV)), np.zeros(size, np.int32)
        state = fresh.ring, fresh.ring_count, fresh.active_idx, fresh.n_active, counts
        tables, start = kernel.make_exp_tables(), time.process_time()
        run_trial(events, driven, graph, fresh.S, state, tables, (fresh.wake_buf, fresh.wake_count))
        print(time.process_time() - start, counts.sum(), flush=True)


if __name__ == "__main__":
    main()
